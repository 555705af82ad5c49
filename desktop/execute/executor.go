// Package execute is the only holder of the parts of a back end that change anything. It has the
// guard judge a plan, checks the plan's conditions, delivers it once, and gives the outcome.
package execute

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"sync"
	"time"

	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/config"
	"deskhand/platform"
)

// Executor holds one back end, which it opens on first use, and again if that one is lost.
type Executor struct {
	open func(context.Context) (platform.Backend, error)

	mu      sync.Mutex
	backend *platform.Backend
}

// New makes an executor without touching any display.
func New(open func(context.Context) (platform.Backend, error)) *Executor {
	return &Executor{open: open}
}

func (e *Executor) opened() (platform.Backend, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.backend == nil {
		return platform.Backend{}, platform.ErrDisconnected
	}
	return *e.backend, nil
}

// Connect implements session.Connection.
func (e *Executor) Connect(ctx context.Context) (reader session.Reader, fresh bool, err error) {
	b, err := e.opened()
	if fresh = err != nil; fresh {
		if b, err = e.open(ctx); err != nil {
			return reader, false, err
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		e.backend = &b
	}
	return session.Reader{
		Name: b.Name, Private: b.Private, Limits: b.Limits, Shortcuts: b.Shortcuts, Screen: b.Screen, Tree: b.Tree, Computing: b.Computing, Installed: b.Apps.Installed,
		Grid: b.Grid, CapturePart: b.CapturePart, Clipboard: func(ctx context.Context) (string, error) { return b.Clipboard.Read(ctx) },
	}, fresh, nil
}

// Close releases all input and closes the back end. A later call would open it again.
func (e *Executor) Close() error {
	e.mu.Lock()
	backend := e.backend
	e.backend = nil
	e.mu.Unlock()
	if backend == nil {
		return nil
	}
	return backend.Close()
}

// sender delivers input to one window.
type sender struct {
	view    *session.View
	backend platform.Backend
	window  platform.Window
	began   time.Time
	// input and cursor are the back end's, as the plan and the settings would have them.
	input  platform.Input
	cursor platform.Cursor
}

func (e *Executor) sender(v *session.View, w platform.Window, background bool) (*sender, error) {
	backend, err := e.opened()
	if err != nil {
		return nil, err
	}
	s := &sender{view: v, backend: backend, window: w, began: time.Now(), input: backend.Input}
	if v.Settings.ComputerUse.CursorTheme != config.NoCursor {
		s.cursor = backend.Cursor
	}
	if background {
		s.input, err = backend.Input.Background(w)
	}
	return s, err
}

// Raise restores a window and gives it the keyboard.
func (e *Executor) Raise(ctx context.Context, v *session.View, w platform.Window) error {
	return e.arrange(ctx, v, w, "raising", func(ctx context.Context, screen platform.Screen) error { return screen.Activate(ctx, w) })
}

// Slide moves a window by some distance, as far as the window manager lets it.
func (e *Executor) Slide(ctx context.Context, v *session.View, w platform.Window, by image.Point) error {
	return e.arrange(ctx, v, w, "moving", func(ctx context.Context, screen platform.Screen) error {
		return screen.SetBounds(ctx, w, w.Bounds.Add(by))
	})
}

// arrange makes a request that readies a window for input, and drops what was read before it.
func (e *Executor) arrange(ctx context.Context, v *session.View, w platform.Window, doing string, request func(context.Context, platform.Screen) error) error {
	s, err := e.sender(v, w, false)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.awaitPerson(ctx), v.Guard.Stopped(ctx)); err != nil {
		return err
	}
	if err := session.DoWithTimeout(ctx, func(ctx context.Context) error { return request(ctx, s.backend.Screen) }); err != nil {
		return fmt.Errorf("%s %s: %w", doing, words.Window(w), err)
	}
	if err := v.Sync(ctx, w); err != nil {
		return err
	}
	return v.Refresh(ctx)
}

// Point moves the pointer to a target of some width, and says where it was.
func (e *Executor) Point(ctx context.Context, v *session.View, w platform.Window, at image.Point, width int, background bool) (image.Point, error) {
	s, err := e.sender(v, w, background)
	if err != nil {
		return at, err
	}
	if background {
		return at, s.travel(ctx, w, []image.Point{at})
	}
	if err := s.awaitPerson(ctx); err != nil {
		return at, err
	}
	return s.glide(ctx, at, width)
}
