package run

import (
	"context"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// maxMenuDepth bounds how many levels are closed after a failure.
const maxMenuDepth = 8

func (r *runner) menu(ctx context.Context, m step.Menu) (result plan.Result, err error) {
	first, rest := step.Target{Window: m.Window, Label: m.Path[0]}, m.Path[1:]
	if m.Element != 0 {
		first, rest = step.Target{Element: m.Element}, m.Path
	}
	t, err := r.resolver.Locate(ctx, first, resolve.Approach{}, scene.HasRole(platform.Menu, platform.Combobox))
	if err == nil && t.Scene.HasTree {
		t, err = r.resolver.Captioned(ctx, t, resolve.Approach{}, scene.HasRole(platform.Combobox))
	}
	if err != nil {
		return result, err
	}
	return r.followPath(ctx, t, rest)
}

// followPath clicks a target, and then each of some entries as it opens.
func (r *runner) followPath(ctx context.Context, t resolve.Target, rest []string) (result plan.Result, err error) {
	window, sent := t.Scene.Window.ID, r.record.Sent
	var openers []resolve.Target
	for ; err == nil; rest = rest[1:] {
		result.Window, result.Targets = t.Scene.Window, append(result.Targets, t.Named)
		// Clicking a menu that is open would close it.
		if len(rest) == 0 || r.record.Sent > sent || len(scene.Exactly(list.Filter(t.Scene.Listed, t.Scene.InPopup), rest[0])) == 0 {
			_, _, err = r.press(ctx, t, step.Click{}, len(rest) > 0)
		}
		if refusal.Is(err, refusal.Covered) && t.Element != nil {
			if t, err = r.submenuEntry(ctx, openers, t.Element.Name, err); err == nil {
				_, _, err = r.press(ctx, t, step.Click{}, len(rest) > 0)
			}
		}
		if err != nil || len(rest) == 0 {
			result.MenuStayed = err == nil && r.menuStayed(ctx, t)
			break
		}
		openers = append(openers, t)
		if t, err = r.resolver.MenuEntry(ctx, t, rest[0]); refusal.Is(err, refusal.NotFound) {
			t, err = r.submenuEntry(ctx, openers, rest[0], err)
		}
	}
	if err != nil && r.record.Sent > sent {
		r.closeMenus(ctx, window)
	}
	return result, err
}

// closeMenus backs out of a path that failed or was held: an open menu locks the whole desktop.
func (r *runner) closeMenus(ctx context.Context, window platform.WindowID) {
	defer func(refused plan.Plan) { r.refused = refused }(r.refused)
	for range maxMenuDepth {
		s, err := r.view.Scene(ctx, window)
		if err != nil || len(s.Window.Popups) == 0 {
			return
		}
		if _, err := r.pressKey(ctx, s, keyPress{chord: platform.Chord{Key: platform.KeyEscape}, preparatory: true}); err != nil {
			return
		}
	}
}

// isSubmenu reports whether t is an entry of an open menu that only opens another.
func isSubmenu(t resolve.Target) bool {
	return t.Element != nil && t.Element.Role == platform.Menu && t.Scene.InPopup(*t.Element)
}

// submenuEntry takes a second look for an entry that was missing or out of reach, where the last of a
// path's openers is a submenu. That opens on a timer once the pointer is on it. So on a slow machine it
// may come up between the listing of the windows and the reading of the tree, or be open so long that
// GTK takes the click as one to close it. If it comes up just at the click, GNOME closes the whole menu.
func (r *runner) submenuEntry(ctx context.Context, openers []resolve.Target, name string, failure error) (resolve.Target, error) {
	if len(openers) == 0 || !isSubmenu(openers[len(openers)-1]) {
		return resolve.Target{}, failure
	}
	opener := openers[len(openers)-1]
	now, err := r.view.Reread(ctx, opener.Scene.Window.ID)
	if err != nil {
		return resolve.Target{}, failure
	}
	switch open, before := len(now.Window.Popups), len(opener.Scene.Window.Popups); {
	case open == 0 && !isSubmenu(openers[0]):
		opener, err = r.reopen(ctx, openers)
	case open < before:
		err = failure
	case open == before:
		_, _, err = r.press(ctx, opener, step.Click{}, true)
	}
	if err != nil {
		return resolve.Target{}, err
	}
	return r.resolver.MenuEntry(ctx, opener, name)
}

// reopen opens a path's menus again, and gives the last opener. It only points at the submenus, so that
// no click can meet their timers, and one that is also a command does not run twice.
func (r *runner) reopen(ctx context.Context, openers []resolve.Target) (resolve.Target, error) {
	t := openers[0]
	_, _, err := r.press(ctx, t, step.Click{}, true)
	for _, submenu := range openers[1:] {
		if err == nil {
			t, err = r.resolver.MenuEntry(ctx, t, submenu.Named.Name)
		}
		if err == nil {
			err = r.hover(ctx, t)
		}
	}
	return t, err
}
