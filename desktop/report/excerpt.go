package report

import (
	"deskhand/desktop/words"
	"deskhand/platform"
)

const (
	// changeContext is how much is kept on each side of a change in a long text, in characters: a few words.
	changeContext = 30
	// maxChange is how much of the change itself is kept. What was typed has been read back already.
	maxChange = 90
)

// withChangeOnly cuts a long value down to the part that has changed, which its two ends may not show.
func withChangeOnly(was, e platform.Element) platform.Element {
	old, now := []rune(was.Value), []rune(e.Value)
	if len(now) <= words.MaxName || len(old) == 0 && len(now) <= words.MaxProse {
		return e
	}
	same := min(len(old), len(now))
	head, tail := 0, 0
	for head < same && old[head] == now[head] {
		head++
	}
	// The end of a value that the back end has cut is not the end of the text.
	for tail < same-head && len(now) < platform.MaxValue && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	limit := words.MaxProse
	if len(old) == 0 {
		limit = maxChange
	}
	from, to := max(head-changeContext, 0), min(len(now)-tail+changeContext, len(now))
	e.Value = words.Shorten(string(now[from:to]), limit-2)
	if from > 0 {
		e.Value = "…" + e.Value
	}
	if to < len(now) {
		e.Value += "…"
	}
	return e
}
