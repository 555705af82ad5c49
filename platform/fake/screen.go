package fake

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"deskhand/internal/list"
	"deskhand/platform"
)

type screen struct{ *Desktop }

func (s screen) Windows(ctx context.Context) ([]platform.Window, error) {
	if err := s.begin(ctx, "Windows"); err != nil {
		return nil, err
	}
	var windows []platform.Window
	for _, w := range s.Desktop.Windows {
		listed := w.Window
		if s.Placeless {
			listed.Bounds, listed.Frame = w.Content(), w.Content()
		}
		windows = append(windows, listed)
	}
	return windows, nil
}

func (s screen) Whole(ctx context.Context) (platform.Window, error) {
	if s.Placeless {
		return platform.Window{}, fmt.Errorf("the whole screen is %w here", platform.ErrUnsupported)
	}
	return platform.Window{Bounds: image.Rect(0, 0, 1280, 800)}, s.begin(ctx, "Whole")
}

// windowAt gives the topmost window at a point of the screen, or nil.
func (d *Desktop) windowAt(p image.Point) *Window {
	w, _ := list.First(d.Windows, func(w *Window) bool { return w.State != platform.Minimized && p.In(w.View().Add(w.Bounds.Min)) })
	return w
}

func (s screen) WindowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	own, err := s.request(ctx, "WindowAt", w)
	if err != nil {
		return 0, err
	}
	if top := s.windowAt(p.Add(own.Bounds.Min)); top != nil {
		return top.ID, nil
	}
	return platform.WholeScreen, nil
}

// Capture has no pixels to give, so the core goes by the elements alone.
func (s screen) Capture(ctx context.Context, _ platform.Window) (*image.RGBA, error) {
	return nil, cmp.Or(s.begin(ctx, "Capture"), platform.ErrUnsupported)
}

// change makes a request that alters a window.
func (d *Desktop) change(ctx context.Context, method string, w platform.Window, apply func(*Window)) error {
	own, err := d.request(ctx, method, w)
	if err == nil {
		apply(own)
	}
	return err
}

func (s screen) Activate(ctx context.Context, w platform.Window) error {
	return s.change(ctx, "Activate", w, s.Raise)
}

func (s screen) SetBounds(ctx context.Context, w platform.Window, r image.Rectangle) error {
	if s.Placeless {
		return platform.ErrUnsupported
	}
	return s.change(ctx, "SetBounds", w, func(own *Window) { own.Bounds, own.Frame = r, r })
}

func (s screen) SetState(ctx context.Context, w platform.Window, state platform.WindowState) error {
	return s.change(ctx, "SetState", w, func(own *Window) { own.State = state })
}

func (s screen) CloseWindow(ctx context.Context, w platform.Window) error {
	return s.change(ctx, "CloseWindow", w, s.Close)
}

func (s screen) Sync(ctx context.Context, w platform.Window) error {
	_, err := s.request(ctx, "Sync", w)
	return err
}

func (s screen) Watch(ctx context.Context, _ platform.Window) (<-chan platform.Change, error) {
	return nil, cmp.Or(s.begin(ctx, "Watch"), platform.ErrUnsupported)
}
