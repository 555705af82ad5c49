package console

import (
	"context"
	"net/http"
	"slices"

	"deskhand/attention"
	"deskhand/internal/control"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

const (
	// shownActions is a few minutes of work. `deskhand log` has the rest.
	shownActions = 60
	// shownItems is more than anyone scrolls through, and the open ones come first.
	shownItems = 200
)

// state is all that the page shows without being asked.
type state struct {
	Stopped   bool             `json:"stopped"`
	Servers   []control.Info   `json:"servers"`
	Approvals []approval       `json:"approvals"`
	Grants    []safety.Grant   `json:"grants"`
	Actions   []safety.Entry   `json:"actions"`
	Inbox     []attention.Item `json:"inbox"`
	Level     attention.Level  `json:"level"`
	Open      int              `json:"open"`
	Commands  commands         `json:"commands"`
	// Revision changes with the settings file.
	Revision        string `json:"revision"`
	SettingsProblem string `json:"settingsProblem,omitempty"`
	// Problems are why parts of the above are missing.
	Problems []string `json:"problems"`
}

// commands are those that the page advises, spelt for this home.
type commands struct {
	Stop    string `json:"stop"`
	Console string `json:"console"`
	Inbox   string `json:"inbox"`
	Setup   string `json:"setup"`
}

type approval struct {
	safety.Approval
	// HasPicture turns true a moment after the approval appears.
	HasPicture bool `json:"hasPicture"`
}

// state gives what it can: one damaged database must not take Stop away from the owner.
func (c *Console) state(ctx context.Context) state {
	s := state{
		Stopped: refusal.Is(c.Guard.Stopped(ctx), refusal.Stopped),
		Servers: []control.Info{}, Approvals: []approval{}, Problems: []string{},
	}
	home := c.Settings.Home()
	s.Commands = commands{Stop: home.Command("stop"), Console: home.Command("console"), Inbox: home.Command("inbox"), Setup: home.Command("setup claude-code")}
	note := func(err error) {
		if err != nil {
			s.Problems = append(s.Problems, refusal.From(err).Message)
		}
	}
	_, s.Revision = c.Settings.Revised()
	if problem := c.Settings.Problem(); problem != nil {
		s.SettingsProblem = problem.Error()
	}

	servers, err := control.List(home)
	note(err)
	for _, server := range servers {
		s.Servers = append(s.Servers, server.Info)
	}

	pending, err := c.Guard.Pending(ctx)
	note(err)
	for _, p := range pending {
		_, err := c.Guard.Picture(ctx, p.ID)
		s.Approvals = append(s.Approvals, approval{Approval: p, HasPicture: err == nil})
	}

	grants, err := c.Guard.Grants(ctx)
	note(err)
	s.Grants = orEmpty(grants)

	actions, err := c.Guard.Log(ctx, shownActions)
	note(err)
	slices.Reverse(actions)
	s.Actions = orEmpty(actions)

	items, err := c.Supervisor.Inbox(ctx, attention.Filter{Limit: shownItems, All: true})
	note(err)
	s.Inbox = orEmpty(items)
	for i, item := range s.Inbox {
		who := item.Who()
		who.Server = control.ServerOf(who, servers)
		s.Inbox[i].Agent = who
	}

	status, err := c.Supervisor.Status(ctx)
	note(err)
	s.Level, s.Open = max(status.Level, attention.C0), status.Open

	s.Problems = slices.Compact(s.Problems)
	return s
}

// orEmpty makes a list that is [] in JSON, never null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

type health struct {
	OK       bool     `json:"ok"`
	Version  string   `json:"version"`
	Problems []string `json:"problems"`
}

func (c *Console) health(w http.ResponseWriter, r *http.Request) {
	s := c.state(r.Context())
	if s.SettingsProblem != "" {
		s.Problems = append(s.Problems, s.SettingsProblem)
	}
	h, status := health{OK: len(s.Problems) == 0, Version: c.Version, Problems: s.Problems}, http.StatusOK
	if !h.OK {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, h)
}
