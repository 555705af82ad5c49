//go:build unix

package macos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"
	"time"

	"deskhand/platform"
)

// captureLimit ends a wait for macOS, which does not answer while it asks the owner. It is less than
// the core's limit, which would call the window frozen.
const captureLimit = 2400 * time.Millisecond

var errNoPicture = errors.New("macOS gave no picture; it may be asking the owner to allow screen recording")

func (s screen) Capture(ctx context.Context, w platform.Window) (*image.RGBA, error) {
	if err := s.need(screenPermission); err != nil {
		return nil, err
	}
	sp, shots, err := s.shotsOf(ctx, w)
	if err != nil {
		return nil, err
	}
	return s.compose(ctx, sp, w, shots)
}

// shotsOf gives the parts of a window's picture, the lowest first.
func (d *desktop) shotsOf(ctx context.Context, w platform.Window) (sp space, shots []shot, err error) {
	if w.ID == platform.WholeScreen {
		sp, err = d.space()
		for _, one := range sp.displays {
			shots = append(shots, shot{display: one.id, frame: one.frame, size: sp.pixels(one.frame).Size()})
		}
		return sp, shots, err
	}
	f, err := d.find(ctx, w)
	if err != nil {
		return sp, nil, err
	}
	defer f.end()
	if f.w.State == platform.Minimized {
		return sp, nil, fmt.Errorf("%w: the window is minimised or hidden", platform.ErrCovered)
	}
	if f.w.own().private {
		return sp, nil, fmt.Errorf("%w: %s forbids capturing this window", platform.ErrCovered, f.w.App)
	}
	for _, one := range slices.Backward(f.w.layers()) {
		// The window may have moved since the caller listed it.
		place := f.sp.pixels(one.frame).Sub(f.w.Bounds.Min).Add(w.Bounds.Min)
		shots = append(shots, shot{surface: one.number, frame: f.sp.points(place), size: place.Size()})
	}
	return f.sp, shots, nil
}

func (d *desktop) compose(ctx context.Context, sp space, w platform.Window, shots []shot) (*image.RGBA, error) {
	parts, err := d.take(ctx, shots)
	if err != nil {
		return nil, fmt.Errorf("capturing: %w", err)
	}
	if parts[0] == nil || w.ID != platform.WholeScreen && isBlack(parts[0]) {
		return nil, fmt.Errorf("%w: macOS gave an empty picture; the window may be protected, or not drawn yet", platform.ErrCovered)
	}
	picture := image.NewRGBA(w.View())
	draw.Draw(picture, picture.Rect, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
	for i, part := range parts {
		if part != nil { // a menu can close at any moment
			// Over, for the round corners.
			draw.Draw(picture, sp.pixels(shots[i].frame).Sub(w.Bounds.Min), part, image.Point{}, draw.Over)
		}
	}
	return picture, nil
}

// take makes one capture at a time, since ScreenCaptureKit hangs when two overlap.
func (d *desktop) take(ctx context.Context, shots []shot) ([]*image.RGBA, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, captureLimit, errNoPicture)
	defer cancel()
	if d.capturing.Acquire(ctx, 1) != nil {
		return nil, context.Cause(ctx)
	}
	defer d.capturing.Release(1)
	if d.sys.mayCapture() {
		return d.sys.capture(ctx, shots)
	}
	parts := make([]*image.RGBA, len(shots))
	for i, s := range shots {
		var err error
		if parts[i], err = d.sys.captureByTool(ctx, s); err != nil && (i == 0 || ctx.Err() != nil) {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
	}
	return parts, nil
}

// isBlack is also true of a transparent picture.
func isBlack(picture *image.RGBA) bool {
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if pixel[0]|pixel[1]|pixel[2] != 0 {
			return false
		}
	}
	return true
}
