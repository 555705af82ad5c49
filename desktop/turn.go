package desktop

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

const (
	// lockRetry is how often a server asks for a desktop that another one is using.
	lockRetry = 10 * time.Millisecond
	// answerLimit is how long a frozen application, bus or display may hold up one request.
	// With the rest of a call that stays under three seconds.
	answerLimit = 2700 * time.Millisecond
	// pollInterval spaces the looks at something that is awaited.
	pollInterval = 50 * time.Millisecond
)

// turn is one caller's sole use of the desktop.
type turn struct {
	*Desktop
	system   platform.Backend
	guard    *safety.Guard
	settings config.Settings
	// windows is the latest list, the topmost first.
	windows []platform.Window

	held bool
	lock *flock.Flock
}

// withTurn runs work while no other caller, in this process or another, uses the desktop.
func (d *Desktop) withTurn(ctx context.Context, work func(*turn) (Answer, error)) (Answer, error) {
	t := &turn{Desktop: d, guard: d.options.Guard}
	defer t.give()
	if err := t.take(ctx); err != nil {
		return Answer{}, t.explain(ctx, err)
	}
	t.settings = d.options.Settings()
	answer, err := work(t)
	if err != nil {
		return Answer{}, t.explain(ctx, err)
	}
	return answer, nil
}

func (t *turn) take(ctx context.Context) error {
	if err := t.turns.Take(ctx); err != nil {
		return err
	}
	t.held = true
	err := t.connect(ctx)
	if errors.Is(err, platform.ErrDisconnected) {
		// It was lost since the last call, and may be back.
		t.unlock()
		_ = t.Close()
		err = t.connect(ctx)
	}
	return err
}

func (t *turn) connect(ctx context.Context) (err error) {
	if t.system, err = t.open(ctx); err != nil {
		return err
	}
	if !t.system.Private {
		if t.lock, err = lockDisplay(ctx, t.system.Name); err != nil {
			return fmt.Errorf("waiting for other servers on this desktop: %w", err)
		}
	}
	return t.listWindows(ctx)
}

// lockDisplay waits for sole use of a display. Servers with different homes can share one, so
// the lock is in neither.
func lockDisplay(ctx context.Context, display string) (*flock.Flock, error) {
	name := fmt.Sprintf("deskhand-%d-%.6x.lock", os.Getuid(), sha256.Sum256([]byte(display)))
	for lock := flock.New(filepath.Join(os.TempDir(), name)); ; _ = lock.Close() {
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return nil, err
		}
		// Each holder removes the file, and a lock on one that has just been removed keeps nobody out.
		held, _ := lock.Stat()
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			return lock, nil
		}
	}
}

func (t *turn) unlock() {
	if t.lock != nil {
		_ = os.Remove(t.lock.Path()) // Windows keeps a file that is open, and has only the one display
		_ = t.lock.Close()
		t.lock = nil
	}
}

func (t *turn) give() {
	t.unlock()
	if t.held {
		t.held = false
		t.turns.Give()
	}
}

// rest lets other callers have the desktop for a while.
func (t *turn) rest(ctx context.Context, d time.Duration) error {
	t.give()
	if err := sleep(ctx, d); err != nil {
		return err
	}
	return t.take(ctx)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// promptly runs a request that something frozen would never answer.
func promptly[T any](ctx context.Context, request func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	answer, err := request(limited)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, platform.ErrFrozen) {
		err = platform.ErrFrozen
	}
	return answer, err
}

// explain turns any failure into a refusal, and lets go of a desktop that was lost.
func (t *turn) explain(ctx context.Context, err error) error {
	if t.held && errors.Is(err, platform.ErrDisconnected) {
		_ = t.Close()
	}
	return classify(ctx, err)
}

// classify gives a failure its code and names the next step.
func classify(ctx context.Context, err error) error {
	if _, ok := errors.AsType[*refusal.Error](err); ok {
		return err
	}
	switch {
	case refusal.Is(context.Cause(ctx), refusal.Stopped):
		return context.Cause(ctx)
	case errors.Is(err, platform.ErrDisconnected):
		return refusal.New(refusal.Unavailable, "%v. The next call connects again; start with screen_observe", err)
	case errors.Is(err, platform.ErrFrozen):
		return refusal.New(refusal.Timeout, "%v. Wait, then observe again", err)
	case errors.Is(err, context.DeadlineExceeded):
		return refusal.New(refusal.Timeout, "the call ran out of time (%v). Observe to see how far it got", err)
	case errors.Is(err, platform.ErrCovered):
		return refusal.New(refusal.Covered, "%v. Bring the window forward with window_manage, or close what covers it", err)
	case errors.Is(err, platform.ErrGone):
		return refusal.New(refusal.NotFound, "%v. Observe again", err)
	default:
		return refusal.From(err)
	}
}

// amended is a refusal with more said, which still unwraps to its cause.
type amended struct {
	refused *refusal.Error
	cause   error
}

func (a amended) Error() string   { return a.refused.Error() }
func (a amended) Unwrap() []error { return []error{a.refused, a.cause} }

// amend puts text before a refusal's message, and lines after it.
func amend(err error, before, after string) error {
	refused := refusal.From(err)
	return amended{refusal.New(refused.Code, "%s", strings.TrimSpace(before+refused.Message+"\n"+after)), err}
}
