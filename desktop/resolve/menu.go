package resolve

import (
	"context"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

const (
	// menuLimit is how long a menu may take to open; toolkits delay submenus on purpose.
	menuLimit = 1500 * time.Millisecond
)

// MenuEntry finds an entry of the menu that clicking opener has opened.
func (r *Resolver) MenuEntry(ctx context.Context, opener Target, name string) (Target, error) {
	for deadline := time.Now().Add(menuLimit); ; {
		id := opener.Scene.Window.ID
		if !r.scope.OnScreen && !r.scope.Foreign {
			id = r.scope.CurrentID() // with no tree, a menu can be a window of its own
		}
		s, err := r.view.Scene(ctx, id)
		if err != nil {
			return Target{}, err
		}
		if !s.HasTree {
			s = r.view.WithOCR(ctx, s)
		}
		entries := entriesOpenedFrom(opener.Scene, s)
		found := scene.Exactly(entries, name)
		if len(found) == 0 && s.HasTree && len(entries) > 0 && opener.Element != nil && opener.Element.Role == platform.Combobox {
			hidden, _ := r.view.FindOffscreen(ctx, s, scene.Plain(name), maxLabelSearch) // a long drop-down scrolls
			found = scene.Exactly(list.Filter(hidden, scene.HasRole(entries[0].Role)), name)
		}
		if len(found) == 0 {
			found = scene.Partly(entries, name)
		}
		if len(found) > 0 {
			e, err := r.Pick(s, name, found, scene.HasRole(platform.MenuItem, platform.Item))
			if err != nil {
				return Target{}, err
			}
			return r.Reach(ctx, s, e, Approach{})
		}
		if time.Now().After(deadline) {
			return Target{}, errNoEntry(opener, name, entries)
		}
		if _, err := r.view.Reread(ctx, id); err != nil {
			return Target{}, err
		}
	}
}

// entriesOpenedFrom gives what a click brought up since before, or else all that open menus hold.
func entriesOpenedFrom(before, now *scene.Scene) []platform.Element {
	old := scene.RefSet(before.Listed)
	fresh := list.Filter(now.Listed, func(e platform.Element) bool { return !old[e.Ref] && e.Name != "" && !scene.IsPane(e) })
	if len(fresh) > 0 {
		return scene.Narrow(fresh, now.InPopup)
	}
	return list.Filter(now.Listed, now.InPopup)
}

func errNoEntry(opener Target, name string, entries []platform.Element) error {
	if len(entries) == 0 {
		return refusal.New(refusal.NotFound, "%s opened no menu. Check the path against what is on screen", opener)
	}
	return refusal.New(refusal.NotFound, "%s has no entry %s. Choose from: %s", opener, words.Quote(name, words.MaxName), words.Choices(entries))
}
