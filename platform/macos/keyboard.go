//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"deskhand/platform"
)

// keyInterval paces events, which the window server drops when they come in a flood.
const keyInterval = 3 * time.Millisecond

// checkKeyboard gives an error unless the next key would reach w.
func (in *input) checkKeyboard(ctx context.Context, w platform.Window) error {
	// The rest of a long text must not go to a lock screen.
	if err := errors.Join(ctx.Err(), in.need(accessibilityPermission)); err != nil {
		return err
	}
	if in.target == nil && in.othersHold() && in.activity.Idle(true) == 0 {
		return fmt.Errorf("%w: somebody is holding a mouse button", platform.ErrInterrupted)
	}
	if w.ID == platform.WholeScreen {
		return nil
	}
	f, err := in.find(ctx, w)
	if err != nil {
		return err
	}
	f.end()
	switch {
	case in.target != nil && (!f.w.key || f.err != nil):
		// Keys that are posted to a process go to its key window.
		return fmt.Errorf("%w: in the background, keys reach only the window that %s last had in front", platform.ErrUnsupported, f.w.App)
	case in.target != nil, len(f.w.menuAreas()) > 0: // an open menu takes the keys, whichever application is active
		return nil
	case !f.w.key || in.activeApp(ctx) != w.PID:
		return fmt.Errorf("%w: another window has the keyboard", platform.ErrInterrupted)
	}
	return nil
}

// tap presses and releases a key with exactly the modifiers of its flags, which it leaves down.
func (in *input) tap(key keystroke, text string) error {
	if err := in.hold(modifiersOf(key.flags)); err != nil {
		return err
	}
	units := utf16.Encode([]rune(text))
	// The release goes without the Fn flag, which would otherwise stay set for the session.
	return errors.Join(
		in.post(event{kind: kCGEventKeyDown, key: key.code, flags: key.flags, text: units}),
		in.post(event{kind: kCGEventKeyUp, key: key.code, text: units}))
}

func (in *input) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if err := in.checkKeyboard(ctx, w); err != nil {
		return err
	}
	return in.press(c)
}

func (in *input) press(c platform.Chord) error {
	if c.Key == "" {
		return errors.Join(in.hold(0), in.hold(c.Modifiers), in.hold(0))
	}
	key, text, err := in.resolve(c)
	if err != nil {
		return err
	}
	key.flags |= flagsOf(c.Modifiers)
	return errors.Join(in.tap(key, text), in.hold(0))
}

func (in *input) Type(ctx context.Context, w platform.Window, text string) (sent int, err error) {
	for _, r := range text {
		if unicode.IsControl(r) && !strings.ContainsRune(keyCharacters, r) {
			return 0, fmt.Errorf("%w: the control character %U cannot be typed", platform.ErrUnsupported, r)
		}
	}
	if err := in.begin(ctx); err != nil {
		return 0, err
	}
	defer in.mu.Unlock()
	defer func() { err = errors.Join(err, in.hold(0)) }()
	// An input method works only in the active application.
	layout, composing := in.keymap(), in.target == nil && in.sys.composing()
	for sent < len(text) {
		began := time.Now()
		if err := in.checkKeyboard(ctx, w); err != nil {
			return sent, err
		}
		r, size := platform.NextKey(text[sent:])
		if composing && !strings.ContainsRune(keyCharacters, r) {
			size = strings.IndexAny(text[sent:]+"\n", keyCharacters)
			err = in.paste(ctx, text[sent:][:size]) // as keys, "nihao" would become something else
		} else {
			err = in.typeKey(layout, r)
		}
		if err != nil {
			return sent, err
		}
		sent += size
		time.Sleep(keyInterval - time.Since(began))
	}
	return sent, nil
}

// keyCharacters are the control characters that have a key.
const keyCharacters = "\r\n\t"

// typeKey names the character in the event, so that it arrives whatever the layout. The key is
// the real one where there is one, for applications that look only at that.
func (in *input) typeKey(layout keymap, r rune) error {
	switch r {
	case '\n':
		return in.tap(namedKeys[platform.KeyEnter], "")
	case '\t':
		return in.tap(namedKeys[platform.KeyTab], "")
	}
	key, _ := layout.find(r, plainLayers)
	return in.tap(key, string(r))
}

// KeyDown sends no repeats, which on macOS only a keyboard makes.
func (in *input) KeyDown(ctx context.Context, w platform.Window, c platform.Chord) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if err := in.checkKeyboard(ctx, w); err != nil {
		return err
	}
	if c.Key == "" {
		return in.hold(c.Modifiers)
	}
	key, text, err := in.resolve(c)
	if err != nil {
		return err
	}
	in.heldKey = &key.code
	return errors.Join(in.hold(c.Modifiers|modifiersOf(key.flags)), in.post(event{kind: kCGEventKeyDown, key: key.code, flags: key.flags, text: utf16.Encode([]rune(text))}))
}
