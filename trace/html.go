package trace

import (
	_ "embed" // for the page
	"encoding/base64"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"deskhand/safety"
)

//go:embed page.html
var page string

// shownStep is a step as the page shows it.
type shownStep struct {
	Step
	Number int
	// Source is the picture's whole attribute. As a value, each + in it would be escaped.
	Source template.HTMLAttr
}

// detail is one argument of a step.
type detail struct{ Name, Text string }

// Details gives the arguments that the step's targets and window do not already tell.
func (s shownStep) Details() (details []detail) {
	for _, name := range slices.Sorted(maps.Keys(s.Arguments)) {
		if !strings.HasSuffix(name, "element") && (name != "window" || s.Window.App == "") && (name != "label" || s.Target == nil) {
			details = append(details, detail{name, s.Arguments.Text(name)})
		}
	}
	return details
}

var outcomeWords = map[Outcome]string{
	Changed: "changed the window", Unchanged: "no visible change", Done: "done", Partial: "stopped part-way", NotSent: "nothing sent",
}

// Judged gives the step's verdict, or says that it failed for another reason.
func (s shownStep) Judged() string {
	if !s.Worked() && s.Verdict != safety.VerdictHeld && s.Verdict != safety.VerdictRefused {
		return "failed"
	}
	return string(s.Verdict)
}

// Said words the step's outcome.
func (s shownStep) Said() string { return outcomeWords[s.Outcome] }

// WriteHTML writes steps of a trace as one page that loads nothing and runs no script. first is
// the number of the first step.
func (s Store) WriteHTML(out io.Writer, t Trace, first int) error {
	// It is parsed here, so that the hooks, which start at every tool call, do not pay for it.
	parsed, err := template.New("trace").Parse(page)
	if err != nil {
		return err
	}
	steps := make([]shownStep, len(t.Steps))
	for i, step := range t.Steps {
		steps[i] = shownStep{Step: step, Number: first + i}
		if jpeg, err := s.Picture(t, step.ID); err == nil {
			steps[i].Source = template.HTMLAttr(`src="data:image/jpeg;base64,` + base64.StdEncoding.EncodeToString(jpeg) + `"`)
		}
	}
	return parsed.Execute(out, struct {
		Summary
		Steps []shownStep
	}{t.Summary, steps})
}
