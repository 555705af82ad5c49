package console

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"deskhand/attention"
)

func (c *Console) supervisor(r *http.Request) (attention.Status, error) {
	return c.Supervisor.Status(r.Context())
}

func (c *Console) explain(r *http.Request) (attention.Explanation, error) {
	return c.Supervisor.Explain(r.Context(), r.URL.Query().Get("id"))
}

type itemAction struct {
	ID      string `json:"id"`
	Action  string `json:"action"`
	Minutes int    `json:"minutes"`
	Useful  *bool  `json:"useful"`
	Note    string `json:"note"`
}

type itemActed struct {
	Item attention.Item `json:"item,omitzero"`
	Jump attention.Jump `json:"jump,omitzero"`
}

func (c *Console) actOnItem(r *http.Request, a itemAction) (acted itemActed, err error) {
	ctx, s := r.Context(), c.Supervisor
	switch a.Action {
	case "acknowledge":
		acted.Item, err = s.Acknowledge(ctx, a.ID, attention.Owner)
	case "snooze":
		acted.Item, err = s.Snooze(ctx, a.ID, a.Minutes, attention.Owner)
	case "mute":
		acted.Item, err = s.Mute(ctx, a.ID, attention.Owner)
	case "reopen":
		acted.Item, err = s.Reopen(ctx, a.ID)
	case "feedback":
		if a.Useful == nil {
			return acted, failf(http.StatusBadRequest, "feedback needs useful: true or false")
		}
		acted.Item, err = s.Feedback(ctx, a.ID, *a.Useful, a.Note, attention.Owner)
	case "jump":
		acted.Jump, err = s.Jump(ctx, a.ID, attention.Owner)
	default:
		err = failf(http.StatusBadRequest, "action must be acknowledge, snooze, mute, reopen, feedback or jump, not %.40q", a.Action)
	}
	return acted, err
}

type trial struct {
	attention.Signal
	// Candidate holds the attention settings to try, where they differ from those in force.
	Candidate json.RawMessage `json:"candidate"`
}

func (c *Console) dryRun(r *http.Request, t trial) (attention.DryRun, error) {
	candidate := c.Supervisor.Settings()
	// Decoding writes into a list, and this one belongs to the settings in force.
	candidate.SuppressedReasons = slices.Clone(candidate.SuppressedReasons)
	if t.Candidate != nil {
		if err := decode(t.Candidate, &candidate); err != nil {
			return attention.DryRun{}, within("attention", err)
		}
	}
	candidate.SuppressedReasons = separate(candidate.SuppressedReasons, nil)
	if err := candidate.Check(); err != nil {
		return attention.DryRun{}, invalidSetting(err)
	}
	return c.Supervisor.DryRun(r.Context(), t.Signal, candidate)
}

func (c *Console) recordOutcome(r *http.Request, o attention.Outcome) (attention.Outcome, error) {
	return c.Supervisor.RecordOutcome(r.Context(), o)
}

type outcomeList struct {
	Outcomes []attention.Outcome `json:"outcomes"`
	Report   attention.Report    `json:"report"`
}

func (c *Console) outcomes(r *http.Request) (outcomeList, error) {
	filter, err := outcomeFilter(r)
	if err != nil {
		return outcomeList{}, err
	}
	outcomes, err := c.Supervisor.Outcomes(r.Context(), filter)
	if err != nil {
		return outcomeList{}, err
	}
	report, err := c.Supervisor.Report(r.Context(), filter)
	return outcomeList{Outcomes: orEmpty(outcomes), Report: report}, err
}

type deletion struct {
	Deleted int `json:"deleted"`
}

func (c *Console) deleteOutcomes(r *http.Request) (deletion, error) {
	filter, err := outcomeFilter(r)
	if err != nil {
		return deletion{}, err
	}
	n, err := c.Supervisor.DeleteOutcomes(r.Context(), filter)
	return deletion{Deleted: n}, err
}

// outcomeFilter refuses what it does not know: a misspelt filter would widen a deletion.
func outcomeFilter(r *http.Request) (filter attention.OutcomeFilter, err error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return filter, failf(http.StatusBadRequest, "cannot read the filters: %v", err)
	}
	for name := range query {
		switch value := query.Get(name); name {
		case "source":
			filter.Source = value
		case "trialId":
			filter.TrialID = value
		case "since":
			filter.Since, err = parseTime(name, value)
		case "before":
			filter.Before, err = parseTime(name, value)
		case "limit":
			if filter.Limit, err = strconv.Atoi(value); err != nil || filter.Limit < 1 {
				err = failf(http.StatusBadRequest, "limit must be a whole number from 1, not %.40q", value)
			}
		default:
			err = failf(http.StatusBadRequest, "unknown filter %.40q; there are source, trialId, since, before and limit", name)
		}
		if err != nil {
			break
		}
	}
	return filter, err
}

func parseTime(name, value string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, failf(http.StatusBadRequest, "%s must be like 2026-01-31 or 2026-01-31T09:00:00Z, not %.40q", name, value)
}
