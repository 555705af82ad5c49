package attention

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/control"
)

// Alert is one call for the owner. It is also the webhook's body.
type Alert struct {
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	Level   Level     `json:"level"`
	Action  Action    `json:"action"`
	Reasons []Reason  `json:"reasons"`
	Items   []string  `json:"items"`
	// Agent is who it is about. A digest names its agents in Text.
	Agent agent.Identity `json:"agent,omitzero"`
	// URL leads to the agent's desktop in the console, or else to the item there.
	URL   string `json:"url,omitempty"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Sink is a way to reach the owner.
type Sink interface {
	Name() string
	// Reachable reports whether this process can try at all. If not, the alert is left for another.
	Reachable() bool
	// Send gives a receipt if the alert can be withdrawn. It is tried again only if the error
	// wraps ErrNotSent.
	Send(ctx context.Context, alert Alert) (receipt string, err error)
}

// withdrawer is a sink that can take an alert off the screen.
type withdrawer interface {
	Withdraw(ctx context.Context, receipt string) error
}

// ErrNotSent marks a failure after which the owner has certainly not seen the alert.
var ErrNotSent = errors.New("not sent")

func notSent(err error) error { return fmt.Errorf("%w: %w", ErrNotSent, err) }

func configuredSinks(home config.Home, settings config.Attention) (sinks []Sink) {
	if settings.DesktopNotifications {
		sinks = append(sinks, desktop{getenv: os.Getenv, home: home})
	}
	if settings.WebhookURL != "" {
		sinks = append(sinks, webhook{url: settings.WebhookURL})
	}
	return sinks
}

// desktop shows alerts on the desktop that this process was started from, whichever one the
// agent works on. Each system has its own methods.
type desktop struct {
	getenv func(string) string
	home   config.Home
}

// body adds the command that tells more. It may hold a path, so it is neither stored nor posted.
func (d desktop) body(alert Alert) string {
	command := "inbox"
	if len(alert.Items) == 1 {
		command += " explain " + alert.Items[0]
	}
	return strings.TrimSpace(alert.Text + "\n" + d.home.Command(command) + "\n" + alert.URL)
}

func (desktop) Name() string { return "desktop" }

// CheckDesktop says why a desktop notification from this process would not be shown, or gives nil.
func CheckDesktop(ctx context.Context) error { return desktop{getenv: os.Getenv}.check(ctx) }

func (r *record) alert(now time.Time, private bool) Alert {
	lead := r.Lead
	if private {
		lead.Tool, lead.Message = "", ""
	}
	title := "%s: worth a look"
	switch r.Level {
	case C1:
		title = "%s: for your information"
	case C3:
		title = "%s needs you"
	}
	return Alert{
		ID: fmt.Sprintf("%s.%d", r.ID, r.Alerts), At: now, Level: r.Level, Action: r.Action, Reasons: r.Reasons, Items: []string{r.ID},
		Agent: r.Who(), Title: fmt.Sprintf(title, r.Who()),
		Text: lead.Summary(),
	}
}

// addressed adds the way to the console, as it is when the alert goes out.
func (a Alert) addressed(home config.Home) Alert {
	if a.URL = control.ConsoleLink(home, "inbox"); a.Action != Digest && len(a.Items) == 1 {
		a.URL = link(home, a.Agent, a.Items[0])
	}
	a.Agent.Folder = "" // whoever guessed a path could check it against this
	return a
}

// link leads to an agent's desktop in the console, or to its item if no running server is its own.
func link(home config.Home, who agent.Identity, item string) string {
	running, _ := control.List(home) // the item will do
	id := control.ServerOf(who, running)
	if slices.ContainsFunc(running, func(r control.Registration) bool { return r.ID == id }) {
		return control.ConsoleLink(home, "live/"+id)
	}
	return control.ConsoleLink(home, "inbox/"+item)
}

func digestOf(held []*record, now time.Time) Alert {
	alert := Alert{ID: fmt.Sprintf("digest.%d", now.Unix()), At: now, Action: Digest, Title: fmt.Sprintf("deskhand: %d held back", len(held))}
	var reasons, topics, lines []string
	for _, r := range held {
		alert.Level, alert.Items = max(alert.Level, r.Level), lastOf(append(alert.Items, r.ID), maxTracked)
		reasons = append(reasons, string(r.Reason))
		topics = append(topics, fmt.Sprintf("%s (%s)", strings.ToLower(strings.ReplaceAll(string(r.Reason), "_", " ")), r.Who()))
	}
	slices.Sort(reasons)
	for _, reason := range distinct(reasons) {
		alert.Reasons = append(alert.Reasons, Reason(reason))
	}
	slices.Sort(topics)
	for _, topic := range lastOf(distinct(topics), maxTracked) {
		lines = append(lines, fmt.Sprintf("%d × %s", count(topics, topic), topic))
	}
	alert.Text = strings.Join(lines, "\n")
	return alert
}
