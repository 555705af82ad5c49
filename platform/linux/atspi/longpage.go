//go:build linux

package atspi

import (
	"image"
	"math"

	"deskhand/platform/linux/atspi/wire"
)

// A browser cannot be told to stop half way through a page, and takes seconds over a very long one,
// in which its windows stand still. So a page's size is estimated before each reading, and a long
// one is walked near the screen or searched in parts.

const (
	// longPage is the number of objects that a browser goes through in about 100 ms.
	longPage = 15000
	// hugePage takes it about a second, which is too close to seeming frozen even for one search.
	hugePage = 120000
	// siblingsPerObject: Chromium counts from the first child to find each one, and passing so
	// many costs it as much as one object.
	siblingsPerObject = 300
	// probes is how many paths an estimate follows down the tree, at about 0.5 ms each.
	probes = 8
	// shortBlock is the height below which a block's objects are counted, up to maxBlock of them.
	// It is less than that of a box that scrolls through a long list.
	shortBlock = 100
	maxBlock   = 200

	// manyChildren is the most that are asked for one by one.
	manyChildren = 400
	// pageEnds is how many children at each end of a long page may be banners or dialogs.
	pageEnds = 16
)

// isLong reports whether going through a page would take the browser too long to do it at each reading.
func (r *reader) isLong(page *node) bool { return r.weigh(page) > longPage }

// weigh gives the work of going through a page, in objects.
func (r *reader) weigh(page *node) float64 {
	if page.weight == nil {
		e := estimate{reader: r, screen: page.extents}
		e.add(page.path, 1, probes)
		r.Flush()
		page.weight = &e.objects
	}
	return *page.weight
}

// estimate sizes a page from a few paths through it, which it shares among an object's children
// by their areas.
type estimate struct {
	*reader
	screen  image.Rectangle
	objects float64
}

// add counts what is inside an object that stands for weight objects of its kind.
func (e *estimate) add(path string, weight float64, paths int) {
	e.Get(path, propChildCount, func(d *wire.Decoder) {
		count := d.Int()
		e.objects += weight * float64(count) * (1 + float64(count)/2/siblingsPerObject)
		if count <= 0 || e.objects > hugePage {
			return
		}
		var children []*node
		measure := func(path string) {
			if path != "" {
				children = append(children, &node{path: path})
				e.askExtents(children[len(children)-1])
			}
		}
		if count > manyChildren {
			for i := range paths {
				e.Ask(path, getChildAtIndex, wire.Ints((2*i+1)*count/(2*paths)), func(d *wire.Decoder) { measure(e.path(d)) })
			}
		} else {
			e.Ask(path, getChildren, nil, func(d *wire.Decoder) {
				for _, child := range e.paths(d) {
					measure(child)
				}
			})
		}
		e.after(2, func() { e.follow(children, weight*float64(count)/float64(max(len(children), 1)), paths) })
	})
}

// follow lays paths at even steps along the children's areas, and goes on into those that they meet.
func (e *estimate) follow(children []*node, weight float64, paths int) {
	area := func(n *node) float64 {
		box := n.extents
		if box.Empty() {
			box = e.screen // A wrapper with no size of its own may hold anything.
		}
		return float64(box.Dx()) * float64(box.Dy())
	}
	var total, passed float64
	for _, n := range children {
		total += area(n)
	}
	for _, n := range children {
		share := area(n) / total * float64(paths)
		met := int(math.Round(passed+share) - math.Round(passed))
		passed += share
		stands := weight / min(share, 1)
		switch {
		case met == 0 || total == 0:
		case !n.extents.Empty() && n.extents.Dy() < shortBlock:
			e.Ask(n.path, getMatches, rule{}.encode(maxBlock), func(d *wire.Decoder) { e.objects += stands * float64(len(e.paths(d))) })
		default:
			e.add(n.path, stands, met)
		}
	}
}

// visitNear visits those of a great many children that may be on screen, taking them to run
// down the page. The first and last, where banners and dialogs are put, are always visited.
// Listing them all would take Chromium seconds.
func (w *walk) visitNear(n *node, count int) {
	child := func(i int, reply func(path string)) {
		w.Ask(n.path, getChildAtIndex, wire.Ints(i), func(d *wire.Decoder) {
			if path := w.path(d); path != "" {
				reply(path)
			}
		})
	}
	stride := int(math.Sqrt(float64(count)))
	samples := make([]node, (count+stride-1)/stride)
	for i := range samples {
		child(i*stride, func(path string) {
			samples[i].path = path
			w.askExtents(&samples[i])
		})
	}
	choose := func() {
		box := func(i int) image.Rectangle { return w.spaceOf(n).toWindow(samples[i].extents) }
		for i := range count {
			block := i / stride
			above := block+1 < len(samples) && !box(block+1).Empty() && box(block+1).Max.Y < n.clip.Min.Y
			below := !box(block).Empty() && box(block).Min.Y > n.clip.Max.Y
			if !above && !below || i < pageEnds || i >= count-pageEnds {
				child(i, func(path string) { w.visit(w.adopt(n, path)) })
			}
		}
	}
	w.Then(func() { w.Then(choose) })
}
