package atspi

import (
	"errors"
	"image"
	"math"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// wakeTime bounds the wait for a browser to publish a page after it is first asked.
	wakeTime = 2 * time.Second
	wakePoll = 120 * time.Millisecond

	// Chromium takes 1.5 s to say what shows of 50,000 objects, which is close to seeming
	// frozen. A page that took slowPage, and has longPage objects, is walked instead.
	slowPage = 250 * time.Millisecond
	longPage = 15000
	// manyChildren is the most that such a walk asks one by one.
	manyChildren = 400
	pageEnds     = 16
)

// matches asks part of a page for its descendants that meet a rule. The browser goes through
// its own tree many times faster than it can be walked from outside.
func (r *reader) matches(within *node, want rule, limit int) (paths []string) {
	r.AskOr(within.path, getMatches, want.encode(limit), func(d *wire.Decoder) { paths = r.paths(d) }, func() {
		r.incomplete = "the page changed while it was read"
	})
	r.Flush()
	return paths
}

func (r *reader) noteLoading(page *node) {
	if page.states.has(stateBusy) {
		r.incomplete, r.busy = "the page is still loading", true
	}
}

// askIfBusy notes a window or document among nodes that says it is busy, and a frame that has no page yet.
func (r *reader) askIfBusy(nodes []*node) {
	for _, n := range nodes {
		kind := n.role.portable()
		r.busy = r.busy || n.states.has(stateBusy) && (kind == platform.Document || kind == platform.Dialog)
		if n.web && n.role == roleInternalFrame && len(n.children) == 0 {
			r.Get(n.path, propChildCount, func(d *wire.Decoder) { r.busy = r.busy || d.Int() == 0 })
		}
	}
}

// readPage reads the structure of what a page has on screen.
func (r *reader) readPage(page *node) {
	if page.seen.Empty() {
		return
	}
	r.noteLoading(page)
	if r.isLong(page) {
		r.incomplete = "the page is so long that elements which float over it may be missing"
		(&walk{reader: r, inPage: true}).run(page)
		return
	}
	start := time.Now()
	paths := r.matches(page, rule{states: stateShowing}, maxNodes)
	if time.Since(start) > slowPage && r.app.pages.counted != page.path {
		r.app.pages.slow = page.path
	}
	r.attach(paths)
}

// pageSizes is what is known of the sizes of a browser's pages, by their paths.
type pageSizes struct{ slow, counted, long string }

// isLong reports whether the browser would take too long to go through a page. One that was
// slow is counted first, since a busy machine makes any page slow.
func (r *reader) isLong(page *node) bool {
	if known := &r.app.pages; known.slow == page.path && r.Err == nil {
		count := len(r.matches(page, rule{}, longPage))
		if r.Ctx.Err() == nil {
			known.slow, known.counted = "", page.path
		}
		if count == longPage || errors.Is(r.Err, platform.ErrFrozen) {
			known.long = page.path
		}
	}
	return r.app.pages.long == page.path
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

// wake reads a browser until two readings agree. Chromium builds no tree for a page, and
// Firefox keeps no positions or text, until something has asked for them.
func (r *reader) wake() {
	last := -1
	for deadline := time.Now().Add(wakeTime); ; {
		r.readScreen()
		nodes := slices.DeleteFunc(r.all(), func(n *node) bool { return !n.web || !n.onScreen() })
		r.describe(nodes)
		r.forget()
		r.incomplete, r.busy = "", false
		if r.app.awake = len(nodes) == last && last > 0 || time.Now().After(deadline); r.app.awake || r.Err != nil {
			return
		}
		last, r.Err = len(nodes), sleep(r.Ctx, wakePoll)
	}
}
