package execute

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/desktop/value"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

const (
	// maxKeyed is the longest text, in characters, that a field gets as keys. Up to here it may
	// be a search or a name, which applications complete key by key; past it, speed matters more.
	maxKeyed = 80
	// focusLimit is how far a busy browser's tree can trail the focus.
	focusLimit = 2 * time.Second
	// echoPoll is how often a browser's field is read while its keys are on their way: twice a frame.
	echoPoll = 8 * time.Millisecond
)

// text picks the route. Short text goes as keys, which every application expects. Long text,
// and text that an editor would indent or add to, is inserted or else pasted.
func (s *sender) text(ctx context.Context, before *scene.Scene, p plan.Plan, o *plan.Outcome) error {
	in := *p.Input.Text
	whole := func(err error) error {
		if noteSent(o, err) == nil {
			o.Delivered = len(in.Text)
		}
		return err
	}
	field := scene.IsField(in.Field) && in.Field.Role != platform.Terminal
	bulk := field && (in.Whole || utf8.RuneCountInString(in.Text) > maxKeyed || strings.ContainsAny(in.Text, "\n\t") || mayRewrite(before, in))
	// A word processor corrects what it gets as keys, and those that select all take the whole document.
	paragraph := in.Field.State.Has(platform.Paragraph)
	if bulk || paragraph || field && p.Background {
		if err := s.backend.Tree.Insert(ctx, s.window, in.Field.Ref, in.Text, in.Replace); paragraph && in.Replace || !errors.Is(err, platform.ErrUnsupported) {
			return whole(err)
		}
	}
	if p.Background && in.Field.Ref != "" {
		// Keys would go to whichever field the window last had the caret in.
		if now, err := s.view.Focused(ctx, before); err != nil || now.Ref != in.Field.Ref {
			return refusal.New(refusal.Unavailable, "this field cannot be filled in the background. Call again without delivery")
		}
	}
	for _, chord := range s.clearingKeys(before, in) {
		if err := noteSent(o, s.input.Press(ctx, s.window, chord)); err != nil {
			return err
		}
	}
	if bulk {
		// Keys are no fallback for a Tab or Enter, which nobody has judged.
		if err := s.input.Paste(ctx, s.window, in.Text); !errors.Is(err, platform.ErrUnsupported) || strings.ContainsAny(in.Text, "\n\t") {
			return whole(err)
		}
	}
	return s.typeKeys(ctx, before, in, o)
}

// mayRewrite reports whether keys would set off an editor's helpers, which close brackets, undo
// indents, complete words and turn marks into formatting. In a page, plain words stay keys, since
// a box of many lines may be one for search or chat that suggests as it is typed in.
func mayRewrite(s *scene.Scene, in plan.Text) bool {
	if !in.Field.State.Has(platform.Multiline) || in.Text == "" {
		return false
	}
	return !s.InPage(in.Field) || strings.ContainsFunc(in.Text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(" @/", r) })
}

// clearingKeys gives the keys that make way for text which replaces a field's content.
func (s *sender) clearingKeys(before *scene.Scene, in plan.Text) []platform.Chord {
	var chords []platform.Chord
	switch {
	case in.Replace && in.Field.State.Has(platform.KeepsText):
		chords = append([]platform.Chord{{Key: "f2"}}, s.backend.Shortcuts.SelectAll...)
	case !in.Replace || in.Field.Role == platform.Cell: // typing over a cell replaces it anyway
	case before.HasTree:
		chords = s.backend.Shortcuts.SelectAll
	default:
		chords = s.backend.Shortcuts.SelectAllBare
	}
	if in.Text == "" {
		return append(slices.Clip(chords), platform.Chord{Key: platform.KeyBackspace})
	}
	return chords
}

// typeKeys types text, and stops short where the focus has moved on within the window, as it does
// when a field for a code is full or a dialog opens in a page. The keys that follow would
// otherwise reach a password field, or press a button, with no verdict.
func (s *sender) typeKeys(ctx context.Context, before *scene.Scene, in plan.Text, o *plan.Outcome) error {
	field, patience := in.Field, focusLimit
	for o.Delivered < len(in.Text) {
		piece := nextPiece(before, in, o.Delivered)
		sent, err := s.input.Type(ctx, s.window, piece)
		o.Delivered, o.Sent = o.Delivered+sent, o.Sent || sent > 0
		if noteSent(o, err) != nil || o.Delivered == len(in.Text) {
			return err
		}
		if echoed, err := s.awaitEcho(ctx, before, field, piece, patience); err != nil {
			return err
		} else if !echoed {
			patience = 2 * before.Lag // the field filters or rewrites its text, and will again
		}
		// Read again: the focus may have moved between the two requests that showed the echo.
		now, err := s.view.Focused(ctx, before)
		if err != nil {
			return err
		}
		field.Value = now.Value
		if leftField(before, field, now) {
			o.FocusMoved = true
			return nil
		}
	}
	return nil
}

// leftField reports whether keys no longer go to field, now that the focus is said to be on another
// element. A list of suggestions takes the focus too, but leaves the keys to its field.
func leftField(s *scene.Scene, field, focus platform.Element) bool {
	switch {
	case focus.Ref == field.Ref || focus.Ref == "":
		return false
	case scene.IsField(focus) || focus.Role == platform.Document || focus.Role == platform.Dialog:
		return true
	}
	suggestion := scene.HasRole(platform.Item, platform.MenuItem, platform.Cell)(focus)
	return scene.IsOperable(focus) && !suggestion && focus.Role != platform.Menu && !s.Within(field, focus.Ref) && !s.Within(focus, field.Ref)
}

// nextPiece gives the keys to send before the next look at the focus. Looking takes time, so it is
// done before every key only for a code, or near a password field, and else before each space.
func nextPiece(s *scene.Scene, in plan.Text, sent int) string {
	text, field := in.Text[sent:], in.Field
	if !scene.IsField(field) || scene.HasRole(platform.Terminal, platform.Document)(field) {
		return text
	}
	_, n := utf8.DecodeRuneInString(text)
	if step.IsCode(in.Text) && !field.State.Has(platform.Multiline) ||
		slices.ContainsFunc(s.Elements, func(e platform.Element) bool { return e.Role == platform.Password && s.InPage(e) == s.InPage(field) }) {
		return text[:n]
	}
	word, _, _ := strings.Cut(text[n:], " ")
	return text[:n+len(word)]
}

// awaitEcho waits until the tree has caught up with keys that were sent to a field.
func (s *sender) awaitEcho(ctx context.Context, before *scene.Scene, field platform.Element, keys string, patience time.Duration) (bool, error) {
	// The end of a long text is not in the field's value, so it would never show.
	if err := s.view.Sync(ctx, s.window); err != nil || before.Lag == 0 || utf8.RuneCountInString(field.Value) >= platform.MaxValue {
		return true, err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		now, err := s.view.Focused(ctx, before)
		if err != nil || now.Ref != field.Ref || now.Value != field.Value && (strings.Contains(scene.EvenOut(now.Value), keys) || value.Skeleton(keys) != "" && formats(strings.ToLower(strings.TrimSpace(keys)), strings.ToLower(now.Value))) {
			return true, err
		}
		if err := wait.Sleep(ctx, echoPoll); err != nil {
			return false, err
		}
	}
	return false, nil
}

// awaitFocusMove keeps the key after a Tab from being judged by where the focus was before it.
func (s *sender) awaitFocusMove(ctx context.Context, before *scene.Scene, from platform.Ref) error {
	was, _ := before.Element(from)
	for deadline := time.Now().Add(focusLimit); time.Now().Before(deadline); {
		now, err := s.view.Focused(ctx, before)
		if err != nil || now.Ref != from || now.Value != was.Value {
			return err
		}
		if _, err = s.view.Reread(ctx, s.window.ID); err != nil {
			return err
		}
	}
	return nil
}
