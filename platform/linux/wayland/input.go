//go:build linux

package wayland

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/platform"
	"deskhand/platform/idle"
)

// event is one thing that a pointer or keyboard does, as GNOME's extension takes it.
type event struct {
	Verb string
	A, B int32
}

const (
	// A move has a place, and a turn of the wheel one notch across or down. A button or key has
	// its evdev code, then 1 for down or 0 for up.
	moveEvent   = "move"
	wheelEvent  = "wheel"
	buttonEvent = "button"
	keyEvent    = "key"
)

func moveTo(p image.Point) event { return event{moveEvent, int32(p.X), int32(p.Y)} }

var buttonCodes = map[platform.MouseButton]int32{platform.LeftButton: 0x110, platform.RightButton: 0x111, platform.MiddleButton: 0x112}

// undone gives the events that let go of what presses holds down, the last first.
func undone(presses []event) (releases []event) {
	for _, e := range slices.Backward(presses) {
		releases = append(releases, event{e.Verb, e.A, 0})
	}
	return releases
}

var errBlocked = fmt.Errorf("%w: the screen is locked, or a launcher or prompt of the desktop has the keyboard; its owner must deal with that", platform.ErrInterrupted)

// input implements platform.Input.
type input struct {
	*desktop
	clipboard *clipboard
	// lock is held by whatever sends, and guards the rest.
	lock *semaphore.Weighted
	// held are the presses that have had no release.
	held []event
	// entered is the pop-up that the pointer has moved in since the last key.
	entered platform.WindowID
	// repeatingAt is where the pointer was when the key that is being held went down, if that is known.
	repeatingAt *box
}

func newInput(d *desktop, c *clipboard) *input {
	return &input{desktop: d, clipboard: c, lock: semaphore.NewWeighted(1)}
}

// with runs f under the lock, on the scene as it then is.
func (in *input) with(ctx context.Context, w platform.Window, f func(scene, *surface) error) error {
	if err := in.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer in.lock.Release(1)
	s, target, err := in.locateAtRest(ctx, w)
	if err != nil {
		return err
	}
	return f(s, target)
}

// deliver sends events and keeps track of what they hold down. Once begun, it is not cancelled.
func (in *input) deliver(ctx context.Context, events ...event) error {
	if err := ctx.Err(); err != nil || len(events) == 0 {
		return err
	}
	for _, e := range events {
		switch e.Verb {
		case moveEvent:
			in.pointed.Store(new(image.Pt(int(e.A), int(e.B))))
		case buttonEvent, keyEvent:
			if e.Verb == keyEvent {
				in.entered = platform.WholeScreen // it may close the menu, and open it again
			}
			if in.held = slices.DeleteFunc(in.held, func(h event) bool { return h.Verb == e.Verb && h.A == e.A }); e.B == 1 {
				in.held = append(in.held, e)
			}
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeLimit)
	defer cancel()
	return in.send(ctx, events)
}

// guardable refuses input to a window whose program is not known, since no guard could judge it.
func guardable(f *surface) error {
	switch {
	case f == nil || f.PID != 0:
		return nil
	case f.Role == shellRole:
		return fmt.Errorf("input to the desktop's own bar, overview and dialogs is %w, since the guards cannot judge it. Press escape to leave them, and use app_launch and window_manage", platform.ErrUnsupported)
	}
	return fmt.Errorf("input to %q is %w: the desktop does not say what program it belongs to, so the guards cannot judge it", f.Title, platform.ErrUnsupported)
}

// pointAt moves to p of w and sends more there, if w would get it.
func (in *input) pointAt(ctx context.Context, w platform.Window, p image.Point, more ...event) error {
	return in.with(ctx, w, func(s scene, f *surface) error {
		if s.Blocked {
			return errBlocked
		}
		p = p.Add(s.origin(f))
		hit, err := in.windowAt(ctx, s, p)
		if err != nil {
			return err
		}
		if f != nil && hit != f || !p.In(s.Screen.Rectangle) {
			return fmt.Errorf("%w: another window is at that point", platform.ErrInterrupted)
		}
		if err := guardable(hit); err != nil {
			return err
		}
		if in.outlines != nil && len(more) > 0 && more[0].Verb == buttonEvent {
			in.outlines.pressed(hit, p, more[0].A == buttonCodes[platform.RightButton])
		}
		return in.deliver(ctx, append([]event{moveTo(p)}, more...)...)
	})
}

func (in *input) Idle(ctx context.Context) (since time.Duration, err error) {
	err = in.with(ctx, platform.Window{}, func(s scene, _ *surface) (err error) {
		// GNOME and KWin count their own repeats of a key as input, so only the pointer tells of a person then.
		if in.repeatingAt != nil && s.Pointer != nil && *s.Pointer == *in.repeatingAt {
			since = idle.HoldLimit
			return nil
		}
		since, err = in.idle(s)
		since = idle.Since(since, s.Pressed && len(in.held) == 0)
		return err
	})
	return since, err
}

func (in *input) Pointer(ctx context.Context, w platform.Window) (p image.Point, err error) {
	err = in.with(ctx, w, func(s scene, f *surface) error {
		switch {
		case s.Pointer != nil:
			p = s.Pointer.Min
		case in.pointed.Load() != nil:
			p = *in.pointed.Load()
		default:
			p = s.Screen.Min.Add(s.Screen.Size().Div(2)) // sway does not say; this only starts the first glide
		}
		p = p.Sub(s.origin(f))
		return nil
	})
	return p, err
}

func (in *input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	return in.with(ctx, w, func(s scene, f *surface) error {
		if s.Blocked {
			return errBlocked
		}
		if err := in.enterPopup(ctx, w, f, p); err != nil {
			return err
		}
		return in.deliver(ctx, moveTo(p.Add(s.origin(f))))
	})
}

func (in *input) Click(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, _ int) error {
	return in.pointAt(ctx, w, p, event{buttonEvent, buttonCodes[b], 1}, event{buttonEvent, buttonCodes[b], 0})
}

func (in *input) Button(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, down bool) error {
	press := event{buttonEvent, buttonCodes[b], 1}
	if down {
		return in.pointAt(ctx, w, p, press)
	}
	// Where the window has gone, Release lets go.
	return in.with(ctx, w, func(s scene, f *surface) error {
		events := []event{moveTo(p.Add(s.origin(f)))}
		if slices.Contains(in.held, press) {
			events = append(events, undone([]event{press})...)
		}
		return in.deliver(ctx, events...)
	})
}

func (in *input) Scroll(ctx context.Context, w platform.Window, p image.Point, dx, dy int) error {
	across := slices.Repeat([]event{{wheelEvent, int32(min(max(dx, -1), 1)), 0}}, max(dx, -dx))
	down := slices.Repeat([]event{{wheelEvent, 0, int32(min(max(dy, -1), 1))}}, max(dy, -dy))
	return in.pointAt(ctx, w, p, append(down, across...)...)
}

func (in *input) Release() error {
	ctx := context.Background()
	_ = in.lock.Acquire(ctx, 1) // it fails only when ctx ends
	defer in.lock.Release(1)
	in.repeatingAt = nil
	return in.deliver(ctx, undone(in.held)...)
}

func (in *input) Background(platform.Window) (platform.Input, error) {
	return background{in}, nil
}

// background refuses every event. An element's own action and text still work in the background.
type background struct{ *input }

var errBackground = fmt.Errorf("keys and clicks in the background are %w on Wayland. Name a button or a field, or call again without delivery", platform.ErrUnsupported)

func (background) Move(context.Context, platform.Window, image.Point) error { return nil }
func (background) Click(context.Context, platform.Window, image.Point, platform.MouseButton, int) error {
	return errBackground
}

func (background) Button(context.Context, platform.Window, image.Point, platform.MouseButton, bool) error {
	return errBackground
}

func (background) Scroll(context.Context, platform.Window, image.Point, int, int) error {
	return errBackground
}
func (background) Hold(context.Context, platform.Modifiers, bool) error         { return errBackground }
func (background) Press(context.Context, platform.Window, platform.Chord) error { return errBackground }
func (background) KeyDown(context.Context, platform.Window, platform.Chord) error {
	return errBackground
}
func (background) Paste(context.Context, platform.Window, string) error { return errBackground }
func (background) Type(context.Context, platform.Window, string) (int, error) {
	return 0, errBackground
}
