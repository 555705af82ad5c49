package desktop

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"deskhand/platform"
	"deskhand/vision"
)

// capture gives w's real pixels, without those of any window that the guards hide.
func (t *turn) capture(ctx context.Context, w platform.Window) (*image.RGBA, error) {
	if w.State == platform.Minimized {
		return nil, fmt.Errorf("the window is minimized: %w", platform.ErrCovered)
	}
	pixels, err := promptly(ctx, func(ctx context.Context) (*image.RGBA, error) { return t.system.Screen.Capture(ctx, w) })
	if err != nil || w.ID != platform.WholeScreen {
		return pixels, err
	}
	// A window may have opened or moved during the capture, so both lists count.
	t.blankHidden(pixels)
	if err := t.listWindows(ctx); err != nil {
		return nil, err
	}
	t.blankHidden(pixels)
	return pixels, nil
}

// blankHidden paints over what shows of hidden windows in an image of the whole screen.
func (t *turn) blankHidden(screen *image.RGBA) {
	var above []image.Rectangle
	for _, w := range t.windows {
		if w.State == platform.Minimized {
			continue
		}
		if t.allowed(w) {
			above = append(above, w.Frame.Union(w.Bounds))
			continue
		}
		areas := subtract([]image.Rectangle{w.Frame.Union(w.Bounds)}, above)
		for _, popup := range w.Popups {
			areas = append(areas, popup.Bounds.Add(w.Bounds.Min))
		}
		for _, area := range areas {
			draw.Draw(screen, area, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
		}
	}
}

// subtract gives the parts of areas that are in none of the holes.
func subtract(areas, holes []image.Rectangle) []image.Rectangle {
	for _, hole := range holes {
		var rest []image.Rectangle
		for _, r := range areas {
			cut := r.Intersect(hole)
			if cut.Empty() {
				rest = append(rest, r)
				continue
			}
			rest = append(rest,
				image.Rect(r.Min.X, r.Min.Y, r.Max.X, cut.Min.Y), image.Rect(r.Min.X, cut.Max.Y, r.Max.X, r.Max.Y),
				image.Rect(r.Min.X, cut.Min.Y, cut.Min.X, cut.Max.Y), image.Rect(cut.Max.X, cut.Min.Y, r.Max.X, cut.Max.Y))
		}
		areas = slices.DeleteFunc(rest, image.Rectangle.Empty)
	}
	return areas
}

// picture gives the model's image of a scene, with the numbers of marked elements on it.
func (t *turn) picture(ctx context.Context, s *scene, marked []platform.Element) ([]byte, error) {
	pixels, err := t.capture(ctx, s.window)
	if err != nil {
		return nil, err
	}
	scaled := vision.Scale(pixels, s.space.size)
	var marks []vision.Mark
	for _, e := range marked {
		if !e.State.Has(platform.Offscreen) && (isControl(e) || e.Role == platform.Menu || e.State.Has(platform.Clickable) || s.byOCR) {
			marks = append(marks, vision.Mark{Number: t.numbers.show(s.window.ID, e), Box: s.space.boxToImage(e.Bounds)})
		}
	}
	if len(marks) > 0 {
		vision.DrawMarks(scaled, marks)
	}
	return vision.JPEG(scaled)
}

// detail gives an area of a window with a frame round the part that matters.
func (t *turn) detail(ctx context.Context, w platform.Window, area, part image.Rectangle) ([]byte, error) {
	pixels, err := t.capture(ctx, w)
	if err != nil {
		return nil, err
	}
	red := image.NewUniform(color.RGBA{R: 230, G: 30, B: 30, A: 255})
	for _, side := range subtract([]image.Rectangle{part.Inset(-3)}, []image.Rectangle{part}) {
		draw.Draw(pixels, side, red, image.Point{}, draw.Src)
	}
	return vision.JPEG(vision.Scale(crop(pixels, area), vision.Fit(area.Size(), t.settings.ComputerUse)))
}

func crop(pixels *image.RGBA, area image.Rectangle) *image.RGBA {
	part, _ := pixels.SubImage(area).(*image.RGBA)
	return part
}

// caretWidth is the most that a blinking text caret covers, in pixels, also at double scale.
const caretWidth = 4

// changedArea bounds the pixels that differ outside the ignored areas. A caret is no change.
func changedArea(before, after *image.RGBA, ignored []image.Rectangle) image.Rectangle {
	if before.Rect != after.Rect {
		return after.Rect
	}
	var changed image.Rectangle
	for _, area := range subtract([]image.Rectangle{after.Rect}, ignored) {
		changed = changed.Union(platform.Repainted(before, after, area))
	}
	if changed.Dx() <= caretWidth && changed.Dy() <= firstLine {
		return image.Rectangle{}
	}
	return changed
}
