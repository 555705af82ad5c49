//go:build linux

package x11

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/linux/ime"
	"deskhand/platform/linux/process"
	"deskhand/platform/poll"
)

const (
	// drainLimit is how long an input method may stay busy before its keys are taken to be through.
	drainLimit = 2 * time.Second
	// maxQueued is how many keys may be on their way through an input method. Each takes a round of
	// messages there, and all must be through within drainLimit if the typing is cut short.
	maxQueued = 16
	// restoreLimit is how long Release waits for an input method to come back.
	restoreLimit = 8 * time.Second
	// A field that lost the focus while its input method was off is looked for every owedPoll, which
	// is less than a person takes from a click to a key, and for no longer than owedLimit.
	owedPoll  = 200 * time.Millisecond
	owedLimit = time.Hour
)

// inputMethod is the state of fcitx5 or IBus from the first key to Release. The keyboard's lock guards it.
type inputMethod struct {
	sought bool
	// running is nil if there is none.
	running *ime.Method
	// watched: a goroutine is giving back what Release could not.
	watched bool
	// window is where the last keys went.
	window platform.Window
	// switched is set from the first change to Release. It is read without the lock.
	switched atomic.Bool
}

// composes reports whether an input method may take a chord for itself. With nothing half written
// they all pass on the named keys, and Ctrl or Alt with a letter.
func composes(c platform.Chord) bool {
	if c.Key == "" || c.Key == platform.KeySpace {
		return true
	}
	letter := len(c.Key) == 1 && 'a' <= c.Key[0] && c.Key[0] <= 'z'
	return utf8.RuneCountInString(string(c.Key)) == 1 && (!letter || c.Modifiers != platform.Ctrl && c.Modifiers != platform.Alt)
}

func (d *Display) findInputMethod(ctx context.Context) *ime.Method {
	return ime.Find(ctx, func(name string) string { return lookup(d.env, name) })
}

// suspendInputMethod keeps an input method from changing the next key. It is called for each,
// because the last may have moved the focus to a field that has a method of its own.
func (k *keyboard) suspendInputMethod(ctx context.Context, w platform.Window) error {
	if k.method.window = w; !k.method.sought {
		k.method.sought, k.method.running = true, k.d.findInputMethod(ctx)
		// It may not have heard yet which field has the focus.
		if err := k.drainInputMethod(ctx, w); err != nil {
			return err
		}
	}
	if k.method.running == nil || k.loan.InputMethod.Engine != "" {
		return nil
	}
	return k.method.running.Suspend(ctx, k.d.layoutName(), k.loan.InputMethod, func(owed ime.Loan) {
		k.method.switched.Store(true)
		k.record(func(l *loan) { l.InputMethod = owed })
		_ = k.d.roundTrip() // the record is to be there first; a lost display shows at the key
	})
}

// layoutName gives the keyboard's first layout and its variant, as "de:nodeadkeys".
func (d *Display) layoutName() string {
	// The rules, the model, the layouts, their variants and the options.
	names := append(strings.Split(string(d.askProperty(d.root, d.atoms.layoutNames).bytes()), "\x00"), "", "", "")
	layout, _, _ := strings.Cut(names[2], ",")
	variant, _, _ := strings.Cut(names[3], ",")
	return layout + ":" + variant
}

// queueIsFull reports whether the keys sent so far must be through the input method before the next.
// An application that answers no pings, such as xterm, gets one at a time: it speaks XIM, which leaves
// queued keys stuck when the focus goes, and hands them on once the method is back.
func (k *keyboard) queueIsFull(w platform.Window, sent int) bool {
	return !k.loan.InputMethod.Empty() && (sent%maxQueued == 0 || k.d.requireProtocol(w, k.d.atoms.ping) != nil)
}

// drainInputMethod returns once no key is on its way between w's application and the input method.
// An application answers a ping while its keys are still there, so the proof is that the input
// method sleeps through one.
func (k *keyboard) drainInputMethod(ctx context.Context, w platform.Window) error {
	m := k.method.running
	if m == nil {
		return nil
	}
	pids := m.Processes(ctx)
	rest := func() (all bool, wakings string) {
		all = true
		for _, pid := range pids {
			sleeps, woken := process.Asleep(pid)
			all, wakings = all && sleeps, wakings+woken
		}
		return all, wakings
	}
	err := poll.Until(ctx, drainLimit, func() (bool, error) {
		slept, before := rest()
		if err := errors.Join(m.Flush(ctx), k.d.awaitRead(ctx, w), m.Flush(ctx)); err != nil {
			return false, err
		}
		sleeps, after := rest()
		return slept && sleeps && before == after, nil
	})
	if errors.Is(err, poll.ErrTimeout) && !errors.Is(err, platform.ErrFrozen) {
		return nil
	}
	return err
}

func (k *keyboard) releaseLimit() time.Duration {
	if k.method.switched.Load() {
		return restoreLimit
	}
	return closeLimit
}

// releaseInputMethod first lets through the keys of a call that was cut short.
func (k *keyboard) releaseInputMethod() error {
	if k.method.switched.Swap(false) {
		ctx, cancel := context.WithTimeout(context.Background(), drainLimit)
		defer cancel()
		_ = k.drainInputMethod(ctx, k.method.window) // a frozen application must not keep it off
	}
	return k.resumeInputMethod()
}

// reclaimInputMethod is releaseInputMethod for the loan of a dead process, whose last keys went to
// the window that has the focus.
func (k *keyboard) reclaimInputMethod(owed ime.Loan) error {
	k.loan.InputMethod, k.method.window = owed, platform.Window{ID: platform.WholeScreen}
	if k.method.running == nil {
		k.method.running = k.d.findInputMethod(context.Background())
	}
	k.method.switched.Store(true)
	return k.releaseInputMethod()
}

// resumeInputMethod gives back what it can now, and the rest as each field gets the focus again.
func (k *keyboard) resumeInputMethod() error {
	m := k.method.running
	k.method.sought, k.method.running = false, nil
	owed := k.loan.InputMethod
	if m == nil && !owed.Empty() {
		m = k.d.findInputMethod(context.Background())
	}
	var rest ime.Loan
	var err error
	if m != nil {
		defer m.Close()
		if !owed.Empty() {
			rest, err = m.Restore(owed)
		}
	}
	if rest.Empty() != owed.Empty() || rest.Group != owed.Group || !maps.Equal(rest.Contexts, owed.Contexts) {
		k.record(func(l *loan) { l.InputMethod = rest })
	}
	if !rest.Empty() && !k.method.watched {
		k.method.watched = true
		k.watching.Go(k.watchOwed)
	}
	return err
}

func (k *keyboard) watchOwed() {
	for deadline, owed := time.Now().Add(owedLimit), true; owed; {
		select {
		case <-k.d.lost:
			return
		case <-time.After(owedPoll):
		}
		_ = k.lock.Acquire(context.Background(), 1) // it fails only for a context that ends
		if !k.method.sought {
			_ = k.resumeInputMethod() // what failed is still owed
		}
		owed = !k.loan.InputMethod.Empty() && time.Now().Before(deadline)
		k.method.watched = owed
		k.lock.Release(1)
	}
}
