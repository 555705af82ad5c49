// Package store opens the SQLite files that deskhand's processes share. Each part owns its
// file and its schema, so that one part's writes never make another wait.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

// busyWait is how long a write waits for another process's. Writes take a millisecond or
// so; this covers twenty writers on a loaded machine.
const busyWait = 10 * time.Second

// Open opens or creates a database that only this user can read, and brings it up to date.
// migrations[n] takes the schema from version n to n+1; a released one is never edited.
// Transactions take the write lock at once, so a read-then-write cannot be overtaken.
func Open(ctx context.Context, path string, migrations []string) (*sql.DB, error) {
	if err := createPrivate(path); err != nil {
		return nil, fmt.Errorf("cannot write state: %w; make the folder writable, or set DESKHAND_HOME", err)
	}
	source := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=synchronous(normal)", busyWait.Milliseconds()),
	}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db, path, migrations); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("cannot open state %s: %w", path, err)
	}
	return db, nil
}

// createPrivate makes the file before SQLite does, which copies its mode to the WAL files.
// It must not open a file that exists: closing it would drop this process's POSIX locks.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if os.IsExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func migrate(ctx context.Context, db *sql.DB, path string, migrations []string) error {
	if version, err := schemaVersion(ctx, db, len(migrations)); err != nil || version == len(migrations) {
		return err
	}
	// SQLite does not wait for the lock that the switch to WAL needs, so processes take turns.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	version, err := schemaVersion(ctx, db, len(migrations))
	if err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	return Update(ctx, db, func(tx *sql.Tx) error {
		script := strings.Join(migrations[version:], ";\n")
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%s;\nPRAGMA user_version = %d", script, len(migrations)))
		return err
	})
}

func schemaVersion(ctx context.Context, db *sql.DB, newest int) (int, error) {
	var version int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return 0, err
	}
	if version > newest {
		return 0, fmt.Errorf("it has format %d and this deskhand knows only %d; upgrade deskhand", version, newest)
	}
	return version, nil
}

// Update runs change in one transaction, and commits it if change succeeds.
func Update(ctx context.Context, db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}
