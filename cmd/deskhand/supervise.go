package main

import (
	"crypto/rand"
	"os"
	"os/exec"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

// newSupervisor makes the supervisor of any command. One that ends quickly, such as a hook,
// leaves its alerts to a courier.
func newSupervisor(home config.Home, settings func() config.Settings) *attention.Supervisor {
	return attention.New(home, settings, attention.Options{Courier: startCourier})
}

func startCourier() error { return startDetached("inbox", "deliver") }

// startDetached runs a deskhand command with none of this process's streams, since a host
// waits until a hook's pipes close, and outside its process group, which a host may kill.
func startDetached(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, args...)
	child.SysProcAttr = detachedProcess()
	if err := child.Start(); err != nil {
		return err
	}
	go func() { _ = child.Wait() }() // the state has the result
	return nil
}

// guardEvents tells the supervisor what deskhand's own guard sees.
type guardEvents struct {
	supervisor *attention.Supervisor
	// session keeps this server's run of actions apart from another's.
	session string
}

func guardObserver(supervisor *attention.Supervisor) safety.Observer {
	return guardEvents{supervisor: supervisor, session: rand.Text()}
}

// approvalEvent is in the approval's session and not in this process's, because any process may answer it.
func approvalEvent(kind attention.Kind, p safety.Approval) attention.Event {
	return attention.Event{Kind: kind, Source: attention.Deskhand, Session: p.Session, Agent: p.Agent, ID: p.ID, Until: p.Expires}
}

func (g guardEvents) ApprovalAsked(p safety.Approval) {
	g.supervisor.Post(approvalEvent(attention.ApprovalAsked, p))
}

func (g guardEvents) ApprovalEnded(p safety.Approval) {
	g.supervisor.Post(approvalEvent(attention.ApprovalEnded, p))
}

func (g guardEvents) Acted(entry safety.Entry) {
	event := attention.Event{Kind: attention.DesktopActed, Source: attention.Deskhand, Session: g.session, Agent: entry.Agent, Tool: string(entry.Verb)}
	unseen := entry.Verb == safety.Hover || entry.Verb == safety.ReadClipboard || entry.Verb == safety.WriteClipboard
	switch {
	case entry.Verdict == safety.VerdictHeld, entry.Verdict == safety.VerdictOwner, entry.Code == refusal.Stopped:
		// The owner has been called for these, or caused them.
		return
	case entry.Code != "":
		event.Kind = attention.ToolFailed
	case unseen && !entry.Changed:
		event.Kind = attention.ToolSucceeded
	default:
		event.Unchanged = !entry.Changed
	}
	g.supervisor.Post(event)
}
