package attention

import (
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		name       string
		signal     Signal
		level      Level
		confidence float64
	}{
		{"long but healthy tool call", Signal{Reason: HostSuspectedStall, Authority: Runtime, Healthy: true, IdleMs: 900_000}, C0, 0.94},
		{"healthy whatever its hint", Signal{Reason: HostUnreachable, Authority: Host, Healthy: true, SeverityHint: 3}, C0, 0.94},

		{"completion", Signal{Reason: TaskCompleted, Authority: Runtime}, C1, 0.94},
		{"background completion", Signal{Reason: TaskCompleted, Authority: Derived}, C1, 0.82},
		{"completion with irrelevant facts", Signal{Reason: TaskCompleted, Authority: Runtime, UserViewing: true, SeverityHint: 3}, C1, 0.94},
		{"compaction", Signal{Reason: CompactionOccurred, Authority: Runtime}, C1, 0.94},
		{"recovered stall", Signal{Reason: HostStallRecovered, Authority: Host, SeverityHint: 3}, C1, 0.94},
		{"approval while the owner looks", Signal{Reason: HumanApprovalRequired, Authority: Runtime, UserViewing: true}, C1, 0.94},
		{"question that the agent went past", Signal{Reason: HumanQuestionPending, Authority: Runtime, SeverityHint: 1}, C1, 0.94},
		{"aborted by the owner", Signal{Reason: TaskAborted, Authority: Runtime, SeverityHint: 1}, C1, 0.94},
		{"six subagents", Signal{Reason: SubagentPressure, Authority: Runtime, Threshold: 6, ActiveSubagents: 6}, C1, 0.94},

		{"approval", Signal{Reason: HumanApprovalRequired, Authority: Runtime}, C2, 0.94},
		{"question", Signal{Reason: HumanQuestionPending, Authority: Runtime, SeverityHint: 2}, C2, 0.94},
		{"question with hint 0", Signal{Reason: HumanQuestionPending, Authority: Runtime}, C2, 0.94},
		{"stall", Signal{Reason: HostSuspectedStall, Authority: Derived}, C2, 0.82},
		{"no progress", Signal{Reason: NoMeaningfulProgress, Authority: Derived}, C2, 0.82},
		{"failure loop", Signal{Reason: ToolFailureLoop, Authority: Runtime, FailureCount: 3}, C2, 0.94},
		{"subagents with hint 3", Signal{Reason: SubagentPressure, Authority: Runtime, SeverityHint: 3, Threshold: 24}, C2, 0.94},
		{"subagents while the owner looks", Signal{Reason: SubagentPressure, Authority: Runtime, Threshold: 12, UserViewing: true}, C2, 0.94},
		{"context overflow", Signal{Reason: ContextPressure, Authority: Runtime}, C2, 0.94},
		{"suspicious completion, hint 2", Signal{Reason: CompletionSuspicious, Authority: Runtime, SeverityHint: 2}, C2, 0.94},
		{"suspicious completion, hint 3", Signal{Reason: CompletionSuspicious, Authority: Runtime, SeverityHint: 3}, C2, 0.94},
		{"failed", Signal{Reason: TaskFailed, Authority: Runtime}, C2, 0.94},
		{"aborted", Signal{Reason: TaskAborted, Authority: Runtime}, C2, 0.94},
		{"unreachable, by a guess", Signal{Reason: HostUnreachable, Authority: Heuristic, SeverityHint: 3, UserViewing: true}, C2, 0.68},
		{"approval wait, by a guess", Signal{Reason: HumanApprovalRequired, Authority: Heuristic, SeverityHint: 3}, C2, 0.68},

		{"unreachable on host evidence", Signal{Reason: HostUnreachable, Authority: Host}, C3, 0.98},
		{"real approval wait", Signal{Reason: HumanApprovalRequired, Authority: Runtime, SeverityHint: 3, UserViewing: true}, C3, 0.98},
		{"blocking question", Signal{Reason: HumanQuestionPending, Authority: Runtime, SeverityHint: 3}, C3, 0.98},
	} {
		if v := Judge(c.signal); v.Level != c.level || v.Confidence != c.confidence {
			t.Errorf("%s: got %+v, want %s at %v", c.name, v, c.level, c.confidence)
		}
	}
}

func TestWeakEvidenceNeverGivesC3(t *testing.T) {
	for _, reason := range Reasons() {
		for _, authority := range []Authority{Derived, Heuristic} {
			for hint := range 4 {
				if Judge(Signal{Reason: reason, Authority: authority, SeverityHint: hint}).Level == C3 {
					t.Errorf("%s on %s evidence with hint %d is C3", reason, authority, hint)
				}
			}
		}
	}
}

func TestQuietHours(t *testing.T) {
	desk.Track(t)
	for _, c := range []struct {
		start, end, zone, utc string
		quiet                 bool
	}{
		{"22:00", "08:00", "UTC", "21:59", false},
		{"22:00", "08:00", "UTC", "22:00", true},
		{"22:00", "08:00", "UTC", "07:59", true},
		{"22:00", "08:00", "UTC", "08:00", false},
		{"9:00", "17:00", "UTC", "09:00", true},
		{"09:00", "17:00", "UTC", "17:00", false},
		{"12:00", "12:00", "UTC", "03:00", true},
		{"22:00", "08:00", "Asia/Shanghai", "14:00", true},
		{"22:00", "08:00", "Asia/Shanghai", "00:00", false},
	} {
		hours := config.QuietHours{Enabled: true, Start: c.start, End: c.end, TimeZone: c.zone}
		if got := get(hours.Covers(get(time.Parse(time.DateTime, "2026-01-05 "+c.utc+":00")))); got != c.quiet {
			t.Errorf("%+v: quiet is %t", c, got)
		}
	}
}
