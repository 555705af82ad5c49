package windows

import (
	"fmt"
	"image"
	"image/draw"
	"slices"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// capturer is the two ways to get pixels. Both give screen coordinates.
type capturer struct {
	// screen copies what the monitors show, whoever drew it.
	screen func(image.Rectangle) (*image.RGBA, error)
	// print asks a window for its own pixels, also when it is covered.
	print func(win32.HWND) (*image.RGBA, error)
}

var errWindowGone = fmt.Errorf("the window is %w; list the windows again", platform.ErrGone)

func (c capturer) capture(s stack, w platform.Window) (*image.RGBA, error) {
	if w.ID == platform.WholeScreen {
		img, err := c.screen(s.screen)
		if err == nil {
			img.Rect = img.Rect.Sub(s.screen.Min)
		}
		return img, err
	}
	t, found := s.find(win32.HWND(w.ID))
	if !found {
		return nil, errWindowGone
	}
	if t.minimized() {
		return nil, fmt.Errorf("the window is %w, being minimized; restore it", platform.ErrCovered)
	}
	img := image.NewRGBA(w.View())
	draw.Draw(img, img.Rect, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
	parts := append(s.popupsOf(t), t)
	for _, part := range slices.Backward(parts) {
		area := part.frame
		if part.handle == t.handle {
			area = t.content
		}
		pixels, err := c.shoot(s, part, area)
		if err != nil {
			return nil, err
		}
		area = area.Intersect(pixels.Rect)
		draw.Draw(img, area.Sub(t.content.Min), pixels, area.Min, draw.Src)
	}
	return img, nil
}

// shoot prefers the screen, which is exact and cannot be held up by the application.
func (c capturer) shoot(s stack, t topLevel, area image.Rectangle) (*image.RGBA, error) {
	visible := area.Intersect(s.screen)
	cover, covered := s.covering(t, visible)
	if !covered && visible == area {
		return c.screen(area)
	}
	if printed, err := c.print(t.handle); err == nil && area.In(printed.Rect) && !unpainted(printed, area) {
		return printed, nil
	}
	switch {
	case covered:
		return nil, fmt.Errorf("the window is %w by one of %s, and cannot be drawn where it is; bring it to the front", platform.ErrCovered, programName(cover.program.path))
	case visible.Empty():
		return nil, fmt.Errorf("the window is %w, being off the screen; move it into view", platform.ErrCovered)
	}
	return c.screen(visible)
}

// covering finds a window that hides some of t's area and is not one of its own pop-ups.
func (s stack) covering(t topLevel, area image.Rectangle) (topLevel, bool) {
	for _, above := range s.windows {
		if above.handle == t.handle {
			break
		}
		if above.frame.Overlaps(area) && !above.minimized() && !above.decoration() && s.home(above) != s.home(t) {
			return above, true
		}
	}
	return topLevel{}, false
}

// unpainted reports that PrintWindow claimed success and left its canvas black: all of it,
// or the right and bottom of a window that Windows enlarges for the monitor's DPI. A window
// that is truly black there is merely raised and copied from the screen.
func unpainted(img *image.RGBA, area image.Rectangle) bool {
	const border = 4 // the frame may be drawn though nothing inside it is
	inner := area.Inset(border)
	for _, edge := range []image.Rectangle{
		image.Rect(inner.Min.X, inner.Max.Y-1, inner.Max.X, inner.Max.Y),
		image.Rect(inner.Max.X-1, inner.Min.Y, inner.Max.X, inner.Max.Y),
	} {
		for y := edge.Min.Y; y < edge.Max.Y; y++ {
			for x := edge.Min.X; x < edge.Max.X; x++ {
				if c := img.RGBAAt(x, y); c.R|c.G|c.B != 0 {
					return false
				}
			}
		}
	}
	return true
}
