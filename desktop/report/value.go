package report

import (
	"fmt"

	"deskhand/desktop/plan"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
)

func set(s step.Set, r plan.Result) string {
	target, app, now := words.Target(r.Targets[0]), words.App(r.Window), words.Quote(r.Value.Now, words.MaxProse)
	switch {
	case r.Value.Already:
		return fmt.Sprintf("%s in %s was %s already, so nothing was sent", target, app, now)
	case r.Value.Unreadable:
		return fmt.Sprintf("gave %s in %s the value %s, but it went before it could be read back", target, app, words.Quote(s.Value, words.MaxProse))
	case r.Value.Rewritten:
		return fmt.Sprintf("set %s in %s, which shows the value as %s", target, app, now)
	}
	return fmt.Sprintf("set %s to %s in %s", target, now, app)
}

func selected(s step.Select, r plan.Result) string {
	verb := "selected"
	if s.Caret != "" {
		verb = "put the caret"
	}
	return fmt.Sprintf("%s %s in %s in %s", verb, r.Selection, words.Target(r.Targets[0]), words.App(r.Window))
}
