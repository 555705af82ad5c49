package run

import (
	"context"

	"deskhand/desktop/resolve"
	"deskhand/desktop/step"
	"deskhand/platform"
)

// isSubmenu reports whether t is an entry of an open menu that only opens another.
func isSubmenu(t resolve.Target) bool {
	return t.Element != nil && t.Element.Role == platform.Menu && t.Scene.InPopup(*t.Element)
}

// submenuEntry takes a second look for an entry that was missing or out of reach. A submenu opens on a
// timer once the pointer is on it. So on a slow machine it may come up between the listing of the
// windows and the reading of the tree, or be open so long that GTK takes the click as one to close it.
func (r *runner) submenuEntry(ctx context.Context, opener resolve.Target, name string, failure error) (resolve.Target, error) {
	now, err := r.view.Reread(ctx, opener.Scene.Window.ID)
	if err != nil || len(now.Window.Popups) < len(opener.Scene.Window.Popups) {
		return resolve.Target{}, failure
	}
	if len(now.Window.Popups) == len(opener.Scene.Window.Popups) {
		if _, _, err := r.press(ctx, opener, step.Click{}, true); err != nil {
			return resolve.Target{}, err
		}
	}
	return r.resolver.MenuEntry(ctx, opener, name)
}
