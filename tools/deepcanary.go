package tools

import (
	"context"
	"encoding/json"
	"time"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// attentionTools are the model's view of the owner's inbox.
func attentionTools(s *attention.Supervisor) []Tool {
	all := []Tool{
		canaryStatus(s), canaryInbox(s), canaryAcknowledge(s), canarySnooze(s), canaryMute(s),
		canaryFeedback(s), canaryExplain(s), canaryDryRun(s), canaryJump(s),
	}
	for i := range all {
		all[i].Offered = func(settings config.Settings) bool { return settings.Attention.ProvideTools }
	}
	return all
}

type itemArgs struct {
	ID string `json:"id" required:"true"`
}

// itemLine is an item without its evidence, which explain gives.
type itemLine struct {
	ID      string               `json:"id"`
	Level   attention.Level      `json:"level"`
	Action  attention.Action     `json:"action"`
	Reason  attention.Reason     `json:"reason"`
	Status  attention.ItemStatus `json:"status"`
	Count   int                  `json:"count"`
	At      time.Time            `json:"at"`
	Summary string               `json:"summary"`
}

func lineOf(item attention.Item) itemLine {
	return itemLine{item.ID, item.Level, item.Action, item.Reason, item.Status, item.Count, item.UpdatedAt.Truncate(time.Second), item.Summary}
}

func jsonResult[T any](value T, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	text, err := json.Marshal(value)
	return Result{Text: string(text)}, err
}

// updated answers a change to an item. An unknown id is an answer and not an error, as it was
// in dsh-deepcanary. So is a closed item, whose status stays other than the one wanted.
func updated(item attention.Item, err error, wanted attention.ItemStatus) (Result, error) {
	if refusal.Is(err, refusal.NotFound) {
		return Result{Text: `{"updated":false}`}, nil
	}
	return jsonResult(struct {
		Updated bool     `json:"updated"`
		Item    itemLine `json:"item"`
	}{item.Status == wanted, lineOf(item)}, err)
}

// ifFound does the same for a look at an item.
func ifFound[T any](value T, err error) (Result, error) {
	if refusal.Is(err, refusal.NotFound) {
		return Result{Text: `{"found":false}`}, nil
	}
	return jsonResult(value, err)
}

func canaryStatus(s *attention.Supervisor) Tool {
	return define(Tool{
		Name:        "deepcanary_status",
		Description: "The owner's alerts: highest open level (C0-C3), budget, quiet hours.",
		ReadOnly:    true,
	}, func(ctx context.Context, _ struct{}) (Result, error) {
		status, err := s.Status(ctx)
		status.Lease = nil
		return jsonResult(status, err)
	})
}

func canaryInbox(s *attention.Supervisor) Tool {
	type args struct {
		Limit *int `json:"limit" help:"Default 20"`
	}
	return define(Tool{
		Name:        "deepcanary_inbox",
		Description: "List the owner's open attention items, most urgent first.",
		ReadOnly:    true,
	}, func(ctx context.Context, a args) (Result, error) {
		limit := 20
		if a.Limit != nil {
			limit = min(max(*a.Limit, 1), 100)
		}
		items, err := s.Inbox(ctx, attention.Filter{})
		lines := []itemLine{}
		for _, item := range items[:min(limit, len(items))] {
			lines = append(lines, lineOf(item))
		}
		return jsonResult(struct {
			Open  int        `json:"open"`
			Items []itemLine `json:"items"`
		}{len(items), lines}, err)
	})
}

func canaryAcknowledge(s *attention.Supervisor) Tool {
	return define(Tool{
		Name:        "deepcanary_acknowledge",
		Description: "Close an attention item. Refused, like snooze and mute, for a C3 or a wait for a human.",
	}, func(ctx context.Context, a itemArgs) (Result, error) {
		item, err := s.Acknowledge(ctx, a.ID, attention.Model)
		return updated(item, err, attention.Acknowledged)
	})
}

func canarySnooze(s *attention.Supervisor) Tool {
	type args struct {
		itemArgs
		Minutes int `json:"minutes" help:"Default 30"`
	}
	return define(Tool{
		Name:        "deepcanary_snooze",
		Description: "Hide an attention item until later.",
	}, func(ctx context.Context, a args) (Result, error) {
		item, err := s.Snooze(ctx, a.ID, a.Minutes, attention.Model)
		return updated(item, err, attention.Snoozed)
	})
}

func canaryMute(s *attention.Supervisor) Tool {
	return define(Tool{
		Name:        "deepcanary_mute",
		Description: "Silence an attention item, and its like, for an hour.",
	}, func(ctx context.Context, a itemArgs) (Result, error) {
		item, err := s.Mute(ctx, a.ID, attention.Model)
		return updated(item, err, attention.Muted)
	})
}

func canaryFeedback(s *attention.Supervisor) Tool {
	type args struct {
		itemArgs
		Useful bool   `json:"useful" required:"true"`
		Note   string `json:"note" max:"2000"`
	}
	return define(Tool{
		Name:        "deepcanary_feedback",
		Description: "Rate an attention item.",
	}, func(ctx context.Context, a args) (Result, error) {
		item, err := s.Feedback(ctx, a.ID, a.Useful, a.Note, attention.Model)
		return updated(item, err, item.Status)
	})
}

func canaryExplain(s *attention.Supervisor) Tool {
	return define(Tool{
		Name:        "deepcanary_explain",
		Description: "Evidence and rules behind an attention item.",
		ReadOnly:    true,
	}, func(ctx context.Context, a itemArgs) (Result, error) {
		explanation, err := s.Explain(ctx, a.ID)
		return ifFound(struct {
			Found bool `json:"found"`
			attention.Explanation
		}{true, explanation}, err)
	})
}

func canaryJump(s *attention.Supervisor) Tool {
	return define(Tool{
		Name:        "deepcanary_jump",
		Description: "How the owner gets to an attention item's session. Opens nothing.",
		ReadOnly:    true,
	}, func(ctx context.Context, a itemArgs) (Result, error) {
		jump, err := s.Jump(ctx, a.ID, attention.Model)
		return ifFound(struct {
			Found bool `json:"found"`
			attention.Jump
		}{true, jump}, err)
	})
}
