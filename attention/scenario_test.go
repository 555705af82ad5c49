package attention

import (
	"strconv"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

type scenario struct {
	name     string
	settings func(*config.Attention)
	steps    []step
	items    []string
	alerts   string
}

func playAll(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t, s.settings)
			r.play(s.steps...)
			r.expect(s.items, s.alerts)
		})
	}
}

var (
	start    = Event{Kind: TurnStarted}
	complete = Event{Kind: TurnCompleted}
	progress = Event{Kind: Progress}
	failure  = Event{Kind: ToolFailed, Tool: "bash"}
	loop     = times(3, failure)
	rut      = times(4, Event{Kind: ToolSucceeded, Tool: "read", Fingerprint: "same"})
	approval = Event{Kind: ApprovalAsked, ID: "p1", Tool: "bash"}
	minute   = pass(time.Minute)
)

func minutes(n int) pass { return pass(time.Duration(n) * time.Minute) }

func failedTurn(session string) Event { return Event{Kind: TurnFailed, Session: session} }

func subagents(n int, kind Kind) step {
	return do(func(r *rig) {
		for i := range n {
			Event{Kind: kind, ID: strconv.Itoa(i)}.run(r)
		}
	})
}

func snooze(id string, by Actor) step {
	return do(func(r *rig) { get(r.Snooze(r.t.Context(), id, 0, by)) })
}

func muteFirst(by Actor) step { return do(func(r *rig) { get(r.Mute(r.t.Context(), "1", by)) }) }

func reconcile(pid int, live ...LiveSession) step {
	return do(func(r *rig) { r.must(r.Reconcile(r.t.Context(), DSH, pid, live)) })
}

func kill(pid int) step { return do(func(r *rig) { r.dead = append(r.dead, pid) }) }

func TestTurns(t *testing.T) {
	playAll(t, []scenario{
		{name: "a reply and the idle prompt after it only reach the inbox", steps: []step{start, complete, minute, Event{Kind: Idle}, minutes(30)},
			items: []string{"TASK_COMPLETED C1 INBOX open"}},
		{name: "the next prompt closes a completion", steps: []step{start, complete, start, complete},
			items: []string{"TASK_COMPLETED C1 INBOX recovered", "TASK_COMPLETED C1 INBOX open"}},
		{name: "a child's completion is bundled under its parent",
			steps: []step{start, Event{Kind: TurnCompleted, Session: "child", Parent: "a"}, Event{Kind: SubagentEnded, ID: "child"}, complete},
			items: []string{"TASK_COMPLETED C1 INBOX open x2"}},
		{name: "failure", steps: []step{start, failedTurn("a")}, items: []string{"TASK_FAILED C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
		{name: "abort", steps: []step{start, Event{Kind: TurnAborted}}, items: []string{"TASK_ABORTED C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
		{name: "abort by the owner", steps: []step{start, Event{Kind: TurnAborted, ByUser: true}}, items: []string{"TASK_ABORTED C1 INBOX open"}},
		{name: "a failed check", steps: []step{Event{Kind: TurnCompleted, CheckFailed: true}},
			items: []string{"COMPLETION_SUSPICIOUS C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
		{name: "completion with an approval unanswered", steps: []step{start, approval, Event{Kind: Idle}, complete},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE recovered", "COMPLETION_SUSPICIOUS C2 INTERRUPT open"}, alerts: "ESCALATE:1 INTERRUPT:2"},
		{name: "how it went outlives the session, and the rest expires",
			steps:  []step{start, loop, complete, Event{Kind: Compacted}, Event{Kind: SessionEnded}, sleep(30 * time.Second)},
			items:  []string{"TOOL_FAILURE_LOOP C2 INTERRUPT open", "TASK_COMPLETED C1 INBOX open", "COMPACTION_OCCURRED C1 INBOX expired"},
			alerts: "INTERRUPT:1"},
		{name: "a resumed session closes what its last run left", steps: []step{start, complete, Event{Kind: SessionEnded}, start, complete},
			items: []string{"TASK_COMPLETED C1 INBOX recovered", "TASK_COMPLETED C1 INBOX open"}},
	})
}

func TestWaits(t *testing.T) {
	prompt := Event{Kind: ApprovalAsked, Tool: "Bash"}
	question := func(session, id string) Event { return Event{Kind: QuestionAsked, Session: session, ID: id} }
	playAll(t, []scenario{
		{name: "a wait is not a stall", steps: []step{start, approval, minutes(20)},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "nor is a subagent's", steps: []step{start, Event{Kind: ApprovalAsked, Session: "child", Parent: "a", ID: "p"}, minutes(20)},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "nor is a call that deskhand holds",
			steps: []step{start, Event{Kind: ToolStarted, Tool: "mcp__deskhand__computer_click"}, Event{Kind: ApprovalAsked, Source: Deskhand, ID: "p"}, minutes(9)},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "a guess is C2", steps: []step{Event{Kind: ApprovalAsked, Authority: Heuristic}},
			items: []string{"HUMAN_APPROVAL_REQUIRED C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
		{name: "two approvals both count, and the item stays for the second",
			steps: []step{approval, approval, Event{Kind: ApprovalAsked, ID: "p2", Tool: "bash"}, Event{Kind: ApprovalEnded, ID: "p1"}},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open x2"}, alerts: "ESCALATE:1"},
		{name: "an answer closes it", steps: []step{approval, Event{Kind: ApprovalEnded, ID: "p1"}},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE recovered"}, alerts: "ESCALATE:1"},
		{name: "it lapses with no timers", steps: []step{Event{Kind: ApprovalAsked, Source: Deskhand, ID: "p", Until: morning.Add(time.Minute)}, sleep(time.Minute)},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE recovered"}, alerts: "ESCALATE:1"},
		{name: "it expires with a session that never says goodbye", steps: []step{approval, sleep(sessionLife), Event{Kind: Progress, Session: "b"}, sleep(orphanLife)},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE expired"}, alerts: "ESCALATE:1"},
		{name: "a hook's prompt is told twice, and outlasts another tool's result",
			steps: []step{prompt, Event{Kind: ApprovalAsked}, Event{Kind: ToolSucceeded, Tool: "Read", ID: "c0"}},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "its own tool's result closes it, and the next prompt calls again", steps: []step{prompt, Event{Kind: ToolSucceeded, Tool: "Bash", ID: "c1"}, prompt},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE recovered", "HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1 ESCALATE:2"},
		{name: "a prompt that was refused leaves no suspicion", steps: []step{start, prompt, complete},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE recovered", "TASK_COMPLETED C1 INBOX open"}, alerts: "ESCALATE:1"},
		{name: "a multiple-choice question calls once",
			steps: []step{Event{Kind: ToolStarted, Tool: "AskUserQuestion", ID: "c"}, Event{Kind: ApprovalAsked, Tool: "AskUserQuestion"}, Event{Kind: ApprovalAsked}, minutes(20)},
			items: []string{"HUMAN_QUESTION_PENDING C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "its result closes it", steps: []step{Event{Kind: ToolStarted, Tool: "ask_user_question", ID: "c"}, Event{Kind: ToolSucceeded, Tool: "ask_user_question", ID: "c"}},
			items: []string{"HUMAN_QUESTION_PENDING C3 ESCALATE recovered"}, alerts: "ESCALATE:1"},
		{name: "questions in sessions A, B, A", steps: []step{question("A", "1"), question("B", "2"), question("A", "3")},
			items: []string{"HUMAN_QUESTION_PENDING C3 ESCALATE open x2", "HUMAN_QUESTION_PENDING C3 ESCALATE open"}, alerts: "ESCALATE:1 ESCALATE:2"},
		{name: "a question that the agent goes past", steps: []step{Event{Kind: QuestionAsked, NonBlocking: true}, Event{Kind: ToolStarted, Tool: "read"}},
			items: []string{"HUMAN_QUESTION_PENDING C1 INBOX open"}},
		{name: "a muted wait does not hide the next", steps: []step{approval, muteFirst(Owner), Event{Kind: ApprovalAsked, ID: "p2"}},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE muted", "HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1 ESCALATE:2"},
	})
}

func TestStuck(t *testing.T) {
	result := func(fingerprint string) Event {
		return Event{Kind: ToolSucceeded, Tool: "read", Fingerprint: fingerprint}
	}
	nothing := Event{Kind: DesktopActed, Source: Deskhand, Tool: "click", Unchanged: true}
	something := Event{Kind: DesktopActed, Source: Deskhand, Tool: "click"}
	stall, noProgress := []string{"HOST_SUSPECTED_STALL C2 INTERRUPT open"}, []string{"NO_MEANINGFUL_PROGRESS C2 INTERRUPT open"}
	playAll(t, []scenario{
		{name: "not yet a stall", steps: []step{start, pass(299 * time.Second)}},
		{name: "a stall is told once", steps: []step{start, minutes(40)}, items: stall, alerts: "INTERRUPT:1"},
		{name: "a long tool gets twice as long", steps: []step{start, Event{Kind: ToolStarted, Tool: "bash"}, minutes(9)}},
		{name: "but no longer", steps: []step{start, Event{Kind: ToolStarted, Tool: "bash"}, minutes(10)}, items: stall, alerts: "INTERRUPT:1"},
		{name: "stall, recover, stall", steps: []step{start, minutes(5), progress, minutes(5)},
			items: []string{"HOST_SUSPECTED_STALL C2 INTERRUPT recovered", stall[0]}, alerts: "INTERRUPT:1 INTERRUPT:2"},
		{name: "a subagent's work is its parent's", steps: []step{start, times(5, minutes(3), Event{Kind: ToolStarted, Tool: "read", Session: "child", Parent: "a"})}},
		{name: "parent and child stall as one", steps: []step{start, Event{Kind: TurnStarted, Session: "child", Parent: "a"}, minutes(6)}, items: stall, alerts: "INTERRUPT:1"},
		{name: "an interrupted turn leaves no subagent to stall", steps: []step{start, Event{Kind: TurnStarted, Session: "child", Parent: "a"}, Event{Kind: Idle}, minutes(6)}},
		{name: "a turn that was abandoned before the timers ran", steps: []step{start, sleep(3 * time.Hour), minute}},

		{name: "two failures are bad luck", steps: []step{failure, failure, Event{Kind: ToolFailed, Tool: "edit"}, Event{Kind: ToolSucceeded, Tool: "bash"}, failure}},
		{name: "a loop with other tools in between", steps: []step{times(3, failure, Event{Kind: ToolSucceeded, Tool: "edit"})},
			items: []string{"TOOL_FAILURE_LOOP C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
		{name: "recovery empties the inbox", steps: []step{loop, Event{Kind: ToolSucceeded, Tool: "bash"}},
			items: []string{"TOOL_FAILURE_LOOP C2 INTERRUPT recovered"}, alerts: "INTERRUPT:1"},
		{name: "deskhand and the host report one loop",
			steps: []step{times(3, Event{Kind: ToolFailed, Source: Deskhand, Tool: "click"}, Event{Kind: ToolFailed, Tool: "mcp__deskhand__computer_click"})},
			items: []string{"TOOL_FAILURE_LOOP C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},

		{name: "the same call with the same result", steps: []step{rut}, items: noProgress, alerts: "INTERRUPT:1"},
		{name: "two calls that take turns", steps: []step{times(4, result("x"), result("y"))}, items: noProgress, alerts: "INTERRUPT:1"},
		{name: "one call repeated amid new results", steps: []step{result("x"), result("1"), result("x"), result("2"), result("x"), result("3"), result("x")}},
		{name: "polling", steps: []step{times(9, Event{Kind: ToolSucceeded, Tool: "job_output", Fingerprint: "x"})}},
		{name: "a new result ends the rut", steps: []step{rut, result("new")}, items: []string{"NO_MEANINGFUL_PROGRESS C2 INTERRUPT recovered"}, alerts: "INTERRUPT:1"},
		{name: "actions that change nothing", steps: []step{times(5, nothing)}, items: noProgress, alerts: "INTERRUPT:1"},
		{name: "a change in between", steps: []step{times(4, nothing), something, times(4, nothing)}},
		{name: "the agent leaves the desktop alone", steps: []step{times(5, nothing), sleep(30 * time.Minute)},
			items: []string{"NO_MEANINGFUL_PROGRESS C2 INTERRUPT recovered"}, alerts: "INTERRUPT:1"},
	})
}

func TestPressure(t *testing.T) {
	compacted := Event{Kind: Compacted}
	playAll(t, []scenario{
		{name: "five subagents", steps: []step{subagents(5, SubagentStarted), subagents(5, SubagentStarted)}},
		{name: "six", steps: []step{subagents(6, SubagentStarted)}, items: []string{"SUBAGENT_PRESSURE C1 INBOX open"}},
		{name: "twenty-four", steps: []step{subagents(24, SubagentStarted)}, items: []string{"SUBAGENT_PRESSURE C2 INTERRUPT open x3"}, alerts: "INTERRUPT:1"},
		{name: "they end", steps: []step{subagents(6, SubagentStarted), subagents(1, SubagentEnded)}, items: []string{"SUBAGENT_PRESSURE C1 INBOX recovered"}},
		{name: "strict", settings: func(a *config.Attention) { a.SubagentPressure = "strict" }, steps: []step{subagents(3, SubagentStarted)},
			items: []string{"SUBAGENT_PRESSURE C1 INBOX open"}},
		{name: "relaxed", settings: func(a *config.Attention) { a.SubagentPressure = "relaxed" }, steps: []step{subagents(11, SubagentStarted)}},
		{name: "a C1 bundle that rises to C2 interrupts", steps: []step{compacted, compacted}, items: []string{"CONTEXT_PRESSURE C2 INTERRUPT open x2"}, alerts: "INTERRUPT:1"},
		{name: "a full window, then room", steps: []step{Event{Kind: ContextUsed, Percent: 89}, times(2, Event{Kind: ContextUsed, Percent: 95}), Event{Kind: ContextUsed, Percent: 30}},
			items: []string{"CONTEXT_PRESSURE C2 INTERRUPT recovered"}, alerts: "INTERRUPT:1"},
	})
}

func TestHosts(t *testing.T) {
	failed, answered := Event{Kind: HostFailed, PID: 7}, Event{Kind: HostAnswered, PID: 7}
	working := Event{Kind: TurnStarted, PID: 7}
	down, back := []string{"HOST_UNREACHABLE C3 ESCALATE open"}, []string{"HOST_UNREACHABLE C3 ESCALATE recovered"}
	playAll(t, []scenario{
		{name: "single failures", steps: []step{times(3, failed, answered)}},
		{name: "one outage, and no stall beside it", steps: []step{working, times(20, failed, minute)}, items: down, alerts: "ESCALATE:1"},
		{name: "one recovery", steps: []step{times(5, failed), answered, answered}, items: back, alerts: "ESCALATE:1"},
		{name: "a guess is C2", steps: []step{times(2, Event{Kind: HostFailed, Authority: Heuristic})},
			items: []string{"HOST_UNREACHABLE C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
		{name: "the process dies in mid-turn", steps: []step{working, kill(7), minutes(10), Event{Kind: HostDied, PID: 7}}, items: down, alerts: "ESCALATE:1"},
		{name: "and is started again", steps: []step{working, kill(7), minute, reconcile(8)}, items: back, alerts: "ESCALATE:1"},
		{name: "it exits between turns", steps: []step{working, complete, kill(7), minute}, items: []string{"TASK_COMPLETED C1 INBOX open"}},
		{name: "its goodbye comes after the first probe", steps: []step{working, kill(7), pass(15 * time.Second), reconcile(7), minutes(10)}},
		{name: "a dead host's wait expires at the next start", steps: []step{working, approval, kill(7), reconcile(8), minute},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE expired"}, alerts: "ESCALATE:1"},
		{name: "a live host's wait does not", steps: []step{working, approval, reconcile(8), reconcile(7, LiveSession{ID: "a", Running: true}), minute},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "a session found running is watched", steps: []step{reconcile(7, LiveSession{ID: "a", Running: true}, LiveSession{ID: "b"}), minutes(5)},
			items: []string{"HOST_SUSPECTED_STALL C2 INTERRUPT open"}, alerts: "INTERRUPT:1"},
	})
}

func TestPolicy(t *testing.T) {
	desk.Track(t)
	budget := func(n int) func(*config.Attention) { return func(a *config.Attention) { a.MaxInterruptsPerHour = n } }
	quietUntil := func(end string) func(*config.Attention) {
		return func(a *config.Attention) {
			a.QuietHours = config.QuietHours{Enabled: true, Start: "00:00", End: end, TimeZone: "UTC"}
		}
	}
	acknowledge := do(func(r *rig) { get(r.Acknowledge(r.t.Context(), "1", Owner)) })
	const told, held, looping = "TASK_FAILED C2 INTERRUPT open", "TASK_FAILED C2 DIGEST open", "TOOL_FAILURE_LOOP C2 INTERRUPT "
	playAll(t, []scenario{
		{name: "the same key twice", steps: []step{failedTurn("a"), failedTurn("a")}, items: []string{told}, alerts: "INTERRUPT:1"},
		{name: "a repeat does not extend the window", steps: []step{loop, acknowledge, minutes(9), failure, minute, failure},
			items: []string{looping + "acknowledged", looping + "open"}, alerts: "INTERRUPT:1 INTERRUPT:2"},
		{name: "a lasting cause stays one item", steps: []step{loop, times(2, minutes(10), failure)}, items: []string{looping + "open x3"}, alerts: "INTERRUPT:1"},
		{name: "a failure loop and no progress share a root", steps: []step{loop, rut}, items: []string{looping + "open x2"}, alerts: "INTERRUPT:1"},
		{name: "but not past the window", steps: []step{loop, minute, rut},
			items: []string{looping + "open", "NO_MEANINGFUL_PROGRESS C2 INTERRUPT open"}, alerts: "INTERRUPT:1 INTERRUPT:2"},
		{name: "the window slides", steps: []step{loop, pass(50 * time.Second), rut, pass(50 * time.Second), times(3, Event{Kind: ToolFailed, Tool: "edit"})},
			items: []string{looping + "open x3"}, alerts: "INTERRUPT:1"},
		{name: "bundles off", settings: func(a *config.Attention) { a.BundleWindowSeconds = 0 }, steps: []step{loop, rut},
			items: []string{looping + "open", "NO_MEANINGFUL_PROGRESS C2 INTERRUPT open"}, alerts: "INTERRUPT:1 INTERRUPT:2"},

		{name: "over budget", settings: budget(1), steps: []step{failedTurn("a"), failedTurn("b"), minutes(59)}, items: []string{told, held}, alerts: "INTERRUPT:1"},
		{name: "the hour rolls on, and one digest tells the rest", settings: budget(1),
			steps: []step{failedTurn("a"), minute, failedTurn("b"), failedTurn("c"), minutes(59), failedTurn("d"), minutes(90)},
			items: []string{told, held, held, told}, alerts: "INTERRUPT:1 DIGEST:2,3 INTERRUPT:4"},
		{name: "no budget at all still gets a digest", settings: budget(0), steps: []step{failedTurn("a"), minutes(60)}, items: []string{held}, alerts: "DIGEST:1"},
		{name: "a C3 spends no budget", settings: budget(1), steps: []step{approval, failedTurn("b")},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open", told}, alerts: "ESCALATE:1 INTERRUPT:2"},
		{name: "nothing hides a C3", steps: []step{approval},
			settings: func(a *config.Attention) {
				quietUntil("00:00")(a)
				a.MaxInterruptsPerHour, a.NotificationLevel = 0, "C1"
			},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:1"},
		{name: "quiet all day", settings: quietUntil("00:00"), steps: []step{failedTurn("a"), minutes(70)}, items: []string{held}},
		{name: "the digest leaves out what has mended", settings: quietUntil("09:10"),
			steps: []step{loop, failedTurn("b"), Event{Kind: ToolSucceeded, Tool: "bash"}, minutes(10)},
			items: []string{"TOOL_FAILURE_LOOP C2 DIGEST recovered", held}, alerts: "DIGEST:2"},
		{name: "with hooks alone the next event sends the digest", settings: quietUntil("09:10"), steps: []step{failedTurn("b"), sleep(time.Hour), progress},
			items: []string{held}, alerts: "DIGEST:1"},
		{name: "level C3", settings: func(a *config.Attention) { a.NotificationLevel = "C3" }, steps: []step{failedTurn("b"), approval},
			items: []string{"TASK_FAILED C2 INBOX open", "HUMAN_APPROVAL_REQUIRED C3 ESCALATE open"}, alerts: "ESCALATE:2"},
		{name: "level C1, where a rise pays no second unit", settings: func(a *config.Attention) { a.NotificationLevel, a.MaxInterruptsPerHour = "C1", 2 },
			steps: []step{times(2, Event{Kind: Compacted}), failedTurn("b")},
			items: []string{"CONTEXT_PRESSURE C2 INTERRUPT open x2", told}, alerts: "INTERRUPT:1 INTERRUPT:1 INTERRUPT:2"},
		{name: "a suppressed reason stays silent", settings: func(a *config.Attention) { a.SuppressedReasons = []string{"TASK_COMPLETED"} }, steps: []step{complete}},

		{name: "a snooze", steps: []step{loop, snooze("1", Model), minutes(29)}, items: []string{looping + "snoozed"}, alerts: "INTERRUPT:1"},
		{name: "calls again when it ends", settings: budget(1), steps: []step{loop, snooze("1", Owner), minutes(30)},
			items: []string{looping + "open"}, alerts: "INTERRUPT:1 INTERRUPT:1"},
		{name: "a mute outlasts its item", steps: []step{loop, muteFirst(Owner), Event{Kind: ToolSucceeded, Tool: "bash"}, minutes(30), loop},
			items: []string{looping + "recovered", "TOOL_FAILURE_LOOP C2 INBOX muted"}, alerts: "INTERRUPT:1"},
		{name: "and ends quietly", steps: []step{loop, muteFirst(Owner), minutes(60)}, items: []string{looping + "seen"}, alerts: "INTERRUPT:1"},
		{name: "a higher level cancels a mute", steps: []step{Event{Kind: Compacted}, muteFirst(Model), Event{Kind: Compacted}},
			items: []string{"CONTEXT_PRESSURE C2 INTERRUPT open x2"}, alerts: "INTERRUPT:1"},
		{name: "and a snooze", steps: []step{Event{Kind: ApprovalAsked, ID: "p0", Authority: Heuristic}, snooze("1", Owner), approval},
			items: []string{"HUMAN_APPROVAL_REQUIRED C3 ESCALATE open x2"}, alerts: "INTERRUPT:1 ESCALATE:1"},
	})
}
