package attention

import (
	"slices"
	"time"
)

// Comparison sets two replays of the same events side by side.
type Comparison struct {
	Baseline  Replayed `json:"baseline"`
	Candidate Replayed `json:"candidate"`
	Rows      []Row    `json:"rows"`
}

// Row is what one item got in each replay. It is Ignore where that replay made no such item.
type Row struct {
	At        time.Time `json:"at"`
	Reason    Reason    `json:"reason"`
	Baseline  Action    `json:"baseline"`
	Candidate Action    `json:"candidate"`
	Changed   bool      `json:"changed"`
}

// Compare pairs items by when, where and why they began.
func Compare(baseline, candidate Replayed) Comparison {
	c := Comparison{Baseline: baseline, Candidate: candidate, Rows: []Row{}}
	unpaired := slices.Clone(candidate.Items)
	add := func(item Item, baseline, candidate Action) {
		c.Rows = append(c.Rows, Row{item.CreatedAt, item.Reason, baseline, candidate, baseline != candidate})
	}
	for _, item := range baseline.Items {
		i := slices.IndexFunc(unpaired, func(other Item) bool {
			return other.CreatedAt.Equal(item.CreatedAt) && other.Session == item.Session && other.Reasons[0] == item.Reasons[0]
		})
		if i < 0 {
			add(item, item.Action, Ignore)
			continue
		}
		add(item, item.Action, unpaired[i].Action)
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	for _, item := range unpaired {
		add(item, Ignore, item.Action)
	}
	slices.SortStableFunc(c.Rows, func(a, b Row) int { return a.At.Compare(b.At) })
	return c
}

// Count is the number of alerts with this action.
func (r Replayed) Count(action Action) (n int) {
	for _, alert := range r.Alerts {
		if alert.Action == action {
			n++
		}
	}
	return n
}
