package words

import (
	"fmt"

	"deskhand/desktop/plan"
	"deskhand/desktop/step"
)

// Waited says how a wait ended. ofText and ofGone say what became of its two conditions.
func Waited(w step.Wait, result plan.Result, ofText, ofGone string) string {
	length := fmt.Sprintf("%d ms", result.Waited.Milliseconds())
	if result.Clamped {
		length += fmt.Sprintf(" (clamped from %d ms, since hosts give up on a call at 60 s)", w.Duration.Milliseconds())
	}
	if w.OnlyTime() {
		return "waited " + length
	}
	text := "after " + length
	if w.Text != "" {
		text += ", " + Name(w.Text) + " " + ofText
	}
	if w.Gone != "" {
		text += ", " + Name(w.Gone) + " " + ofGone
	}
	if result.Where != "" {
		text += " (" + result.Where + ")"
	}
	if result.NoWindow {
		text += " (no such window is open)"
	}
	return text
}
