//go:build linux

package x11

import (
	"context"
	"image"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform/sprite"
)

// overlayWindow is the cursor's window, which is shaped and takes no input.
type overlayWindow struct {
	d       *Display
	window  xproto.Window
	gc      xproto.Gcontext
	format  pixels
	area    image.Rectangle
	picture *image.RGBA
}

func (d *Display) newOverlay() (_ sprite.Overlay, err error) {
	if err := d.keepBacking(context.Background()); err != nil {
		return nil, err
	}
	o := &overlayWindow{d: d}
	if o.format, err = d.pixelFormat(d.screen.RootDepth, d.screen.RootVisual, image.Pt(sprite.Size, sprite.Size)); err != nil {
		return nil, err
	}
	window, err := d.newID()
	if err != nil {
		return nil, err
	}
	gc, err := d.newID()
	if err != nil {
		return nil, err
	}
	o.window, o.gc = xproto.Window(window), xproto.Gcontext(gc)
	xproto.CreateWindow(d.conn, 0, o.window, d.root, 0, 0, sprite.Size, sprite.Size, 0, xproto.WindowClassInputOutput, 0, xproto.CwOverrideRedirect, []uint32{1})
	xproto.CreateGC(d.conn, o.gc, xproto.Drawable(o.window), 0, nil)
	// Compositors know the second type, and give it no shadow or animation.
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, o.window, d.atoms.windowType, xproto.AtomAtom, 32, 2, words(d.atoms.overlay, d.atoms.dragIcon))
	o.shape(shape.SkInput, nil)
	return o, nil
}

func (o *overlayWindow) shape(kind shape.Kind, parts []xproto.Rectangle) {
	o.d.uncover(o.area, func() *xgb.Cookie {
		return shape.Rectangles(o.d.conn, shape.SoSet, kind, xproto.ClipOrderingUnsorted, o.window, 0, 0, parts).Cookie
	})
}

func (o *overlayWindow) Show(at image.Point, picture *image.RGBA) error {
	o.draw(at, picture)
	return o.d.roundTrip() // which also keeps frames from piling up at a frozen server
}

func (o *overlayWindow) draw(at image.Point, picture *image.RGBA) {
	o.d.drawingCursor.Lock()
	defer o.d.drawingCursor.Unlock()
	conn, left := o.d.conn, o.area
	o.area = image.Rectangle{Min: at, Max: at}.Inset(-sprite.Size / 2)
	o.d.uncover(left, func() *xgb.Cookie {
		return xproto.ConfigureWindow(conn, o.window, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowStackMode,
			[]uint32{uint32(o.area.Min.X), uint32(o.area.Min.Y), xproto.StackModeAbove}).Cookie
	})
	if picture != o.picture {
		o.picture = picture
		o.shape(shape.SkBounding, outline(picture))
		if left.Empty() { // only once: another process may be hiding it for a capture
			xproto.MapWindow(conn, o.window)
		}
		xproto.PutImage(conn, xproto.ImageFormatZPixmap, xproto.Drawable(o.window), o.gc, sprite.Size, sprite.Size, 0, 0, 0, o.d.screen.RootDepth, o.format.encode(picture))
	}
}

func (o *overlayWindow) Hide() {
	xproto.FreeGC(o.d.conn, o.gc)
	o.d.uncover(o.area, func() *xgb.Cookie { return xproto.DestroyWindow(o.d.conn, o.window).Cookie })
	o.d.freeID(uint32(o.gc))
	o.d.freeID(uint32(o.window))
}

// outline lists the runs of pixels that are drawn.
func outline(img *image.RGBA) (runs []xproto.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.RGBAAt(x, y).A == 0 {
				continue
			}
			if img.RGBAAt(x-1, y).A == 0 {
				runs = append(runs, xproto.Rectangle{X: int16(x), Y: int16(y), Height: 1})
			}
			runs[len(runs)-1].Width++
		}
	}
	return runs
}
