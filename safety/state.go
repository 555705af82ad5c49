package safety

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"time"

	"deskhand/internal/refusal"
	"deskhand/internal/store"
)

// schema holds the migrations of safety.db. Times are Unix milliseconds.
var schema = []string{`
CREATE TABLE approvals (
	id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, state TEXT NOT NULL,
	app TEXT NOT NULL, action TEXT NOT NULL, reason TEXT NOT NULL, question TEXT NOT NULL,
	asked INTEGER NOT NULL, expires INTEGER NOT NULL, decided_by TEXT NOT NULL
);
CREATE TABLE log (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE roster (
	source TEXT NOT NULL, name TEXT NOT NULL, description TEXT NOT NULL,
	PRIMARY KEY (source, name)
)`, `
CREATE TABLE holds (call TEXT PRIMARY KEY, approval TEXT NOT NULL, progress BLOB NOT NULL, expires INTEGER NOT NULL);
ALTER TABLE approvals ADD COLUMN session TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN control TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN look TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN agent TEXT NOT NULL DEFAULT '';
CREATE TABLE sessions (id TEXT PRIMARY KEY, idle_until INTEGER NOT NULL);
CREATE TABLE grants (
	id TEXT PRIMARY KEY, session TEXT NOT NULL, kinds TEXT NOT NULL, site TEXT NOT NULL, app TEXT NOT NULL,
	given INTEGER NOT NULL, given_by TEXT NOT NULL, agent TEXT NOT NULL
)`}

// transaction is one turn at the shared state, at one moment.
type transaction struct {
	guard *Guard
	ctx   context.Context
	tx    *sql.Tx
	now   time.Time
	// news is for the observer, once the transaction has been committed.
	news []func(Observer)
	// asked is the approval that this transaction made, and ended are the ids of those that it ended.
	asked *Approval
	// used is the approval that this transaction used up.
	used  *Approval
	ended []string
	// swept: the sessions that have ended were already cleared away.
	swept bool
}

func (t *transaction) tell(news func(Observer)) { t.news = append(t.news, news) }

func (t *transaction) exec(query string, args ...any) error {
	_, err := t.tx.ExecContext(t.ctx, query, args...)
	return err
}

// selectAll gives every row of a query, each read by scan.
func selectAll[Row any](t *transaction, scan func(*sql.Rows) (Row, error), query string, args ...any) ([]Row, error) {
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []Row{}
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// update runs change in a transaction. Any failure is a refusal, and the next call starts afresh.
func (g *Guard) update(ctx context.Context, change func(*transaction) error) error {
	t := &transaction{guard: g, ctx: ctx}
	if err := g.commit(t, change); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return g.stateError(err)
	}
	for _, id := range t.ended {
		_ = os.Remove(g.pictureFile(id))
		_ = os.Remove(g.questionFile(id))
	}
	if g.observer != nil {
		for _, news := range t.news {
			news(g.observer)
		}
	}
	return nil
}

func (g *Guard) commit(t *transaction, change func(*transaction) error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.openDB(t.ctx); err != nil {
		return err
	}
	err := store.Update(t.ctx, g.db, func(tx *sql.Tx) error {
		t.tx, t.now = tx, g.now()
		return change(t)
	})
	if err != nil {
		// A connection opened on a read-only file stays read-only after the file is mended.
		_ = g.closeDB()
	}
	return err
}

// openDB also notices that the file was removed or replaced. Writing on to the old one
// would hide approvals from the other processes.
func (g *Guard) openDB(ctx context.Context) (err error) {
	path := filepath.Join(g.home.StateDir, "safety.db")
	if file, err := os.Stat(path); err == nil && g.db != nil && os.SameFile(file, g.dbFile) {
		return nil
	}
	_ = g.closeDB()
	if g.db, err = store.Open(ctx, path, schema); err != nil {
		return err
	}
	g.dbFile, err = os.Stat(path)
	return err
}

func (g *Guard) closeDB() error {
	db := g.db
	if db == nil {
		return nil
	}
	g.db = nil
	return db.Close()
}

func (g *Guard) stateError(err error) error {
	return refusal.New(refusal.Unavailable, "the guards cannot use their state (%v), so no action is allowed. Ask the user to check that %s is writable and its disk has room, then retry", err, g.home.StateDir)
}
