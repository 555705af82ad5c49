//go:build linux

package atspi

import (
	"image"
	"strings"
)

// gtk3 also stands for anything else that goes through ATK, such as LibreOffice.
type gtk3 struct{ standard }

func (gtk3) traits() traits {
	return traits{namelessLabels: true, tabsHidePages: true, falseParents: true, fixedDecimals: true, anchorsPopups: true}
}

func (gtk3) afterRole(r *reader, n *node) { r.askIfCaretLeft(n) }

// showing allows for a viewport, which claims to be out of sight and nowhere as soon as its
// content has been scrolled.
func (k gtk3) showing(n *node) bool {
	if n.role == roleViewport || n.isSheetPane() {
		return n.states.has(stateVisible)
	}
	return k.standard.showing(n)
}

func (gtk3) correct(_ *reader, n *node) bool {
	if n.role == roleViewport {
		n.box = n.parent.box.Sub(n.shift)
	}
	return false
}

// childless leaves out an expander, and a button with a pop-up open, which in LibreOffice is its child.
func (gtk3) childless(r *reader, n *node) bool {
	plain := n.role == rolePushButton || n.role == roleCheckBox || n.role == roleRadioButton ||
		n.role == roleToggleButton && !n.states.has(stateExpandable|stateExpanded)
	return plain && !n.web && len(r.window.Popups) == 0
}

// closed allows for a menu item, which is its submenu's parent, and is selected while that is open.
func (gtk3) closed(n *node) bool {
	isItem := n.role == roleMenu && n.parent != nil && (n.parent.role == roleMenuBar || n.parent.role == roleMenu)
	return isItem && !n.states.has(stateSelected)
}

// clickable allows for an open expander, whose extents take in its content.
func (gtk3) clickable(r *reader, n *node) image.Rectangle {
	if n.role != roleToggleButton || !n.states.has(stateExpanded) {
		return n.seen
	}
	const titleHeight = 16
	return n.seen.Intersect(image.Rect(n.box.Min.X, n.box.Min.Y, n.box.Max.X, n.box.Min.Y+titleHeight*int(r.space.scale)))
}

// toolItem gives the tool item round n, which keeps the tooltip of its button, or nil.
func (n *node) toolItem() *node {
	if p := n.parent; p != nil && p.role == rolePanel && p.states.has(stateHasTooltip) && p.box == n.box {
		return p
	}
	return nil
}

func (gtk3) redundant(n, _ *node) bool {
	// One cell is drawn with several: an icon, a text.
	return n.role == roleTableCell && n.parent != nil && n.parent.role == roleTableCell && strings.Contains(n.parent.name, n.name)
}
