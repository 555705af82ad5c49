//go:build linux

package atspi

import (
	"image"
	"strings"
	"unicode/utf8"

	"deskhand/platform/linux/atspi/wire"
)

const (
	// A sheet does not say how far it is filled. It is taken to end after this many empty
	// columns, or a block of this many empty rows.
	emptyColumns = 12
	emptyRows    = 40
	// maxSheetCells caps the cells read for a sheet's text, at a few seconds.
	maxSheetCells = 30000
)

// sheetText reads a sheet's values from A1 to where it seems to end, or until it has limit
// characters. whole is false if it stopped at the cap on cells.
func (r *reader) sheetText(t *node, limit int) (rows [][]string, whole bool) {
	size := r.size(t)
	width, cells, length := emptyColumns, 0, 0
	whole = true
	emptied, anyEmptied := r.emptyActiveCell(t)
	for used := true; used && len(rows) < size.Y && length <= limit && r.Err == nil; {
		if whole = cells < maxSheetCells; !whole {
			break
		}
		block := make([][]string, min(emptyRows, size.Y-len(rows)))
		used = false
		for read := 0; read < min(width, size.X) && cells < 2*maxSheetCells; {
			area := image.Rect(read, 0, min(width, size.X), len(block))
			for y := range block {
				block[y] = append(block[y], make([]string, area.Dx())...)
				for x := area.Min.X; x < area.Max.X; x++ {
					at := image.Pt(x, len(rows)+y)
					if anyEmptied && at == emptied {
						continue
					}
					r.askValueAt(t, at, func(value string) {
						block[y][x], used, length = value, true, length+len(value)/utf8.UTFMax+1
						width = max(width, x+emptyColumns/2)
					})
				}
			}
			r.Flush()
			read, cells = area.Max.X, cells+area.Dx()*area.Dy()
		}
		for _, row := range block {
			rows = append(rows, trimEnd(row, func(s string) bool { return s == "" }))
		}
	}
	return trimEnd(rows, func(row []string) bool { return len(row) == 0 }), whole
}

// askValueAt replies with a cell's text on one line, unless it is empty.
func (r *reader) askValueAt(t *node, at image.Point, reply func(string)) {
	r.Ask(t.path, getAccessibleAt, wire.Ints(at.Y, at.X), func(d *wire.Decoder) {
		if path := r.path(d); path != "" {
			r.Ask(path, getText, wholeText, func(d *wire.Decoder) {
				if value := strings.Join(strings.Fields(d.Text()), " "); value != "" {
					reply(value)
				}
			})
		}
	})
}

func trimEnd[T any](s []T, empty func(T) bool) []T {
	for len(s) > 0 && empty(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}
