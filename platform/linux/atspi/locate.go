package atspi

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// Chromium answers a hit test at once with a guess that ignores stacking, and with the
	// truth after it has heard from the page. An answer counts once it has held for hitsAgreed
	// polls in a row. Firefox answers with the page itself until it has filled a cache.
	hitsAgreed = 6
	hitTries   = 40
	hitPause   = 20 * time.Millisecond
)

var errNoFocus = fmt.Errorf("the focus is %w: no element of this window has it", platform.ErrGone)

// ElementAt implements platform.Tree.
func (t *Tree) ElementAt(ctx context.Context, w platform.Window, p image.Point) (elements []platform.Element, err error) {
	err = t.with(ctx, w, func(r *reader) error {
		n, err := r.nodeAt(p)
		if err == nil {
			elements = r.chain(n)
		}
		return err
	})
	return elements, err
}

// nodeAt goes by geometry, because the toolkits' own hit tests know nothing of pop-ups.
func (r *reader) nodeAt(p image.Point) (*node, error) {
	inPopup := slices.ContainsFunc(r.window.Popups, func(popup platform.Popup) bool { return p.In(popup.Bounds) })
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
	var hit *node
	var overlap bool
	for _, n := range r.all() {
		if !p.In(n.seen) || inPopup && !n.popup {
			continue
		}
		inside := hit == nil || slices.Contains(n.lineage(), hit)
		overlap = overlap || !inside && n.web && hit.web
		if inside || covers(n, hit) {
			hit = n
		}
	}
	switch {
	case hit == nil && inPopup:
		return nil, fmt.Errorf("%w: the pop-up at that point has no accessible elements", platform.ErrUnsupported)
	case hit == nil:
		return nil, fmt.Errorf("%w: no element is at that point", platform.ErrGone)
	}
	page := hit
	for page.web {
		// The box of a link that wraps takes in text that is not its own.
		overlap = overlap || page.role == roleLink && page.box.Dy() >= platform.TwoLines
		page = page.parent
	}
	if !inPopup && (overlap && hit.web || page.path == r.app.pages.long) {
		return r.hitTest(page, p)
	}
	return hit, nil
}

// covers reports whether n, which comes later in the tree, takes a click in place of under.
func covers(n, under *node) bool {
	// An empty overlay lets clicks through.
	return n.role.portable() != platform.Group || n.popup && !under.popup || n.states.has(stateModal) ||
		under.role.portable() == platform.Group
}

// hitTest asks a page what lies at p, since only it knows its stacking order.
func (r *reader) hitTest(page *node, p image.Point) (*node, error) {
	point := r.app.point(r.spaceOf(page).toToolkit(p))
	deepest := func() string {
		path := page.path
		var descend func(depth int)
		descend = func(depth int) {
			r.Ask(path, getAccessibleAtPoint, point, func(d *wire.Decoder) {
				if inner := r.path(d); inner != "" && inner != path && depth < maxDepth {
					path = inner
					descend(depth + 1)
				}
			})
		}
		descend(0)
		r.Flush()
		return path
	}
	path := deepest()
	for try, agreed := 0, 0; (r.app.hitTestGuesses || path == page.path) && agreed < hitsAgreed; try++ {
		if try == hitTries {
			return nil, errors.New("the page keeps changing at that point; wait and try again")
		}
		if err := sleep(r.Ctx, hitPause); err != nil {
			return nil, err
		}
		if again := deepest(); again == path {
			agreed++
		} else {
			path, agreed = again, 0
		}
	}
	if found := r.attach([]string{path}); len(found) > 0 {
		return found[0], nil
	}
	return nil, errElementGone
}

// Focused implements platform.Tree.
func (t *Tree) Focused(ctx context.Context, w platform.Window) (e platform.Element, err error) {
	err = t.with(ctx, w, func(r *reader) error {
		n := r.focused()
		if n == nil {
			return errNoFocus
		}
		r.describe([]*node{n})
		e = r.element(n)
		e.State |= platform.Focused
		return nil
	})
	return e, err
}

// focused finds the node that keys go to.
func (r *reader) focused() *node {
	w := (&walk{reader: r}).run(r.roots...)
	if n := r.focusIn(w); n != nil {
		return n
	}
	// The focus may have been scrolled out of sight.
	r.forget()
	w = &walk{reader: r, everything: true, enter: func(n *node) bool {
		return n.states.has(stateVisible) && n.role.portable() != platform.Menu && n.role != roleComboBox
	}}
	return r.focusIn(w.run(r.roots...))
}

// forget drops all but the roots, for another walk.
func (r *reader) forget() {
	clear(r.nodes)
	for _, n := range r.roots {
		n.children, r.nodes[n.path] = nil, n
	}
}

func (r *reader) focusIn(w *walk) (focus *node) {
	for _, page := range w.pages {
		if page.hidden {
			continue
		}
		if r.isLong(page) {
			r.readPage(page)
			if slices.ContainsFunc(r.all(), func(n *node) bool { return (n.web || n == page) && n.states.has(stateFocused) }) {
				continue
			}
		}
		// Asking for one lets the browser stop early, but a frame may share the focus with its content.
		if found := r.attach(r.matches(page, stateFocused, 1)); len(found) > 0 && !isControl(r.kind(found[0])) {
			r.attach(r.matches(page, stateFocused, maxNodes))
		}
	}
	for _, t := range w.tables {
		if t.states.has(stateFocused) || r.app.focusMarksCurrent {
			r.readActiveCell(t)
		}
	}
	best, tied := noClaim, false
	for _, n := range r.all() {
		if c := r.claim(n); c > noClaim && c >= best {
			focus, best, tied = n, c, c == best
		}
	}
	if tied && best == currentItem {
		return nil
	}
	return focus
}

// claim is how strongly a node claims the keys. Several nodes often say that they are
// focused, and an open menu takes the keys though the focus stays where it was.
type claim int

const (
	noClaim claim = iota
	currentItem
	focusedContainer
	focusedControl
	browserControl
	openMenu
	highlightedItem
)

func (r *reader) claim(n *node) claim {
	kind := n.role.portable()
	lit := n.states.has(stateSelected | stateFocused)
	switch menus := len(r.window.Popups) > 0 && n.onScreen(); {
	case menus && n.popup && lit && (kind == platform.MenuItem || kind == platform.Menu && n.parent != nil && n.parent.role == roleMenu):
		return highlightedItem
	case menus && kind == platform.Menu && (lit || n.popup && (n.parent == nil || n.parent.role != roleMenu)):
		return openMenu
	case !n.states.has(stateFocused) || n.role == roleDocumentWeb && n.extents.Empty():
		return noClaim
	case r.marksCurrent(n):
		if kind == platform.Tab {
			return noClaim
		}
		return currentItem
	case r.takesFocusFromPage(n):
		return browserControl
	case isControl(r.kind(n)):
		return focusedControl
	}
	return focusedContainer
}

// takesFocusFromPage reports whether the keys go to n, one of a browser's own controls,
// whatever the page claims.
func (r *reader) takesFocusFromPage(n *node) bool {
	return r.app.pageKeepsFocus && !n.web && n.states.has(stateFocused) && n.onScreen() && isControl(r.kind(n))
}

// readActiveCell reads enough of a large table to take in its focused cell.
func (r *reader) readActiveCell(t *node) {
	if t.isSheet() && r.markActiveCell(t) {
		return
	}
	if r.readTable(t, t.seen); t.isSheet() {
		r.markCells(t)
	}
}
