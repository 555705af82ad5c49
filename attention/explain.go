package attention

import (
	"cmp"
	"context"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// Explanation says why an item has its level and action, and what became of its alerts.
type Explanation struct {
	Item Item `json:"item"`
	Decision
	// Authorities counts the item's evidence by how it is known.
	Authorities map[Authority]int `json:"authorities"`
	Deliveries  []Delivery        `json:"deliveries"`
}

// Explain gives the reasoning behind an item.
func (s *Supervisor) Explain(ctx context.Context, id string) (Explanation, error) {
	return withItem(ctx, s, id, func(st *state, r *record) Explanation {
		st.settleLedger()
		e := Explanation{Item: r.Item, Decision: r.Decision, Authorities: map[Authority]int{}, Deliveries: []Delivery{}}
		for _, evidence := range r.Evidence {
			e.Authorities[evidence.Authority]++
		}
		for _, j := range st.jobs(`? IN (SELECT value FROM json_each(body, '$.items')) ORDER BY id`, r.ID) {
			e.Deliveries = append(e.Deliveries, j.Delivery)
		}
		return e
	})
}

// DryRun compares what one signal would get now under two settings.
type DryRun struct {
	Current   Decision `json:"current"`
	Candidate Decision `json:"candidate"`
	Changed   bool     `json:"changed"`
}

// DryRun judges a signal under the settings in force and under candidate. It files and sends nothing.
func (s *Supervisor) DryRun(ctx context.Context, signal Signal, candidate config.Attention) (DryRun, error) {
	if err := candidate.Check(); err != nil {
		return DryRun{}, refusal.New(refusal.InvalidArgument, "%v", err)
	}
	if signal.SeverityHint < 0 || signal.SeverityHint > hintBlocked {
		return DryRun{}, refusal.New(refusal.InvalidArgument, "severityHint must be from 0 to 3, not %d", signal.SeverityHint)
	}
	if err := cmp.Or(
		oneOf("kind", signal.Reason, Reasons()),
		oneOf("authority", cmp.Or(signal.Authority, Runtime), authorities),
	); err != nil {
		return DryRun{}, err
	}
	return view(ctx, s, func(st *state) DryRun {
		now := st.situation()
		under := func(settings config.Attention) Decision {
			now.settings = settings
			return now.decide(signal.Reason, Judge(signal.asRaised(settings)))
		}
		run := DryRun{Current: under(st.settings), Candidate: under(candidate)}
		run.Changed = run.Current.Action != run.Candidate.Action
		return run
	})
}

// asRaised fills in what a dry run leaves out, as a real event of that kind would have it.
func (s Signal) asRaised(settings config.Attention) Signal {
	authority := Runtime
	switch s.Reason {
	case HumanApprovalRequired, HumanQuestionPending:
		s.SeverityHint = cmp.Or(s.SeverityHint, hintBlocked)
	case ToolFailureLoop, NoMeaningfulProgress:
		authority = Derived
	case SubagentPressure:
		s.Threshold = cmp.Or(s.Threshold, s.ActiveSubagents, firstThreshold(settings))
	}
	s.Authority = cmp.Or(s.Authority, authority)
	return s
}

// Status is the state of the supervisor as a whole.
type Status struct {
	// Level is the highest among the open items, and Indicator its colour.
	Level     Level  `json:"level"`
	Indicator string `json:"indicator"`
	Open      int    `json:"open"`
	Sessions  int    `json:"sessions"`
	Events    int    `json:"events"`
	// Dropped counts the events that this process could not record.
	Dropped int    `json:"dropped"`
	Budget  Budget `json:"budget"`
	Quiet   bool   `json:"quiet"`
	// Timers says that some process watches for stalls: the lease's holder, or this one as
	// soon as there is something to watch.
	Timers     bool                  `json:"timers"`
	Lease      *Lease                `json:"lease,omitempty"`
	Sinks      []string              `json:"sinks"`
	Deliveries map[DeliveryState]int `json:"deliveries"`
}

// Budget is the last hour's interrupts.
type Budget struct {
	Used  int `json:"used"`
	Limit int `json:"limit"`
}

// Status sums up the inbox, the budget, the lease and the ledger.
func (s *Supervisor) Status(ctx context.Context) (Status, error) {
	return view(ctx, s, func(st *state) Status {
		st.settleLedger()
		now := st.situation()
		status := Status{
			Level:    C0,
			Sessions: loadOne[int](st, `SELECT count(*) FROM sessions`),
			Events:   loadOne[int](st, `SELECT id FROM journal ORDER BY id DESC LIMIT 1`),
			Dropped:  int(s.dropped.Load()),
			Budget:   Budget{Used: now.spent, Limit: st.settings.MaxInterruptsPerHour},
			Quiet:    now.quiet(),
			Timers:   s.running.Load(),
			Sinks:    []string{},

			Deliveries: map[DeliveryState]int{},
		}
		for _, sink := range st.sinks {
			status.Sinks = append(status.Sinks, sink.Name())
		}
		for _, level := range load[Level](st, `SELECT json_quote(level) FROM items WHERE status IN ('open', 'seen')`) {
			status.Level, status.Open = max(status.Level, level), status.Open+1
		}
		status.Indicator = map[Level]string{C0: "gray", C1: "yellow", C2: "orange", C3: "red"}[status.Level]
		for _, state := range load[DeliveryState](st, `SELECT json_quote(state) FROM ledger`) {
			status.Deliveries[state]++
		}
		if lease := fact[Lease](st, "lease"); s.inForce(lease, st.now) {
			status.Timers, status.Lease = true, &lease
		}
		return status
	})
}
