//go:build linux

package atspi

import (
	"image"
	"slices"
	"strings"

	"deskhand/platform/linux/atspi/wire"
)

// The object of a sheet's cell goes on giving its last text once the cell has been emptied. A new
// object is right, but the active cell always has the same one, so the formula bar speaks for it.

// formulaBar holds the paths of the name box, and of the panel round the input line.
type formulaBar struct{ nameBox, inputLine string }

// noteFormulaBar keeps the bar of a window that has been walked, for the requests that read only the sheet.
func (r *reader) noteFormulaBar(t *node) {
	isToolBar := func(n *node) bool { return n.role == roleToolBar }
	var bar formulaBar
	for _, n := range r.all() {
		if n.role == roleText && n.onScreen() && n.nearest(isToolBar) != nil {
			bar.nameBox = n.path // the last before the input line
		}
		if n.role != roleViewport || !n.onScreen() || n.nearest(isToolBar) == nil {
			continue
		}
		// The panel claims to be defunct, so it has no role.
		for len(n.children) == 1 && n.children[0].role != roleParagraph {
			n = n.children[0]
		}
		bar.inputLine = n.path
		break
	}
	if r.app.formulaBars == nil {
		r.app.formulaBars = map[string]formulaBar{}
	}
	r.app.formulaBars[t.path] = bar
}

// emptyActiveCell gives the active cell of a sheet, if the formula bar says that it holds nothing.
func (r *reader) emptyActiveCell(t *node) (cell image.Point, found bool) {
	bar := r.app.formulaBars[t.path]
	if bar.inputLine == "" || bar.nameBox == "" {
		return cell, false
	}
	empty, name := false, ""
	r.Ask(bar.inputLine, getChildren, nil, func(d *wire.Decoder) {
		if lines := r.paths(d); len(lines) == 1 {
			r.Get(lines[0], propCharacterCount, func(d *wire.Decoder) { empty = d.Int() == 0 })
		}
	})
	r.Ask(bar.nameBox, getText, wholeText, func(d *wire.Decoder) { name = d.Text() })
	if r.Flush(); !empty {
		return cell, false
	}
	for _, at := range corners(name) {
		r.Ask(t.path, getAccessibleAt, wire.Ints(at.Y, at.X), func(d *wire.Decoder) {
			if path := r.path(d); path != "" {
				r.Ask(path, getState, nil, func(d *wire.Decoder) {
					// A protected cell may hide its content from the bar.
					if states := readStates(d); states.has(stateFocused) && states.has(stateEditable) {
						cell, found = at, true
					}
				})
			}
		})
	}
	r.Flush()
	return cell, found
}

// blankActiveCell takes the text from the active cell, if that has been read and is empty.
func (r *reader) blankActiveCell(t *node) {
	if !t.isSheet() || !slices.ContainsFunc(t.children, func(n *node) bool { return n.value != "" }) {
		return
	}
	if at, ok := r.emptyActiveCell(t); ok {
		if n := r.nodes[t.path+"#"+address(at)]; n != nil {
			n.value = ""
		}
	}
}

// corners gives the cell that a name box spells, or the corners of its range.
func corners(name string) []image.Point {
	from, to, isRange := strings.Cut(name, ":")
	a, ok := parseAddress(from)
	if !ok {
		return nil
	}
	if b, ok := parseAddress(to); isRange && ok {
		return []image.Point{a, b, {a.X, b.Y}, {b.X, a.Y}}
	}
	return []image.Point{a}
}
