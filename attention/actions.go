package attention

import (
	"context"
	"time"

	"deskhand/internal/refusal"
)

const (
	// DefaultSnooze is the length of a snooze, in minutes, when none is given.
	DefaultSnooze = 30
	// MaxSnooze is a day: what can wait longer should be acknowledged.
	MaxSnooze  = 24 * 60
	muteLength = time.Hour
)

// Filter chooses items.
type Filter struct {
	// Limit is the most to give. Zero is no limit.
	Limit int
	// All adds the snoozed, muted and closed items, after the open ones.
	All bool
}

// Inbox lists items, the highest level first and then the newest.
func (s *Supervisor) Inbox(ctx context.Context, filter Filter) ([]Item, error) {
	limit := filter.Limit
	if limit <= 0 {
		limit = -1
	}
	return view(ctx, s, func(st *state) []Item {
		return load[Item](st, `SELECT body FROM items WHERE ? OR status IN ('open', 'seen')
			ORDER BY status IN ('open', 'seen') DESC, keep > 0 DESC, iif(keep > 0, level, '') DESC, updated DESC, id DESC LIMIT ?`,
			filter.All, limit)
	})
}

// withItem runs use on one item.
func withItem[T any](ctx context.Context, s *Supervisor, id string, use func(*state, *record) T) (T, error) {
	return view(ctx, s, func(st *state) (value T) {
		if found := st.items(`id = ?`, id); len(found) > 0 {
			return use(st, found[0])
		}
		st.fail(noSuchItem(id))
		return value
	})
}

func noSuchItem(id string) error {
	return refusal.New(refusal.NotFound, "no item %.40q; list the inbox to see the ids", id)
}

// putAway takes an item out of sight. The model may not hide what only the owner can settle.
func (s *Supervisor) putAway(ctx context.Context, id string, by Actor, change func(*record, time.Time)) (Item, error) {
	return withItem(ctx, s, id, func(st *state, r *record) Item {
		if by != Owner && (r.Level == C3 || r.Reason.Class() == HumanNeeded) {
			st.fail(refusal.New(refusal.ToolDenied, "item %s is a %s %s, which only the owner can silence; it closes when its cause ends",
				r.ID, r.Level, r.Reason))
		} else if !r.Status.closed() {
			r.open(by, st.now)
			change(r, st.now)
			st.saveItem(r)
			st.recall(r.ID)
		}
		return r.Item
	})
}

// open notes that the owner has looked at the item.
func (r *record) open(by Actor, now time.Time) {
	if by != Owner {
		return
	}
	if r.OpenedAt.IsZero() && !r.Status.closed() {
		r.OpenedAt = now
	}
	if r.Status == Open {
		r.Status = Seen
	}
}

// Acknowledge closes an item. Like Snooze and Mute, it leaves a closed item as it is.
func (s *Supervisor) Acknowledge(ctx context.Context, id string, by Actor) (Item, error) {
	return s.putAway(ctx, id, by, func(r *record, now time.Time) { r.Status, r.UpdatedAt = Acknowledged, now })
}

// Snooze hides an item, and calls the owner again if it is still open afterwards. Zero
// minutes means DefaultSnooze; others are brought within a minute and a day.
func (s *Supervisor) Snooze(ctx context.Context, id string, minutes int, by Actor) (Item, error) {
	if minutes == 0 {
		minutes = DefaultSnooze
	}
	length := time.Duration(min(max(minutes, 1), MaxSnooze)) * time.Minute
	return s.putAway(ctx, id, by, func(r *record, now time.Time) { r.Status, r.SnoozedUntil = Snoozed, now.Add(length) })
}

// Mute hides an item, and others of its class in its session, for an hour.
func (s *Supervisor) Mute(ctx context.Context, id string, by Actor) (Item, error) {
	return s.putAway(ctx, id, by, func(r *record, now time.Time) { r.Status, r.MutedUntil = Muted, now.Add(muteLength) })
}

// Reopen ends a snooze or a mute, and undoes an acknowledgement while the item's cause lasts.
func (s *Supervisor) Reopen(ctx context.Context, id string) (Item, error) {
	return withItem(ctx, s, id, func(st *state, r *record) Item {
		if !r.MutedUntil.IsZero() {
			st.unmute(r.Session, r.Reason.Class())
		}
		r.SnoozedUntil, r.MutedUntil = time.Time{}, time.Time{}
		if !r.Status.closed() || r.Status == Acknowledged && len(r.Causes) > 0 && r.ExpiresAt.IsZero() {
			r.Status = Seen
		}
		st.saveItem(r)
		return r.Item
	})
}

// unmute ends the mute of a class in a session, which every item that it has covered also carries.
func (st *state) unmute(session string, class Class) {
	for _, r := range st.items(`session = ? AND muted > 0`, session) {
		if r.Reason.Class() != class {
			continue
		}
		if r.MutedUntil = (time.Time{}); r.Status == Muted {
			r.Status = Seen
		}
		st.saveItem(r)
	}
}

// Feedback rates an item. The model's rating never replaces the owner's.
func (s *Supervisor) Feedback(ctx context.Context, id string, useful bool, note string, by Actor) (Item, error) {
	return withItem(ctx, s, id, func(st *state, r *record) Item {
		if by != Owner && r.Feedback != nil && r.Feedback.By == Owner {
			st.fail(refusal.New(refusal.ToolDenied, "the owner has already rated item %s; leave it as it is", r.ID))
			return r.Item
		}
		r.open(by, st.now)
		r.Feedback = &Feedback{Useful: useful, Note: cleanNote(note), By: by}
		st.saveItem(r)
		return r.Item
	})
}

// Jump says where an item's cause is. Nothing is opened or run.
type Jump struct {
	Source Source `json:"source"`
	// Handle is the host's id for the session, or the id of deskhand's own approval.
	Handle string `json:"handle,omitempty"`
	Hint   string `json:"hint"`
	// URL is the agent's desktop in the console, or else the item there.
	URL string `json:"url,omitempty"`
}

// Jump gives the way to an item's session.
func (s *Supervisor) Jump(ctx context.Context, id string, by Actor) (Jump, error) {
	return withItem(ctx, s, id, func(st *state, r *record) Jump {
		r.open(by, st.now)
		st.saveItem(r)
		jump := Jump{Source: r.Source, Handle: r.Handle, URL: link(s.home, r.Who(), r.ID)}
		switch {
		case r.Source == Deskhand && r.Reason == HumanApprovalRequired && r.Count == 1:
			jump.Hint = s.home.Command("approve " + r.Handle)
		case r.Source == Deskhand && r.Reason == HumanApprovalRequired:
			jump.Hint = s.home.Command("approve")
		case r.Source == Deskhand && r.Reason == HumanQuestionPending:
			jump.Hint = s.home.Command("console")
		case r.Source == Deskhand:
			jump.Hint = s.home.Command("log")
		case r.Handle == "":
			jump.Hint = "look at " + string(r.Source)
		case r.Source == ClaudeCode:
			jump.Hint = "claude --resume " + r.Handle
		case r.Source == Codex:
			jump.Hint = "codex resume " + r.Handle
		default:
			jump.Hint = "open session " + r.Handle + " in " + string(r.Source)
		}
		return jump
	})
}
