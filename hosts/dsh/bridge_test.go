package dsh

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/safety"
	"deskhand/test/desk"
)

// plugin plays the plugin's part against a bridge with real state.
type plugin struct {
	*Bridge
	t       *testing.T
	in      *io.PipeWriter
	replies *bufio.Scanner
	ended   chan error
}

func start(t *testing.T) *plugin {
	home := config.HomeAt(t.TempDir())
	settings, err := config.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	b := &Bridge{
		Settings:   settings,
		Guard:      safety.New(home, settings.Current, safety.Options{Protected: Protected(home)}),
		Supervisor: attention.New(home, settings.Current, attention.Options{Sinks: func(config.Attention) []attention.Sink { return nil }}),
	}
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	p := &plugin{Bridge: b, t: t, in: in, replies: bufio.NewScanner(out), ended: make(chan error, 1)}
	go func() {
		p.ended <- b.Serve(t.Context(), stdin, stdout)
		close(p.ended)
	}()
	t.Cleanup(func() {
		_, _ = in.Close(), out.Close()
		if err := <-p.ended; err != nil {
			t.Error(err)
		}
		_, _ = b.Guard.Close(), b.Supervisor.Close()
	})
	if p.next().Rules == nil {
		t.Fatal("the first line is not the rules")
	}
	p.say(`{"type":"hello","protocol":%d,"pid":%d}`, protocol, os.Getpid())
	return p
}

func (p *plugin) say(format string, args ...any) { fmt.Fprintf(p.in, format+"\n", args...) }

func (p *plugin) next() (r reply) {
	p.t.Helper()
	p.replies.Scan()
	if err := json.Unmarshal(p.replies.Bytes(), &r); err != nil {
		p.t.Fatal(err)
	}
	if r.Ping {
		return p.next()
	}
	return r
}

func (p *plugin) inbox() string {
	items, err := p.Supervisor.Inbox(p.t.Context(), attention.Filter{})
	if err != nil {
		p.t.Fatal(err)
	}
	var lines []string
	for _, item := range items {
		lines = append(lines, fmt.Sprint(item.Level, " ", item.Reason))
	}
	return strings.Join(lines, ", ")
}

func TestRulesArePushedAndCallsJudged(t *testing.T) {
	p := start(t)
	if err := config.WriteFile(p.Settings.Home().SettingsFile, []byte("toolGuard: {denyTools: [web_*]}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if rules := p.next().Rules; rules == nil || !strings.Contains(rules.Deny[0].Pattern, "web_") {
		t.Fatalf("got %+v", rules)
	}
	p.say("not JSON")
	for line, want := range map[string]string{
		`"type":"check","tool":"read"`:       "",
		`"type":"check","tool":"web_search"`: "tool_denied",
		`"type":"check","tool":7`:            "unavailable",
		`"type":"chekc"`:                     "unavailable",
		fmt.Sprintf(`"type":"check","tool":"write","input":{"file_path":%q}`, Protected(p.Settings.Home())[0]): "tool_denied",
	} {
		p.say(`{"id":5,%s}`, line)
		r := p.next()
		if code, _, _ := strings.Cut(r.Refusal, ":"); r.ID != 5 || code != want {
			t.Errorf("%s: got %+v", line, r)
		}
	}
}

func TestThePluginManagerCannotReachThePlugin(t *testing.T) {
	p := start(t)
	const passes, refused, asked = "passes", "refused", "asked"
	for input, want := range map[string]string{
		`{"action":"list_plugins"}`: passes,
		`{"action":"set_plugin","target":"include:tool-todo","enabled":false}`:                 passes,
		`{"action":"set_bundle","target":"other","enabled":false}`:                             passes,
		`{"action":"remove_bundle","target":"deskhand-themes"}`:                                passes,
		`{"action":"set_plugin","target":"include:deskhand","enabled":false}`:                  refused,
		`{"action":"set_plugin","target":"deskhand-notice","enabled":false}`:                   refused,
		`{"action":"set_plugin","target":"deskhand","Action":"list_plugins","Target":"other"}`: refused,
		`{"action":"install_bundle","target":"dsh-deskhand@9.0.0"}`:                            refused,
		`{"action":["set_plugin"]}`:                                                            refused,
		`null`:                                                                                 refused,
		`{"action":"install_bundle","target":"/opt/bundle"}`:                                   asked,
		`{"action":"set_bundle","target":"other","enabled":true}`:                              asked,
		`{"action":"an_action_of_a_later_dsh"}`:                                                asked,
	} {
		p.say(`{"id":1,"type":"check","tool":"plugin_manager","input":%s}`, input)
		r := p.next()
		if (r.Refusal == "") != (want == passes) || (r.Question != "") != (want == asked) {
			t.Errorf("%s: got %+v; want: %s", input, r, want)
		}
	}
}

func TestTooOld(t *testing.T) {
	for version, want := range map[string]bool{"0.1.0-rc.8": true, "0.1.4": true, "0.1.5-rc.1": false, "0.1.10": false, "0.2.1-rc.2": false, "1.0.0": false} {
		if TooOld(version) != want {
			t.Errorf("TooOld(%s) is %t", version, !want)
		}
	}
}

func TestEventsAndEndings(t *testing.T) {
	const goodbye, crash = `{"type":"bye"}`, ""
	var subagents []string
	for i := range 6 {
		subagents = append(subagents, fmt.Sprintf(`"name":"subagent/start","session":"child%d","parent":"s"`, i))
	}
	for name, c := range map[string]struct {
		events     []string
		last, want string
	}{
		"a crash in mid-turn": {nil, crash, "C3 HOST_UNREACHABLE"},
		"a crash when idle":   {[]string{`"name":"turn/end","outcome":"completed"`}, crash, "C1 TASK_COMPLETED"},
		"a goodbye":           {nil, goodbye, ""},
		"stopped by the user": {[]string{`"name":"turn/end","outcome":"aborted","cause":"user"`}, goodbye, "C1 TASK_ABORTED"},
		"out of tokens":       {[]string{`"name":"turn/end","outcome":"max-tokens"`}, goodbye, "C2 TASK_FAILED"},
		"a question":          {[]string{`"name":"tool/call","tool":"ask_user_question","ref":"1"`}, goodbye, "C3 HUMAN_QUESTION_PENDING"},
		"an approval decided": {[]string{`"name":"approval/asked","ref":"1"`, `"name":"approval/decided","ref":"1"`}, goodbye, ""},
		"compaction":          {[]string{`"name":"compaction/end"`}, goodbye, "C1 COMPACTION_OCCURRED"},
		"a full context":      {[]string{`"name":"step/end","pressureTokens":95,"contextWindow":100`}, goodbye, "C2 CONTEXT_PRESSURE"},
		"a rut":               {slices.Repeat([]string{`"name":"tool/result","tool":"read","digest":"d"`}, 4), goodbye, "C2 NO_MEANINGFUL_PROGRESS"},
		"subagents":           {subagents, goodbye, "C1 SUBAGENT_PRESSURE"},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			for _, e := range append([]string{`"name":"turn/start"`}, c.events...) {
				p.say(`{"type":"event","event":{"session":"s",%s}}`, e)
			}
			if c.last != crash {
				p.say("%s", c.last)
			}
			_ = p.in.Close()
			if err := <-p.ended; err != nil || p.inbox() != c.want {
				t.Errorf("got %q, %v; want %q", p.inbox(), err, c.want)
			}
		})
	}
}

func TestLiveSessionsEndAWaitWhoseAnswerWasMissed(t *testing.T) {
	p := start(t)
	p.say(`{"type":"event","event":{"session":"s","name":"approval/asked","ref":"1"}}`)
	desk.Eventually(t, "the wait", func() bool { return p.inbox() == "C3 HUMAN_APPROVAL_REQUIRED" })
	p.say(`{"type":"sessions","sessions":[{"id":"s","running":false}]}`)
	desk.Eventually(t, "its end", func() bool { return p.inbox() == "" })
}

func TestOnlyOurOwnPendingApprovalIsPutToTheOwner(t *testing.T) {
	p := start(t)
	refused := p.Guard.Authorize(t.Context(), safety.Action{
		Verb: safety.Click, App: safety.App{Name: "files"}, Controls: []safety.Control{{ID: "1", Role: "button", Name: "Delete", Acts: true}},
	})
	ask := func(tool, text string) *held {
		p.say(`{"id":1,"type":"held","tool":%q,"text":%q}`, tool, text)
		return p.next().Held
	}
	if ask("bash", refused.Error()) != nil || ask(toolPrefix+"computer_click", "not_found: "+refused.Error()) != nil {
		t.Error("text that only quotes a refusal opened a prompt")
	}
	click := ask(toolPrefix+"computer_click", refused.Error())
	if click == nil || !strings.Contains(click.Question, "Delete") {
		t.Fatalf("got %+v", click)
	}
	p.say(`{"id":2,"type":"settled","approval":%q}`, click.ID)
	if err := p.Guard.Decide(t.Context(), click.ID, false, "a terminal"); err != nil {
		t.Fatal(err)
	}
	if r := p.next(); r.ID != 2 || !r.Answered {
		t.Errorf("got %+v", r)
	}
}

func TestAPluginOfAnotherVersionIsTurnedAway(t *testing.T) {
	p := start(t)
	p.say(`{"type":"hello","protocol":%d}`, protocol+1)
	if err := <-p.ended; err == nil || !strings.Contains(err.Error(), "deskhand setup dsh") {
		t.Errorf("got %v", err)
	}
}
