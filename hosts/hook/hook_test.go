package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/safety"
)

// rig is a hook with real state, and settings that the test can change.
type rig struct {
	Hook
	Queue
	settings config.Settings
}

func newRig(t testing.TB) *rig {
	home := config.HomeAt(t.TempDir())
	r := &rig{settings: config.Defaults()}
	r.settings.ToolGuard.DenyTools = []string{"Web*"}
	current := func() config.Settings { return r.settings }
	r.Queue = Queue{
		StateDir:   home.StateDir,
		Guard:      safety.New(home, current, safety.Options{}),
		Supervisor: attention.New(home, current, attention.Options{Sinks: func(config.Attention) []attention.Sink { return nil }}),
	}
	r.Hook = Hook{Source: attention.ClaudeCode, Open: func() (*safety.Guard, string, error) { return r.Guard, r.StateDir, nil }}
	t.Cleanup(func() { _, _ = r.Guard.Close(), r.Supervisor.Close() })
	return r
}

// send answers an event, queues its note, and gives what was printed.
func (r *rig) send(t *testing.T, event string) string {
	t.Helper()
	var out strings.Builder
	note, err := r.Answer(strings.NewReader(event), &out)
	if err == nil && note != nil {
		err = r.Add(note)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func event(name string, fields ...string) string {
	return `{"session_id":"s1","transcript_path":null,` + strings.Join(append(fields, `"hook_event_name":"`+name+`"}`), ",")
}

func call(name, tool string, fields ...string) string {
	return event(name, append(fields, `"tool_name":"`+tool+`","tool_input":{"command":"SECRET"}`)...)
}

const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"`

func TestVerdicts(t *testing.T) {
	r := newRig(t)
	ownFile, _ := json.Marshal(filepath.Join(r.StateDir, "stopped"))
	for name, c := range map[string]struct{ input, want string }{
		"allowed":            {call("PreToolUse", "Bash"), ""},
		"BOM and CRLF":       {"\ufeff" + call("PreToolUse", "Bash") + "\r\n", ""},
		"denied":             {call("PreToolUse", "WebFetch"), denial + "tool_denied: "},
		"in a subagent":      {call("PreToolUse", "WebFetch", `"agent_id":"a"`), denial + "tool_denied: "},
		"own file":           {event("PreToolUse", `"tool_name":"Write","tool_input":{"file_path":`+string(ownFile)+`}`), denial + "tool_denied: "},
		"VS Code":            {`{"hookEventName":"PreToolUse","tool_name":"WebFetch"}`, denial + "tool_denied: "},
		"Cursor":             {call("preToolUse", "WebFetch"), `{"permission":"deny","user_message":"tool_denied: `},
		"Cursor, a pass":     {call("preToolUse", "Shell"), `{}`},
		"Cursor, own file":   {`{"hook_event_name":"preToolUse","workspace_roots":[` + string(ownFile) + `],"tool_name":"Write","tool_input":{"file_path":"../stopped"}}`, `{"permission":"deny"`},
		"Cursor, a prompt":   {event("beforeSubmitPrompt"), `{"continue":true}`},
		"Cursor, a stop":     {event("stop"), `{}`},
		"empty":              {"", denial + "unavailable: "},
		"null":               {"null", denial + "unavailable: "},
		"cut short":          {call("PreToolUse", "Bash")[:60], denial + "unavailable: "},
		"two events":         {call("PreToolUse", "Bash") + call("PreToolUse", "WebFetch"), denial + "unavailable: "},
		"a garbled name":     {call("Pre Tool Use", "Bash"), denial + "unavailable: "},
		"no tool":            {event("PreToolUse"), denial + "unavailable: "},
		"wrong type":         {call("PreToolUse", "Bash", `"cwd":7`), denial + "unavailable: "},
		"too large":          {call("PreToolUse", "Bash") + strings.Repeat(" ", MaxInput), denial + "unavailable: "},
		"a broken Stop":      {event("Stop", `"cwd":7`), ""},
		"an unknown event":   {event("SomethingNew"), ""},
		"a result is let be": {call("PostToolUse", "WebFetch"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := r.send(t, c.input); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("got %q, want %q…", got, c.want)
			}
		})
	}
}

func TestCursorIsRefusedInItsOwnFormWhenTheEventIsUnreadable(t *testing.T) {
	r := newRig(t)
	r.Source = "cursor"
	if got := r.send(t, "{"); !strings.HasPrefix(got, `{"permission":"deny","user_message":"unavailable: `) {
		t.Errorf("got %q", got)
	}
}

func TestAGuardThatFailsDeniesCallsAndNothingElse(t *testing.T) {
	for cause, open := range map[string]func() (*safety.Guard, string, error){
		"line 3": func() (*safety.Guard, string, error) { return nil, "", errors.New("line 3") },
		"a bug":  func() (*safety.Guard, string, error) { panic("a bug") },
	} {
		r := newRig(t)
		r.Open = open
		if got := r.send(t, call("PreToolUse", "Read")); !strings.HasPrefix(got, denial) || !strings.Contains(got, cause) {
			t.Errorf("%s: a call got %q", cause, got)
		}
		if got := r.send(t, event("Stop")); got != "" {
			t.Errorf("%s: Stop got %q", cause, got)
		}
	}
}

func TestADenialThatCannotBePrintedIsAnError(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	if _, err := newRig(t).Answer(strings.NewReader(call("PreToolUse", "WebFetch")), closed); err == nil {
		t.Error("the call would have run")
	}
}

func TestTheModelHearsTheRuleAndItsLifting(t *testing.T) {
	r := newRig(t)
	other := strings.Replace(event("UserPromptSubmit"), "s1", "s2", 1)
	hears := func(input, want string) {
		t.Helper()
		if got := r.send(t, input); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
	hears(event("SessionStart"), "")
	r.settings.PythonOnly.Enabled = true
	hears(event("UserPromptSubmit"), `"hookEventName":"UserPromptSubmit","additionalContext":"Python-only mode is on. These tools`)
	hears(call("PreToolUse", "Read"), "")
	hears(call("PostToolUse", "Read"), "Python-only mode is on: no shell")
	hears(call("PreToolUse", "Bash", `"agent_id":"a"`), `"deny"`)
	hears(event("Stop"), "")

	r.settings.PythonOnly.Enabled = false
	hears(other, "")
	hears(call("PreToolUse", "Bash"), "")
	hears(call("PostToolUse", "Bash"), "switched it off")
	hears(call("PostToolUse", "Bash"), "")
	r.settings.PythonOnly = config.PythonOnly{Enabled: true}
	hears(call("PostToolUse", "Read", `"agent_id":"a"`), "emptied")
}

func TestEventsReachTheInbox(t *testing.T) {
	thrice := func(events ...string) []string { return slices.Repeat(events, 3) }
	notify := func(kind string) string { return event("Notification", `"notification_type":"`+kind+`"`) }
	var subagents []string
	for i := range 6 {
		subagents = append(subagents, event("SubagentStart", fmt.Sprintf(`"agent_id":"a%d"`, i)))
	}
	ask, answered := call("PreToolUse", "AskUserQuestion", `"tool_use_id":"q"`), call("PostToolUse", "AskUserQuestion", `"tool_use_id":"q"`)
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"a reply, then idle": {[]string{event("Stop", `"last_assistant_message":"SECRET"`), notify("idle_prompt")}, "C1 INBOX TASK_COMPLETED"},
		"a permission":       {[]string{call("PreToolUse", "Bash"), call("PermissionRequest", "Bash"), notify("permission_prompt")}, "C3 ESCALATE HUMAN_APPROVAL_REQUIRED"},
		"permission given":   {[]string{call("PermissionRequest", "Bash"), call("PostToolUse", "Bash")}, ""},
		"a question":         {[]string{ask, call("PermissionRequest", "AskUserQuestion")}, "C3 ESCALATE HUMAN_QUESTION_PENDING"},
		"an answer":          {[]string{ask, answered}, ""},
		"a server's form":    {[]string{event("Elicitation", `"mcp_server_name":"db"`)}, "C3 ESCALATE HUMAN_QUESTION_PENDING"},
		"our own form":       {[]string{event("Elicitation", `"mcp_server_name":"deskhand"`)}, ""},
		"failures":           {thrice(call("PostToolUseFailure", "Bash", `"error":"SECRET"`)), "C2 INTERRUPT TOOL_FAILURE_LOOP"},
		"failed results":     {thrice(call("PostToolUse", "mcp__db__get", `"tool_response":{"isError":true}`)), "C2 INTERRUPT TOOL_FAILURE_LOOP"},
		"denials":            {thrice(call("PreToolUse", "WebFetch")), "C2 INTERRUPT TOOL_FAILURE_LOOP"},
		"a rut":              {slices.Repeat([]string{call("PostToolUse", "Read", `"tool_response":"SECRET"`)}, 4), "C2 INTERRUPT NO_MEANINGFUL_PROGRESS"},
		"Esc":                {[]string{call("PostToolUseFailure", "Bash", `"is_interrupt":true`)}, "C1 INBOX TASK_ABORTED"},
		"Esc in Codex":       {[]string{event("Interrupt")}, "C1 INBOX TASK_ABORTED"},
		"an API error":       {[]string{event("StopFailure")}, "C2 INTERRUPT TASK_FAILED"},
		"an error in Cursor": {[]string{event("stop", `"status":"error"`)}, "C2 INTERRUPT TASK_FAILED"},
		"compaction":         {[]string{event("PreCompact"), event("PostCompact")}, "C1 INBOX COMPACTION_OCCURRED"},
		"subagents":          {subagents, "C1 INBOX SUBAGENT_PRESSURE"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.send(t, event("UserPromptSubmit", `"prompt":"SECRET"`))
			for _, e := range c.events {
				r.send(t, e)
			}
			checkNoSecret(t, r.StateDir)
			if err := r.Drain(t.Context()); err != nil {
				t.Fatal(err)
			}
			items, err := r.Supervisor.Inbox(t.Context(), attention.Filter{})
			var got []string
			for _, item := range items {
				got = append(got, fmt.Sprintf("%s %s %s", item.Level, item.Action, item.Reason))
			}
			if err != nil || strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
			checkNoSecret(t, r.StateDir)
		})
	}
}

func checkNoSecret(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); bytes.Contains(text, []byte("SECRET")) {
			t.Errorf("%s holds the agent's text", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestCalledToolsJoinTheRosterEvenAfterADrainRunsOutOfTime(t *testing.T) {
	r := newRig(t)
	for _, tool := range []string{"Read", "WebFetch", "Read"} {
		r.send(t, call("PreToolUse", tool))
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if r.Drain(ended) == nil {
		t.Fatal("a drain with no time succeeded")
	}
	if err := r.Drain(t.Context()); err != nil {
		t.Fatal(err)
	}
	roster, err := r.Guard.Roster(t.Context())
	if err != nil || len(roster) != 2 || roster[0].Name != "Read" || !roster[1].Denied {
		t.Errorf("got %+v, %v", roster, err)
	}
}

func TestOnlyAWholeCallOfAnAllowedToolPasses(t *testing.T) {
	r := newRig(t)
	rapid.Check(t, func(t *rapid.T) {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
		tool := pick("tool", "Read", "WebFetch", " WebSearch ", `\u0057ebFetch`)
		argument, _ := json.Marshal(rapid.String().Draw(t, "argument"))
		fields := rapid.Permutation([]string{
			pick("event", `"hook_event_name":"PreToolUse"`, `"hook_event_name":"preToolUse"`, `"hookEventName":"PreToolUse"`),
			`"tool_name":"` + tool + `"`,
			`"tool_input":{"tool_name":"Read","note":` + string(argument) + `}`,
			`"a_later_field":[null,{"hook_event_name":"Stop"}]`,
		}).Draw(t, "order")
		input := pick("start", "", "\ufeff", "\n ") + "{" + strings.Join(fields, pick("comma", ",", " ,\r\n\t")) + "}"
		whole := rapid.Bool().Draw(t, "whole")
		if !whole {
			input = input[:rapid.IntRange(0, len(input)-1).Draw(t, "cut")]
		}
		var out strings.Builder
		_, err := r.Answer(strings.NewReader(input), &out)
		if denied := strings.Contains(out.String(), `":"deny"`); err != nil || denied == (whole && tool == "Read") {
			t.Fatalf("%q got %q, %v", input, out.String(), err)
		}
	})
}

// FuzzAnswer checks that, with every tool denied, only an event that is plainly not a call escapes a denial.
func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{"", "[]", call("PreToolUse", "Bash"), call("preToolUse", "Shell"), call("PostToolUse", "Read"), event("Stop")} {
		f.Add([]byte(seed))
	}
	r := newRig(f)
	r.settings.ToolGuard.DenyTools = []string{"*"}
	f.Fuzz(func(t *testing.T, text []byte) {
		var out bytes.Buffer
		if _, err := r.Answer(bytes.NewReader(text), &out); err != nil {
			t.Fatal(err)
		}
		in, _ := read(bytes.NewReader(text))
		mustDeny := in.Event == "" || in.kind() == preToolUse
		denied := json.Valid(out.Bytes()) && bytes.Contains(out.Bytes(), []byte(`":"deny"`))
		if denied != mustDeny || !denied && out.Len() > 0 || bytes.Contains(out.Bytes(), []byte("it is refused: internal error")) {
			t.Errorf("%q got %q", text, out.Bytes())
		}
	})
}
