//go:build linux

package atspi

import (
	"image"
	"slices"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// Later releases of GTK 4, such as 4.18, find a widget's place by adding up its ancestors' bounds.
// That loses each ancestor's padding and border. A popover's place counts from the corner of the
// buffer that it opened from, with its shadow, and not from the window's.

const (
	// maxPadding is the most that a theme's padding and border add to a container's width or height.
	maxPadding = 40
	// maxPaddedChildren spares a long list the calls. Its rows do not fill it exactly anyway.
	maxPaddedChildren = 24
	// maxWindowShadow is the widest that a theme draws on one side. libadwaita's is 61.
	maxWindowShadow = 70
	// shadowFall is about how much more shadow a popover has below it than above, and minArrow is
	// less than any arrow.
	shadowFall, minArrow = 4, 6
)

// sized is a widget at one size.
type sized struct {
	path string
	size image.Point
}

// filled gives the part of n that its children take up, from its own corner, as far as that is known.
func (r *reader) filled(n *node) image.Rectangle {
	return r.app.filled[sized{n.path, n.extents.Size()}]
}

// askFilled finds that out, once for each size that n has.
func (r *reader) askFilled(n *node) {
	key := sized{n.path, n.extents.Size()}
	if _, known := r.app.filled[key]; known || n.role == roleFrame || n.role == roleDialog {
		return
	}
	if r.app.filled == nil || len(r.app.filled) >= maxNodes {
		r.app.filled = map[sized]image.Rectangle{}
	}
	r.Ask(n.path, getChildren, nil, func(d *wire.Decoder) {
		r.app.filled[key] = image.Rectangle{}
		children := r.paths(d)
		if len(children) > maxPaddedChildren {
			return
		}
		for _, child := range children {
			r.Ask(child, getExtents, wire.Ints(windowCoordinates), func(d *wire.Decoder) {
				// What sticks out is a popover, or a page that has never been shown.
				if box := readRectangle(d); box.In(n.extents) {
					r.app.filled[key] = r.app.filled[key].Union(box.Sub(n.extents.Min))
				}
			})
		}
	})
}

// padding gives how far n's children really lie from where they are said to. It shows as room that
// is left after them, across and down. Room in one direction alone is more likely just unused.
func (r *reader) padding(n *node) image.Point {
	filled := r.filled(n)
	spare := n.extents.Size().Sub(filled.Max).Sub(filled.Min)
	if filled.Empty() || !spare.In(image.Rect(1, 1, maxPadding+1, maxPadding+1)) {
		return image.Point{}
	}
	return scaled(image.Pt(spare.X, min(spare.X, spare.Y)).Div(2), r.space.scale)
}

// isPopover goes by its role, or else by its lying beside the control that opened it.
func isPopover(n *node, box image.Rectangle) bool {
	p, kind := n.parent, n.role.portable()
	if p == nil || n.role == roleMenu {
		return p != nil
	}
	return (kind == platform.Group || kind == platform.List) && isControl(p.role.portable()) && p.role != roleMenu && !centre(box).In(p.box) && box.Dy() > p.box.Dy()
}

// moveToBuffer shifts n to a pop-up if it is all of that with its shadow, and reports whether it is.
func (r *reader) moveToBuffer(n *node, popup platform.Popup) bool {
	if r.wayland == nil {
		return false
	}
	buffer := r.wayland.buffer(popup.ID)
	switch body := r.filled(n); {
	case !buffer.Empty() && near(n.box.Size(), buffer.Size(), 2):
		n.shift = popup.Bounds.Min.Add(buffer.Min).Sub(n.box.Min)
	case buffer.Empty() && !body.Empty() && body.Size() == popup.Bounds.Size() && isPopover(n, n.box.Add(n.shift)):
		n.shift = popup.Bounds.Min.Sub(body.Min).Sub(n.box.Min)
	default:
		return false
	}
	return true
}

// workOutPopover gives a popover's shift, where the compositor does not say where it is.
func (r *reader) workOutPopover(n *node) (shift image.Point) {
	above := n.parent.lineage()
	for _, a := range above {
		shift = shift.Add(r.padding(a))
	}
	if i := slices.IndexFunc(above, func(a *node) bool { return isPopover(a, a.box) }); i >= 0 {
		return shift.Add(above[i].box.Min)
	}
	// Nothing tells the window's shadow, but it is the gap between the popover and what that points at.
	filled := r.filled(n)
	body := filled.Add(n.box.Min).Add(shift)
	arrow := filled.Min.Y + filled.Max.Y - n.box.Dy() + shadowFall // positive for one at the top
	if max(arrow, -arrow) < minArrow {
		arrow = 0
	}
	anchor := n.parent.box
	if at := r.wayland.anchor.RightClick; at != nil && arrow == 0 {
		anchor = image.Rectangle{Min: *at, Max: *at}
	}
	for _, gap := range []int{body.Min.Y - max(arrow, 0) - anchor.Max.Y, body.Max.Y + max(-arrow, 0) - anchor.Min.Y} {
		if gap >= -minArrow && gap <= maxWindowShadow {
			return shift.Sub(image.Pt(max(gap, 0), max(gap, 0)))
		}
	}
	return shift
}

// askIfOpen reports, once answered, whether an item shows its submenu. That takes the focus from it.
func (r *reader) askIfOpen(item *node, open *bool) {
	r.Ask(item.path, getChildren, nil, func(d *wire.Decoder) {
		for _, path := range r.paths(d) {
			child := &node{path: path}
			r.askState(child)
			r.Ask(path, getRole, nil, func(d *wire.Decoder) { *open = *open || role(d.Uint32()) == roleMenu && r.showing(child) })
		}
	})
}

// unlistedMenu gives the part of the window that a field's context menu may cover, if one is open.
// That menu is in no tree, and shows only in that the focus has left the field for nowhere.
func (r *reader) unlistedMenu(click *image.Point) image.Rectangle {
	// reach is more than the menu's width and height. It may open on any side.
	const reach = 320
	if click == nil || !r.app.containsNothing {
		return image.Rectangle{}
	}
	nodes := r.all()
	onField := slices.ContainsFunc(nodes, func(n *node) bool {
		return click.In(n.seen) && n.states.has(stateEditable) && !n.states.has(stateMultiLine)
	})
	if !onField || slices.ContainsFunc(nodes, func(n *node) bool { return n != r.top && n.states.has(stateFocused) }) {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: *click, Max: *click}.Inset(-reach).Intersect(r.window.Content())
}
