package attention

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/config"
)

const (
	// loopFailures is the count at which a failure stops being bad luck.
	loopFailures = 3
	// sameResults is how often one call must give one result among the last recentCalls. The
	// window is wide enough to catch two calls that take turns.
	sameResults = 4
	recentCalls = 8
	// idleActions is how many desktop actions in a row must change nothing. A few do in any
	// task: a copy, a scroll at the end of a page.
	idleActions = 5
	// fullContext is past the 80% at which dsh compacts, so compaction has failed to help.
	fullContext = 90
	// maxTracked bounds each list in a session, well above the largest subagent threshold.
	maxTracked = 128
)

// session is what the detectors remember about one agent. Its methods are pure.
type session struct {
	Ref    string         `json:"ref"`
	Parent string         `json:"parent,omitempty"`
	Source Source         `json:"source"`
	Agent  agent.Identity `json:"agent,omitzero"`
	Handle string         `json:"handle,omitempty"`
	PID    int            `json:"pid,omitempty"`

	Running  bool      `json:"running,omitempty"`
	ActiveAt time.Time `json:"activeAt"`
	// Raised are the causes that this session has put in the inbox and that have not ended.
	Raised      []string `json:"raised,omitempty"`
	Calls       []call   `json:"calls,omitempty"`
	Waits       []wait   `json:"waits,omitempty"`
	Failures    []string `json:"failures,omitempty"` // a tool's name for each failure since it last worked
	Results     []string `json:"results,omitempty"`
	Unchanged   int      `json:"unchanged,omitempty"`
	Subagents   []string `json:"subagents,omitempty"`
	Compactions int      `json:"compactions,omitempty"`

	news news
}

// call is a tool call in flight. An empty ID means that the host gave none.
type call struct {
	ID   string `json:"id,omitempty"`
	Tool string `json:"tool,omitempty"`
}

// finding is a signal, and what the inbox needs to file it.
type finding struct {
	Signal
	tool, message string
	// cause names what must end for the item to close.
	cause string
	// handle replaces the session's, when there is a better place to jump to.
	handle string
}

// news is what one step found, and which causes it ended.
type news struct {
	found []finding
	ended []string
}

// The causes. Those that end in a colon are followed by what tells one from another.
const (
	causeWait       = "wait:"
	causeFailure    = "failure:"
	causeRepeat     = "repeat:"
	causeSubagents  = "subagents"
	causeUnchanged  = "unchanged"
	causeStall      = "stall"
	causeCompaction = "compaction"
	causeContext    = "context"
	causeTurn       = "turn"
	causeOutage     = "outage"
)

// root is the session under which this one's items are filed.
func (s *session) root() string { return cmp.Or(s.Parent, s.Ref) }

func (s *session) raise(f finding) {
	if !slices.Contains(s.Raised, f.cause) {
		s.Raised = append(s.Raised, f.cause)
	}
	if len(s.Raised) > 2*maxTracked {
		s.end(s.Raised[0])
	}
	s.news.found = append(s.news.found, f)
}

func (s *session) endIf(over func(cause string) bool) {
	s.Raised = slices.DeleteFunc(s.Raised, func(cause string) bool {
		if !over(cause) {
			return false
		}
		s.news.ended = append(s.news.ended, cause)
		return true
	})
}

func (s *session) end(causes ...string) {
	s.endIf(func(cause string) bool { return slices.Contains(causes, cause) })
}

// stir notes a sign of life.
func (s *session) stir(now time.Time) {
	s.ActiveAt = now
	s.end(causeStall)
}

// observe applies an event whose ids are already hashed.
func (s *session) observe(e Event, now time.Time, settings config.Attention) {
	s.stir(now)
	switch e.Kind {
	case TurnStarted:
		// A new prompt means that the owner has seen how the last turn went.
		s.finishTurn()
		s.endIf(func(cause string) bool { return cause != causeSubagents })
		s.Running, s.Compactions = true, 0
	case TurnCompleted, TurnFailed, TurnAborted:
		signal := s.ending(e)
		s.finishTurn()
		s.raise(finding{Signal: signal, cause: causeTurn})
	case Idle:
		// An approval with an id is kept for the turn's end, which may be told after this.
		s.endWaits(func(w wait) bool { return w.ID == "" || w.Reason != HumanApprovalRequired })
		s.Running, s.Calls = false, nil
	case ToolStarted:
		s.startCall(e)
	case ToolSucceeded, ToolFailed:
		s.finishCall(e)
	case DesktopActed:
		s.acted(e)
	case ApprovalAsked:
		s.startWait(e, HumanApprovalRequired)
	case QuestionAsked:
		s.startWait(e, HumanQuestionPending)
	case ApprovalEnded:
		s.answer(e, HumanApprovalRequired)
	case QuestionAnswered:
		s.answer(e, HumanQuestionPending)
	case SubagentStarted, SubagentEnded:
		s.countSubagents(e, settings)
	case Compacted:
		s.compacted(e)
	case ContextUsed:
		if e.Percent < fullContext {
			s.end(causeContext)
		} else if !slices.Contains(s.Raised, causeContext) {
			s.raise(finding{Signal: e.signal(ContextPressure), cause: causeContext})
		}
	}
}

func (e Event) signal(reason Reason) Signal {
	return Signal{Reason: reason, Authority: cmp.Or(e.Authority, Runtime), UserViewing: e.Viewing}
}

// inferred is a signal that deskhand worked out from several events.
func (e Event) inferred(reason Reason, count int) Signal {
	return Signal{Reason: reason, Authority: Derived, UserViewing: e.Viewing, FailureCount: count}
}

func (s *session) ending(e Event) Signal {
	// Hooks never say that an approval without an id was refused, so only one with an id counts.
	unanswered := slices.ContainsFunc(s.Waits, func(w wait) bool { return w.Reason == HumanApprovalRequired && w.ID != "" })
	switch {
	case e.Kind == TurnFailed:
		return e.signal(TaskFailed)
	case e.Kind == TurnAborted:
		signal := e.signal(TaskAborted)
		if e.ByUser {
			signal.SeverityHint = hintMinor
		}
		return signal
	case unanswered || e.CheckFailed:
		return e.signal(CompletionSuspicious)
	}
	return e.signal(TaskCompleted)
}

// finishTurn ends what cannot outlive a turn. A failure loop stays in the inbox, as the likely
// reason why the turn gave up, until the tool works or the next turn starts.
func (s *session) finishTurn() {
	s.endWaits(func(wait) bool { return true })
	s.Running, s.Calls, s.Failures, s.Results, s.Unchanged = false, nil, nil, nil, 0
}

func (s *session) startCall(e Event) {
	s.Running = true
	s.endWaits(func(w wait) bool { return w.ID == "" && !w.NonBlocking })
	s.Calls = lastOf(append(s.Calls, call{e.ID, e.Tool}), maxTracked)
	if isQuestionTool(e.Tool) {
		s.startWait(e, HumanQuestionPending)
	}
}

func (s *session) finishCall(e Event) {
	if i := slices.Index(s.Calls, call{e.ID, e.Tool}); i >= 0 {
		s.Calls = slices.Delete(s.Calls, i, i+1)
	}
	s.endWaits(func(w wait) bool { return w.endsWith(e) })
	if containsAny(e.Tool, "ask_owner") {
		return // it times out each minute until the owner comes, who has been called already
	}
	if e.Kind == ToolFailed {
		s.Failures = lastOf(append(s.Failures, e.Tool), maxTracked)
		if n := count(s.Failures, e.Tool); n >= loopFailures {
			s.raise(finding{Signal: e.inferred(ToolFailureLoop, n), tool: e.Tool, cause: causeFailure + e.Tool})
		}
		return
	}
	s.worked(e.Tool)
	if e.Fingerprint == "" || isPollingTool(e.Tool) {
		return
	}
	if !slices.Contains(s.Results, e.Fingerprint) {
		// Something new came back, so what was repeated before it was not a rut.
		s.endIf(func(cause string) bool { return strings.HasPrefix(cause, causeRepeat) })
		s.Results = distinct(s.Results)
	}
	s.Results = lastOf(append(s.Results, e.Fingerprint), recentCalls)
	if n := count(s.Results, e.Fingerprint); n >= sameResults {
		s.raise(finding{Signal: e.inferred(NoMeaningfulProgress, n), tool: e.Tool, cause: causeRepeat + e.Tool})
	}
}

func (s *session) worked(tool string) {
	s.Failures = slices.DeleteFunc(s.Failures, func(failed string) bool { return failed == tool })
	s.end(causeFailure + tool)
}

func (s *session) acted(e Event) {
	s.worked(e.Tool)
	if !e.Unchanged {
		s.Unchanged = 0
		s.end(causeUnchanged)
		return
	}
	if s.Unchanged++; s.Unchanged >= idleActions {
		s.raise(finding{Signal: e.inferred(NoMeaningfulProgress, s.Unchanged), tool: "the desktop", cause: causeUnchanged})
	}
}

// firstThreshold is the count of subagents at which the first signal comes.
func firstThreshold(settings config.Attention) int {
	return map[string]int{"relaxed": 12, "standard": 6, "strict": 3}[settings.SubagentPressure]
}

func (s *session) countSubagents(e Event, settings config.Attention) {
	first := firstThreshold(settings)
	i := slices.Index(s.Subagents, e.ID)
	if e.Kind == SubagentEnded {
		if i >= 0 {
			s.Subagents = slices.Delete(s.Subagents, i, i+1)
		}
		if len(s.Subagents) < first {
			s.end(causeSubagents)
		}
		return
	}
	if i >= 0 && e.ID != "" {
		return
	}
	s.Subagents = lastOf(append(s.Subagents, e.ID), maxTracked)
	if n := len(s.Subagents); n == first || n == 2*first || n == 4*first {
		signal := e.signal(SubagentPressure)
		signal.Threshold, signal.ActiveSubagents = n, n
		s.raise(finding{Signal: signal, cause: causeSubagents})
	}
}

func (s *session) compacted(e Event) {
	s.Compactions++
	signal := e.signal(CompactionOccurred)
	if s.Compactions > 1 {
		signal = e.inferred(ContextPressure, s.Compactions)
	}
	s.raise(finding{Signal: signal, cause: causeCompaction})
}

// stallAt is when silence becomes a stall, or zero if it cannot.
func (s *session) stallAt(settings config.Attention) time.Time {
	waiting := slices.ContainsFunc(s.Waits, func(w wait) bool { return !w.NonBlocking })
	if !s.Running || waiting || slices.Contains(s.Raised, causeStall) {
		return time.Time{}
	}
	limit := time.Duration(settings.LongRunThresholdMinutes) * time.Minute
	if slices.ContainsFunc(s.Calls, func(c call) bool { return isLongTool(c.Tool) }) {
		limit *= 2
	}
	return s.ActiveAt.Add(limit)
}

func lastOf[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

func count(list []string, want string) (n int) {
	for _, each := range list {
		if each == want {
			n++
		}
	}
	return n
}

func distinct(list []string) (kept []string) {
	for _, each := range list {
		if !slices.Contains(kept, each) {
			kept = append(kept, each)
		}
	}
	return kept
}
