//go:build linux

package atspi

import (
	"slices"
	"time"

	"deskhand/platform"
)

// trailLife is one frame, within which nothing that a person could see has moved.
const trailLife = 16 * time.Millisecond

// trail is the way down to the element that was last found under the pointer or with the focus.
// The requests that come between that and the input are all about it. They read the element itself
// anew, and are spared the climb through its ancestors, which is most of their time.
type trail struct {
	to    platform.Ref
	since time.Time
	// ancestors has the top-level first.
	ancestors []*node
}

// leaveTrail notes the way to n. There is none in a browser, whose tree may change at any moment, or
// through objects that keep no path.
func (r *reader) leaveTrail(n *node) {
	if r.app.browser || n.parent == nil || n.nearest(func(a *node) bool { return a.slot != "" }) != nil {
		return
	}
	r.app.trail = trail{to: r.ref(n), since: time.Now(), ancestors: n.parent.lineage()}
	slices.Reverse(r.app.trail.ancestors)
}

// followTrail gives the reader an element's ancestors, if they have just been read.
func (r *reader) followTrail(to platform.Ref) {
	t := r.app.trail
	if t.to != to || time.Since(t.since) > trailLife {
		return
	}
	n := r.nodes[t.ancestors[0].path]
	for _, next := range t.ancestors[1:] {
		if n != nil {
			n = r.adoptRead(n, next)
		}
	}
}
