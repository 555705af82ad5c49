package scene

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/platform"
)

// Which elements the model is shown, and in what order.

// bullets are what a page puts before the items of a list.
const bullets = "•◦■▪"

// WorthListing reports whether e gets a line of its own.
func (s *Scene) WorthListing(e platform.Element) bool {
	switch {
	case isFurniture(e), e.Role == platform.Cell && e.Name+e.Value == "" && !e.State.Has(platform.Editable|platform.Checked|platform.Clickable):
		return false
	case IsControl(e) || IsPane(e):
		return true
	case strings.TrimSpace(e.Name+e.Value) == "":
		return e.State.Has(platform.Clickable | platform.Editable)
	case !IsStatic(e) || e.State.Has(platform.Clickable|platform.Editable):
		return true
	}
	// A button's caption, or a link's text, is already on its parent's line.
	i, ok := s.index[e.Parent]
	if !ok {
		return true
	}
	parent := s.Elements[i]
	if parent.Role == platform.MenuItem && parent.Name != "" {
		return false // it is the accelerator, which some toolkits list apart
	}
	if parent.Role == platform.Item && len([]rune(e.Name)) == 1 && strings.Contains(bullets, e.Name) {
		return false
	}
	return IsPane(parent) || isFurniture(parent) || !strings.Contains(parent.Name+"\n"+parent.Value, e.Name+e.Value)
}

// readingOrder gives the elements worth listing. Siblings go by rows as a person reads
// them, since toolkits keep them in any order; a document's own order already is that.
func (s *Scene) readingOrder() []platform.Element {
	children := map[platform.Ref][]platform.Element{}
	for _, e := range s.Elements {
		parent := e.Parent
		if _, ok := s.index[parent]; !ok {
			parent = ""
		}
		children[parent] = append(children[parent], e)
	}
	listed := make([]platform.Element, 0, len(s.Elements))
	var visit func(parent platform.Ref, inDocument bool)
	visit = func(parent platform.Ref, inDocument bool) {
		siblings := children[parent]
		delete(children, parent)
		if !inDocument {
			sortByRows(siblings)
		}
		for _, e := range siblings {
			// A page's list item is only a wrapper, unless it does something.
			wraps := inDocument && e.Role == platform.Item && e.Name == "" && len(children[e.Ref]) > 0 && e.State == 0
			if s.WorthListing(e) && !wraps {
				listed = append(listed, e)
			}
			visit(e.Ref, inDocument || e.Role == platform.Document)
		}
	}
	visit("", false)
	return selectedOnce(withoutEchoes(listed))
}

// selectedOnce leaves it to a row's first cell to say that the whole row is selected.
func selectedOnce(listed []platform.Element) []platform.Element {
	for rest := listed; len(rest) > 0; {
		lead, n := rest[0], 1
		for n < len(rest) && lead.Role == platform.Cell && rest[n].Role == platform.Cell &&
			rest[n].Parent == lead.Parent && rest[n].Bounds.Min.Y == lead.Bounds.Min.Y {
			n++
		}
		if !slices.ContainsFunc(rest[:n], func(e platform.Element) bool { return !e.State.Has(platform.Selected) || IsSheetCell(e) }) {
			for i := 1; i < n; i++ {
				rest[i].State &^= platform.Selected
			}
		}
		rest = rest[n:]
	}
	return listed
}

// withoutEchoes drops a caption, or a frame, that only repeats the name of the control next to it.
func withoutEchoes(listed []platform.Element) []platform.Element {
	kept := make([]platform.Element, 0, len(listed))
	for i, e := range listed {
		named := func(other platform.Element) bool {
			// Some browsers put a field's value in the name of the caption that wraps it.
			return IsControl(other) && (other.Name == e.Name || other.Parent == e.Ref && other.Name+" "+other.Value == e.Name)
		}
		frames := e.Role == platform.Group && !e.State.Has(platform.Clickable) && i+1 < len(listed) && listed[i+1].Parent == e.Ref
		if e.Role != platform.Label && !frames || !slices.ContainsFunc(listed[max(i-1, 0):min(i+2, len(listed))], named) {
			kept = append(kept, e)
		}
	}
	return kept
}

const (
	// FirstLine is how far down a tall element its first line reaches, in pixels.
	FirstLine = 40
	// rowSlack is how far apart the middles of elements in one row may be: under half a line.
	rowSlack = 7
)

func sortByRows(elements []platform.Element) {
	level := func(e platform.Element) int { return e.Bounds.Min.Y + min(e.Bounds.Dy(), FirstLine)/2 }
	slices.SortStableFunc(elements, func(a, b platform.Element) int { return cmp.Compare(level(a), level(b)) })
	for len(elements) > 0 {
		n := 1
		for n < len(elements) && level(elements[n])-level(elements[0]) <= rowSlack {
			n++
		}
		slices.SortStableFunc(elements[:n], func(a, b platform.Element) int { return cmp.Compare(a.Bounds.Min.X, b.Bounds.Min.X) })
		elements = elements[n:]
	}
}

// maxBlankCells is how many of a sheet's empty cells are listed: enough to show how the
// columns and rows lie. A screenful is some eight hundred.
const maxBlankCells = 4

// ThinBlankCells keeps the empty cells nearest the top left, and gives the names of the others.
func ThinBlankCells(elements []platform.Element) (kept []platform.Element, dropped []string) {
	var blank []int
	for i, e := range elements {
		if IsBlankCell(e) {
			blank = append(blank, i)
		}
	}
	if len(blank) <= maxBlankCells {
		return elements, nil
	}
	// Counting in cells keeps a block, not a column.
	first := elements[blank[0]].Bounds
	distance := func(i int) int {
		away := elements[i].Bounds.Min.Sub(first.Min)
		return max(away.X*first.Dy(), away.Y*first.Dx())
	}
	slices.SortFunc(blank, func(a, b int) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b)) })
	for i, e := range elements {
		if IsBlankCell(e) && !slices.Contains(blank[:maxBlankCells], i) {
			dropped = append(dropped, e.Name)
		} else {
			kept = append(kept, e)
		}
	}
	return kept, dropped
}
