// Package fake is a desktop in memory, for testing the core. It keeps the promises of package
// platform, and records every input with the element that it really reached.
//
// Each request takes a little time, so tests run it under testing/synctest.
package fake

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"deskhand/internal/list"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// latency is what one request costs, about as on a real desktop.
const latency = time.Millisecond

// Desktop is the state that back ends share. Change it between calls, or from Before.
type Desktop struct {
	// Windows are open, the topmost first.
	Windows []*Window
	// Placeless hides where windows are, as a system without global coordinates does.
	Placeless bool
	// Before runs ahead of each request, and of each key of a text, with the method's name.
	// An error is given as the request's own.
	Before func(ctx context.Context, method string) error
	// Events is all the input so far. OnEvent is told of each as it arrives.
	Events  []Event
	OnEvent func(Event)
	// Clipboard is its text.
	Clipboard string
	// Down is the chord that is being held, if any.
	Down *platform.Chord

	pointer image.Point
	// used is when a person last touched the mouse or keyboard.
	used time.Time
}

// Window is one window with its elements.
type Window struct {
	platform.Window
	// Elements are in document order. Those with State Offscreen are left out of a reading.
	Elements []platform.Element
	// Reading is the rest of what reading the window gives.
	Reading platform.Reading
	// OnPress is what the application does when one of its elements is activated.
	OnPress func(name string)

	// selected: the focused field's whole content is selected.
	selected bool
}

// EventKind says what an input did.
type EventKind string

// The kinds of event.
const (
	Pressed  EventKind = "pressed"
	Typed    EventKind = "typed"
	Keyed    EventKind = "keyed"
	Dropped  EventKind = "dropped"
	Scrolled EventKind = "scrolled"
)

// Event is one input where it landed. Name is the element's, and Text is the character or the chord.
type Event struct {
	Kind   EventKind
	Window platform.WindowID
	Name   string
	Text   string
}

// Backend opens the desktop.
func (d *Desktop) Backend() platform.Backend {
	return platform.Backend{
		Name: "fake", Private: true, Shortcuts: platform.PCShortcuts,
		Screen: screen{d}, Tree: tree{d}, Input: input{d}, Clipboard: clipboard{d}, Apps: apps{},
		Close: func() error { return nil },
	}
}

// Open puts a window on top, with the keyboard. Its app is its title.
func (d *Desktop) Open(id platform.WindowID, pid int, title string, bounds image.Rectangle, elements ...platform.Element) *Window {
	w := &Window{Window: platform.Window{ID: id, PID: pid, App: title, Title: title, Bounds: bounds, Frame: bounds}, Elements: elements}
	d.Raise(w)
	return w
}

// Raise puts a window on top, with the keyboard.
func (d *Desktop) Raise(w *Window) {
	d.Close(w)
	for _, other := range d.Windows {
		other.Focused = false
	}
	w.Focused, d.Windows = true, slices.Insert(d.Windows, 0, w)
}

// Close takes a window away.
func (d *Desktop) Close(w *Window) {
	d.Windows = slices.DeleteFunc(d.Windows, func(other *Window) bool { return other == w })
	if w.Focused && len(d.Windows) > 0 {
		d.Windows[0].Focused = true
	}
}

// MoveMouse is a person moving the mouse, to a point of the screen.
func (d *Desktop) MoveMouse(to image.Point) { d.pointer, d.used = to, time.Now() }

// Named gives the first element of that name, or nil.
func (w *Window) Named(name string) *platform.Element {
	return w.find(func(e platform.Element) bool { return e.Name == name })
}

// Focus moves the focus within the window.
func (w *Window) Focus(e *platform.Element) {
	for i := range w.Elements {
		w.Elements[i].State &^= platform.Focused
	}
	e.State, w.selected = e.State|platform.Focused, false
}

func (w *Window) find(match func(platform.Element) bool) *platform.Element {
	if i := slices.IndexFunc(w.Elements, match); i >= 0 {
		return &w.Elements[i]
	}
	return nil
}

func (w *Window) byRef(ref platform.Ref) *platform.Element {
	return w.find(func(e platform.Element) bool { return e.Ref == ref })
}

func (w *Window) withState(state platform.State) *platform.Element {
	return w.find(func(e platform.Element) bool { return e.State.Has(state) })
}

// at gives the last element on screen that holds p, as the one drawn on top.
func (w *Window) at(p image.Point) *platform.Element {
	for i, e := range slices.Backward(w.Elements) {
		if p.In(e.Bounds) && !e.State.Has(platform.Offscreen) {
			return &w.Elements[i]
		}
	}
	return nil
}

// begin starts a request that concerns no one window.
func (d *Desktop) begin(ctx context.Context, method string) error {
	if err := wait.Sleep(ctx, latency); err != nil || d.Before == nil {
		return err
	}
	return d.Before(ctx, method)
}

// request starts a request about a window.
func (d *Desktop) request(ctx context.Context, method string, w platform.Window) (*Window, error) {
	if err := d.begin(ctx, method); err != nil {
		return nil, err
	}
	if found, ok := list.First(d.Windows, func(other *Window) bool { return other.ID == w.ID }); ok {
		return found, nil
	}
	return nil, fmt.Errorf("the window is %w", platform.ErrGone)
}

type clipboard struct{ *Desktop }

func (c clipboard) Read(ctx context.Context) (string, error) {
	return c.Clipboard, c.begin(ctx, "Read")
}

func (c clipboard) Write(ctx context.Context, text string) error {
	c.Clipboard = text
	return c.begin(ctx, "Write")
}

type apps struct{}

func (apps) Installed(context.Context) ([]platform.App, error) { return nil, nil }

func (apps) Launch(context.Context, platform.App, string) (platform.Process, error) {
	return platform.Process{}, platform.ErrUnsupported
}
