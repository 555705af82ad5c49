package hook

import (
	"encoding/json"
	"time"

	"deskhand/attention"
	"deskhand/internal/agent"
)

// Note is what the supervisor and the tool roster learn from an event: never its text.
type Note struct {
	attention.Event
	// OnCall says that the host is holding up a tool call until the hook ends.
	OnCall bool `json:"-"`
}

// kinds are the events that mean one thing whatever they carry.
var kinds = map[string]attention.Kind{
	sessionStart:         attention.SessionStarted,
	"sessionend":         attention.SessionEnded,
	userPromptSubmit:     attention.TurnStarted,
	"beforesubmitprompt": attention.TurnStarted,
	preToolUse:           attention.ToolStarted,
	postToolUse:          attention.ToolSucceeded,
	postToolUseFailure:   attention.ToolFailed,
	"permissionrequest":  attention.ApprovalAsked,
	"permissiondenied":   attention.ToolFailed,
	"elicitation":        attention.QuestionAsked,
	"elicitationresult":  attention.QuestionAnswered,
	"precompact":         attention.Compacted,
	subagentStart:        attention.SubagentStarted,
	"subagentstop":       attention.SubagentEnded,
	"stop":               attention.TurnCompleted,
	"stopfailure":        attention.TurnFailed,
	"interrupt":          attention.TurnAborted,
}

// notifications leaves out those for elicitation, which do not say whose it is; the events do.
var notifications = map[string]attention.Kind{
	"permission_prompt": attention.ApprovalAsked,
	"agent_needs_input": attention.QuestionAsked,
	// It comes a minute after every reply, and is no reason to call anyone.
	"idle_prompt": attention.Idle,
}

func (in input) note(source attention.Source, denied bool) *Note {
	kind := in.kind()
	e := attention.Event{At: time.Now(), Kind: kinds[kind], Source: source, Session: in.Session, ID: in.Call, Tool: in.Tool}
	e.Agent = agent.In(string(source), in.Cwd)
	switch {
	case kind == "notification":
		e.Kind = notifications[in.Notification]
	case e.Kind == attention.QuestionAsked && in.Server == "deskhand":
		return nil // the server announces its own approvals
	case in.Interrupted, in.Status == "aborted", e.Kind == attention.TurnAborted:
		e.Kind, e.ByUser = attention.TurnAborted, true
	case e.Kind == attention.TurnCompleted && in.Status == "error":
		e.Kind = attention.TurnFailed
	case denied, e.Kind == attention.ToolSucceeded && failed(in.ToolResponse):
		e.Kind = attention.ToolFailed
	case e.Kind == attention.ToolSucceeded && len(in.ToolResponse) > 0:
		e.Fingerprint = attention.Fingerprint(in.ToolInput, in.ToolResponse)
	}
	switch {
	case e.Kind == "":
		return nil
	case e.Kind == attention.SubagentStarted, e.Kind == attention.SubagentEnded:
		e.ID = in.Agent
	case in.Agent != "":
		e.Session, e.Parent = in.Agent, in.Session
	}
	return &Note{e, kind == preToolUse || kind == postToolUse || kind == postToolUseFailure}
}

// failed reads an MCP result's error flag, since Codex has no event for a failure. It gives a
// command's output without its exit status, so there a failing command shows only as a repeat.
func failed(response json.RawMessage) bool {
	var result struct {
		IsError bool `json:"isError"`
	}
	_ = json.Unmarshal(response, &result) // most results have another shape
	return result.IsError
}
