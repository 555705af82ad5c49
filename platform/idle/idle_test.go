package idle

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTracker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		last := time.Now()
		tracker := &Tracker{System: func() time.Duration { return time.Since(last) }}
		ours := func() { _ = tracker.Inject(func() error { last = time.Now(); return nil }) }
		theirs := func() { last = time.Now() }
		for _, step := range []struct {
			name  string
			event func()
			wait  time.Duration
			held  bool
			want  time.Duration
		}{
			{"input from before the start", func() {}, time.Second, false, time.Second},
			{"our own input", ours, time.Second, false, 2 * time.Second},
			{"their input", theirs, time.Second, false, time.Second},
			{"theirs, hidden by ours", func() { theirs(); time.Sleep(time.Second); ours() }, time.Second, false, 2 * time.Second},
			{"a held button", theirs, time.Second, true, 0},
			{"an abandoned button", theirs, HoldLimit, true, HoldLimit},
		} {
			step.event()
			time.Sleep(step.wait)
			if got := tracker.Idle(step.held); got != step.want {
				t.Errorf("after %s, the idle time is %v, want %v", step.name, got, step.want)
			}
		}
	})
}
