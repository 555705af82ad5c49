package desktop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/record"
	"deskhand/desktop/report"
	"deskhand/desktop/resolve"
	"deskhand/desktop/run"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// Act runs steps in order, stops at the first that fails, and answers with what changed.
func (d *Desktop) Act(ctx context.Context, steps ...step.Step) (Answer, error) {
	for i, s := range steps {
		if err := s.Check(); err != nil {
			if len(steps) > 1 {
				err = amend(err, fmt.Sprintf("step %d: ", i+1), "No step was run.")
			}
			return Answer{}, err
		}
	}
	if pause, ok := steps[0].(step.Wait); ok && len(steps) == 1 && pause.OnlyTime() {
		result, err := run.Pause(ctx, pause, wait.Sleep) // with no desktop at all
		return Answer{Text: report.Step(result)}, err
	}
	return d.operate(ctx, func(ctx context.Context, scope *session.Scope) (Answer, error) {
		record, err := run.Steps(ctx, scope, d.executor, steps)
		if err != nil {
			return Answer{}, stopped(ctx, scope, record, steps, err)
		}
		answer, err := changes(ctx, scope, record)
		answer.Text = strings.TrimSpace(strings.Join(append(report.Done(record, len(steps)), answer.Text), "\n"))
		if err != nil {
			answer.Text += fmt.Sprintf("\n(the result was not seen: %s)", scope.View.Explain(ctx, err))
		}
		return answer, nil
	})
}

// stopped says where a call stopped, what it had done by then, and what the window now shows.
func stopped(ctx context.Context, scope *session.Scope, record plan.Record, steps []step.Step, err error) error {
	err = scope.View.Explain(ctx, err)
	code := refusal.From(err).Code
	before, after := report.Stopped(record, steps, code)
	outdated := record.Outdated || record.Sent > 0 ||
		slices.Contains([]refusal.Code{refusal.SnapshotExpired, refusal.StaleElement, refusal.Covered, refusal.Interrupted}, code)
	if outdated && scope.View.Usable() && ctx.Err() == nil {
		if state, err := changes(ctx, scope, record); err == nil {
			after = append(after, state.Text)
		}
	}
	return amend(err, before, strings.Join(after, "\n"))
}

// Launch starts an application, unless it is running already, and observes its window.
func (d *Desktop) Launch(ctx context.Context, launch step.Launch) (_ Answer, err error) {
	if launch.Open, err = resolve.Open(ctx, launch.Open); err != nil {
		return Answer{}, err
	}
	return d.operate(ctx, func(ctx context.Context, scope *session.Scope) (Answer, error) {
		traced := record.Begin(ctx, scope, 0, false)
		launched, err := run.Launch(ctx, scope, d.executor, launch)
		traced.Launched(ctx, err)
		if err != nil {
			return Answer{}, err
		}
		note := words.Name(launched.App.Name) + " was running already"
		if launched.Started {
			note = "launched " + words.Name(launched.App.Name)
		}
		answer, err := changes(ctx, scope, plan.Record{})
		answer.Text = note + "\n" + answer.Text
		return answer, err
	})
}

// ReadClipboard gives one page of the clipboard's text.
func (d *Desktop) ReadClipboard(ctx context.Context, page int) (Answer, error) {
	text, err := d.useClipboard(ctx, safety.Action{Verb: safety.ReadClipboard}, plan.Clipboard{})
	if err != nil {
		return Answer{}, err
	}
	body, err := report.Paginate(text, page)
	return Answer{Text: "the clipboard holds " + words.Count(utf8.RuneCountInString(text), "character") + "\n" + body}, err
}

// WriteClipboard puts text on the clipboard, and checks that it is there.
func (d *Desktop) WriteClipboard(ctx context.Context, text string) (Answer, error) {
	length := utf8.RuneCountInString(text)
	_, err := d.useClipboard(ctx, safety.Action{Verb: safety.WriteClipboard, Text: text, TextLength: length}, plan.Clipboard{Write: true, Text: text})
	return Answer{Text: "put " + words.Count(length, "character") + " on the clipboard"}, err
}

func (d *Desktop) useClipboard(ctx context.Context, evidence safety.Action, input plan.Clipboard) (string, error) {
	answer, err := d.operate(ctx, func(ctx context.Context, scope *session.Scope) (Answer, error) {
		o, err := d.executor.Clipboard(ctx, scope.View, plan.Plan{Session: d.options.Guard.Session(), Input: plan.Input{Clipboard: &input}, Evidence: evidence})
		return Answer{Text: secret.Mask(o.Text)}, err
	})
	return answer.Text, err
}
