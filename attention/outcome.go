package attention

import (
	"cmp"
	"context"
	"slices"
	"time"

	"deskhand/internal/refusal"
)

// maxOutcomes is months of trials.
const maxOutcomes = 2000

// Outcome is a receipt for what became of an item in a trial. There is one for each source,
// trial and item, and it outlives the item. What is left empty is taken from the item, or from
// the receipt so far; a flag that is true stays true.
type Outcome struct {
	ItemID  string `json:"itemId"`
	Source  string `json:"source"`
	TrialID string `json:"trialId"`

	TaskOrigin    string   `json:"taskOrigin"`
	Feedback      string   `json:"feedback"`
	LaterOutcome  string   `json:"laterOutcome"`
	LatencyBucket string   `json:"latencyBucket"`
	ReviewFlags   []string `json:"reviewFlags"`

	Opened              bool `json:"opened"`
	Acknowledged        bool `json:"acknowledged"`
	Snoozed             bool `json:"snoozed"`
	Muted               bool `json:"muted"`
	RecoveredBeforeOpen bool `json:"recoveredBeforeOpen"`

	// The rest is filled in by the supervisor.
	Reason     Reason    `json:"reason"`
	Level      Level     `json:"level"`
	Action     Action    `json:"action"`
	RecordedAt time.Time `json:"recordedAt"`
}

func (o Outcome) key() string { return o.Source + " " + o.TrialID + " " + o.ItemID }

func checkOutcomeSource(source string) error {
	return oneOf("source", source, []string{"real", "controlled", "replay"})
}

func checkTrial(id string) error {
	if !isToken(id, maxHandle) {
		return refusal.New(refusal.InvalidArgument,
			"trialId must be 1 to %d letters, digits or ._:- and start with a letter or digit, not %.40q", maxHandle, id)
	}
	return nil
}

func (o Outcome) check() error {
	err := cmp.Or(
		checkOutcomeSource(o.Source),
		checkTrial(o.TrialID),
		oneOf("taskOrigin", o.TaskOrigin, []string{"natural", "controlled", "replay", "unknown"}),
		oneOf("feedback", o.Feedback, []string{"unrated", "useful", "not-useful"}),
		oneOf("laterOutcome", o.LaterOutcome, []string{"unknown", "continued", "completed", "failed", "aborted", "recovered", "user-stopped"}),
		oneOf("latencyBucket", o.LatencyBucket, []string{"unknown", "not-opened", "under-1m", "1-5m", "5-15m", "over-15m"}),
	)
	for _, flag := range o.ReviewFlags {
		err = cmp.Or(err, oneOf("review flag", flag, []string{
			"missed-human-needed", "false-stall", "wrong-level", "duplicate-final-interrupt", "provider-error", "sink-error", "dropped-event",
		}))
	}
	return err
}

// over fills the gaps in o from an older or weaker account.
func (o Outcome) over(old Outcome) Outcome {
	o.TaskOrigin, o.Feedback = cmp.Or(o.TaskOrigin, old.TaskOrigin), cmp.Or(o.Feedback, old.Feedback)
	o.LaterOutcome, o.LatencyBucket = cmp.Or(o.LaterOutcome, old.LaterOutcome), cmp.Or(o.LatencyBucket, old.LatencyBucket)
	o.ReviewFlags = append([]string{}, distinct(slices.Concat(old.ReviewFlags, o.ReviewFlags))...)
	o.Opened, o.Acknowledged = o.Opened || old.Opened, o.Acknowledged || old.Acknowledged
	o.Snoozed, o.Muted = o.Snoozed || old.Snoozed, o.Muted || old.Muted
	o.RecoveredBeforeOpen = o.RecoveredBeforeOpen || old.RecoveredBeforeOpen
	o.Reason, o.Level, o.Action = cmp.Or(o.Reason, old.Reason), cmp.Or(o.Level, old.Level), cmp.Or(o.Action, old.Action)
	return o
}

// stated is o without the values that only mean "not known yet".
func (o Outcome) stated() Outcome {
	for _, field := range []*string{&o.Feedback, &o.LaterOutcome, &o.LatencyBucket} {
		if *field == "unrated" || *field == "unknown" || *field == "not-opened" {
			*field = ""
		}
	}
	return o
}

// outcome is what the item itself shows.
func (i Item) outcome() Outcome {
	o := Outcome{
		Reason: i.Reason, Level: i.Level, Action: i.Action,
		Opened: !i.OpenedAt.IsZero(), Acknowledged: i.Status == Acknowledged,
		Snoozed: !i.SnoozedUntil.IsZero(), Muted: !i.MutedUntil.IsZero(),
		RecoveredBeforeOpen: i.Status == Recovered && i.OpenedAt.IsZero(),
	}
	if i.Status == Recovered {
		o.LaterOutcome = "recovered"
	}
	if i.Feedback != nil && i.Feedback.By == Owner {
		o.Feedback = "not-useful"
		if i.Feedback.Useful {
			o.Feedback = "useful"
		}
	}
	switch latency := i.OpenedAt.Sub(i.CreatedAt); {
	case !o.Opened:
		o.LatencyBucket = "not-opened"
	case latency < time.Minute:
		o.LatencyBucket = "under-1m"
	case latency < 5*time.Minute:
		o.LatencyBucket = "1-5m"
	case latency < 15*time.Minute:
		o.LatencyBucket = "5-15m"
	default:
		o.LatencyBucket = "over-15m"
	}
	return o
}

// RecordOutcome makes or updates a receipt.
func (s *Supervisor) RecordOutcome(ctx context.Context, given Outcome) (Outcome, error) {
	blank := Outcome{TaskOrigin: "unknown", Feedback: "unrated", LaterOutcome: "unknown", LatencyBucket: "unknown"}
	if err := given.over(blank).check(); err != nil {
		return Outcome{}, err
	}
	given.Reason, given.Level, given.Action = "", "", ""
	return view(ctx, s, func(st *state) Outcome {
		o := given
		old := loadOne[Outcome](st, `SELECT body FROM outcomes WHERE key = ?`, o.key())
		shown := old
		if items := st.items(`id = ?`, o.ItemID); len(items) > 0 {
			shown = items[0].outcome()
		} else if old.ItemID == "" {
			st.fail(noSuchItem(o.ItemID))
		}
		o.Reason, o.Level, o.Action, o.RecordedAt = shown.Reason, shown.Level, shown.Action, st.now
		o = o.over(old.stated()).over(shown).over(blank)
		if o.Opened && o.LatencyBucket == "not-opened" {
			o.LatencyBucket = "unknown"
		}
		st.exec(`REPLACE INTO outcomes VALUES (?, ?, ?)`, o.key(), millis(st.now), encode(st, o))
		st.exec(`DELETE FROM outcomes WHERE rowid IN (SELECT rowid FROM outcomes ORDER BY rowid DESC LIMIT -1 OFFSET ?)`, maxOutcomes)
		return o
	})
}

// OutcomeFilter chooses receipts. An empty field chooses all.
type OutcomeFilter struct {
	Source  string    `json:"source,omitempty"`
	TrialID string    `json:"trialId,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	Before  time.Time `json:"before,omitzero"`
	Limit   int       `json:"limit,omitempty"`
}

func (st *state) outcomes(f OutcomeFilter) []Outcome {
	if f.Source != "" {
		st.fail(checkOutcomeSource(f.Source))
	}
	if f.TrialID != "" {
		st.fail(checkTrial(f.TrialID))
	}
	return load[Outcome](st, `SELECT body FROM outcomes
		WHERE ?1 IN ('', body ->> 'source') AND ?2 IN ('', body ->> 'trialId') AND at >= ?3 AND (?4 OR at < ?5)
		ORDER BY rowid DESC LIMIT ?6`, f.Source, f.TrialID, millis(f.Since), f.Before.IsZero(), millis(f.Before), cmp.Or(f.Limit, -1))
}

// Outcomes lists receipts, newest first.
func (s *Supervisor) Outcomes(ctx context.Context, filter OutcomeFilter) ([]Outcome, error) {
	return view(ctx, s, func(st *state) []Outcome { return st.outcomes(filter) })
}

// DeleteOutcomes deletes receipts and says how many. So that a slip cannot delete them all,
// the filter must name a trial or a date.
func (s *Supervisor) DeleteOutcomes(ctx context.Context, filter OutcomeFilter) (int, error) {
	if filter.TrialID == "" && filter.Before.IsZero() {
		return 0, refusal.New(refusal.InvalidArgument, "say which outcomes to delete: give a trial, or a date that they are before")
	}
	return view(ctx, s, func(st *state) (deleted int) {
		for _, o := range st.outcomes(filter) {
			deleted += st.exec(`DELETE FROM outcomes WHERE key = ?`, o.key())
		}
		return deleted
	})
}

// Report sums up receipts.
type Report struct {
	Total               int `json:"total"`
	Opened              int `json:"opened"`
	Acknowledged        int `json:"acknowledged"`
	Snoozed             int `json:"snoozed"`
	Muted               int `json:"muted"`
	RecoveredBeforeOpen int `json:"recoveredBeforeOpen"`
	// UsefulRate is the share of the rated receipts that were useful. It is absent if none is rated.
	UsefulRate *float64 `json:"usefulRate,omitempty"`
	// By counts the values of each field, such as By["feedback"]["useful"].
	By map[string]map[string]int `json:"by"`
}

// Report sums up the receipts that the filter chooses.
func (s *Supervisor) Report(ctx context.Context, filter OutcomeFilter) (Report, error) {
	outcomes, err := s.Outcomes(ctx, filter)
	report := Report{Total: len(outcomes), By: map[string]map[string]int{}}
	tally := func(field string, values ...string) {
		for _, value := range values {
			if report.By[field] == nil {
				report.By[field] = map[string]int{}
			}
			report.By[field][value]++
		}
	}
	for _, o := range outcomes {
		for counter, set := range map[*int]bool{
			&report.Opened: o.Opened, &report.Acknowledged: o.Acknowledged, &report.Snoozed: o.Snoozed,
			&report.Muted: o.Muted, &report.RecoveredBeforeOpen: o.RecoveredBeforeOpen,
		} {
			if set {
				*counter++
			}
		}
		tally("source", o.Source)
		tally("taskOrigin", o.TaskOrigin)
		tally("reason", string(o.Reason))
		tally("level", string(o.Level))
		tally("action", string(o.Action))
		tally("feedback", o.Feedback)
		tally("laterOutcome", o.LaterOutcome)
		tally("latencyBucket", o.LatencyBucket)
		tally("reviewFlags", o.ReviewFlags...)
	}
	useful := report.By["feedback"]["useful"]
	if rated := useful + report.By["feedback"]["not-useful"]; rated > 0 {
		report.UsefulRate = new(float64(useful) / float64(rated))
	}
	return report, err
}
