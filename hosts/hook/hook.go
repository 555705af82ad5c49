// Package hook answers one hook event of Claude Code or Codex, and of the hosts that copy their protocol.
package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

// MaxInput is far above the arguments of any tool call, and above any result with its images.
const MaxInput = 32 << 20

// The events that get an answer. Names are compared in lower case, since Cursor's start with a small letter.
const (
	sessionStart       = "sessionstart"
	subagentStart      = "subagentstart"
	userPromptSubmit   = "userpromptsubmit"
	preToolUse         = "pretooluse"
	postToolUse        = "posttooluse"
	postToolUseFailure = "posttoolusefailure"
)

// input is an event, as far as deskhand needs it. The prompt is not read at all.
type input struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Agent   string `json:"agent_id"`
	Cwd     string `json:"cwd"`

	Tool         string          `json:"tool_name"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
	Call         string          `json:"tool_use_id"`
	Interrupted  bool            `json:"is_interrupt"`
	Notification string          `json:"notification_type"`
	Server       string          `json:"mcp_server_name"`

	// VS Code's spellings.
	CamelEvent   string `json:"hookEventName"`
	CamelSession string `json:"sessionId"`
	// Cursor's.
	Conversation string   `json:"conversation_id"`
	Status       string   `json:"status"`
	Roots        []string `json:"workspace_roots"`
}

func (in input) kind() string { return strings.ToLower(in.Event) }

// cursor reports whether the answer has to be in Cursor's own form.
func (in input) cursor() bool { return in.Event != "" && in.Event[0] >= 'a' }

// read gives as much of the event as could be read, even with an error.
func read(stdin io.Reader) (in input, err error) {
	text, err := io.ReadAll(io.LimitReader(stdin, MaxInput+1))
	if err != nil {
		return in, err
	}
	if len(text) > MaxInput {
		return in, fmt.Errorf("the hook's input is over %d MiB", MaxInput>>20)
	}
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &in)
	in.Event, in.Session = cmp.Or(in.Event, in.CamelEvent), cmp.Or(in.Conversation, in.Session, in.CamelSession)
	in.Event, in.Tool = strings.TrimSpace(in.Event), strings.TrimSpace(in.Tool)
	if in.Cwd == "" && len(in.Roots) > 0 {
		in.Cwd = in.Roots[0]
	}
	switch {
	case err != nil:
		return in, fmt.Errorf("the hook's input is not one JSON event: %w", err)
	case in.Event == "":
		return in, errors.New("the hook's input has no hook_event_name")
	case in.Tool != "" && kinds[in.kind()] == "" && in.kind() != "notification":
		return input{}, fmt.Errorf("%.40q is not a hook event that deskhand knows", in.Event)
	case in.kind() == preToolUse && in.Tool == "":
		return in, errors.New("the hook's input has no tool_name")
	}
	return in, nil
}

// Hook answers for one host.
type Hook struct {
	Source attention.Source
	// Open gives the guard and the state folder. It runs inside the hook, so that its failure denies.
	Open func() (guard *safety.Guard, stateDir string, err error)
}

// Answer reads an event and prints the answer, if it needs one. The note is for Queue, and nil
// if there is nothing to note. An error means that a denial could not be printed.
func (h Hook) Answer(stdin io.Reader, stdout io.Writer) (*Note, error) {
	in, out, note := h.decide(stdin)
	var err error
	switch {
	case in.cursor(), in.Event == "" && h.Source == "cursor":
		err = out.writeForCursor(stdout, in)
	case out != answer{}:
		err = out.write(stdout, in)
	}
	if err != nil && out.denial != "" {
		return note, errors.New(out.denial)
	}
	return note, nil
}

func (h Hook) decide(stdin io.Reader) (in input, out answer, note *Note) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if err == nil {
			return
		}
		slog.Warn("hook", "error", err)
		// An event with no name may have been a tool call.
		if in.Event == "" || in.kind() == preToolUse {
			home, _ := config.FindHome() // without it, the command names none
			out = answer{denial: refusal.New(refusal.Unavailable,
				"deskhand cannot judge this call, so it is refused: %v. Tell the user, who can run `%s`", err, home.Command("doctor")).Error()}
		}
	}()
	if in, err = read(stdin); err != nil {
		return in, out, nil
	}
	guard, stateDir, err := h.Open()
	if err != nil {
		return in, out, nil
	}
	if in.kind() == preToolUse {
		if refused := guard.CheckHostCall(in.Tool, in.ToolInput, in.Cwd); refused != nil {
			out.denial = refusal.From(refused).Error()
		}
	}
	out.context = teach(stateDir, in, guard.Rules(), out.denial != "")
	return in, out, in.note(h.Source, out.denial != "")
}

// answer holds a denial, or words for the model.
type answer struct{ denial, context string }

// writeForCursor always prints an object, since Cursor can take silence for a failed hook and block the call.
// It never allows, which could stand for the user's own approval.
func (a answer) writeForCursor(stdout io.Writer, in input) error {
	permission := ""
	if a.denial != "" {
		permission = "deny"
	}
	return json.NewEncoder(stdout).Encode(struct {
		Permission string `json:"permission,omitempty"`
		Continue   bool   `json:"continue,omitempty"`
		ToUser     string `json:"user_message,omitempty"`
		ToAgent    string `json:"agent_message,omitempty"`
		Context    string `json:"additional_context,omitempty"`
	}{permission, in.kind() == "beforesubmitprompt", a.denial, a.denial, a.context})
}

// write never allows: in Claude Code that would skip the user's own permission prompt.
func (a answer) write(stdout io.Writer, in input) error {
	decision := ""
	// Codex takes a field that it does not know for a failed hook, and then runs the tool.
	type specific struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	}
	if a.denial != "" {
		in.Event, decision = "PreToolUse", "deny"
	}
	return json.NewEncoder(stdout).Encode(struct {
		Output specific `json:"hookSpecificOutput"`
	}{specific{in.Event, decision, a.denial, a.context}})
}
