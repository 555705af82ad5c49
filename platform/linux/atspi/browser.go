//go:build linux

package atspi

import (
	"slices"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// wakeTime bounds the wait for a browser to publish a page after it is first asked.
	wakeTime = 2 * time.Second
	wakePoll = 120 * time.Millisecond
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
	r.attach(r.matches(page, rule{states: stateShowing}, maxNodes))
}

// wake reads a browser until two readings agree. Chromium builds no tree for a page, and
// Firefox keeps no positions or text, until something has asked for them.
func (r *reader) wake() {
	if r.app.awake = r.app.publishesWhole && r.hasPublished(); r.app.awake {
		return
	}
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
		last, r.Err = len(nodes), wait.Sleep(r.Ctx, wakePoll)
	}
}

// hasPublished reports whether a page shows, and has content.
func (r *reader) hasPublished() (has bool) {
	for _, page := range (&walk{reader: r}).run(r.roots...).pages {
		if !page.seen.Empty() && !page.states.has(stateBusy) {
			r.Get(page.path, propChildCount, func(d *wire.Decoder) { has = has || d.Int() > 0 })
		}
	}
	r.Flush()
	r.forget()
	return has
}
