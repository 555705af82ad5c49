package atspi

import (
	"slices"
	"time"
)

const (
	// wakeTime bounds the wait for a browser to publish a page after it is first asked.
	wakeTime = 2 * time.Second
	wakePoll = 120 * time.Millisecond
)

// lag is how long the toolkit may hold back a change to its tree. Chromium gathers changes
// for 150 ms once a page has loaded; Firefox sends them on its next refresh.
func (k toolkit) lag() time.Duration {
	switch k {
	case chromium:
		return 160 * time.Millisecond
	case firefox:
		return 100 * time.Millisecond
	}
	return 0
}

// matches asks a page for its descendants that have all of want. The browser goes through
// its own tree many times faster than it can be walked from outside.
func (r *reader) matches(page *node, want states, limit int) (paths []string) {
	r.ask(page.path, getMatches, matchRule(want, limit), func(d *decoder) { paths = r.paths(d) })
	r.flush()
	return paths
}

// readPage reads the structure of what a page has on screen.
func (r *reader) readPage(page *node) {
	if page.seen.Empty() {
		return
	}
	if page.states.has(stateBusy) {
		r.incomplete = "the page is still loading"
	}
	r.attach(r.matches(page, stateShowing, maxNodes))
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
		r.incomplete = ""
		if r.app.awake = len(nodes) == last && last > 0 || time.Now().After(deadline); r.app.awake || r.err != nil {
			return
		}
		last, r.err = len(nodes), sleep(r.ctx, wakePoll)
	}
}
