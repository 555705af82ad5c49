package desktop

import (
	"reflect"
	"slices"
	"time"

	"deskhand/safety"
)

// A call that was held for approval half-way must not type its text or run its first steps
// again when it is repeated. So the place is kept, and the same call goes on from there.

const (
	// pauseLife outlasts any approval.
	pauseLife = time.Hour
	// maxPauses is more than one owner would answer.
	maxPauses = 16
)

// heldAction is the guard's *safety.Held together with what it held.
type heldAction struct {
	*safety.Held
	action safety.Action
}

func (h *heldAction) Unwrap() error { return h.Held }

// pause is where a call stopped for approval.
type pause struct {
	steps  []Step
	action safety.Action
	progress
	since time.Time
}

func (r *run) pause(steps []Step, held *heldAction) {
	held.action.Picture = nil // it would keep a whole scene alive
	r.paused = append(r.paused, &pause{steps: steps, action: held.action, progress: r.progress, since: r.options.Now()})
	r.paused = r.paused[max(len(r.paused)-maxPauses, 0):]
}

// resume skips to where the same steps were held, if they were.
func (r *run) resume(steps []Step) {
	i := slices.IndexFunc(r.paused, func(p *pause) bool {
		return reflect.DeepEqual(p.steps, steps) && r.began.Sub(p.since) < pauseLife
	})
	if i >= 0 {
		r.resumed, r.progress = r.paused[i], r.paused[i].progress
		r.paused = slices.Delete(r.paused, i, i+1)
		if r.next > 0 || r.typed > 0 {
			r.notes = append(r.notes, "(went on from where this call was held; what came before that was not repeated)")
		}
	}
}

// passed notes that an action went through, so no call is waiting for it any more.
func (r *run) passed(action safety.Action) {
	r.paused = slices.DeleteFunc(r.paused, func(p *pause) bool { return sameAction(p.action, action) })
	if r.resumed != nil && sameAction(r.resumed.action, action) {
		r.resumed, r.expired = nil, false
	}
}

func sameAction(a, b safety.Action) bool {
	return a.Verb == b.Verb && a.App.Window == b.App.Window && a.Chord == b.Chord && a.Detail == b.Detail &&
		a.TextLength == b.TextLength && slices.Equal(a.Controls, b.Controls)
}
