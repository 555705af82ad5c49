package atspi

import (
	"slices"
	"strconv"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// Qt leaves pop-ups out of its application's children, so nothing in the tree leads to a
// context menu. But it numbers its objects in order, and a menu can be found by its number.

const (
	qtPrefix  = "/org/a11y/atspi/accessible/"
	qtFirstID = 1 << 31
	// qtReach is how many numbers are tried on each side of the highest known.
	qtReach = 3072
	qtBlock = 128
)

// noteQtID keeps track of the highest number that the application has used.
func (a *app) noteQtID(path string) {
	if id, err := strconv.ParseUint(strings.TrimPrefix(path, qtPrefix), 10, 32); err == nil {
		a.lastID = max(a.lastID, int64(id))
	}
}

// qtPopups gives the window's pop-ups that the tree does not lead to.
func (r *reader) qtPopups() (roots []*node) {
	found := map[platform.WindowID]string{}
	for _, popup := range r.window.Popups {
		n := r.findQtPopup(popup)
		if n == nil {
			continue
		}
		found[popup.ID] = n.path
		owner := &node{}
		r.Get(n.path, propParent, func(d *wire.Decoder) {
			if owner.path = r.path(d); owner.path != "" {
				r.askRole(owner)
			}
		})
		if r.Flush(); owner.role != roleMenuItem && owner.role != roleComboBox {
			roots = append(roots, n)
		}
	}
	r.app.popups = found
	return roots
}

func (r *reader) findQtPopup(popup platform.Popup) *node {
	if path := r.app.popups[popup.ID]; path != "" {
		if n := r.popupAmong([]string{path}, popup); n != nil {
			return n
		}
	}
	start := max(r.app.lastID, qtFirstID)
	for distance := int64(0); distance < qtReach && r.Err == nil; distance += qtBlock {
		var paths []string
		for i := distance; i < distance+qtBlock; i++ {
			for _, id := range []int64{start + i + 1, start - i} {
				if id >= qtFirstID {
					paths = append(paths, qtPrefix+strconv.FormatInt(id, 10))
				}
			}
		}
		if n := r.popupAmong(paths, popup); n != nil {
			return n
		}
	}
	return nil
}

func (r *reader) popupAmong(paths []string, popup platform.Popup) *node {
	var candidates []*node
	for _, path := range paths {
		r.Ask(path, getRole, nil, func(d *wire.Decoder) {
			r.app.noteQtID(path)
			if n := (&node{path: path, role: role(d.Uint32())}); n.role == rolePopupMenu || n.role == roleList {
				candidates = append(candidates, n)
				r.askState(n)
				r.askExtents(n)
			}
		})
	}
	r.Flush()
	for _, n := range slices.Backward(candidates) {
		// What lies under a pop-up can resemble it, but does not fit inside it.
		if box := r.space.toWindow(n.extents); r.showing(n) && alike(box, popup.Bounds) && box.In(popup.Bounds.Inset(-2)) {
			return n
		}
	}
	return nil
}
