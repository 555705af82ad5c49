//go:build linux

package atspi

import (
	"image"
	"slices"
	"unicode/utf16"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// swing is Java's Swing and AWT, through the ATK wrapper.
//
// A cell, a heading or an item is no widget of its own. One label draws them all in turn, so each
// has that label's role, and gets a new object whenever it is asked for.
type swing struct {
	standard
	// items has the extents of what is in open menus, by path.
	items map[string]image.Rectangle
}

func (*swing) traits() traits {
	return traits{tabsHidePages: true, headersApart: true, onlyWheelScrolls: true, garblesEmoji: true, innerMenus: true, costlyRows: true, proxiesShareFocus: true}
}

// afterRole gives what a table, list or tree draws the role that it has there.
func (*swing) afterRole(r *reader, n *node) {
	p := n.parent
	if p == nil {
		return
	}
	var drawn role
	switch p.role {
	case roleTable:
		drawn = roleTableCell
		if n.states.has(stateActive) && p.states.has(stateFocused) {
			n.states |= stateFocused
		}
	case roleList:
		drawn = roleListItem
	case roleTree, roleTreeItem:
		drawn = roleTreeItem
	default:
		return
	}
	// The current one claims the focus, wherever that is.
	if owner := p.nearest(func(a *node) bool { return a.role != roleTreeItem }); owner != nil && !owner.states.has(stateFocused) {
		n.states &^= stateFocused
	}
	if n.role.portable() == platform.Label || n.role.portable() == platform.Group {
		n.role = drawn
	}
	r.askSlot(n)
}

func (*swing) afterExtents(r *reader, n *node) {
	switch p := n.parent; {
	case p == nil && (n.role == roleFrame || n.role == roleWindow || n.role.portable() == platform.Dialog):
		// A top-level gives no place or a wrong one, but its root pane fills it.
		r.Ask(n.path, getChildAtIndex, wire.Ints(0), func(d *wire.Decoder) {
			if pane := r.path(d); pane != "" {
				r.Ask(pane, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) { n.extents = readRectangle(d) })
			}
		})
	case p != nil && n.role == roleLabel && n.extents.Dy() == 0 && n.extents.Dx() > 0 && p.parent != nil && p.parent.role == roleViewport:
		// A column's heading has no height. It lies in a viewport of its own, after the table's.
		n.role, n.extents.Max.Y = roleTableColumnHeader, p.extents.Max.Y
		r.askSlot(n)
		if pane := p.parent.parent; pane != nil {
			others := slices.DeleteFunc(slices.Clone(pane.children), func(c *node) bool { return c == p.parent })
			pane.children = append([]*node{p.parent}, others...)
		}
	}
}

// showing allows for an open item of a tree, which has its children on screen after it has scrolled away.
func (k *swing) showing(n *node) bool {
	p := n.parent
	return k.standard.showing(n) || p != nil && (p.role == roleTree || p.role == roleTreeItem) && n.states.has(stateExpanded)
}

// closed allows for a tree, which gives the children of a collapsed item too.
func (*swing) closed(n *node) bool { return n.role == roleTreeItem && !n.states.has(stateExpanded) }

// finish allows for a cell, whose editor starts with its text, and has no object.
func (*swing) finish(n *node, e *platform.Element) {
	if e.Role == platform.Cell {
		e.State |= platform.KeepsText
	}
	if n.role == roleMenu { // an open one says that it is checked
		e.State &^= platform.Checked
	}
	// A tree's leaves claim to be collapsed.
	if n.role == roleTreeItem && !n.states.has(stateExpandable) {
		e.State &^= platform.Collapsed | platform.Expanded
	}
}

// redundant finds the arrows of a scroll bar.
func (*swing) redundant(n, _ *node) bool { return n.parent != nil && n.parent.role == roleScrollBar }

var getCharacterAtOffset = wire.NewMethod(textual, "GetCharacterAtOffset", "i")

// askCharacters reads a text one UTF-16 unit at a time.
func (r *reader) askCharacters(path string, count int, reply func(string)) {
	units := make([]uint16, count)
	for i := range units {
		r.Ask(path, getCharacterAtOffset, wire.Ints(i), func(d *wire.Decoder) { units[i] = uint16(d.Int()) })
	}
	r.Then(func() { reply(string(utf16.Decode(units))) })
}

// visitShownRows reads the children of a table or list from the one in its first corner to that in its last.
func (w *walk) visitShownRows(n *node) {
	first, last := inset(n.seen)
	from, to := 0, -1
	w.Get(n.path, propChildCount, func(d *wire.Decoder) { to = d.Int() - 1 })
	for p, index := range map[*image.Point]*int{&first: &from, &last: &to} {
		w.Ask(n.path, getAccessibleAtPoint, w.app.point(w.space.toToolkit(*p)), func(d *wire.Decoder) {
			if path := w.path(d); path != "" && path != n.path {
				w.Ask(path, getIndexInParent, nil, func(d *wire.Decoder) { *index = d.Int() })
			}
		})
	}
	w.after(2, func() {
		// A right-to-left table has them the other way round.
		for i, end := max(min(from, to), 0), max(from, to); i <= min(end, from+maxSearchedCells) && to >= 0; i++ {
			w.Ask(n.path, getChildAtIndex, wire.Ints(i), func(d *wire.Decoder) { w.visit(w.adopt(n, w.path(d))) })
		}
	})
}

// askHeader gives the path of a column's heading.
func (r *reader) askHeader(t *node, column int, reply func(*wire.Decoder)) {
	if !r.app.headersApart {
		r.Ask(t.path, getColumnHeader, wire.Ints(column), reply)
		return
	}
	// The table gives the label that draws the headings, with the text that it drew last.
	r.Ask(t.path, getColumnHeader, wire.Ints(column), func(d *wire.Decoder) {
		if label := r.path(d); label != "" {
			r.Get(label, propParent, func(d *wire.Decoder) {
				if row := r.path(d); row != "" {
					r.Ask(row, getChildAtIndex, wire.Ints(column), reply)
				}
			})
		}
	})
}

// wheelTo gives the way to n in the outermost pane that hides it, or nil if none does.
func (r *reader) wheelTo(n *node) error {
	box := n.box
	if n.extents.Empty() {
		box = r.rowBox(n)
	}
	lineage := n.lineage()
	for i, pane := range slices.Backward(lineage) {
		if pane.role != roleViewport || !pane.onScreen() || box.Empty() {
			continue
		}
		// An inner pane is brought into view before what is in it.
		goal := box
		for _, inner := range lineage[:i] {
			if inner.role == roleViewport {
				goal = inner.box
			}
		}
		if way := outside(goal, pane.seen); way != (image.Point{}) {
			return platform.WheelError{Pane: pane.seen, Distance: way}
		}
	}
	if !n.onScreen() {
		return unsupported("scrolled into view; it may be in a closed menu or a hidden tab")
	}
	return nil
}

// rowBox works out where an item of a list or tree is, which has no place while it is out of
// sight, from the count of rows before it. It is empty for anything else.
func (r *reader) rowBox(n *node) image.Rectangle {
	list := n.nearest(func(a *node) bool { return a.role == roleList || a.role == roleTree })
	if list == nil || !list.onScreen() {
		return image.Rectangle{}
	}
	i, count := -1, 0
	if list.role == roleList {
		r.Ask(n.path, getIndexInParent, nil, func(d *wire.Decoder) { i = d.Int() })
		r.Get(list.path, propChildCount, func(d *wire.Decoder) { count = d.Int() })
		r.Flush()
	} else {
		list.children = nil
		(&walk{reader: r, everything: true, enter: func(a *node) bool { return !r.app.toolkit.closed(a) }}).run(list)
		rows := slices.DeleteFunc(r.all(), func(a *node) bool { return !a.within(list) })
		i, count = slices.IndexFunc(rows, func(a *node) bool { return r.ref(a) == r.ref(n) }), len(rows)
	}
	if i < 0 || count <= 0 {
		return image.Rectangle{}
	}
	top := func(row int) int { return list.box.Min.Y + row*list.box.Dy()/count }
	return image.Rect(list.seen.Min.X, top(i), list.seen.Max.X, top(i+1))
}
