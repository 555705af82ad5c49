//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"deskhand/platform"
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
	// aim is where the pointer was last sent. A press goes there, where the guards looked,
	// even if a person has nudged the mouse since.
	aim     *point
	pressed [len(buttons)]bool
	held    platform.Modifiers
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
		e.pid, e.surface = in.target.PID, uint32(in.target.ID)
	}
	return in.sys.post(e)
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

func (in *input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	if err := in.begin(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	sp, err := in.space()
	if err != nil {
		return err
	}
	e := event{kind: kCGEventMouseMoved, at: sp.point(p.Add(w.Bounds.Min))}
	for b, down := range in.pressed {
		if down {
			e.kind, e.button, e.clicks = buttons[b].dragged, buttons[b].number, 1
		}
	}
	in.aim = &e.at
	if err := in.post(e); err != nil || in.target != nil {
		return err
	}
	// Posting does not wait. The pointer never arrives if a person moves it, or at a place off all displays.
	for deadline := time.Now().Add(arrivalLimit); sp.pixel(in.sys.pointer()) != sp.pixel(e.at) && time.Now().Before(deadline); {
		if err := pause(ctx, time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) buttonHere(ctx context.Context, b platform.MouseButton, down bool, clicks int) error {
	if err := in.begin(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	if down {
		if err := in.checkAim(ctx); err != nil {
			return err
		}
	}
	return in.button(b, down, clicks)
}

// checkAim refuses a place in the background where the application might give the event to
// another of its windows than the one that the guards have judged.
func (in *input) checkAim(ctx context.Context) error {
	if in.target == nil {
		return nil
	}
	f, err := in.find(ctx, *in.target)
	if err != nil {
		return err
	}
	defer f.end()
	at := f.sp.pixel(in.place())
	for _, one := range in.visible(f.sp) {
		if one.pid == f.pid && at.In(f.sp.pixels(one.frame)) {
			if f.w.has(one.number) {
				return nil
			}
			break
		}
	}
	return fmt.Errorf("%w: in the background, the pointer reaches only the topmost of %s's windows at a place", platform.ErrUnsupported, f.w.App)
}

func (in *input) button(b platform.MouseButton, down bool, clicks int) error {
	e := event{kind: buttons[b].up, button: buttons[b].number, at: in.place(), clicks: clicks}
	if in.pressed[b] = down; down {
		e.kind = buttons[b].down
	}
	return in.post(e)
}

func (in *input) scrollHere(ctx context.Context, dx, dy int) error {
	if err := in.begin(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	if err := in.checkAim(ctx); err != nil {
		return err
	}
	// A notch an event, because applications cap or accelerate large ones.
	for left := image.Pt(dx, dy); left != (image.Point{}); {
		notch := image.Pt(min(max(left.X, -1), 1), min(max(left.Y, -1), 1))
		left = left.Sub(notch)
		if err := errors.Join(in.post(event{kind: kCGEventScrollWheel, at: in.place(), wheel: notch.Mul(-linesPerNotch)}), pause(ctx, keyInterval)); err != nil {
			return err
		}
	}
	return nil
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
			err = errors.Join(err, in.button(platform.MouseButton(b), false, 1))
		}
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

func (in *input) Idle(context.Context) (time.Duration, error) { return 0, platform.ErrUnsupported }

func (in *input) Click(ctx context.Context, w platform.Window, at image.Point, button platform.MouseButton, clicks int) error {
	if err := in.Move(ctx, w, at); err != nil {
		return err
	}
	if err := in.buttonHere(ctx, button, true, clicks); err != nil {
		return err
	}
	return in.buttonHere(ctx, button, false, clicks)
}

func (in *input) Button(ctx context.Context, w platform.Window, at image.Point, button platform.MouseButton, down bool) error {
	if err := in.Move(ctx, w, at); err != nil {
		return err
	}
	return in.buttonHere(ctx, button, down, 1)
}

func (in *input) Scroll(ctx context.Context, w platform.Window, at image.Point, dx, dy int) error {
	if err := in.Move(ctx, w, at); err != nil {
		return err
	}
	return in.scrollHere(ctx, dx, dy)
}
