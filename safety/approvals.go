package safety

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"os"
	"slices"
	"time"

	"deskhand/internal/agent"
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
	// Withdrawn: its session ended, or what it asked about has changed.
	Withdrawn ApprovalState = "withdrawn"
)

// Approval is a question to the owner about one action on one target.
type Approval struct {
	ID      string         `json:"id"`
	State   ApprovalState  `json:"state"`
	App     string         `json:"app"`
	Session string         `json:"session"`
	Agent   agent.Identity `json:"agent,omitzero"`
	// Action and Reason are the parts of Headline. Question is that and the Details, on one line.
	Action   string `json:"action"`
	Reason   string `json:"reason"`
	Headline string `json:"headline"`
	Question string `json:"question"`
	// Details are kept only while it is pending.
	Details
	Asked   time.Time `json:"asked"`
	Expires time.Time `json:"expires"`
	// By says where the answer was given.
	By string `json:"by,omitempty"`

	fingerprint string
	// control is the same for any question about one control. look is the same for controls that
	// look alike, as one does after its page was drawn anew.
	control, look string
}

// Held is the error for an action that waits for the owner. It unwraps to the
// approval_required refusal. The same action held again has the same ID.
type Held struct {
	ID, Question string
	// Prompt and Offer are the approval's, for a host that puts it to the owner.
	Prompt string
	Offer  *Permit
	home   config.Home
}

func (p Approval) held() *Held {
	return &Held{ID: p.ID, Question: p.Question, Prompt: p.Prompt(), Offer: p.Offer}
}

func (h *Held) Error() string { return h.Unwrap().Error() }

func (h *Held) Unwrap() error {
	return refusal.New(refusal.ApprovalRequired, "id=%s. %s It was not done. Ask the user to run `%s` or to answer in the console, then repeat this same call. Do not try another way", h.ID, h.Question, h.home.Command("approve "+h.ID))
}

const approvalColumns = `id, fingerprint, state, app, action, reason, question, asked, expires, decided_by, session, control, look, agent`

func (t *transaction) insert(p Approval) error {
	return t.exec(`INSERT OR IGNORE INTO approvals (`+approvalColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		p.ID, p.fingerprint, p.State, p.App, p.Action, p.Reason, p.Headline, p.Asked.UnixMilli(), p.Expires.UnixMilli(), p.By, p.Session, p.control, p.look, encodeAgent(p.Agent))
}

func (t *transaction) selectApprovals(where string, args ...any) ([]Approval, error) {
	return selectAll(t, func(rows *sql.Rows) (p Approval, err error) {
		var asked, expires int64
		var who string
		err = rows.Scan(&p.ID, &p.fingerprint, &p.State, &p.App, &p.Action, &p.Reason, &p.Headline, &asked, &expires, &p.By, &p.Session, &p.control, &p.look, &who)
		p.Agent = decodeAgent(who)
		p.Asked, p.Expires, p.Question = time.UnixMilli(asked), time.UnixMilli(expires), p.Headline
		if p.State == Pending {
			p.setDetails(t.guard.loadDetails(p.ID))
		}
		return p, err
	}, `SELECT `+approvalColumns+` FROM approvals `+where+` ORDER BY rowid`, args...)
}

// withdraw takes back a question, or a yes that was never used.
func (t *transaction) withdraw(p Approval) error {
	if err := t.forget(p); err != nil || p.State == Denied {
		return err
	}
	wasPending := p.State == Pending
	if p.State, p.By = Withdrawn, ""; wasPending {
		return t.end(p)
	}
	return t.logState(p)
}

func (t *transaction) forget(p Approval) error {
	return t.exec(`DELETE FROM approvals WHERE id = ?`, p.ID)
}

// approvals gives those that have not expired and whose session goes on, oldest first, and ends the rest.
func (t *transaction) approvals() ([]Approval, error) {
	if err := t.sweep(); err != nil {
		return nil, err
	}
	all, err := t.selectApprovals("")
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
	return t.logState(p)
}

func (t *transaction) logState(p Approval) error {
	return t.log(&Entry{Time: t.now, Verdict: VerdictOwner, App: p.App, Action: string(p.State) + ": " + p.Action, Approval: p.ID, By: p.By, Agent: p.Agent})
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

// expireInTime wakes when the oldest pending approval runs out, so that its details go
// and its alert closes even if the agent never calls again.
func (g *Guard) expireInTime() {
	pending, err := g.Pending(context.Background())
	if err != nil {
		return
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

// Pending gives the approvals that wait for the owner, oldest first.
func (g *Guard) Pending(ctx context.Context) (pending []Approval, err error) {
	err = g.update(ctx, func(t *transaction) error {
		all, err := t.approvals()
		if pending = onlyPending(all); err == nil {
			t.removeStrayFiles(pending)
		}
		return err
	})
	return pending, err
}

// Approved reports whether this session has an unused approval for exactly this action, or a grant that covers it.
func (g *Guard) Approved(ctx context.Context, a Action) (approved bool) {
	v, fingerprint := g.policy().judge(a), g.identify(a).fingerprint
	err := g.update(ctx, func(t *transaction) error {
		all, err := t.approvals()
		if err != nil {
			return err
		}
		grant, err := t.grantFor(a, v)
		approved = grant != "" || slices.ContainsFunc(all, func(p Approval) bool { return p.State == Approved && p.fingerprint == fingerprint })
		return err
	})
	return err == nil && approved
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
	return g.Answer(ctx, id, allow, Once, by)
}

// Answer is Decide with a scope; the empty one is Once. A scope that the approval cannot have
// gives the invalid_argument refusal, and leaves it pending.
func (g *Guard) Answer(ctx context.Context, id string, allow bool, scope Scope, by string) error {
	if err := scope.Check(); err != nil {
		return err
	}
	var refused error
	err := g.update(ctx, func(t *transaction) error {
		all, err := t.approvals()
		i := slices.IndexFunc(all, func(p Approval) bool { return p.ID == id && p.State == Pending })
		if i < 0 {
			refused = g.NotPending(id)
			return err
		}
		p := all[i]
		if allow && scope == ForSession && p.Offer == nil {
			refused = p.Allows(scope)
			return nil
		}
		p.State, p.By, p.Expires = Denied, by, t.now.Add(answerTime)
		if allow {
			p.State = Approved
		}
		if err := t.exec(`UPDATE approvals SET state = ?, decided_by = ?, expires = ? WHERE id = ?`, p.State, by, p.Expires.UnixMilli(), id); err != nil {
			return err
		}
		if err := t.end(p); err != nil || !allow || scope != ForSession {
			return err
		}
		return t.grant(p)
	})
	return cmp.Or(err, refused)
}

// NotPending is the refusal for an id that waits for no answer.
func (g *Guard) NotPending(id string) error {
	return refusal.New(refusal.NotFound, "approval %s is not pending: it was answered or withdrawn, has expired or never existed. `%s` lists those that are", quote(id), g.home.Command("approve"))
}
