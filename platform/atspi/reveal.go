package atspi

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"deskhand/platform"
)

const (
	// revealTime bounds the wait for scrolling to show in the tree: smooth scrolling takes
	// about half a second.
	revealTime = 1500 * time.Millisecond
	revealPoll = 20 * time.Millisecond
	// maxScrolls is enough to halve any scroll bar's range down to a pixel.
	maxScrolls = 24
)

// Reveal implements platform.Tree.
func (t *Tree) Reveal(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		if n.onScreen() && n.seen == n.box {
			return nil
		}
		if r.app.toolkit.isBrowser() && r.try(n.path, scrollTo, ints(scrollAnywhere)) {
			return r.awaitShown(ref)
		}
		for _, pane := range n.lineage()[1:] {
			if n.popup && !pane.popup {
				break
			}
			for _, bar := range r.scrollBars(pane) {
				r.scrollTowards(n, pane, bar)
			}
		}
		if n, err := r.again(ref); err != nil || n.onScreen() {
			return err
		}
		return unsupported("scrolled into view; it may be in a closed menu or a hidden tab")
	})
}

func (r *reader) again(ref platform.Ref) (*node, error) {
	r.forget()
	return r.resolve(ref)
}

// awaitShown waits until the element is on screen and has stopped moving.
func (r *reader) awaitShown(ref platform.Ref) error {
	var last image.Rectangle
	for deadline := time.Now().Add(revealTime); time.Now().Before(deadline); {
		if err := sleep(r.ctx, revealPoll); err != nil {
			return err
		}
		n, err := r.again(ref)
		if err != nil || n.onScreen() && n.box == last {
			return err
		}
		last = n.box
	}
	return fmt.Errorf("%w: the element did not come into view", platform.ErrUnsupported)
}

// scrollBars gives the bars that scroll pane. Qt wraps each in a container.
func (r *reader) scrollBars(pane *node) (bars []*node) {
	if pane.role != roleScrollPane && (r.app.toolkit != qt || !r.clips(pane)) {
		return nil
	}
	var look func(path string, depth int)
	look = func(path string, depth int) {
		r.get(path, propChildCount, func(d *decoder) {
			if count := d.int(); count < 0 || count > innerWidth {
				return
			}
			r.ask(path, getChildren, nil, func(d *decoder) {
				for _, child := range r.paths(d) {
					n := &node{path: child}
					r.askShape(n)
					r.then(func() {
						if n.role == roleScrollBar {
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
	r.flush()
	return slices.DeleteFunc(bars, func(bar *node) bool { return bar.extents.Empty() })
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
	r.get(bar.path, propMinimumValue, func(d *decoder) { low = d.float() })
	r.get(bar.path, propMaximumValue, func(d *decoder) { high = d.float() })
	r.get(bar.path, propCurrentValue, func(d *decoder) { value = d.float() })
	r.flush()
	view := pane.extents
	for try := 0; try < maxScrolls && r.err == nil && low < high; try++ {
		r.askExtents(n)
		r.flush()
		box := n.extents
		fits := along(box.Min) >= along(view.Min) && along(box.Max) <= along(view.Max)
		distance := float64(along(centre(box)) - along(centre(view)))
		if fits || math.Abs(distance) < 1 {
			return
		}
		if box.Min.X == math.MinInt32 || box.Empty() {
			// GTK 3 gives no position for what is out of sight, so go a page at a time.
			if !vertical {
				return
			}
			value = low + float64(try)*float64(along(view.Size()))
		} else {
			value += distance
		}
		r.setValue(bar, min(max(value, low), high))
	}
}

func (r *reader) setValue(n *node, value float64) {
	args := slices.Clone(propCurrentValue).signature("d").align(8)
	r.ask(n.path, setProperty, binary.LittleEndian.AppendUint64(args, math.Float64bits(value)), nil)
	r.flush()
}
