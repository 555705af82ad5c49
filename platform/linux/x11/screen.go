//go:build linux

package x11

import (
	"context"
	"image"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
)

// screen implements platform.Screen.
type screen struct{ *Display }

func (d screen) Windows(ctx context.Context) ([]platform.Window, error) {
	return call(ctx, d.Display, func() ([]platform.Window, error) {
		s, err := d.readScene()
		return s.windows(), err
	})
}

// Whole is the root window, which spans every monitor and follows RandR's changes.
func (d screen) Whole(ctx context.Context) (platform.Window, error) {
	return call(ctx, d.Display, func() (platform.Window, error) {
		size, err := d.size()
		return platform.Window{ID: platform.WholeScreen, Bounds: size, Frame: size, Kind: platform.ShellWindow}, err
	})
}

func (d *Display) size() (image.Rectangle, error) {
	g, err := xproto.GetGeometry(d.conn, xproto.Drawable(d.root)).Reply()
	if err != nil {
		return image.Rectangle{}, err
	}
	return rectangle(0, 0, g.Width, g.Height), nil
}

func (d screen) WindowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	return call(ctx, d.Display, func() (platform.WindowID, error) {
		p = p.Add(w.Bounds.Min)
		// The server's own answer honours shapes and click-through windows.
		cookie := xproto.TranslateCoordinates(d.conn, d.root, d.root, int16(p.X), int16(p.Y))
		s, err := d.readScene()
		if err != nil || !p.In(s.size) {
			return platform.WholeScreen, err
		}
		hit, err := cookie.Reply()
		if err != nil {
			return platform.WholeScreen, err
		}
		if f := s.windowOf(hit.Child); f != nil {
			return f.ID, nil
		}
		return platform.WholeScreen, nil
	})
}

// locate reads the scene and finds w in it.
func (d *Display) locate(w platform.Window) (scene, *surface, error) {
	s, err := d.readScene()
	f := s.find(w.ID)
	if err == nil && f == nil {
		err = errWindowGone
	}
	return s, f, err
}
