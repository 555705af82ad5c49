package record

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/frame"
	"deskhand/platform"
	"deskhand/trace"
	"deskhand/vision"
)

const (
	// pictureSide is the longest side of a picture, at which a full screen's labels can still be read.
	pictureSide = 960
	// pictureLimit is how long a picture may keep the next caller waiting on a window that does not answer.
	pictureLimit = time.Second
	// frameWidth is that of the frame round the target, in pixels.
	frameWidth = 3
)

// add writes the step. Its picture costs the call no capture: it is taken after the answer, or else it
// is the one that settling takes before the next step's input.
func (s *Step) add(ctx context.Context, err error, target platform.Ref, readable, last bool) {
	illustrate := s.call.Add(s.record, session.Classify(ctx, err))
	if illustrate == nil {
		return
	}
	v, window := s.scope.View, s.windowAfter()
	take := func(captured platform.WindowID, pixels *image.RGBA) {
		var develop trace.Develop
		defer func() { illustrate(develop) }()
		if captured != window {
			pixels = nil
		}
		if readable && v.Usable() && s.record.Window.ID != 0 {
			develop = picture(context.WithoutCancel(ctx), v, window, pixels, target)
		}
	}
	if last {
		v.Afterwards(func() { take(window, nil) })
	} else {
		v.OnCapture(take)
	}
}

// picture shows a window, with a frame round the target if that is still there.
func picture(ctx context.Context, v *session.View, id platform.WindowID, shared *image.RGBA, target platform.Ref) trace.Develop {
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	finish, err := v.ImageLater(ctx, id, shared)
	if err != nil {
		return nil
	}
	var outline []image.Rectangle
	if now, err := v.Scene(ctx, id); err == nil && now.Has(target) {
		e, _ := now.Element(target)
		outline = scene.Subtract([]image.Rectangle{e.Bounds.Inset(-frameWidth)}, []image.Rectangle{e.Bounds})
	}
	return func(ctx context.Context) *image.RGBA {
		pixels, err := finish(ctx)
		if err != nil || pixels.Rect.Empty() {
			return nil
		}
		for _, side := range outline {
			draw.Draw(pixels, side, image.NewUniform(color.RGBA{R: 230, G: 30, B: 30, A: 255}), image.Point{}, draw.Src)
		}
		size := pixels.Rect.Size()
		if longest := max(size.X, size.Y); longest > pictureSide {
			defer frame.Recycle(pixels)
			return vision.Scale(pixels, image.Pt(max(1, size.X*pictureSide/longest), max(1, size.Y*pictureSide/longest)))
		}
		return pixels
	}
}
