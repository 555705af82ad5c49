//go:build linux

package x11

import (
	"context"
	"image"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/sprite"
)

// cursor implements platform.Cursor with a shaped window that takes no input. The window, and
// the goroutine that animates it, exist only while it shows.
type cursor struct {
	d *Display
	// drawing is held while the window is changed, and while the whole screen is captured.
	drawing sync.Mutex

	mu           sync.Mutex
	at           image.Point
	placed       bool
	used, pulsed time.Time
	// moved wakes the animation. It is nil when none runs.
	moved chan struct{}
}

func (c *cursor) Move(w platform.Window, p image.Point) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at, c.placed = p.Add(w.Bounds.Min), true
	c.wake()
}

func (c *cursor) Pulse() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.placed {
		c.pulsed = time.Now()
		c.wake()
	}
}

func (c *cursor) wake() {
	c.used = time.Now()
	if c.moved == nil {
		c.moved = make(chan struct{}, 1)
		go c.animate(c.moved)
	}
	platform.Offer(c.moved, struct{}{})
}

func (c *cursor) animate(moved <-chan struct{}) {
	d := c.d
	if d.keepBacking(context.Background()) != nil {
		return
	}
	o, err := d.newOverlay()
	if err != nil {
		return
	}
	defer o.close()
	frames := time.NewTicker(sprite.Frame)
	defer frames.Stop()
	for start, redraw := time.Now(), true; ; {
		c.mu.Lock()
		at, pulse := c.at, float64(time.Since(c.pulsed))/float64(sprite.PulseLength)
		idle := time.Since(c.used) > sprite.Linger
		if idle {
			c.moved = nil
		}
		c.mu.Unlock()
		if idle {
			return
		}
		var picture *image.RGBA
		if redraw {
			picture = sprite.Draw(time.Since(start), pulse)
		}
		c.drawing.Lock()
		o.show(at, picture)
		c.drawing.Unlock()
		if d.roundTrip() != nil { // which also keeps frames from piling up at a frozen server
			return
		}
		select {
		case <-moved:
			redraw = false
		case <-frames.C:
			redraw = true
		}
	}
}

// overlayWindow is the cursor's window.
type overlayWindow struct {
	d      *Display
	window xproto.Window
	gc     xproto.Gcontext
	format pixels
	area   image.Rectangle
}

func (d *Display) newOverlay() (o *overlayWindow, err error) {
	o = &overlayWindow{d: d}
	if o.format, err = d.pixelFormat(d.screen.RootDepth, d.screen.RootVisual, image.Pt(sprite.Size, sprite.Size)); err != nil {
		return o, err
	}
	window, err := d.newID()
	if err != nil {
		return o, err
	}
	gc, err := d.newID()
	if err != nil {
		return o, err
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

// show puts the sprite's centre at a point, above everything. A nil sprite stays as it was.
func (o *overlayWindow) show(at image.Point, picture *image.RGBA) {
	conn, left := o.d.conn, o.area
	o.area = image.Rectangle{Min: at, Max: at}.Inset(-sprite.Size / 2)
	o.d.uncover(left, func() *xgb.Cookie {
		return xproto.ConfigureWindow(conn, o.window, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowStackMode,
			[]uint32{uint32(o.area.Min.X), uint32(o.area.Min.Y), xproto.StackModeAbove}).Cookie
	})
	if picture != nil {
		o.shape(shape.SkBounding, outline(picture))
		if left.Empty() { // only once: another process may be hiding it for a capture
			xproto.MapWindow(conn, o.window)
		}
		xproto.PutImage(conn, xproto.ImageFormatZPixmap, xproto.Drawable(o.window), o.gc, sprite.Size, sprite.Size, 0, 0, 0, o.d.screen.RootDepth, o.format.encode(picture))
	}
}

func (o *overlayWindow) close() {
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
