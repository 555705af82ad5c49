package scene

import (
	"slices"

	"deskhand/internal/list"
	"deskhand/platform"
)

// Same reports whether nothing but the focus or a progress bar differs between two readings of a window.
func (s *Scene) Same(other *Scene) bool {
	return s.Window.Title == other.Window.Title && s.Space == other.Space &&
		slices.EqualFunc(s.Elements, other.Elements, func(a, b platform.Element) bool {
			return a.Ref == b.Ref && (a.Role == platform.Progress || a.Bounds == b.Bounds && Alike(a, b))
		})
}

// SameLayout reports whether two readings have the same elements in the same places.
func (s *Scene) SameLayout(other *Scene) bool {
	return s.HasTree && slices.EqualFunc(s.Elements, other.Elements, func(a, b platform.Element) bool {
		return a.Ref == b.Ref && a.Bounds == b.Bounds
	})
}

// Alike reports whether two elements would be listed the same, but for the focus and their place.
func Alike(a, b platform.Element) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Value == b.Value && ListedState(a) == ListedState(b)
}

// ListedState gives the flags of e that its line shows, other than the focus.
func ListedState(e platform.Element) platform.State {
	listed := platform.Checked | platform.Mixed | platform.Expanded | platform.Collapsed | platform.Disabled | platform.Modal
	if !IsMenuPart(e) { // in a menu, selected only means that the pointer is over it
		listed |= platform.Selected
	}
	if e.Role == platform.Combobox { // it is closed unless it says expanded
		listed &^= platform.Collapsed
	}
	return e.State & listed
}

// OpenedDialog reports whether the window has gained a dialog that is not a web page's.
func (s *Scene) OpenedDialog(before *Scene) bool {
	return slices.ContainsFunc(list.Filter(s.Elements, HasRole(platform.Dialog)), func(e platform.Element) bool {
		_, old := before.index[e.Ref]
		return !old && !s.InPage(e)
	})
}

// Difference is how one listing differs from another.
type Difference struct {
	Appeared, Altered, Gone []platform.Element
	Moved                   int
}

// Compare gives the difference between two listings.
func Compare(before, after []platform.Element) Difference {
	old := make(map[platform.Ref]platform.Element, len(before))
	for _, e := range before {
		old[e.Ref] = e
	}
	var d Difference
	for _, e := range after {
		was, ok := old[e.Ref]
		switch {
		case !ok:
			d.Appeared = append(d.Appeared, e)
		case !Alike(was, e):
			d.Altered = append(d.Altered, e)
		case was.Bounds.Min != e.Bounds.Min:
			d.Moved++
		}
	}
	now := RefSet(after)
	d.Gone = list.Filter(before, func(e platform.Element) bool { return !now[e.Ref] })
	return d
}

// Replacement gives the new element that stands for e, which has gone since before. Some
// toolbars make a button anew though nothing about it changes, and to a person it is the same.
// Inside a document or a list there is none: the same button there may belong to another record.
func (s *Scene) Replacement(e platform.Element, before *Scene) (platform.Element, bool) {
	if s.Has(e.Ref) || e.Name == "" || !HasRole(platform.Button, platform.Toggle)(e) || slices.ContainsFunc(before.Ancestors(e), IsPane) {
		return e, false
	}
	return list.First(s.Listed, func(next platform.Element) bool {
		return !before.Has(next.Ref) && identical(e, next) && slices.EqualFunc(before.Ancestors(e), s.Ancestors(next), identical)
	})
}

func identical(a, b platform.Element) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Bounds == b.Bounds
}

// Navigated reports whether the window shows another page than before.
func (s *Scene) Navigated(before *Scene) bool {
	page, ok := list.First(s.Elements, HasRole(platform.Document))
	was, had := list.First(before.Elements, HasRole(platform.Document))
	return ok && had && s.Browser && (page.Ref != was.Ref || page.Name != was.Name)
}

const (
	// manyButtons is more than an ordinary change of selection disables.
	manyButtons = 12
	// fewButtons is more than a form disables while it is incomplete.
	fewButtons = 4
)

// LockedUp reports whether most of the buttons have been disabled since before, as an
// application does while it saves, or while it builds a dialog. With no before, it goes by all.
func (s *Scene) LockedUp(before *Scene) bool {
	buttons := list.Filter(s.Listed, func(e platform.Element) bool {
		if !HasRole(platform.Button, platform.Toggle)(e) || before == nil {
			return HasRole(platform.Button, platform.Toggle)(e)
		}
		was, ok := before.Element(e.Ref)
		return ok && !was.State.Has(platform.Disabled)
	})
	disabled := len(list.Filter(buttons, func(e platform.Element) bool { return e.State.Has(platform.Disabled) }))
	most := disabled >= manyButtons && 2*disabled > len(buttons) || disabled >= fewButtons && 4*disabled >= 3*len(buttons)
	return most && (before == nil || s.Dialogs() <= before.Dialogs())
}

// LitUp reports whether a button without the focus has become checked since before.
func (s *Scene) LitUp(before *Scene) bool {
	return slices.ContainsFunc(s.Elements, func(e platform.Element) bool {
		if !HasRole(platform.Button, platform.Toggle)(e) || !e.State.Has(platform.Checked) || e.State.Has(platform.Focused) {
			return false
		}
		was, ok := before.Element(e.Ref)
		return ok && !was.State.Has(platform.Checked)
	})
}
