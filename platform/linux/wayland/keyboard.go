//go:build linux

package wayland

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/linux/process"
)

// carefulKeys is how many keys of a text each wait until the one before has been read, so that a
// dialog which the application opens gets none of them. After that, each word does.
const carefulKeys = 100

// keyTarget gives the window that keys would reach, if that is w. It is nil on a bare desktop.
func (in *input) keyTarget(s scene, f *surface) (*surface, error) {
	now := s.focused()
	switch {
	case s.Blocked:
		return nil, errBlocked
	case f != nil && now != f:
		return nil, fmt.Errorf("%w: another window has the keyboard", platform.ErrInterrupted)
	case s.Pressed && len(in.held) == 0 && s.IdleMs < float64(readLimit.Milliseconds()):
		return nil, fmt.Errorf("%w: a person is holding a key or button", platform.ErrInterrupted)
	}
	return now, guardable(now)
}

// heldKeys gives the keys that are down, which must be out of the way of others.
func (in *input) heldKeys() []event {
	return slices.DeleteFunc(slices.Clone(in.held), func(e event) bool { return e.Verb != keyEvent })
}

// tap presses keys and lets them go.
func (in *input) tap(ctx context.Context, presses []event) error {
	held := in.heldKeys()
	return in.deliver(ctx, slices.Concat(undone(held), presses, undone(presses), held)...)
}

func (in *input) Hold(ctx context.Context, m platform.Modifiers, down bool) error {
	return in.with(ctx, platform.Window{}, func(s scene, _ *surface) error {
		keys, err := in.layout(ctx, s, "")
		if err != nil {
			return err
		}
		presses := slices.DeleteFunc(keys.modifiers(m), func(e event) bool { return slices.Contains(in.held, e) == down })
		switch {
		case !down:
			return in.deliver(ctx, undone(presses)...)
		case s.Blocked:
			return errBlocked
		}
		return in.deliver(ctx, presses...)
	})
}

// chord runs send on the presses that make c, if w has the keyboard.
func (in *input) chord(ctx context.Context, w platform.Window, c platform.Chord, send func(scene, []event) error) error {
	return in.with(ctx, w, func(s scene, f *surface) error {
		to, err := in.keyTarget(s, f)
		leavesShell := to != nil && to.Role == shellRole && c == platform.Chord{Key: platform.KeyEscape}
		if err != nil && !leavesShell {
			return err
		}
		character := ""
		if utf8.RuneCountInString(string(c.Key)) == 1 {
			character = string(c.Key)
		}
		keys, err := in.layout(ctx, s, character)
		if err != nil {
			return err
		}
		presses, found := keys.chord(c)
		switch {
		case found:
			return send(s, presses)
		case character != "" && c.Modifiers&^platform.Shift == 0:
			if c.Modifiers != 0 {
				character = strings.ToUpper(character)
			}
			return in.insert(ctx, w, to, character)
		}
		return fmt.Errorf("the key %q is %w: the keyboard layout lacks it", c.Key, platform.ErrUnsupported)
	})
}

func (in *input) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	return in.chord(ctx, w, c, func(_ scene, presses []event) error { return in.tap(ctx, presses) })
}

func (in *input) KeyDown(ctx context.Context, w platform.Window, c platform.Chord) error {
	return in.chord(ctx, w, c, func(s scene, presses []event) error {
		in.repeatingAt = s.Pointer
		return in.deliver(ctx, append(undone(in.heldKeys()), presses...)...)
	})
}

func (in *input) Type(ctx context.Context, w platform.Window, text string) (sent int, err error) {
	if i := strings.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\r\n\t", r) }); i >= 0 {
		r, _ := utf8.DecodeRuneInString(text[i:])
		return 0, fmt.Errorf("the control character %U cannot be typed; press it as a key", r)
	}
	err = in.with(ctx, w, func(s scene, f *surface) error {
		to, err := in.keyTarget(s, f)
		if err != nil {
			return err
		}
		keys, err := in.layout(ctx, s, text)
		for count := 0; err == nil && sent < len(text); count++ {
			r, size := platform.NextKey(text[sent:])
			presses, found := keys.character(r)
			if count > 0 {
				s, err = in.recheck(ctx, w, to, count < carefulKeys || unicode.IsSpace(r) || !found)
			}
			if err == nil && !found {
				keys, err = in.layout(ctx, s, text[sent:])
				presses, found = keys.character(r)
			}
			if err != nil {
				return err
			}
			if found {
				err = in.tap(ctx, presses)
			} else {
				size = keys.untypable(text[sent:])
				err = in.insert(ctx, w, to, text[sent:sent+size])
			}
			if err == nil {
				sent += size
			}
		}
		return err
	})
	return sent, err
}

// recheck makes sure that keys still go to the same window. With wait, that is once it has read those so far.
func (in *input) recheck(ctx context.Context, w platform.Window, to *surface, wait bool) (scene, error) {
	if wait && to != nil {
		if err := awaitRead(ctx, to, readLimit); err != nil {
			return scene{}, err
		}
	}
	s, err := in.scene(ctx)
	if err != nil {
		return s, err
	}
	var f *surface
	if to != nil {
		if f = s.find(to.ID); f == nil && w.ID != platform.WholeScreen {
			return s, fmt.Errorf("%w: the window has closed", platform.ErrInterrupted)
		}
	}
	_, err = in.keyTarget(s, f)
	return s, err
}

// insert delivers text that has no keys, as an input method would, or else through the clipboard.
func (in *input) insert(ctx context.Context, w platform.Window, to *surface, text string) error {
	if to == nil {
		return fmt.Errorf("%w: no window has the keyboard", platform.ErrInterrupted)
	}
	// A toolkit takes an input method's text at once, ahead of keys that wait in its queue.
	if _, err := in.recheck(ctx, w, to, true); err != nil {
		return err
	}
	// A Wayland message holds 4,096 bytes.
	const maxCommit = 4000
	if !to.X11 && len(text) <= maxCommit {
		if done, err := in.commit(ctx, text); err != nil {
			return err
		} else if done {
			return awaitRead(ctx, to, readLimit)
		}
	}
	err := in.paste(ctx, w, to, text)
	if errors.Is(err, platform.ErrUnsupported) {
		return fmt.Errorf("the keyboard layout lacks some of the text, and %w", err)
	}
	return err
}

func (in *input) Paste(ctx context.Context, w platform.Window, text string) error {
	return in.with(ctx, w, func(s scene, f *surface) error {
		to, err := in.keyTarget(s, f)
		if err != nil || text == "" {
			return err
		}
		if to == nil {
			return fmt.Errorf("%w: no window has the keyboard", platform.ErrInterrupted)
		}
		return in.paste(ctx, w, to, text)
	})
}

func (in *input) paste(ctx context.Context, w platform.Window, to *surface, text string) error {
	// A frozen application would find the old content by the time it read the key.
	if err := awaitRead(ctx, to, syncLimit); err != nil {
		return err
	}
	chord := platform.Chord{Modifiers: platform.Ctrl, Key: "v"}
	if app, aliases := to.names(); process.IsTerminal(platform.Window{App: app, Aliases: aliases}) {
		chord.Modifiers |= platform.Shift
	}
	return in.clipboard.lend(ctx, text, func() error { return awaitRead(ctx, to, readLimit) }, func() error {
		s, err := in.recheck(ctx, w, to, false)
		if err != nil {
			return err
		}
		keys, err := in.layout(ctx, s, "")
		if err != nil {
			return err
		}
		presses, _ := keys.chord(chord) // a letter always has a key
		return in.tap(ctx, presses)
	})
}
