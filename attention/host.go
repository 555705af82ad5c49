package attention

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"
)

// outageProbes is how many probes in a row must fail: one may just meet a busy moment.
const outageProbes = 2

// outage counts a host's failed probes.
type outage struct {
	Source   Source `json:"source"`
	PID      int    `json:"pid"`
	Failures int    `json:"failures"`
	// Dead hosts never answer again; any host of their kind that starts ends the outage.
	Dead bool `json:"dead,omitempty"`
}

// session stands for the host in the inbox.
func (o outage) session() *session {
	return &session{Ref: ref("host", string(o.Source), strconv.Itoa(o.PID)), Source: o.Source}
}

func (st *state) outages() []outage { return fact[[]outage](st, "outages") }

// probed turns a run of failed probes into one outage with one recovery.
func (st *state) probed(e Event) {
	same := func(o outage) bool { return o.Source == e.Source && o.PID == e.PID }
	if e.Kind == HostAnswered {
		st.endOutages(same)
		return
	}
	outages := st.outages()
	i := slices.IndexFunc(outages, same)
	if e.Kind == HostDied && !st.endSessionsOf(e.Source, e.PID, nil) {
		// Nothing was under way, so nothing is lost and nothing is left to wait for.
		st.endOutages(func(o outage) bool { return same(o) && !o.Dead })
		return
	}
	if i < 0 {
		i, outages = len(outages), append(outages, outage{Source: e.Source, PID: e.PID})
	}
	o := &outages[i]
	before := o.Failures
	o.Failures++
	if e.Kind == HostDied {
		o.Failures, o.Dead = max(o.Failures, outageProbes), true
	}
	if before < outageProbes && o.Failures >= outageProbes {
		signal := Signal{Reason: HostUnreachable, Authority: cmp.Or(e.Authority, Host), FailureCount: o.Failures}
		st.file(o.session(), finding{Signal: signal, cause: causeOutage})
	}
	setFact(st, "outages", lastOf(outages, maxTracked))
}

func (st *state) hostIsBack(source Source, pid int) {
	st.endOutages(func(o outage) bool { return o.Source == source && (o.PID == pid || o.Dead) })
}

func (st *state) endOutages(over func(outage) bool) {
	outages := st.outages()
	if !slices.ContainsFunc(outages, over) {
		return
	}
	for _, o := range outages {
		if over(o) {
			st.resolve(o.session(), []string{causeOutage})
		}
	}
	setFact(st, "outages", slices.DeleteFunc(outages, over))
}

// endSessionsOf ends a host's sessions, but for those to keep, and reports whether one was in mid-turn.
func (st *state) endSessionsOf(source Source, pid int, keep []LiveSession) (running bool) {
	for _, s := range st.sessions() {
		kept := slices.ContainsFunc(keep, func(live LiveSession) bool { return sessionRef(source, live.ID) == s.Ref })
		if s.Source == source && s.PID == pid && !kept {
			running = running || s.Running
			st.endSession(s.Ref)
		}
	}
	return running
}

// Reconcile makes the stored sessions of a host match those that it has now, and ends those
// of such hosts that have died. With no live sessions it is also how a host says goodbye.
func (s *Supervisor) Reconcile(ctx context.Context, source Source, pid int, live []LiveSession) error {
	s.flush(ctx)
	source = Source(name(string(source)))
	return s.update(ctx, len(live) > 0, func(st *state) {
		for _, each := range live {
			known := st.sessionOf(Event{Source: source, Session: each.ID, Parent: each.Parent, PID: pid})
			known.stir(st.now)
			if !each.Running {
				known.finishTurn()
			}
			known.Running = each.Running
			st.saveSession(known)
		}
		st.endSessionsOf(source, pid, live)
		gone := func(other Source, otherPID int) bool {
			return other == source && otherPID != 0 && otherPID != pid && !s.options.Alive(otherPID)
		}
		for _, old := range st.sessions() {
			if gone(old.Source, old.PID) {
				st.endSession(old.Ref)
			}
		}
		st.endOutages(func(o outage) bool { return o.Source == source && o.PID == pid || gone(o.Source, o.PID) })
	})
}

// WatchHost probes a host until ctx ends. A probe that takes a whole period has failed. Only
// failures and the answer that ends them are recorded.
func (s *Supervisor) WatchHost(ctx context.Context, source Source, pid int, probe func(context.Context) error) {
	failures := 0
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.period()):
		}
		limited, cancel := context.WithTimeout(ctx, s.period())
		err := probe(limited)
		cancel()
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			failures++
			s.Post(Event{Kind: HostFailed, Source: source, PID: pid})
		case failures > 0:
			failures = 0
			s.Post(Event{Kind: HostAnswered, Source: source, PID: pid})
		}
	}
}
