//go:build linux

package atspi

import (
	"errors"
	"fmt"
	"image"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// revealInPage brings n to the middle of its pane, since bars that stay put cover the edges. If
// one is so tall that it covers the middle too, it tries a quarter of the way down, and then up.
func (r *reader) revealInPage(ref platform.Ref, n *node) (err error) {
	if n, err = r.intoView(ref, n); err != nil || n.popup {
		return err
	}
	for _, share := range []float64{0.5, 0.25, 0.75} {
		from := n.box
		if r.scrollToShare(n, share) {
			if n, err = r.awaitShown(ref, from); errors.Is(err, platform.ErrUnsupported) {
				// The pane was misjudged, and the edge is better than out of sight.
				if n, err = r.again(ref); err == nil {
					_, err = r.intoView(ref, n)
				}
				return err
			}
		}
		if err != nil || !r.covered(n) {
			return err
		}
		if n, err = r.again(ref); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) intoView(ref platform.Ref, n *node) (*node, error) {
	if n.onScreen() && n.seen == n.box {
		return n, nil
	}
	r.try(n.path, scrollTo, wire.Ints(scrollAnywhere))
	return r.awaitShown(ref, n.box)
}

// covered reports whether something unrelated lies over the middle of n. It forgets what was read.
func (r *reader) covered(n *node) bool {
	r.forget()
	hit, err := r.nodeAt(centre(n.seen))
	holds := func(outer, inner *node) bool {
		return inner.nearest(func(a *node) bool { return a.path == outer.path }) != nil
	}
	return err == nil && !holds(n, hit) && !holds(hit, n)
}

// scrollToShare asks for n to be that far down its pane, and the pane down its own, and so on. It
// reports whether it asked for anything.
func (r *reader) scrollToShare(n *node, share float64) (asked bool) {
	for inner := n; !inner.isPage(); {
		pane := r.paneOf(inner)
		way := pane.seen.Min.Y + int(share*float64(pane.seen.Dy()-inner.box.Dy())) - inner.box.Min.Y
		// Once an inner pane has moved, so may those round it.
		if (asked || max(way, -way) > pane.seen.Dy()/8) && inner.box.Dy() < pane.seen.Dy() {
			to := inner.box.Min.Add(image.Pt(0, way))
			if r.app.scrollsEveryPane {
				to.Y += n.nearest(func(a *node) bool { return !a.web }).box.Min.Y - pane.seen.Min.Y
			}
			to = r.spaceOf(n).toToolkit(to)
			asked = r.try(inner.path, scrollToPoint, wire.Ints(screenCoordinates, to.X, to.Y))
		}
		inner = pane
	}
	return asked
}

// paneOf gives what scrolls n. A browser does not say which boxes do, so it
// is the nearest that something sticks out of, above or below.
func (r *reader) paneOf(n *node) *node {
	page := n.parent.nearest((*node).isPage)
	scrolls := map[*node]bool{page: true}
	for child := n; child.parent != page; child = child.parent {
		box := child.parent
		sticksOut := func(extents image.Rectangle) {
			scrolls[box] = scrolls[box] || !extents.Empty() &&
				(extents.Min.Y < box.extents.Min.Y-n.extents.Dy() || extents.Max.Y > box.extents.Max.Y+n.extents.Dy())
		}
		sticksOut(child.extents)
		r.Get(box.path, propChildCount, func(d *wire.Decoder) {
			for _, i := range []int{0, d.Int() - 1} {
				r.Ask(box.path, getChildAtIndex, wire.Ints(i), func(d *wire.Decoder) {
					if path := r.path(d); path != "" {
						r.Ask(path, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) { sticksOut(readRectangle(d)) })
					}
				})
			}
		})
	}
	r.Flush()
	return n.parent.nearest(func(a *node) bool { return scrolls[a] && (a == page || a.box.Dy() >= 2*n.box.Dy() && a.onScreen()) })
}

// awaitShown waits until the element is on screen and has stopped moving. One that is still at
// from may be about to move, for as long as the tree can lag.
func (r *reader) awaitShown(ref platform.Ref, from image.Rectangle) (n *node, err error) {
	last, start := from, time.Now()
	shown := r.await(revealTime, func() bool {
		if n, err = r.again(ref); err != nil {
			return true
		}
		still := n.box == last && (n.box != from || time.Since(start) > 2*r.app.lag)
		last = n.box
		return still && n.onScreen()
	})
	if !shown {
		return nil, fmt.Errorf("%w: the element did not come into view", platform.ErrUnsupported)
	}
	return n, err
}
