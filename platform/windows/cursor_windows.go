package windows

import (
	"image"
	"sync"
	"time"

	"deskhand/platform"
	"deskhand/platform/sprite"
	"deskhand/platform/windows/win32"
)

// cursor implements platform.Cursor with a layered window that clicks pass through. The
// goroutine that animates it exists only while it shows.
type cursor struct {
	loop *win32.Loop

	mu           sync.Mutex
	at           image.Point
	used, pulsed time.Time
	animating    bool
}

func newCursor() (*cursor, error) {
	loop, err := win32.StartLoop(win32.WS_EX_LAYERED|win32.WS_EX_TRANSPARENT|win32.WS_EX_TOPMOST|win32.WS_EX_TOOLWINDOW|win32.WS_EX_NOACTIVATE, nil)
	if err != nil {
		return nil, err
	}
	if err := loop.Window.KeyOutBlack(); err != nil {
		loop.Close()
		return nil, err
	}
	return &cursor{loop: loop}, nil
}

func (c *cursor) Move(w platform.Window, p image.Point) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at = p.Add(w.Bounds.Min).Add(win32.VirtualScreen().Min)
	c.show()
}

func (c *cursor) Pulse() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.used.IsZero() {
		c.pulsed = time.Now()
		c.show()
	}
}

func (c *cursor) show() {
	if c.used = time.Now(); !c.animating {
		c.animating = true
		go c.animate()
	}
}

func (c *cursor) animate() {
	window := c.loop.Window
	for begun := time.Now(); ; time.Sleep(sprite.Frame) {
		c.mu.Lock()
		corner, pulsed := c.at.Sub(image.Pt(sprite.Size/2, sprite.Size/2)), c.pulsed
		showing := time.Since(c.used) < sprite.Linger
		c.animating = showing
		c.mu.Unlock()
		if !showing {
			c.loop.Do(window.Hide)
			return
		}
		picture := sprite.Draw(time.Since(begun), float64(time.Since(pulsed))/float64(sprite.PulseLength))
		c.loop.Do(func() {
			if window.Place(win32.HWND_TOPMOST, picture.Rect.Add(corner), win32.SWP_NOACTIVATE|win32.SWP_SHOWWINDOW) == nil {
				window.Paint(picture)
			}
		})
	}
}
