//go:build linux

// Package atspi reads and operates the elements of Linux applications over AT-SPI.
//
// A call finds the window's application and top-level (window.go, match.go), reads as much of the
// structure as it needs (walk.go, table.go), works out what is on screen (place.go), and then
// asks for names and values (describe.go). An element is read anew at every call, so no answer
// is stale; speed comes from sending calls in batches (package wire).
// What one toolkit does differently is in its own file, behind toolkit.go.
package atspi

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"deskhand/platform"
)

// Options says where the accessibility bus is.
type Options struct {
	// Env is the desktop's environment. The process's own is never consulted.
	Env []string
	// BusAddress, if set, gives the address that the display advertises, or "".
	BusAddress func() string
	// Capture, if set, spares a reading the cells of a sheet that are plainly empty.
	Capture platform.CapturePart
	// Buffer is set on a Wayland desktop. It gives all that a window or pop-up draws, shadow
	// included, relative to its bounds; that is empty if the compositor does not say. native is false
	// for an X11 window.
	Buffer func(platform.WindowID) (buffer image.Rectangle, native bool)
	// Pointing goes with Buffer. It reports whether the pointer was last put at a point of a window.
	Pointing func(platform.Window, image.Point) bool
}

// Tree is a platform.Tree.
type Tree struct {
	bus      bus
	bindings bindings
}

var _ platform.Tree = (*Tree)(nil)

// New gives a Tree that connects on first use, and again whenever the bus has gone.
func New(options Options) *Tree {
	return &Tree{
		bus:      bus{options: options, lock: semaphore.NewWeighted(1), apps: map[string]*app{}},
		bindings: bindings{known: map[platform.WindowID]binding{}},
	}
}

// Close closes every connection.
func (t *Tree) Close() error {
	t.bus.close()
	return nil
}

// Check reports whether the accessibility bus answers.
func (t *Tree) Check(ctx context.Context) error {
	_, err := t.bus.list(ctx)
	return err
}

// with runs f on w. An answer that rests on calls that failed is an error.
func (t *Tree) with(ctx context.Context, w platform.Window, f func(*reader) error) error {
	r, err := t.open(ctx, w)
	if err != nil {
		return err
	}
	defer r.app.lock.Release(1)
	if r.app.browser && !r.app.awake {
		r.wake()
	}
	if err := f(r); r.Err == nil {
		return err
	}
	return r.failure()
}

// withElement runs f on the element that ref names.
func (t *Tree) withElement(ctx context.Context, w platform.Window, ref platform.Ref, f func(*reader, *node) error) error {
	return t.with(ctx, w, func(r *reader) error {
		r.followTrail(ref)
		n, err := r.resolve(ref)
		if err != nil {
			return err
		}
		return f(r, n)
	})
}

// reading runs f on w, and turns whatever cut it short into a reason.
func (t *Tree) reading(ctx context.Context, w platform.Window, f func(*reader) []platform.Element) platform.Reading {
	var reading platform.Reading
	err := t.with(ctx, w, func(r *reader) error {
		reading.Elements = f(r)
		reading.Incomplete, reading.Lag, reading.Browser = r.incomplete, r.app.lag, r.app.browser
		reading.Busy = r.busy || r.top.states.has(stateBusy)
		reading.Canvases, reading.Lamps = r.canvases(), r.lamps()
		reading.KeysUntold = r.app.keysUntold
		if reading.Narrowed = r.app.toolkit.narrowed(r); reading.Narrowed {
			reading.Incomplete = "the browser hides the rest of the window until this part is answered, or closed with escape"
		}
		return nil
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		reading.Incomplete = "time ran out before the application had answered"
	case err != nil && !errors.Is(err, errNoTree):
		reading.Incomplete = strings.TrimPrefix(err.Error(), platform.ErrUnsupported.Error()+": ")
	}
	// A silent bus hides nothing of an application that would not be on it.
	silent := errors.Is(err, platform.ErrFrozen) || errors.Is(err, context.DeadlineExceeded)
	reading.Stalled = errors.Is(err, errAppFrozen) || silent && hasToolkit(w.PID)
	return reading
}

// readingOf runs f on the element that ref names.
func (t *Tree) readingOf(ctx context.Context, w platform.Window, ref platform.Ref, f func(*reader, *node) []*node) (reading platform.Reading, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		nodes := f(r, n)
		r.describe(nodes)
		reading = platform.Reading{Elements: r.list(nodes, nil), Incomplete: r.incomplete, Busy: r.busy}
		return nil
	})
	return reading, err
}

// Elements implements platform.Tree.
func (t *Tree) Elements(ctx context.Context, w platform.Window) (platform.Reading, error) {
	var selection platform.Selection
	reading := t.reading(ctx, w, func(r *reader) []platform.Element {
		r.readScreen()
		nodes := slices.DeleteFunc(r.all(), func(n *node) bool { return !n.onScreen() })
		r.askIfBusy(nodes)
		r.describe(nodes)
		selection = r.selectionIn(nodes)
		return r.list(nodes, nil)
	})
	reading.Selection = selection
	return reading, nil
}

// Element implements platform.Tree.
func (t *Tree) Element(ctx context.Context, w platform.Window, ref platform.Ref) (e platform.Element, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		r.describe([]*node{n})
		e = r.element(n)
		return nil
	})
	return e, err
}
