package desktop

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/platform"
)

// A field for a code or a card number may pass the focus on by itself once it is full. The
// keys that follow would then reach a password field, or press a button, with no verdict.

// echoPoll is how often a browser's field is read while its keys are on their way: twice a frame.
const echoPoll = 8 * time.Millisecond

// sendKeys types text, and stops short where the focus has moved on.
func (ty *typing) sendKeys(ctx context.Context, h hands, s *scene, f focus, text string) error {
	if !isField(f.Element) || hasRole(platform.Terminal, platform.Document)(f.Element) || f.State.Has(platform.Multiline|platform.Paragraph) {
		_, err := h.input.Type(ctx, s.window, text)
		return err
	}
	// Looking takes time, so it is done only before a key that could do harm: any, or just a space.
	nearPassword := slices.ContainsFunc(s.Elements, func(e platform.Element) bool {
		return e.Role == platform.Password && s.inPage(e) == s.inPage(f.Element)
	})
	patience := focusLimit
	for field := f.Element; text != ""; {
		_, n := utf8.DecodeRuneInString(text)
		if !nearPassword {
			word, _, _ := strings.Cut(text[n:], " ")
			n += len(word)
		}
		if _, err := h.input.Type(ctx, s.window, text[:n]); err != nil || n == len(text) {
			return err
		}
		if echoed, err := ty.awaitEcho(ctx, s, field, text[:n], patience); err != nil {
			return err
		} else if !echoed {
			patience = 2 * s.Lag // the field filters or rewrites its text, and will again
		}
		// Read again: the focus may have moved between the two requests that showed the echo.
		now, err := ty.focusIn(ctx, s)
		if err != nil {
			return err
		}
		text, field.Value = text[n:], now.Value
		// A list of suggestions takes the focus too, but leaves the keys to its field.
		if now.Ref != f.Ref && (isField(now.Element) || acts(now.Element) && !hasRole(platform.Item, platform.MenuItem)(now.Element)) {
			ty.unsent, ty.field = text, nil
			return nil
		}
	}
	return nil
}

// awaitEcho waits until the tree has caught up with keys that were sent to a field.
func (ty *typing) awaitEcho(ctx context.Context, s *scene, field platform.Element, keys string, patience time.Duration) (bool, error) {
	if err := ty.sync(ctx, s.window); err != nil || s.Lag == 0 {
		return true, err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		now, err := ty.focusIn(ctx, s)
		if err != nil || now.Ref != field.Ref || now.Value != field.Value && strings.Contains(now.Value, keys) {
			return true, err
		}
		if err := sleep(ctx, echoPoll); err != nil {
			return false, err
		}
	}
	return false, nil
}
