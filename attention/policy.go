package attention

import (
	"slices"
	"time"

	"deskhand/internal/config"
)

// Action is what the owner gets.
type Action string

// The actions.
const (
	Ignore    Action = "IGNORE"
	ToInbox   Action = "INBOX"
	Digest    Action = "DIGEST" // held back, to be told with others later
	Interrupt Action = "INTERRUPT"
	Escalate  Action = "ESCALATE"
)

func (a Action) calls() bool { return a == Interrupt || a == Escalate }

// Decision is a verdict and what the settings made of it.
type Decision struct {
	Verdict
	Action Action `json:"action"`
	// Scopes are the settings that were consulted, in order.
	Scopes []string `json:"appliedScopes,omitempty"`
	// SuppressedBy is the scope that held the alert back, if one did.
	SuppressedBy string `json:"suppressedBy,omitempty"`
}

// situation is all that the policy knows besides the verdict.
type situation struct {
	settings config.Attention
	now      time.Time
	// spent counts the interrupts of the last hour.
	spent int
	muted bool
}

func (s situation) quiet() bool {
	// Settings are checked when they load.
	quiet, _ := s.settings.QuietHours.Covers(s.now)
	return quiet
}

func (s situation) budgetSpent() bool { return s.spent >= s.settings.MaxInterruptsPerHour }

// decide chooses the action. The level never changes here.
func (s situation) decide(reason Reason, v Verdict) Decision {
	d := Decision{Verdict: v, Action: Interrupt}
	switch {
	case v.Level == C0:
		d.Action = Ignore
	case v.Level == C3:
		d.Action = Escalate
	case v.Level == C1 && slices.Contains(s.settings.SuppressedReasons, string(reason)):
		d.Action, d.Scopes, d.SuppressedBy = Ignore, []string{"suppressedReasons"}, "suppressedReasons"
	case v.Level == C1 && Level(s.settings.NotificationLevel) > C1:
		d.Action = ToInbox
	}
	if d.Action != Interrupt {
		return d
	}
	// The level comes before quiet hours, or a digest would tell what the owner chose not to hear.
	for _, scope := range []struct {
		name  string
		holds bool
		then  Action
	}{
		{"mute", s.muted, ToInbox},
		{"notificationLevel", v.Level < Level(s.settings.NotificationLevel), ToInbox},
		{"quietHours", s.quiet(), Digest},
		{"maxInterruptsPerHour", s.budgetSpent(), Digest},
	} {
		d.Scopes = append(d.Scopes, scope.name)
		if scope.holds {
			d.Action, d.SuppressedBy = scope.then, scope.name
			break
		}
	}
	return d
}

// digestDue says whether to tell of the items held back since oldest. Digests are an hour
// apart, and wait for room in the budget, but for no more than an hour.
func (s situation) digestDue(oldest, lastDigest time.Time) bool {
	return !s.quiet() && s.now.Sub(lastDigest) >= time.Hour && (!s.budgetSpent() || s.now.Sub(oldest) >= time.Hour)
}
