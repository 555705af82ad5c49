package resolve

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
)

// What a key will really activate: the focus, the default button, a mnemonic or an accelerator.

// maxMenuSearch bounds the look for accelerators in closed menus. An office suite's, the
// largest, hold about a thousand items.
const maxMenuSearch = 3000

// presses reports whether a chord presses the control that has the focus.
func presses(chord platform.Chord) bool {
	return chord.Key == platform.KeyEnter || chord.Key == platform.KeySpace
}

func isFunctionKey(key platform.Key) bool { return len(key) > 1 && key[0] == 'f' }

func isCharacter(key platform.Key) bool { return utf8.RuneCountInString(string(key)) == 1 }

// blindPopup reports whether a pop-up is open that lists no elements.
func blindPopup(s *scene.Scene, seen *session.Snapshot) bool {
	return slices.ContainsFunc(s.Window.Popups, func(popup platform.Popup) bool {
		return !slices.ContainsFunc(s.Elements, func(e platform.Element) bool {
			isNew := seen == nil || seen.BeneathPopups == nil || !seen.BeneathPopups.Has(e.Ref)
			return scene.Centre(e.Bounds).In(popup.Bounds) && (s.InPopup(e) || isNew)
		})
	})
}

// activatedBy gives the enabled controls that a chord may activate, and how sure that list is.
func (r *Resolver) activatedBy(ctx context.Context, s *scene.Scene, f Focus, chord platform.Chord) ([]platform.Element, safety.Reach) {
	pressed, pressReach := r.pressedBy(ctx, s, f, chord)
	bound, boundReach := r.boundTo(ctx, s, f, chord)
	return list.Filter(slices.Concat(pressed, bound), func(e platform.Element) bool { return !e.State.Has(platform.Disabled) }), weakest(pressReach, boundReach)
}

// pressedBy gives what Enter or the space bar presses.
func (r *Resolver) pressedBy(ctx context.Context, s *scene.Scene, f Focus, chord platform.Chord) ([]platform.Element, safety.Reach) {
	if !presses(chord) {
		return nil, known
	}
	if !scene.IsField(f.Element) && blindPopup(s, r.view.Snapshot(s.Window)) {
		return nil, safety.Reach{Why: "the open pop-up lists no elements"}
	}
	menu := list.Filter(s.Elements, s.InPopup)
	found := list.Filter(menu, func(e platform.Element) bool { return scene.Acts(e) && e.State.Has(platform.Selected|platform.Focused) })
	if scene.Acts(f.Element) {
		found = append(found, f.Element)
	}
	if slices.ContainsFunc(menu, scene.IsMenuPart) {
		return found, known
	}
	if !f.Known() {
		// Nothing says which button has the focus, so it could be any.
		return append(found, list.Filter(s.Elements, scene.HasRole(platform.Button))...), readingReach(s)
	}
	bare := chord.Modifiers&^platform.Shift == 0
	takesEnter := f.Role == platform.Terminal || bare && (f.State.Has(platform.Multiline) || scene.HasRole(platform.Button, platform.Link, platform.MenuItem)(f.Element))
	if chord.Key != platform.KeyEnter || takesEnter {
		return found, known
	}
	defaults, reach := r.defaultButtons(ctx, s, f)
	return append(found, defaults...), reach
}

// readingReach is the reach of a search among the elements on screen. What a back end leaves out
// of a long page is far from the screen, but what a stalled one leaves out could be anywhere.
func readingReach(s *scene.Scene) safety.Reach {
	if s.Stalled || s.Incomplete != "" && !s.Narrowed && !s.ShowsPage() {
		return safety.Reach{Certainty: safety.Partial, Why: "the window's elements could not all be read"}
	}
	return known
}

// defaultButtons gives what Enter in a field presses.
func (r *Resolver) defaultButtons(ctx context.Context, s *scene.Scene, f Focus) ([]platform.Element, safety.Reach) {
	isDefault := func(e platform.Element) bool { return e.State.Has(platform.Default) && scene.Acts(e) }
	if s.InPage(f.Element) {
		if !scene.IsControl(f.Element) || f.Role == platform.Cell {
			return nil, known
		}
		form, err := r.view.Form(ctx, s.Window, f.Ref)
		return list.Filter(form.Elements, isDefault), reachOf("the field's form", form, err)
	}
	buttons := list.Filter(s.Elements, func(e platform.Element) bool { return isDefault(e) && !s.InPage(e) })
	if len(buttons) > 0 {
		return buttons, known
	}
	if (s.Window.Kind == platform.DialogWindow || s.KeysUntold) && s.IsSmall() {
		// Some toolkits do not say which it is, so it could be any.
		buttons = list.Filter(s.Elements, scene.HasRole(platform.Button))
	}
	return buttons, readingReach(s)
}

// boundTo gives the controls whose mnemonic or accelerator a chord is.
func (r *Resolver) boundTo(ctx context.Context, s *scene.Scene, f Focus, chord platform.Chord) ([]platform.Element, safety.Reach) {
	menu := list.Filter(s.Elements, s.InPopup)
	bare := chord.Modifiers&^platform.Shift == 0
	if bare && len(menu) == 0 && (scene.IsField(f.Element) || f.Role == platform.Cell) && !isFunctionKey(chord.Key) {
		return nil, known // it is text, or an editing key
	}
	// Open menus and many message boxes take a mnemonic without its Alt.
	mnemonic := platform.Chord{Modifiers: platform.Alt, Key: chord.Key}
	bound := func(e platform.Element) bool {
		return (scene.Acts(e) || e.Role == platform.Menu) && (slices.Contains(e.Keys, chord) || bare && slices.Contains(e.Keys, mnemonic))
	}
	// Where the toolkit does not say whose mnemonic a letter is, it could be any control's that has it.
	untold := func(e platform.Element) bool {
		return s.KeysUntold && scene.Acts(e) && isCharacter(chord.Key) && strings.Contains(strings.ToLower(e.Name), string(chord.Key))
	}
	if len(menu) > 0 {
		return slices.Concat(list.Filter(menu, bound), list.Filter(menu, untold)), known
	}
	found := list.Filter(s.Elements, bound)
	if chord.Modifiers&^platform.Shift == platform.Alt {
		found = append(found, list.Filter(s.Elements, untold)...)
	}
	switch {
	case step.IsNavigation(chord):
		return found, known
	case bare && isCharacter(chord.Key) && blindPopup(s, r.view.Snapshot(s.Window)):
		return found, safety.Reach{Why: "the open pop-up lists no elements"}
	case bare && isCharacter(chord.Key):
		return found, readingReach(s) // a closed menu's bare letters are mnemonics, which need it open
	}
	items, reach := r.closedMenuItems(ctx, s)
	return append(found, list.Filter(items, func(e platform.Element) bool { return slices.Contains(e.Keys, chord) })...), weakest(reach, readingReach(s))
}

// closedMenuItems gives the menu items that accelerators can reach.
func (r *Resolver) closedMenuItems(ctx context.Context, s *scene.Scene) ([]platform.Element, safety.Reach) {
	seen := r.view.Snapshot(s.Window)
	if seen != nil && seen.MenuItems != nil {
		return seen.MenuItems, known
	}
	menus := list.Filter(s.Elements, func(e platform.Element) bool {
		return scene.HasRole(platform.Menubar, platform.Menu)(e) && !s.InPage(e)
	})
	if len(menus) == 0 {
		return nil, known
	}
	all, err := r.findMenus(ctx, s, menus, maxMenuSearch)
	if err == nil && all.Incomplete != "" && len(all.Elements) >= maxMenuSearch {
		// Some toolkits put the menus after the content, which may be a folder of many files.
		all, err = r.findMenus(ctx, s, menus, 4*maxMenuSearch)
	}
	items := []platform.Element{}
	for _, e := range all.Elements {
		if e.Role == platform.MenuItem && len(e.Keys) > 0 {
			e.State = platform.Offscreen // whether it is disabled will have changed by the next key
			items = append(items, e)
		}
	}
	reach := reachOf("the window's menus", all, err)
	if seen != nil && reach == known {
		seen.MenuItems = items
	}
	return items, reach
}

// findMenus reads up to limit elements of the window. The reading is complete if it holds all of its menus.
func (r *Resolver) findMenus(ctx context.Context, s *scene.Scene, menus []platform.Element, limit int) (platform.Reading, error) {
	all, err := r.view.Find(ctx, s.Window, "", limit)
	if whole := scene.New(s.Window, s.Space, all); len(all.Elements) >= limit && !scene.IsMenuPart(all.Elements[len(all.Elements)-1]) &&
		!slices.ContainsFunc(menus, func(e platform.Element) bool { return e.Role == platform.Menu && !whole.Has(e.Ref) }) {
		all.Incomplete = "" // the search ran out in the content, after the last menu
	}
	return all, err
}
