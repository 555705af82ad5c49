//go:build linux

package atspi

import (
	"bytes"
	"image"

	"deskhand/internal/frame"
	"deskhand/internal/list"
)

// A sheet answers for one cell at a time, and a thousand are on screen, most of them empty. A
// person tells those by looking, and so does a reading of the screen. A search asks about them all.

// usedCells gives the cells of t up to the last row and column in which anything is drawn, and those
// that the edge cuts off. That takes in a merged cell, whose text may be drawn right of it or below.
// It gives them all unless the pixels can be relied on, as in a window at the front with no menu over it.
func (r *reader) usedCells(t *node) []*node {
	if r.capture == nil || !r.window.Focused || len(r.window.Popups) > 0 {
		return t.children
	}
	pixels, err := r.capture(r.Ctx, r.window, t.seen)
	if err != nil {
		return t.children
	}
	defer frame.Recycle(pixels)
	last := image.Pt(-1, -1)
	for _, n := range t.children {
		if !isBlank(pixels, n.seen.Intersect(pixels.Rect), gridLines*int(r.space.scale)) {
			last = image.Pt(max(last.X, n.cell.X), max(last.Y, n.cell.Y))
		}
	}
	if last.X < 0 { // not even the cell cursor, so it may have yet to draw itself
		return t.children
	}
	return list.Filter(t.children, func(n *node) bool { return n.cell.X <= last.X && n.cell.Y <= last.Y || n.seen != n.box })
}

// gridLines is how many of a cell's rows of pixels may be lines of the grid: one at each end.
const gridLines = 2

// isBlank reports whether an area shows nothing but a grid: its rows of pixels are all the same,
// except for a few lines right across it.
func isBlank(pixels *image.RGBA, area image.Rectangle, lines int) bool {
	if area.Empty() {
		return true
	}
	row := func(y int) []byte { return pixels.Pix[pixels.PixOffset(area.Min.X, y):][:4*area.Dx()] }
	middle := row(centre(area).Y)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if this := row(y); !bytes.Equal(this, middle) {
			if lines--; lines < 0 || !bytes.Equal(this[4:], this[:len(this)-4]) {
				return false
			}
		}
	}
	return true
}
