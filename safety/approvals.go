package safety

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

const (
	// askingTime is long enough to come back from a short break, and short enough that the
	// owner still knows what the agent was doing.
	askingTime = 10 * time.Minute
	// answerTime is how long an answer waits for the retry, which often needs the owner
	// to go back to the agent and say "go on".
	answerTime = 5 * time.Minute
	// maxPending keeps a looping agent from burying the owner in questions.
	maxPending = 20
)

// ApprovalState is how far an approval has come.
type ApprovalState string

// The states of an approval.
const (
	Pending  ApprovalState = "pending"
	Approved ApprovalState = "approved"
	Denied   ApprovalState = "denied"
	Expired  ApprovalState = "expired"
)

// Approval is a question to the owner about one action on one target.
type Approval struct {
	ID    string        `json:"id"`
	State ApprovalState `json:"state"`
	App   string        `json:"app"`
	// Action and Reason are the parts of Question.
	Action   string    `json:"action"`
	Reason   string    `json:"reason"`
	Question string    `json:"question"`
	Asked    time.Time `json:"asked"`
	Expires  time.Time `json:"expires"`
	// By says where the answer was given.
	By string `json:"by,omitempty"`

	fingerprint string
}

// Held is the error for an action that waits for the owner. It unwraps to the
// approval_required refusal. The same action held again has the same ID.
type Held struct {
	ID, Question string
	home         config.Home
}

func (h *Held) Error() string { return h.Unwrap().Error() }

func (h *Held) Unwrap() error {
	return refusal.New(refusal.ApprovalRequired, "id=%s. %s It was not done. Ask the user to run `%s` or to answer in the console, then repeat this same call. Do not try another way", h.ID, h.Question, h.home.Command("approve "+h.ID))
}

// admit settles an action that no rule refuses outright: it gives nil or the refusal as its
// answer, and err if the state failed.
func (t *transaction) admit(a Action, v verdict, entry *Entry) (answer, err error) {
	if v.ask == "" && !v.terminal {
		return nil, nil
	}
	all, err := t.approvals()
	if err != nil {
		return nil, err
	}
	var own Approval
	fingerprint := a.Fingerprint()
	if i := slices.IndexFunc(all, func(p Approval) bool { return p.fingerprint == fingerprint }); i >= 0 && v.ask != "" {
		own = all[i]
	}
	pending := onlyPending(all)
	entry.Approval = own.ID
	switch {
	case own.State == Pending:
		return &Held{ID: own.ID, Question: own.Question}, nil
	case own.State == Denied:
		return refusal.New(refusal.ApprovalDenied, "the owner said no to %s. Do not retry or try another way; ask the user what to do instead", own.Action), t.forget(own)
	case v.terminal && len(pending) > 0:
		return refusal.New(refusal.AppNotAllowed, "terminals take no input while approval %s is pending. Wait for the user to answer it", pending[0].ID), nil
	case own.State == Approved:
		entry.Verdict, t.used = VerdictApproved, &own
		return nil, t.forget(own)
	case v.ask == "":
		return nil, nil
	case len(pending) >= maxPending:
		return refusal.New(refusal.ApprovalDenied, "%d approvals are already pending. Wait for the user to answer them", len(pending)), nil
	}
	own, err = t.ask(a, v.ask)
	entry.Approval = own.ID
	return &Held{ID: own.ID, Question: own.Question}, err
}

func (t *transaction) ask(a Action, reason string) (Approval, error) {
	var id [4]byte
	_, _ = rand.Read(id[:]) // never fails
	p := Approval{
		ID: hex.EncodeToString(id[:]), State: Pending, App: a.App.Name, Action: a.describe(), Reason: reason,
		Asked: t.now, Expires: t.now.Add(askingTime), fingerprint: a.Fingerprint(),
	}
	where := ""
	if a.Verb != ReadClipboard {
		where = " in " + a.App.describe()
	}
	if a.App.Title != "" && a.App.Title != a.App.Name {
		where += ", window " + quote(a.App.Title)
	}
	p.Question = fmt.Sprintf("Allow %s%s? It needs approval because %s.", p.Action, where, reason)
	t.asked = &p
	return p, t.insert(p)
}

func (t *transaction) insert(p Approval) error {
	return t.exec(`INSERT OR IGNORE INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		p.ID, p.fingerprint, p.State, p.App, p.Action, p.Reason, p.Question, p.Asked.UnixMilli(), p.Expires.UnixMilli(), p.By)
}

func (t *transaction) forget(p Approval) error {
	return t.exec(`DELETE FROM approvals WHERE id = ?`, p.ID)
}

// approvals gives those that have not expired, oldest first, and ends the rest.
func (t *transaction) approvals() ([]Approval, error) {
	all, err := selectAll(t, func(rows *sql.Rows) (p Approval, err error) {
		var asked, expires int64
		err = rows.Scan(&p.ID, &p.fingerprint, &p.State, &p.App, &p.Action, &p.Reason, &p.Question, &asked, &expires, &p.By)
		p.Asked, p.Expires = time.UnixMilli(asked), time.UnixMilli(expires)
		return p, err
	}, `SELECT * FROM approvals ORDER BY rowid`)
	if err != nil {
		return nil, err
	}
	live := all[:0]
	for _, p := range all {
		if t.now.Before(p.Expires) {
			live = append(live, p)
			continue
		}
		if err := t.forget(p); err != nil {
			return nil, err
		}
		if p.State == Pending {
			p.State = Expired
			if err := t.end(p); err != nil {
				return nil, err
			}
		}
	}
	return live, nil
}

// end logs and announces that an approval is no longer pending.
func (t *transaction) end(p Approval) error {
	t.ended = append(t.ended, p.ID)
	t.tell(func(o Observer) { o.ApprovalEnded(p) })
	return t.log(&Entry{Time: t.now, Verdict: VerdictOwner, App: p.App, Action: string(p.State) + ": " + p.Action, Approval: p.ID, By: p.By})
}

func onlyPending(all []Approval) []Approval {
	return slices.DeleteFunc(slices.Clone(all), func(p Approval) bool { return p.State != Pending })
}

// announce follows a new approval. The picture is taken outside the transaction, which
// other processes wait for, and before anyone is told to come and look.
func (g *Guard) announce(p Approval, picture func() []byte) {
	if picture != nil {
		if jpeg := picture(); len(jpeg) > 0 {
			if err := config.WriteFile(g.pictureFile(p.ID), jpeg, 0o600); err != nil {
				slog.Warn("cannot keep the picture for an approval", "error", err)
			}
		}
	}
	if g.observer != nil {
		g.observer.ApprovalAsked(p)
	}
	g.expireInTime()
}

// expireInTime wakes when the oldest pending approval runs out, so that its picture goes
// and its alert closes even if the agent never calls again. It also clears away a picture
// whose approval was answered while it was being taken, or whose process died.
func (g *Guard) expireInTime() {
	pictures, _ := os.ReadDir(g.pictureDir())
	pending, err := g.Pending(context.Background())
	if err != nil {
		return
	}
	for _, file := range pictures {
		// The name may also be that of another process's write in progress.
		if !slices.ContainsFunc(pending, func(p Approval) bool { return strings.Contains(file.Name(), p.ID) }) {
			_ = os.Remove(filepath.Join(g.pictureDir(), file.Name()))
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.expiry != nil {
		g.expiry.Stop()
	}
	if len(pending) > 0 && g.db != nil {
		g.expiry = time.AfterFunc(pending[0].Expires.Sub(g.now()), g.expireInTime)
	}
}

// Pictures are files because a deleted row lingers in SQLite's free pages.
func (g *Guard) pictureDir() string { return filepath.Join(g.home.StateDir, "pictures") }

func (g *Guard) pictureFile(id string) string { return filepath.Join(g.pictureDir(), id+".jpg") }

func (g *Guard) approvals(ctx context.Context) (all []Approval, err error) {
	err = g.update(ctx, func(t *transaction) (err error) {
		all, err = t.approvals()
		return err
	})
	return all, err
}

// Pending gives the approvals that wait for the owner, oldest first.
func (g *Guard) Pending(ctx context.Context) ([]Approval, error) {
	all, err := g.approvals(ctx)
	return onlyPending(all), err
}

// Approved reports whether an unused approval waits for exactly this action.
func (g *Guard) Approved(ctx context.Context, a Action) bool {
	all, err := g.approvals(ctx)
	fingerprint := a.Fingerprint()
	return err == nil && slices.ContainsFunc(all, func(p Approval) bool { return p.State == Approved && p.fingerprint == fingerprint })
}

// Picture gives the JPEG of a pending approval's target, or the not_found refusal.
func (g *Guard) Picture(ctx context.Context, id string) ([]byte, error) {
	pending, err := g.Pending(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(pending, func(p Approval) bool { return p.ID == id }) {
		if jpeg, err := os.ReadFile(g.pictureFile(id)); err == nil {
			return jpeg, nil
		}
	}
	return nil, refusal.New(refusal.NotFound, "approval %s has no picture, or is no longer pending", quote(id))
}

// Decide records the owner's answer; by says where it was given. The first answer stands:
// an approval that is no longer pending gives the not_found refusal.
func (g *Guard) Decide(ctx context.Context, id string, allow bool, by string) error {
	found := false
	err := g.update(ctx, func(t *transaction) error {
		all, err := t.approvals()
		i := slices.IndexFunc(all, func(p Approval) bool { return p.ID == id && p.State == Pending })
		if found = i >= 0; !found {
			return err
		}
		p := all[i]
		p.State, p.By, p.Expires = Denied, by, t.now.Add(answerTime)
		if allow {
			p.State = Approved
		}
		if err := t.exec(`UPDATE approvals SET state = ?, decided_by = ?, expires = ? WHERE id = ?`, p.State, by, p.Expires.UnixMilli(), id); err != nil {
			return err
		}
		return t.end(p)
	})
	if err == nil && !found {
		return NotPending(id)
	}
	return err
}

// NotPending is the refusal for an id that waits for no answer.
func NotPending(id string) error {
	return refusal.New(refusal.NotFound, "approval %s is not pending: it was answered, has expired or never existed. `deskhand approve` lists those that are", quote(id))
}
