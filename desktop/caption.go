package desktop

import (
	"context"
	"image"
	"slices"
	"strings"

	"deskhand/platform"
)

// People name a field by the words in front of it, whether or not the toolkit links the two.

// captioned moves a spot that is on a caption to the control that the caption stands for.
func (r *run) captioned(ctx context.Context, sp spot, how approach, wanted func(platform.Element) bool) (spot, error) {
	if sp.element == nil || sp.element.Role != platform.Label {
		return sp, nil
	}
	caption := sp.element.Bounds
	if isOCR(sp.element.Ref) && !sp.hasTree {
		if name := sp.element.Name; !strings.HasSuffix(name, ":") && !strings.HasSuffix(name, "：") {
			return sp, nil // it may be the field's own text
		}
		if pixels, err := r.capture(ctx, sp.window); err == nil {
			if p, ok := boxRightOf(pixels, caption); ok {
				return spot{scene: sp.scene, point: p, words: "the field after " + sp.words}, nil
			}
		}
		return sp, nil
	}
	beside := filter(sp.Elements, func(e platform.Element) bool { return isControl(e) && gapAfter(caption, e.Bounds) >= 0 })
	if len(beside) == 0 {
		return sp, nil
	}
	nearest := slices.MinFunc(beside, func(a, b platform.Element) int { return gapAfter(caption, a.Bounds) - gapAfter(caption, b.Bounds) })
	if !wanted(nearest) {
		return sp, nil
	}
	return r.reach(ctx, sp.scene, nearest, how)
}

// gapAfter ranks how closely r follows a caption: on its row first, then right under it.
// It is negative if r does neither.
func gapAfter(caption, r image.Rectangle) int {
	const nextRow = 1 << 20
	middle, below := centre(caption), r.Min.Y-caption.Max.Y
	switch {
	case r.Min.Y <= middle.Y && middle.Y < r.Max.Y && r.Min.X >= middle.X:
		return r.Min.X - middle.X
	case r.Min.Y > middle.Y && below < firstLine && r.Min.X < caption.Max.X && caption.Min.X < r.Max.X:
		return nextRow + below
	}
	return -1
}

// boxRightOf finds a point just inside the first box to the right of a caption.
func boxRightOf(pixels *image.RGBA, caption image.Rectangle) (image.Point, bool) {
	// Level with the top of the letters, a colon is not in the way.
	p := image.Pt(caption.Max.X, caption.Min.Y)
	background := pixels.RGBAAt(p.X+1, p.Y-1)
	for p.X++; p.In(pixels.Rect); p.X++ {
		if pixels.RGBAAt(p.X, p.Y) != background {
			inside := image.Pt(p.X+2*caption.Dy(), centre(caption).Y)
			return inside, inside.In(pixels.Rect)
		}
	}
	return p, false
}
