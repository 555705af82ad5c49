//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"deskhand/internal/frame"
	"deskhand/platform"
)

func (d screen) Capture(ctx context.Context, w platform.Window) (*image.RGBA, error) {
	return d.CapturePart(ctx, w, w.View())
}

// CapturePart is a platform.CapturePart.
func (d *Display) CapturePart(ctx context.Context, w platform.Window, area image.Rectangle) (*image.RGBA, error) {
	return call(ctx, d, func() (img *image.RGBA, err error) {
		if err := d.keepBacking(ctx); err != nil {
			return nil, err
		}
		// The server refuses a picture of a window that shrank or closed since the scene was read.
		const attempts = 3
		for range attempts {
			img = frame.New(area.Intersect(w.View()))
			if w.ID == platform.WholeScreen {
				err = d.captureScreen(ctx, img)
			} else {
				err = d.captureWindow(ctx, w, img)
			}
			if !raced(err) {
				break
			}
		}
		if raced(err) {
			return nil, fmt.Errorf("the window kept changing while it was captured; try again: %v", err) //nolint:errorlint // must not read as a window that has gone
		} else if err != nil {
			return nil, err
		}
		return img, nil
	})
}

func raced(err error) bool {
	return errors.As(err, new(xproto.MatchError)) || errors.As(err, new(xproto.DrawableError))
}

func (d *Display) captureWindow(ctx context.Context, w platform.Window, img *image.RGBA) error {
	s, f, err := d.locate(w)
	switch {
	case err != nil:
		return err
	case !f.shown:
		return fmt.Errorf("the window is %w: it is minimised or on another workspace; focus it first", platform.ErrCovered)
	case !d.ext.composite && s.covered(f):
		return fmt.Errorf("the window is %w or partly off the screen; bring it to the front", platform.ErrCovered)
	}
	if err := d.awaitRepaint(ctx, f); err != nil {
		return err
	}
	fill(img, img.Rect)
	for _, part := range slices.Backward(s.surfaces) {
		if part == f || part.role == popup && part.owner == f {
			if err := d.paint(ctx, img, f.Bounds.Min, part, part.Bounds.Intersect(part.outer)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Display) captureScreen(ctx context.Context, img *image.RGBA) error {
	// The cursor stays as it is from the reading of the scene to the end of the picture.
	d.drawingCursor.Lock()
	defer d.drawingCursor.Unlock()
	s, err := d.readScene()
	if err != nil {
		return err
	}
	if !img.Rect.In(s.size) {
		fill(img, img.Rect)
	}
	area := img.Rect.Intersect(s.size)
	if d.ext.xwayland {
		return d.compose(ctx, img, s, area) // its root has no pixels
	}
	overlays := slices.DeleteFunc(slices.Clone(s.surfaces), func(f *surface) bool { return f.role != overlay })
	// A compositor redraws in its own time, so hiding the cursor for one request would not do.
	late := len(overlays) > 0 && d.composited()
	if !late {
		for _, f := range overlays {
			d.uncover(f.outer, func() *xgb.Cookie { return xproto.UnmapWindow(d.conn, f.top).Cookie })
			defer xproto.MapWindow(d.conn, f.top)
		}
	}
	err = d.read(ctx, xproto.Drawable(d.root), d.screen.RootDepth, d.screen.RootVisual, area, func(p pixels) { p.draw(img, area.Min, area) })
	for _, f := range overlays {
		if err == nil && late {
			err = d.compose(ctx, img, s, f.outer)
		}
	}
	return err
}

// compose draws an area of the screen from the windows' own pixels.
func (d *Display) compose(ctx context.Context, img *image.RGBA, s scene, area image.Rectangle) error {
	fill(img, area)
	for _, f := range slices.Backward(s.surfaces) {
		if f.shown && f.role != overlay {
			if err := d.paint(ctx, img, image.Point{}, f, area.Intersect(f.outer)); err != nil {
				return err
			}
		}
	}
	return nil
}

// paint draws an area of f, given in screen coordinates, on img, whose 0,0 is at origin.
func (d *Display) paint(ctx context.Context, img *image.RGBA, origin image.Point, f *surface, area image.Rectangle) error {
	if area = area.Intersect(img.Rect.Add(origin)); area.Empty() {
		return nil
	}
	source, corner, depth, visual := xproto.Drawable(d.root), image.Point{}, d.screen.RootDepth, d.screen.RootVisual
	if d.ext.composite {
		id, err := d.newID()
		if err != nil {
			return err
		}
		defer d.freeID(id)
		composite.NameWindowPixmap(d.conn, f.top, xproto.Pixmap(id))
		defer xproto.FreePixmap(d.conn, xproto.Pixmap(id))
		source, corner, depth, visual = xproto.Drawable(id), f.outer.Min, f.depth, f.visual
	}
	outline := d.askOutline(f)
	return d.read(ctx, source, depth, visual, area.Sub(corner), func(p pixels) {
		for _, part := range outline() {
			p.draw(img, area.Min.Sub(origin), part.Sub(origin))
		}
	})
}

// askOutline asks which parts of the screen f's shape takes up. Outside them its off-screen
// copy holds whatever was behind it.
func (d *Display) askOutline(f *surface) (answer func() []image.Rectangle) {
	if !d.ext.shape {
		return func() []image.Rectangle { return []image.Rectangle{f.outer} }
	}
	cookie := shape.GetRectangles(d.conn, f.top, shape.SkBounding)
	return func() (parts []image.Rectangle) {
		reply, err := cookie.Reply()
		if err != nil {
			return []image.Rectangle{f.outer} // it has gone since its pixels were read
		}
		for _, r := range reply.Rectangles {
			parts = append(parts, rectangle(r.X, r.Y, r.Width, r.Height).Add(f.inside))
		}
		return parts
	}
}

func fill(img *image.RGBA, area image.Rectangle) {
	draw.Draw(img, area, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
}
