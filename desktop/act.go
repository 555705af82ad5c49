package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Step is one action: a Click, Move, Drag, Scroll, Type, Key, Menu, Wait or Manage.
type Step interface {
	// Check finds what is wrong with the step before anything is done.
	Check() error
	// do carries the step out through run.perform, and says what it did.
	do(ctx context.Context, r *run) (string, error)
}

// stepPatience is how long a step waits for a control that the step before may bring up or enable.
const stepPatience = 2 * time.Second

// run is one call's steps on their way.
type run struct {
	*turn
	progress
	began time.Time
	// windowsBefore is the list that the call started with.
	windowsBefore []platform.Window
	// scenes are readings that nothing has happened since.
	scenes map[platform.WindowID]*scene
	// touched are the windows whose changes the answer reports.
	touched []platform.WindowID
	// vouched are the windows that need no snapshot check, having had one or come up by themselves.
	vouched map[platform.WindowID]bool
	// active is this call's current window, whatever other callers do while it waits.
	active    platform.WindowID
	hasActive bool
	onScreen  bool

	// clickFollows: the next step finds its own target, so this one need not wait for a late effect.
	clickFollows bool

	strokes int
	effects
	// outdated: time has passed, so even a refusal should say what changed.
	outdated bool
	// resumed is the held action that this call repeats, until it has gone through.
	resumed *pause
	// expired: the snapshot is too old for anything but that action.
	expired bool
}

// progress is how far a run has got.
type progress struct {
	next  int
	notes []string
	// typed counts the bytes of text, or the presses, that the current step has delivered.
	typed int
}

// effects sum up what the strokes of a run did beyond changing elements.
type effects struct {
	repainted map[platform.WindowID]image.Rectangle
	// highlighted: a control changed colour, as the pointer or a press makes it.
	highlighted bool
	keyed       bool
	unverified  bool
	// frozen says who did not answer after a stroke.
	frozen string
	// stated: a step's own note says what came of it.
	stated bool
}

// Act runs steps in order, stops at the first that fails, and answers with what changed.
func (d *Desktop) Act(ctx context.Context, steps ...Step) (Answer, error) {
	for i, step := range steps {
		if err := step.Check(); err != nil {
			if len(steps) > 1 {
				err = amend(err, fmt.Sprintf("step %d: ", i+1), "No step was run.")
			}
			return Answer{}, err
		}
	}
	if wait, ok := steps[0].(Wait); ok && len(steps) == 1 && wait.onlyTime() {
		note, err := wait.pass(ctx, sleep) // with no desktop at all
		return Answer{Text: note}, err
	}
	return d.withRun(ctx, func(ctx context.Context, r *run) (Answer, error) {
		r.resume(steps)
		for ; r.next < len(steps); r.next++ {
			r.clickFollows = clicksElsewhere(steps[r.next], steps[r.next+1:])
			note, err := r.attempt(ctx, steps[r.next])
			if err != nil {
				return Answer{}, r.fail(ctx, steps, err)
			}
			r.typed = 0
			if len(steps) > 1 {
				note = fmt.Sprintf("%d. %s", r.next+1, note)
			}
			r.notes = append(r.notes, note)
		}
		answer, err := r.report(ctx)
		answer.Text = strings.TrimSpace(strings.Join(r.notes, "\n") + "\n" + answer.Text)
		if err != nil {
			answer.Text += fmt.Sprintf("\n(the result was not seen: %s)", r.explain(ctx, err))
		}
		return answer, nil
	})
}

func clicksElsewhere(step Step, rest []Step) bool {
	this, ok := step.(Click)
	if !ok || len(rest) == 0 {
		return false
	}
	next, ok := rest[0].(Click)
	return ok && next.Point == nil && next.Target != this.Target
}

// withRun takes a turn in which the owner's stop switch cancels the work.
func (d *Desktop) withRun(ctx context.Context, work func(context.Context, *run) (Answer, error)) (Answer, error) {
	if err := d.options.Guard.Stopped(ctx); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go watchStop(ctx, d.options.Guard, cancel)
	return d.withTurn(ctx, func(t *turn) (Answer, error) {
		return work(ctx, &run{
			turn: t, began: t.options.Now(), windowsBefore: t.windows,
			scenes: map[platform.WindowID]*scene{}, vouched: map[platform.WindowID]bool{},
			active: t.current, hasActive: t.hasCurrent,
			effects: effects{repainted: map[platform.WindowID]image.Rectangle{}},
		})
	})
}

// stopPoll is how soon an action under way notices the stop switch: faster than a person sees.
const stopPoll = 25 * time.Millisecond

func watchStop(ctx context.Context, guard *safety.Guard, cancel context.CancelCauseFunc) {
	for sleep(ctx, stopPoll) == nil {
		if err := guard.Stopped(ctx); refusal.Is(err, refusal.Stopped) {
			cancel(err)
		}
	}
}

// attempt does a step. After an earlier one it tries again for a while, as long as nothing was sent.
func (r *run) attempt(ctx context.Context, step Step) (string, error) {
	strokes := r.strokes
	for deadline := time.Now().Add(stepPatience); ; {
		note, err := step.do(ctx, r)
		early := refusal.Is(err, refusal.NotFound) || refusal.Is(err, refusal.Disabled)
		if !early || strokes == 0 || r.strokes != strokes || time.Now().After(deadline) {
			return note, err
		}
		if err := r.lookAgain(ctx); err != nil {
			return "", err
		}
	}
}

// fail says where a run stopped, what it had done by then, and what the window now shows.
func (r *run) fail(ctx context.Context, steps []Step, err error) error {
	err = r.explain(ctx, err)
	if held, ok := errors.AsType[*heldAction](err); ok {
		r.pause(steps, held)
	}
	var before string
	var after []string
	if len(steps) > 1 {
		before = fmt.Sprintf("step %d of %d: ", r.next+1, len(steps))
		after = append([]string{count(r.next, "step") + " done; the rest did not run."}, r.notes...)
	}
	if r.typed > 0 {
		after = append(after, "The input before that point was delivered.")
	}
	if refusal.Is(err, refusal.ApprovalRequired) && (r.next > 0 || r.typed > 0) {
		after = append(after, "Once it is approved, the same call goes on from here.")
	}
	_, open := r.opened()
	outdated := r.outdated || refusal.Is(err, refusal.SnapshotExpired) || refusal.Is(err, refusal.StaleElement) || refusal.Is(err, refusal.Covered)
	if r.held && open && ctx.Err() == nil && (outdated || r.strokes > 0) {
		if state, err := r.report(ctx); err == nil && state.Text != "" {
			after = append(after, state.Text)
		}
	}
	return amend(err, before, strings.Join(after, "\n"))
}

// chooseToAct gives the window that a target is in, provided the model has seen it lately.
func (r *run) chooseToAct(ctx context.Context, target Target) (w platform.Window, err error) {
	switch {
	case target.Element != 0:
		w, err = r.windowOf(ctx, target.Element)
	case target.Window != "":
		w, err = r.choose(ctx, target.Window)
	case r.hasActive:
		if w, err = r.byID(ctx, r.active); refusal.Is(err, refusal.NotFound) && r.strokes == 0 {
			err = r.errCurrentClosed(err)
		}
	default:
		err = errNoSnapshot()
	}
	if err != nil {
		return w, err
	}
	r.onScreen = w.ID == platform.WholeScreen
	seen := r.snapshots[w.ID]
	if !r.vouched[w.ID] && seen == nil {
		return w, errNoSnapshot()
	}
	r.activate(w.ID)
	if !r.vouched[w.ID] && r.began.Sub(seen.taken) > time.Duration(r.settings.ComputerUse.TTLMs)*time.Millisecond {
		if r.resumed == nil {
			return w, r.errExpired()
		}
		r.expired = true
	}
	r.vouched[w.ID] = true
	return w, nil
}

// errCurrentClosed hands over to the window in front, when the current one closed between calls.
func (r *run) errCurrentClosed(closed error) error {
	next, ok := r.front()
	if !ok {
		return closed
	}
	r.activate(next.ID)
	return refusal.New(refusal.SnapshotExpired, "the current window has closed, so nothing was sent. Now in front is %s; if the action fits there, call again", windowLine(next))
}

func (r *run) errExpired() error {
	return refusal.New(refusal.SnapshotExpired, "the window was last seen over %d ms ago, so nothing was sent. Its state follows; if the action still fits, call again",
		r.settings.ComputerUse.TTLMs)
}

// activate makes a window the current one, and part of the answer.
func (r *run) activate(id platform.WindowID) {
	r.active, r.hasActive = id, true
	r.makeCurrent(id)
	r.touch(id)
}

func (r *run) touch(id platform.WindowID) {
	if !slices.Contains(r.touched, id) {
		r.touched = append(r.touched, id)
	}
}

// sceneOf gives a window as it is now.
func (r *run) sceneOf(ctx context.Context, id platform.WindowID) (*scene, error) {
	if s := r.scenes[id]; s != nil {
		return s, nil
	}
	w, err := r.byID(ctx, id)
	if err != nil {
		return nil, err
	}
	s, err := r.read(ctx, w)
	if err != nil {
		return nil, err
	}
	r.scenes[id] = s
	r.noteCaret(s)
	return s, nil
}

// refresh drops what was read, and lists the windows again.
func (r *run) refresh(ctx context.Context) error {
	clear(r.scenes)
	return r.listWindows(ctx)
}

// reread gives a window a moment later, keeping the turn.
func (r *run) reread(ctx context.Context, id platform.WindowID) (*scene, error) {
	if err := sleep(ctx, pollInterval); err != nil {
		return nil, err
	}
	if err := r.refresh(ctx); err != nil {
		return nil, err
	}
	return r.sceneOf(ctx, id)
}

// lookAgain waits a moment, with the desktop free, and goes with any window that opened or closed.
func (r *run) lookAgain(ctx context.Context) error {
	return r.idle(ctx, pollInterval)
}

func (r *run) idle(ctx context.Context, d time.Duration) error {
	before := r.windows
	from, _ := r.window(r.active)
	clear(r.scenes)
	if err := r.rest(ctx, d); err != nil {
		return err
	}
	if from.ID != platform.WholeScreen {
		r.follow(before, from)
	}
	return nil
}

// follow makes current the window that from's application opened, or the one it left in front.
// It reports whether that is a new window.
func (r *run) follow(before []platform.Window, from platform.Window) bool {
	next, opened := first(r.newWindows(before), func(w platform.Window) bool {
		return w.Owner == from.ID && from.ID != platform.WholeScreen || isAppWindow(w) && (w.Focused || w.App == from.App)
	})
	ok := opened
	if _, stillOpen := r.window(from.ID); !opened && !stillOpen {
		if next, ok = r.window(from.Owner); !ok {
			next, ok = first(r.windows, func(w platform.Window) bool { return isAppWindow(w) && w.PID == from.PID && w.App == from.App })
		}
	}
	if ok && !r.onScreen && r.allowed(next) {
		r.vouched[next.ID] = true
		r.activate(next.ID)
	}
	return opened
}

// newWindows gives the allowed windows that are not in an earlier list.
func (r *run) newWindows(before []platform.Window) []platform.Window {
	return filter(missingFrom(before, r.windows), r.allowed)
}

// missingFrom gives those of windows that list lacks.
func missingFrom(list, windows []platform.Window) []platform.Window {
	return filter(windows, func(w platform.Window) bool {
		return !slices.ContainsFunc(list, func(other platform.Window) bool { return other.ID == w.ID })
	})
}
