//go:build linux

package atspi

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

var errElementGone = fmt.Errorf("the element is %w", platform.ErrGone)

// ref is the application and the object's path. A sheet makes and drops its cells' objects
// as it likes, so a cell goes by the sheet's path and its address.
func (r *reader) ref(n *node) platform.Ref {
	if n.standsFor != nil {
		return r.ref(n.standsFor)
	}
	if n.cell != nil {
		return platform.Ref(r.app.id + n.parent.path + "#" + address(*n.cell))
	}
	if n.slot != "" {
		return r.ref(n.parent) + platform.Ref(slotMark+n.slot)
	}
	return platform.Ref(r.app.id + n.path)
}

// resolve reads the structure of the element that ref names, and of its ancestors.
func (r *reader) resolve(ref platform.Ref) (*node, error) {
	rest, ours := strings.CutPrefix(string(ref), r.app.id)
	path, cell, isCell := strings.Cut(rest, "#")
	slots := strings.Split(path, slotMark)
	if path = slots[0]; !ours || !wire.ValidPath(path) {
		return nil, errElementGone
	}
	n := r.locate(path)
	for _, slot := range slots[1:] {
		if n != nil {
			n = r.inSlot(n, slot)
		}
	}
	if at, ok := parseAddress(cell); n != nil && isCell {
		if !ok || !n.isSheet() {
			return nil, errElementGone
		}
		sheet := n
		n = r.readCell(sheet, at)
		r.blankActiveCell(sheet)
	}
	if n == nil {
		return nil, errElementGone
	}
	return n, nil
}

// locate finds an object's place in the window, or gives nil.
func (r *reader) locate(path string) *node {
	if found := r.attach([]string{path}); len(found) > 0 {
		return found[0]
	}
	n := &node{path: path}
	r.askState(n)
	if r.Flush(); n.states == 0 || n.states.has(stateDefunct) || !r.app.falseParents {
		return nil
	}
	r.forget()
	(&walk{reader: r, everything: !r.showing(n)}).run(r.roots...)
	if n = r.nodes[path]; n == nil || n.role == 0 {
		return nil
	}
	return n
}

// kind is n's portable role, where its context changes that.
func (r *reader) kind(n *node) platform.Role {
	kind := n.role.portable()
	editable := n.states.has(stateEditable)
	switch {
	case n.standsFor != nil:
		return r.kind(n.standsFor)
	case n.isDate():
		return platform.Date
	case n.isEditableParagraph():
		return platform.Text
	case n.web && editable && n.states.has(stateFocusable) && (kind == platform.Group || kind == platform.Label):
		return platform.Text
	case n.role == roleIcon && n.parent != nil && n.parent.role == roleLayeredPane:
		return platform.Item // Of an icon view.
	case n.role == roleFileChooser && n.parent != nil:
		return platform.Group
	case kind == platform.MenuItem && n.parent != nil && n.parent.role == roleMenuBar:
		return platform.Menu
	case kind == platform.MenuItem && r.app.browser && n.parent != nil && n.parent.parent != nil && n.parent.parent.role == roleComboBox:
		return platform.Item
	}
	return r.app.toolkit.kind(n, kind)
}

// isEditableParagraph reports whether n is one paragraph of a word processor. It counts as a
// field of one line: Enter starts another, whereas an inserted newline only breaks the line.
func (n *node) isEditableParagraph() bool {
	return (n.role == roleParagraph || n.role == roleHeading) && n.states.has(stateEditable) && !n.web
}

// marksCurrent reports whether FOCUSED on n only means that it is the current one of its
// kind, wherever the focus is.
func (r *reader) marksCurrent(n *node) bool {
	kind := n.role.portable()
	return r.app.focusMarksCurrent && !n.popup && (kind == platform.Tab || kind == platform.Item || kind == platform.Cell)
}

// goesByAddress reports whether a cell is one of a sheet, or of a table in an office document.
func (n *node) goesByAddress() bool {
	return n.cell != nil || !n.web && n.nearest(func(a *node) bool { return a.role.portable() == platform.Document }) != nil
}

func (n *node) isReadOnlyField() bool {
	kind := n.role.portable()
	isField := kind == platform.Text || kind == platform.Combobox && n.states.has(stateEditable)
	return n.web && isField && n.states.has(stateReadOnly) && n.states.has(stateFocusable)
}

func (r *reader) isDisabled(n *node) bool {
	// A page's read-only field does not claim to be enabled, though a click on it may open a picker.
	if n.isReadOnlyField() {
		return false
	}
	return !n.states.has(stateEnabled|stateSensitive) || r.app.disablesOuterOnly && n.parent != nil && r.isDisabled(n.parent)
}

func (r *reader) element(n *node) platform.Element {
	if n.standsFor != nil {
		n.standsFor.seen = n.seen
		return r.element(n.standsFor)
	}
	e := platform.Element{Ref: r.ref(n), Role: r.kind(n), Name: n.name, Value: n.value, Bounds: n.seen, Keys: n.keys}
	s := n.states
	if r.marksCurrent(n) && s.has(stateFocused) {
		s &^= stateFocused
		if e.Role == platform.Tab {
			s |= stateSelected
		}
	}
	field := e.Role == platform.Text || e.Role == platform.Password || e.Role == platform.Spinner || e.Role == platform.Combobox
	for _, flag := range []struct {
		platform.State
		set bool
	}{
		{platform.Disabled, r.isDisabled(n)},
		{platform.Focused, s.has(stateFocused)},
		{platform.Checked, s.has(stateChecked) || s.has(statePressed) && e.Role == platform.Toggle},
		{platform.Mixed, s.has(stateIndeterminate) && e.Role != platform.Progress},
		{platform.Selected, s.has(stateSelected)},
		{platform.Expanded, s.has(stateExpanded)},
		{platform.Collapsed, s.has(stateExpandable|stateCollapsed) && !s.has(stateExpanded)},
		{platform.Editable, s.has(stateEditable) && !s.has(stateReadOnly) && (field || n.cell != nil || e.Role == platform.Document)},
		{platform.Multiline, s.has(stateMultiLine) && e.Role == platform.Text && !n.isEditableParagraph()},
		{platform.Paragraph, n.isEditableParagraph()},
		{platform.InShape, n.isEditableParagraph() && n.parent != nil && n.parent.isShape()},
		{platform.Invalid, s.has(stateInvalid)},
		{platform.Swatch, n.swatch},
		{platform.ReadOnly, n.isReadOnlyField()},
		{platform.NamedByText, e.Role == platform.Cell && !n.goesByAddress()},
		{platform.Default, s.has(stateDefault)},
		{platform.Offscreen, !n.onScreen()},
		{platform.Clickable, n.clickable},
		{platform.Modal, s.has(stateModal) && n.parent != nil && e.Role == platform.Dialog},
	} {
		if flag.set {
			e.State |= flag.State
		}
	}
	r.app.toolkit.finish(n, &e)
	return e
}

// worthListing reports whether n tells a reader anything. above is its nearest listed ancestor.
func (r *reader) worthListing(n, above *node) bool {
	kind := r.kind(n)
	if n == r.top || n.isDatePart() || r.app.toolkit.redundant(n, above) {
		return false
	}
	// GTK's file chooser names its containers for the sake of its own tests.
	if kind == platform.Group && !n.web && slices.ContainsFunc(n.lineage(), func(a *node) bool { return a.role == roleFileChooser }) {
		return false
	}
	switch kind {
	case platform.Group, platform.Label, platform.Image:
		if n.clickable || n.states.has(stateFocused) && n.states.has(stateFocusable) && n.parent != nil {
			return true
		}
		if n.name == "" || n.parent == nil {
			return false
		}
		// The text of a button or a field is there already, as its name or value.
		if above != nil {
			holder := r.kind(above)
			repeats := isPressed(holder) && (holder != platform.Tab || r.app.composite) || holder == platform.Heading || holder == platform.Label || above.clickable
			return holder != platform.Text && (!repeats || !strings.Contains(above.name, n.name))
		}
	case platform.Menu:
		// A drop-down's choices go straight under it.
		return n.parent == nil || n.parent.role != roleComboBox
	case platform.Scrollbar:
		return n.onScreen()
	}
	return true
}

// list turns nodes, in document order, into elements. A nil wanted takes all that are worth it.
func (r *reader) list(nodes []*node, wanted func(*node) bool) []platform.Element {
	elements := make([]platform.Element, 0, len(nodes))
	worthy := make(map[*node]bool, len(nodes))
	listed := make(map[*node]platform.Ref, len(nodes))
	leftPage := slices.ContainsFunc(nodes, r.takesFocusFromPage)
	for _, n := range nodes {
		above := n.parent
		for above != nil && !worthy[above] {
			above = above.parent
		}
		if !r.worthListing(n, above) {
			continue
		}
		if worthy[n] = true; wanted != nil && !wanted(n) {
			continue
		}
		e := r.element(n)
		if leftPage && n.web {
			e.State &^= platform.Focused
		}
		for p := above; p != nil && e.Parent == ""; p = p.parent {
			e.Parent = listed[p]
		}
		listed[n] = e.Ref
		elements = append(elements, e)
	}
	return elements
}

// chain gives n's element and those of its ancestors, the innermost first. It leaves out
// what a Reading would, but never the top-level.
func (r *reader) chain(n *node) []platform.Element {
	nodes := n.lineage()
	r.describe(nodes)
	slices.Reverse(nodes)
	elements := r.list(nodes, nil)
	if len(elements) == 0 || elements[0].Ref != r.ref(nodes[0]) {
		elements = slices.Insert(elements, 0, r.element(nodes[0]))
	}
	slices.Reverse(elements)
	return elements
}
