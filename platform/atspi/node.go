package atspi

import (
	"errors"
	"image"
	"slices"

	"deskhand/platform"
)

const (
	// maxNodes caps one reading, at a few megabytes and a second or two. A full screen of
	// the densest interface has about 3,000 objects.
	maxNodes = 20000
	// maxDepth is past any real interface, and ends a tree that loops.
	maxDepth = 200
)

// node is an accessible object, as far as one call has needed to read it.
type node struct {
	path     string
	parent   *node
	children []*node
	depth    int

	// role is 0 until the object has answered.
	role    role
	states  states
	extents image.Rectangle

	// box is all of it, in the window's coordinates, and seen is the part on screen.
	box, seen image.Rectangle
	// clip is where its descendants can show.
	clip image.Rectangle
	// hidden: it is in a closed menu, a hidden tab or the like.
	hidden bool
	// web: it is inside a web page.
	web bool
	// popup: it is in a menu or drop-down, over the rest of the window.
	popup bool
	// shift corrects its position, for a GTK 4 pop-up.
	shift image.Point
	// cell is its column and row, for a spreadsheet's cell.
	cell *image.Point

	described bool
	can       abilities
	name      string
	value     string
	keys      []platform.Chord
	clickable bool
}

// reader is one call's view of one window.
type reader struct {
	pipeline
	app    *app
	window platform.Window
	space  space
	top    *node
	// roots are top, then the top-levels of the window's pop-ups, the topmost last.
	roots []*node
	nodes map[string]*node
	// incomplete says what was left out, though the application answered.
	incomplete string
}

// failure gives the pipeline's error in the caller's terms.
func (r *reader) failure() error {
	switch {
	case errors.Is(r.err, platform.ErrFrozen):
		return errAppFrozen
	case errors.Is(r.err, errLost):
		return errAppGone
	}
	return r.err
}

// path reads a reference to an object of this application, or gives "".
func (r *reader) path(d *decoder) string {
	owner, path := d.object()
	if path == nullPath || path == rootPath || !validPath(path) {
		return ""
	}
	if string(owner) != r.app.name {
		r.incomplete = "part of the window belongs to another process, and is not read"
		return ""
	}
	return path
}

func (r *reader) paths(d *decoder) (paths []string) {
	d.array(8, func() {
		if path := r.path(d); path != "" {
			paths = append(paths, path)
		}
	})
	return paths
}

func (r *reader) askState(n *node) {
	r.ask(n.path, getState, nil, func(d *decoder) { n.states = d.states() })
}

func (r *reader) askRole(n *node) {
	r.ask(n.path, getRole, nil, func(d *decoder) { n.role = role(d.uint32()) })
}

func (r *reader) askShape(n *node) {
	r.askRole(n)
	r.askExtents(n)
}

func (r *reader) askExtents(n *node) {
	r.ask(n.path, getExtents, ints(r.app.toolkit.coordinates()), func(d *decoder) { n.extents = d.rectangle() })
}

// adopt gives parent a new child, or gives nil for an object already met or past the caps.
func (r *reader) adopt(parent *node, path string) *node {
	switch {
	case path == "" || r.nodes[path] != nil:
		return nil
	case len(r.nodes) >= maxNodes:
		r.incomplete = "the window has too many elements to read them all"
		return nil
	case parent.depth >= maxDepth:
		r.incomplete = "the window's elements are nested too deeply to read them all"
		return nil
	}
	n := &node{path: path, parent: parent, depth: parent.depth + 1}
	r.nodes[path] = n
	parent.children = append(parent.children, n)
	return n
}

// showing reports whether the toolkit itself takes n to be shown.
func (r *reader) showing(n *node) bool {
	if r.app.toolkit == gtk4 {
		// GTK 4 sets SHOWING on windows alone.
		return n.states.has(stateVisible)
	}
	return n.states.has(stateShowing)
}

// place works out where n is on screen. Its parent has been placed.
func (r *reader) place(n *node) {
	p := n.parent
	n.hidden = !r.showing(n)
	if p == nil {
		n.box, n.popup = r.space.toWindow(n.extents), n != r.top
		n.clip = r.window.Content()
		if n.popup {
			n.clip = r.window.View()
		}
		n.seen, n.hidden = n.box.Intersect(n.clip), false
		return
	}
	n.web = p.web || p.role == roleDocumentWeb && r.app.toolkit.isBrowser()
	// On a page, a fixed banner shows though its parent has scrolled away.
	n.hidden = n.hidden || p.hidden && !p.web
	n.clip, n.popup, n.shift = p.clip, p.popup, p.shift
	if r.floats(n) {
		n.clip, n.popup = r.window.View(), true
	}
	n.box = r.space.toWindow(n.extents).Add(n.shift)
	if !n.hidden {
		n.seen = n.box.Intersect(n.clip)
	}
	if n.web {
		n.seen = trimToScrollers(n)
	}
	if r.clips(n) {
		n.clip = n.seen
	}
}

// floats reports whether n is drawn in a pop-up that its parent opened.
func (r *reader) floats(n *node) bool {
	p := n.parent
	if n.web {
		return p.role == roleComboBox && len(r.window.Popups) > 0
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
		inside := seen.Intersect(p.box)
		if kind := p.role.portable(); !inside.Empty() && (kind == platform.Group || kind == platform.List) {
			seen = inside
		}
	}
	return seen
}

// onScreen reports whether n answered and some of it can be seen.
func (n *node) onScreen() bool { return n.role != 0 && !n.seen.Empty() }

// lineage gives n, then its ancestors.
func (n *node) lineage() (nodes []*node) {
	for ; n != nil; n = n.parent {
		nodes = append(nodes, n)
	}
	return nodes
}

// all gives the nodes that have answered, in document order.
func (r *reader) all() []*node { return descendants(make([]*node, 0, len(r.nodes)), r.roots) }

func descendants(into, nodes []*node) []*node {
	for _, n := range nodes {
		if n.role != 0 {
			into = descendants(append(into, n), n.children)
		}
	}
	return into
}

// attach reads objects that were found by other means than a walk, and joins them to the
// tree through their ancestors. It leaves out those that are gone or of another window.
func (r *reader) attach(paths []string) (nodes []*node) {
	loose := map[string]*node{}
	parents := map[string]string{}
	var climb func(path string, height int)
	climb = func(path string, height int) {
		if path == "" || r.nodes[path] != nil || loose[path] != nil || height > maxDepth {
			return
		}
		n := &node{path: path}
		loose[path] = n
		r.askState(n)
		r.askShape(n)
		r.get(path, propParent, func(d *decoder) {
			parents[path] = r.path(d)
			climb(parents[path], height+1)
		})
	}
	for _, path := range paths {
		climb(path, 0)
	}
	r.flush()

	var join func(path string) *node
	join = func(path string) *node {
		found := loose[path]
		if found == nil {
			return r.nodes[path]
		}
		delete(loose, path)
		parent := join(parents[path])
		if parent == nil || found.role == 0 || found.states.has(stateDefunct) {
			return nil
		}
		n := r.adopt(parent, path)
		if n != nil {
			n.role, n.states, n.extents = found.role, found.states, found.extents
			r.place(n)
		}
		return n
	}
	for _, path := range paths {
		nodes = append(nodes, join(path))
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}
