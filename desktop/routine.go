package desktop

import (
	"context"

	"deskhand/desktop/replay"
	"deskhand/desktop/run"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/platform"
)

// AwaitStep waits for the window and the targets of a routine's step.
func (d *Desktop) AwaitStep(ctx context.Context, q replay.Query) (found replay.Found, err error) {
	_, err = d.operate(ctx, func(ctx context.Context, scope *session.Scope) (_ Answer, err error) {
		found, err = replay.Await(ctx, scope, q, func(number int) error {
			_, err := run.Steps(ctx, scope, d.executor, []step.Step{step.Move{Target: step.Target{Element: number}}})
			return err
		})
		return Answer{}, err
	})
	return found, err
}

// CheckStep waits for the effects of a routine's step, and gives the window that it leads to.
func (d *Desktop) CheckStep(ctx context.Context, x replay.Expectation) (next platform.WindowID, err error) {
	_, err = d.operate(ctx, func(ctx context.Context, scope *session.Scope) (_ Answer, err error) {
		next, err = replay.Check(ctx, scope, x)
		return Answer{}, err
	})
	return next, err
}
