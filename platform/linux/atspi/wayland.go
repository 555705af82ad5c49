//go:build linux

package atspi

import (
	"errors"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// A Wayland application does not know where it is. Its extents count from a corner of its own
// window: that of the buffer with its shadow, of the frame, or of the part below the title bar.

const (
	// maxShadow is the most that a window's shadow adds to its width or height.
	maxShadow = 130
	// shadowDepth is how deep in a window the first element that fills its width may lie.
	shadowDepth = 5
	// maxTitleBar and maxBorder bound what a toolkit draws round a window by itself.
	maxTitleBar, maxOwnBorder = 64, 16
)

// menuShadow is the corner of a GTK 3 menu within its shadow, in the default theme.
var menuShadow = image.Pt(6, 5)

// wayland is what a reader knows of a native window.
type wayland struct {
	// buffer gives that of a window or pop-up, relative to its bounds, or nothing.
	buffer   func(platform.WindowID) image.Rectangle
	pointing func(platform.Window, image.Point) bool
	// page is the space of a browser's page, where that is in a monitor's real pixels.
	page space
	// outlining: the pop-ups are being looked for, so none is known yet.
	outlining bool
	anchor    Anchor
}

func nativeWindow(o Options, w platform.Window) *wayland {
	ask := o.Buffer
	if ask == nil {
		return nil
	}
	if _, native := ask(w.ID); !native {
		return nil
	}
	return &wayland{pointing: o.Pointing, buffer: func(id platform.WindowID) image.Rectangle { buffer, _ := ask(id); return buffer }}
}

// fit finds the space in which a top-level is the reader's window.
func (r *reader) fit(top *node) fit {
	w := r.window
	if r.wayland == nil || r.app.relative {
		return r.app.toolkit.fit(top.extents, w, r.app.scale)
	}
	buffer, content := r.wayland.buffer(w.ID), w.Content()
	at := func(corner image.Point, scale float64, fits bool) fit {
		return fit{space: space{top.extents.Min, corner, scale}, size: fits}
	}
	if top.extents.Empty() {
		return at(image.Point{}, 1, false)
	}
	// The scale is 1 unless the desktop counts in real pixels, or the application has one of its own.
	scale := max(1, math.Floor(float64(content.Dx())/float64(top.extents.Dx())))
	spare := content.Size().Sub(scaled(top.extents.Size(), scale))
	if border := spare.X / 2; r.app.ownTitleBar && spare.In(image.Rectangle{Max: scaled(image.Pt(2*maxOwnBorder, maxTitleBar), scale)}) {
		return at(image.Pt(border, max(spare.Y-border, 0)), scale, true)
	}
	for _, anyScale := range []bool{false, true} {
		for _, outline := range []image.Rectangle{buffer, content} {
			if f := fitOutline(top.extents, platform.Window{Bounds: outline}, 1, anyScale); f.size {
				return at(outline.Min, f.scale, true)
			}
		}
		if shadow := spare.Mul(-1); buffer.Empty() && shadow.In(image.Rect(0, 0, maxShadow, maxShadow)) && r.showing(top) {
			return at(r.shadowOf(top, shadow).Mul(-1), 1, true)
		}
	}
	return at(buffer.Min, max(r.app.scale, 1), false)
}

// shadowed is a top-level of one size in a window of another.
type shadowed struct {
	path         string
	outer, inner image.Point
}

// shadowOf finds the corner of a window within its buffer, where the compositor does not say. A
// shadow is uneven, so it goes by the highest element that is exactly as wide as the window.
func (r *reader) shadowOf(top *node, shadow image.Point) image.Point {
	key := shadowed{top.path, top.extents.Size(), r.window.Bounds.Size()}
	if corner, ok := r.app.shadows[key]; ok {
		return corner
	}
	level := []*node{top}
	for range shadowDepth {
		var next []*node
		for _, n := range level[:min(len(level), smallTable)] {
			r.Ask(n.path, getChildren, nil, func(d *wire.Decoder) {
				for _, path := range r.paths(d) {
					next = append(next, &node{path: path})
					r.askExtents(next[len(next)-1])
				}
			})
		}
		r.Flush()
		level = slices.DeleteFunc(next, func(n *node) bool { return n.extents.Dx() < key.inner.X })
		var all image.Rectangle
		for _, n := range level {
			if n.extents.Dx() == key.inner.X && n.extents.In(top.extents) {
				all = all.Union(n.extents)
			}
		}
		if corner := all.Min.Sub(top.extents.Min); !all.Empty() && corner.X <= shadow.X && corner.Y <= shadow.Y {
			if len(r.app.shadows) >= maxBindings || r.app.shadows == nil {
				r.app.shadows = map[shadowed]image.Point{}
			}
			r.app.shadows[key] = corner
			return corner
		}
	}
	return shadow.Div(2)
}

// resembles stands in for a position, which no top-level has here. It reports whether one of the
// right size has more to show that it is the reader's window.
func (r *reader) resembles(top *node, bound, free bool) bool {
	// Toolkits and compositors add to a title: the application's name, a number.
	title := r.window.Title
	titled := title == top.name || title != "" && top.name != "" && (strings.HasPrefix(title, top.name) || strings.HasPrefix(top.name, title))
	return titled || bound || free && top.states.has(stateActive) == r.window.Focused
}

// askSurface follows the request for n's extents. It is needed only while there may be a pop-up.
func (r *reader) askSurface(n *node) {
	if !r.losesPopups() || !r.app.anchorsPopups || len(r.window.Popups) == 0 && !r.wayland.outlining {
		return
	}
	r.Ask(n.path, getExtents, wire.Ints(windowCoordinates), func(d *wire.Decoder) { n.surface = n.extents.Min.Sub(readRectangle(d).Min) })
}

// losesPopups reports whether the toolkit may be wrong about where its pop-ups are.
func (r *reader) losesPopups() bool { return r.wayland != nil && !r.app.relative && !r.app.browser }

// startsPopup reports whether n is drawn in a pop-up that its parent is not.
func (r *reader) startsPopup(n *node) bool {
	p := n.parent
	switch {
	case p == nil:
		return n != r.top
	case n.role == rolePopupMenu:
		return true
	case p.role == roleComboBox:
		return n.role == roleMenu || n.role.portable() == platform.List
	}
	// The items of a GTK 3 menu have nothing round them but the item that opened it.
	return p.role == roleMenu && p.parent != nil && (p.parent.role == roleMenuBar || p.parent.role == roleMenu)
}

// isPopup reports whether a top-level is a pop-up's.
func (r *reader) isPopup(top *node, popup platform.Popup) bool {
	box := r.space.toWindow(top.extents)
	if r.losesPopups() {
		return top.role != roleFrame && top.role.portable() != platform.Dialog && near(box.Size(), popup.Bounds.Size(), popoverMargin*int(r.space.scale))
	}
	return alike(box, popup.Bounds)
}

// moveToPopup shifts a node that starts a pop-up to where that really is. Each pop-up opens from
// the one beneath it, so its depth in the tree says which it is.
func (r *reader) moveToPopup(n *node) {
	if !r.losesPopups() || n.hidden || n.extents.Empty() || !r.startsPopup(n) {
		return
	}
	believed := r.space.toWindow(image.Rectangle{Min: n.surface, Max: n.surface}).Min
	if r.wayland.outlining {
		n.shift = r.workOutPopup(n, believed).Sub(believed)
		return
	}
	depth := len(slices.DeleteFunc(n.lineage(), func(a *node) bool { return !r.startsPopup(a) }))
	if depth > len(r.window.Popups) {
		n.hidden = true // the toolkit tells of it before the compositor has given it a place
		return
	}
	popup := r.window.Popups[len(r.window.Popups)-depth]
	switch buffer := r.wayland.buffer(popup.ID); {
	case r.app.anchorsPopups && buffer.Empty():
		n.shift = popup.Bounds.Min.Sub(menuShadow).Sub(believed)
	case r.app.anchorsPopups:
		n.shift = popup.Bounds.Min.Add(buffer.Min).Sub(believed)
	case near(n.box.Size(), popup.Bounds.Size(), popoverMargin):
		n.shift = centre(popup.Bounds).Sub(centre(n.box))
	}
}

// workOutPopup gives the corner of the buffer of the pop-up that n starts, where the compositor does
// not. GTK 3 counts that from the corner of the widget that it opened from, and forgets the shadow.
func (r *reader) workOutPopup(n *node, believed image.Point) image.Point {
	if !r.app.anchorsPopups {
		return believed
	}
	corner := believed
	switch p, at := n.parent, r.wayland.anchor; {
	case p != nil && p.role == roleMenu && p.parent.role == roleMenuBar:
		corner = p.parent.box.Min.Add(n.surface)
	case p != nil && p.role == roleMenu:
		corner = r.menuCorner(p).Add(n.surface).Sub(p.surface)
	case p == nil && at.RightClick != nil:
		// A context menu opens at the pointer: on the other side if it lacks room, and else wherever it fits.
		side := func(at, size, low, high int) int {
			if at+1+size > high && at-size >= low {
				return at - size
			}
			return min(at+1, high-size)
		}
		size := n.box.Size().Sub(image.Pt(2*menuShadow.X, 2*menuShadow.X))
		corner = image.Pt(side(at.RightClick.X, size.X, at.Room.Min.X, at.Room.Max.X), side(at.RightClick.Y, size.Y, at.Room.Min.Y, at.Room.Max.Y))
	}
	return corner.Sub(menuShadow)
}

// menuCorner is that of the GTK 3 menu which n is in, without its shadow.
func (r *reader) menuCorner(n *node) image.Point {
	return r.space.toWindow(image.Rectangle{Min: n.surface, Max: n.surface}).Min.Add(n.shift).Add(menuShadow)
}

// confirm makes sure of a hit in a menu whose place was worked out: the item under the pointer lights up.
func (r *reader) confirm(hit *node, p image.Point) error {
	guessed := r.wayland != nil && (r.app.anchorsPopups || r.app.relative) && len(r.window.Popups) > 0 && r.wayland.buffer(r.window.Popups[0].ID).Empty()
	if !guessed || !hit.popup || r.isDisabled(hit) || !r.wayland.pointing(r.window, p) {
		return nil
	}
	item := hit.nearest(func(a *node) bool {
		if r.app.relative {
			inChoices := isRow(a) && a.nearest(func(b *node) bool { return b.role == roleComboBox }) != nil
			return a.popup && (a.role.portable() == platform.MenuItem || inChoices)
		}
		return a.role.portable() == platform.MenuItem || a.parent != nil && a.parent.role == roleMenu
	})
	open := false
	for deadline := time.Now().Add(hitLimit); item != nil && r.Err == nil && time.Now().Before(deadline); r.Flush() {
		if open || item.states.has(stateSelected|stateFocused) {
			return nil
		}
		r.Err = wait.Sleep(r.Ctx, hitPause)
		if r.askState(item); r.app.relative {
			r.askIfOpen(item, &open)
		}
	}
	return errors.New("the desktop does not say where this menu is, and the item is not where it should be; choose it with the arrow keys and enter")
}

// fitPage reports whether a page is in other pixels than the view that holds it, and notes its space.
func (r *reader) fitPage(page *node) bool {
	view := page.parent
	if page.extents.Empty() || view.box.Empty() || near(page.extents.Size(), view.extents.Size(), 2) {
		return false
	}
	scale := float64(view.box.Dx()) / float64(page.extents.Dx())
	if !near(scaled(page.extents.Size(), scale), view.box.Size(), 2) {
		return false
	}
	r.wayland.page = space{page.extents.Min, view.box.Min, scale}
	return true
}
