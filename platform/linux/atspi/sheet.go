//go:build linux

package atspi

import (
	"cmp"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
	"deskhand/platform/transcript"
)

// cellLife is how long a cell's object is used again. Making one is most of the cost of
// reading a cell, and the application keeps it for 15 s.
const cellLife = 12 * time.Second

// cellObjects holds the paths of one sheet's cells, but nothing that they contain.
type cellObjects struct {
	sheet string
	since time.Time
	paths map[image.Point]string
	// edge holds the cells that last gave the sheet's grid, and area is where they were sought.
	edge []edgeCell
	area image.Rectangle
}

// edgeCell is a cell of the last row or column on screen.
type edgeCell struct {
	path    string
	at      image.Point
	extents image.Rectangle
	// givesRow: it is in the last column, and stands for its row.
	givesRow bool
}

// isSheet reports whether n is a spreadsheet's grid, which claims billions of children.
func (n *node) isSheet() bool {
	return n.role == roleTable && n.parent != nil && n.parent.role == roleSpreadsheet
}

// askPosition reads a cell's place from its name, such as "B7" or "Cell B7". Its index would
// overflow past row 131,072.
func (r *reader) askPosition(path string, reply func(image.Point)) {
	r.Get(path, propName, func(d *wire.Decoder) {
		for word := range strings.FieldsSeq(d.Text()) {
			if at, ok := parseAddress(word); ok {
				reply(at)
				return
			}
		}
	})
}

// laySheet adds the cells in area, as yet unread. The grid's lines give the place of an empty cell,
// which saves a call on most of a thousand cells.
func (r *reader) laySheet(t *node, area image.Rectangle) {
	known := &r.app.cells
	if known.sheet != t.path || time.Since(known.since) > cellLife {
		*known = cellObjects{sheet: t.path, since: time.Now(), paths: map[image.Point]string{}}
	}
	columns, rows := map[int]image.Rectangle{}, map[int]image.Rectangle{}
	for _, cell := range r.readEdge(t, area) {
		if cell.givesRow {
			rows[cell.at.Y] = cell.extents
		} else {
			columns[cell.at.X] = cell.extents
		}
	}
	across := slices.Sorted(maps.Keys(columns))
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		for _, column := range across {
			if n := r.addCell(t, image.Pt(column, row)); n != nil {
				n.extents = image.Rect(columns[column].Min.X, rows[row].Min.Y, columns[column].Max.X, rows[row].Max.Y)
				r.place(n)
			}
		}
	}
}

// readCells reads those of some cells of the last sheet laid that have not been read.
func (r *reader) readCells(t *node, cells []*node) {
	known := &r.app.cells
	cells = list.Filter(cells, func(n *node) bool { return n.path == "" })
	for _, n := range cells {
		read := func() { r.askCellText(n, func() { r.askExtents(n) }) }
		if n.path = known.paths[*n.cell]; n.path == "" {
			r.askCellObject(n, read)
		} else {
			read()
		}
	}
	r.Flush()
	// While a formula is typed the sheet is read-only, and objects made then have no text.
	if !t.states.has(stateEditable) && len(t.parent.children) > 1 {
		r.incomplete = "cells may show no value until the formula has been entered"
	}
	for _, n := range cells {
		// An object that has had text would not show that its cell has been emptied.
		if r.place(n); n.value != "" {
			delete(known.paths, *n.cell)
		} else if t.states.has(stateEditable) {
			known.paths[*n.cell] = n.path
		}
	}
}

// readShownSheet reads what a sheet has on screen.
func (r *reader) readShownSheet(t *node) {
	r.laySheet(t, t.seen)
	r.readCells(t, r.usedCells(t))
	r.markCells(t)
	r.noteFormulaBar(t)
	r.blankActiveCell(t)
}

// readEdge finds the cells along the bottom and the right of area, which are the least likely to be
// merged. Probing for them is a quarter of a reading's time, so it is done only if they have moved.
func (r *reader) readEdge(t *node, area image.Rectangle) []edgeCell {
	known := &r.app.cells
	if known.area == area && r.standStill(known.edge) {
		return known.edge
	}
	first, last := inset(area)
	edge := slices.Concat(
		r.measure(t, r.line(image.Pt(first.X, last.Y), last, columnStep), false),
		r.measure(t, r.line(image.Pt(last.X, first.Y), last, rowStep), true))
	if r.Err == nil && area == t.seen {
		known.edge, known.area = edge, area
	}
	return edge
}

// measure finds the cells along a line of points, which goes down if they are to give rows. A row
// or column may be thinner than the points are apart, so it then looks in each gap between those found.
func (r *reader) measure(t *node, points []image.Point, givesRow bool) (cells []edgeCell) {
	start, met := points[0], map[image.Point]bool{} // a cell has a new path for each probe
	for had := -1; len(points) > 0 && len(cells) > had; {
		had = len(cells)
		r.probe(t, points, func(path string) {
			r.askPosition(path, func(at image.Point) {
				if met[at] {
					return
				}
				met[at] = true
				r.Ask(path, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) {
					cells = append(cells, edgeCell{path, at, readRectangle(d), givesRow})
				})
			})
		})
		r.Flush()
		slices.SortFunc(cells, func(a, b edgeCell) int {
			return cmp.Or(a.extents.Min.Y-b.extents.Min.Y, a.extents.Min.X-b.extents.Min.X)
		})
		points = nil
		for i := 1; i < len(cells); i++ {
			end, next := r.space.toWindow(cells[i-1].extents).Add(t.shift).Max, r.space.toWindow(cells[i].extents).Add(t.shift).Min
			if middle := end.Add(next).Div(2); givesRow && next.Y-end.Y > gridLines {
				points = append(points, image.Pt(start.X, middle.Y))
			} else if !givesRow && next.X-end.X > gridLines {
				points = append(points, image.Pt(middle.X, start.Y))
			}
		}
	}
	return cells
}

func (r *reader) standStill(cells []edgeCell) bool {
	still := 0
	for _, cell := range cells {
		r.Ask(cell.path, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) {
			if readRectangle(d) == cell.extents {
				still++
			}
		})
	}
	r.Flush()
	return still > 0 && still == len(cells)
}

// addCell adds a cell that has no object yet, unless the sheet has that cell already.
func (r *reader) addCell(t *node, at image.Point) *node {
	name := address(at)
	n := r.adopt(t, t.path+"#"+name)
	if n != nil {
		n.path, n.role, n.cell, n.name, n.described = "", roleTableCell, &at, name, true
		n.states, n.can = stateShowing|stateEnabled|t.states&stateEditable, hasText
	}
	return n
}

func (r *reader) askCellObject(n *node, then func()) {
	r.Ask(n.parent.path, getAccessibleAt, wire.Ints(n.cell.Y, n.cell.X), func(d *wire.Decoder) {
		if n.path = r.path(d); n.path != "" {
			then()
		}
	})
}

// askCellText reads a cell's value, and calls filled if it has one.
func (r *reader) askCellText(n *node, filled func()) {
	reply := func(d *wire.Decoder) {
		if n.value = transcript.Head(d.Text(), platform.MaxValue); n.value != "" {
			filled()
		}
	}
	expired := func() { r.askCellObject(n, func() { r.Ask(n.path, getText, wholeText, reply) }) }
	r.AskOr(n.path, getText, wholeText, reply, expired)
}

// markActiveCell reads which of a sheet's cells has the focus. Nothing leads to that cell,
// but the name box usually spells it, which saves asking every cell on screen.
func (r *reader) markActiveCell(t *node) (found bool) {
	var guesses []image.Point
	for _, n := range r.nodes {
		if n.role == roleText && !n.states.has(stateMultiLine) {
			r.Ask(n.path, getText, wholeText, func(d *wire.Decoder) { guesses = append(guesses, corners(d.Text())...) })
		}
	}
	r.Flush()
	return slices.ContainsFunc(guesses, func(at image.Point) bool {
		n := r.readCell(t, at)
		return n != nil && n.states.has(stateFocused)
	})
}

// markCells reads which of the cells on screen are selected or focused.
func (r *reader) markCells(t *node) {
	selected := 0
	r.Get(t.path, propSelectedCount, func(d *wire.Decoder) { selected = d.Int() })
	if r.Flush(); selected == 0 && (!t.states.has(stateFocused) || r.markActiveCell(t)) {
		return
	}
	r.readCells(t, t.children)
	for _, n := range t.children {
		if n.path != "" {
			r.askCellState(n)
		}
	}
	r.Flush()
}

func (r *reader) askCellState(n *node) {
	r.Ask(n.path, getState, nil, func(d *wire.Decoder) {
		n.states |= readStates(d) & (stateSelected | n.parent.states&stateFocused)
	})
}

// readCell reads one cell of a sheet, wherever it is. It gives nil if there is none.
func (r *reader) readCell(t *node, at image.Point) *node {
	if !at.In(image.Rectangle{Max: r.size(t)}) {
		return nil
	}
	r.addCell(t, at)
	n := r.nodes[t.path+"#"+address(at)]
	if n == nil {
		return nil
	}
	r.askCellObject(n, func() {
		r.askCellText(n, func() {})
		r.askCellState(n)
		r.askExtents(n)
	})
	if r.Flush(); n.path == "" {
		return nil
	}
	r.place(n)
	return n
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
