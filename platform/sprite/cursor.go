package sprite

import (
	"image"
	"sync"
	"time"

	"deskhand/platform"
)

// Overlay is a system's window for the cursor, for one spell of showing.
type Overlay interface {
	// Show puts the picture's centre at a point of the whole screen, above everything. After a mere
	// move, the picture is the same one as before.
	Show(at image.Point, picture *image.RGBA) error
	Hide()
}

// Cursor implements platform.Cursor. The goroutine that animates it exists only while it shows.
type Cursor struct {
	open func() (Overlay, error)
	// showing is held from the opening of an overlay until it is hidden.
	showing    sync.Mutex
	animations sync.WaitGroup

	mu           sync.Mutex
	at           image.Point
	used, pulsed time.Time
	closed       bool
	// moved wakes the animation. It is nil when none runs.
	moved chan struct{}
}

// NewCursor gives a cursor that calls open each time that it appears.
func NewCursor(open func() (Overlay, error)) *Cursor { return &Cursor{open: open} }

// Move implements platform.Cursor.
func (c *Cursor) Move(w platform.Window, p image.Point) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at = p.Add(w.Bounds.Min)
	c.wake()
}

// Pulse implements platform.Cursor.
func (c *Cursor) Pulse() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.used.IsZero() {
		c.pulsed = time.Now()
		c.wake()
	}
}

// Close returns once the cursor is hidden for good.
func (c *Cursor) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.animations.Wait()
}

func (c *Cursor) wake() {
	if c.used = time.Now(); c.moved == nil && !c.closed {
		moved := make(chan struct{}, 1)
		c.moved = moved
		c.animations.Go(func() { c.animate(moved) })
	}
	platform.Offer(c.moved, struct{}{})
}

func (c *Cursor) animate(moved chan struct{}) {
	c.showing.Lock()
	defer c.showing.Unlock()
	overlay, err := c.open()
	if err == nil {
		defer overlay.Hide()
	}
	frames := time.NewTicker(Frame)
	defer frames.Stop()
	var picture *image.RGBA
	for start := time.Now(); ; {
		c.mu.Lock()
		at, pulse := c.at, float64(time.Since(c.pulsed))/float64(PulseLength)
		// After a failure, the next move tries again.
		over := err != nil || c.closed || time.Since(c.used) > Linger
		if over {
			c.moved = nil
		}
		c.mu.Unlock()
		if over {
			return
		}
		if picture == nil {
			picture = Draw(time.Since(start), pulse)
		}
		err = overlay.Show(at, picture)
		select {
		case <-moved:
		case <-frames.C:
			picture = nil
		}
	}
}
