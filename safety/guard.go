// Package safety decides whether a desktop action or a tool call goes ahead, waits for the
// owner or is refused. It keeps the approvals, the stop switch and the audit log, which all
// of deskhand's processes share.
package safety

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/safety/consequence"
)

// Observer hears what the guard of this process does. Its methods must not block.
type Observer interface {
	ApprovalAsked(Approval)
	ApprovalEnded(Approval)
	// Acted is called once for each action that was delivered, held or refused.
	Acted(Entry)
}

// Options are a Guard's optional parts.
type Options struct {
	Now      func() time.Time
	Observer Observer
	// Protected are files and folders, besides deskhand's own, that CheckHostCall keeps from being written.
	Protected []string
}

// Guard applies the settings. It is safe for concurrent use.
type Guard struct {
	home      config.Home
	former    []config.Home
	settings  func() config.Settings
	now       func() time.Time
	observer  Observer
	protected []string
	words     *consequence.Folder

	// session is set before the guard is used. idleTime is how long it outlasts its processes.
	session  string
	idleTime time.Duration

	agent           atomic.Pointer[agent.Identity]
	host            func() host
	separateDisplay atomic.Bool
	clients         clientHosts

	// mu guards the rest, and is held for the length of a transaction.
	mu     sync.Mutex
	db     *sql.DB
	dbFile fs.FileInfo
	// presence is held from the session's first question until this process ends.
	presence *flock.Flock
	// expiry ends the approvals that this process asked for, if nothing else does.
	expiry *time.Timer
	// underway is the audit record of the last action allowed, which Record completes.
	underway struct {
		fingerprint string
		entry       Entry
		approval    *Approval
	}
}

// New makes a guard. It opens nothing until it is needed.
func New(home config.Home, settings func() config.Settings, options Options) *Guard {
	if options.Now == nil {
		options.Now = time.Now
	}
	former := home.Former()
	protected := slices.Clone(options.Protected)
	for _, h := range append(former, home) {
		protected = append(protected, h.SettingsFile, h.WordsDir(), h.StateDir)
	}
	return &Guard{
		home: home, former: former, settings: settings, now: options.Now, observer: options.Observer, host: sync.OnceValue(findHost),
		session: rand.Text(), protected: protected,
		words: consequence.NewFolder(home.WordsDir()),
	}
}

// Close leaves the session, which withdraws its questions and grants if that ends it, and lets go of the database.
func (g *Guard) Close() error {
	g.leaveSession()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.expiry != nil {
		g.expiry.Stop()
	}
	return g.closeDB()
}

// UseSeparateDisplay says that the desktop is not the one that the host runs on, so that
// the host's WINDOWID is not taken for a window here that happens to have the same number.
func (g *Guard) UseSeparateDisplay() { g.separateDisplay.Store(true) }

func (g *Guard) policy() policy {
	p := policy{Settings: g.settings(), host: g.host(), home: g.home, protected: g.protected, words: g.words}
	if g.separateDisplay.Load() {
		p.host.window = 0
	}
	p.host.clients = g.clients.current()
	return p
}

// MayLook says whether an app's window may be read, captured or listed. It touches no state.
func (g *Guard) MayLook(app App) error { return g.policy().mayLook(app) }

// MayReadClipboard reports whether the model may see the clipboard with no question. It touches no state.
func (g *Guard) MayReadClipboard() bool {
	v := g.policy().judge(Action{Verb: ReadClipboard})
	return v.refused == nil && len(v.asks) == 0 && g.CheckTool("clipboard") == nil
}

// Doubts reports whether the settings would have the owner asked about an action. It touches no state.
func (g *Guard) Doubts(a Action) bool {
	v := g.policy().judge(a)
	return v.refused == nil && len(v.asks) > 0
}

// Authorize gives nil if the action may go ahead now, using up its approval if it needed
// one. Otherwise it gives a *Held or a *refusal.Error. The verdict is logged first, so an
// action that cannot be logged is not allowed.
func (g *Guard) Authorize(ctx context.Context, a Action) error {
	v := verdict{refused: g.Stopped(ctx)}
	if v.refused == nil {
		v = g.policy().judge(a)
	}
	var answer error
	var asked *Approval
	err := g.update(ctx, func(t *transaction) (err error) {
		entry := t.newEntry(a)
		if answer = v.refused; answer == nil {
			if answer, err = t.admit(a, v, &entry); err != nil {
				return err
			}
		}
		if answer != nil {
			entry.refuse(answer)
		}
		if err := t.log(&entry); err != nil {
			return err
		}
		if answer == nil {
			g.underway.fingerprint, g.underway.entry, g.underway.approval = a.Fingerprint(), entry, t.used
		} else {
			t.tell(func(o Observer) { o.Acted(entry) })
		}
		asked = t.asked
		return nil
	})
	if err != nil && v.refused == nil {
		return err
	}
	if asked != nil {
		g.announce(*asked, a.Picture)
	}
	if held, ok := errors.AsType[*Held](answer); ok {
		held.home = g.home
	}
	return cmp.Or(v.refused, answer)
}
