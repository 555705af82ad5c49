package attention

import (
	"strings"
	"testing"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/control"
)

func in(folder string, e Event) Event {
	e.Source, e.Session, e.Agent = ClaudeCode, folder, agent.In("claude-code", "/home/someone/"+folder)
	return e
}

func TestAlertsNameTheirAgentsAndLeadToThem(t *testing.T) {
	r := newRig(t, func(a *config.Attention) { a.MaxInterruptsPerHour = 0 })
	server := get(control.Register(r.home, agent.In("claude-code", "/home/someone/shop"), nil))
	defer server.Close()
	r.must(control.RememberConsolePort(r.home, 7700))
	moved := in("blog", Event{Kind: ApprovalAsked})
	moved.Agent = agent.In("claude-code", "/home/someone/blog/drafts")
	click := Event{Kind: ToolFailed, Tool: "mcp__deskhand__computer_click"}
	r.play(in("shop", Event{Kind: ApprovalAsked}), in("blog", Event{Kind: SessionStarted}), moved,
		times(3, in("one", click), in("two", click)), pass(61*time.Minute))

	var got []string
	for _, alert := range r.alerts {
		got = append(got, alert.Title+" "+alert.URL+alert.Agent.Folder)
	}
	want := "claude-code · shop needs you http://127.0.0.1:7700/#live/" + get(control.List(r.home))[0].ID +
		"\nclaude-code · blog needs you http://127.0.0.1:7700/#inbox/2\ndeskhand: 2 held back http://127.0.0.1:7700/#inbox"
	if strings.Join(got, "\n") != want {
		t.Fatalf("got %q", got)
	}
	if digest := r.alerts[2].Text; digest != "1 × tool failure loop (claude-code · one)\n1 × tool failure loop (claude-code · two)" {
		t.Errorf("the digest says %q", digest)
	}
}

func TestReopenEndsAMuteThatAnEarlierItemBegan(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	loop, works := times(3, Event{Kind: ToolFailed, Tool: "bash"}), Event{Kind: ToolSucceeded, Tool: "bash"}
	r.play(loop)
	get(r.Mute(ctx, "1", Owner))
	r.play(works, loop)
	get(r.Reopen(ctx, "2"))
	r.play(works, loop)
	if last := r.all()[2]; last.Status != Open || last.Action != Interrupt {
		t.Errorf("got %+v", last)
	}
}

func TestReopenUndoesAnAcknowledgementWhileItsCauseLasts(t *testing.T) {
	for want, meanwhile := range map[ItemStatus][]Event{
		Seen:         {{Kind: Progress}},
		Acknowledged: {{Kind: ApprovalEnded, ID: "1"}, {Kind: SessionEnded}, {Kind: TurnStarted}},
	} {
		for _, event := range meanwhile {
			r := newRig(t, nil)
			r.play(Event{Kind: ApprovalAsked, ID: "1"})
			get(r.Acknowledge(t.Context(), "1", Owner))
			r.play(event, pass(time.Minute))
			if got := get(r.Reopen(t.Context(), "1")).Status; got != want {
				t.Errorf("after %s it is %s, want %s", event.Kind, got, want)
			}
		}
	}
}

func TestADryRunGivesWhatTheRealEventGets(t *testing.T) {
	subagents := do(func(r *rig) {
		for _, id := range "abcdef" {
			r.play(Event{Kind: SubagentStarted, ID: string(id)})
		}
	})
	for reason, event := range map[Reason]step{
		HumanApprovalRequired: Event{Kind: ApprovalAsked}, HumanQuestionPending: Event{Kind: QuestionAsked},
		HostUnreachable: times(2, Event{Kind: HostFailed}), ToolFailureLoop: times(3, Event{Kind: ToolFailed, Tool: "bash"}),
		SubagentPressure: subagents, TaskCompleted: Event{Kind: TurnCompleted}, TaskFailed: Event{Kind: TurnFailed},
	} {
		r := newRig(t, func(a *config.Attention) { a.QuietHours.Enabled, a.QuietHours.End = true, "22:00" })
		dry := get(r.DryRun(t.Context(), Signal{Reason: reason}, r.Settings())).Current
		r.play(event)
		if item := r.all()[0]; item.Reason != reason || item.Level != dry.Level || item.Action != dry.Action {
			t.Errorf("%s: the dry run gave %+v, and the event %+v", reason, dry, item)
		}
	}
}

func TestANoteLosesOnlyKeysAndPaths(t *testing.T) {
	for _, note := range []string{
		"failed 3/3 and/or timed out", "成功/失败都提醒了，3/3次", "yes / no, on 2026/01/05 after /compact", "重试/timeout", "I/O, read/write/edit",
		"HUMAN_APPROVAL_REQUIRED for mcp__deskhand__computer_click", "the token is missing", "1.5/2.0 MB/s",
	} {
		if got := cleanNote(note); got != note {
			t.Errorf("%q became %q", note, got)
		}
	}
	for note, want := range map[string]string{
		"见/home/张三/计划.txt，很好":                        "见[removed]，很好",
		`in C:\Users\ada and ~/notes or src/main.go`: "in [removed] and [removed] or [removed]",
		"see https://a.example/?k=1 /文档/计划":          "see [removed] [removed]",
		"密码：hunter2，别用":                              "[removed]，别用",
		"used Zm9vYmFy/YmF6cXV4K2Zvbw here":          "used [removed] here",
	} {
		if got := cleanNote(note); got != want {
			t.Errorf("%q became %q, want %q", note, got, want)
		}
	}
}
