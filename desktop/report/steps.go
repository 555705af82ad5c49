package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
)

// Done says what the completed steps of a call did, a line each.
func Done(record plan.Record, steps int) []string {
	var lines []string
	if record.Resumed {
		lines = append(lines, "(went on from where this call was held; what came before that was not repeated)")
	}
	var last string
	for i, result := range record.Results {
		line := Step(result)
		// A batch names its application when that changes.
		if app := " in " + words.App(result.Window); i > 0 && result.Window.App == last {
			line = withoutUnquoted(line, app)
		}
		last = cmp.Or(result.Window.App, last)
		if steps > 1 {
			line = fmt.Sprintf("%d. %s", record.From+i+1, line)
		}
		lines = append(lines, line)
	}
	return lines
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withoutUnquoted takes a phrase out of a line, and leaves text from the screen alone.
func withoutUnquoted(line, phrase string) string {
	blanked := quoted.ReplaceAllStringFunc(line, func(text string) string { return strings.Repeat(`"`, len(text)) })
	if i := strings.LastIndex(blanked, phrase); i >= 0 {
		return line[:i] + line[i+len(phrase):]
	}
	return line
}

// Step says what one step did.
func Step(r plan.Result) string {
	app := words.App(r.Window)
	switch s := r.Step.(type) {
	case step.Click:
		line := fmt.Sprintf("%sclicked %s in %s", s.Manner(), words.Target(r.Targets[0]), app)
		if r.MenuWasOpen {
			line += " (a menu was open, so the click may only have closed it)"
		}
		if r.Unconfirmed {
			line += " (it did not take the focus, so something that the page does not list may have got the click)"
		}
		return line + menuStayed(r)
	case step.Move:
		return fmt.Sprintf("moved to %s in %s", words.Target(r.Targets[0]), app)
	case step.Scroll:
		if !s.Empty() {
			app = words.Target(r.Targets[0]) + " in " + app
		}
		return fmt.Sprintf("%sscrolled %s %d in %s", step.Click{Modifiers: s.Modifiers}.Manner(), s.Direction, s.Amount, app)
	case step.Drag:
		return fmt.Sprintf("%sdragged from %s to %s in %s", s.Manner(), words.Target(r.Targets[0]), words.Target(r.Targets[1]), app)
	case step.Menu:
		var names []string
		for _, entry := range r.Targets {
			names = append(names, words.Name(entry.Name))
		}
		return fmt.Sprintf("chose %s in %s", strings.Join(names, " > "), app) + menuStayed(r)
	case step.Type:
		return typed(s, r)
	case step.Set:
		return set(s, r)
	case step.Select:
		return selected(s, r)
	case step.Key:
		if len(r.Targets) > 0 {
			app += ", on " + words.Title(r.Targets[0].Role, r.Targets[0].Name)
		}
		if s.Hold > 0 {
			return fmt.Sprintf("held %s for %d ms in %s", s.Chord, s.Hold.Milliseconds(), app)
		}
		if s.Repeat > 1 {
			return fmt.Sprintf("pressed %s %d times in %s", s.Chord, s.Repeat, app)
		}
		return fmt.Sprintf("pressed %s in %s", s.Chord, app)
	case step.Wait:
		return words.Waited(s, r, "shows", "is gone")
	case step.Manage:
		return managed(s, r)
	}
	return "done"
}

func menuStayed(r plan.Result) string {
	if r.MenuStayed {
		return " (the menu is still open, so it may not have taken the click)"
	}
	return ""
}

func typed(s step.Type, r plan.Result) string {
	line := "typed " + words.Count(utf8.RuneCountInString(s.Keys()), "character")
	if s.Secret != "" {
		line = fmt.Sprintf("typed the secret %q", s.Secret)
	}
	if len(r.Targets) > 0 {
		line += " into " + words.Target(r.Targets[0])
	}
	line += " in " + words.App(r.Window)
	if s.Submit {
		line += ", then pressed enter"
	}
	parts := []string{line}
	for _, o := range r.Outcomes {
		switch {
		case o.ReadBack == plan.Completed:
			parts = append(parts, "the field completed it to "+words.Quote(o.Text, words.MaxProse))
		case o.ReadBack == plan.Reformatted:
			parts = append(parts, "the field made it "+words.Quote(o.Text, words.MaxProse))
		case o.ReadBack == plan.Corrected:
			parts = append(parts, "the application corrected a paragraph to "+words.Quote(o.Text, words.MaxProse))
		case o.ReadBack == plan.PassedOn:
			parts = append(parts, "the field passed it on as "+words.Quote(strings.Join(o.Parts, " | "), words.MaxProse))
		case o.ReadBack == plan.Unreadable:
			parts = append(parts, "the field could not be read back")
		case o.FocusMoved:
			parts = append(parts, "the field passed the focus on, and the rest went to the next")
		}
	}
	return strings.Join(slices.Compact(parts), "; ")
}

func managed(s step.Manage, r plan.Result) string {
	switch {
	case r.NoWindow:
		return "asked the window to " + string(s.Action)
	case s.Action == step.CloseWindow:
		return "asked the window to close, but it is still open"
	}
	return "now " + words.WindowPlace(r.Window)
}

// Stopped gives what to say before and after the refusal of a call that stopped part-way.
func Stopped(record plan.Record, steps []step.Step, code refusal.Code) (before string, after []string) {
	next := record.Next()
	if len(steps) > 1 {
		before = fmt.Sprintf("step %d of %d: ", next+1, len(steps))
		after = append([]string{words.Count(next, "step") + " done; the rest did not run."}, Done(record, len(steps))...)
	}
	if record.Delivered > 0 || code == refusal.Interrupted {
		after = append(after, delivered(steps[next], record.Delivered, record.Sent > 0))
	}
	if code == refusal.ApprovalRequired && (next > 0 || record.Delivered > 0) {
		after = append(after, "Once it is approved, the same call goes on from here.")
	}
	return before, slices.DeleteFunc(after, func(line string) bool { return line == "" })
}

// delivered says how much of a step went out before it stopped.
func delivered(s step.Step, amount int, anySent bool) string {
	switch s := s.(type) {
	case step.Type:
		if s.Secret != "" && amount > 0 {
			return "The secret was delivered, but not the Enter."
		}
		text := s.Keys()
		if s.Secret != "" {
			return ""
		}
		if amount == len(text) && s.Submit {
			return "All the text was delivered, but not the Enter."
		}
		if amount == len(text) {
			return ""
		}
		if amount == 0 {
			return "None of the text was delivered."
		}
		return fmt.Sprintf("The first %d of %s were delivered.", utf8.RuneCountInString(text[:amount]), words.Count(utf8.RuneCountInString(text), "character"))
	case step.Key:
		return fmt.Sprintf("The key was pressed %d of %s.", amount, words.Count(max(s.Repeat, 1), "time"))
	}
	if anySent {
		return ""
	}
	return "Nothing was delivered."
}

// Unchanged is the answer for a call after which nothing differs. It is empty if a step's own line says enough.
func Unchanged(record plan.Record) string {
	switch {
	case slices.ContainsFunc(record.Results, saysItsEffect), record.Sent == 0 && record.Slid:
		return ""
	case record.Sent == 0:
		return "nothing has changed since it was last seen"
	case record.Highlighted:
		return NoVisibleChange + ", but for the highlight on a control"
	}
	return NoVisibleChange
}

// NoVisibleChange starts the line of an answer which says that input was sent and nothing came of it.
const NoVisibleChange = "no visible change"

func saysItsEffect(r plan.Result) bool {
	switch r.Step.(type) {
	case step.Manage, step.Set, step.Select:
		return true
	}
	return false
}

// StillWorking ends an answer whose state is not final.
const StillWorking = "(the application is still working; computer_wait waits for it)"

// Caveats are the lines that end an answer whose call moved a window, whose state is not final, or whose
// input was not verified.
func Caveats(record plan.Record) []string {
	var lines []string
	if record.Slid {
		lines = append(lines, "(the window was moved, to bring its target into the open)")
	}
	if record.Working {
		lines = append(lines, StillWorking)
	}
	if record.Unverified {
		lines = append(lines, "(unverified: the window does not say what this input reached)")
	}
	return lines
}
