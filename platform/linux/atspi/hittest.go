//go:build linux

package atspi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"deskhand/internal/list"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// hitHold is how long an answer that may be a guess must stand. A page takes about 5 ms to
	// give the true one, and this allows for a busy machine.
	hitHold  = 120 * time.Millisecond
	hitPause = 4 * time.Millisecond
	// hitLimit is how long a busy page gets to answer at all, and then to stop changing.
	hitLimit = time.Second
	// longHitLimit is the first of those for a long page, which is busy for longer once it has loaded.
	// With the reading before it, that is about all the time that one request gets.
	longHitLimit = 2300 * time.Millisecond
)

var errPageChanging = errors.New("the page keeps changing at that point; wait and try again")

// ElementAt implements platform.Tree.
func (t *Tree) ElementAt(ctx context.Context, w platform.Window, p image.Point) (elements []platform.Element, err error) {
	err = t.with(ctx, w, func(r *reader) error {
		n, err := r.nodeAt(p)
		if err == nil {
			elements = r.chain(n)
			r.leaveTrail(n)
		}
		return err
	})
	return elements, err
}

// nodeAt goes by geometry, because the toolkits' own hit tests know nothing of pop-ups.
func (r *reader) nodeAt(p image.Point) (*node, error) {
	popups := list.Filter(r.window.Popups, func(popup platform.Popup) bool { return p.In(popup.Bounds) })
	inPopup := len(popups) > 0
	w := &walk{reader: r, enter: func(n *node) bool {
		// A tab's page, and anything's pop-up, lie outside it.
		return inPopup || p.In(n.box) || n.box.Empty() || n.role == rolePageTab || n.role == rolePageTabList
	}}
	w.run(r.roots...)
	for _, t := range w.tables {
		r.readTable(t, t.seen.Intersect(image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}))
	}
	for _, page := range w.pages {
		r.readPage(page)
	}
	nodes := r.all()
	if len(popups) > 1 {
		nodes = inLastSubmenu(nodes, p)
	}
	hit := topmost(nodes, p, inPopup)
	switch {
	case hit == nil && inPopup:
		return nil, fmt.Errorf("%w: the pop-up at that point has no accessible elements", platform.ErrUnsupported)
	case hit == nil:
		return nil, fmt.Errorf("%w: no element is at that point", platform.ErrGone)
	}
	if page := hit.nearest(func(a *node) bool { return !a.web }); page.isPage() && r.app.browser && !inPopup {
		return (&hitTest{reader: r, page: page, point: p}).run(hit)
	}
	return hit, r.confirm(hit, p)
}

// topmost gives what geometry alone says is at p, or nil.
func topmost(nodes []*node, p image.Point, inPopup bool) (hit *node) {
	for _, n := range nodes {
		if p.In(n.seen) && (n.popup || !inPopup) && (hit == nil || n.within(hit) || covers(n, hit)) {
			hit = n
		}
	}
	return hit
}

// inLastSubmenu leaves out what a submenu lies over at p. Near the screen's edge one folds back over
// the menus that it came from, whose later entries also come later in the tree.
func inLastSubmenu(nodes []*node, p image.Point) []*node {
	menuOf := func(n *node) *node {
		return n.parent.nearest(func(a *node) bool { return a.role == roleMenu || a.role == rolePopupMenu })
	}
	here := list.Filter(nodes, func(n *node) bool { return n.popup && p.In(n.seen) })
	return list.Filter(here, func(n *node) bool {
		return !slices.ContainsFunc(here, func(other *node) bool { return menuOf(other) != nil && menuOf(other).within(menuOf(n)) })
	})
}

// covers reports whether n, which comes later in the tree, takes a click in place of under.
func covers(n, under *node) bool {
	// Swing draws a pop-up inside its window, over what comes later.
	if !n.popup && !under.web && under.nearest(func(a *node) bool { return a.role == rolePopupMenu }) != nil {
		return false
	}
	// An empty overlay lets clicks through.
	return n.role.portable() != platform.Group || n.popup && !under.popup || n.states.has(stateModal) ||
		under.role.portable() == platform.Group
}

// hitTest asks a page what lies at a point. Only the page knows its stacking order, and of covers
// that have no object.
type hitTest struct {
	*reader
	page  *node
	point image.Point
	// answer is the latest, which was first given at since.
	answer string
	since  time.Time
}

func (h *hitTest) ask() {
	path, point := h.page.path, h.app.point(h.spaceOf(h.page).toToolkit(h.point))
	var descend func(depth int)
	descend = func(depth int) {
		h.Ask(path, getAccessibleAtPoint, point, func(d *wire.Decoder) {
			if inner := h.path(d); inner != "" && inner != path && depth < maxDepth {
				path = inner
				descend(depth + 1)
			}
		})
	}
	descend(0)
	if h.Flush(); path != h.answer {
		h.answer, h.since = path, time.Now()
	}
}

// run gives what the page says is at the point. likely is what geometry gives.
func (h *hitTest) run(likely *node) (*node, error) {
	if likely.role == roleStatic {
		likely = likely.parent
	}
	// A browser that has yet to fill its cache gives the page itself.
	sure := func() bool { return h.answer != h.page.path }
	if h.app.hitTestGuesses {
		spots := h.bareSpots(likely)
		decoyed := h.decoy(likely, spots)
		if guess := h.nodes[h.answer]; len(spots) > 0 && !decoyed && guess != nil && (guess == likely || guess.within(likely)) {
			return nil, errors.New("the page does not say what is at that point; it is busy, or something unseen lies over all of it")
		}
		sure = func() bool { return decoyed && !likely.within(h.nodes[h.answer]) }
	}
	deadline := time.Now().Add(hitLimit)
	for h.ask(); !sure() && time.Since(h.since) < hitHold; h.ask() {
		if time.Now().After(deadline) {
			return nil, errPageChanging
		}
		if err := cmp.Or(h.Err, wait.Sleep(h.Ctx, hitPause)); err != nil {
			return nil, err
		}
	}
	found := h.attach([]string{h.answer})
	if len(found) == 0 {
		return nil, errPageChanging // Not ErrGone, which says that nothing is there.
	}
	return cmp.Or(h.labelled(found[0]), h.app.toolkit.textIn(h.reader, found[0], h.point), found[0]), nil
}

// labelled gives the control that lies at the point beneath its own label, which n is part of, or
// nil. That is how pages style a checkbox, and the label passes the click on.
func (h *hitTest) labelled(n *node) (control *node) {
	label := n.nearest(func(a *node) bool { return a.role == roleLabel || isControl(a.role.portable()) })
	if label == nil || label.role != roleLabel {
		return nil
	}
	h.askRelated(label, labelFor, func(path string) {
		if other := h.nodes[path]; other != nil && h.point.In(other.seen) && isControl(other.role.portable()) {
			control = other
		}
	})
	h.Flush()
	return control
}

// decoy makes it possible to tell a true answer from a guess, and reports whether it has.
//
// The browser answers at once: with the page's last true answer if the point lies in that, and
// else by geometry. It asks the page meanwhile. So the last true answer is made to be a container
// round likely, by asking about a bare spot of one. Once that comes back for our point, any
// other answer can only be the page's own.
func (h *hitTest) decoy(likely *node, spots []image.Point) bool {
	limit := hitLimit
	if h.isLong(h.page) {
		limit = longHitLimit
	}
	for try, start := 0, time.Now(); len(spots) > 0 && h.Err == nil && time.Since(start) < limit; try++ {
		h.Ask(h.page.path, getAccessibleAtPoint, h.app.point(h.spaceOf(h.page).toToolkit(spots[try%len(spots)])), nil)
		if h.Flush() {
			h.Err = wait.Sleep(h.Ctx, min(hitPause+time.Since(start)/2, hitHold))
		}
		if h.ask(); likely.within(h.nodes[h.answer]) {
			return true
		}
	}
	return false
}

// bareSpots finds points all over the page at which there is nothing but containers of n and of our point.
func (h *hitTest) bareSpots(n *node) (spots []image.Point) {
	if n == h.page {
		return nil
	}
	// A stride that is prime to the grid's size goes through all of it, in long steps.
	const side, stride = 8, 27
	others := slices.DeleteFunc(h.all(), func(o *node) bool { return !o.web || n.within(o) && h.point.In(o.seen) })
	area := h.page.seen.Inset(2)
	for i := range side * side {
		cell := i * stride % (side * side)
		p := area.Max.Sub(image.Pt(area.Dx()*(cell/side)/(side-1), area.Dy()*(cell%side)/(side-1)))
		if !slices.ContainsFunc(others, func(o *node) bool { return p.In(o.seen) }) {
			spots = append(spots, p)
		}
	}
	return spots
}
