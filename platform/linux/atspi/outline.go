//go:build linux

package atspi

import (
	"context"
	"hash/fnv"
	"image"
	"slices"

	"deskhand/platform"
)

// Outline is what a window's elements say of the window itself, for a compositor that says less.
type Outline struct {
	Dialog, Modal bool
	// Popups are the topmost first.
	Popups []platform.Popup
}

// Anchor is what decides where a context menu opens, relative to the window.
type Anchor struct {
	// RightClick is where the last press was, if it was of the right button.
	RightClick *image.Point
	// Room is the window's monitor.
	Room image.Rectangle
}

// Outline reads a window's outline. Its pop-ups take a walk of the window, so they are looked for
// only if it has the focus.
func (t *Tree) Outline(ctx context.Context, w platform.Window, anchor Anchor) (o Outline, err error) {
	w.Popups = nil
	r, err := t.open(ctx, w)
	if err != nil {
		return o, err
	}
	defer r.app.lock.Release(1)
	o.Dialog, o.Modal = r.top.role.portable() == platform.Dialog, r.top.states.has(stateModal)
	if o.Dialog = o.Dialog || o.Modal; w.Focused {
		o.Popups = r.findPopups(anchor)
	}
	return o, r.failure()
}

func (r *reader) findPopups(anchor Anchor) (popups []platform.Popup) {
	if r.wayland != nil {
		r.wayland.outlining, r.wayland.anchor = true, anchor
	}
	strays := slices.DeleteFunc(slices.Clone(r.tops), func(n *node) bool {
		return n == r.top || !r.showing(n) || n.role != roleWindow && n.role != roleMenu && (n.role != roleFrame || n.name != "" || !r.app.browser)
	})
	for _, n := range append(strays, r.top) {
		r.askExtents(n)
	}
	r.Flush()
	for _, n := range append(strays, r.app.toolkit.strayMenus(r)...) {
		r.roots, r.nodes[n.path] = append(r.roots, n), n
		r.place(n)
	}
	w := (&walk{reader: r, enter: r.mayHoldPopup}).run(r.roots...)
	for _, page := range w.pages {
		r.readOpenChoices(page)
	}

	boxes := map[*node]image.Rectangle{}
	var openers []*node
	for _, n := range r.all() {
		if opener := r.popupOf(n); opener != nil {
			if _, seen := boxes[opener]; !seen {
				openers = append(openers, opener)
			}
			box := n.box
			if r.losesPopups() && r.app.anchorsPopups {
				box.Min = r.menuCorner(n)
			}
			if body := r.filled(n); !body.Empty() {
				box = body.Add(box.Min) // without its shadow, through which other windows show
			}
			boxes[opener] = boxes[opener].Union(box)
		}
	}
	if box := r.unlistedMenu(anchor.RightClick); len(openers) == 0 && !box.Empty() {
		openers, boxes[r.top] = []*node{r.top}, box
	}
	for _, opener := range slices.Backward(openers) {
		if box := boxes[opener]; !slices.ContainsFunc(popups, func(p platform.Popup) bool { return alike(p.Bounds, box) && near(p.Bounds.Min, box.Min, popoverMargin) }) {
			// The top bit keeps its id apart from any window's.
			id := fnv.New32()
			_, _ = id.Write([]byte(r.app.id + opener.path)) // a hash takes all
			popups = append(popups, platform.Popup{ID: platform.WindowID(id.Sum32()) | 1<<32, Bounds: box})
		}
	}
	return popups
}

// mayHoldPopup spares the walk the parts of a window that are large and open nothing.
func (r *reader) mayHoldPopup(n *node) bool {
	kind := n.role.portable()
	return kind != platform.Table && kind != platform.List && kind != platform.Label
}

// readOpenChoices reads the list that a page's drop-down has open.
func (r *reader) readOpenChoices(page *node) {
	if page.seen.Empty() || r.isLong(page) {
		return
	}
	for _, box := range r.attach(r.matches(page, rule{states: stateExpanded | stateShowing}, smallTable)) {
		if box.role == roleComboBox {
			(&walk{reader: r}).run(box)
		}
	}
}

// popupOf gives a node that stands for the pop-up of which n is an outermost part, or nil.
func (r *reader) popupOf(n *node) *node {
	p := n.parent
	switch {
	case p == nil && n != r.top && n.role == rolePopupMenu:
		return n
	case p == nil || n.hidden || n.box.Empty():
		return nil
	case n.web:
		if p.role == roleMenu && p.popup {
			return p
		}
	case r.app.relative:
		if isPopover(n, n.box) {
			return n
		}
	case p.parent == nil && p != r.top && p.role != rolePopupMenu:
		// A tooltip or a status line is a top-level too, but has nothing to press.
		if slices.ContainsFunc(r.all(), func(c *node) bool {
			return (c == n || c.within(n)) && !c.hidden && (isControl(c.role.portable()) || c.role.portable() == platform.Menu)
		}) {
			return p
		}
	case r.startsPopup(n):
		return p
	}
	return nil
}
