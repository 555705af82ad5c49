// Package scene holds one reading of one window, and answers questions about it: what is worth
// listing, what a label means, what lies at a point. It never talks to a back end.
package scene

import (
	"regexp"
	"slices"

	"deskhand/internal/list"
	"deskhand/platform"
)

// Scene is one window at one moment.
type Scene struct {
	Window platform.Window
	Space  Space
	platform.Reading
	// HasTree is false for a window that offers nothing worth listing.
	HasTree bool

	// Unsaved: its document has changes that are not saved. Where it is false, that may be unknown.
	Unsaved bool
	// ByLamps: that goes by the window's lamps, not by its title.
	ByLamps bool

	// Listed is what the model is shown, in reading order: from the tree, or else from OCR.
	Listed []platform.Element
	ByOCR  bool
	// Grid is set if that text was matched cell by cell, and so is exact. It has no Rows.
	Grid *platform.Grid
	// NoOCR says why OCR, though wanted, gave nothing.
	NoOCR error

	index map[platform.Ref]int
}

// Mode is how the model wants to see a window.
type Mode string

// The modes of observing.
const (
	TreeMode   Mode = "ax"
	NativeMode Mode = "native"
	VisionMode Mode = "vision"
)

// unsavedMark is how editors mark their titles: "*notes.txt", "notes.txt* - Editor", "• notes.txt".
var unsavedMark = regexp.MustCompile(`^(\*[^*]|[•●] )|[^*]\*($| [-–—] )|\[modified\]`)

// New indexes a reading and chooses what to list of it.
func New(w platform.Window, space Space, reading platform.Reading) *Scene {
	s := &Scene{Window: w, Space: space, Reading: reading, index: make(map[platform.Ref]int, len(reading.Elements))}
	for i, e := range reading.Elements {
		s.index[e.Ref] = i
	}
	s.Listed = s.readingOrder()
	s.HasTree = len(s.Listed) > 0
	s.Unsaved = s.Lag == 0 && unsavedMark.MatchString(w.Title) // a browser's title is the page's to choose
	return s
}

// Has reports whether the tree has an element on screen.
func (s *Scene) Has(ref platform.Ref) bool {
	_, ok := s.index[ref]
	return ok
}

// Element finds an element of the tree, or of the text that OCR read.
func (s *Scene) Element(ref platform.Ref) (platform.Element, bool) {
	if i, ok := s.index[ref]; ok {
		return s.Elements[i], true
	}
	return list.First(s.Listed, HasRef(ref))
}

// Ancestors gives what contains e, the nearest first.
func (s *Scene) Ancestors(e platform.Element) []platform.Element {
	if i, ok := s.index[e.Ref]; ok {
		e = s.Elements[i] // an element read alone does not know its parent
	}
	var chain []platform.Element
	// The length check ends a loop in a faulty tree.
	for i, ok := s.index[e.Parent]; ok && len(chain) < len(s.Elements); i, ok = s.index[s.Elements[i].Parent] {
		chain = append(chain, s.Elements[i])
	}
	return chain
}

// Within reports whether e is the element outer, or inside it.
func (s *Scene) Within(e platform.Element, outer platform.Ref) bool {
	return e.Ref == outer || slices.ContainsFunc(s.Ancestors(e), HasRef(outer))
}

// InPopup reports whether e is part of an open menu or drop-down, not something beneath one.
func (s *Scene) InPopup(e platform.Element) bool {
	if !IsMenuPart(e) && e.Role != platform.Item || e.State.Has(platform.Offscreen) {
		return false
	}
	return slices.ContainsFunc(s.Window.Popups, func(p platform.Popup) bool { return Centre(e.Bounds).In(p.Bounds) })
}

// FocusOutsideMenus gives the element that has the focus, unless only an open menu does.
func (s *Scene) FocusOutsideMenus() (platform.Element, bool) {
	return list.First(s.Elements, func(e platform.Element) bool { return e.State.Has(platform.Focused) && !IsMenuPart(e) })
}

// InPage reports whether e is inside a web page or another document.
func (s *Scene) InPage(e platform.Element) bool {
	return slices.ContainsFunc(s.Ancestors(e), HasRole(platform.Document))
}

// Focus gives the element that keys go to: in an open menu, the highlighted entry.
func (s *Scene) Focus() platform.Ref {
	found := Narrow(list.Filter(s.Listed, func(e platform.Element) bool {
		return e.State.Has(platform.Focused) && !IsPane(e) || e.State.Has(platform.Selected) && IsMenuPart(e) && s.InPopup(e)
	}), s.InPopup)
	if len(found) == 0 {
		return ""
	}
	return found[len(found)-1].Ref
}

// ShowsPage reports whether a document has anything in it. Between two web pages none has.
func (s *Scene) ShowsPage() bool {
	return slices.ContainsFunc(s.Elements, func(e platform.Element) bool {
		i, ok := s.index[e.Parent]
		return ok && s.Elements[i].Role == platform.Document || e.Role == platform.Document && e.Value != ""
	})
}

// PageRef gives the window's first document, if it shows one.
func (s *Scene) PageRef() platform.Ref {
	page, _ := list.First(s.Elements, HasRole(platform.Document))
	return page.Ref
}

// Dialogs counts the dialogs inside the window.
func (s *Scene) Dialogs() int { return len(list.Filter(s.Elements, HasRole(platform.Dialog))) }

// SameDocument reports whether a page's dialog can block e: it leaves the browser's own controls alone.
func (s *Scene) SameDocument(e, dialog platform.Element) bool {
	document, inPage := list.First(s.Ancestors(dialog), HasRole(platform.Document))
	return !inPage || s.Within(e, document.Ref)
}

// MainContent gives the document, editor or table that fills most of a window: what a
// person means by its text, rather than the captions of its toolbars.
func (s *Scene) MainContent() (platform.Element, bool) {
	return list.First(s.Elements, func(e platform.Element) bool {
		content := HasRole(platform.Document, platform.Terminal, platform.Table)(e) || e.State.Has(platform.Multiline)
		return content && s.Dialogs() == 0 && 2*Area(e.Bounds) > Area(s.Window.Content())
	})
}

// IsOpaque reports whether e fills much of the window yet nothing in it is listed, as a canvas or some icon views do.
func (s *Scene) IsOpaque(e platform.Element) bool {
	return e.Role == platform.Group && 3*Area(e.Bounds) > Area(s.Window.Content()) &&
		!slices.ContainsFunc(s.Listed, func(other platform.Element) bool { return other.Ref != e.Ref && Centre(other.Bounds).In(e.Bounds) })
}
