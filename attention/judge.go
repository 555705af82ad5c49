package attention

import "fmt"

// Reason is why the owner might look.
type Reason string

// The reason codes.
const (
	HumanApprovalRequired Reason = "HUMAN_APPROVAL_REQUIRED"
	HumanQuestionPending  Reason = "HUMAN_QUESTION_PENDING"
	HostUnreachable       Reason = "HOST_UNREACHABLE"
	HostStallRecovered    Reason = "HOST_STALL_RECOVERED"
	HostSuspectedStall    Reason = "HOST_SUSPECTED_STALL"
	ToolFailureLoop       Reason = "TOOL_FAILURE_LOOP"
	NoMeaningfulProgress  Reason = "NO_MEANINGFUL_PROGRESS"
	SubagentPressure      Reason = "SUBAGENT_PRESSURE"
	CompactionOccurred    Reason = "COMPACTION_OCCURRED"
	ContextPressure       Reason = "CONTEXT_PRESSURE"
	TaskCompleted         Reason = "TASK_COMPLETED"
	CompletionSuspicious  Reason = "COMPLETION_SUSPICIOUS"
	TaskFailed            Reason = "TASK_FAILED"
	TaskAborted           Reason = "TASK_ABORTED"
)

// Reasons lists the reason codes.
func Reasons() []Reason {
	return []Reason{
		HumanApprovalRequired, HumanQuestionPending, HostUnreachable, HostStallRecovered, HostSuspectedStall,
		ToolFailureLoop, NoMeaningfulProgress, SubagentPressure, CompactionOccurred, ContextPressure,
		TaskCompleted, CompletionSuspicious, TaskFailed, TaskAborted,
	}
}

// Class groups the reasons that one bundle may hold.
type Class string

// The classes.
const (
	HumanNeeded   Class = "human-needed"
	HostHealth    Class = "host-health"
	StuckProgress Class = "stuck-progress"
	Subagents     Class = "subagent-pressure"
	Context       Class = "context-pressure"
	Completion    Class = "completion"
)

// Class gives the reason's class.
func (r Reason) Class() Class {
	switch r {
	case HumanApprovalRequired, HumanQuestionPending:
		return HumanNeeded
	case HostUnreachable, HostStallRecovered:
		return HostHealth
	case HostSuspectedStall, ToolFailureLoop, NoMeaningfulProgress:
		return StuckProgress
	case SubagentPressure:
		return Subagents
	case CompactionOccurred, ContextPressure:
		return Context
	default:
		return Completion
	}
}

// Level is how much a signal matters. Levels compare with < and >.
type Level string

// The levels.
const (
	C0 Level = "C0" // nothing to see
	C1 Level = "C1" // can wait
	C2 Level = "C2" // worth a look now
	C3 Level = "C3" // work cannot go on without the owner
)

// Authority is how a fact is known.
type Authority string

// The authorities, strongest first. Only the first two can give a C3.
const (
	Host      Authority = "host"
	Runtime   Authority = "runtime"
	Derived   Authority = "derived"
	Heuristic Authority = "heuristic"
)

var authorities = []Authority{Host, Runtime, Derived, Heuristic}

// Signal is something that may deserve a look.
type Signal struct {
	Reason    Reason    `json:"kind"`
	Authority Authority `json:"authority"`
	// SeverityHint is 3 when the agent is really blocked, and 1 when it carried on past a
	// question or the owner aborted the turn.
	SeverityHint    int  `json:"severityHint,omitempty"`
	Healthy         bool `json:"healthy,omitempty"`
	UserViewing     bool `json:"userViewing,omitempty"`
	Threshold       int  `json:"threshold,omitempty"`
	FailureCount    int  `json:"failureCount,omitempty"`
	ActiveSubagents int  `json:"activeSubagents,omitempty"`
	IdleMs          int  `json:"idleMs,omitempty"`
}

const (
	hintMinor   = 1
	hintBlocked = 3
	// manySubagents is the count from which a fan-out is more likely a runaway than a plan.
	manySubagents = 12
)

// Verdict is a signal's level, and the rules that gave it.
type Verdict struct {
	Level      Level    `json:"level"`
	Confidence float64  `json:"confidence"`
	Rules      []string `json:"matchedRules"`
}

// Judge gives a signal its level. No setting changes a level.
func Judge(s Signal) Verdict {
	var v Verdict
	apply := func(level Level, rule string) {
		v.Level, v.Rules = level, append(v.Rules, fmt.Sprintf("%s: %s", rule, level))
	}
	apply(baseLevel(s))

	class := s.Reason.Class()
	authoritative := s.Authority == Host || s.Authority == Runtime
	// A finished turn, a fan-out or a recovery blocks nothing, whatever the hint says.
	canBlock := class != Completion && class != Subagents && v.Level == C2
	if canBlock && (s.SeverityHint == hintBlocked || s.Reason == HostUnreachable) {
		if authoritative {
			apply(C3, "blocked, on "+string(s.Authority)+" evidence")
		} else {
			apply(C2, "C3 needs host or runtime evidence")
		}
	}
	switch {
	case s.Healthy:
		apply(C0, "healthy")
	case s.UserViewing && v.Level == C2 && class != HostHealth && class != Subagents:
		apply(C1, "the owner is looking")
	}

	switch {
	case v.Level == C3:
		v.Confidence = 0.98
	case authoritative:
		v.Confidence = 0.94
	case s.Authority == Derived:
		v.Confidence = 0.82
	default:
		v.Confidence = 0.68
	}
	return v
}

func baseLevel(s Signal) (Level, string) {
	switch s.Reason {
	case TaskCompleted, CompactionOccurred, HostStallRecovered:
		return C1, string(s.Reason)
	case HumanQuestionPending:
		if s.SeverityHint == hintMinor {
			return C1, "the agent carried on past its question"
		}
	case TaskAborted:
		if s.SeverityHint == hintMinor {
			return C1, "the owner aborted the turn"
		}
	case SubagentPressure:
		if n := max(s.Threshold, s.ActiveSubagents); n > 0 && n < manySubagents && s.SeverityHint < 2 {
			return C1, fmt.Sprintf("fewer than %d subagents", manySubagents)
		}
	}
	return C2, string(s.Reason)
}
