//go:build linux

package atspi

import (
	"errors"
	"image"
	"slices"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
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
	// surface is where the toolkit takes the window or pop-up that holds it to be. It is read only on Wayland.
	surface image.Point
	// header is where a Qt table's column header is, if it shows.
	header image.Rectangle
	// unmapped: GTK 4 is not drawing it, whatever its states and extents say.
	unmapped bool

	// box is all of it, in the window's coordinates, and seen is the part on screen.
	box, seen image.Rectangle
	// clip is where its descendants can show.
	clip image.Rectangle
	// hidden: it is in a closed menu, a hidden tab or the like.
	hidden bool
	// web: it is inside a web page.
	web bool
	// weight is what weigh found of a page.
	weight *float64
	// popup: it is in a menu or drop-down, over the rest of the window.
	popup bool
	// unscaled: its extents are in real pixels, whatever the window's scale.
	unscaled bool
	// popover is the pop-up window that a GTK 4 popover was found to be.
	popover platform.WindowID
	// shift corrects its position, where the toolkit is wrong.
	shift image.Point
	// cell is its column and row, for a spreadsheet's cell.
	cell *image.Point
	// slot stands for its path, where Qt gives it a new one each time.
	slot string

	described bool
	can       abilities
	name      string
	value     string
	keys      []platform.Chord
	clickable bool
	// swatch: it is a button that may show a colour.
	swatch bool
	// standsFor is the check box or radio button, styled out of sight, whose label it is.
	standsFor *node
}

// reader is one call's view of one window.
type reader struct {
	wire.Pipeline
	app    *app
	window platform.Window
	space  space
	// wayland is nil unless the window is a native Wayland one.
	wayland *wayland
	// capture is that of the Options.
	capture platform.CapturePart
	top     *node
	// roots are top, then the top-levels of the window's pop-ups, the topmost last.
	roots []*node
	// tops are all the application's top-levels.
	tops  []*node
	nodes map[string]*node
	// incomplete says what was left out, though the application answered.
	incomplete string
	// busy: a page says that it is loading.
	busy bool
}

// failure gives the pipeline's error in the caller's terms.
func (r *reader) failure() error {
	switch {
	case errors.Is(r.Err, platform.ErrFrozen):
		return errAppFrozen
	case errors.Is(r.Err, wire.ErrLost):
		return errAppGone
	}
	return r.Err
}

// path reads a reference to an object of this application, or gives "".
func (r *reader) path(d *wire.Decoder) string {
	owner, path := d.Object()
	if path == nullPath || path == rootPath || !wire.ValidPath(path) {
		return ""
	}
	if string(owner) != r.app.name {
		r.incomplete = "part of the window belongs to another process, and is not read"
		return ""
	}
	r.app.toolkit.met(path)
	return path
}

func (r *reader) paths(d *wire.Decoder) (paths []string) {
	d.Array(8, func() {
		if path := r.path(d); path != "" {
			paths = append(paths, path)
		}
	})
	return paths
}

func (r *reader) askState(n *node) {
	r.Ask(n.path, getState, nil, func(d *wire.Decoder) { n.states = readStates(d) })
}

// askRole follows askState.
func (r *reader) askRole(n *node) {
	r.Ask(n.path, getRole, nil, func(d *wire.Decoder) {
		n.role = role(d.Uint32())
		r.app.toolkit.afterRole(r, n)
	})
}

func (r *reader) askShape(n *node) {
	r.askRole(n)
	r.askExtents(n)
}

func (r *reader) askExtents(n *node) {
	r.Ask(n.path, getExtents, wire.Ints(r.app.coordinates()), func(d *wire.Decoder) {
		n.extents = readRectangle(d)
		r.app.toolkit.afterExtents(r, n)
	})
	r.askSurface(n)
}

// whenShaped runs f once askShape has been answered for n, with the calls that it leads to.
func (r *reader) whenShaped(n *node, f func()) {
	r.Then(func() { r.after(r.app.toolkit.extraRounds(n), f) })
}

// after runs f once so many more round trips have been made.
func (r *reader) after(rounds int, f func()) {
	if rounds == 0 {
		f()
		return
	}
	r.Then(func() { r.after(rounds-1, f) })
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

// adoptRead is adopt for an object whose shape has been read, which it places.
func (r *reader) adoptRead(parent, read *node) *node {
	n := r.adopt(parent, read.path)
	if n != nil {
		n.role, n.states, n.extents, n.header, n.unmapped, n.surface = read.role, read.states, read.extents, read.header, read.unmapped, read.surface
		r.place(n)
	}
	return n
}

// onScreen reports whether n answered and some of it can be seen.
func (n *node) onScreen() bool { return n.role != 0 && !n.seen.Empty() }

// nearest gives n or the closest of its ancestors that meets a condition, or nil.
func (n *node) nearest(is func(*node) bool) *node {
	for n != nil && !is(n) {
		n = n.parent
	}
	return n
}

func (n *node) isPage() bool { return n.role == roleDocumentWeb }

// within reports whether n is a descendant of outer.
func (n *node) within(outer *node) bool {
	return n.parent.nearest(func(a *node) bool { return a == outer }) != nil
}

// lineage gives n, then its ancestors.
func (n *node) lineage() (nodes []*node) {
	for ; n != nil; n = n.parent {
		nodes = append(nodes, n)
	}
	return nodes
}

// all gives the nodes that have answered, in document order. A pop-up that hangs from a mere
// container goes last, after what it covers.
func (r *reader) all() []*node {
	nodes := make([]*node, 0, len(r.nodes))
	queue := slices.Clone(r.roots)
	var add func(*node)
	add = func(n *node) {
		nodes = append(nodes, n)
		for _, child := range n.children {
			if child.popup && !n.popup && n.role.portable() == platform.Group {
				queue = append(queue, child)
			} else if child.role != 0 {
				add(child)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		add(queue[i])
	}
	return nodes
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
		r.Get(path, propParent, func(d *wire.Decoder) {
			parents[path] = r.path(d)
			climb(parents[path], height+1)
		})
	}
	for _, path := range paths {
		climb(path, 0)
	}
	r.Flush()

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
		return r.adoptRead(parent, found)
	}
	for _, path := range paths {
		nodes = append(nodes, join(path))
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}
