package attention

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	// firstTick is longer than the life of a server that a host starts only to list its tools.
	firstTick = 2 * time.Second
	// leasePeriods is how many ticks a frozen holder may miss before another takes over.
	leasePeriods = 3
	// staleStall is how overdue a stall may be and still be told. One older than this began
	// while no timers ran, or the machine slept, and its turn is most likely long over.
	staleStall = 30 * time.Minute
	// sessionLife is how long a silent session is remembered: a hook may never report its end.
	sessionLife = 72 * time.Hour
	// desktopLull is the pause after which deskhand's own trouble is over. It has no turns.
	desktopLull = 30 * time.Minute
)

// Lease says which process runs the timers.
type Lease struct {
	Holder string `json:"holder"`
	PID    int    `json:"pid"`
	// Fence rises with each change of holder.
	Fence int       `json:"fence"`
	Until time.Time `json:"until"`
}

func (s *Supervisor) inForce(lease Lease, now time.Time) bool {
	return lease.Until.After(now) && s.options.Alive(lease.PID)
}

func (s *Supervisor) period() time.Duration {
	return time.Duration(s.Settings().HealthPollSeconds) * time.Second
}

// Run competes for the lease and, while it holds it, runs the timers. It returns when ctx
// ends or the supervisor closes, and creates no file.
func (s *Supervisor) Run(ctx context.Context) {
	s.running.Store(true)
	defer s.running.Store(false)
	for wait := firstTick; ; wait = s.period() {
		select {
		case <-ctx.Done():
			return
		case <-s.life.Done():
			return
		case <-time.After(wait):
		}
		if err := s.Tick(ctx); ctx.Err() == nil {
			s.complain(err)
		}
	}
}

// Tick is one round of Run. The lease is checked in the transaction that runs the timers, so
// a holder that was frozen and replaced can change nothing when it wakes.
func (s *Supervisor) Tick(ctx context.Context) error {
	return s.update(ctx, false, func(st *state) {
		st.pickUp()
		lease := fact[Lease](st, "lease")
		if lease.Holder != s.id {
			if s.inForce(lease, st.now) {
				return
			}
			lease = Lease{Holder: s.id, PID: os.Getpid(), Fence: lease.Fence + 1}
		}
		lease.Until = st.now.Add(leasePeriods * s.period())
		setFact(st, "lease", lease)
		s.leased.Store(true)
		st.runTimers(s.options.Alive)
	})
}

func (s *Supervisor) release(ctx context.Context) error {
	return s.update(ctx, false, func(st *state) {
		if lease := fact[Lease](st, "lease"); lease.Holder == s.id {
			setFact(st, "lease", Lease{Fence: lease.Fence})
		}
	})
}

func (st *state) runTimers(alive func(pid int) bool) {
	sessions, outages := st.sessions(), st.outages()
	var gone []int
	for _, s := range sessions {
		failing := slices.ContainsFunc(outages, func(o outage) bool { return o.Source == s.Source && o.PID == s.PID && !o.Dead })
		stallAt := s.stallAt(st.settings)
		switch idle := st.now.Sub(s.ActiveAt); {
		case slices.Contains(gone, s.PID):
		case s.PID != 0 && !alive(s.PID):
			// It takes two probes, so that a host that quit in good order can have its goodbye recorded.
			probe := Event{Kind: HostFailed, Source: s.Source, PID: s.PID}
			if failing {
				probe.Kind = HostDied
			}
			st.apply(probe)
			gone = append(gone, s.PID)
		case stallAt.IsZero() || stallAt.After(st.now) || failing || excused(s, sessions):
		case st.now.Sub(stallAt) > staleStall:
			s.Running = false
			st.saveSession(s)
		default:
			signal := Signal{Reason: HostSuspectedStall, Authority: Derived, IdleMs: int(idle.Milliseconds())}
			s.raise(finding{Signal: signal, cause: causeStall})
			st.saveSession(s)
		}
	}
	st.settleLedger()
}

// excused reports whether another session explains this one's silence.
func excused(s *session, all []*session) bool {
	usesDesktop := slices.ContainsFunc(s.Calls, func(c call) bool { return isDesktopTool(c.Tool) })
	return slices.ContainsFunc(all, func(other *session) bool {
		parentWillTell := other.Ref == s.Parent && other.Running
		waitsOnItsBehalf := len(other.Waits) > 0 && (other.Parent == s.Ref || other.Source == Deskhand && usesDesktop)
		return parentWillTell || waitsOnItsBehalf
	})
}

// lapse ends the waits that have run out and the sessions that have been silent too long.
func (st *state) lapse() {
	for _, s := range load[*session](st, `SELECT body FROM sessions WHERE due <= ?`, millis(st.now)) {
		s.endWaits(func(w wait) bool { return !w.Until.IsZero() && !w.Until.After(st.now) })
		over := !s.lapsesAt().After(st.now)
		if over && s.Source == Deskhand {
			s.endIf(func(string) bool { return true })
		}
		st.saveSession(s)
		if over {
			st.endSession(s.Ref)
		}
	}
}

// lapsesAt is when lapse next has work to do on the session.
func (s *session) lapsesAt() time.Time {
	if s.Source == Deskhand && len(s.Waits) == 0 {
		return s.ActiveAt.Add(desktopLull)
	}
	at := s.ActiveAt.Add(sessionLife)
	for _, w := range s.Waits {
		if !w.Until.IsZero() && w.Until.Before(at) {
			at = w.Until
		}
	}
	return at
}
