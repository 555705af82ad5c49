package dsh

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/safety"
)

const (
	// toolPrefix starts the names that dsh gives to the server's tools.
	toolPrefix = "mcp__deskhand__"
	// answerPoll is how soon dsh's prompt goes once the owner has answered somewhere else.
	// It runs only while a prompt is up.
	answerPoll = 500 * time.Millisecond
)

// held finds the pending approval that a tool's error is about. The question comes from the
// guard's own record, so text from a screen or another tool cannot word it.
func (b *Bridge) held(ctx context.Context, tool, text string) *held {
	first, _, _ := strings.Cut(text, "\n")
	if !strings.HasPrefix(tool, toolPrefix) || !strings.HasPrefix(first, string(refusal.ApprovalRequired)+":") {
		return nil
	}
	pending, err := b.Guard.Pending(ctx)
	warn(err)
	_, id, _ := strings.Cut(first, "id=")
	for _, approval := range pending {
		if strings.HasPrefix(id, approval.ID) {
			question := approval.Question
			// dsh's prompt has only "once" and "no".
			if approval.Offer != nil {
				question += fmt.Sprintf(" To allow %s until the session ends, answer in deskhand's console, or run `%s`.",
					approval.Offer, b.Settings.Home().Command("approve "+approval.ID+" --scope session"))
			}
			return &held{ID: approval.ID, Question: question}
		}
	}
	return nil
}

// awaitAnswer waits until an approval is no longer pending, and reports whether that was before it expired.
func (b *Bridge) awaitAnswer(ctx context.Context, id string) bool {
	var expires time.Time
	for {
		pending, err := b.Guard.Pending(ctx)
		if i := slices.IndexFunc(pending, func(a safety.Approval) bool { return a.ID == id }); i >= 0 {
			expires = pending[i].Expires
		} else if err == nil {
			return expires.IsZero() || time.Now().Before(expires)
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(answerPoll):
		}
	}
}
