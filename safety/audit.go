package safety

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

// MaxLog is how many records the audit log keeps: days of work, in a few megabytes.
const MaxLog = 10_000

// Verdict is what the guards made of an action.
type Verdict string

// The verdicts.
const (
	VerdictAllowed Verdict = "allowed"
	// VerdictApproved: it went ahead on the owner's approval.
	VerdictApproved Verdict = "approved"
	VerdictHeld     Verdict = "held"
	VerdictRefused  Verdict = "refused"
	// VerdictOwner marks what the owner did or let lapse: an answer, a stop, a resume.
	VerdictOwner Verdict = "owner"
)

// Entry is one record of the audit log. It never holds typed text, a command or a form's values.
type Entry struct {
	ID      int64     `json:"id"`
	Time    time.Time `json:"time"`
	Verdict Verdict   `json:"verdict"`
	Verb    Verb      `json:"verb,omitempty"`
	App     string    `json:"app,omitempty"`
	Window  uint64    `json:"window,omitempty"`
	// Action is one line, such as: click on button "OK".
	Action     string `json:"action"`
	TextLength int    `json:"textLength,omitempty"`
	Unverified bool   `json:"unverified,omitempty"`
	// Code is why it was refused, or how its delivery failed.
	Code refusal.Code `json:"code,omitempty"`
	// Done: its delivery was seen to end. Changed: the window then differed.
	Done     bool   `json:"done"`
	Changed  bool   `json:"changed"`
	Approval string `json:"approval,omitempty"`
	// Grant is the grant that let it go ahead without a question.
	Grant string `json:"grant,omitempty"`
	By    string `json:"by,omitempty"`
	// Agent is whose action it was. A stop or a resume has none.
	Agent agent.Identity `json:"agent,omitzero"`
}

func (t *transaction) newEntry(a Action) Entry {
	return Entry{
		Time: t.now, Verdict: VerdictAllowed, Verb: a.Verb, App: secret.Mask(a.App.Name), Window: a.App.Window,
		Action: a.describe(), TextLength: a.TextLength, Unverified: a.Unverified, Agent: t.guard.AgentOf(t.ctx),
	}
}

func (e *Entry) refuse(why error) {
	e.Verdict, e.Code = VerdictRefused, refusal.From(why).Code
	if _, held := errors.AsType[*Held](why); held {
		e.Verdict = VerdictHeld
	}
}

// log adds an entry and gives it its ID, or rewrites one that has an ID.
func (t *transaction) log(e *Entry) error {
	noteRefusal(t.ctx, *e)
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if e.ID != 0 {
		return t.exec(`UPDATE log SET entry = ? WHERE id = ?`, text, e.ID)
	}
	result, err := t.tx.ExecContext(t.ctx, `INSERT INTO log (entry) VALUES (?)`, text)
	if err != nil {
		return err
	}
	if e.ID, err = result.LastInsertId(); err != nil || e.ID <= MaxLog {
		return err
	}
	return t.exec(`DELETE FROM log WHERE id <= ?`, e.ID-MaxLog)
}

// Record completes the audit record of a delivered action, even if its call was cancelled.
// A failure is only warned of: the action has happened, and Authorize will refuse the next.
func (g *Guard) Record(ctx context.Context, a Action, o Outcome) {
	err := g.update(context.WithoutCancel(ctx), func(t *transaction) error {
		entry := t.newEntry(a)
		if g.underway.fingerprint == a.Fingerprint() {
			entry, g.underway.fingerprint = g.underway.entry, ""
			if err := t.spend(g.underway.approval, o); err != nil {
				return err
			}
		}
		entry.Done, entry.Code, entry.Changed = true, o.Code, o.Changed
		t.tell(func(o Observer) { o.Acted(entry) })
		return t.log(&entry)
	})
	if err != nil {
		slog.Warn("cannot complete an audit record", "error", err)
	}
}

// note logs something that the owner did, which holds whether or not it can be logged.
func (g *Guard) note(ctx context.Context, action string, whose agent.Identity) {
	err := g.update(ctx, func(t *transaction) error {
		return t.log(&Entry{Time: t.now, Verdict: VerdictOwner, Action: action, Agent: whose})
	})
	if err != nil {
		slog.Warn("cannot write an audit record", "error", err)
	}
}

// Log gives the last limit records, oldest first.
func (g *Guard) Log(ctx context.Context, limit int) (entries []Entry, err error) {
	err = g.update(ctx, func(t *transaction) (err error) {
		entries, err = selectAll(t, func(rows *sql.Rows) (e Entry, err error) {
			var id int64
			var text []byte
			if err = rows.Scan(&id, &text); err == nil {
				err = json.Unmarshal(text, &e)
			}
			e.ID = id
			return e, err
		}, `SELECT id, entry FROM log ORDER BY id DESC LIMIT ?`, limit)
		return err
	})
	slices.Reverse(entries)
	return entries, err
}
