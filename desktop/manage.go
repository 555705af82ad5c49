package desktop

import (
	"context"
	"fmt"
	"image"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Arrangement is something to do with a window as a whole.
type Arrangement string

// The arrangements.
const (
	FocusWindow    Arrangement = "focus"
	MoveWindow     Arrangement = "move"
	ResizeWindow   Arrangement = "resize"
	MinimizeWindow Arrangement = "minimize"
	MaximizeWindow Arrangement = "maximize"
	RestoreWindow  Arrangement = "restore"
	CloseWindow    Arrangement = "close"
)

// Manage arranges a window. Places and sizes are in real screen pixels, as app_list gives them.
type Manage struct {
	Window      string
	Action      Arrangement
	Place, Size *image.Point
}

// Check implements Step.
func (m Manage) Check() error {
	if m.Action == MoveWindow && m.Place == nil {
		return refusal.New(refusal.InvalidArgument, "move needs x and y")
	}
	if m.Action == ResizeWindow && m.Size == nil {
		return refusal.New(refusal.InvalidArgument, "resize needs width and height")
	}
	return nil
}

func (m Manage) do(ctx context.Context, r *run) (string, error) {
	w, err := r.chooseToWatch(ctx, m.Window)
	if err != nil {
		return "", err
	}
	if w.ID == platform.WholeScreen {
		return "", refusal.New(refusal.InvalidArgument, "name a window, not the screen. %s", r.windowList())
	}
	r.activate(w.ID)
	s, err := r.sceneOf(ctx, w.ID)
	if err != nil {
		return "", err
	}
	err = r.perform(ctx, s, stroke{
		action: safety.Action{Verb: safety.Manage, Detail: string(m.Action)}, opensWindow: m.Action == CloseWindow,
		send: func(ctx context.Context, h hands) error {
			return within(ctx, func(ctx context.Context) error { return m.send(ctx, h.screen, w) })
		},
	})
	if err != nil {
		return "", err
	}
	// The window manager has the last word, so the answer is what it did, not what was asked.
	now, open := r.window(w.ID)
	r.stated = true
	switch {
	case !open:
		return "asked the window to " + string(m.Action), nil
	case m.Action == CloseWindow:
		return "asked the window to close, but it is still open", nil
	case !m.reached(now):
		return "", refusal.New(refusal.Unavailable, "the window manager did not %s the window. It is: %s", m.Action, placeLine(now))
	}
	return "now " + placeLine(now), nil
}

func (m Manage) send(ctx context.Context, screen platform.Screen, w platform.Window) error {
	switch m.Action {
	case FocusWindow:
		return screen.Activate(ctx, w)
	case MinimizeWindow:
		return screen.SetState(ctx, w, platform.Minimized)
	case MaximizeWindow:
		return screen.SetState(ctx, w, platform.Maximized)
	case RestoreWindow:
		return screen.SetState(ctx, w, platform.Restored)
	case CloseWindow:
		return screen.CloseWindow(ctx, w)
	}
	bounds := w.Bounds
	if m.Place != nil {
		bounds = bounds.Add(m.Place.Sub(bounds.Min))
	}
	if m.Size != nil {
		bounds.Max = bounds.Min.Add(*m.Size)
	}
	return screen.SetBounds(ctx, w, bounds)
}

// reached reports whether a window is in the state asked for. Places and sizes are often
// adjusted, by minimum sizes and character grids, so the answer only states them.
func (m Manage) reached(w platform.Window) bool {
	switch m.Action {
	case FocusWindow:
		return w.State != platform.Minimized
	case MinimizeWindow:
		return w.State == platform.Minimized
	case MaximizeWindow:
		return w.State == platform.Maximized
	default:
		return true
	}
}

// placeLine describes a window with its place on the real screen.
func placeLine(w platform.Window) string {
	return fmt.Sprintf("%s%s x=%d y=%d width=%d height=%d", windowLine(w), windowFlags(w), w.Bounds.Min.X, w.Bounds.Min.Y, w.Bounds.Dx(), w.Bounds.Dy())
}
