package atspi

import (
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"deskhand/platform"
)

const (
	// rowStep and columnStep are the gaps between probes, in the toolkit's pixels: less than
	// any row or column that can show text.
	rowStep    = 9
	columnStep = 16
	// maxColumns caps the columns read of a table that is not a sheet.
	maxColumns = 64
)

// isSheet reports whether n is a spreadsheet's grid, which claims billions of children.
func (n *node) isSheet() bool {
	return n.role == roleTable && n.parent != nil && n.parent.role == roleSpreadsheet
}

// probe asks what lies at each point of a table, and hands each object to found once.
func (r *reader) probe(t *node, points []image.Point, found func(path string)) {
	met := map[string]bool{"": true, t.path: true}
	for _, p := range points {
		r.ask(t.path, getAccessibleAtPoint, r.app.toolkit.point(r.space.toToolkit(p.Sub(t.shift))), func(d *decoder) {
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
		r.readSheet(t, area)
		return
	}
	first, last := inset(area)
	x := centre(area).X
	rows := map[int]bool{}
	for _, x := range slices.Compact([]int{min(first.X+columnStep, x), x}) {
		r.probe(t, r.line(image.Pt(x, first.Y), image.Pt(x, last.Y), rowStep), func(path string) {
			r.ask(path, getIndexInParent, nil, func(d *decoder) {
				r.ask(t.path, getRowAtIndex, ints(d.int()), func(d *decoder) { rows[d.int()] = true })
			})
		})
		if r.flush(); len(rows) > 0 {
			break
		}
	}
	delete(rows, -1)
	r.readRows(&walk{reader: r}, t, slices.Sorted(maps.Keys(rows)))
}

// readRows reads a table's headers and the given rows.
func (r *reader) readRows(w *walk, t *node, rows []int) {
	columns := 0
	r.get(t.path, propColumns, func(d *decoder) { columns = min(d.int(), maxColumns) })
	r.flush()
	visit := func(d *decoder) { w.visit(r.adopt(t, r.path(d))) }
	for column := 0; column < columns && t.role != roleList; column++ {
		r.ask(t.path, getColumnHeader, ints(column), visit)
	}
	for _, row := range rows {
		for column := range columns {
			r.ask(t.path, getAccessibleAt, ints(row, column), visit)
		}
	}
	r.flush()
}

// size gives a table's columns and rows.
func (r *reader) size(t *node) (size image.Point) {
	r.get(t.path, propColumns, func(d *decoder) { size.X = d.int() })
	r.get(t.path, propRows, func(d *decoder) { size.Y = d.int() })
	r.flush()
	return size
}

// askPosition reads a cell's place from its name, such as "B7" or "Cell B7". Its index would
// overflow past row 131,072.
func (r *reader) askPosition(path string, reply func(image.Point)) {
	r.get(path, propName, func(d *decoder) {
		for word := range strings.FieldsSeq(d.text()) {
			if at, ok := parseAddress(word); ok {
				reply(at)
				return
			}
		}
	})
}

// readSheet reads the cells in area. The grid's lines give the place of an empty cell, which
// saves a call on most of a thousand cells.
func (r *reader) readSheet(t *node, area image.Rectangle) {
	first, last := inset(area)
	columns, rows := map[int]image.Rectangle{}, map[int]image.Rectangle{}
	measure := func(points []image.Point, into map[int]image.Rectangle, index func(image.Point) int) {
		r.probe(t, points, func(path string) {
			r.askPosition(path, func(at image.Point) {
				if _, met := into[index(at)]; !met {
					into[index(at)] = image.Rectangle{}
					r.ask(path, getExtents, ints(screenCoordinates), func(d *decoder) { into[index(at)] = d.rectangle() })
				}
			})
		})
	}
	// The last row and column are the least likely to run through merged cells.
	measure(r.line(image.Pt(first.X, last.Y), last, columnStep), columns, func(at image.Point) int { return at.X })
	measure(r.line(image.Pt(last.X, first.Y), last, rowStep), rows, func(at image.Point) int { return at.Y })
	r.flush()

	across := slices.Sorted(maps.Keys(columns))
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		for _, column := range across {
			r.askCell(t, image.Pt(column, row), func(n *node) {
				n.extents = image.Rect(columns[column].Min.X, rows[row].Min.Y, columns[column].Max.X, rows[row].Max.Y)
				r.askCellText(n, func() { r.askExtents(n) })
			})
		}
	}
	r.flush()
	r.markSelection(t)
	for _, n := range t.children {
		r.place(n)
	}
}

// askCell adds a sheet's cell to the tree.
func (r *reader) askCell(t *node, at image.Point, reply func(*node)) {
	r.ask(t.path, getAccessibleAt, ints(at.Y, at.X), func(d *decoder) {
		if n := r.adopt(t, r.path(d)); n != nil {
			n.role, n.cell, n.name, n.described = roleTableCell, &at, address(at), true
			n.states, n.can = stateShowing|stateEnabled|t.states&stateEditable, hasText
			reply(n)
		}
	})
}

// askCellText reads a cell's value, and calls filled if it has one.
func (r *reader) askCellText(n *node, filled func()) {
	r.ask(n.path, getText, ints(0, -1), func(d *decoder) {
		if n.value = cut(d.text(), platform.MaxValue); n.value != "" {
			filled()
		}
	})
}

// markSelection reads the states of a sheet's selected cells, among which is the active one.
func (r *reader) markSelection(t *node) {
	selected := 0
	var first *image.Point
	r.get(t.path, propSelectedCount, func(d *decoder) { selected = d.int() })
	r.askFirstSelected(t, func(at image.Point) { first = &at })
	r.flush()
	for _, n := range t.children {
		if selected != 1 || first != nil && *n.cell == *first {
			r.askCellState(n)
		}
	}
	r.flush()
}

func (r *reader) askFirstSelected(t *node, reply func(image.Point)) {
	r.ask(t.path, getSelectedChild, ints(0), func(d *decoder) {
		if path := r.path(d); path != "" {
			r.askPosition(path, reply)
		}
	})
}

func (r *reader) askCellState(n *node) {
	r.ask(n.path, getState, nil, func(d *decoder) {
		n.states |= d.states() & (stateSelected | n.parent.states&stateFocused)
	})
}

// readCell reads one cell of a sheet, wherever it is. It gives nil if there is none.
func (r *reader) readCell(t *node, at image.Point) (cell *node) {
	for _, n := range t.children {
		if n.cell != nil && *n.cell == at {
			return n
		}
	}
	if !at.In(image.Rectangle{Max: r.size(t)}) {
		return nil
	}
	r.askCell(t, at, func(n *node) {
		cell = n
		r.askCellText(n, func() {})
		r.askCellState(n)
		r.askExtents(n)
		r.then(func() { r.place(n) })
	})
	r.flush()
	return cell
}

// address spells a column and row, counted from 0, as "B7".
func address(at image.Point) string {
	letters := ""
	for column := at.X + 1; column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters + strconv.Itoa(at.Y+1)
}

func parseAddress(s string) (at image.Point, ok bool) {
	s = strings.ToUpper(s)
	digits := strings.TrimLeft(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := s[:len(s)-len(digits)]
	row, err := strconv.Atoi(digits)
	if err != nil || row < 1 || letters == "" || len(letters) > 3 {
		return at, false
	}
	for _, letter := range letters {
		at.X = at.X*26 + int(letter-'A') + 1
	}
	at = image.Pt(at.X-1, row-1)
	return at, address(at) == s
}
