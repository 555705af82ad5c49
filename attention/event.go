// Package attention decides, from facts and with no model, whether the owner should look now.
// It never stops, restarts, approves or runs anything for the agent.
//
// An Event updates a session (session.go), which may yield a Signal. Judge gives the signal a
// level and the policy gives it an action; those three steps are pure. The inbox then dedupes
// and bundles it (inbox.go), and the ledger gets each alert out once (ledger.go).
package attention

import (
	"slices"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
)

// Kind is what happened.
type Kind string

// The kinds of event.
const (
	SessionStarted Kind = "session_started"
	SessionEnded   Kind = "session_ended"
	TurnStarted    Kind = "turn_started"
	TurnCompleted  Kind = "turn_completed"
	TurnFailed     Kind = "turn_failed"
	TurnAborted    Kind = "turn_aborted"
	// Idle says that no turn is running. It makes no item.
	Idle Kind = "idle"
	// Progress is any other sign of life.
	Progress         Kind = "progress"
	ToolStarted      Kind = "tool_started"
	ToolSucceeded    Kind = "tool_succeeded"
	ToolFailed       Kind = "tool_failed"
	ApprovalAsked    Kind = "approval_asked"
	ApprovalEnded    Kind = "approval_ended"
	QuestionAsked    Kind = "question_asked"
	QuestionAnswered Kind = "question_answered"
	// SubagentStarted and SubagentEnded belong to the parent's session; ID names the child.
	SubagentStarted Kind = "subagent_started"
	SubagentEnded   Kind = "subagent_ended"
	Compacted       Kind = "compacted"
	ContextUsed     Kind = "context_used"
	// DesktopActed is an action that deskhand delivered.
	DesktopActed Kind = "desktop_acted"
	// HostFailed and HostAnswered are the results of one probe of the host.
	HostFailed   Kind = "host_failed"
	HostAnswered Kind = "host_answered"
	// HostDied says that the host's process went without a goodbye.
	HostDied Kind = "host_died"
)

var kinds = []Kind{
	SessionStarted, SessionEnded, TurnStarted, TurnCompleted, TurnFailed, TurnAborted, Idle, Progress,
	ToolStarted, ToolSucceeded, ToolFailed, ApprovalAsked, ApprovalEnded, QuestionAsked, QuestionAnswered,
	SubagentStarted, SubagentEnded, Compacted, ContextUsed, DesktopActed, HostFailed, HostAnswered, HostDied,
}

// Source is the program that an event is about.
type Source string

// The sources that deskhand knows. Any other short name is kept as it is.
const (
	Deskhand   Source = "deskhand"
	ClaudeCode Source = "claude-code"
	Codex      Source = "codex"
	DSH        Source = "dsh"
)

// Event is one fact about an agent. Its ids and fingerprint are hashed before they are stored.
type Event struct {
	// At is when it happened. Zero means now.
	At     time.Time `json:"at,omitzero"`
	Kind   Kind      `json:"kind"`
	Source Source    `json:"source,omitempty"`
	// Session is the host's id for the session, and Parent for the one that started it.
	Session string `json:"session,omitempty"`
	Parent  string `json:"parent,omitempty"`
	// Agent is who it is about. Its host, if not given, is the source.
	Agent agent.Identity `json:"agent,omitzero"`
	// PID is the host's process. Give it only when certain: its death in mid-turn is an outage.
	PID int `json:"pid,omitempty"`
	// ID names the call, approval, question or subagent.
	ID   string `json:"id,omitempty"`
	Tool string `json:"tool,omitempty"`
	// Fingerprint is equal for the same call with the same result.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Authority is how the fact is known. Empty means Runtime.
	Authority Authority `json:"authority,omitempty"`
	// Viewing says that the owner is looking at the session.
	Viewing bool `json:"viewing,omitempty"`
	// ByUser says that the owner aborted the turn.
	ByUser bool `json:"byUser,omitempty"`
	// CheckFailed says that a completed turn failed one of the host's checks.
	CheckFailed bool `json:"checkFailed,omitempty"`
	// NonBlocking says that the agent carries on without the answer.
	NonBlocking bool `json:"nonBlocking,omitempty"`
	// Unchanged says that a desktop action changed nothing.
	Unchanged bool `json:"unchanged,omitempty"`
	// Percent is how much of the context window is in use.
	Percent int `json:"percent,omitempty"`
	// Message is what an agent asks of its owner, in words that it wrote for them.
	Message string `json:"message,omitempty"`
	// Until is when a wait lapses by itself.
	Until time.Time `json:"until,omitzero"`
}

// LiveSession is a session that a host has now.
type LiveSession struct {
	ID      string `json:"id"`
	Parent  string `json:"parent,omitempty"`
	Running bool   `json:"running,omitempty"`
}

// Fingerprint sums up a call's input and result without keeping either.
func Fingerprint(input, result []byte) string { return ref(string(input), string(result)) }

func (e Event) check() error {
	if err := oneOf("kind", e.Kind, kinds); err != nil || e.Authority == "" {
		return err
	}
	return oneOf("authority", e.Authority, authorities)
}

func oneOf[T ~string](name string, value T, allowed []T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, a := range allowed {
		names[i] = string(a)
	}
	return refusal.New(refusal.InvalidArgument, "unknown %s %.40q; the nearest is %q, of %v",
		name, value, spelling.Nearest(string(value), names), names)
}
