package session

import (
	"context"
	"image"

	"deskhand/platform"
)

// ImageLater is Image in two parts, for a picture that nobody waits for. It captures now and reads
// the tree; finish runs any OCR and blanks the secrets, and may be called once the view has ended.
func (v *View) ImageLater(ctx context.Context, id platform.WindowID) (finish func(context.Context) (*image.RGBA, error), err error) {
	w, err := v.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	if id == platform.WholeScreen {
		return nil, platform.ErrUnsupported
	}
	pixels, err := v.Capture(ctx, w)
	if err != nil {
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
