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

// beginKeys is begin for key events. Those that are posted to a process go to its key window,
// which need not be the one that the guards have judged.
func (in *input) beginKeys(ctx context.Context) error {
	if in.target != nil {
		f, err := in.find(ctx, *in.target)
		if err != nil {
			return err
		}
		f.end()
		if !f.w.key || f.err != nil {
			return fmt.Errorf("%w: in the background, keys reach only the window that %s last had in front", platform.ErrUnsupported, f.w.App)
		}
	}
	return in.begin(ctx)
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

func (in *input) Press(ctx context.Context, _ platform.Window, c platform.Chord) error {
	if err := in.beginKeys(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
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

func (in *input) typeAll(ctx context.Context, _ platform.Window, text string) error {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return fmt.Errorf("%w: the control character %U cannot be typed", platform.ErrUnsupported, r)
		}
	}
	if err := in.beginKeys(ctx); err != nil {
		return err
	}
	defer in.mu.Unlock()
	// An input method works only in the active application.
	layout, composing := in.keymap(), in.target == nil && in.sys.composing()
	for text != "" {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			end = len(text)
		}
		run := text[:max(end, 1)]
		text = text[len(run):]
		var err error
		if composing && end > 0 {
			err = in.paste(ctx, run) // as keys, "nihao" would become something else
		} else {
			err = in.typeKeys(ctx, layout, run)
		}
		if err != nil {
			return errors.Join(err, in.hold(0))
		}
	}
	return in.hold(0)
}

// typeKeys names the character in each event, so that it arrives whatever the layout. The key
// is the real one where there is one, for applications that look only at that.
func (in *input) typeKeys(ctx context.Context, layout keymap, text string) error {
	for _, r := range text {
		key, _ := layout.find(r, plainLayers)
		character := string(r)
		switch r {
		case '\n':
			key, character = namedKeys[platform.KeyEnter], ""
		case '\t':
			key, character = namedKeys[platform.KeyTab], ""
		}
		// The rest of a long text must not go to a lock screen.
		if err := in.need(accessibilityPermission); err != nil {
			return err
		}
		if err := errors.Join(in.tap(key, character), pause(ctx, keyInterval)); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) Type(ctx context.Context, w platform.Window, text string) (int, error) {
	if err := in.typeAll(ctx, w, text); err != nil {
		return 0, err
	}
	return len(text), nil
}
