//go:build linux

package atspi

import (
	"context"
	"image"
	"math"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// revealTime bounds the wait for scrolling to show in the tree: smooth scrolling takes
	// about half a second.
	revealTime = 1500 * time.Millisecond
	// maxPages caps the pages tried in search of an element, at a fraction of a second.
	maxPages = 400
	// maxNudges allows for a scroll bar whose units are not pixels.
	maxNudges = 4
	// maxPaneParts is more children than a sheet of four panes has round it. What has more is content.
	maxPaneParts = 32
)

// Reveal implements platform.Tree.
func (t *Tree) Reveal(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		if n.web {
			return r.revealInPage(ref, n)
		}
		if n.onScreen() && n.seen == n.box {
			return nil
		}
		if r.app.onlyWheelScrolls {
			return r.wheelTo(n)
		}
		if r.app.browser && r.try(n.path, scrollTo, wire.Ints(scrollAnywhere)) {
			_, err := r.awaitShown(ref, n.box)
			return err
		}
		if n.cell != nil {
			r.scrollSheet(n)
		}
		// From the outside in, because GTK 3 places nothing in a pane that is itself out of sight.
		for _, pane := range slices.Backward(n.lineage()[1:]) {
			if n.cell != nil || n.popup && !pane.popup {
				continue
			}
			r.askExtents(pane)
			for _, bar := range r.scrollBars(pane) {
				r.scrollTowards(n, pane, bar)
			}
		}
		n, err := r.again(ref)
		if err != nil {
			return err
		}
		if list := n.parent; r.app.listsLackBars && list != nil && list.onScreen() && r.clips(list) && !n.extents.Empty() {
			if way := outside(n.box, n.clip); way != (image.Point{}) {
				return platform.WheelError{Pane: n.clip, Distance: way}
			}
		}
		if n.onScreen() {
			return nil
		}
		return unsupported("scrolled into view; it may be in a closed menu or a hidden tab")
	})
}

// outside gives the way from the middle of pane to that of box, along each axis on which that
// lies outside. The edge of an icon is not enough: it takes no click.
func outside(box, pane image.Rectangle) image.Point {
	middle := centre(box)
	way := middle.Sub(centre(pane))
	if pane.Min.X <= middle.X && middle.X < pane.Max.X {
		way.X = 0
	}
	if pane.Min.Y <= middle.Y && middle.Y < pane.Max.Y {
		way.Y = 0
	}
	return way
}

func (r *reader) again(ref platform.Ref) (*node, error) {
	r.forget()
	return r.resolve(ref)
}

// scrollBars gives the bars that scroll pane. Qt wraps each in a container.
func (r *reader) scrollBars(pane *node) (bars []*node) {
	if pane.role != roleScrollPane && (!r.app.plainContainers || !r.clips(pane)) {
		return nil
	}
	var look func(path string, depth int)
	look = func(path string, depth int) {
		r.Get(path, propChildCount, func(d *wire.Decoder) {
			if count := d.Int(); count < 0 || count > maxPaneParts {
				return
			}
			r.Ask(path, getChildren, nil, func(d *wire.Decoder) {
				for _, child := range r.paths(d) {
					n := &node{path: child}
					r.askShape(n)
					r.Then(func() {
						if n.role == roleScrollBar {
							if r.app.barHoldsSlider {
								r.Ask(child, getChildAtIndex, wire.Ints(0), func(d *wire.Decoder) { n.path = r.path(d) })
							}
							bars = append(bars, n)
						} else if n.role.portable() == platform.Group && depth > 0 {
							look(child, depth-1)
						}
					})
				}
			})
		})
	}
	look(pane.path, 1)
	r.Flush()
	return slices.DeleteFunc(bars, func(bar *node) bool { return bar.extents.Empty() || bar.path == "" })
}

// scrollTowards moves one scroll bar until n lies within pane along the bar's axis.
func (r *reader) scrollTowards(n, pane, bar *node) {
	vertical := bar.extents.Dy() > bar.extents.Dx()
	along := func(p image.Point) int {
		if vertical {
			return p.Y
		}
		return p.X
	}
	var low, high, value float64
	r.Get(bar.path, propMinimumValue, func(d *wire.Decoder) { low = d.Float() })
	r.Get(bar.path, propMaximumValue, func(d *wire.Decoder) { high = d.Float() })
	r.Get(bar.path, propCurrentValue, func(d *wire.Decoder) { value = d.Float() })
	r.Flush()
	if low >= high {
		return
	}
	view := pane.extents
	page := float64(max(1, along(view.Size())))
	placed := func() bool {
		r.askExtents(n)
		return !r.Flush() || n.extents.Min.X != math.MinInt32 && !n.extents.Empty()
	}
	if r.app.recyclesRows && vertical && !placed() {
		if distance, ok := r.distanceByRows(n); ok {
			value = min(max(value+float64(distance), low), high)
			r.setValue(bar, value)
			r.await(revealTime, placed)
		}
	}
	if !placed() {
		// GTK 3 gives no position for what is out of sight. Look round where it is likely to be.
		guess, before := low+r.shareBefore(n, pane)*(high-low), value
		for try := 0; ; try++ {
			if !vertical || try == maxPages || float64(try/2)*page > high-low+page {
				r.setValue(bar, before)
				return
			}
			value = min(max(guess+page*float64((try+1)/2*(try%2*2-1)), low), high)
			if r.setValue(bar, value); placed() {
				break
			}
		}
	}
	for range maxNudges {
		box := n.extents
		if along(box.Min) >= along(view.Min) && along(box.Max) <= along(view.Max) {
			return
		}
		before := value
		if value = min(max(value+float64(along(centre(box))-along(centre(view))), low), high); value == before {
			return
		}
		r.setValue(bar, value)
		// GTK 4 moves its widgets with the next frame.
		if r.await(revealTime, func() bool { return !placed() || n.extents != box }); !placed() {
			return
		}
	}
}

// shareBefore estimates how far down pane n lies, from 0 to 1, by its place in the widest
// of the containers between them.
func (r *reader) shareBefore(n, pane *node) (share float64) {
	widest := 0
	for ; n != pane; n = n.parent {
		index := 0
		r.Ask(n.path, getIndexInParent, nil, func(d *wire.Decoder) { index = d.Int() })
		r.Get(n.parent.path, propChildCount, func(d *wire.Decoder) {
			if count := d.Int(); count > widest {
				widest, share = count, float64(index)/float64(count)
			}
		})
	}
	r.Flush()
	return share
}

func (r *reader) setValue(n *node, value float64) {
	r.SetFloat(n.path, propCurrentValue, value)
	r.Flush()
}
