//go:build linux

package atspi

import (
	"image"
	"maps"
	"slices"

	"deskhand/platform/linux/atspi/wire"
)

const (
	// rowStep and columnStep are the gaps between probes, in the toolkit's pixels: less than
	// any row or column that can show text.
	rowStep    = 9
	columnStep = 16
	// iconStep is less than the width of an icon with its caption.
	iconStep = 32
	// maxColumns caps the columns read of a table that is not a sheet.
	maxColumns = 64
)

// probe asks what lies at each point of a table, and hands each object to found once.
func (r *reader) probe(t *node, points []image.Point, found func(path string)) {
	met := map[string]bool{"": true, t.path: true}
	for _, p := range points {
		r.Ask(t.path, getAccessibleAtPoint, r.app.point(r.space.toToolkit(p.Sub(t.shift))), func(d *wire.Decoder) {
			if path := r.path(d); !met[path] {
				met[path] = true
				found(path)
			}
		})
	}
}

// line gives points from a to b, both included, about step of the toolkit's pixels apart.
func (r *reader) line(a, b image.Point, step int) []image.Point {
	span := b.Sub(a)
	count := max(span.X, span.Y)/max(1, int(float64(step)*r.space.scale)) + 1
	points := []image.Point{a}
	for i := 1; i <= count && a != b; i++ {
		points = append(points, a.Add(span.Mul(i).Div(count)))
	}
	return points
}

// inset keeps probes off the border of an area, where it has room for that.
func inset(area image.Rectangle) (first, last image.Point) {
	area = area.Inset(3)
	return area.Min, area.Max
}

// readTable reads the cells of a large table that lie in area. Probing for them, rather
// than counting from the first, passes over any number of filtered rows.
func (r *reader) readTable(t *node, area image.Rectangle) {
	if area.Empty() {
		return
	}
	if t.isSheet() {
		r.laySheet(t, area)
		r.readCells(t, t.children)
		return
	}
	first, last := inset(area)
	rows := map[int]bool{}
	probeDown := func(x int) {
		r.probe(t, r.line(image.Pt(x, first.Y), image.Pt(x, last.Y), rowStep), func(path string) {
			r.Ask(path, getIndexInParent, nil, func(d *wire.Decoder) {
				r.Ask(t.path, getRowAtIndex, wire.Ints(d.Int()), func(d *wire.Decoder) { rows[d.Int()] = true })
			})
		})
	}
	read := func() {
		r.Flush()
		delete(rows, -1)
		r.readRows(&walk{reader: r}, t, slices.Sorted(maps.Keys(rows)), r.firstColumn(t, area))
	}
	// The left edge may be all row headers, and the middle empty.
	for x := min(first.X+columnStep, centre(area).X); x <= last.X && len(rows) == 0 && r.Err == nil; x += max(x-first.X, columnStep) {
		probeDown(x)
		r.Flush()
		delete(rows, -1) // that of the headers
	}
	read()
	clipUnderHeaders(t)
	// A list of icons has its rows side by side.
	if t.role == roleList && !slices.ContainsFunc(t.children, func(n *node) bool { return 2*n.box.Dx() > area.Dx() }) {
		for _, p := range r.line(first, image.Pt(last.X, first.Y), iconStep) {
			probeDown(p.X)
		}
		read()
	}
}

// firstColumn gives the leftmost column that shows, of a table that has more than are read.
func (r *reader) firstColumn(t *node, area image.Rectangle) int {
	columns := r.size(t).X
	if columns <= maxColumns {
		return 0
	}
	first, last := inset(area)
	least := columns
	for _, y := range []int{centre(area).Y, min(first.Y+5*rowStep, last.Y)} {
		r.probe(t, r.line(image.Pt(first.X, y), image.Pt(last.X, y), columnStep), func(path string) {
			r.Ask(path, getIndexInParent, nil, func(d *wire.Decoder) {
				r.Ask(t.path, getColumnAtIndex, wire.Ints(d.Int()), func(d *wire.Decoder) {
					if column := d.Int(); column >= 0 {
						least = min(least, column)
					}
				})
			})
		})
	}
	r.Flush()
	return least % columns
}

// readRows reads a table's headers and the given rows, from some column on.
func (r *reader) readRows(w *walk, t *node, rows []int, from int) {
	columns := 0
	r.Get(t.path, propColumns, func(d *wire.Decoder) { columns = min(d.Int(), from+maxColumns) })
	r.Flush()
	visit := func(d *wire.Decoder) { w.visit(r.adopt(t, r.path(d))) }
	for column := from; column < columns && t.role != roleList && !r.app.headersApart; column++ {
		r.Ask(t.path, getColumnHeader, wire.Ints(column), visit)
	}
	for _, row := range rows {
		for column := from; column < columns; column++ {
			r.Ask(t.path, getAccessibleAt, wire.Ints(row, column), visit)
		}
	}
	r.Flush()
}

// size gives a table's columns and rows.
func (r *reader) size(t *node) (size image.Point) {
	r.Get(t.path, propColumns, func(d *wire.Decoder) { size.X = d.Int() })
	r.Get(t.path, propRows, func(d *wire.Decoder) { size.Y = d.Int() })
	r.Flush()
	return size
}
