package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/control"
	"deskhand/internal/list"
	"deskhand/internal/wait"
	"deskhand/platform"
)

const (
	// manualTextLimit is how long one text of the owner's may take: a page of keys, in a slow application.
	manualTextLimit = 30 * time.Second
	// maxManualKeyed is the longest text, in characters, that goes as keys. It is more than any
	// password, so that none passes through the clipboard.
	maxManualKeyed = 256
	// copyLimit is how long a busy browser may take, from the key, to put something on the clipboard.
	copyLimit = 2 * time.Second
	// maxNotches is far more than one flick of a wheel.
	maxNotches = 50
)

// Manual delivers the owner's own input to a virtual desktop. None of it is judged or recorded.
type Manual struct {
	backend platform.Backend
	// clipboard is what that held before the owner came.
	clipboard string
	// copied is when they last pressed a key that copies.
	copied time.Time
}

// Manual begins the owner's use of the open desktop. It gives nil unless that is a virtual one.
func (e *Executor) Manual(ctx context.Context) *Manual {
	backend, err := e.opened()
	if err != nil || !backend.Private {
		return nil
	}
	text, _ := session.WithTimeout(ctx, backend.Clipboard.Read) // if unread, it is left empty
	return &Manual{backend: backend, clipboard: text}
}

// Release lets go of every button and key.
func (m *Manual) Release() error { return m.backend.Input.Release() }

// End puts back what was on the clipboard, so that the agent cannot read what the owner copied.
func (m *Manual) End(ctx context.Context) error {
	if err := wait.Sleep(ctx, copyLimit-time.Since(m.copied)); err != nil {
		return err
	}
	if now, err := session.WithTimeout(ctx, m.backend.Clipboard.Read); err == nil && now == m.clipboard {
		return nil
	}
	return session.DoWithTimeout(ctx, func(ctx context.Context) error { return m.backend.Clipboard.Write(ctx, m.clipboard) })
}

// Send delivers one input.
func (m *Manual) Send(ctx context.Context, in control.Input) error {
	switch in.Type {
	case control.ReleaseInput:
		return m.Release()
	case control.TextInput:
		ctx, cancel := context.WithTimeout(ctx, manualTextLimit)
		defer cancel()
		return m.text(ctx, in.Text)
	}
	var chord platform.Chord
	if in.Key != "" {
		var err error
		if chord, err = step.ParseChord(in.Key); err != nil {
			return errors.New("the desktop has no such key")
		}
	}
	return session.DoWithTimeout(ctx, func(ctx context.Context) error {
		screen, err := m.backend.Screen.Whole(ctx)
		switch {
		case err != nil:
			return err
		case in.Type == control.KeyInput:
			err := m.backend.Input.Press(ctx, screen, chord)
			if chord.Modifiers != 0 && slices.Contains([]platform.Key{"c", "x", platform.KeyInsert, platform.KeyDelete}, chord.Key) {
				m.copied = time.Now()
			}
			return err
		}
		return m.pointer(ctx, screen, in, chord.Modifiers)
	})
}

func (m *Manual) pointer(ctx context.Context, screen platform.Window, in control.Input, held platform.Modifiers) error {
	along := func(fraction float64, length int) int {
		return min(int(min(max(fraction, 0), 1)*float64(length)), length-1)
	}
	notches := func(n int) int { return min(max(n, -maxNotches), maxNotches) }
	input, at := m.backend.Input, image.Pt(along(in.X, screen.Bounds.Dx()), along(in.Y, screen.Bounds.Dy()))
	button := platform.MouseButton(in.Button)
	if button < platform.LeftButton || button > platform.RightButton {
		return fmt.Errorf("there is no button %d; they are 0 to 2", in.Button)
	}
	switch in.Type {
	case control.MoveInput:
		return input.Move(ctx, screen, at)
	case control.DownInput:
		return cmp.Or(input.Hold(ctx, held, true), input.Button(ctx, screen, at, button, true))
	case control.UpInput:
		return cmp.Or(input.Button(ctx, screen, at, button, false), m.Release())
	case control.WheelInput:
		return cmp.Or(input.Hold(ctx, held, true), input.Scroll(ctx, screen, at, notches(in.DX), notches(in.DY)), input.Hold(ctx, held, false))
	}
	return fmt.Errorf("there is no input of the type %.40q", in.Type)
}

// text pastes what has lines or tabs, which as keys would submit a form or leave its field.
func (m *Manual) text(ctx context.Context, text string) error {
	screen, err := m.backend.Screen.Whole(ctx)
	if err != nil {
		return err
	}
	windows, err := m.backend.Screen.Windows(ctx)
	if err != nil {
		return err
	}
	// A back end can ask a window whether it has read a key, but has to wait blindly for the whole screen.
	w, focused := list.First(windows, func(w platform.Window) bool { return w.Focused })
	if !focused {
		w = screen
	}
	if lines := strings.ContainsAny(text, "\r\n\t"); lines || utf8.RuneCountInString(text) > maxManualKeyed {
		if err := m.backend.Input.Paste(ctx, w, text); lines || !errors.Is(err, platform.ErrUnsupported) {
			return err
		}
	}
	sent, err := m.backend.Input.Type(ctx, w, text)
	if sent == 0 && errors.Is(err, platform.ErrInterrupted) { // a menu of the window manager's has the keyboard
		_, err = m.backend.Input.Type(ctx, screen, text)
	}
	return err
}
