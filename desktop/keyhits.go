package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/safety"
)

// What a key will really hit: the focus, the default button, a mnemonic or an accelerator.

// maxHiddenSearch bounds the look for accelerators and default buttons that are off
// screen. LibreOffice's menus, the largest, hold about a thousand items.
const maxHiddenSearch = 3000

// focus is where keys go.
type focus struct {
	platform.Element
	// known is false when nothing has the focus, or the window does not say.
	known bool
}

func (r *run) focusIn(ctx context.Context, s *scene) (focus, error) {
	if !s.hasTree {
		return focus{}, nil
	}
	e, err := promptly(ctx, func(ctx context.Context) (platform.Element, error) { return r.system.Tree.Focused(ctx, s.window) })
	if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported) {
		return focus{}, nil
	}
	if err != nil {
		return focus{}, fmt.Errorf("%s: %w", appName(s.window), err)
	}
	return focus{Element: e, known: true}, nil
}

// keyHits gives the controls that chords would reach or activate, with the focus at f.
func (r *run) keyHits(ctx context.Context, s *scene, f focus, chords ...platform.Chord) ([]safety.Control, error) {
	var activated []platform.Element
	for _, chord := range chords {
		found, err := r.activatedBy(ctx, s, f, chord)
		if err != nil {
			return nil, err
		}
		activated = append(activated, found...)
	}
	var controls []safety.Control
	for _, e := range activated {
		if c := s.control(e, true); !e.State.Has(platform.Disabled) && !slices.Contains(controls, c) {
			controls = append(append(controls, c), r.shownOn(ctx, s, e)...)
		}
	}
	if slices.ContainsFunc(activated, s.inPopup) {
		return append(controls, r.underMenu(s)...), nil
	}
	switch {
	case f.known && !slices.ContainsFunc(activated, hasRef(f.Ref)):
		controls = append(controls, s.control(f.Element, false))
	case !f.known:
		// Nothing says that the caret is not in one of them.
		for _, e := range filter(s.Elements, hasRole(platform.Password)) {
			controls = append(controls, s.control(e, false))
		}
	}
	return controls, nil
}

// underMenu gives the password field, if it is one, that a menu's Paste or Copy would work on.
func (r *run) underMenu(s *scene) []safety.Control {
	if seen := r.snapshots[s.window.ID]; seen != nil && seen.inPassword {
		return []safety.Control{{Role: string(platform.Password), Password: true}}
	}
	return nil
}

func (r *run) activatedBy(ctx context.Context, s *scene, f focus, chord platform.Chord) ([]platform.Element, error) {
	menu := filter(s.Elements, s.inPopup)
	bare := chord.Modifiers&^platform.Shift == 0
	var found []platform.Element
	if chord.Key == platform.KeyEnter || chord.Key == platform.KeySpace {
		found = filter(menu, func(e platform.Element) bool { return acts(e) && e.State.Has(platform.Selected|platform.Focused) })
		if f.known && acts(f.Element) {
			found = append(found, f.Element)
		}
	}
	takesEnter := f.State.Has(platform.Multiline) && bare || f.Role == platform.Terminal || bare && hasRole(platform.Button, platform.Link, platform.MenuItem)(f.Element)
	if chord.Key == platform.KeyEnter && !takesEnter && !slices.ContainsFunc(menu, isMenuPart) {
		defaults, err := r.defaultButtons(ctx, s, f)
		if err != nil {
			return nil, err
		}
		found = append(found, defaults...)
	}
	if bare && len(menu) == 0 && f.known && (isField(f.Element) || f.Role == platform.Cell) && !isFunctionKey(chord.Key) {
		return found, nil // it is text, or an editing key
	}

	// Open menus and many message boxes take a mnemonic without its Alt.
	mnemonic := platform.Chord{Modifiers: platform.Alt, Key: chord.Key}
	bound := func(e platform.Element) bool {
		return (acts(e) || e.Role == platform.Menu) && (slices.Contains(e.Keys, chord) || bare && slices.Contains(e.Keys, mnemonic))
	}
	if len(menu) > 0 {
		return slices.Concat(found, filter(menu, bound), s.mayHaveMnemonic(menu, chord.Key)), nil
	}
	found = append(found, filter(s.Elements, bound)...)
	if chord.Modifiers&^platform.Shift == platform.Alt {
		found = append(found, s.mayHaveMnemonic(s.Elements, chord.Key)...)
	}
	if bare && utf8.RuneCountInString(string(chord.Key)) == 1 || isNavigation(chord) {
		return found, nil // a closed menu's bare letters are mnemonics, which need it open
	}
	items, err := r.closedMenuItems(ctx, s)
	return append(found, filter(items, func(e platform.Element) bool { return slices.Contains(e.Keys, chord) })...), err
}

// mayHaveMnemonic gives every control with that letter in its name, where the toolkit does not say whose it is.
func (s *scene) mayHaveMnemonic(among []platform.Element, key platform.Key) []platform.Element {
	return filter(among, func(e platform.Element) bool {
		return s.KeysUntold && acts(e) && utf8.RuneCountInString(string(key)) == 1 && strings.Contains(strings.ToLower(e.Name), string(key))
	})
}

func isFunctionKey(key platform.Key) bool { return len(key) > 1 && key[0] == 'f' }

// isNavigation reports whether a chord only moves the focus or the caret, or backs out.
func isNavigation(chord platform.Chord) bool {
	return chord.Modifiers&(platform.Alt|platform.Super) == 0 && slices.Contains([]platform.Key{
		platform.KeyTab, platform.KeyEscape, platform.KeyLeft, platform.KeyRight, platform.KeyUp, platform.KeyDown,
		platform.KeyHome, platform.KeyEnd, platform.KeyPageUp, platform.KeyPageDown,
	}, chord.Key)
}

// defaultButtons gives what Enter in a field presses. A web form's may be below the fold.
func (r *run) defaultButtons(ctx context.Context, s *scene, f focus) ([]platform.Element, error) {
	isDefault := func(e platform.Element) bool { return e.State.Has(platform.Default) && acts(e) }
	buttons := filter(s.Elements, isDefault)
	inPage := f.known && s.inPage(f.Element)
	if !inPage && len(buttons) == 0 && (s.window.Kind == platform.DialogWindow || s.KeysUntold) && len(s.ownParts()) <= maxQuestionElements {
		// Some toolkits do not say which it is, so it could be any.
		return filter(s.Elements, hasRole(platform.Button)), nil
	}
	if !inPage {
		return filter(buttons, func(e platform.Element) bool { return !f.known || !s.inPage(e) }), nil
	}
	if !isControl(f.Element) || f.Role == platform.Cell {
		return nil, nil
	}
	// A page can hold many forms. A form's button follows its fields, as a rule.
	if next, ok := firstAfter(s.Elements, f.Ref, isDefault); ok {
		return []platform.Element{next}, nil
	}
	all, err := r.find(ctx, s.window, "", maxHiddenSearch)
	if next, ok := firstAfter(all.Elements, f.Ref, isDefault); ok {
		return []platform.Element{next}, nil
	}
	return append(buttons, filter(all.Elements, isDefault)...), err
}

func firstAfter(elements []platform.Element, ref platform.Ref, match func(platform.Element) bool) (platform.Element, bool) {
	i := slices.IndexFunc(elements, hasRef(ref))
	if i < 0 {
		return platform.Element{}, false
	}
	return first(elements[i:], match)
}

// closedMenuItems gives the menu items that accelerators can reach.
func (r *run) closedMenuItems(ctx context.Context, s *scene) ([]platform.Element, error) {
	seen := r.snapshots[s.window.ID]
	if seen != nil && seen.menuItems != nil {
		return seen.menuItems, nil
	}
	if !slices.ContainsFunc(s.Elements, hasRole(platform.Menubar, platform.Menu)) {
		return nil, nil
	}
	all, err := r.find(ctx, s.window, "", maxHiddenSearch)
	if err != nil {
		return nil, err
	}
	items := []platform.Element{}
	for _, e := range all.Elements {
		if e.Role == platform.MenuItem && len(e.Keys) > 0 {
			e.State = platform.Offscreen // whether it is disabled will have changed by the next key
			items = append(items, e)
		}
	}
	if seen != nil && all.Incomplete == "" {
		seen.menuItems = items
	}
	return items, nil
}
