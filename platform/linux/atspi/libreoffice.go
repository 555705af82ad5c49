//go:build linux

package atspi

import (
	"image"

	"deskhand/platform/linux/atspi/wire"
)

// LibreOffice goes by the name of whichever toolkit draws it, so its quirks are told by the shape
// of the tree. Its sheets are read in sheet.go.

// isUnseenMenuBar finds the copy that it keeps of its menus.
func (n *node) isUnseenMenuBar() bool { return n.role == roleMenuBar && n.extents.Empty() }

// allowForMenuBar shifts its own widgets, which overlook the menu bar above them until the
// window next moves. The GTK widgets among them are right as they stand.
func (n *node) allowForMenuBar() {
	switch p := n.parent; {
	case n.role == roleRootPane && n.box.Size() == p.box.Size():
		n.shift = p.box.Min.Sub(n.box.Min)
	case n.shift != image.Point{} && n.box.Min == p.box.Min && n.role == rolePanel && n.nearest(isRootPane) != nil:
		n.shift = image.Point{}
	}
}

func isRootPane(n *node) bool { return n.role == roleRootPane }

func (n *node) isShape() bool { return n.role == rolePanel && n.states.has(stateResizable) }

// askIfCaretLeft allows for a paragraph of Writer, which may claim the focus after the caret has left it.
func (r *reader) askIfCaretLeft(n *node) {
	if n.isEditableParagraph() && n.states.has(stateFocused) {
		r.Get(n.path, propCaretOffset, func(d *wire.Decoder) {
			if d.Int() < 0 {
				n.states &^= stateFocused
			}
		})
	}
}

// askFrames gathers the names of the panels that hold just a field's row. A drop-down is
// built from a field and a button, and only a panel round them has a name.
func (r *reader) askFrames(n *node, into *[]*string) {
	for p := n.parent; p != nil && !n.box.Empty() && p.box.Dy() == n.box.Dy(); p = p.parent {
		if p.role == rolePanel && p.states.has(stateFocusable) {
			*into = append(*into, new(string))
			r.askName(p.path, (*into)[len(*into)-1])
		}
	}
}

// lamps gives the icons of its status bar. One is all that tells of unsaved changes, and only by its colour.
func (r *reader) lamps() (icons []image.Rectangle) {
	for _, n := range r.nodes {
		if n.role != roleStatusBar || n.nearest(isRootPane) == nil {
			continue
		}
		for _, item := range n.children {
			if item.role == roleLabel && item.name == "" && item.onScreen() && item.seen.Dx() < 2*item.seen.Dy() {
				icons = append(icons, item.seen)
			}
		}
	}
	return icons
}
