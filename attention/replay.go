package attention

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"deskhand/internal/config"
)

const (
	// maxJournal is about a working day of one agent, in under a megabyte.
	maxJournal = 5000
	// busySpell is longer than the longest stall threshold. Later in a silence only digests
	// and expiries are left to happen, so a replay ticks every slowTick.
	busySpell = 5 * time.Hour
	slowTick  = 5 * time.Minute
)

// journal keeps a hashed event, so that the owner can replay it under other settings.
func (st *state) journal(e Event) {
	e.At = st.now
	st.exec(`INSERT INTO journal (body) VALUES (?)`, encode(st, e))
	st.exec(`DELETE FROM journal WHERE id <= last_insert_rowid() - ?`, maxJournal)
}

// Events gives the latest events, oldest first, with their ids hashed.
func (s *Supervisor) Events(ctx context.Context) ([]Event, error) {
	return view(ctx, s, func(st *state) []Event { return load[Event](st, `SELECT body FROM journal ORDER BY id`) })
}

// ReadEvents reads one JSON event a line, and puts them in order of time. An event with no
// time follows the one before it at once.
func ReadEvents(file io.Reader) ([]Event, error) {
	var events []Event
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		e, err := parseEvent(line)
		if err == nil && e.At.IsZero() {
			if len(events) == 0 {
				err = errors.New(`the first event needs a time, such as "at":"2026-01-05T09:00:00Z"`)
			} else {
				e.At = events[len(events)-1].At
			}
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		events = append(events, e)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", number, err)
	}
	if len(events) == 0 {
		return nil, errors.New("it holds no events; `deskhand inbox events` prints the recorded ones")
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.At.Compare(b.At) })
	return events, nil
}

func parseEvent(line []byte) (e Event, err error) {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&e); err == nil && decoder.InputOffset() < int64(len(line)) {
		err = errors.New("more follows the event")
	}
	if err != nil {
		return e, fmt.Errorf("%w; write one JSON event a line, as `deskhand inbox events` does", err)
	}
	return e, e.check()
}

// Replayed is what the owner would have got.
type Replayed struct {
	// Items are in the order in which they were made.
	Items  []Item  `json:"items"`
	Alerts []Alert `json:"alerts"`
}

// Replay runs events, in order of time, on a clock of its own that stops at the last one. It
// uses a scratch inbox and sends nothing.
func Replay(ctx context.Context, events []Event, settings config.Attention) (Replayed, error) {
	dir, err := os.MkdirTemp("", "deskhand-replay")
	if err != nil {
		return Replayed{}, err
	}
	defer os.RemoveAll(dir)
	sim := newSimulation(dir, settings)
	defer sim.Close()

	for _, e := range events {
		if err := sim.advance(ctx, e.At); err != nil {
			return Replayed{}, err
		}
		if err := sim.feed(ctx, e); err != nil {
			return Replayed{}, err
		}
	}
	items, err := view(ctx, sim.Supervisor, func(st *state) []Item { return load[Item](st, `SELECT body FROM items ORDER BY id`) })
	return Replayed{Items: items, Alerts: sim.alerts}, err
}

// simulation is a supervisor whose clock is moved by hand, and which is its own sink.
type simulation struct {
	*Supervisor
	attention     config.Attention
	now, nextTick time.Time
	alerts        []Alert
	undelivered   bool
}

func newSimulation(dir string, settings config.Attention) *simulation {
	sim := &simulation{attention: settings, alerts: []Alert{}}
	sim.Supervisor = New(config.Home{StateDir: dir}, func() config.Settings { return config.Settings{Attention: sim.attention} }, Options{
		Now:     func() time.Time { return sim.now },
		Alive:   func(int) bool { return true },
		Sinks:   func(config.Attention) []Sink { return []Sink{sim} },
		Courier: func() error { sim.undelivered = true; return nil },
	})
	return sim
}

func (*simulation) Name() string    { return "replay" }
func (*simulation) Reachable() bool { return true }

func (sim *simulation) Send(_ context.Context, alert Alert) (string, error) {
	sim.alerts = append(sim.alerts, alert)
	return "", nil
}

func (sim *simulation) feed(ctx context.Context, e Event) error {
	return sim.thenDeliver(ctx, sim.Record(ctx, e))
}

func (sim *simulation) thenDeliver(ctx context.Context, err error) error {
	if err != nil || !sim.undelivered {
		return err
	}
	sim.undelivered = false
	return sim.deliverDue(ctx)
}

// advance moves the clock, and runs the timers on the way.
func (sim *simulation) advance(ctx context.Context, to time.Time) error {
	from := sim.now
	for !sim.nextTick.After(to) {
		sim.now = sim.nextTick
		if err := sim.thenDeliver(ctx, sim.Tick(ctx)); err != nil {
			return err
		}
		switch silence := sim.now.Sub(from); {
		case from.IsZero() || silence > sessionLife+busySpell:
			sim.nextTick = to.Add(sim.period())
		case silence > busySpell:
			sim.nextTick = sim.now.Add(slowTick)
		default:
			sim.nextTick = sim.now.Add(sim.period())
		}
	}
	sim.now = to
	return nil
}
