//go:build linux

package wayland

import (
	"context"
	"fmt"
	"image"
	"image/draw"

	"github.com/disintegration/imaging"

	"deskhand/platform"
)

// drawFitted draws the part within clip of a picture that fills at. On a scaled monitor the
// picture has more pixels than its place.
func drawFitted(into *image.RGBA, at, clip image.Rectangle, picture image.Image) {
	if picture.Bounds().Size() != at.Size() {
		picture = imaging.Resize(picture, at.Dx(), at.Dy(), imaging.Linear)
	}
	clip = clip.Intersect(at)
	draw.Draw(into, clip, picture, picture.Bounds().Min.Add(clip.Min.Sub(at.Min)), draw.Over)
}

// fromWords makes an opaque picture, in place, of pixels that are four bytes each with blue first, or else red.
func fromWords(pixels []byte, size image.Point, stride int, blueFirst bool) *image.RGBA {
	for i := 0; i+3 < len(pixels); i += 4 {
		p := pixels[i : i+4 : i+4]
		if p[3] = 255; blueFirst {
			p[0], p[2] = p[2], p[0]
		}
	}
	return &image.RGBA{Pix: pixels, Stride: stride, Rect: image.Rectangle{Max: size}}
}

// stillInView says whether a picture that was just cut from the screen is f's own. A window may have
// come in front while it was taken.
func stillInView(ctx context.Context, c compositor, f *surface) error {
	s, err := c.scene(ctx)
	switch {
	case err != nil:
		return err
	case s.Blocked:
		return fmt.Errorf("%w: the screen is locked, or shows a launcher or prompt", platform.ErrCovered)
	case f == nil:
		return nil
	}
	now := s.find(f.ID)
	if now == nil {
		return errWindowGone
	}
	if now.Hidden || now.Content != f.Content || s.covered(now) {
		return fmt.Errorf("%w: another window is in front, and this desktop gives only what is on screen", platform.ErrCovered)
	}
	return nil
}
