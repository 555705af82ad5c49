package attention

import (
	"fmt"
	"strings"
)

// SayRule puts one of a verdict's rules, such as "healthy: C0", as a sentence.
func SayRule(rule string) string {
	cause, level, _ := strings.Cut(rule, ": ")
	sentence := "An event of this kind starts at %s."
	for start, known := range map[string]string{
		"blocked,":             "The agent cannot go on without you, which makes it %s.",
		"C3 needs":             "That the agent is blocked is only inferred, so it stays %s.",
		"healthy":              "All is well, so it is %s.",
		"the owner is looking": "You are watching the session, which lowers it to %s.",
		"the agent carried on": "The agent carried on without your answer, so it is %s.",
		"the owner aborted":    "You aborted the turn yourself, so it is %s.",
		"fewer than":           "There are too few subagents to be a runaway, so it is %s.",
	} {
		if strings.HasPrefix(cause, start) {
			sentence = known
		}
	}
	return fmt.Sprintf(sentence, level)
}

// Result says what the owner gets, and what held an alert back.
func (d Decision) Result() string {
	result := map[Action]string{
		Ignore: "It is ignored", ToInbox: "It goes only to the inbox", Digest: "It is kept for a digest",
		Interrupt: "It notifies you", Escalate: "It notifies you, whatever the settings",
	}[d.Action]
	return result + map[string]string{
		"mute":                 ", since you muted its like",
		"notificationLevel":    ", since it is below your notification level",
		"quietHours":           ", since it came in quiet hours",
		"maxInterruptsPerHour": ", since that hour's interrupts were used up",
		"suppressedReasons":    ", since your settings ignore its reason",
	}[d.SuppressedBy] + "."
}

// Phrase says how a fact is known.
func (a Authority) Phrase() string {
	return map[Authority]string{Host: "reported by the host", Runtime: "seen at run time", Derived: "inferred from events", Heuristic: "a guess"}[a]
}

// Sentence says what became of an alert.
func (d Delivery) Sentence() string {
	return fmt.Sprintf(map[DeliveryState]string{
		Pending: "It waits to be sent to the %s.", Sending: "It is being sent to the %s.", Sent: "It was sent to the %s.",
		Failed: "It could not be sent to the %s.", Unknown: "It may not have reached the %s.",
		Unclaimed: "No process could reach the %s.", Cancelled: "The item closed before it was sent to the %s.",
	}[d.State], d.Sink)
}
