package report

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// maxSpelledOut is how many elements that went, or were switched on or off, get a line each.
// Past it their numbers are enough.
const maxSpelledOut = 6

// Difference is a window as the model last saw it, and as it is.
type Difference struct {
	Before, After *scene.Scene
	// Among: the answer covers several windows, so each that has anything to say is named first.
	Among   bool
	Current bool
	// Keyed: keys were pressed, so a move of the focus is news.
	Keyed bool
	// Dragged are the elements whose new place is news.
	Dragged []platform.Ref
}

// Difference writes what differs between two scenes of a window.
func (p *Page) Difference(d Difference) {
	before, after := d.Before, d.After
	c := scene.Compare(before.Shown(), after.Shown())
	blank := list.Filter(c.Appeared, scene.IsBlankCell)
	c.Appeared = slices.DeleteFunc(c.Appeared, scene.IsBlankCell)
	reframed := words.Header(before) != words.Header(after) || before.Window.State != after.Window.State
	switch differs := len(c.Appeared)+len(c.Altered)+len(c.Gone) > 0; {
	case d.Among && d.Current:
		p.Add("current window: %s", words.HeaderSince(before, after))
	case d.Among && (differs || reframed):
		p.Add("in %s", words.HeaderSince(before, after))
	case reframed:
		p.Add("~ %s%s", words.HeaderSince(before, after), words.StateChange(before.Window, after.Window))
	}
	// Of a window with no tree, or a narrowed one, once is enough.
	if after.Incomplete != "" && (after.HasTree && !after.Narrowed || after.Incomplete != before.Incomplete) {
		p.Add("(elements may be missing: %s)", after.Incomplete)
	}
	if after.Window.State == platform.Minimized {
		return
	}
	if !slices.Equal(before.Canvases, after.Canvases) && !after.ByOCR {
		p.canvases(after)
	}
	p.altered(before, after, c.Altered)
	p.fold(after, "+ ", c.Appeared...)
	if len(blank) > 0 {
		p.Add("(empty cells from %s to %s came into view; an address works as a label)", blank[0].Name, blank[len(blank)-1].Name)
	}
	p.gone(before, c.Gone)
	// After a drag that did nothing, that is all there is to say.
	for _, ref := range d.Dragged {
		if c.Moved+len(c.Appeared)+len(c.Altered)+len(c.Gone) > 0 {
			p.dropped(before, after, ref)
		}
	}
	if c.Moved > 0 {
		p.moved(after, c)
	}
	p.focus(d)
	p.selection(after, before.Selection)
}

// moved vouches for the numbers only if each still has the name that the model knows it by. In
// some tables a number belongs to a place, and the rows move through it.
func (p *Page) moved(after *scene.Scene, c scene.Difference) {
	var untold []int
	for _, e := range after.Elements {
		known, ok := p.numbers.Known(after.Key(), e.Ref)
		if ok && !known.Selector.Is(e) && !slices.ContainsFunc(p.Listed, func(l Listed) bool { return l.Ref == e.Ref }) {
			untold = append(untold, known.Number)
		}
	}
	switch count := words.Count(c.Moved, "element"); {
	case len(untold) > 0:
		p.Add("(%s moved; the name has changed at %s)", count, ranges(untold))
	case len(c.Altered)+len(c.Appeared)+len(c.Gone) > 0:
		p.Add("(%s moved)", count)
	default:
		p.Add("(%s moved; the numbers still hold)", count)
	}
}

// altered sums up a toolbar that was switched on or off as a whole, as it is under a dialog.
func (p *Page) altered(before, after *scene.Scene, altered []platform.Element) {
	f := newFolder(after)
	for _, state := range []string{"disabled", "enabled"} {
		var switched []int
		inBars := true
		rest := list.Filter(altered, func(e platform.Element) bool {
			was, _ := before.Element(e.Ref)
			was.State ^= platform.Disabled
			known, ok := p.numbers.Known(after.Key(), e.Ref)
			if ok = ok && scene.Alike(was, e) && e.State.Has(platform.Disabled) == (state == "disabled"); ok {
				switched, inBars = append(switched, known.Number), inBars && f.inBar(e)
			}
			return !ok
		})
		if len(switched) > maxSpelledOut || len(switched) >= minBarRun && inBars {
			altered = rest
			p.Add("~ %s are now %s", ranges(switched), state)
		}
	}
	overran := false
	for i, e := range altered {
		was, _ := before.Element(e.Ref)
		if e.Role != platform.Terminal {
			altered[i] = withChangeOnly(was, e)
			continue
		}
		text, known := newLines(was.Value, e.Value)
		if len(text) < len(e.Value) {
			altered[i].Value = "…" + text
		}
		overran = overran || !known && strings.Count(text, "\n") > fewLines
	}
	p.fold(after, "~ ", altered...)
	if overran {
		p.Add("(earlier lines may have scrolled away; screen_read gives them)")
	}
}

// gone gives only the numbers of a page, dialog or row that has gone with all that was in it.
func (p *Page) gone(before *scene.Scene, gone []platform.Element) {
	var numbers []int
	var lines []string
	for _, e := range gone {
		if known, ok := p.numbers.Known(before.Key(), e.Ref); ok {
			numbers = append(numbers, known.Number)
			lines = append(lines, fmt.Sprintf("- [%d] %s", known.Number, words.Title(e.Role, e.Name)))
		}
	}
	if len(lines) > maxSpelledOut || len(lines) > 1 && slices.ContainsFunc(gone, scene.HasRole(platform.Document, platform.Dialog, platform.List, platform.Table, platform.Cell)) {
		lines = []string{fmt.Sprintf("- %s (%d elements)", ranges(numbers), len(numbers))}
	}
	for _, line := range lines {
		p.Add("%s", line)
	}
}

// ranges writes numbers as "[3]-[9] [12]".
func ranges(numbers []int) string { return spans(slices.Sorted(slices.Values(numbers))) }

// spans is ranges, in the order given.
func spans(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[n-1]+1 {
			n++
		}
		part := fmt.Sprintf("[%d]", numbers[0])
		if n > 1 {
			part += fmt.Sprintf("-[%d]", numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, " ")
}

// focus says where the focus went, if keys moved it or it landed where typing goes.
func (p *Page) focus(d Difference) {
	e, ok := d.After.Element(d.After.Focus())
	said := scene.IsField(e) && slices.ContainsFunc(p.Listed, func(l Listed) bool { return l.Ref == e.Ref })
	if ok && e.Ref != d.Before.Focus() && !said && (d.Keyed || scene.IsField(e)) {
		p.Add("focus: %s", words.Target(plan.Named{Number: p.numbers.Show(d.After.Key(), e), Role: e.Role, Name: e.Name}))
	}
}
