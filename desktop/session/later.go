package session

import (
	"context"
	"image"
	"image/draw"

	"deskhand/desktop/scene"
	"deskhand/internal/frame"
	"deskhand/platform"
)

// ImageLater is Image in two parts, for a picture that nobody waits for. It reads the tree now, and
// captures the window unless it is given pixels that show it as it is, which it copies.
// finish runs any OCR and blanks the secrets, and may be called once the view has ended.
func (v *View) ImageLater(ctx context.Context, id platform.WindowID, shared *image.RGBA) (finish func(context.Context) (*image.RGBA, error), err error) {
	w, err := v.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	if id == platform.WholeScreen {
		return nil, platform.ErrUnsupported
	}
	var pixels *image.RGBA
	if shared != nil {
		pixels = frame.New(shared.Rect)
		draw.Draw(pixels, pixels.Rect, shared, shared.Rect.Min, draw.Src)
	} else if v.kept != nil && v.keptOf == id {
		pixels, v.kept = v.kept, nil
	} else if pixels, err = v.Capture(ctx, w); err != nil {
		return nil, err
	}
	s, err := v.Scene(ctx, id)
	if err != nil {
		return nil, err
	}
	areas, unread := v.secretsInTree(ctx, s), v.unreadPart(s)
	if err := ctx.Err(); err != nil {
		return nil, err // the search may have been cut short
	}
	return func(ctx context.Context) (*image.RGBA, error) {
		blank(pixels, append(areas, v.secretsByOCR(ctx, pixels, unread)...))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return pixels, nil
	}, nil
}

// KeepCapture takes over a capture of a window at rest, which spares ImageLater another.
func (v *View) KeepCapture(id platform.WindowID, pixels *image.RGBA) {
	frame.Recycle(v.kept)
	v.keptOf, v.kept = id, pixels
}

// OnCapture has a function called once, by the next ShareCapture.
func (v *View) OnCapture(take func(platform.WindowID, *image.RGBA)) { v.onCapture = take }

// ShareCapture offers the pixels of a window that is about to get input, or nil if there are none.
func (v *View) ShareCapture(id platform.WindowID, pixels *image.RGBA) {
	if take := v.onCapture; take != nil {
		v.onCapture = nil
		take(id, pixels)
	}
}

// Afterwards has work done once the call has its answer, and before any other caller gets the desktop.
func (v *View) Afterwards(work func()) { v.afterwards = work }

// finish ends the view.
func (v *View) finish() {
	if v.afterwards == nil {
		v.release()
		return
	}
	go func() {
		defer v.release()
		v.afterwards()
	}()
}

// OnObserving has a function hear of each window that the model observes, until it is replaced or
// the owner takes over. unfinished: it also hears of the window at StopObserving.
func (v *View) OnObserving(unfinished bool, hear func(context.Context, *View, *scene.Scene)) {
	v.session.onObserving, v.session.owedLook = hear, unfinished
}

// StopObserving ends what OnObserving began.
func (v *View) StopObserving(ctx context.Context) {
	if s := v.session; s.onObserving != nil && s.owedLook && s.current != nil && v.Usable() && v.IsOpen(*s.current) {
		if now, err := v.Scene(ctx, s.current.ID); err == nil {
			v.Observing(ctx, now)
		}
	}
	v.session.onObserving = nil
}

// Observing says that the model is observing a window, which is now the current one.
func (v *View) Observing(ctx context.Context, s *scene.Scene) {
	if hear := v.session.onObserving; hear != nil {
		v.session.owedLook = v.session.owedLook && s.Busy
		hear(ctx, v, s)
	}
}
