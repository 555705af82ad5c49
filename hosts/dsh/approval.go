package dsh

import (
	"context"
	"slices"
	"strings"
	"time"

	"deskhand/refusal"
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
		if !strings.HasPrefix(id, approval.ID) {
			continue
		}
		found := &held{ID: approval.ID, Question: approval.Question}
		if tool == toolPrefix+"computer_batch" {
			found.InsteadOfRetry = "The user has now answered. Do not repeat the steps that were done: send the batch again from the held step, which goes ahead if they allowed it."
		}
		return found
	}
	return nil
}

// awaitAnswer returns when an approval has been answered or has expired, or ctx ends.
func (b *Bridge) awaitAnswer(ctx context.Context, id string) {
	for {
		pending, err := b.Guard.Pending(ctx)
		if err == nil && !slices.ContainsFunc(pending, func(a safety.Approval) bool { return a.ID == id }) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(answerPoll):
		}
	}
}
