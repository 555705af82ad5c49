package report

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// Which elements are alike enough to share a line. fold.go words that line.

const (
	// minBarRun is where one line for a bar's buttons gets shorter than a line each.
	minBarRun = 2
	// minLongToolbar is more buttons than anyone reads through. Under a menu bar they repeat its commands.
	minLongToolbar = 16
	// minRun leaves the rows of a short form, list or menu a line each.
	minRun = 8
	// maxPeriod is the most elements that repeat together, as a row's link, field and button do.
	maxPeriod = 3
	// longText, in bytes, is where a text is no longer repeated for the sake of the numbers in it.
	longText = 40
	// minColumns leaves a table of names and values a line for each.
	minColumns = 4
	// manyCells of a sheet would take up a third of an answer's room, at a line each.
	manyCells = 160
)

var digits = regexp.MustCompile(`\d+`)

// style is what the line of a run tells.
type style int

const (
	// named gives every name and state.
	named style = iota
	// counting gives the last name, since each is the one before it plus one.
	counting
	// repeated gives what differs from the first.
	repeated
	// summary gives a toolbar's name, and what in it is checked.
	summary
)

// run is elements at the head of a list that are written together.
type run struct {
	// lead get a line each, to show what the run is made of. folded share the next.
	lead, folded []platform.Element
	style        style
	// period is how many of them make the pattern that repeats.
	period  int
	toolbar string
}

// folder finds the runs in one scene.
type folder struct {
	scene *scene.Scene
	// names counts the elements that a label would match.
	names map[string]int
	// framed: one document or editor fills the window, so the rest are its bars.
	framed, hasMenus bool
	cells            int
}

func newFolder(s *scene.Scene) folder {
	f := folder{scene: s, names: map[string]int{}}
	for _, e := range s.Listed {
		if scene.IsBlankCell(e) {
			continue // a sheet has a thousand, and no two share a name
		}
		f.names[scene.Plain(e.Name)]++
		content := e.Role == platform.Document || e.Role == platform.Terminal || e.State.Has(platform.Multiline)
		f.framed = f.framed || content && s.Window.Kind != platform.DialogWindow && 3*scene.Area(e.Bounds) > scene.Area(s.Window.Content())
		f.hasMenus = f.hasMenus || e.Role == platform.Menu
		if scene.IsSheetCell(e) && e.Value != "" {
			f.cells++
		}
	}
	return f
}

// next gives the run that elements start with, which may be just the first.
func (f folder) next(elements []platform.Element) run {
	for _, find := range []func([]platform.Element) run{f.bar, f.row, counted, patterned, sameRole} {
		if r := find(elements); len(r.folded) > 0 {
			return r
		}
	}
	return run{lead: elements[:1]}
}

// while gives the elements from the first on that pass a test.
func while(elements []platform.Element, passes func(i int, e platform.Element) bool) []platform.Element {
	n := 0
	for n < len(elements) && passes(n, elements[n]) {
		n++
	}
	return elements[:n]
}

// bar finds the buttons, menus or status texts of a bar round the window's content.
func (f folder) bar(elements []platform.Element) run {
	first := elements[0]
	like := while(elements, func(_ int, e platform.Element) bool {
		return words.Role(e.Role) == words.Role(first.Role) && f.inBar(e)
	})
	if len(like) < minBarRun {
		return run{}
	}
	if toolbar, ok := list.First(f.scene.Ancestors(first), scene.HasRole(platform.Toolbar)); ok && f.hasMenus && toolbar.Name != "" && toolbar.Bounds.Dx() > toolbar.Bounds.Dy() {
		own := while(like, func(_ int, e platform.Element) bool { return f.scene.Within(e, toolbar.Ref) })
		if len(own) >= minLongToolbar {
			return run{folded: own, style: summary, toolbar: toolbar.Name}
		}
	}
	// What stands before a toolbar must not take it along.
	if i := slices.IndexFunc(like, func(e platform.Element) bool { return e.Parent != first.Parent }); i > 0 && f.bar(like[i:]).style == summary {
		if like = like[:i]; i < minBarRun {
			return run{}
		}
	}
	return run{folded: like, period: 1}
}

func (f folder) inBar(e platform.Element) bool {
	if !scene.HasRole(platform.Button, platform.Toggle, platform.Checkbox, platform.Menu, platform.Label)(e) || e.Value != "" || f.scene.InPopup(e) {
		return false
	}
	around := f.scene.Ancestors(e)
	return !slices.ContainsFunc(around, scene.IsPane) && (f.framed || slices.ContainsFunc(around, scene.HasRole(platform.Toolbar, platform.Menubar)))
}

// row finds the cells or headers of one row of a table. A sheet's have names that are their places.
func (f folder) row(elements []platform.Element) run {
	first := elements[0]
	if first.Role != platform.Cell && first.Role != platform.Header || scene.IsSheetCell(first) && f.cells < manyCells {
		return run{}
	}
	cells := while(elements, func(_ int, e platform.Element) bool { return e.Role == first.Role && scene.SameRow(first, e) })
	if len(cells) < minColumns {
		return run{}
	}
	return run{lead: cells[:1], folded: cells[1:], period: 1}
}

// foldable leaves out tables, whose centres give the rows and columns.
func foldable(e platform.Element) bool {
	return !scene.HasRole(platform.Cell, platform.Header, platform.Row, platform.Terminal)(e) && !scene.IsPane(e) && !scene.IsOCR(e.Ref)
}

// repeating finds at least minRun rounds of a pattern, in which each element follows the one a round before.
func repeating(elements []platform.Element, follows func(before, e platform.Element) bool) run {
	for period := 1; period <= maxPeriod && period*minRun <= len(elements); period++ {
		like := while(elements, func(i int, e platform.Element) bool {
			return foldable(e) && (i < period || e.Role == elements[i-period].Role && follows(elements[i-period], e))
		})
		if n := len(like) - len(like)%period; n >= period*minRun {
			return run{lead: like[:period], folded: like[period:n], period: period}
		}
	}
	return run{}
}

// counted finds elements whose names count up, as those of scanned pages or a camera's files do.
func counted(elements []platform.Element) run {
	r := repeating(elements, func(before, e platform.Element) bool {
		return e.Name != before.Name && e.Name == successor(before.Name) && words.Particulars(e) == words.Particulars(before)
	})
	r.style = counting
	return r
}

// successor adds one to the only number in a name. A number that stands alone, as on a key or
// a calendar's day, has none.
func successor(name string) string {
	places := digits.FindAllStringIndex(name, 2)
	if len(places) != 1 || !strings.ContainsFunc(name, unicode.IsLetter) {
		return name
	}
	from, to := places[0][0], places[0][1]
	n, err := strconv.Atoi(name[from:to])
	if err != nil {
		return name
	}
	return fmt.Sprintf("%s%0*d%s", name[:from], to-from, n+1, name[to:])
}

// patterned finds elements that differ in nothing but their states and the numbers in their text.
func patterned(elements []platform.Element) run {
	r := repeating(elements, func(before, e platform.Element) bool {
		a, b := before.Name+"\n"+before.Value, e.Name+"\n"+e.Value
		return a == b || strings.ContainsFunc(a, unicode.IsLetter) && digits.ReplaceAllString(a, "0") == digits.ReplaceAllString(b, "0")
	})
	switch {
	case r.period == 1 && saysLittle(r.lead[0], r.folded):
		r.style = repeated
	case slices.ContainsFunc(r.lead, func(e platform.Element) bool { return e.Name == "" }):
		return run{} // only its place tells which row such a control belongs to
	}
	return r
}

// saysLittle reports whether the texts of like elements are not worth repeating: they are equal,
// long, or those of a drawing's parts.
func saysLittle(first platform.Element, rest []platform.Element) bool {
	if scene.IsField(first) && !first.State.Has(platform.Paragraph) {
		return false
	}
	return scene.HasRole(platform.Group, platform.Image)(first) || len(first.Name+first.Value) > longText ||
		!slices.ContainsFunc(rest, func(e platform.Element) bool { return e.Name != first.Name || e.Value != first.Value })
}

// sameRole finds a long menu, or a long list of links or items. Some toolkits make a list of one column of cells.
func sameRole(elements []platform.Element) run {
	first := elements[0]
	like := while(elements, func(i int, e platform.Element) bool {
		column := e.Role == platform.Cell && !scene.IsSheetCell(e) && e.Bounds.Overlaps(image.Rect(first.Bounds.Min.X, e.Bounds.Min.Y, first.Bounds.Max.X, e.Bounds.Max.Y)) &&
			(i+1 == len(elements) || !scene.SameRow(e, elements[i+1]))
		return e.Role == first.Role && e.Name != "" && (column || scene.HasRole(platform.MenuItem, platform.Link, platform.Item)(e))
	})
	// A run that counts up is shorter by itself.
	like = while(like, func(i int, _ platform.Element) bool { return i == 0 || len(counted(like[i:]).folded) == 0 })
	if len(like) < minRun {
		return run{}
	}
	return run{lead: like[:1], folded: like[1:], period: 1}
}
