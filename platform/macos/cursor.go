//go:build unix

package macos

import (
	"image"
	"sync"
	"time"

	"deskhand/platform"
	"deskhand/platform/sprite"
)

// cursor implements platform.Cursor. Its goroutine runs only while it shows.
type cursor struct {
	*desktop
	animation sync.WaitGroup

	mu              sync.Mutex
	at              image.Point
	used, pulsed    time.Time
	showing, closed bool
}

func (c *cursor) Move(w platform.Window, p image.Point) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at = p.Add(w.Bounds.Min)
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
	if c.used = time.Now(); !c.showing && !c.closed {
		c.showing = true
		c.animation.Go(c.animate)
	}
}

func (c *cursor) animate() {
	for start := time.Now(); ; time.Sleep(sprite.Frame) {
		c.mu.Lock()
		at, pulse := c.at, float64(time.Since(c.pulsed))/float64(sprite.PulseLength)
		idle := c.closed || time.Since(c.used) > sprite.Linger
		c.mu.Unlock()
		if sp, err := c.space(); err == nil && !idle {
			// A point for each of the sprite's pixels, so that it keeps its size on a Retina display.
			tip := sp.point(at)
			frame := rect{point{tip.X - sprite.Size/2, tip.Y - sprite.Size/2}, size{sprite.Size, sprite.Size}}
			c.sys.showOverlay(sprite.Draw(time.Since(start), pulse), frame)
		} else if idle && c.hide() {
			return
		}
	}
}

// hide reports whether the cursor is still unwanted once it is hidden.
func (c *cursor) hide() bool {
	c.sys.showOverlay(nil, rect{})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.showing = !c.closed && time.Since(c.used) <= sprite.Linger
	return !c.showing
}

func (c *cursor) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.animation.Wait()
}
