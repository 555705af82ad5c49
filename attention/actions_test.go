package attention

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

func TestTheModelCannotSilenceTheOwnersBusiness(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	r.play(approval, Event{Kind: QuestionAsked, Session: "b", NonBlocking: true}, times(2, Event{Kind: HostFailed}))
	for _, id := range []string{"1", "2", "3"} {
		_, acknowledged := r.Acknowledge(ctx, id, Model)
		_, snoozed := r.Snooze(ctx, id, 5, Model)
		_, muted := r.Mute(ctx, id, Model)
		for _, err := range []error{acknowledged, snoozed, muted} {
			if !refusal.Is(err, refusal.ToolDenied) {
				t.Errorf("item %s: %v", id, err)
			}
		}
		get(r.Feedback(ctx, id, false, "", Model))
		get(r.Jump(ctx, id, Model))
	}
	r.expect([]string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open", "HUMAN_QUESTION_PENDING C1 INBOX open", "HOST_UNREACHABLE C3 ESCALATE open"}, "ESCALATE:1 ESCALATE:3")

	get(r.Feedback(ctx, "1", true, "", Owner))
	if _, err := r.Feedback(ctx, "1", false, "", Model); !refusal.Is(err, refusal.ToolDenied) {
		t.Errorf("the model replaced the owner's rating: %v", err)
	}
	if item := get(r.Acknowledge(ctx, "1", Owner)); item.Status != Acknowledged {
		t.Errorf("the owner's acknowledgement left it %s", item.Status)
	}
}

func TestExplainAndDryRun(t *testing.T) {
	r, ctx := newRig(t, func(a *config.Attention) { a.MaxInterruptsPerHour = 1 }), t.Context()
	r.play(start, minutes(5), progress, failedTurn("b"))
	stall := get(r.Explain(ctx, "1"))
	if !slices.Equal(stall.Item.Reasons, []Reason{HostSuspectedStall, HostStallRecovered}) || stall.Authorities[Derived] != 1 ||
		!slices.Equal(stall.Deliveries, []Delivery{{Alert: "1.1", Sink: "replay", State: Sent, Attempts: 1}}) {
		t.Errorf("the stall: %+v", stall)
	}
	if held := get(r.Explain(ctx, "2")); held.SuppressedBy != "maxInterruptsPerHour" || held.Level != C2 || len(held.Deliveries) != 0 {
		t.Errorf("the failure: %+v", held)
	}

	before, candidate := get(r.Status(ctx)), r.Settings()
	candidate.MaxInterruptsPerHour = 2
	run := get(r.DryRun(ctx, Signal{Reason: TaskFailed, Authority: Runtime}, candidate))
	if run.Current.Action != Digest || run.Candidate.Action != Interrupt || !run.Changed {
		t.Errorf("dry run: %+v", run)
	}
	if after := get(r.Status(ctx)); after.Events != before.Events || after.Open != 1 || after.Indicator != "orange" || after.Budget.Used != 1 {
		t.Errorf("status: %+v", after)
	}
	if _, err := r.DryRun(ctx, Signal{Reason: "TASK_FAILD", Authority: Runtime}, candidate); err == nil || !strings.Contains(err.Error(), `nearest is "TASK_FAILED"`) {
		t.Errorf("a mistyped reason: %v", err)
	}
}

func TestEvictionOrder(t *testing.T) {
	r := newRig(t, func(a *config.Attention) { a.MaxInboxItems = 5 })
	r.play(approval, failedTurn("b"), snooze("2", Owner), failedTurn("c"), Event{Kind: TurnCompleted, Session: "d"},
		failedTurn("e"), Event{Kind: TurnStarted, Session: "e"})
	for i, evicted := range []string{"5", "4", "3", "2", "1"} {
		r.play(sleep(time.Second), Event{Kind: ApprovalAsked, Session: string(rune('v' + i))})
		if items := r.all(); len(items) != 5 || slices.ContainsFunc(items, func(item Item) bool { return item.ID == evicted }) {
			t.Fatalf("item %s should have gone: %+v", evicted, items)
		}
	}
}

func TestStateIsPrivate(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	const path, key = "/home/someone/plans.txt", "sk-abcdefghijklmnop"
	r.play(
		Event{Kind: ApprovalAsked, Source: Source(path), Session: path, Parent: key, ID: "call " + path, Tool: "cat " + path},
		times(4, Event{Kind: ToolSucceeded, Session: key, Tool: key, Fingerprint: "rm -rf " + path}),
		Event{Kind: TurnCompleted, Source: ClaudeCode, Session: "0b5f6a52-91c7-4d0e-8a55-3f1e2d7c9b10"},
		Event{Kind: ApprovalAsked, Source: Deskhand, ID: "12ab34cd"},
	)
	item := get(r.Feedback(ctx, "1", true, "good\x1b catch in "+path+" with "+key+"\npassword: hunter2 "+strings.Repeat("很", 300), Owner))
	if note := item.Feedback.Note; !strings.HasPrefix(note, "good catch in [removed] with [removed] [removed] 很") || len([]rune(note)) != maxNote {
		t.Errorf("note %q", note)
	}
	for id, want := range map[string]string{"2": "look at dsh", "3": "claude --resume 0b5f6a52-91c7-4d0e-8a55-3f1e2d7c9b10", "4": "deskhand approve 12ab34cd"} {
		if got := get(r.Jump(ctx, id, Owner)).Hint; got != want {
			t.Errorf("jump %s is %q, want %q", id, got, want)
		}
	}
	for _, file := range get(filepath.Glob(filepath.Join(r.dir, fileName+"*"))) {
		if runtime.GOOS == "windows" && !strings.HasSuffix(file, "-wal") {
			continue // SQLite's locks there forbid the read
		}
		for _, secret := range []string{"someone", key, "hunter2", "rm -rf"} {
			if bytes.Contains(get(os.ReadFile(file)), []byte(secret)) {
				t.Errorf("%s holds %q", file, secret)
			}
		}
		if mode := get(os.Stat(file)).Mode().Perm(); runtime.GOOS != "windows" && mode != 0o600 {
			t.Errorf("%s has mode %o", file, mode)
		}
	}
}

func TestOutcomes(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	r.play(failedTurn("b"), loop, Event{Kind: ToolSucceeded, Tool: "bash"})
	first := get(r.RecordOutcome(ctx, Outcome{ItemID: "1", Source: "real", TrialID: "t1", Snoozed: true, ReviewFlags: []string{"wrong-level"}}))
	if first.LatencyBucket != "not-opened" || first.Feedback != "unrated" || first.Reason != TaskFailed {
		t.Errorf("first receipt: %+v", first)
	}
	r.play(minutes(2))
	get(r.Feedback(ctx, "1", true, "", Owner))
	second := get(r.RecordOutcome(ctx, Outcome{ItemID: "1", Source: "real", TrialID: "t1", LaterOutcome: "failed"}))
	if !second.Snoozed || !second.Opened || second.LatencyBucket != "1-5m" || second.Feedback != "useful" || len(second.ReviewFlags) != 1 {
		t.Errorf("updated receipt: %+v", second)
	}
	r.play(minute)
	get(r.RecordOutcome(ctx, Outcome{ItemID: "2", Source: "controlled", TrialID: "t2", Feedback: "not-useful"}))

	for filter, want := range map[OutcomeFilter]int{
		{}: 2, {Limit: 1}: 1, {Source: "real"}: 1, {TrialID: "t2"}: 1, {Source: "real", TrialID: "t2"}: 0, {Since: r.now}: 1, {Before: r.now}: 1,
	} {
		if got := get(r.Outcomes(ctx, filter)); len(got) != want {
			t.Errorf("%+v gives %d, want %d", filter, len(got), want)
		}
	}
	if report := get(r.Report(ctx, OutcomeFilter{})); *report.UsefulRate != 0.5 || report.RecoveredBeforeOpen != 1 || report.By["laterOutcome"]["recovered"] != 1 {
		t.Errorf("report: %+v", report)
	}
	for _, bad := range []Outcome{
		{ItemID: "1", TrialID: "t"}, {ItemID: "1", Source: "real"}, {ItemID: "1", Source: "real", TrialID: "../t"},
		{ItemID: "1", Source: "real", TrialID: "t", ReviewFlags: []string{"odd"}}, {ItemID: "9", Source: "real", TrialID: "t"},
	} {
		if _, err := r.RecordOutcome(ctx, bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	if _, err := r.DeleteOutcomes(ctx, OutcomeFilter{Source: "real"}); !refusal.Is(err, refusal.InvalidArgument) {
		t.Errorf("deleting with no trial or date: %v", err)
	}
	for _, filter := range []OutcomeFilter{{Before: r.now}, {TrialID: "t2"}} {
		if deleted := get(r.DeleteOutcomes(ctx, filter)); deleted != 1 {
			t.Errorf("%+v deleted %d", filter, deleted)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for text, want := range map[string]string{
		"quietHours: {start: 10pm}":                    "such as 22:00",
		"quietHours: {timeZone: Mars/Olympus}":         "Asia/Shanghai",
		"webhookUrl: hooks.example.com/secret":         "https://",
		"suppressedReasons: [HUMAN_APPROVAL_REQUIRED]": "TASK_COMPLETED",
		"maxInterruptsPerHour: 11":                     "up to 10",
		"notificationLevel: C0":                        "C1, C2, C3",
	} {
		_, err := config.Parse([]byte("attention:\n  " + text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
