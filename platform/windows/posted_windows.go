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

// Applications read modifiers from the keyboard's state, which a posted message cannot change.
var errForegroundOnly = fmt.Errorf("modifier keys and pasting are %w in the background; use foreground delivery", platform.ErrUnsupported)

// buttonMessages has each button's press; the release is the next message, and the double click the one after.
var buttonMessages = [...]struct {
	press uint32
	flag  uintptr
}{
	platform.LeftButton:   {win32.WM_LBUTTONDOWN, win32.MK_LBUTTON},
	platform.MiddleButton: {win32.WM_MBUTTONDOWN, win32.MK_MBUTTON},
	platform.RightButton:  {win32.WM_RBUTTONDOWN, win32.MK_RBUTTON},
}

// posted implements platform.Input with messages put straight into a window's queue.
type posted struct {
	foreground *input
	window     win32.HWND

	mu sync.Mutex
	// at is the pretended pointer, on the screen.
	at image.Point
	// grab gets every mouse message while buttons are down.
	grab    win32.HWND
	buttons uintptr
}

func pack(p image.Point) uintptr { return uintptr(uint16(p.X)) | uintptr(uint16(p.Y))<<16 }

func (p *posted) target() win32.HWND {
	if p.buttons != 0 {
		return p.grab
	}
	h := p.window
	for child := h.ChildAt(p.at); child != 0 && child != h; child = h.ChildAt(p.at) {
		h = child
	}
	return h
}

func (p *posted) mouse(to win32.HWND, message uint32) error {
	return to.Post(message, p.buttons, pack(p.at.Sub(to.Client().Min)))
}

func (p *posted) Pointer(_ context.Context, w platform.Window) (image.Point, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	origin, err := originOf(w)
	return p.at.Sub(origin), err
}

func (p *posted) Move(ctx context.Context, w platform.Window, to image.Point) error {
	origin, err := originOf(w)
	if err = errors.Join(ctx.Err(), err); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.at = to.Add(origin)
	return p.mouse(p.target(), win32.WM_MOUSEMOVE)
}

func (p *posted) Click(ctx context.Context, w platform.Window, at image.Point, b platform.MouseButton, clicks int) error {
	if err := p.button(ctx, w, at, b, true, clicks); err != nil {
		return err
	}
	return p.button(context.WithoutCancel(ctx), w, at, b, false, clicks)
}

func (p *posted) Button(ctx context.Context, w platform.Window, at image.Point, b platform.MouseButton, down bool) error {
	return p.button(ctx, w, at, b, down, 1)
}

func (p *posted) button(ctx context.Context, w platform.Window, at image.Point, b platform.MouseButton, down bool, clicks int) error {
	if err := p.Move(ctx, w, at); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.grab = p.target()
	message := buttonMessages[b].press
	if !down {
		p.buttons &^= buttonMessages[b].flag
		return p.mouse(p.grab, message+1)
	}
	if !p.at.In(p.window.Client()) {
		return fmt.Errorf("clicking a menu is %w in the background; use foreground delivery", platform.ErrUnsupported)
	}
	if p.buttons |= buttonMessages[b].flag; clicks == 2 {
		message += 2
	}
	return p.mouse(p.grab, message)
}

func (p *posted) Scroll(ctx context.Context, w platform.Window, at image.Point, dx, dy int) error {
	if err := p.Move(ctx, w, at); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return notches(dx, dy, func(horizontal bool, step int) error {
		message := uint32(win32.WM_MOUSEWHEEL)
		if horizontal {
			message = win32.WM_MOUSEHWHEEL
		}
		return p.target().Post(message, pack(image.Pt(0, step)), pack(p.at))
	})
}

func (p *posted) Hold(_ context.Context, m platform.Modifiers, down bool) error {
	if down && m != 0 {
		return errForegroundOnly
	}
	return nil
}

func (p *posted) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	if c.Modifiers != 0 {
		return errForegroundOnly
	}
	if key, named := namedKey(c.Key); named {
		return p.post(tap(key))
	}
	_, err := p.Type(ctx, w, string(c.Key))
	return err
}

func (p *posted) Type(ctx context.Context, _ platform.Window, text string) (sent int, err error) {
	for sent < len(text) {
		if err := ctx.Err(); err != nil {
			return sent, err
		}
		r, size := platform.NextKey(text[sent:])
		// Enter's character would be made from its key later than the characters posted after it.
		events := character(r)
		switch r {
		case '\n':
			events = []win32.KeyEvent{{Char: '\r'}}
		case '\t':
			events = []win32.KeyEvent{{Char: '\t'}}
		}
		if err := p.post(events); err != nil {
			return sent, err
		}
		sent += size
	}
	return sent, nil
}

// post sends keys to the focused control, the same one that the guards were shown.
func (p *posted) post(events []win32.KeyEvent) error {
	to := p.window.ThreadInfo().HwndFocus
	if to.Ancestor(win32.GA_ROOT) != p.window {
		return fmt.Errorf("keys are %w for a window in which nothing has the focus; name the field, or use foreground delivery", platform.ErrUnsupported)
	}
	// The parts of a key message's lParam.
	const once, isExtended, isRelease = 1, 1 << 24, 3 << 30
	for _, s := range events {
		details := once | uintptr(to.Layout().ScanCode(s.Key))<<16
		if extended(s.Key) {
			details |= isExtended
		}
		var err error
		switch {
		case s.Key != 0 && s.Up:
			err = to.Post(win32.WM_KEYUP, uintptr(s.Key), details|isRelease)
		case s.Key != 0:
			err = to.Post(win32.WM_KEYDOWN, uintptr(s.Key), details)
		case !s.Up:
			err = to.Post(win32.WM_CHAR, uintptr(s.Char), once)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *posted) Paste(context.Context, platform.Window, string) error { return errForegroundOnly }

func (p *posted) Release() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	for _, b := range buttonMessages {
		if p.buttons&b.flag != 0 {
			p.buttons &^= b.flag
			err = errors.Join(err, p.mouse(p.grab, b.press+1))
		}
	}
	return err
}

func (p *posted) Background(platform.Window) (platform.Input, error) { return p, nil }

func (p *posted) Idle(ctx context.Context) (time.Duration, error) { return p.foreground.Idle(ctx) }

func (p *posted) KeyDown(context.Context, platform.Window, platform.Chord) error {
	return errForegroundOnly
}
