package attention

import (
	"cmp"
	"fmt"
	"time"
)

const (
	// maxSessions is several days of heavy use; the longest silent go first.
	maxSessions = 256
	// orphanLife lets an owner who was just called still find out why.
	orphanLife = 30 * time.Second
)

// apply takes in one event.
func (st *state) apply(e Event) {
	e.Source, e.Tool = Source(name(cmp.Or(string(e.Source), "agent"))), name(e.Tool)
	e.Message = fmt.Sprintf("%.*s", maxMessage, e.Message)
	e.Agent = cleanAgent(e.Agent)
	if e.Kind != SessionEnded {
		st.journal(e.hashed())
	}
	switch e.Kind {
	case HostFailed, HostAnswered, HostDied:
		st.probed(e)
		return
	case SessionEnded:
		st.endSession(sessionRef(e.Source, e.Session))
		return
	case SubagentEnded:
		if e.ID != "" {
			st.endSession(sessionRef(e.Source, e.ID))
		}
	case SessionStarted, TurnStarted:
		st.hostIsBack(e.Source, e.PID)
	}

	s := st.sessionOf(e)
	if e.Kind == TurnAborted || s.Running && (e.Kind == TurnStarted || e.Kind == Idle) {
		// An interrupted turn takes its subagents with it, and hooks report neither.
		for _, child := range st.children(s.Ref) {
			st.endSession(child.Ref)
		}
		s.Subagents = nil
		s.end(causeSubagents)
	}
	s.observe(e.hashed(), st.now, st.settings)
	if e.Source == Deskhand && e.Kind == ApprovalAsked && len(s.news.found) > 0 {
		s.news.found[0].handle = token(e.ID, maxHandle)
	}
	st.saveSession(s)
	if e.Kind == TurnStarted && s.Parent == "" {
		st.closeSummaries(s)
	}

	// A parent is silent while its subagent works.
	if s.Parent != "" {
		if parent := st.session(s.Parent); parent != nil {
			parent.stir(st.now)
			st.saveSession(parent)
		}
	}
}

// sessionOf finds or starts the event's session.
func (st *state) sessionOf(e Event) *session {
	id := sessionRef(e.Source, e.Session)
	s := st.session(id)
	if s == nil {
		s = &session{Ref: id, Source: e.Source, Handle: token(e.Session, maxHandle)}
		for _, old := range load[*session](st, `SELECT body FROM sessions ORDER BY active DESC LIMIT -1 OFFSET ?`, maxSessions-1) {
			st.endSession(old.Ref)
		}
	}
	if e.Parent != "" && e.Parent != e.Session && s.Parent == "" && len(s.Raised) == 0 {
		s.Parent, s.Handle = sessionRef(e.Source, e.Parent), token(e.Parent, maxHandle)
		if parent := st.session(s.Parent); parent != nil && parent.root() != s.Ref {
			s.Parent, s.Handle, s.Agent = parent.root(), parent.Handle, parent.Agent
		}
	}
	// A hook's folder follows the agent's cd, so the project is where the session began.
	if s.Agent.Project == "" || e.Source == Deskhand && e.Agent.Project != "" {
		s.Agent = e.Agent
	}
	s.PID = cmp.Or(max(e.PID, 0), s.PID)
	return s
}

// saveSession stores a session, and brings the inbox into line with its news.
func (st *state) saveSession(s *session) {
	if len(s.news.ended) > 0 {
		st.resolve(s, s.news.ended)
	}
	for _, f := range s.news.found {
		st.file(s, f)
	}
	s.news = news{}
	st.exec(`REPLACE INTO sessions VALUES (?, ?, ?, ?)`, s.Ref, millis(s.ActiveAt), millis(s.lapsesAt()), encode(st, s))
}

// endSession forgets a session and its subagents. What says how its work went stays in the
// inbox; the rest expires.
func (st *state) endSession(id string) {
	s := st.session(id)
	if s == nil {
		return
	}
	st.journal(Event{Kind: SessionEnded, Source: s.Source, Session: id})
	st.exec(`DELETE FROM sessions WHERE ref = ?`, id)
	if s.Parent != "" {
		s.endIf(func(cause string) bool { return cause != causeTurn })
		st.resolve(s, s.news.ended)
		return
	}
	st.exec(`DELETE FROM repeats WHERE cause LIKE ? || '%'`, id)
	for _, child := range st.children(id) {
		st.endSession(child.Ref)
	}
	for _, r := range st.unsettled(id) {
		if r.Reason.Class() != Completion && r.Reason != ToolFailureLoop {
			r.ExpiresAt = st.now.Add(orphanLife)
			st.saveItem(r)
			st.recall(r.ID)
		}
	}
}

// closeSummaries closes what earlier turns left, also those of subagents that have gone and
// of an earlier run of a resumed session.
func (st *state) closeSummaries(s *session) {
	for _, r := range st.unsettled(s.Ref) {
		if r.Reason.Class() == Completion || r.Reason == ToolFailureLoop {
			for _, cause := range r.Causes {
				st.exec(`DELETE FROM repeats WHERE cause = ?`, cause)
			}
			st.settle(r)
		}
	}
}
