//go:build linux

package atspi

import (
	"image"
	"slices"

	"deskhand/internal/list"
	"deskhand/platform/linux/atspi/wire"
)

// A sheet that is frozen or split has up to four panes. Each is a table with all the sheet's cells.

// isSheetPane finds a pane of a spreadsheet, or what may be its grid. A thin one, such as that of
// one frozen row, does not say that it shows.
func (n *node) isSheetPane() bool {
	return n.role == roleSpreadsheet || (n.role == 0 || n.role == roleTable) && n.parent != nil && n.parent.role == roleSpreadsheet
}

// shownCells gives the columns and rows that a pane shows.
func (r *reader) shownCells(t *node) (cells image.Rectangle) {
	first, last := inset(t.seen)
	r.probe(t, []image.Point{first}, func(path string) { r.askPosition(path, func(at image.Point) { cells.Min = at }) })
	r.probe(t, []image.Point{last}, func(path string) { r.askPosition(path, func(at image.Point) { cells.Max = at.Add(image.Pt(1, 1)) }) })
	r.Flush()
	return cells
}

// onceEach leaves one node for each cell: that of the pane which shows it, else of one that shows its
// row or column, else of the largest.
func (r *reader) onceEach(nodes, tables []*node) []*node {
	panes := list.Filter(tables, (*node).isSheet)
	if len(panes) < 2 {
		return nodes
	}
	shown := map[*node]image.Rectangle{}
	for _, t := range panes {
		shown[t] = r.shownCells(t)
	}
	fit := func(n *node) []int {
		cells, lined := shown[n.parent], 0
		for _, in := range []bool{cells.Min.X <= n.cell.X && n.cell.X < cells.Max.X, cells.Min.Y <= n.cell.Y && n.cell.Y < cells.Max.Y} {
			if in {
				lined++
			}
		}
		return []int{lined, n.parent.seen.Dx() * n.parent.seen.Dy()}
	}
	best := map[image.Point]*node{}
	for _, n := range nodes {
		if n.cell != nil && (best[*n.cell] == nil || slices.Compare(fit(n), fit(best[*n.cell])) > 0) {
			best[*n.cell] = n
		}
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return n.cell != nil && best[*n.cell] != n })
}

// scrollSheet brings a cell to the edge of its pane, by each bar of that pane along which it does not
// show whole. The bars count rows and columns, from the first that is not frozen.
func (r *reader) scrollSheet(n *node) {
	pane, cells := n.parent.extents, r.shownCells(n.parent)
	for _, outer := range n.lineage() {
		for _, bar := range r.scrollBars(outer) {
			along := func(p image.Point) int { return p.X }
			if bar.extents.Dy() > bar.extents.Dx() {
				along = func(p image.Point) int { return p.Y }
			}
			beside := along(bar.extents.Min) < along(pane.Max) && along(bar.extents.Max) > along(pane.Min)
			target := along(*n.cell)
			// A cell that is far away has no size, and its position means nothing.
			cut := !n.box.Empty() && along(n.box.Max) > along(n.clip.Max)
			if beside && (target < along(cells.Min) || target >= along(cells.Max) || cut) {
				r.stepTo(bar, target, along(cells.Min))
			}
		}
	}
}

// stepTo works a scroll bar by its actions, since it ignores a new value. first is the row or
// column at which its pane now begins.
func (r *reader) stepTo(bar *node, target, first int) {
	const lineBack, pageBack = 0, 2 // Each is followed by the action that goes forward.
	position := func() (value int) {
		r.Get(bar.path, propCurrentValue, func(d *wire.Decoder) { value = int(d.Float()) })
		r.Flush()
		return value
	}
	at := position()
	target = max(0, target-max(0, first-at))
	for _, back := range []int{pageBack, lineBack} {
		for stride, tries := 1, 0; max(target-at, at-target) >= stride && tries < maxPages; tries++ {
			move := back
			if target > at {
				move++
			}
			r.Ask(bar.path, doAction, wire.Ints(move), nil)
			before := at
			if at = position(); at == before {
				break
			}
			if back == pageBack {
				stride = max(at-before, before-at)
			}
		}
	}
}
