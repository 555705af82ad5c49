package desktop

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// maxKeyed is the longest text, in characters, that a field gets as keys. Up to here it may
// be a search or a name, which applications complete key by key; past it, speed matters more.
const maxKeyed = 80

// textSeed dies with the process, so what is stored of a hash says nothing about the text.
var textSeed = maphash.MakeSeed()

// Type enters text at a target, or at the focus.
type Type struct {
	Target
	Text       string
	Replace    bool
	Submit     bool
	Background bool
}

// Check implements Step.
func (t Type) Check() error {
	if t.Text == "" && !t.Replace {
		return refusal.New(refusal.InvalidArgument, "text is empty. To clear a field, add replace")
	}
	for _, r := range t.Text {
		if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
			return refusal.New(refusal.InvalidArgument, "text holds the control character %U. Press keys with computer_key", r)
		}
	}
	return nil
}

// typing is a Type under way.
type typing struct {
	*run
	how     approach
	window  platform.WindowID
	replace bool
	// field is the target, until a Tab or Enter leaves it.
	field *platform.Element
	// silent: the field was clicked, and does not say whether it has the focus.
	silent bool
	// unsent is the end of the last piece of text, if the focus moved before it.
	unsent  string
	remarks []string
}

func (t Type) do(ctx context.Context, r *run) (string, error) {
	if r.typed > 0 { // going on after an approval: the caret is in place
		t.Element, t.Label, t.Point, t.Replace = 0, "", nil, false
	}
	ty := &typing{run: r, how: approach{background: t.Background}, replace: t.Replace}
	sp, err := r.locate(ctx, t.Target, ty.how, takesText)
	if err == nil {
		sp, err = r.captioned(ctx, sp, ty.how, isField)
	}
	if err != nil {
		return "", err
	}
	ty.window = sp.window.ID
	where := "in " + appName(sp.window)
	if !t.empty() {
		where = "into " + sp.words + " " + where
		if err := ty.placeCaret(ctx, sp); err != nil {
			return "", err
		}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(t.Text)
	for ty.replace || r.typed < len(text) {
		n, err := ty.next(ctx, text[r.typed:])
		if err != nil {
			return "", err
		}
		r.typed += n
	}
	note := fmt.Sprintf("typed %s %s", count(utf8.RuneCountInString(text), "character"), where)
	if t.Submit {
		if err := ty.key(ctx, platform.Chord{Key: platform.KeyEnter}, false); err != nil {
			return "", err
		}
		note += ", then pressed enter"
	}
	return strings.Join(append([]string{note}, slices.Compact(ty.remarks)...), "; "), nil
}

// takesText picks a field, or failing that its caption, over a button with the same name.
func takesText(e platform.Element) bool { return isField(e) || e.Role == platform.Label }

// here gives the window that keys go to now: an Enter may have opened or closed a dialog.
func (ty *typing) here(ctx context.Context) (*scene, error) {
	if !ty.onScreen {
		ty.window = ty.active
	} else if w, ok := first(ty.windows, func(w platform.Window) bool { return w.Focused }); ok {
		ty.window = w.ID
	}
	w, err := ty.byID(ctx, ty.window)
	if err != nil {
		return nil, err
	}
	return ty.enter(ctx, w, ty.how)
}

func (ty *typing) key(ctx context.Context, chord platform.Chord, leadsUp bool) error {
	s, err := ty.here(ctx)
	if err == nil {
		_, err = ty.press(ctx, s, keystroke{chord: chord, how: ty.how, leadsUp: leadsUp, field: ty.field})
	}
	return err
}

// placeCaret gives the target the focus. A field that did not have it is typed at its end.
func (ty *typing) placeCaret(ctx context.Context, sp spot) error {
	e := sp.element
	if e != nil && acts(*e) && !isField(*e) {
		return refusal.New(refusal.InvalidArgument, "%s takes no text. Name a field, or leave the target out to type at the focus", sp.words)
	}
	if e != nil && e.Role == platform.Password {
		// Asked first, so that the caret is not left waiting there.
		if err := ty.guard.Authorize(ctx, safety.Action{Verb: safety.Type, App: appOf(sp.window), Controls: []safety.Control{sp.control(*e, false)}}); err != nil {
			return err
		}
	}
	if e == nil || !isField(*e) {
		_, err := ty.click(ctx, sp, Click{Background: ty.how.background}, true)
		return err
	}
	ty.field = e
	if e.Role == platform.Document && !ty.how.background {
		return ty.placeInDocument(ctx, sp)
	}
	if ty.how.background || e.State.Has(platform.Focused) {
		return nil
	}
	if err := ty.focusField(ctx, sp); err != nil || ty.replace || e.Value == "" || e.Role == platform.Terminal || e.State.Has(platform.Paragraph) {
		return err
	}
	return ty.key(ctx, endOfText(*e), true)
}

// placeInDocument is placeCaret for a word processor's whole text, whose focus is on one paragraph.
func (ty *typing) placeInDocument(ctx context.Context, sp spot) error {
	caret, ok := sp.scene.element(sp.focus())
	inside := sp.element.State.Has(platform.Focused) || ok && sp.within(caret, sp.element.Ref)
	if !inside {
		if err := ty.focusField(ctx, sp); err != nil {
			return err
		}
	}
	switch {
	case ty.replace:
		// Each is waited for: LibreOffice runs a shortcut after the keys that follow it.
		ty.replace = false
		if err := ty.key(ctx, selectAll(true)[0], true); err != nil {
			return err
		}
		return ty.key(ctx, platform.Chord{Key: platform.KeyBackspace}, true)
	case !inside:
		return ty.key(ctx, endOfText(*sp.element), true)
	}
	return nil
}

// focusField asks the toolkit first, since a click can land on an icon inside the field.
func (ty *typing) focusField(ctx context.Context, sp spot) error {
	arrived := func() (bool, error) {
		s, err := ty.here(ctx)
		if err != nil {
			return false, err
		}
		f, err := ty.focusIn(ctx, s)
		ty.silent = !f.known && !slices.ContainsFunc(s.Elements, hasRole(platform.Password))
		return f.known && (s.within(f.Element, sp.element.Ref) || s.within(*sp.element, f.Ref) && isField(f.Element)), err
	}
	err := ty.perform(ctx, sp.scene, stroke{
		action: safety.Action{Verb: safety.Click, Detail: "focus", Controls: []safety.Control{sp.control(*sp.element, false)}}, leadsUp: true,
		send: func(ctx context.Context, h hands) error { return h.tree.Focus(ctx, sp.window, sp.element.Ref) },
	})
	if err != nil && !errors.Is(err, platform.ErrUnsupported) {
		return err
	}
	if ok, err := arrived(); ok || err != nil {
		return err
	}
	if _, err := ty.click(ctx, sp, Click{}, true); err != nil {
		return err
	}
	// GTK 4's bare text widget never claims the focus. Reading it back shows whether it had it.
	if ok, err := arrived(); ok || ty.silent || err != nil {
		return err
	}
	return refusal.New(refusal.Unavailable, "%s would not take the focus, so nothing was typed. Click it, see where the focus goes, and type with no target", sp.words)
}

func endOfText(field platform.Element) platform.Chord {
	switch {
	case runtime.GOOS == "darwin":
		return platform.Chord{Modifiers: platform.Super, Key: platform.KeyDown}
	case field.State.Has(platform.Multiline) || field.Role == platform.Document:
		return platform.Chord{Modifiers: platform.Ctrl, Key: platform.KeyEnd}
	default:
		return platform.Chord{Key: platform.KeyEnd}
	}
}

// selectAll gives the keys that select a field's content.
func selectAll(hasTree bool) []platform.Chord {
	if runtime.GOOS == "darwin" {
		return []platform.Chord{{Modifiers: platform.Super, Key: "a"}}
	}
	chords := []platform.Chord{{Modifiers: platform.Ctrl, Key: "a"}}
	if !hasTree {
		// In Tk and its kin, Ctrl+A goes to the start of the line.
		chords = append(chords, platform.Chord{Modifiers: platform.Shift, Key: platform.KeyEnd})
	}
	return chords
}

// next delivers as much of text as one verdict can cover, and says how many bytes that was.
// A Tab or Enter moves the focus or presses something, so each is judged by itself.
func (ty *typing) next(ctx context.Context, text string) (int, error) {
	s, err := ty.here(ctx)
	if err != nil {
		return 0, err
	}
	f := focus{known: ty.how.background && ty.field != nil}
	if f.known {
		f.Element = *ty.field
	} else if f, err = ty.focusIn(ctx, s); err != nil {
		return 0, err
	}
	if !f.known && ty.silent && ty.field != nil {
		f = focus{Element: *ty.field, known: true}
	}
	if isSheetCell(f.Element) && f.State.Has(platform.Editable) {
		// Tab and Enter only move on to another cell, so a row goes at once. Enter can bring
		// up a dialog about a formula, so the next row looks again.
		row, _, _ := strings.Cut(text, "\n")
		text = text[:min(len(row)+1, len(text))]
		return ty.enterText(ctx, s, f, text, []safety.Control{s.control(f.Element, false)})
	}
	// In an editor they are text; in a terminal or with no tree there is nothing to judge.
	whole := !s.hasTree || f.Role == platform.Terminal || isField(f.Element) && f.State.Has(platform.Multiline) && len(s.window.Popups) == 0
	if i := strings.IndexAny(text, "\n\t"); !whole && i == 0 && !ty.replace {
		err := ty.key(ctx, chordFor(rune(text[0])), false)
		ty.field = nil
		return 1, err
	} else if !whole && i >= 0 {
		text = text[:i]
	}
	text, controls, err := ty.untilActivation(ctx, s, f, text)
	if err != nil {
		return 0, err
	}
	chosen, err := ty.chosenIn(ctx, s, f.Element, byLetters(text))
	if err != nil {
		return 0, err
	}
	return ty.enterText(ctx, s, f, text, append(controls, chosen...))
}

// untilActivation cuts text after the first character that presses something, as a space
// does on a button, and gives the controls that the piece reaches.
func (ty *typing) untilActivation(ctx context.Context, s *scene, f focus, text string) (string, []safety.Control, error) {
	controls, err := ty.keyHits(ctx, s, f)
	if err != nil || !s.hasTree || isField(f.Element) && len(s.window.Popups) == 0 {
		return text, controls, err
	}
	for i, r := range text {
		hits, err := ty.keyHits(ctx, s, f, chordFor(r))
		if err != nil || slices.ContainsFunc(hits, func(c safety.Control) bool { return c.Acts }) {
			return text[:i+utf8.RuneLen(r)], hits, err
		}
	}
	return text, controls, nil
}

// enterText delivers a piece of text, reads it back, and says how many bytes of it were sent.
func (ty *typing) enterText(ctx context.Context, s *scene, f focus, text string, controls []safety.Control) (int, error) {
	replace := ty.replace
	ty.replace = false
	if replace && s.hasTree && !isField(f.Element) && f.Role != platform.Cell || replace && f.Role == platform.Terminal {
		return 0, refusal.New(refusal.InvalidArgument, "replace needs a text field, and the focus is not in one. Name the field, or leave replace out")
	}
	check, err := ty.prepareCheck(ctx, s, f, text, replace)
	if err != nil {
		return 0, err
	}
	if !s.hasTree {
		// An approval of unverified typing must not cover other text of the same length.
		controls = append(controls, safety.Control{ID: fmt.Sprint(maphash.String(textSeed, text))})
	}
	ty.unsent = ""
	err = ty.perform(ctx, s, stroke{
		action: safety.Action{Verb: safety.Type, Controls: controls, TextLength: utf8.RuneCountInString(text), Unverified: ty.how.background && !f.known},
		// A field that is read back needs no other proof of the effect.
		how: ty.how, proven: check != nil, submits: strings.HasSuffix(text, "\n"),
		send: func(ctx context.Context, h hands) error { return ty.send(ctx, h, s, f, text, replace) },
	})
	sent := strings.TrimSuffix(text, ty.unsent)
	if err != nil || check == nil {
		return len(sent), err
	}
	check.typed = evenOut(sent)
	return len(sent), ty.readBack(ctx, s, *check)
}

// send picks the route. Short text goes as keys, which every application expects. Long text,
// and text with lines that an editor would indent, is inserted or else pasted.
func (ty *typing) send(ctx context.Context, h hands, s *scene, f focus, text string, replace bool) error {
	field := isField(f.Element) && f.Role != platform.Terminal
	bulk := field && (utf8.RuneCountInString(text) > maxKeyed || strings.ContainsAny(text, "\n\t"))
	// A word processor corrects what it gets as keys, and those that select all take the whole document.
	paragraph := f.State.Has(platform.Paragraph)
	if bulk || paragraph || field && ty.how.background {
		if err := h.tree.Insert(ctx, s.window, f.Ref, text, replace); paragraph && replace || !errors.Is(err, platform.ErrUnsupported) {
			return err
		}
	}
	if ty.how.background && ty.field != nil {
		// Keys would go to whichever field the window last had the caret in.
		if now, err := ty.focusIn(ctx, s); err != nil || now.Ref != f.Ref {
			return refusal.New(refusal.Unavailable, "this field cannot be filled in the background. Call again without delivery")
		}
	}
	var chords []platform.Chord
	if replace && f.Role != platform.Cell { // typing over a cell replaces it anyway
		chords = selectAll(s.hasTree)
	}
	if text == "" {
		chords = append(chords, platform.Chord{Key: platform.KeyBackspace})
	}
	for _, chord := range chords {
		if err := h.input.Press(ctx, s.window, chord); err != nil {
			return err
		}
	}
	if bulk {
		// Keys are no fallback for a Tab or Enter, which nobody has judged.
		if err := h.input.Paste(ctx, s.window, text); !errors.Is(err, platform.ErrUnsupported) || strings.ContainsAny(text, "\n\t") {
			return err
		}
	}
	return ty.sendKeys(ctx, h, s, f, text)
}
