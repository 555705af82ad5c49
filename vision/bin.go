package vision

import (
	"image"
	"slices"
)

// Many buttons that delete tell nothing of themselves but their picture. Icon sets agree on its
// outline: a handle, a lid that is the widest part, and a straight or tapering body with a closed bottom.

// ShowsBin reports whether the one icon in an area, such as a button's bounds, is a waste bin.
func ShowsBin(pixels *image.RGBA, area image.Rectangle) bool {
	// A bare icon needs a margin, and a button needs its border cut off.
	return slices.ContainsFunc([]int{-2, 2, 4}, func(inset int) bool {
		return isBin(outline(pixels, area.Inset(inset).Intersect(pixels.Bounds())))
	})
}

// An inkRow is the first and last column with ink in a row, and how many between them have it.
type inkRow struct{ left, right, inked int }

func (r inkRow) width() int { return r.right - r.left + 1 }

// minContrast, out of 255, is what a grey icon on a grey button has.
const minContrast = 40

// outline gives the rows of the ink in an area, from its first to its last. Ink that reaches
// the edge belongs to a border or a neighbour, and is left out.
func outline(pixels *image.RGBA, area image.Rectangle) []inkRow {
	w, h := area.Dx(), area.Dy()
	if w < 3 || h < 3 {
		return nil
	}
	grey := make([]int, w*h)
	for i := range grey {
		c := pixels.RGBAAt(area.Min.X+i%w, area.Min.Y+i/w)
		grey[i] = (int(c.R) + 2*int(c.G) + int(c.B)) / 4
	}
	// The middle of each side is on the button's face, even if the button is round.
	sides := []int{grey[w/2], grey[h/2*w], grey[h/2*w+w-1], grey[(h-1)*w+w/2]}
	slices.Sort(sides)
	face, contrast := sides[1], 0
	for y := h / 4; y < h-h/4; y++ {
		for _, g := range grey[y*w+w/4 : y*w+w-w/4] {
			contrast = max(contrast, g-face, face-g)
		}
	}
	if contrast < minContrast {
		return nil
	}
	ink := make([]bool, w*h)
	var edge []int
	for i, g := range grey {
		// Thin lines are smoothed over two rows, each of them faint.
		if ink[i] = 3*max(g-face, face-g) > contrast; i < w || i >= w*h-w || i%w == 0 || i%w == w-1 {
			edge = append(edge, i)
		}
	}
	for len(edge) > 0 {
		i := edge[len(edge)-1]
		if edge = edge[:len(edge)-1]; i >= 0 && i < len(ink) && ink[i] {
			ink[i], edge = false, append(edge, i-1, i+1, i-w, i+w)
		}
	}
	rows := make([]inkRow, h)
	for i := range ink {
		if row := &rows[i/w]; ink[i] {
			if row.inked == 0 {
				row.left = i % w
			}
			row.right, row.inked = i%w, row.inked+1
		}
	}
	for len(rows) > 0 && rows[0].inked == 0 {
		rows = rows[1:]
	}
	for len(rows) > 0 && rows[len(rows)-1].inked == 0 {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// minIconHeight is the fewest rows in which a handle, a lid and a body can be told apart.
const minIconHeight = 10

// isBin measures in percent of the lid's width and of the whole height.
func isBin(rows []inkRow) bool {
	h := len(rows)
	if h < minIconHeight {
		return false
	}
	byInk := func(a, b inkRow) int { return a.inked - b.inked }
	upper, body := rows[:h*42/100], rows[h/2:h*85/100]
	lid := slices.MaxFunc(upper, func(a, b inkRow) int { return a.width() - b.width() })
	handle, top, bottom := rows[0], body[0], slices.MaxFunc(rows[h*88/100:], byInk)
	w := lid.width()
	slack := max(1, w/12)
	within := func(part, low, high, whole int) bool { return part*100 >= low*whole && part*100 <= high*whole }

	askew := slices.ContainsFunc(rows, func(r inkRow) bool {
		off := r.left + r.right - lid.left - lid.right
		return r.inked > 0 && (max(off, -off) > slack || r.width() > w+slack)
	})
	// Under the lid, only a gap or the body itself may follow.
	neck := slices.ContainsFunc(rows[slices.Index(rows, lid):h/2], func(r inkRow) bool { return r.inked > 0 && r.width() < top.width()-2*slack })
	for i, r := range body {
		if step := body[max(i-1, 0)].width() - r.width(); r.inked == 0 || !within(r.width(), 55, 99, w) || step <= -slack || step > 2*slack {
			return false
		}
	}
	widestHandle := 62
	if h <= 12 {
		widestHandle = 80 // at this size it blurs into the lid
	}
	return !askew && !neck && within(w, 62, 112, h) && within(slices.MaxFunc(upper, byInk).inked, 85, 100, w) &&
		within(handle.width(), 12, widestHandle, w) && within(handle.inked, 75, 100, handle.width()) &&
		within(body[len(body)-1].width(), 75, 110, top.width()) &&
		within(bottom.inked, 45, 100, w) && within(bottom.inked, 85, 100, bottom.width()) && bottom.width() <= top.width()
}
