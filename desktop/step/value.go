package step

import (
	"strings"

	"deskhand/internal/refusal"
)

// Set gives a control a value, written as its kind of control takes it.
type Set struct {
	Target
	Value string
}

// Check implements Step.
func (s Set) Check() error {
	if err := (Type{Text: s.Value, Replace: true}).Check(); err != nil {
		return err
	}
	return s.require()
}

// Side is the end of some words where the caret goes.
type Side string

// The sides.
const (
	Before Side = "before"
	After  Side = "after"
)

// Select selects some words in a target, or wherever the window has them.
type Select struct {
	Target
	Text string
	// Occurrence counts from 1. Without it, the words must stand only once.
	Occurrence int
	// Caret, if set, places the caret instead.
	Caret Side
}

// Check implements Step.
func (s Select) Check() error {
	if strings.TrimSpace(s.Text) == "" {
		return refusal.New(refusal.InvalidArgument, "text is empty. Give the words to select")
	}
	return nil
}
