package desktop

import (
	"context"
	"fmt"
	"image"
	"math"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/vision"
)

const (
	// zoomSide is the size that a small region is enlarged towards: models read small text
	// better when it is bigger, even with no more detail.
	zoomSide = 500
	// maxEnlargement is where bigger only means blurrier.
	maxEnlargement = 4
	// zoomMargin shows a little of what surrounds an element, in pixels.
	zoomMargin = 12
)

// Region is a part of a window: an element, or corners in the window's image.
type Region struct {
	Window  string
	Element int
	From    Point
	// ToX and ToY default to the image's edges.
	ToX, ToY *float64
}

// Zoom gives a region from the real pixels. It changes neither the snapshot nor the space.
func (d *Desktop) Zoom(ctx context.Context, region Region) (Answer, error) {
	return d.withTurn(ctx, func(t *turn) (Answer, error) {
		w, element, err := t.subject(ctx, region.Window, region.Element)
		if err != nil {
			return Answer{}, err
		}
		sp := newSpace(w.View(), t.settings.ComputerUse)
		area, err := region.area(sp, element)
		if err != nil {
			return Answer{}, err
		}
		pixels, err := t.capture(ctx, w)
		if err != nil {
			return Answer{}, err
		}
		enlargement := min(max(zoomSide/max(area.Dx(), area.Dy()), 1), maxEnlargement)
		size := vision.Fit(area.Size().Mul(enlargement), t.settings.ComputerUse)
		jpeg, err := vision.JPEG(vision.Scale(crop(pixels, area), size))
		shown := sp.boxToImage(area)
		step := float64(area.Dx()) * float64(sp.size.X) / float64(sp.view.Dx()) / float64(size.X)
		return Answer{JPEG: jpeg, Text: fmt.Sprintf(
			"%s size=%s\nzoom of %s, as %dx%d. Actions still take the window's coordinates: its pixel (u,v) is x=%d+u*%.4g, y=%d+v*%.4g",
			windowLine(w), sp, span(shown), size.X, size.Y, shown.Min.X, step, shown.Min.Y, step)}, err
	})
}

func (r Region) area(sp space, element *platform.Element) (image.Rectangle, error) {
	if element != nil {
		area := element.Bounds.Inset(-zoomMargin).Intersect(sp.view)
		if element.State.Has(platform.Offscreen) || area.Empty() {
			return area, refusal.New(refusal.NotFound, "element %d is off screen. computer_move to it scrolls it into view", r.Element)
		}
		return area, nil
	}
	to := Point{math.Inf(1), math.Inf(1)}
	if r.ToX != nil {
		to.X = *r.ToX
	}
	if r.ToY != nil {
		to.Y = *r.ToY
	}
	area := sp.boxToWindow(r.From, to)
	if area.Empty() {
		return area, refusal.New(refusal.InvalidArgument, "the region is empty or outside the window. Give x1, y1, x2, y2 within %s", sp)
	}
	return area, nil
}

// subject gives the window to look at and, if a number is given, that element as it is now.
func (t *turn) subject(ctx context.Context, window string, number int) (platform.Window, *platform.Element, error) {
	if number == 0 {
		w, err := t.chooseToLook(ctx, window)
		return w, nil, err
	}
	w, err := t.windowOf(ctx, number)
	if err != nil {
		return w, nil, err
	}
	s, err := t.read(ctx, w)
	if err != nil {
		return w, nil, err
	}
	e, err := t.byNumber(ctx, s, number)
	if refusal.Is(err, refusal.StaleElement) {
		p := t.newPage()
		t.update(ctx, p, s)
		err = amend(err, "", p.String())
	}
	return w, &e, err
}
