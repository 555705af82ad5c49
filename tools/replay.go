package tools

import (
	"context"
	"encoding/json"

	"deskhand/desktop"
	"deskhand/internal/refusal"
)

// The names of the tools that ForReplay gives.
const (
	AwaitStep = "routine_await"
	CheckStep = "routine_check"
)

// ForReplay gives the looks that `deskhand replay` takes round each step. They are tools so that
// they reach a named session as any call does. No host is offered them.
func ForReplay(d *desktop.Desktop) []Tool {
	return []Tool{inJSON(AwaitStep, d.AwaitStep), inJSON(CheckStep, d.CheckStep)}
}

func inJSON[Question, Answer any](name string, ask func(context.Context, Question) (Answer, error)) Tool {
	return Tool{Name: name, ReadOnly: true, Run: func(ctx context.Context, arguments json.RawMessage) (Result, error) {
		var question Question
		if err := json.Unmarshal(arguments, &question); err != nil {
			return Result{}, refusal.New(refusal.InvalidArgument, "%s is for `deskhand replay` alone: %v", name, err)
		}
		answer, err := ask(ctx, question)
		if err != nil {
			return Result{}, err
		}
		text, err := json.Marshal(answer)
		return Result{Text: string(text)}, err
	}}
}
