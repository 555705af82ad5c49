package attention

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"deskhand/internal/config"
)

// Rows keep their value as JSON in body; the other columns are there to be searched. Times
// in columns are Unix milliseconds, and 0 is never.
var migrations = []string{`
CREATE TABLE sessions (ref TEXT PRIMARY KEY, active INTEGER NOT NULL, due INTEGER NOT NULL, body TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX sessions_due ON sessions (due);
CREATE TABLE items (
	id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, status TEXT NOT NULL, level TEXT NOT NULL,
	keep INTEGER NOT NULL, updated INTEGER NOT NULL, due INTEGER NOT NULL, held INTEGER NOT NULL,
	muted INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX items_session ON items (session, keep);
CREATE INDEX items_due ON items (due) WHERE due > 0;
CREATE INDEX items_held ON items (held) WHERE held > 0;
CREATE TABLE repeats (key TEXT PRIMARY KEY, cause TEXT NOT NULL, level TEXT NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE ledger (
	id INTEGER PRIMARY KEY AUTOINCREMENT, alert TEXT NOT NULL, item TEXT NOT NULL, sink TEXT NOT NULL, state TEXT NOT NULL,
	spends INTEGER NOT NULL, at INTEGER NOT NULL, due INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
	receipt TEXT NOT NULL DEFAULT '', body TEXT NOT NULL, UNIQUE (alert, sink));
CREATE INDEX ledger_spends ON ledger (at) WHERE spends;
CREATE INDEX ledger_due ON ledger (due) WHERE due > 0;
CREATE TABLE outcomes (key TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID`,
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// state is the database at one moment. The first error sticks, and makes every later call do
// nothing, so the logic above it reads straight through and the transaction is rolled back.
type state struct {
	ctx      context.Context
	db       querier // nil when there is no file yet, which reads as empty
	now      time.Time
	settings config.Attention
	// sinks are where alerts go.
	sinks []Sink
	// posted says that the ledger has new work.
	posted bool
	err    error
}

func (st *state) fail(err error) {
	if st.err == nil {
		st.err = err
	}
}

// exec runs a statement and gives the number of rows that it changed.
func (st *state) exec(query string, args ...any) int {
	if st.err != nil || st.db == nil {
		return 0
	}
	result, err := st.db.ExecContext(st.ctx, query, args...)
	if err != nil {
		st.fail(err)
		return 0
	}
	changed, err := result.RowsAffected()
	st.fail(err)
	return int(changed)
}

// load reads a query whose one column is JSON, or a number.
func load[T any](st *state, query string, args ...any) []T {
	values := []T{}
	if st.err != nil || st.db == nil {
		return values
	}
	rows, err := st.db.QueryContext(st.ctx, query, args...)
	if err != nil {
		st.fail(err)
		return values
	}
	defer rows.Close()
	for rows.Next() {
		var body []byte
		var value T
		if err := errors.Join(rows.Scan(&body), json.Unmarshal(body, &value)); err != nil {
			st.fail(fmt.Errorf("the attention state is damaged: %w; move %s away to start afresh", err, fileName))
			return nil
		}
		values = append(values, value)
	}
	st.fail(rows.Err())
	return values
}

// loadOne gives the first row, or the zero value.
func loadOne[T any](st *state, query string, args ...any) (value T) {
	if values := load[T](st, query, args...); len(values) > 0 {
		return values[0]
	}
	return value
}

func encode[T any](st *state, value T) string {
	body, err := json.Marshal(value)
	st.fail(err)
	return string(body)
}

func fact[T any](st *state, name string) T {
	return loadOne[T](st, `SELECT body FROM facts WHERE name = ?`, name)
}

func setFact[T any](st *state, name string, value T) {
	st.exec(`REPLACE INTO facts VALUES (?, ?)`, name, encode(st, value))
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func (st *state) ago(d time.Duration) int64 { return millis(st.now.Add(-d)) }

func (st *state) items(where string, args ...any) []*record {
	return load[*record](st, `SELECT body FROM items WHERE `+where, args...)
}

func (st *state) saveItem(r *record) {
	held := r.HeldAt
	if r.Status != Open {
		held = time.Time{}
	}
	st.exec(`REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, r.ID, r.Session, r.Status, r.Level, r.keepRank(),
		millis(r.UpdatedAt), millis(r.due()), millis(held), millis(r.MutedUntil), encode(st, r))
}

func (st *state) sessions() []*session { return load[*session](st, `SELECT body FROM sessions`) }

func (st *state) children(ref string) []*session {
	return load[*session](st, `SELECT body FROM sessions WHERE body ->> 'parent' = ?`, ref)
}

func (st *state) session(ref string) *session {
	return loadOne[*session](st, `SELECT body FROM sessions WHERE ref = ?`, ref)
}
