//go:build linux

package atspi

import (
	"image"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// maxRowsTold is a screenful. A search with more matches than that wants narrowing.
	maxRowsTold = 40
	// sheetRowWidth is how far on each side of a match a sheet's row is read.
	sheetRowWidth = 26
)

// withRows gives each match that lies off screen in a table the text of its row, and notes
// a table that could not be searched whole.
func (r *reader) withRows(found []platform.Element) []platform.Element {
	nodes := make(map[platform.Ref]*node, len(r.nodes))
	for _, n := range r.nodes {
		if r.lacksRows(n) {
			r.incomplete = onlyNearRows
		}
		if cell := n.nearest(isCell); cell != nil && cell.parent != nil {
			nodes[r.ref(n)] = cell
		}
	}
	told := 0
	for i, e := range found {
		if cell := nodes[e.Ref]; cell != nil && e.State.Has(platform.Offscreen) && told < maxRowsTold {
			told++
			r.askRow(cell, &found[i].Row)
		}
	}
	r.Flush()
	return found
}

// isCell leaves out the parts that GTK 3 draws a cell with.
func isCell(n *node) bool {
	return n.role == roleTableCell && (n.parent == nil || n.parent.role != roleTableCell)
}

// askRow reads the text of a cell's row, with tabs between the cells.
func (r *reader) askRow(cell *node, into *string) {
	var cells [][]*string // the pieces of each one's text
	r.Finally(func() {
		var texts []string
		for _, pieces := range cells {
			texts = append(texts, joined(pieces))
		}
		*into = strings.Trim(strings.Join(texts, "\t"), "\t")
	})
	switch t := cell.parent; {
	case cell.cell != nil:
		first := max(cell.cell.X-sheetRowWidth, 0)
		cells = make([][]*string, cell.cell.X+sheetRowWidth-first)
		for i := range cells {
			r.askValueAt(t, image.Pt(first+i, cell.cell.Y), func(value string) { cells[i] = []*string{&value} })
		}
	case !slices.Contains([]role{roleTable, roleTreeTable, roleTree}, t.role):
		r.Ask(t.path, getChildren, nil, func(d *wire.Decoder) {
			paths := r.paths(d)
			cells = make([][]*string, min(len(paths), maxColumns))
			for i := range cells {
				r.askTextsIn(paths[i], innerDepth, &cells[i])
			}
		})
	default:
		r.Get(t.path, propColumns, func(d *wire.Decoder) { cells = make([][]*string, min(max(d.Int(), 0), maxColumns)) })
		r.Ask(cell.path, getIndexInParent, nil, func(d *wire.Decoder) {
			r.Ask(t.path, getRowAtIndex, wire.Ints(d.Int()), func(d *wire.Decoder) {
				row := d.Int()
				for i := 0; i < len(cells) && row >= 0; i++ {
					r.Ask(t.path, getAccessibleAt, wire.Ints(row, i), func(d *wire.Decoder) { r.askShownCell(r.path(d), &cells[i]) })
				}
			})
		})
	}
}

// askShownCell passes over a column that is hidden.
func (r *reader) askShownCell(path string, into *[]*string) {
	if path == "" {
		return
	}
	n := &node{path: path}
	r.askExtents(n)
	r.Then(func() {
		if n.extents.Dx() > 0 || !r.app.hidesColumns {
			r.askTextsIn(path, innerDepth, into)
		}
	})
}

// askTextsIn reads a cell's name, or else what is inside it. It never reads a field.
func (r *reader) askTextsIn(path string, depth int, into *[]*string) {
	r.Ask(path, getRole, nil, func(d *wire.Decoder) {
		if kind := role(d.Uint32()).portable(); kind == platform.Text || kind == platform.Password {
			return
		}
		name := new(string)
		*into = append(*into, name)
		r.askName(path, name)
		r.Then(func() {
			if r.app.composite && strings.HasPrefix(*name, "Gtk") && isClassName(*name) {
				*name = ""
			}
			if *name != "" || depth == 0 {
				return
			}
			r.Ask(path, getChildren, nil, func(d *wire.Decoder) {
				children := r.paths(d)
				for _, child := range children[:min(len(children), innerWidth)] {
					r.askTextsIn(child, depth-1, into)
				}
			})
		})
	})
}

func isRow(n *node) bool { return n.role == roleTableRow || n.role == roleListItem }

const onlyNearRows = "a long list tells only of the rows near those on screen, so scroll it and look again"

// lacksRows reports whether n is a list that has more rows than it keeps objects for.
func (r *reader) lacksRows(n *node) bool {
	return r.app.recyclesRows && n.role == roleList && len(n.children) >= recycledRows
}

// distanceByRows estimates how far below the middle of its list a row with no position lies, by those that have one.
func (r *reader) distanceByRows(n *node) (distance int, ok bool) {
	row := n.nearest(isRow)
	if row == nil || row.parent == nil {
		return 0, false
	}
	r.Ask(row.parent.path, getChildren, nil, func(d *wire.Decoder) {
		paths := r.paths(d)
		own := slices.Index(paths, row.path)
		for i, path := range paths {
			r.Ask(path, getExtents, wire.Ints(r.app.coordinates()), func(d *wire.Decoder) {
				if box := readRectangle(d); !box.Empty() && !ok && own >= 0 {
					distance, ok = centre(box).Y+(own-i)*box.Dy()-centre(row.parent.extents).Y, true
				}
			})
		}
	})
	r.Flush()
	return distance, ok
}

// clipUnderHeaders takes off a table's cells the part that has scrolled under its headers.
func clipUnderHeaders(t *node) {
	for _, header := range t.children {
		if header.role != roleTableColumnHeader && header.role != roleColumnHeader || !header.onScreen() {
			continue
		}
		for _, cell := range t.children {
			if cell.role == roleTableCell && cell.seen.Overlaps(header.seen) && header.seen.Min.Y <= t.seen.Min.Y+rowStep {
				cell.seen.Min.Y = min(header.seen.Max.Y, cell.seen.Max.Y)
			}
		}
	}
}
