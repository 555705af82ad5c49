package safety

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

// admit settles an action that no rule refuses outright: it gives nil or the refusal as its
// answer, and err if the state failed.
func (t *transaction) admit(a Action, v verdict, entry *Entry) (answer, err error) {
	if len(v.asks) == 0 && !v.terminal {
		return nil, nil
	}
	var own Approval
	var grant string
	if len(v.asks) > 0 {
		if own, grant, err = t.standing(a, v); err != nil {
			return nil, err
		}
	}
	all, err := t.approvals()
	if err != nil {
		return nil, err
	}
	pending := onlyPending(all)
	entry.Approval = own.ID
	switch {
	case own.State == Pending:
		return own.held(), nil
	case own.State == Denied:
		return refusal.New(refusal.ApprovalDenied, "the owner said no to %s. Do not retry or try another way; ask the user what to do instead", own.Action), t.forget(own)
	case v.terminal && len(pending) > 0:
		return refusal.New(refusal.AppNotAllowed, "terminals take no input while approval %s is pending. Wait for the user to answer it", pending[0].ID), nil
	case own.State == Approved:
		entry.Verdict, t.used = VerdictApproved, &own
		return nil, t.forget(own)
	case grant != "":
		entry.Verdict, entry.Grant = VerdictApproved, grant
		return nil, nil
	case len(v.asks) == 0:
		return nil, nil
	case len(pending) >= maxPending:
		return refusal.New(refusal.ApprovalDenied, "%d approvals are already pending. Wait for the user to answer them", len(pending)), nil
	}
	own, err = t.ask(a, v)
	entry.Approval = own.ID
	return own.held(), err
}

// standing gives this session's approval for exactly this action, and its grant for it, where it has
// them. It withdraws the questions that the action makes out of date.
func (t *transaction) standing(a Action, v verdict) (own Approval, grant string, err error) {
	if err := t.attend(); err != nil {
		return own, "", err
	}
	all, err := t.approvals()
	if err != nil {
		return own, "", err
	}
	if grant, err = t.grantFor(a, v); err != nil {
		return own, "", err
	}
	now := t.guard.identify(a)
	for _, p := range all {
		same := p.fingerprint == now.fingerprint
		// An answer is kept when its control only looks alike, so that two such cannot undo each other's.
		outdated := p.State != Denied && p.control == now.control || p.State == Pending && p.look == now.look
		if same && (p.State != Pending || grant == "") {
			own = p
		} else if outdated {
			if err := t.withdraw(p); err != nil {
				return own, "", err
			}
		}
	}
	return own, grant, nil
}

// identify gives an approval that has only the keys by which this session's action is found again.
func (g *Guard) identify(a Action) Approval {
	key := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %d %d %q %q", g.session, a.App.PID, a.App.Window, a.App.Name, parts)))
	}
	target := a.target()
	p := Approval{Session: g.session, fingerprint: key(a.Fingerprint()), look: key(target.Role, target.Name, a.Context.Row.Text)}
	switch {
	case a.TakesCommands():
		// A terminal has one input line, however the command gets there.
		p.look = key("command")
		p.control = p.look
	case target.ID == "":
		p.look = key(string(a.Verb), a.Chord, a.Detail, target.Name)
		p.control = p.look
	default:
		p.control = key(target.ID)
	}
	return p
}

func (t *transaction) ask(a Action, v verdict) (Approval, error) {
	var id [4]byte
	_, _ = rand.Read(id[:]) // never fails
	p := t.guard.identify(a)
	p.ID, p.State, p.Asked, p.Expires = hex.EncodeToString(id[:]), Pending, t.now, t.now.Add(askingTime)
	p.App, p.Action, p.Reason = secret.Mask(a.App.Name), a.describe(), secret.Mask(v.asks[0].reason)
	p.Agent, p.Headline = t.guard.AgentOf(t.ctx), headline(a, p.Reason)
	p.setDetails(detailsOf(a, v))
	if err := t.guard.saveDetails(p); err != nil {
		return p, err
	}
	t.asked = &p
	return p, t.insert(p)
}
