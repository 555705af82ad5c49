package atspi

import (
	"image"
	"slices"

	"deskhand/platform"
)

// popoverMargin is how much larger than a GTK 4 popover its window may be, for a shadow.
const popoverMargin = 24

// showing reports whether the toolkit itself takes n to be shown.
func (r *reader) showing(n *node) bool {
	// GTK 4 sets SHOWING on windows alone.
	if r.app.toolkit == gtk4 || r.isViewport(n) {
		return n.states.has(stateVisible) && !n.unmapped
	}
	return n.states.has(stateShowing)
}

// isViewport reports whether n is a GTK 3 viewport, which claims to be out of sight and
// nowhere as soon as its content has been scrolled.
func (r *reader) isViewport(n *node) bool { return r.app.toolkit == gtk3 && n.role == roleViewport }

// place works out where n is on screen. Its parent has been placed.
func (r *reader) place(n *node) {
	p := n.parent
	if p == nil {
		n.box, n.popup = r.space.toWindow(n.extents), n != r.top
		n.clip = r.window.Content()
		if n.popup {
			n.clip = r.window.View()
		}
		n.seen = n.box.Intersect(n.clip)
		return
	}
	n.web = p.web || p.role == roleDocumentWeb && r.app.toolkit.isBrowser()
	n.hidden = r.isHidden(n)
	n.clip, n.popup, n.shift = p.clip, p.popup, p.shift
	if n.role == roleTableCell && !p.header.Empty() {
		n.clip.Min.Y = min(max(n.clip.Min.Y, r.space.toWindow(p.header).Add(n.shift).Max.Y), n.clip.Max.Y)
	}
	n.unscaled = p.unscaled
	if r.app.toolkit == chromium && n.role == roleDocumentWeb && !n.web {
		// Chromium gives its own widgets in logical pixels, but a page in real ones.
		n.unscaled = 2*n.extents.Dx() > p.extents.Dx()+p.box.Dx()
	}
	n.box = r.spaceOf(n).toWindow(n.extents)
	if r.isViewport(n) {
		n.box = p.box.Sub(n.shift)
	}
	if floats := r.correct(n); floats || r.floats(n) {
		n.clip, n.popup = r.window.View(), true
	}
	n.box, n.seen = n.box.Add(n.shift), image.Rectangle{}
	if !n.hidden {
		n.seen = n.box.Intersect(n.clip)
	}
	if n.role == roleToggleButton && n.states.has(stateExpanded) && r.app.toolkit == gtk3 {
		// An open expander's extents take in its content, but only its title takes a click.
		const titleHeight = 16
		n.seen = n.seen.Intersect(image.Rect(n.box.Min.X, n.box.Min.Y, n.box.Max.X, n.box.Min.Y+titleHeight*int(r.space.scale)))
	}
	if n.web && !n.popup {
		n.seen = trimToScrollers(n)
	}
	if r.clips(n) {
		n.clip = n.seen
	}
}

// spaceOf gives the space that n's extents are in.
func (r *reader) spaceOf(n *node) space {
	if n.unscaled && r.space.scale != 1 {
		return space{from: r.window.Bounds.Min, scale: 1}
	}
	return r.space
}

func (r *reader) isHidden(n *node) bool {
	switch p := n.parent; {
	case !r.showing(n):
		return true
	case n.role == roleMenuBar && n.extents.Empty():
		// LibreOffice keeps an unseen copy of its menus.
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

// correct sets n.shift where the toolkit is known to misplace a part of a window, and
// reports whether that part is a pop-up.
func (r *reader) correct(n *node) (floats bool) {
	p := n.parent
	switch {
	case r.app.toolkit == gtk4 && !n.hidden:
		// GTK 4 reports a popover at the corner of its parent, wherever it is shown.
		slack := 2
		if n.role == roleFiller || n.role == roleMenu {
			slack = popoverMargin
		}
		for _, popup := range slices.Backward(r.window.Popups) {
			taken := slices.ContainsFunc(p.lineage(), func(a *node) bool { return a.popover == popup.ID })
			if !taken && near(n.box.Size(), popup.Bounds.Size(), slack*int(r.space.scale)) {
				n.popover, n.shift = popup.ID, centre(popup.Bounds).Sub(centre(n.box))
				return true
			}
		}
	case n.role == roleRootPane && n.box.Size() == p.box.Size():
		// LibreOffice overlooks the menu bar above its own widgets until the window next moves.
		n.shift = p.box.Min.Sub(n.box.Min)
	case n.shift != image.Point{} && n.box.Min == p.box.Min && n.role == rolePanel:
		// The GTK widgets among them are right as they stand.
		n.shift = image.Point{}
	}
	return false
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
		// Qt gives a scroll area no role of its own, but every widget clips its children.
		return r.app.toolkit == qt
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
