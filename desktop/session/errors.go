package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

// answerLimit is how long a frozen application, bus or display may hold up one request.
// With the rest of a call that stays under three seconds.
const answerLimit = 2700 * time.Millisecond

// WithTimeout runs a request that something frozen would never answer.
func WithTimeout[T any](ctx context.Context, request func(context.Context) (T, error)) (T, error) {
	return within(ctx, answerLimit, request)
}

func within[T any](ctx context.Context, limit time.Duration, request func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := request(limited)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, platform.ErrFrozen) {
		err = platform.ErrFrozen
	}
	return answer, err
}

// DoWithTimeout is WithTimeout for a request that gives nothing back.
func DoWithTimeout(ctx context.Context, request func(context.Context) error) error {
	_, err := WithTimeout(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, request(ctx) })
	return err
}

// Classify gives a failure its code and names the next step.
func Classify(ctx context.Context, err error) error {
	if _, ok := errors.AsType[*refusal.Error](err); ok || err == nil {
		return err
	}
	switch {
	case refusal.Is(context.Cause(ctx), refusal.Stopped), refusal.Is(context.Cause(ctx), refusal.Interrupted):
		return context.Cause(ctx)
	case errors.Is(err, platform.ErrDisconnected):
		return refusal.New(refusal.Unavailable, "%v. The next call connects again; start with screen_observe", err)
	case errors.Is(err, platform.ErrFrozen):
		return refusal.New(refusal.Timeout, "%v. Wait, then observe again", err)
	case errors.Is(err, context.DeadlineExceeded):
		return refusal.New(refusal.Timeout, "the call ran out of time (%v). Observe to see how far it got", err)
	case errors.Is(err, platform.ErrInterrupted):
		return refusal.New(refusal.Interrupted, "%s. Observe, then go on from what is there", strings.TrimPrefix(err.Error(), "interrupted: "))
	case errors.Is(err, platform.ErrCovered):
		return refusal.New(refusal.Covered, "%s. Bring the window forward with window_manage, or close what covers it", strings.TrimPrefix(err.Error(), "covered: "))
	case errors.Is(err, platform.ErrGone):
		return refusal.New(refusal.NotFound, "%v. Observe again", err)
	default:
		return refusal.From(err)
	}
}

func errNoSnapshot() error {
	return refusal.New(refusal.NoSnapshot, "this window has not been observed. Call screen_observe first")
}

// ErrKeyboardTaken refuses the rest of a call's keys, which were not meant for the window that would get them.
func (v *View) ErrKeyboardTaken(by platform.Window) error {
	return refusal.New(refusal.Interrupted, "%s took the keyboard. Look at what is there, then send the rest, naming its window", v.NameOf(by))
}
