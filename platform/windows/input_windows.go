package windows

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// keyGap paces typing. Editors that read the character when they get round to a key, and
// not when it was sent, repeat the last one if they are flooded.
const keyGap = 2 * time.Millisecond

// input implements platform.Input with SendInput.
type input struct {
	clipboard *clipboard

	mu        sync.Mutex
	modifiers platform.Modifiers
	// releases holds, for each button that is down, the event that lets it go.
	releases [3]uint32
}

func (in *input) Pointer(_ context.Context, w platform.Window) (image.Point, error) {
	origin, err := originOf(w)
	if err != nil {
		return origin, err
	}
	p, err := win32.CursorPos()
	return p.Sub(origin), err
}

func (in *input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	origin, err := originOf(w)
	if err = errors.Join(ctx.Err(), err, checkDesktop()); err != nil {
		return err
	}
	p = p.Add(origin)
	all := win32.VirtualScreen()
	err = win32.SendMouse(win32.MOUSEINPUT{
		Dx: normalized(p.X-all.Min.X, all.Dx()), Dy: normalized(p.Y-all.Min.Y, all.Dy()),
		DwFlags: win32.MOUSEEVENTF_MOVE | win32.MOUSEEVENTF_ABSOLUTE | win32.MOUSEEVENTF_VIRTUALDESK,
	})
	if now, _ := win32.CursorPos(); err == nil && now != p { // monitors of different DPI round differently
		return win32.SetCursorPos(p)
	}
	return err
}

// checkPointer refuses an event that the window under the pointer would not get.
func checkPointer(ctx context.Context) error {
	p, _ := win32.CursorPos() // fails on the secure desktop, which checkReach names
	return errors.Join(ctx.Err(), checkReach(topLevelAt(p)))
}

func (in *input) buttonHere(ctx context.Context, b platform.MouseButton, down bool, _ int) error {
	events := [...][2]uint32{
		platform.LeftButton:   {win32.MOUSEEVENTF_LEFTDOWN, win32.MOUSEEVENTF_LEFTUP},
		platform.MiddleButton: {win32.MOUSEEVENTF_MIDDLEDOWN, win32.MOUSEEVENTF_MIDDLEUP},
		platform.RightButton:  {win32.MOUSEEVENTF_RIGHTDOWN, win32.MOUSEEVENTF_RIGHTUP},
	}
	// SendInput speaks of physical buttons, which a left-handed user has swapped.
	if win32.Metric(win32.SM_SWAPBUTTON) != 0 {
		events[platform.LeftButton], events[platform.RightButton] = events[platform.RightButton], events[platform.LeftButton]
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if !down {
		in.releases[b] = 0
		return win32.SendMouse(win32.MOUSEINPUT{DwFlags: events[b][1]})
	}
	if err := checkPointer(ctx); err != nil {
		return err
	}
	in.releases[b] = events[b][1]
	return win32.SendMouse(win32.MOUSEINPUT{DwFlags: events[b][0]})
}

// notches calls turn once a notch, with the wheel's signed step. Windows counts up as positive.
func notches(dx, dy int, turn func(horizontal bool, step int) error) error {
	for axis, count := range [...]int{-dy, dx} {
		step := win32.WHEEL_DELTA
		if count < 0 {
			count, step = -count, -step
		}
		for range count {
			if err := turn(axis == 1, step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *input) scrollHere(ctx context.Context, dx, dy int) error {
	if err := checkPointer(ctx); err != nil {
		return err
	}
	return notches(dx, dy, func(horizontal bool, step int) error {
		event := win32.MOUSEINPUT{DwFlags: win32.MOUSEEVENTF_WHEEL, MouseData: uint32(step)}
		if horizontal {
			event.DwFlags = win32.MOUSEEVENTF_HWHEEL
		}
		return win32.SendMouse(event)
	})
}

// focusOf is the window that gets h's keys. In a Store app or a console it is on another thread.
func focusOf(h win32.HWND) win32.HWND {
	if focus := h.ThreadInfo().HwndFocus; focus != 0 {
		return focus
	}
	return h
}

func currentKeyboard() keyboard {
	k := keyboard{keyFor: focusOf(win32.Foreground()).Layout().KeyFor, capsLock: win32.KeyToggled(win32.VK_CAPITAL)}
	for _, pair := range modifierKeys {
		for _, key := range pair {
			if win32.KeyDown(key) {
				k.held = append(k.held, key)
			}
		}
	}
	return k
}

func send(strokes []win32.Stroke) error {
	if len(strokes) == 0 {
		return nil
	}
	layout := focusOf(win32.Foreground()).Layout()
	events := make([]win32.KEYBDINPUT, len(strokes))
	for i, s := range strokes {
		e := win32.KEYBDINPUT{WScan: s.Char, DwFlags: win32.KEYEVENTF_UNICODE}
		if s.Key != 0 {
			e = win32.KEYBDINPUT{WVk: s.Key, WScan: layout.ScanCode(s.Key)}
		}
		if extended(s.Key) {
			e.DwFlags |= win32.KEYEVENTF_EXTENDEDKEY
		}
		if s.Up {
			e.DwFlags |= win32.KEYEVENTF_KEYUP
		}
		events[i] = e
	}
	return win32.SendKeys(events)
}

func (in *input) Hold(ctx context.Context, m platform.Modifiers, press bool) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !press {
		in.modifiers &^= m
		return send(letGo(keysOf(m)))
	}
	if err := errors.Join(ctx.Err(), checkDesktop()); err != nil {
		return err
	}
	in.modifiers |= m
	return send(down(keysOf(m)...))
}

func (in *input) Press(ctx context.Context, _ platform.Window, c platform.Chord) error {
	if err := errors.Join(ctx.Err(), checkReach(win32.Foreground())); err != nil {
		return err
	}
	k := currentKeyboard()
	strokes, err := k.chord(c)
	if err != nil {
		return err
	}
	return send(k.unheld(strokes))
}

func (in *input) typeAll(ctx context.Context, _ platform.Window, text string) error {
	if err := checkReach(win32.Foreground()); err != nil {
		return err
	}
	_, target := win32.Foreground().Creator()
	for typed, r := range []rune(unixLines(text)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		// No window is in front for a moment while one of its dialogs opens.
		if _, now := win32.Foreground().Creator(); now != target && now != 0 {
			return fmt.Errorf("the window was %w by another application after %d characters; observe it again", platform.ErrCovered, typed)
		}
		if err := send(currentKeyboard().unheld(character(r))); err != nil {
			return err
		}
		time.Sleep(keyGap)
	}
	return nil
}

func (in *input) Paste(ctx context.Context, w platform.Window, text string) error {
	if err := checkReach(win32.Foreground()); err != nil {
		return err
	}
	return in.clipboard.lend(ctx, text, func() error {
		return in.Press(ctx, w, platform.Chord{Modifiers: platform.Ctrl, Key: "v"})
	})
}

func (in *input) Release() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	var err error
	for _, event := range in.releases {
		if event != 0 {
			err = errors.Join(err, win32.SendMouse(win32.MOUSEINPUT{DwFlags: event}))
		}
	}
	// What could not be let go, as on the secure desktop, is tried again next time.
	if err = errors.Join(err, send(letGo(keysOf(in.modifiers)))); err == nil {
		in.releases, in.modifiers = [3]uint32{}, 0
	}
	return err
}

func (in *input) Background(w platform.Window) (platform.Input, error) {
	h, err := manageable(w)
	if err != nil {
		return nil, err
	}
	return &posted{window: h, at: contentOf(h).Min}, nil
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

func (in *input) Type(ctx context.Context, w platform.Window, text string) (int, error) {
	if err := in.typeAll(ctx, w, text); err != nil {
		return 0, err
	}
	return len(text), nil
}
