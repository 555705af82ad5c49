package attention

import (
	"cmp"
	"fmt"
	"time"

	"deskhand/internal/agent"
)

// ItemStatus is where an item is in its life.
type ItemStatus string

// The statuses. The last three are closed.
const (
	Open         ItemStatus = "open"
	Seen         ItemStatus = "seen"
	Snoozed      ItemStatus = "snoozed"
	Muted        ItemStatus = "muted"
	Acknowledged ItemStatus = "acknowledged"
	Recovered    ItemStatus = "recovered"
	Expired      ItemStatus = "expired"
)

func (s ItemStatus) closed() bool { return s == Acknowledged || s == Recovered || s == Expired }
func (s ItemStatus) shown() bool  { return s == Open || s == Seen }

// Actor is who acts on an item.
type Actor string

// The actors.
const (
	Owner Actor = "owner"
	Model Actor = "model"
)

// Item is one decision for the owner: a signal, or a bundle of signals with one root.
type Item struct {
	ID     string `json:"id"`
	Level  Level  `json:"level"`
	Action Action `json:"action"`
	// Reason is the one with the highest level, and Reasons are all of them.
	Reason  Reason         `json:"reason"`
	Reasons []Reason       `json:"reasons"`
	Summary string         `json:"summary"`
	Status  ItemStatus     `json:"status"`
	Source  Source         `json:"source"`
	Agent   agent.Identity `json:"agent,omitzero"`
	// Session is a hashed reference.
	Session  string     `json:"session"`
	Count    int        `json:"count"`
	Evidence []Evidence `json:"evidence"`
	// Alerts counts the times that this item has called the owner.
	Alerts       int       `json:"alerts"`
	CreatedAt    time.Time `json:"createdAt"`
	UpdatedAt    time.Time `json:"updatedAt"`
	OpenedAt     time.Time `json:"openedAt,omitzero"`
	SnoozedUntil time.Time `json:"snoozedUntil,omitzero"`
	MutedUntil   time.Time `json:"mutedUntil,omitzero"`
	Feedback     *Feedback `json:"feedback,omitempty"`
}

// Who names the item's agent. Where its host is not known, the source stands for it.
func (item Item) Who() agent.Identity {
	item.Agent.Host = cmp.Or(item.Agent.Host, string(item.Source))
	return item.Agent
}

// Evidence is one fact behind an item.
type Evidence struct {
	At        time.Time `json:"at"`
	Reason    Reason    `json:"reason"`
	Authority Authority `json:"authority"`
	Tool      string    `json:"tool,omitempty"`
	Message   string    `json:"message,omitempty"`
	Count     int       `json:"count,omitempty"`
	IdleMs    int       `json:"idleMs,omitempty"`
}

// Feedback says whether an item was worth the look.
type Feedback struct {
	Useful bool   `json:"useful"`
	Note   string `json:"note,omitempty"`
	By     Actor  `json:"by"`
}

// record is an item with what only the supervisor needs.
type record struct {
	Item
	Decision Decision `json:"decision"`
	// Lead is the evidence that set the level.
	Lead   Evidence `json:"lead"`
	Handle string   `json:"handle,omitempty"`
	// Causes are what keeps the item open; it closes with the last of them.
	Causes []string `json:"causes,omitempty"`
	// HeldAt is when it began to wait for a digest.
	HeldAt time.Time `json:"heldAt,omitzero"`
	// ExpiresAt is set once its session has gone.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// due is when the item next changes by itself, or zero.
func (r *record) due() time.Time {
	switch {
	case r.Status.closed():
		return time.Time{}
	case !r.ExpiresAt.IsZero():
		return r.ExpiresAt
	case r.Status == Snoozed:
		return r.SnoozedUntil
	case r.Status == Muted:
		return r.MutedUntil
	}
	return time.Time{}
}

// keepRank orders eviction from a full inbox, lowest first.
func (r *record) keepRank() int {
	switch {
	case r.Status.closed():
		return 0
	case r.Level == C3:
		return 4
	case r.Status == Snoozed:
		return 3
	case r.Level == C2:
		return 2
	}
	return 1
}

// Summary says the evidence in one sentence.
func (e Evidence) Summary() string {
	tool := e.Tool
	if tool == "" {
		tool = "a tool"
	}
	switch e.Reason {
	case HumanApprovalRequired:
		if e.Tool == "" {
			return "The agent is waiting for your approval."
		}
		return fmt.Sprintf("The agent is waiting for your approval to use %s.", tool)
	case HumanQuestionPending:
		if e.Message != "" {
			return fmt.Sprintf("The agent asks: %q", e.Message)
		}
		return "The agent has asked you a question."
	case HostUnreachable:
		return "The agent's host has stopped answering."
	case HostStallRecovered:
		return "Work has resumed."
	case HostSuspectedStall:
		return fmt.Sprintf("The turn has shown no sign of life for %d min.", e.IdleMs/60000)
	case ToolFailureLoop:
		return fmt.Sprintf("Calls to %s have failed %d times in a row.", tool, e.Count)
	case NoMeaningfulProgress:
		return fmt.Sprintf("The agent has used %s %d times and nothing has changed.", tool, e.Count)
	case SubagentPressure:
		return fmt.Sprintf("%d subagents are running at once.", e.Count)
	case CompactionOccurred:
		return "The conversation was compacted."
	case ContextPressure:
		return "The agent is running out of context."
	case CompletionSuspicious:
		return "The turn ended with an approval unanswered or a check failing."
	case TaskFailed:
		return "The turn ended in an error."
	case TaskAborted:
		return "The turn was aborted."
	default:
		return "The agent has finished its turn."
	}
}
