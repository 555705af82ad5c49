// Package desktop is the portable core between the tools and a back end. This package is its
// front door; the work is done below it, in this order:
//
//	step     what the model asked for
//	resolve  finds the target and the evidence, and makes a plan
//	execute  has the plan judged, and delivers it
//	settle   waits for the application, and gives the outcome
//	report   words the answer
//
// run takes a call's steps through those, and session lets them all read the desktop.
package desktop

import (
	"context"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/desktop/execute"
	"deskhand/desktop/session"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety"
)

// Options are what a Desktop is made from.
type Options struct {
	// Open connects to the desktop. It is called on first use, and again if that one is lost.
	Open     func(context.Context) (platform.Backend, error)
	Settings func() config.Settings
	Guard    *safety.Guard
	// Now dates snapshots. Nil means the real clock.
	Now func() time.Time
	// HandoverChanged, if set, is called when Handover may give something new.
	HandoverChanged func()
}

// Answer is what the model is told.
type Answer struct {
	Text string
	JPEG []byte
}

// Desktop drives one desktop. Its callers take turns.
type Desktop struct {
	options  Options
	executor *execute.Executor
	session  *session.Session
	handover handover
}

// New makes a Desktop without touching any display.
func New(options Options) *Desktop {
	if options.Now == nil {
		options.Now = time.Now
	}
	d := &Desktop{options: options, handover: handover{turn: semaphore.NewWeighted(1)}}
	d.executor = execute.New(d.open)
	d.session = session.New(session.Options{Connection: d.executor, Settings: options.Settings, Guard: options.Guard, Now: options.Now})
	return d
}

// Close releases all input and closes the back end. A later call would open it again.
func (d *Desktop) Close() error {
	d.closeHandover()
	return d.executor.Close()
}

// CountWindows counts the applications' windows. It opens no desktop, and takes no turn.
func (d *Desktop) CountWindows(ctx context.Context) (int, error) { return d.executor.CountWindows(ctx) }

// Private reports whether a desktop is open that ends with this process.
func (d *Desktop) Private() bool { return d.executor.Private() }

// look runs work that only reads the desktop.
func (d *Desktop) look(ctx context.Context, work func(*session.View) (Answer, error)) (Answer, error) {
	return d.use(ctx, func(v *session.View) (Answer, error) {
		news := d.ownerNews(ctx, v)
		answer, err := work(v)
		if err != nil && news != "" {
			return answer, amend(v.Explain(ctx, err), "", news)
		}
		answer.Text = news + answer.Text
		return answer, err
	})
}

func (d *Desktop) use(ctx context.Context, work func(*session.View) (Answer, error)) (answer Answer, err error) {
	err = d.session.Use(ctx, func(v *session.View) (err error) {
		answer, err = work(v)
		return err
	})
	if err != nil {
		return Answer{}, err
	}
	return answer, nil
}

// stopPoll is how soon an action under way notices the stop switch: faster than a person sees.
const stopPoll = 25 * time.Millisecond

// operate runs work that may change the desktop, and that the owner cancels by stopping or taking over.
func (d *Desktop) operate(ctx context.Context, work func(context.Context, *session.Scope) (Answer, error)) (Answer, error) {
	guard := d.options.Guard
	if err := guard.Stopped(ctx); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for wait.Sleep(ctx, stopPoll) == nil {
			if err := guard.Stopped(ctx); refusal.Is(err, refusal.Stopped) {
				cancel(err)
			} else if err := d.session.Suspended(); err != nil {
				cancel(err)
			}
		}
	}()
	return d.use(ctx, func(v *session.View) (Answer, error) {
		if news := d.ownerNews(ctx, v); news != "" {
			return Answer{}, refusal.New(refusal.Interrupted, "%sNothing was sent. If the action still fits, call again", news)
		}
		return work(ctx, session.NewScope(v))
	})
}

// amended is a refusal with more said, which still unwraps to its cause.
type amended struct {
	refused *refusal.Error
	cause   error
}

func (a amended) Error() string { return a.refused.Error() }

func (a amended) Unwrap() []error { return []error{a.refused, a.cause} }

// amend puts text before a refusal's message, and lines after it.
func amend(err error, before, after string) error {
	refused := refusal.From(err)
	return amended{refusal.New(refused.Code, "%s", strings.TrimSpace(before+refused.Message+"\n"+after)), err}
}
