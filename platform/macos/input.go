//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/idle"
	"deskhand/platform/poll"
)

const (
	// arrivalLimit is how long the window server gets to move the pointer.
	arrivalLimit = 200 * time.Millisecond
	// linesPerNotch is what a notch scrolls on other systems.
	linesPerNotch = 3
)

var buttons = [...]struct{ number, down, up, dragged uint32 }{
	platform.LeftButton:   {kCGMouseButtonLeft, kCGEventLeftMouseDown, kCGEventLeftMouseUp, kCGEventLeftMouseDragged},
	platform.MiddleButton: {kCGMouseButtonCenter, kCGEventOtherMouseDown, kCGEventOtherMouseUp, kCGEventOtherMouseDragged},
	platform.RightButton:  {kCGMouseButtonRight, kCGEventRightMouseDown, kCGEventRightMouseUp, kCGEventRightMouseDragged},
}

// input implements platform.Input. Every event carries its own flags, so Caps Lock and the keys
// that a person holds change nothing.
type input struct {
	*desktop
	// target is the window that background input goes to.
	target *platform.Window

	mu sync.Mutex
	// aim is where the pointer was last sent.
	aim       *point
	pressed   [len(buttons)]bool
	pressedAt point
	// number is that of the last press.
	number int
	// heldKey is the key that KeyDown has left down.
	heldKey  *uint16
	released time.Time
	held     platform.Modifiers
	// behind is the last background input, which goes on for as long as its window is asked for.
	behind *input
}

// begin locks the input and checks that macOS would deliver it. Unless it fails, the caller unlocks.
func (in *input) begin(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), in.need(accessibilityPermission)); err != nil {
		return err
	}
	in.mu.Lock()
	return nil
}

func (in *input) post(e event) error {
	e.flags |= flagsOf(in.held)
	if in.target != nil {
		e.pid = in.target.PID
		return in.sys.post(e)
	}
	return in.activity.Inject(func() error { return in.sys.post(e) })
}

func (in *input) place() point {
	if in.aim != nil {
		return *in.aim
	}
	return in.sys.pointer()
}

func (in *input) Pointer(ctx context.Context, w platform.Window) (image.Point, error) {
	if err := in.begin(ctx); err != nil {
		return image.Point{}, err
	}
	defer in.mu.Unlock()
	sp, err := in.space()
	at := in.sys.pointer()
	if in.target != nil {
		at = in.place()
	}
	return sp.pixel(at).Sub(w.Bounds.Min), err
}

func (in *input) Idle(ctx context.Context) (time.Duration, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.activity.Idle(in.othersHold() || in.held == 0 && in.heldKey == nil && in.sys.keyDown()), ctx.Err()
}

// othersHold reports whether a mouse button is down that is not ours.
func (in *input) othersHold() bool {
	// The window server takes a moment to register our own release.
	return !slices.Contains(in.pressed[:], true) && time.Since(in.released) > idle.Slack && in.sys.buttonDown()
}

func (in *input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	if err := in.begin(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	sp, err := in.space()
	if err != nil {
		return err
	}
	at := sp.point(p.Add(w.Bounds.Min))
	if in.target != nil {
		in.aim = &at // for an accessible action, which needs no pointer
		return nil
	}
	if err := in.moveTo(at); err != nil {
		return err
	}
	// Posting does not wait. The pointer never arrives if a person moves it, or at a place off all displays.
	poll.True(ctx, arrivalLimit, func() bool { return sp.pixel(in.sys.pointer()) == sp.pixel(at) })
	return ctx.Err()
}

func (in *input) moveTo(at point) error {
	from := in.place()
	e := event{kind: kCGEventMouseMoved, at: at, moved: point{at.X - from.X, at.Y - from.Y}}
	for b, down := range in.pressed {
		if down {
			e.kind, e.button, e.clicks, e.number = buttons[b].dragged, buttons[b].number, 1, in.number
		}
	}
	in.aim = &at
	return in.post(e)
}

// pointAt moves the pointer to p and runs f, unless a check is wanted and fails. Each event carries
// its place, so it does not matter where a person moves the mouse meanwhile.
func (in *input) pointAt(ctx context.Context, w platform.Window, p image.Point, check bool, f func() error) error {
	if in.target != nil {
		// A mouse event that is posted to a process reaches no view, or the corner of the window.
		return fmt.Errorf("%w: on macOS the pointer does not work in the background. Name a control, or call again without delivery", platform.ErrUnsupported)
	}
	if err := in.begin(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	sp, err := in.space()
	if err == nil && check {
		err = in.checkPointer(ctx, w, p)
	}
	if err != nil {
		return err
	}
	if err := in.moveTo(sp.point(p.Add(w.Bounds.Min))); err != nil {
		return err
	}
	return f()
}

func (in *input) Click(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, clicks int) error {
	return in.pointAt(ctx, w, p, true, func() error { return errors.Join(in.button(b, true, clicks), in.button(b, false, clicks)) })
}

func (in *input) Button(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, down bool) error {
	return in.pointAt(ctx, w, p, down, func() error { return in.button(b, down, 1) })
}

// checkPointer gives an error unless a press at p would reach w as it was seen.
func (in *input) checkPointer(ctx context.Context, w platform.Window, p image.Point) error {
	if in.othersHold() && in.activity.Idle(true) == 0 {
		return fmt.Errorf("%w: somebody is holding a mouse button", platform.ErrInterrupted)
	}
	if w.ID == platform.WholeScreen {
		return nil
	}
	f, err := in.find(ctx, w)
	if err != nil {
		return err
	}
	defer f.end()
	if f.w.Bounds.Min != w.Bounds.Min {
		return fmt.Errorf("%w: the window has moved", platform.ErrInterrupted)
	}
	reached, err := screen{in.desktop}.WindowAt(ctx, w, p)
	if err == nil && reached != w.ID {
		err = fmt.Errorf("%w: another window is in the way", platform.ErrInterrupted)
	}
	return err
}

func (in *input) button(b platform.MouseButton, down bool, clicks int) error {
	e := event{kind: buttons[b].up, button: buttons[b].number, at: in.place(), clicks: clicks}
	if in.pressed[b] = down; down {
		// Our own last press may not have been counted yet.
		e.kind, in.pressedAt, in.number = buttons[b].down, e.at, max(in.sys.pressCount(), in.number)+1
	} else {
		in.released = time.Now()
	}
	e.number = in.number
	return in.post(e)
}

func (in *input) Scroll(ctx context.Context, w platform.Window, p image.Point, dx, dy int) error {
	return in.pointAt(ctx, w, p, true, func() error {
		// A notch an event, because applications cap or accelerate large ones.
		for left := image.Pt(dx, dy); left != (image.Point{}); {
			notch := image.Pt(min(max(left.X, -1), 1), min(max(left.Y, -1), 1))
			left = left.Sub(notch)
			if err := errors.Join(in.post(event{kind: kCGEventScrollWheel, at: in.place(), wheel: notch.Mul(-linesPerNotch)}), wait.Sleep(ctx, keyInterval)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (in *input) Hold(ctx context.Context, m platform.Modifiers, down bool) error {
	if err := in.begin(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	if down {
		return in.hold(in.held | m)
	}
	return in.hold(in.held &^ m)
}

// hold presses and releases modifier keys until exactly m are down.
func (in *input) hold(m platform.Modifiers) (err error) {
	for _, key := range modifierKeys {
		if (in.held^m)&key.modifier == 0 {
			continue
		}
		e := event{kind: kCGEventKeyUp, key: key.code}
		if in.held ^= key.modifier; m&key.modifier != 0 {
			e.kind = kCGEventKeyDown
		}
		err = errors.Join(err, in.post(e))
	}
	return err
}

func (in *input) Release() (err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for b, down := range in.pressed {
		if down {
			err = errors.Join(err, in.moveTo(in.pressedAt), in.button(platform.MouseButton(b), false, 1)) // where it drops nothing
		}
	}
	if in.heldKey != nil {
		err, in.heldKey = errors.Join(err, in.post(event{kind: kCGEventKeyUp, key: *in.heldKey})), nil
	}
	if in.behind != nil {
		err = errors.Join(err, in.behind.Release())
	}
	return errors.Join(err, in.hold(0))
}

func (in *input) Background(w platform.Window) (platform.Input, error) {
	if w.PID == 0 {
		return nil, fmt.Errorf("%w: background input needs one application's window", platform.ErrUnsupported)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	var err error
	if in.behind == nil || in.behind.target.ID != w.ID {
		if in.behind != nil {
			err = in.behind.Release()
		}
		in.behind = &input{desktop: in.desktop, target: &w}
	}
	return in.behind, err
}
