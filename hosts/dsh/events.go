package dsh

import (
	"deskhand/attention"
	"deskhand/internal/agent"
)

// event is one of dsh's, cut down by the plugin to names, ids, counts and hashes.
type event struct {
	Name    string `json:"name"`
	Session string `json:"session"`
	Parent  string `json:"parent"`
	Cwd     string `json:"cwd"`
	Tool    string `json:"tool"`
	Ref     string `json:"ref"` // the call or the approval
	Failed  bool   `json:"failed"`
	Digest  string `json:"digest"`
	// Outcome is how a turn ended, and Cause who aborted it or the code of its error.
	Outcome        string  `json:"outcome"`
	Cause          string  `json:"cause"`
	PressureTokens float64 `json:"pressureTokens"`
	ContextWindow  float64 `json:"contextWindow"`
}

// facts says what an event means to the supervisor.
func (e event) facts(pid int) []attention.Event {
	fact := attention.Event{Source: attention.DSH, PID: pid, Session: e.Session, Parent: e.Parent, Tool: e.Tool, ID: e.Ref}
	fact.Agent = agent.In(string(attention.DSH), e.Cwd)
	as := func(kind attention.Kind) []attention.Event {
		fact.Kind = kind
		return []attention.Event{fact}
	}
	switch e.Name {
	case "turn/start":
		return as(attention.TurnStarted)
	case "turn/end":
		fact.ByUser = e.Cause == "user" || e.Cause == "disposed" // disposed: dsh was shut down
		if e.Cause == "CONTEXT_WINDOW_EXCEEDED" {
			fact.Percent = 100
			return append(as(attention.ContextUsed), as(attention.TurnFailed)...)
		}
		return as(e.ending())
	case "agent/assistant-stream":
		return as(attention.Progress)
	case "step/end":
		if e.ContextWindow > 0 {
			fact.Percent = int(100 * e.PressureTokens / e.ContextWindow)
			return as(attention.ContextUsed)
		}
	case "tool/call":
		return as(attention.ToolStarted)
	case "tool/result":
		if e.Failed {
			return as(attention.ToolFailed)
		}
		fact.Fingerprint = e.Digest
		return as(attention.ToolSucceeded)
	case "approval/asked":
		return as(attention.ApprovalAsked)
	case "approval/decided":
		return as(attention.ApprovalEnded)
	case "compaction/end":
		if !e.Failed {
			return as(attention.Compacted)
		}
	case "subagent/start", "subagent/end":
		fact.Session, fact.Parent, fact.ID = e.Parent, "", e.Session
		if e.Name == "subagent/start" {
			return as(attention.SubagentStarted)
		}
		return as(attention.SubagentEnded)
	case "session/disposed":
		return as(attention.SessionEnded)
	}
	return nil
}

func (e event) ending() attention.Kind {
	switch {
	case e.Outcome == "completed":
		return attention.TurnCompleted
	case e.Outcome == "error", e.Outcome == "max-tokens":
		return attention.TurnFailed
	case e.Cause == "parent":
		return attention.Idle // stopping a subagent is the agent's own business
	}
	return attention.TurnAborted
}
