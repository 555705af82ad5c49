package desktop

import (
	"context"
	"fmt"
	"image"
	"math"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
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
	From    scene.Point
	// ToX and ToY default to the image's edges.
	ToX, ToY *float64
}

// Zoom gives a region from the real pixels. It changes neither the snapshot nor the space.
func (d *Desktop) Zoom(ctx context.Context, region Region) (Answer, error) {
	return d.look(ctx, func(v *session.View) (Answer, error) {
		w, element, err := subject(ctx, v, region.Window, region.Element)
		if err != nil {
			return Answer{}, err
		}
		space := scene.NewSpace(w.View(), v.Settings.ComputerUse)
		area, err := region.area(space, element)
		if err != nil {
			return Answer{}, err
		}
		enlargement := min(max(zoomSide/max(area.Dx(), area.Dy()), 1), maxEnlargement)
		size := vision.Fit(area.Size().Mul(enlargement), v.Settings.ComputerUse)
		jpeg, blanked, err := v.Image(ctx, w, func(pixels *image.RGBA) ([]byte, error) {
			return vision.JPEG(vision.Scale(session.Crop(pixels, area), size))
		})
		shown := space.BoxToImage(area)
		step := float64(area.Dx()) * float64(space.Size.X) / float64(space.View.Dx()) / float64(size.X)
		answer := Answer{JPEG: jpeg, Text: fmt.Sprintf(
			"%s size=%s\nzoom of %s, as %dx%d. Actions still take the window's coordinates: its pixel (u,v) is x=%d+u*%.4g, y=%d+v*%.4g",
			words.Window(w), space, words.Span(shown), size.X, size.Y, shown.Min.X, step, shown.Min.Y, step)}
		if blanked {
			answer.Text += "\n" + session.BlankedNote
		}
		return answer, err
	})
}

func (r Region) area(space scene.Space, element *platform.Element) (image.Rectangle, error) {
	if element != nil {
		area := element.Bounds.Inset(-zoomMargin).Intersect(space.View)
		if element.State.Has(platform.Offscreen) || area.Empty() {
			return area, refusal.New(refusal.NotFound, "element %d is off screen. computer_move to it scrolls it into view", r.Element)
		}
		return area, nil
	}
	to := scene.Point{X: math.Inf(1), Y: math.Inf(1)}
	if r.ToX != nil {
		to.X = *r.ToX
	}
	if r.ToY != nil {
		to.Y = *r.ToY
	}
	area := space.BoxToWindow(r.From, to)
	if area.Empty() {
		return area, refusal.New(refusal.InvalidArgument, "the region is empty or outside the window. Give x1, y1, x2, y2 within %s", space)
	}
	return area, nil
}
