package resolve

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"deskhand/desktop/scene"
	"deskhand/platform"
	"deskhand/safety/consequence"
	"deskhand/vision"
)

// What tells a control from a harmless one of the same name: its neighbours, and whether Undo would take it back.

// namesOf gives the names of the elements that have one, on one line each.
func namesOf(elements []platform.Element) (names []string) {
	for _, e := range elements {
		if name := strings.Join(strings.Fields(e.Name), " "); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// besideBox gives the buttons of a text box. One with no name, as Send often is, is given by its hints.
func (r *Resolver) besideBox(ctx context.Context, s *scene.Scene, box platform.Element) string {
	buttons := s.Neighbours(box)
	for i, e := range buttons[:min(len(buttons), maxDetailed)] {
		if e.Name == "" {
			details, _ := r.view.Details(ctx, s.Window, e.Ref)
			buttons[i].Name = strings.ToLower(details.Hints)
		}
	}
	return strings.Join(namesOf(buttons), "\n")
}

// maxIconButton, in pixels, is a large icon with its padding on a display of twice the usual density.
const maxIconButton = 128

// showsBin looks at the picture on a small control that has no words, since many tell nothing else.
func (r *Resolver) showsBin(ctx context.Context, s *scene.Scene, e platform.Element) bool {
	readable := func(char rune) bool { return unicode.In(char, unicode.Letter, unicode.Digit, unicode.Sm) }
	if strings.ContainsFunc(e.Name, readable) || e.State.Has(platform.Offscreen) ||
		e.Bounds.Empty() || max(e.Bounds.Dx(), e.Bounds.Dy()) > maxIconButton || e.Role == platform.Checkbox {
		return false
	}
	pixels, err := r.view.Capture(ctx, s.Window)
	return err == nil && vision.ShowsBin(pixels, e.Bounds)
}

// editing reports whether the keyboard is in something editable, or was when a menu took it.
func (r *Resolver) editing(s *scene.Scene) bool {
	if focus, ok := s.FocusOutsideMenus(); ok {
		return scene.IsEditor(focus)
	}
	seen := r.view.Snapshot(s.Window)
	return seen != nil && seen.Editing
}

// offersUndo reports whether the app has Undo or, for a control in a page, whether the page does.
// A browser's own Undo does nothing for a page's records.
func (r *Resolver) offersUndo(ctx context.Context, s *scene.Scene, e platform.Element) bool {
	words, inPage := consequence.BuiltIn(), s.InPage(e)
	if !words.NamesEdit(e.Name) {
		return false // it would change no verdict, and closed menus take time to read
	}
	isUndo := func(other platform.Element) bool {
		return scene.HasRole(platform.Button, platform.Toggle, platform.MenuItem)(other) && s.InPage(other) == inPage &&
			(words.IsUndo(other.Name) || slices.ContainsFunc(other.Keys, func(chord platform.Chord) bool {
				return chord.Key == "z" && (chord.Modifiers == platform.Ctrl || chord.Modifiers == platform.Super)
			}))
	}
	if slices.ContainsFunc(s.Elements, isUndo) {
		return true
	}
	if inPage {
		return false
	}
	items, _ := r.closedMenuItems(ctx, s) // if they cannot be read, the edit is asked about
	return slices.ContainsFunc(items, isUndo)
}
