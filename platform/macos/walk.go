//go:build unix

package macos

import (
	"errors"
	"fmt"
	"slices"

	"deskhand/platform"
)

// maxNodes bounds a walk to a few seconds. A screenful of a dense page is some two thousand.
const maxNodes = 8000

var (
	errTooMany = fmt.Errorf("the window has more than %d elements", maxNodes)
	errEnough  = errors.New("enough was found")
)

// leaves are the roles whose children only repeat them.
var leaves = []string{"AXStaticText", "AXButton", "AXCheckBox", "AXRadioButton", "AXSlider", "AXScrollBar", "AXIncrementor", "AXProgressIndicator"}

// walk goes through elements in document order.
type walk struct {
	found
	// hidden includes what is scrolled away or in a closed menu.
	hidden bool
	// each is called for every element. It may give errEnough.
	each func(n node, e platform.Element, depth int) error

	seen map[platform.Ref]bool
}

// window walks the window's content, without the window itself.
func (w *walk) window() error {
	if w.w.root == 0 {
		return nil
	}
	return w.children(node{w.w.root, w.w.record}, place{clip: w.w.Bounds}, 0)
}

// menus walks the menu bar, and then the open menus, the topmost last.
func (w *walk) menus() error {
	if bar := w.appRecord.element("AXMenuBar"); bar != 0 && w.w.root != 0 {
		if err := w.from(bar, place{}, 0); err != nil {
			return err
		}
	}
	// A context menu is not always among anything's children, but is always under its surface.
	for _, area := range slices.Backward(w.w.menuAreas()) {
		// Near the left edge, because a submenu may overlap the rest.
		spot := w.sp.point(area.Min)
		spot = point{spot.X + min(20, float64(area.Dx())/w.sp.scale/2), w.sp.point(centre(area)).Y}
		menu, err := w.enclosing(spot, "AXMenu")
		if err == nil && menu != 0 {
			err = w.from(menu, place{}, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) from(start element, at place, depth int) error {
	if w.seen == nil {
		w.seen = map[platform.Ref]bool{}
	}
	ref := w.refs.refOf(start)
	if w.seen[ref] || depth > maxDepth || w.windowOf(w.survey, start) != nil {
		return nil
	}
	if len(w.seen) >= maxNodes {
		return errTooMany
	}
	w.seen[ref] = true
	n, err := w.node(start)
	if fatal(err) {
		return err
	}
	if err != nil || n.role() == "AXColumn" { // a column holds the rows' cells over again
		return nil //nolint:nilerr // an element that went during the walk is simply left out
	}
	at = w.entering(n, at)
	frame := w.sp.pixels(n.frame())
	// A page's box may have no size, or a senseless one, and still show its children.
	inBar := n.role() == "AXMenuBar" || n.role() == "AXMenuBarItem"
	if !w.hidden && !inBar && (at.clip.Empty() || !frame.Empty() && !frame.Overlaps(at.clip)) {
		return nil
	}
	if w.hidden || inBar || !frame.Empty() {
		e, err := w.describe(n, at)
		if err != nil {
			return err
		}
		if err := w.each(n, e, depth); err != nil {
			return err
		}
		at.parent = e.Ref
	}
	// A closed menu may keep its last frame, where its neighbour is open now.
	closed := !w.hidden && n.role() == "AXMenuBarItem" && !n.is("AXSelected")
	if closed || slices.Contains(leaves, n.role()) || n.isPassword() {
		return nil
	}
	return w.children(n, w.inside(n, at), depth+1)
}

func (w *walk) children(n node, at place, depth int) error {
	names := []string{"AXChildren"}
	if !w.hidden && !at.inPage && (n.role() == "AXTable" || n.role() == "AXOutline") {
		names = []string{"AXHeader", "AXVisibleRows"}
	}
	r, err := w.read(n.element, names...)
	if len(names) > 1 && !r.has("AXVisibleRows") {
		names = []string{"AXChildren"}
		r, err = w.read(n.element, names...)
	}
	if fatal(err) {
		return err
	}
	for _, name := range names {
		for _, child := range r[name].elements {
			if err := w.from(child, at, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// lineage gives e and its ancestors, up to a window, a menu or the menu bar.
func (f found) lineage(e element) (nodes []node, err error) {
	for e != 0 && len(nodes) < maxDepth {
		n, err := f.node(e)
		if err != nil && (fatal(err) || len(nodes) == 0) {
			return nil, err
		}
		if err != nil || n.role() == "AXApplication" {
			break
		}
		if n.isPassword() {
			nodes = nil // a browser's has parts, which hold its text and must not pass for a plain field
		}
		nodes = append(nodes, n)
		// An open menu has a surface of its own, and what it hangs from is not under the pointer.
		native := n.role() == "AXMenu" && !f.entering(n, place{}).clip.Empty()
		if native || n.role() == "AXWindow" || f.windowOf(f.survey, e) != nil {
			break
		}
		e = n.record.element("AXParent")
	}
	return nodes, nil //nolint:nilerr // an ancestor that has gone ends the lineage
}

// elsewhere reports whether a lineage ends in another window.
func (f found) elsewhere(nodes []node) bool {
	if len(nodes) == 0 {
		return true
	}
	top := nodes[len(nodes)-1]
	return !f.same(top.element, f.w.root) && (top.role() == "AXWindow" || f.windowOf(f.survey, top.element) != nil)
}

// describeLineage describes the first count elements of a lineage.
func (f found) describeLineage(nodes []node, count int) ([]platform.Element, error) {
	elements := make([]platform.Element, min(count, len(nodes)))
	at := place{clip: f.w.Bounds}
	for i, n := range slices.Backward(nodes) {
		if at = f.entering(n, at); i < len(elements) {
			var err error
			if elements[i], err = f.describe(n, at); err != nil {
				return nil, err
			}
			at.parent = elements[i].Ref
		}
		at = f.inside(n, at)
	}
	return elements, nil
}
