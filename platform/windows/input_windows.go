package windows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/platform"
	"deskhand/platform/idle"
	"deskhand/platform/windows/win32"
)

// keyGap paces typing. Editors that read the character when they get round to a key, and
// not when it was sent, repeat the last one if they are flooded.
const keyGap = 2 * time.Millisecond

// activity is told of all input that this process injects.
var activity = idle.Tracker{System: win32.IdleTime}

func sendMouse(events ...win32.MOUSEINPUT) error {
	return activity.Inject(func() error { return win32.SendMouse(events...) })
}

// input implements platform.Input with SendInput.
type input struct {
	clipboard *clipboard
	screen    *screen

	mu        sync.Mutex
	modifiers platform.Modifiers
	// releases holds, for each button that is down, the event that lets it go where it was pressed.
	releases [3]win32.MOUSEINPUT
	released time.Time

	// holding is taken to press or release chord, and never with mu, which its repeats take.
	holding sync.Mutex
	chord   atomic.Pointer[heldChord]
}

func (in *input) Idle(ctx context.Context) (time.Duration, error) {
	in.mu.Lock()
	held := in.modifiers != 0 || in.chord.Load() != nil
	in.mu.Unlock()
	const lastKey = 0xDF // the rest are of input methods and old terminals, and some never go up
	keyDown := false
	for key := uint16(win32.VK_BACK); key <= lastKey && !held && !keyDown; key++ {
		keyDown = win32.KeyDown(key)
	}
	return activity.Idle(keyDown || in.othersHold()), ctx.Err()
}

// othersHold reports whether a mouse button is down that is not ours.
func (in *input) othersHold() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.releases == [3]win32.MOUSEINPUT{} && time.Since(in.released) > idle.Slack &&
		slices.ContainsFunc([]uint16{win32.VK_LBUTTON, win32.VK_RBUTTON, win32.VK_MBUTTON}, win32.KeyDown)
}

func (in *input) checkButtons() error {
	if in.othersHold() && activity.Idle(true) == 0 {
		return fmt.Errorf("%w: somebody is holding a mouse button", platform.ErrInterrupted)
	}
	return nil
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
	err = sendMouse(mouseAt(p, 0))
	if now, _ := win32.CursorPos(); err == nil && now != p { // monitors of different DPI round differently
		return activity.Inject(func() error { return win32.SetCursorPos(p) })
	}
	return err
}

// mouseAt gives an event that carries its own place, so that a person's move cannot displace it.
func mouseAt(p image.Point, flags uint32) win32.MOUSEINPUT {
	all := win32.VirtualScreen()
	return win32.MOUSEINPUT{
		Dx: normalized(p.X-all.Min.X, all.Dx()), Dy: normalized(p.Y-all.Min.Y, all.Dy()),
		DwFlags: flags | win32.MOUSEEVENTF_MOVE | win32.MOUSEEVENTF_ABSOLUTE | win32.MOUSEEVENTF_VIRTUALDESK,
	}
}

// aim gives p's place on the screen, unless a press there would not reach w.
func (in *input) aim(ctx context.Context, w platform.Window, p image.Point) (image.Point, error) {
	origin, err := originOf(w)
	at := p.Add(origin)
	if err := cmp.Or(ctx.Err(), err, checkReach(topLevelAt(at)), in.checkButtons()); err != nil {
		return at, err
	}
	if under := topLevelAt(at); w.ID != platform.WholeScreen && under != win32.HWND(w.ID) && in.screen.stack().idOf(under) != w.ID {
		return at, fmt.Errorf("%w: another window is in the way", platform.ErrInterrupted)
	}
	return at, nil
}

func buttonFlags(b platform.MouseButton) (press, release uint32) {
	flags := [...][2]uint32{
		platform.LeftButton:   {win32.MOUSEEVENTF_LEFTDOWN, win32.MOUSEEVENTF_LEFTUP},
		platform.MiddleButton: {win32.MOUSEEVENTF_MIDDLEDOWN, win32.MOUSEEVENTF_MIDDLEUP},
		platform.RightButton:  {win32.MOUSEEVENTF_RIGHTDOWN, win32.MOUSEEVENTF_RIGHTUP},
	}
	// SendInput speaks of physical buttons, which a left-handed user has swapped.
	if win32.Metric(win32.SM_SWAPBUTTON) != 0 {
		flags[platform.LeftButton], flags[platform.RightButton] = flags[platform.RightButton], flags[platform.LeftButton]
	}
	return flags[b][0], flags[b][1]
}

func (in *input) Click(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, _ int) error {
	at, err := in.aim(ctx, w, p)
	if err != nil {
		return err
	}
	press, release := buttonFlags(b)
	in.noteButton(b, win32.MOUSEINPUT{})
	return sendMouse(mouseAt(at, press), mouseAt(at, release))
}

func (in *input) Button(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, down bool) error {
	press, release := buttonFlags(b)
	if !down {
		in.noteButton(b, win32.MOUSEINPUT{})
		// The window may have gone, or be the very thing that was dragged.
		return sendMouse(mouseAt(p.Add(w.Bounds.Min).Add(win32.VirtualScreen().Min), release))
	}
	at, err := in.aim(ctx, w, p)
	if err != nil {
		return err
	}
	in.noteButton(b, mouseAt(at, release))
	return sendMouse(mouseAt(at, press))
}

// noteButton records the release that a button is owed, or that it is owed none.
func (in *input) noteButton(b platform.MouseButton, release win32.MOUSEINPUT) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.releases[b], in.released = release, time.Now()
}

// notches calls send once a notch, with the wheel's signed step. Windows counts up as positive.
func notches(dx, dy int, send func(horizontal bool, step int) error) error {
	for axis, count := range [...]int{-dy, dx} {
		step := win32.WHEEL_DELTA
		if count < 0 {
			count, step = -count, -step
		}
		for range count {
			if err := send(axis == 1, step); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *input) Scroll(ctx context.Context, w platform.Window, p image.Point, dx, dy int) error {
	return notches(dx, dy, func(horizontal bool, step int) error {
		at, err := in.aim(ctx, w, p)
		if err != nil {
			return err
		}
		wheel := win32.MOUSEINPUT{DwFlags: win32.MOUSEEVENTF_WHEEL, MouseData: uint32(step)}
		if horizontal {
			wheel.DwFlags = win32.MOUSEEVENTF_HWHEEL
		}
		return sendMouse(mouseAt(at, 0), wheel)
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

func send(keys []win32.KeyEvent) error {
	if len(keys) == 0 {
		return nil
	}
	layout := focusOf(win32.Foreground()).Layout()
	events := make([]win32.KEYBDINPUT, len(keys))
	for i, s := range keys {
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
	return activity.Inject(func() error { return win32.SendKeys(events) })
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

// checkKeyboard gives an error unless the next key would reach w.
func (in *input) checkKeyboard(ctx context.Context, w platform.Window) error {
	front := win32.Foreground()
	if err := cmp.Or(ctx.Err(), checkReach(front), in.checkButtons()); err != nil {
		return err
	}
	if w.ID == platform.WholeScreen || front == win32.HWND(w.ID) || in.screen.stack().idOf(front) == w.ID {
		return nil
	}
	// A menu that belongs to no window gets the keys of its thread.
	menuThread, _ := win32.HWND(w.ID).Creator()
	if frontThread, _ := front.Creator(); w.Kind == platform.PopupWindow && front != 0 && menuThread == frontThread {
		return nil
	}
	return fmt.Errorf("%w: another window has the keyboard", platform.ErrInterrupted)
}

func (in *input) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	if err := in.checkKeyboard(ctx, w); err != nil {
		return err
	}
	k := currentKeyboard()
	keys, err := k.chord(c)
	if err != nil {
		return err
	}
	return send(k.unheld(keys))
}

func (in *input) Type(ctx context.Context, w platform.Window, text string) (sent int, err error) {
	// A paste keeps its place among the keys before and after it, which a message to the control would not.
	// A field of one line keeps its keys, since it may be getting a secret.
	if focus := focusOf(win32.Foreground()); text != "" && garblesKeys(focus.Class()) && focus.Long(win32.GWL_STYLE)&(win32.ES_MULTILINE|win32.ES_PASSWORD) == win32.ES_MULTILINE {
		if err := in.Paste(ctx, w, text); err != nil {
			return 0, err
		}
		return len(text), nil
	}
	for sent < len(text) {
		r, size := platform.NextKey(text[sent:])
		keys := currentKeyboard().unheld(character(r))
		if err := in.checkKeyboard(ctx, w); err != nil {
			return sent, err
		}
		if err := send(keys); err != nil {
			return sent, err
		}
		sent += size
		time.Sleep(keyGap)
	}
	return sent, nil
}

func (in *input) Paste(ctx context.Context, w platform.Window, text string) error {
	if err := in.checkKeyboard(ctx, w); err != nil {
		return err
	}
	return in.clipboard.lend(ctx, text, func() error {
		return in.Press(ctx, w, platform.Chord{Modifiers: platform.Ctrl, Key: "v"})
	})
}

func (in *input) Release() error {
	err := in.letChordGo()
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, event := range in.releases {
		if event.DwFlags != 0 {
			err = errors.Join(err, sendMouse(event))
		}
	}
	// What could not be let go, as on the secure desktop, is tried again next time.
	if err = errors.Join(err, send(letGo(keysOf(in.modifiers)))); err == nil {
		in.releases, in.released, in.modifiers = [3]win32.MOUSEINPUT{}, time.Now(), 0
	}
	return err
}

func (in *input) Background(w platform.Window) (platform.Input, error) {
	h, err := manageable(w)
	if err != nil {
		return nil, err
	}
	return &posted{foreground: in, window: h, at: contentOf(h).Min}, nil
}
