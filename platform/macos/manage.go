//go:build unix

package macos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"deskhand/platform"
	"deskhand/platform/poll"
)

// animationLimit covers the slowest of macOS's animations: leaving full screen, or the Dock.
const animationLimit = 3 * time.Second

// zoom remembers a maximised window, since macOS has no such state.
type zoom struct{ small, large rect }

// operate runs do on a window that accessibility knows.
func (d *desktop) operate(ctx context.Context, w platform.Window, do func(found) error) error {
	if err := d.need(accessibilityPermission); err != nil {
		return err
	}
	f, err := d.find(ctx, w)
	if err != nil {
		return err
	}
	defer f.end()
	if f.w.root == 0 && len(f.w.menuAreas()) == 0 {
		return cmp.Or(f.err, fmt.Errorf("%w: %s does not offer this window to accessibility", platform.ErrUnsupported, f.w.App))
	}
	return do(f)
}

// arrange is operate for changes to the window itself.
func (d *desktop) arrange(ctx context.Context, w platform.Window, do func(found) error) error {
	return d.operate(ctx, w, func(f found) error {
		if f.w.root == 0 {
			return fmt.Errorf("%w: a menu cannot be arranged", platform.ErrUnsupported)
		}
		return do(f)
	})
}

func (s screen) Activate(ctx context.Context, w platform.Window) error {
	if err := s.need(accessibilityPermission); err != nil {
		return err
	}
	f, err := s.find(ctx, w)
	if err != nil {
		return err
	}
	defer f.end()
	if f.w.root != 0 {
		if err := f.show(); err != nil {
			return err
		}
		// Panels and sheets lack one or the other; whether it worked is seen below.
		_ = f.set(f.w.root, "AXMain", flag(true))
		_ = f.perform(f.w.root, "AXRaise")
	}
	// Since macOS 14, NSRunningApplication's activate may be ignored when a background process asks.
	if err := f.set(f.app, "AXFrontmost", flag(true)); fatal(err) {
		return err
	}
	err = s.awaitWindow(ctx, w, func(now *window) bool { return now.key && s.activeApp(ctx) == w.PID })
	if errors.Is(err, poll.ErrTimeout) {
		return fmt.Errorf("%w: the window did not get the keyboard; a dialog may be keeping it", platform.ErrCovered)
	}
	return err
}

func (d *desktop) awaitWindow(ctx context.Context, w platform.Window, done func(*window) bool) error {
	return poll.Until(ctx, animationLimit, func() (bool, error) {
		f, err := d.find(ctx, w)
		if errors.Is(err, platform.ErrGone) {
			return false, nil // for a moment, it is neither in the Dock nor on screen
		}
		if err != nil {
			return false, err
		}
		defer f.end()
		return done(f.w), nil
	})
}

// show brings back a window that is minimised, or whose application is hidden.
func (f found) show() error {
	if f.appRecord.is("AXHidden") {
		if err := f.set(f.app, "AXHidden", flag(false)); err != nil {
			return err
		}
	}
	if f.w.record.is("AXMinimized") {
		return f.set(f.w.root, "AXMinimized", flag(false))
	}
	return nil
}

func (s screen) SetBounds(ctx context.Context, w platform.Window, r image.Rectangle) error {
	return s.arrange(ctx, w, func(f found) error { return f.place(f.sp.points(r)) })
}

// place sets the size twice, because macOS cuts it to what fits at the present position.
func (f found) place(frame rect) error {
	if f.appRecord.is(enhancedInterface) {
		// Chromium reports a failure though it obeys, and the caller reads the new frame anyway.
		_ = f.switchOn(enhancedInterface, false)
		defer func() { _ = f.switchOn(enhancedInterface, true) }()
	}
	resize := func() error {
		if frame.Size == f.w.record.frame().Size {
			return nil // so that a window of fixed size can be moved
		}
		return f.set(f.w.root, "AXSize", value{kind: sizeValue, size: frame.Size})
	}
	if err := resize(); err != nil {
		return err
	}
	if err := f.set(f.w.root, "AXPosition", value{kind: pointValue, point: frame.Origin}); err != nil {
		return err
	}
	return resize()
}

func (s screen) SetState(ctx context.Context, w platform.Window, state platform.WindowState) error {
	return s.arrange(ctx, w, func(f found) error {
		if state == platform.Minimized {
			return f.set(f.w.root, "AXMinimized", flag(true))
		}
		if err := f.show(); err != nil || f.w.State == state {
			return err
		}
		if state == platform.Maximized {
			return f.maximise()
		}
		if f.w.record.is("AXFullScreen") {
			return f.set(f.w.root, "AXFullScreen", flag(false))
		}
		f.mu.Lock()
		z, zoomed := f.zoomed[w.ID]
		delete(f.zoomed, w.ID)
		f.mu.Unlock()
		if zoomed && z.large == f.w.record.frame() {
			return f.place(z.small)
		}
		return nil
	})
}

// maximise fills the display. The green button would move the window to a Space of its own.
func (f found) maximise() error {
	if err := f.place(f.sp.displayOf(f.w.Bounds).usable); err != nil {
		return err
	}
	// A terminal, for one, rounds its size to whole characters.
	now, err := f.read(f.w.root, "AXPosition", "AXSize")
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.zoomed[f.w.ID] = zoom{small: f.w.record.frame(), large: now.frame()}
	}
	return err
}

func (s screen) CloseWindow(ctx context.Context, w platform.Window) error {
	return s.arrange(ctx, w, func(f found) error {
		if button := f.w.record.element("AXCloseButton"); button != 0 {
			return f.perform(button, "AXPress")
		}
		return fmt.Errorf("%w: the window has no close button. Use one of its own buttons, or escape", platform.ErrUnsupported)
	})
}
