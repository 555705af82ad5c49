package windows

import (
	"context"
	"fmt"
	"time"

	"deskhand/platform"
)

var errFrozen = fmt.Errorf("the application is %w; wait, then try again", platform.ErrFrozen)

// bounded runs a call that another application can block and that nothing can interrupt.
// After limit, or when ctx ends, the call is left to finish by itself.
func bounded[T any](ctx context.Context, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errFrozen)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	if ctx.Err() == nil {
		go func() {
			value, err := call(ctx)
			done <- outcome{value, err}
		}()
	}
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
