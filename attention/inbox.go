package attention

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

const (
	// maxEvidence keeps an item readable, and its row small.
	maxEvidence = 8
	// maxRepeats bounds the dedupe keys when thousands of sessions pass in one window.
	maxRepeats = 2048
)

// file puts a finding in the inbox: dropped as a repeat, merged into a bundle, or as a new item.
func (st *state) file(s *session, f finding) {
	verdict := Judge(f.Signal)
	now := st.situation()
	if now.decide(f.Reason, verdict).Action == Ignore || st.repeats(s, f, verdict.Level) {
		return
	}
	cause := s.Ref + f.cause
	r, mutedUntil := st.bundleFor(s, f, verdict.Level)
	if r == nil {
		r = &record{Item: Item{ID: st.nextID(), Status: Open, Source: s.Source, Session: s.root(), CreatedAt: st.now}}
	}
	evidence := Evidence{
		At: st.now, Reason: f.Reason, Authority: f.Authority, Tool: f.tool, Message: f.message,
		Count: max(f.FailureCount, f.ActiveSubagents), IdleMs: f.IdleMs,
	}
	r.add(evidence)
	r.Count++
	r.Agent = s.Agent
	r.Handle = cmp.Or(f.handle, s.Handle)
	if !slices.Contains(r.Causes, cause) {
		r.Causes = lastOf(append(r.Causes, cause), maxTracked)
	}
	if verdict.Level > r.Level || f.Reason == r.Reason && verdict.Level == r.Level {
		r.Reason, r.Lead, r.Summary = f.Reason, evidence, evidence.Summary()
	}
	if verdict.Level > r.Level {
		r.Level, r.Status, r.SnoozedUntil, r.MutedUntil = verdict.Level, Open, time.Time{}, mutedUntil
		if now.muted = !mutedUntil.IsZero(); now.muted {
			r.Status = Muted
		}
		st.call(r, now, verdict)
	}
	st.saveItem(r)
	if r.Count == 1 {
		st.evict(r.ID)
	}
}

func (r *record) add(e Evidence) {
	r.UpdatedAt, r.Evidence = e.At, lastOf(append(r.Evidence, e), maxEvidence)
	if !slices.Contains(r.Reasons, e.Reason) {
		r.Reasons = append(r.Reasons, e.Reason)
	}
}

func (st *state) nextID() string {
	return strconv.Itoa(1 + loadOne[int](st, `SELECT seq FROM sqlite_sequence WHERE name = 'items'`))
}

// repeats reports whether the same thing was filed within the dedupe window, at this level or
// above. A repeat does not extend the window.
func (st *state) repeats(s *session, f finding, level Level) bool {
	key := ref(s.Ref, string(f.Reason), f.cause, strconv.Itoa(f.Threshold))
	if f.Reason.Class() == StuckProgress && (s.Source == Deskhand || isDesktopTool(f.tool)) {
		// deskhand and the host both report trouble with a desktop action, and share only the folder.
		key = ref(string(Deskhand), string(f.Reason), s.Agent.Folder)
	}
	st.exec(`DELETE FROM repeats WHERE at <= ? OR key IN (SELECT key FROM repeats ORDER BY at DESC LIMIT -1 OFFSET ?)`,
		st.ago(time.Duration(st.settings.DedupeWindowMinutes)*time.Minute), maxRepeats-1)
	return st.exec(`INSERT INTO repeats VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET level = excluded.level, at = excluded.at WHERE excluded.level > level`,
		key, s.Ref+f.cause, level, millis(st.now)) == 0
}

// bundleFor finds the item that a finding joins, if any, and the end of a mute that covers it.
// A mute outlasts its item, but covers no higher level and no C3.
func (st *state) bundleFor(s *session, f finding, level Level) (bundle *record, mutedUntil time.Time) {
	window := time.Duration(st.settings.BundleWindowSeconds) * time.Second
	for _, r := range st.items(`session = ? AND (keep > 0 OR muted > ?) ORDER BY id`, s.root(), millis(st.now)) {
		if r.Reason.Class() != f.Reason.Class() || !r.ExpiresAt.IsZero() {
			continue
		}
		muted := r.MutedUntil.After(st.now) && level <= r.Level && level < C3
		if muted {
			mutedUntil = r.MutedUntil
		}
		// A cause that lasts stays one item, however long it lasts.
		lasting := f.cause != causeTurn && slices.Contains(r.Causes, s.Ref+f.cause)
		recent := st.now.Sub(r.UpdatedAt) < window
		// A new wait must not vanish into an item that the owner has put away.
		hidden := level == C3 && r.Level == C3 && !r.Status.shown()
		if !r.Status.closed() && (lasting || (recent || muted) && !hidden) {
			bundle = r
		}
	}
	return bundle, mutedUntil
}

func (st *state) situation() situation {
	return situation{settings: st.settings, now: st.now, spent: st.spent()}
}

// call decides what the owner gets for an item, and posts the alert.
func (st *state) call(r *record, now situation, verdict Verdict) {
	paid := r.Alerts > 0
	if paid {
		now.spent = -1
	}
	r.Decision = now.decide(r.Reason, verdict)
	r.Action, r.HeldAt = r.Decision.Action, time.Time{}
	switch {
	case r.Action == Digest:
		r.HeldAt = st.now
	case r.Action.calls():
		st.recall(r.ID)
		r.Alerts++
		st.post(r.alert(st.now, st.settings.PrivacySafeSummary), r.ID, r.Action == Interrupt && !paid)
	}
}

// resolve closes the items whose last cause has ended.
func (st *state) resolve(s *session, causes []string) {
	items := st.unsettled(s.root())
	for _, cause := range causes {
		st.exec(`DELETE FROM repeats WHERE cause = ?`, s.Ref+cause)
		for _, r := range items {
			i := slices.Index(r.Causes, s.Ref+cause)
			if i < 0 {
				continue
			}
			if cause == causeStall || cause == causeOutage {
				r.add(Evidence{At: st.now, Reason: HostStallRecovered, Authority: Runtime})
			}
			if r.Causes = slices.Delete(r.Causes, i, i+1); len(r.Causes) == 0 {
				st.settle(r)
			} else {
				st.saveItem(r)
			}
		}
	}
}

// unsettled gives a session's items that are open, or that the owner could reopen.
func (st *state) unsettled(session string) []*record {
	return st.items(`session = ? AND (keep > 0 OR status = 'acknowledged' AND json_array_length(body, '$.causes') > 0)`, session)
}

// settle notes that nothing keeps an item open any longer. One that was acknowledged stays so, for good.
func (st *state) settle(r *record) {
	if r.Causes = nil; r.Status == Acknowledged {
		st.saveItem(r)
	} else {
		st.close(r, Recovered)
	}
}

func (st *state) close(r *record, status ItemStatus) {
	r.Status, r.UpdatedAt = status, st.now
	st.saveItem(r)
	st.recall(r.ID)
}

// evict makes room, but never at the cost of the item that needs it.
func (st *state) evict(newest string) {
	if over := loadOne[int](st, `SELECT count(*) FROM items`) - st.settings.MaxInboxItems; over > 0 {
		st.exec(`DELETE FROM items WHERE id IN (SELECT id FROM items WHERE id != ? ORDER BY keep, updated, id LIMIT ?)`, newest, over)
	}
}

// sweep does what time alone does to the inbox. Every writer runs it, so that it happens with
// no lease holder too.
func (st *state) sweep() {
	st.lapse()
	for _, r := range st.items(`due > 0 AND due <= ?`, millis(st.now)) {
		switch {
		case !r.ExpiresAt.IsZero():
			st.close(r, Expired)
			continue
		case r.Status == Snoozed:
			r.Status = Open
			st.call(r, st.situation(), r.Decision.Verdict)
		default:
			r.Status = Seen
		}
		st.saveItem(r)
	}

	oldest := loadOne[int64](st, `SELECT held FROM items WHERE held > 0 ORDER BY held LIMIT 1`)
	if oldest == 0 || !st.situation().digestDue(time.UnixMilli(oldest), fact[time.Time](st, "digest")) {
		return
	}
	held := st.items(`held > 0 ORDER BY id`)
	for _, r := range held {
		r.HeldAt = time.Time{}
		st.saveItem(r)
	}
	setFact(st, "digest", st.now)
	st.post(digestOf(held, st.now), "", false)
}
