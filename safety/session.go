package safety

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A session lives while one of its processes holds a lock on its file, which the system lets go of
// however the process ends, and then for its idle time. It is on record only from its first question.

const (
	// CallIdleTime lets the session of lone calls last through a question and its answer.
	CallIdleTime = askingTime + answerTime
	// orphanPoll is how soon a server withdraws the questions of another that was killed.
	orphanPoll = 2 * time.Second
)

// Session identifies the session that this guard's approvals and grants belong to.
func (g *Guard) Session() string { return g.session }

// JoinSession makes the guard part of a session that other processes share, in place of one of its
// own. That session ends once none of them has run for idleTime. Call it before the guard is used.
func (g *Guard) JoinSession(id string, idleTime time.Duration) { g.session, g.idleTime = id, idleTime }

func (g *Guard) sessionFile(id string) string {
	return filepath.Join(g.home.StateDir, "sessions", fmt.Sprintf("%.12x.lock", sha256.Sum256([]byte(id))))
}

// attend records that this process is in its session. The sweep comes first, so that joining cannot
// bring back what an ended session of the same name was allowed.
func (t *transaction) attend() error {
	g := t.guard
	if err := t.sweep(); err != nil {
		return err
	}
	path := g.sessionFile(g.session)
	if _, err := os.Stat(path); err != nil || g.presence == nil {
		g.release()
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		lock := flock.New(path)
		if err := lock.RLock(); err != nil {
			return err
		}
		g.presence = lock
	}
	return t.exec(`REPLACE INTO sessions VALUES (?, ?)`, g.session, t.idleUntil())
}

func (t *transaction) idleUntil() int64 {
	if t.guard.idleTime == 0 {
		return 0
	}
	return t.now.Add(t.guard.idleTime).UnixMilli()
}

func (g *Guard) release() {
	if g.presence != nil {
		_ = g.presence.Close()
		g.presence = nil
	}
}

// leaveSession starts the session's idle time, and ends it now if it has none.
func (g *Guard) leaveSession() {
	if _, err := os.Stat(g.sessionFile(g.session)); err != nil {
		return
	}
	err := g.update(context.Background(), func(t *transaction) error {
		if err := t.sweep(); err != nil {
			return err
		}
		g.release()
		if err := t.exec(`UPDATE sessions SET idle_until = ? WHERE id = ?`, t.idleUntil(), g.session); err != nil {
			return err
		}
		t.swept = false
		return t.sweep()
	})
	if err != nil {
		slog.Warn("cannot withdraw this session's questions; the next process will", "error", err)
	}
}

// sweep withdraws the approvals and grants of the sessions that have ended.
func (t *transaction) sweep() error {
	if t.swept {
		return nil
	}
	t.swept = true
	idle, err := selectAll(t, func(rows *sql.Rows) (id string, err error) {
		err = rows.Scan(&id)
		return id, err
	}, `SELECT id FROM sessions WHERE idle_until <= ?`, t.now.UnixMilli())
	if err != nil {
		return err
	}
	for _, id := range idle {
		// Where the lock cannot be tried at all, nothing shows that the session lives.
		lock := flock.New(t.guard.sessionFile(id))
		free, err := lock.TryLock()
		_ = lock.Close()
		if free || err != nil {
			if err := t.endSession(id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *transaction) endSession(id string) error {
	approvals, err := t.selectApprovals(`WHERE session = ?`, id)
	if err != nil {
		return err
	}
	for _, p := range approvals {
		if err := t.withdraw(p); err != nil {
			return err
		}
	}
	if err := t.exec(`DELETE FROM grants WHERE session = ?`, id); err != nil {
		return err
	}
	_ = os.Remove(t.guard.sessionFile(id))
	return t.exec(`DELETE FROM sessions WHERE id = ?`, id)
}

// Tidy withdraws the questions of sessions that have ended. It opens no state while none waits.
func (g *Guard) Tidy(ctx context.Context) {
	if waiting, _ := os.ReadDir(g.questionDir()); len(waiting) > 0 {
		_, _ = g.Pending(ctx) // a failure shows at the next action
	}
}

// KeepTidy runs Tidy until ctx ends, so that no alert goes on calling the owner to an agent that was killed.
func (g *Guard) KeepTidy(ctx context.Context) {
	for ticker := time.Tick(orphanPoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker:
			g.Tidy(ctx)
		}
	}
}
