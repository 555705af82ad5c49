package attention

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

var morning = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)

// rig is a simulation that fails the test on any error.
type rig struct {
	*simulation
	t    *testing.T
	dir  string
	dead []int
}

func newRig(t *testing.T, change func(*config.Attention)) *rig {
	t.Helper()
	desk.Track(t)
	settings := config.Defaults().Attention
	settings.QuietHours.TimeZone = "UTC"
	if change != nil {
		change(&settings)
	}
	r := &rig{t: t, dir: t.TempDir()}
	r.simulation = newSimulation(r.dir, settings)
	r.options.Alive = func(pid int) bool { return !slices.Contains(r.dead, pid) }
	t.Cleanup(func() { r.Close() })
	r.must(r.advance(t.Context(), morning))
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// get unwraps a result that the test cannot go on without.
func get[T any](value T, err error) T { return desk.Must(value, err) }

// step is one thing that happens in a scenario.
type step interface{ run(*rig) }

func (e Event) run(r *rig) {
	if e.Source == "" {
		e.Source = DSH
	}
	if e.Session == "" && e.Source != Deskhand {
		e.Session = "a"
	}
	r.must(r.feed(r.t.Context(), e))
}

// pass lets time go by with the timers running.
type pass time.Duration

func (p pass) run(r *rig) { r.must(r.advance(r.t.Context(), r.now.Add(time.Duration(p)))) }

// sleep lets time go by with no timers, as with hooks alone.
type sleep time.Duration

func (s sleep) run(r *rig) {
	r.now = r.now.Add(time.Duration(s))
	r.nextTick = r.now
}

type do func(*rig)

func (d do) run(r *rig) { d(r) }

func times(n int, steps ...step) step {
	return do(func(r *rig) {
		for range n {
			r.play(steps...)
		}
	})
}

func (r *rig) play(steps ...step) {
	for _, s := range steps {
		s.run(r)
	}
}

// all gives every item, oldest first.
func (r *rig) all() []Item {
	return get(view(r.t.Context(), r.Supervisor, func(st *state) []Item { return load[Item](st, `SELECT body FROM items ORDER BY id`) }))
}

func (r *rig) expect(items []string, alerts string) {
	r.t.Helper()
	var gotItems, gotAlerts []string
	for _, item := range r.all() {
		line := fmt.Sprintf("%s %s %s %s", item.Reason, item.Level, item.Action, item.Status)
		if item.Count > 1 {
			line += fmt.Sprintf(" x%d", item.Count)
		}
		gotItems = append(gotItems, line)
	}
	r.must(r.thenDeliver(r.t.Context(), nil))
	for _, alert := range r.alerts {
		gotAlerts = append(gotAlerts, fmt.Sprintf("%s:%s", alert.Action, strings.Join(alert.Items, ",")))
	}
	if !slices.Equal(gotItems, items) {
		r.t.Errorf("items\n got %q\nwant %q", gotItems, items)
	}
	if got := strings.Join(gotAlerts, " "); got != alerts {
		r.t.Errorf("alerts\n got %q\nwant %q", got, alerts)
	}
}
