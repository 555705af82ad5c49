package desktop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

const (
	// menuLimit is how long a menu may take to open; toolkits delay submenus on purpose.
	menuLimit = 1500 * time.Millisecond
	// maxMenuDepth bounds how many levels are closed after a failure.
	maxMenuDepth = 8
	// maxChoices is how many entries a refusal lists.
	maxChoices = 40
)

// Menu picks an item by its path through a menu bar, an open menu or a drop-down.
type Menu struct {
	Window string
	// Element, if set, is the drop-down or menu button that the path starts from.
	Element int
	Path    []string
}

// Check implements Step.
func (m Menu) Check() error {
	if len(m.Path) == 0 || slices.ContainsFunc(m.Path, func(name string) bool { return strings.TrimSpace(name) == "" }) {
		return refusal.New(refusal.InvalidArgument, `path needs a name for each level, such as ["File", "Save As"]`)
	}
	return nil
}

func (m Menu) do(ctx context.Context, r *run) (string, error) {
	first, rest := Target{Window: m.Window, Label: m.Path[0]}, m.Path[1:]
	if m.Element != 0 {
		first, rest = Target{Element: m.Element}, m.Path
	}
	sp, err := r.locate(ctx, first, approach{}, hasRole(platform.Menu, platform.Combobox))
	if err == nil && sp.hasTree {
		sp, err = r.captioned(ctx, sp, approach{}, hasRole(platform.Combobox))
	}
	if err != nil {
		return "", err
	}
	window, strokes := sp.window.ID, r.strokes
	var names []string
	for {
		if sp.element != nil {
			names = append(names, quote(sp.element.Name, maxName))
		}
		// Clicking a menu that is open would close it.
		alreadyOpen := len(rest) > 0 && r.strokes == strokes && len(matching(filter(sp.listed, sp.inPopup), exactly(rest[0]))) > 0
		if !alreadyOpen {
			_, err = r.click(ctx, sp, Click{}, len(rest) > 0)
		}
		if err != nil || len(rest) == 0 {
			break
		}
		if sp, err = r.awaitItem(ctx, sp, rest[0]); err != nil {
			break
		}
		rest = rest[1:]
	}
	if err != nil {
		if r.strokes > strokes {
			r.closeMenus(ctx, window)
		}
		return "", err
	}
	return fmt.Sprintf("chose %s in %s", strings.Join(names, " > "), appName(sp.window)), nil
}

// awaitItem finds an entry of the menu that clicking opener has opened.
func (r *run) awaitItem(ctx context.Context, opener spot, name string) (spot, error) {
	for deadline := time.Now().Add(menuLimit); ; {
		id := opener.window.ID
		if !r.onScreen {
			id = r.active // with no tree, a menu can be a window of its own
		}
		s, err := r.sceneOf(ctx, id)
		if err != nil {
			return spot{}, err
		}
		if !s.hasTree {
			s = r.withOCR(ctx, s)
		}
		entries := s.entriesOpenedFrom(opener)
		found := matching(entries, exactly(name))
		if len(found) == 0 && s.hasTree && len(entries) > 0 && opener.element.Role == platform.Combobox {
			hidden, _ := r.findOffscreen(ctx, s, plain(name), maxLabelSearch) // a long drop-down scrolls
			found = matching(filter(hidden, func(e platform.Element) bool { return e.Role == entries[0].Role }), exactly(name))
		}
		if len(found) == 0 {
			found = matching(entries, partly(name))
		}
		if len(found) > 0 {
			e, err := r.pick(s, name, found, hasRole(platform.MenuItem, platform.Item))
			if err != nil {
				return spot{}, err
			}
			return r.reach(ctx, s, e, approach{})
		}
		if time.Now().After(deadline) {
			return spot{}, errNoEntry(opener, name, entries)
		}
		if _, err := r.reread(ctx, id); err != nil {
			return spot{}, err
		}
	}
}

// entriesOpenedFrom gives what a click on opener brought up, or else all that open menus hold.
func (s *scene) entriesOpenedFrom(opener spot) []platform.Element {
	old := refSet(opener.listed)
	fresh := filter(s.listed, func(e platform.Element) bool { return !old[e.Ref] && e.Name != "" && !isPane(e) })
	if len(fresh) > 0 {
		return narrow(fresh, s.inPopup)
	}
	return filter(s.listed, s.inPopup)
}

func errNoEntry(opener spot, name string, entries []platform.Element) error {
	if len(entries) == 0 {
		return refusal.New(refusal.NotFound, "%s opened no menu. Check the path against what is on screen", opener.words)
	}
	var names []string
	for _, e := range entries[:min(len(entries), maxChoices)] {
		names = append(names, quote(e.Name, maxName))
	}
	return refusal.New(refusal.NotFound, "%s has no entry %s. Choose from: %s", opener.words, quote(name, maxName), strings.Join(names, ", "))
}

// closeMenus backs out of a path that failed or was held: an open menu locks the whole desktop.
func (r *run) closeMenus(ctx context.Context, window platform.WindowID) {
	for range maxMenuDepth {
		s, err := r.sceneOf(ctx, window)
		if err != nil || len(s.window.Popups) == 0 {
			return
		}
		if _, err := r.press(ctx, s, keystroke{chord: platform.Chord{Key: platform.KeyEscape}, leadsUp: true}); err != nil {
			return
		}
	}
}
