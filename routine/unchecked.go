package routine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/desktop/report"
	"deskhand/internal/refusal"
	"deskhand/trace"
)

// checksItself reports whether the step's tool fails unless it has had its effect.
func (s Step) checksItself() bool {
	action := strings.TrimPrefix(s.Tool, trace.ToolPrefix)
	field := cmp.Or(s.Target, s.Focus)
	fills := action == "type" && field != nil && field.Role != "terminal" && !submits(s.Arguments)
	return !needsWindow(s.Tool) || action == "set" || action == "select" || fills
}

// submits reports whether typing ends with Enter.
func submits(a trace.Arguments) bool {
	return string(a["submit"]) == "true" || strings.HasSuffix(a.Text("text"), "\n")
}

// unchecked reports whether nothing can show that the step did what it is for.
func (s Step) unchecked() bool { return len(s.Effects) == 0 && !s.checksItself() }

// presses reports whether the step is of a kind that has all but surely failed if nothing changes.
// A key may only copy, a scroll may be at its end, and a field may have the focus already.
func (s Step) presses() bool {
	action := strings.TrimPrefix(s.Tool, trace.ToolPrefix)
	onField := s.Target != nil && slices.Contains([]string{"text", "password", "spinbutton", "document", "terminal"}, s.Target.Role)
	return action == "drag" || action == "menu" || strings.HasSuffix(action, "click") && !onField
}

// requireChange takes up the tool's own finding that a press did nothing, where the file says no more of it.
func (s Step) requireChange(answer string) error {
	if s.unchecked() && s.presses() && !s.Quiet && strings.Contains(answer, "\n"+report.NoVisibleChange) {
		return refusal.New(refusal.NotFound, "it was sent, and nothing changed. If its effect comes late, name that under `expect`. If it has none to see, write `expect: []`")
	}
	return nil
}

// sayUnchecked ends a replay's last line, given the numbers of its unchecked steps.
func sayUnchecked(numbers []string) string {
	switch last := len(numbers) - 1; last {
	case -1:
		return ""
	case 0:
		return fmt.Sprintf(", but step %s is unchecked. Give it an effect under `expect`", numbers[0])
	default:
		return fmt.Sprintf(", but steps %s and %s are unchecked. Give each an effect under `expect`", strings.Join(numbers[:last], ", "), numbers[last])
	}
}
