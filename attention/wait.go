package attention

import (
	"cmp"
	"slices"
	"time"
)

// wait is an approval or a question that the owner has not answered.
type wait struct {
	call
	Reason      Reason    `json:"reason"`
	Until       time.Time `json:"until,omitzero"`
	NonBlocking bool      `json:"nonBlocking,omitempty"`
}

func (w wait) cause() string { return causeWait + cmp.Or(w.ID, string(w.Reason)+w.Tool) }

// endsWith reports whether a tool's result shows that the wait is over.
func (w wait) endsWith(result Event) bool {
	if w.ID != "" {
		return w.ID == result.ID
	}
	return !w.NonBlocking && (w.Tool == "" || w.Tool == result.Tool)
}

func (s *session) startWait(e Event, reason Reason) {
	w := wait{call: call{e.ID, e.Tool}, Reason: reason, Until: e.Until, NonBlocking: e.NonBlocking}
	known := slices.ContainsFunc(s.Waits, func(open wait) bool {
		// Claude Code tells of one prompt twice, the second time with no id, and asks
		// permission for its question tool.
		retold := e.ID == "" && !open.NonBlocking && (e.Tool == "" || e.Tool == open.Tool)
		return retold || open.cause() == w.cause()
	})
	if known {
		return
	}
	if len(s.Waits) == maxTracked {
		oldest := s.Waits[0].cause()
		s.endWaits(func(open wait) bool { return open.cause() == oldest })
	}
	s.Waits = append(s.Waits, w)
	signal := e.signal(reason)
	signal.SeverityHint = hintBlocked
	if e.NonBlocking {
		signal.SeverityHint = hintMinor
	}
	s.raise(finding{Signal: signal, tool: e.Tool, message: e.Message, cause: w.cause()})
}

func (s *session) answer(e Event, reason Reason) {
	s.endWaits(func(w wait) bool {
		if e.ID != "" && w.ID != "" {
			return e.ID == w.ID
		}
		return w.Reason == reason && (e.Tool == "" || w.Tool == "" || e.Tool == w.Tool)
	})
}

func (s *session) endWaits(over func(wait) bool) {
	s.Waits = slices.DeleteFunc(s.Waits, func(w wait) bool {
		if !over(w) {
			return false
		}
		s.end(w.cause())
		return true
	})
}
