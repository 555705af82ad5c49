package attention

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/store"
	"deskhand/test/desk"
)

func (r *rig) deliveryOf(id string) Delivery {
	return get(r.Explain(r.t.Context(), id)).Deliveries[0]
}

// drive records an event and gives its alert every chance on one sink.
func (r *rig) drive(e Event, sink Sink) {
	r.options.Sinks = func(config.Attention) []Sink { return []Sink{sink} }
	r.must(r.Record(r.t.Context(), e))
	for range 2 * maxAttempts {
		if err := r.deliverDue(r.t.Context()); err != nil && strings.Contains(err.Error(), "secret") {
			r.t.Errorf("the error gives the address away: %v", err)
		}
		r.play(sleep(retryAfter))
	}
}

func TestWebhook(t *testing.T) {
	const hangUp = 0
	for _, c := range []struct {
		name    string
		answers []int
		want    DeliveryState
		spent   int
	}{
		{"accepted", []int{204}, Sent, 1},
		{"busy at first", []int{503, 429, 200}, Sent, 1},
		{"refused", []int{404, 404, 404}, Failed, 0},
		{"redirected", []int{307, 307, 307}, Failed, 0},
		{"no answer, so not repeated", []int{hangUp}, Unknown, 1},
		{"a gateway's time-out, so not repeated", []int{504}, Unknown, 1},
		{"nobody listening", nil, Failed, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := make(chan Alert, 20)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				var alert Alert
				if err := json.NewDecoder(request.Body).Decode(&alert); err != nil || request.URL.Path != "/secret" {
					t.Errorf("%s: %v", request.URL, err)
				}
				answer := c.answers[min(len(got), len(c.answers)-1)]
				got <- alert
				if answer == hangUp {
					panic(http.ErrAbortHandler)
				}
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(answer)
			}))
			defer server.Close()
			if c.answers == nil {
				server.Close()
			}
			r := newRig(t, nil)
			r.drive(Event{Kind: ApprovalAsked, Tool: "payroll", Authority: Heuristic}, webhook{url: server.URL + "/secret"})
			if state, spent := r.deliveryOf("1").State, get(r.Status(t.Context())).Budget.Used; state != c.want || spent != c.spent || len(got) != len(c.answers) {
				t.Errorf("%s after %d requests, spending %d", state, len(got), spent)
			}
			if len(got) > 0 {
				if alert := <-got; alert.ID != "1.1" || alert.Reasons[0] != HumanApprovalRequired || strings.Contains(alert.Text, "payroll") {
					t.Errorf("body: %+v", alert)
				}
			}
		})
	}
}

// sinkFunc is a sink that a test makes up. A nil one cannot be reached.
type sinkFunc func(context.Context, Alert) error

func (sinkFunc) Name() string      { return "replay" }
func (f sinkFunc) Reachable() bool { return f != nil }

func (f sinkFunc) Send(ctx context.Context, alert Alert) (string, error) { return "", f(ctx, alert) }

func TestAnAlertWaitsForAProcessThatCanSendIt(t *testing.T) {
	for name, c := range map[string]struct {
		then  step
		want  DeliveryState
		alert int
	}{
		"one comes":         {sleep(time.Minute), Sent, 1},
		"none comes":        {sleep(claimLife), Unclaimed, 0},
		"the cause is over": {Event{Kind: ApprovalEnded, ID: "p1"}, Cancelled, 0},
	} {
		r := newRig(t, nil)
		reachable := r.options.Sinks
		r.drive(Event{Kind: ApprovalAsked, Source: DSH, Session: "a", ID: "p1"}, sinkFunc(nil))
		r.play(c.then)
		r.options.Sinks = reachable
		r.play(progress)
		if got := r.deliveryOf("1").State; got != c.want || len(r.alerts) != c.alert {
			t.Errorf("%s: %s with %d alerts", name, got, len(r.alerts))
		}
	}
}

func TestAClaimWhoseProcessDiedIsNotSentAgain(t *testing.T) {
	r := newRig(t, nil)
	r.must(r.Record(t.Context(), approval))
	r.must(r.update(t.Context(), false, func(st *state) { st.claim("replay") }))
	r.play(minutes(10))
	if got := r.deliveryOf("1").State; got != Unknown || len(r.alerts) != 0 {
		t.Errorf("%s with %d alerts", got, len(r.alerts))
	}
}

func realSupervisor(t testing.TB, dir string, sink Sink) *Supervisor {
	s := New(config.Home{StateDir: dir}, config.Defaults, Options{Sinks: func(config.Attention) []Sink { return []Sink{sink} }})
	t.Cleanup(func() { s.Close() })
	return s
}

func TestASlowSinkHoldsUpNothing(t *testing.T) {
	desk.Track(t)
	entered, release := make(chan struct{}), make(chan struct{})
	s := realSupervisor(t, t.TempDir(), sinkFunc(func(context.Context, Alert) error {
		close(entered)
		<-release
		return nil
	}))
	defer close(release)
	s.Post(approval)
	<-entered
	if err := s.Record(t.Context(), progress); err != nil {
		t.Fatal(err)
	}
	if status := get(s.Status(t.Context())); status.Events != 2 || status.Deliveries[Sending] != 1 {
		t.Errorf("%+v", status)
	}
}

func TestALockedStateHoldsUpNoCaller(t *testing.T) {
	desk.Track(t)
	dir := t.TempDir()
	s := realSupervisor(t, dir, sinkFunc(nil))
	db := get(store.Open(t.Context(), filepath.Join(dir, fileName), migrations))
	defer db.Close()
	lock := get(db.Begin())

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := s.Record(ctx, progress); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Record gave %v", err)
	}
	posted := 0
	for ; s.dropped.Load() == 0; posted++ {
		s.Post(progress)
	}
	s.Post(approval)
	if err := lock.Rollback(); err != nil {
		t.Fatal(err)
	}
	if status := get(s.Status(t.Context())); status.Events != posted || status.Dropped != 1 || status.Level != C3 {
		t.Errorf("of %d posted: %+v", posted+1, status)
	}
}

func TestADamagedStateIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, fileName), []byte(strings.Repeat("junk", 2000)), 0o600); err != nil {
		t.Fatal(err)
	}
	s := realSupervisor(t, dir, sinkFunc(nil))
	if err := s.Record(t.Context(), complete); err == nil || !strings.Contains(err.Error(), fileName) {
		t.Errorf("Record gave %v", err)
	}
	if err := errors.Join(os.Remove(filepath.Join(dir, fileName)), s.Record(t.Context(), complete)); err != nil {
		t.Errorf("once the file is gone: %v", err)
	}
}

func TestLookingLeavesNoTrace(t *testing.T) {
	desk.Track(t)
	dir, ctx := filepath.Join(t.TempDir(), "state"), t.Context()
	s := realSupervisor(t, dir, sinkFunc(nil))
	get(s.Inbox(ctx, Filter{}))
	get(s.Status(ctx))
	get(s.Report(ctx, OutcomeFilter{}))
	if err := errors.Join(s.Tick(ctx), s.Reconcile(ctx, DSH, 1, nil), s.Deliver(ctx), s.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the state folder was made")
	}
}

func TestLease(t *testing.T) {
	first, ctx := newRig(t, nil), t.Context()
	second := New(config.Home{StateDir: first.dir}, first.settings, first.options)
	defer second.Close()
	expect := func(what string, holder *Supervisor, fence int) {
		t.Helper()
		if lease := get(second.Status(ctx)).Lease; lease == nil || lease.Holder != holder.id || lease.Fence != fence {
			t.Fatalf("%s: %+v", what, lease)
		}
	}
	first.play(start)
	if get(second.Status(ctx)).Timers {
		t.Error("timers are claimed with hooks alone")
	}
	first.play(minute)
	first.must(second.Tick(ctx))
	expect("the first to tick holds it", first.Supervisor, 1)

	first.play(sleep(210 * time.Second))
	first.must(second.Tick(ctx))
	expect("a frozen holder is replaced", second, 2)
	first.play(sleep(31 * time.Second))
	first.must(first.Tick(ctx))
	first.expect(nil, "")
	first.must(second.Tick(ctx))
	first.expect([]string{"HOST_SUSPECTED_STALL C2 INTERRUPT open"}, "INTERRUPT:1")

	first.play(kill(os.Getpid()))
	first.must(first.Tick(ctx))
	first.dead = nil
	expect("a dead holder is replaced at once", first.Supervisor, 3)
	first.must(first.Close())
	first.must(second.Tick(ctx))
	expect("so is one that closed", second, 4)
}

func TestRunAndWatchHostOnTheRealClock(t *testing.T) {
	desk.Track(t)
	s := New(config.Home{StateDir: t.TempDir()}, func() config.Settings {
		settings := config.Defaults()
		settings.Attention.HealthPollSeconds, settings.Attention.DesktopNotifications = 1, false
		return settings
	}, Options{})
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	thawed := make(chan struct{})
	running.Go(func() { s.Run(ctx) })
	running.Go(func() {
		s.WatchHost(ctx, DSH, os.Getpid(), func(context.Context) error {
			select {
			case <-thawed:
				return nil
			default:
				return errors.New("frozen")
			}
		})
	})
	desk.Eventually(t, "an outage and a lease", func() bool {
		status := get(s.Status(ctx))
		return status.Level == C3 && status.Lease != nil
	})
	close(thawed)
	desk.Eventually(t, "the recovery", func() bool { return get(s.Status(ctx)).Open == 0 })
}

// BenchmarkHook is what one hook process spends on the supervisor.
func BenchmarkHook(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		s := realSupervisor(b, dir, sinkFunc(nil))
		if err := errors.Join(s.Record(b.Context(), Event{Kind: ToolSucceeded, Tool: "read"}), s.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
