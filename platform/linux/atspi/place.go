//go:build linux

package atspi

import (
	"image"

	"deskhand/platform"
)

func (r *reader) showing(n *node) bool { return r.app.toolkit.showing(n) }

// place works out where n is on screen. Its parent has been placed.
func (r *reader) place(n *node) {
	p := n.parent
	if p == nil {
		n.box, n.popup = r.space.toWindow(n.extents), n != r.top
		r.moveToPopup(n)
		n.box = n.box.Add(n.shift)
		n.clip = r.window.Content()
		if n.popup {
			n.clip = r.window.View()
		}
		n.seen = n.box.Intersect(n.clip)
		return
	}
	n.web = p.web || p.role == roleDocumentWeb && r.app.browser
	n.hidden = r.isHidden(n)
	n.clip, n.popup, n.shift = p.clip, p.popup, p.shift
	if n.role == roleTableCell && !p.header.Empty() {
		n.clip.Min.Y = min(max(n.clip.Min.Y, r.space.toWindow(p.header).Add(n.shift).Max.Y), n.clip.Max.Y)
	}
	n.unscaled = p.unscaled
	n.box = r.spaceOf(n).toWindow(n.extents)
	floats := r.app.toolkit.correct(r, n)
	n.allowForMenuBar()
	r.moveToPopup(n)
	if floats || r.floats(n) {
		n.clip, n.popup = r.window.View(), true
	}
	n.box, n.seen = n.box.Add(n.shift), image.Rectangle{}
	if !n.hidden {
		n.seen = n.box.Intersect(n.clip)
	}
	n.seen = r.app.toolkit.clickable(r, n)
	if n.web && !n.popup {
		n.seen = trimToScrollers(n)
	}
	if r.clips(n) {
		n.clip = n.seen
	}
}

// spaceOf gives the space that n's extents are in.
func (r *reader) spaceOf(n *node) space {
	if n.unscaled && r.wayland != nil {
		return r.wayland.page
	}
	if n.unscaled && r.space.scale != 1 {
		return space{from: r.window.Bounds.Min, scale: 1}
	}
	return r.space
}

func (r *reader) isHidden(n *node) bool {
	switch p := n.parent; {
	case !r.showing(n), n.isUnseenMenuBar():
		return true
	case !n.web:
		return p.hidden
	case n.role == roleMenu && p.role == roleComboBox:
		return !p.states.has(stateExpanded)
	default:
		// On a page, a fixed banner shows though its parent has scrolled away.
		return p.hidden && p.role == roleMenu
	}
}

// floats reports whether n is drawn in a pop-up that its parent opened.
func (r *reader) floats(n *node) bool {
	p := n.parent
	if n.web {
		return p.role == roleComboBox && n.role == roleMenu && !n.hidden
	}
	switch {
	case n.role == rolePopupMenu, n.role == roleWindow, p.role == roleMenu:
		return true
	case n.role == roleMenu:
		return p.role != roleMenuBar
	}
	return p.role == roleComboBox && n.role.portable() == platform.List
}

// clips reports whether nothing inside n shows outside it.
func (r *reader) clips(n *node) bool {
	switch n.role {
	case roleScrollPane, roleViewport, roleDocumentWeb:
		return true
	case roleTable, roleTreeTable, roleTree, roleList, roleListBox:
		return !n.web
	case roleFiller, rolePanel, roleLayeredPane:
		return r.app.plainContainers
	}
	return false
}

// trimToScrollers cuts an element that straddles the edge of a box around it. Browsers do
// not say which boxes scroll; if this one does not, what is left is still part of the element.
func trimToScrollers(n *node) image.Rectangle {
	seen := n.seen
	for p := n.parent; p.web; p = p.parent {
		kind := p.role.portable()
		mayScroll := (kind == platform.Group || kind == platform.List) && p.box.Dy() <= p.clip.Dy()
		if inside := seen.Intersect(p.box); mayScroll && !inside.Empty() && inside.Dx() == seen.Dx() {
			seen = inside
		}
	}
	return seen
}
