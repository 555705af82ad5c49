package safety

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// Scope is how far the owner's yes goes.
type Scope string

// The scopes.
const (
	// Once covers the one action.
	Once Scope = "once"
	// ForSession also grants its kind, where it happens, until the session ends.
	ForSession Scope = "session"
)

// Check refuses a scope that is not one. The empty one stands for Once.
func (s Scope) Check() error {
	if s != "" && s != Once && s != ForSession {
		return refusal.New(refusal.InvalidArgument, "the scope is %s; it must be once or session", quote(string(s)))
	}
	return nil
}

// Allows refuses a scope that this approval cannot be given.
func (p Approval) Allows(scope Scope) error {
	if scope == ForSession && p.Offer == nil {
		return refusal.New(refusal.InvalidArgument, "approval %s can be given only once: paying, showing a secret and what cannot be checked are asked about each time. It still waits; answer it with the scope once", p.ID)
	}
	return nil
}

// Permit is some kinds of action in one place: on a site, or else in an app, outside any site.
type Permit struct {
	Kinds []config.Kind `json:"kinds"`
	// Site is an origin.
	Site string `json:"site,omitempty"`
	App  string `json:"app,omitempty"`
}

func (p Permit) String() string {
	if p.Site != "" {
		return joinKinds(p.Kinds, " and ") + " on " + quote(p.Site)
	}
	return joinKinds(p.Kinds, " and ") + " in " + quote(p.App)
}

func joinKinds(kinds []config.Kind, separator string) string {
	words := make([]string, len(kinds))
	for i, kind := range kinds {
		words[i] = string(kind)
	}
	return strings.Join(words, separator)
}

// Grant is a permit that the owner gave to one session. It has the ID of the approval that it answered.
type Grant struct {
	ID string `json:"id"`
	Permit
	Session string         `json:"session"`
	Agent   agent.Identity `json:"agent,omitzero"`
	Given   time.Time      `json:"given"`
	By      string         `json:"by"`
}

// offerFor gives the permit that would cover an action. There is none for paying or a secret, for
// a doubt that has no kind, or where the target or the place is not known.
func offerFor(a Action, v verdict) *Permit {
	if slices.ContainsFunc(v.asks, func(f finding) bool { return f.kind == "" || f.kind == config.Pay || f.kind == config.Reveal }) {
		return nil
	}
	offer := Permit{Kinds: v.kinds()}
	// All that a terminal's input can reach is its shell, with or without a tree.
	unchecked := a.Unverified && !slices.Equal(offer.Kinds, []config.Kind{config.Run})
	origin, known := a.site()
	switch {
	case !known || unchecked || a.Into != nil:
		return nil
	case origin.Host != "":
		offer.Site = origin.String()
	case a.App.Name != "":
		offer.App = a.App.Name
	default:
		return nil
	}
	return &offer
}

// grantFor gives the id of a grant of this session that the action needs, if its grants cover all that it would be asked.
func (t *transaction) grantFor(a Action, v verdict) (id string, err error) {
	needed := offerFor(a, v)
	if needed == nil {
		return "", nil
	}
	grants, err := t.grants()
	for _, kind := range needed.Kinds {
		i := slices.IndexFunc(grants, func(g Grant) bool {
			return g.Session == t.guard.session && g.Site == needed.Site && g.App == needed.App && slices.Contains(g.Kinds, kind)
		})
		if i < 0 {
			return "", err
		}
		id = grants[i].ID
	}
	return id, err
}

func (t *transaction) grants() ([]Grant, error) {
	if err := t.sweep(); err != nil {
		return nil, err
	}
	return selectAll(t, func(rows *sql.Rows) (g Grant, err error) {
		var kinds, who string
		var given int64
		err = rows.Scan(&g.ID, &g.Session, &kinds, &g.Site, &g.App, &given, &g.By, &who)
		for kind := range strings.FieldsSeq(kinds) {
			g.Kinds = append(g.Kinds, config.Kind(kind))
		}
		g.Given, g.Agent = time.UnixMilli(given), decodeAgent(who)
		return g, err
	}, `SELECT id, session, kinds, site, app, given, given_by, agent FROM grants ORDER BY rowid`)
}

func (t *transaction) grant(p Approval) error {
	err := t.exec(`INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		p.ID, p.Session, joinKinds(p.Offer.Kinds, " "), p.Offer.Site, p.Offer.App, t.now.UnixMilli(), p.By, encodeAgent(p.Agent))
	if err != nil {
		return err
	}
	return t.log(&Entry{Time: t.now, Verdict: VerdictOwner, App: p.App, Action: "granted: " + p.Offer.String(), Grant: p.ID, By: p.By, Agent: p.Agent})
}

// Grants gives the grants of every session that is still going, oldest first.
func (g *Guard) Grants(ctx context.Context) (grants []Grant, err error) {
	err = g.update(ctx, func(t *transaction) (err error) {
		grants, err = t.grants()
		return err
	})
	return grants, err
}

// Revoke ends a grant, and the approval that came with it if that is still unused.
func (g *Guard) Revoke(ctx context.Context, id, by string) error {
	found := false
	err := g.update(ctx, func(t *transaction) error {
		grants, err := t.grants()
		i := slices.IndexFunc(grants, func(g Grant) bool { return g.ID == id })
		if found = i >= 0; !found {
			return err
		}
		if err := t.exec(`DELETE FROM grants WHERE id = ?`, id); err != nil {
			return err
		}
		if err := t.forget(Approval{ID: id}); err != nil {
			return err
		}
		return t.log(&Entry{Time: t.now, Verdict: VerdictOwner, App: grants[i].App, Action: "revoked: " + grants[i].String(), Grant: id, By: by, Agent: grants[i].Agent})
	})
	if err == nil && !found {
		return refusal.New(refusal.NotFound, "there is no grant %s: it was revoked, or its session has ended. `%s` lists those in force", quote(id), g.home.Command("grants"))
	}
	return err
}
