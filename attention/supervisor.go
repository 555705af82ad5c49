package attention

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/store"
)

const (
	fileName = "attention.db"
	// queueLength is minutes of a busy agent's events. Past it, Post drops and counts.
	queueLength = 1024
	// batchLength keeps a backlog from holding the lock that hooks wait for.
	batchLength = 32
	// lockWait is how long a write waits for other processes when its context has no limit.
	lockWait = 10 * time.Second
	// closeWait is how long an exit may be held up by events and alerts still on their way.
	closeWait = 3 * time.Second
)

// Options replace the supervisor's surroundings. The zero value is the real world.
type Options struct {
	Now func() time.Time
	// Alive reports whether a process exists.
	Alive func(pid int) bool
	// Sinks are where alerts go under the given settings.
	Sinks func(config.Attention) []Sink
	// Courier has Deliver called in a process that outlives this one. It is used unless Run is
	// running. Without it, alerts go out in the background and Close waits for them.
	Courier func() error
}

// Supervisor is one process's handle on the shared inbox. It is safe for concurrent use.
type Supervisor struct {
	id       string
	home     config.Home
	path     string
	settings func() config.Settings
	options  Options

	// life ends when Close stops waiting.
	life context.Context
	kill context.CancelFunc

	dbMu sync.Mutex
	db   *sql.DB

	queueMu sync.Mutex
	queue   []Event
	drain   worker
	deliver worker

	running, leased atomic.Bool
	dropped         atomic.Int64
	complaint       atomic.Value
}

// New makes a supervisor. It opens nothing, and no file is made before the first event.
func New(home config.Home, settings func() config.Settings, options Options) *Supervisor {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Alive == nil {
		options.Alive = processAlive
	}
	if options.Sinks == nil {
		options.Sinks = func(settings config.Attention) []Sink { return configuredSinks(home, settings) }
	}
	s := &Supervisor{id: rand.Text(), home: home, path: filepath.Join(home.StateDir, fileName), settings: settings, options: options}
	s.life, s.kill = context.WithCancel(context.Background())
	return s
}

// Settings are those in force.
func (s *Supervisor) Settings() config.Attention { return s.settings().Attention }

// Record takes in an event. Once it has returned nil, the event survives the death of the
// process. It never waits for an alert to go out.
func (s *Supervisor) Record(ctx context.Context, e Event) error {
	if err := e.check(); err != nil {
		return err
	}
	s.flush(ctx)
	return s.record(ctx, []Event{e})
}

func (s *Supervisor) record(ctx context.Context, events []Event) error {
	return s.update(ctx, true, func(st *state) {
		now := st.now
		for _, e := range events {
			// A host's clock that runs ahead must not put off timers.
			if st.now = now; !e.At.IsZero() && e.At.Before(now) {
				st.now = e.At.UTC().Truncate(time.Millisecond)
			}
			st.apply(e)
		}
		st.now = now
		st.pickUp()
	})
}

// Post takes in an event in the background, in order, and never blocks.
func (s *Supervisor) Post(e Event) {
	if err := e.check(); err != nil {
		s.drop(1, err)
		return
	}
	s.queueMu.Lock()
	// A flood of tool events must not crowd out a call for the owner.
	room := len(s.queue) < queueLength || e.Kind == ApprovalAsked && len(s.queue) < 2*queueLength
	if room {
		s.queue = append(s.queue, e)
	}
	s.queueMu.Unlock()
	if !room {
		s.dropped.Add(1)
		return
	}
	s.drain.start(func() {
		s.queueMu.Lock()
		events := s.queue
		s.queue = nil
		s.queueMu.Unlock()
		for batch := range slices.Chunk(events, batchLength) {
			if err := s.record(s.life, batch); err != nil {
				s.drop(len(batch), err)
			}
		}
	})
}

func (s *Supervisor) drop(events int, why error) {
	s.dropped.Add(int64(events))
	s.complain(why)
}

// complain logs trouble that has no caller to go to, once for as long as it stays the same.
func (s *Supervisor) complain(err error) {
	if err != nil && s.life.Err() == nil && s.complaint.Swap(err.Error()) != err.Error() {
		slog.Warn("attention supervisor", "error", err)
	}
}

// flush waits for what was posted, so that a caller sees its own events.
func (s *Supervisor) flush(ctx context.Context) { s.drain.wait(ctx) }

// Close finishes what was posted, gives up the lease and closes the state.
func (s *Supervisor) Close() error {
	ctx, cancel := context.WithTimeout(s.life, closeWait)
	defer cancel()
	s.flush(ctx)
	if s.leased.Swap(false) {
		s.complain(s.release(ctx))
	}
	s.deliver.wait(ctx)
	s.kill()

	s.dbMu.Lock()
	defer s.dbMu.Unlock()
	if s.db == nil {
		return nil
	}
	return s.db.Close()
}

// open gives the database, or nil if there is none and create is false.
func (s *Supervisor) open(ctx context.Context, create bool) (*sql.DB, error) {
	s.dbMu.Lock()
	defer s.dbMu.Unlock()
	if s.life.Err() != nil {
		return nil, errors.New("the attention supervisor is closed")
	}
	if s.db != nil {
		return s.db, nil
	}
	if _, err := os.Stat(s.path); !create && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	db, err := store.Open(ctx, s.path, migrations)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s.db = db
	return db, nil
}

func (s *Supervisor) stateOn(ctx context.Context, db querier) *state {
	settings, now := s.Settings(), s.options.Now().UTC().Truncate(time.Millisecond)
	return &state{ctx: ctx, db: db, now: now, settings: settings, sinks: s.options.Sinks(settings)}
}

// update sweeps and then runs change, in one transaction. With no file and create false,
// change sees an empty state and its writes go nowhere.
func (s *Supervisor) update(ctx context.Context, create bool, change func(*state)) error {
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	db, err := s.open(ctx, create)
	if err != nil {
		return err
	}
	st := s.stateOn(ctx, nil)
	if db == nil {
		change(st)
		return st.err
	}
	for {
		// SQLite's own wait is deaf to ctx, so it is kept short and repeated.
		if _, err = db.ExecContext(ctx, `PRAGMA busy_timeout = 50`); err == nil {
			err = store.Update(ctx, db, func(tx *sql.Tx) error {
				st = s.stateOn(ctx, tx)
				st.sweep()
				change(st)
				return st.err
			})
		}
		if !isBusy(err) {
			break
		}
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("gave up on %s, which another process may have locked: %w", s.path, ctx.Err())
	}
	if err == nil && st.posted {
		s.dispatch()
	}
	return err
}

func isBusy(err error) bool {
	const sqliteBusy = 5
	var coded interface{ Code() int }
	return errors.As(err, &coded) && coded.Code()&0xff == sqliteBusy
}

// view answers from the state as it is now. It sweeps too, or with no lease holder a snooze
// would never be seen to end.
func view[T any](ctx context.Context, s *Supervisor, read func(*state) T) (value T, err error) {
	s.flush(ctx)
	err = s.update(ctx, false, func(st *state) { value = read(st) })
	return value, err
}

// dispatch gets the ledger's work done without waiting for it.
func (s *Supervisor) dispatch() {
	if !slices.ContainsFunc(s.options.Sinks(s.Settings()), Sink.Reachable) {
		return
	}
	if s.options.Courier != nil && !s.running.Load() {
		err := s.options.Courier()
		if err == nil {
			return
		}
		s.complain(err)
	}
	s.deliver.start(func() { s.complain(s.deliverDue(s.life)) })
}
