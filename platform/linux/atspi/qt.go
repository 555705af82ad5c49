//go:build linux

package atspi

import (
	"html"
	"image"
	"slices"
	"strconv"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

type qt struct {
	standard
	// lastID and popups are what is known of the application's numbering and open pop-ups.
	lastID int64
	popups map[platform.WindowID]string
	// menus are those among the numbers up to scanned.
	menus   []string
	scanned int64
}

func (*qt) traits() traits {
	return traits{
		busOnly: true, plainContainers: true, listsLackBars: true, focusMarksCurrent: true, countsUTF16: true,
		fixedDecimals: true, wholeSliders: true, hidesColumns: true, proxiesShareFocus: true, ownTitleBar: true,
	}
}

// fit allows for scaling about the corner of a monitor, with which only the first one's positions agree.
func (*qt) fit(extents image.Rectangle, w platform.Window, scale float64) fit {
	return fitOutline(extents, w, scale, true)
}

// askChoice takes the name, which is the choice.
func (*qt) askChoice(_ *reader, n *node) bool {
	if n.can.has(canSelect) {
		return false
	}
	n.value = n.name
	return true
}

func (*qt) cleanSources(s *nameSources) { s.description = withoutMarkup(s.description) }

// finish allows for a tree's leaves, which claim to be expanded, and for a spin box, which does
// not say that it takes text.
func (*qt) finish(n *node, e *platform.Element) {
	if e.Role == platform.Cell && !n.states.has(stateExpandable) {
		e.State &^= platform.Expanded
	}
	if e.Role == platform.Spinner && n.can.has(canEdit) && !n.states.has(stateReadOnly) {
		e.State |= platform.Editable
	}
}

func (*qt) extraRounds(n *node) int {
	if n.role == roleTable || n.role == roleTree {
		return 2
	}
	return 0
}

// afterRole finds a table's header, since the rows that have scrolled under it claim to show.
func (*qt) afterRole(r *reader, n *node) {
	if n.role != roleTable && n.role != roleTree {
		return
	}
	// The first columns may be hidden, as a database's row ids are.
	for column := range 3 {
		r.Ask(n.path, getColumnHeader, wire.Ints(column), func(d *wire.Decoder) {
			if header := (&node{path: r.path(d)}); header.path != "" {
				r.askState(header)
				r.Ask(header.path, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) {
					if header.states.has(stateShowing) && n.header.Empty() {
						n.header = readRectangle(d)
					}
				})
			}
		})
	}
}

// describe gives a slot to a tree's cell and a table's header, of which Qt makes a new object
// each time that it is asked.
func (*qt) describe(r *reader, n *node) {
	if n.parent != nil && (n.role == roleTableCell && n.parent.role == roleTree || n.role.portable() == platform.Header) {
		r.askSlot(n)
	}
}

// withoutMarkup gives the text of a tooltip, which may be HTML.
func withoutMarkup(s string) string {
	if !strings.HasPrefix(s, "<") {
		return s
	}
	var text strings.Builder
	for piece := range strings.SplitSeq(s, "<") {
		tag, after, _ := strings.Cut(piece, ">")
		if strings.HasPrefix(tag, "br") || tag == "/p" {
			text.WriteByte(' ')
		}
		text.WriteString(after)
	}
	return html.UnescapeString(text.String())
}

// Qt leaves pop-ups out of its application's children, so nothing in the tree leads to a
// context menu. But it numbers its objects in order, and a menu can be found by its number.

const (
	qtPrefix  = "/org/a11y/atspi/accessible/"
	qtFirstID = 1 << 31
	// qtReach is how many numbers are tried on each side of the highest known.
	qtReach = 3072
	qtBlock = 128
)

// met keeps track of the highest number that the application has used.
func (k *qt) met(path string) {
	if id, err := strconv.ParseUint(strings.TrimPrefix(path, qtPrefix), 10, 32); err == nil {
		k.lastID = max(k.lastID, int64(id))
	}
}

func (k *qt) strayPopups(r *reader) (roots []*node) {
	found := map[platform.WindowID]string{}
	for _, popup := range r.window.Popups {
		n := k.findPopup(r, popup)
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
	k.popups = found
	return roots
}

func (k *qt) findPopup(r *reader, popup platform.Popup) *node {
	if path := k.popups[popup.ID]; path != "" {
		if n := k.popupAmong(r, []string{path}, popup); n != nil {
			return n
		}
	}
	start := max(k.lastID, qtFirstID)
	for distance := int64(0); distance < qtReach && r.Err == nil; distance += qtBlock {
		var paths []string
		for i := distance; i < distance+qtBlock; i++ {
			for _, id := range []int64{start + i + 1, start - i} {
				if id >= qtFirstID {
					paths = append(paths, qtPrefix+strconv.FormatInt(id, 10))
				}
			}
		}
		if n := k.popupAmong(r, paths, popup); n != nil {
			return n
		}
	}
	return nil
}

func (k *qt) popupAmong(r *reader, paths []string, popup platform.Popup) *node {
	var candidates []*node
	for _, path := range paths {
		r.Ask(path, getRole, nil, func(d *wire.Decoder) {
			k.met(path)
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
		box := r.space.toWindow(n.extents)
		if r.wayland != nil && near(box.Size(), popup.Bounds.Size(), 2) { // the compositor may have moved it
			box = popup.Bounds
		}
		if r.showing(n) && alike(box, popup.Bounds) && box.In(popup.Bounds.Inset(-2)) {
			return n
		}
	}
	return nil
}

// strayMenus looks at each number once, and from then on only at those that were menus.
func (k *qt) strayMenus(r *reader) (shown []*node) {
	for id := max(k.scanned+1, k.lastID-qtReach, qtFirstID); id <= max(k.lastID, qtFirstID)+qtBlock/4; id++ {
		path := qtPrefix + strconv.FormatInt(id, 10)
		r.Ask(path, getRole, nil, func(d *wire.Decoder) {
			if k.met(path); role(d.Uint32()) == rolePopupMenu && !slices.Contains(k.menus, path) {
				k.menus = append(k.menus, path)
			}
		})
	}
	if r.Flush() {
		k.scanned = k.lastID
	}
	for _, path := range k.menus {
		n := &node{path: path}
		shown = append(shown, n)
		r.askState(n)
		r.askShape(n)
	}
	if r.Flush() {
		k.menus = slices.DeleteFunc(k.menus, func(path string) bool {
			return slices.ContainsFunc(shown, func(n *node) bool { return n.path == path && n.role == 0 })
		})
	}
	return slices.DeleteFunc(shown, func(n *node) bool { return !r.showing(n) })
}
