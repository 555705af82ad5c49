// Package trace keeps the record of what agents did: each step with its target, verdict, outcome
// and picture. It holds plain data and files, and never touches a desktop.
package trace

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/safety"
)

// Step is one action, alone or from a batch.
type Step struct {
	// ID is unique within its trace, and names its picture.
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Tool string    `json:"tool"`
	// Arguments are the tool's own, with their secrets masked. Text that was not entered is left
	// out, and TextLength says how long it was.
	Arguments  Arguments `json:"arguments,omitempty"`
	TextLength int       `json:"textLength,omitempty"`

	Window Window `json:"window,omitzero"`
	Targets

	Verdict safety.Verdict `json:"verdict"`
	Outcome Outcome        `json:"outcome"`
	// Code and Message say why it was refused, or how it failed.
	Code    refusal.Code `json:"code,omitempty"`
	Message string       `json:"message,omitempty"`
	Effects []Effect     `json:"effects,omitempty"`
	// LateMs is how long after the step its effects were seen, if that took another look.
	LateMs int64 `json:"lateMs,omitempty"`
	// Resumed: it went on from where an earlier step was held.
	Resumed bool `json:"resumed,omitempty"`
	// Missed: it was a plain click on mere text, and nothing came of it.
	Missed bool `json:"missed,omitempty"`
	// Picture: the trace has one of the window after this step.
	Picture bool `json:"picture,omitempty"`
}

// Worked reports whether the step was carried out in full.
func (s Step) Worked() bool { return s.Code == "" }

// ToolPrefix starts the name of every tool that is also a step of a batch.
const ToolPrefix = "computer_"

// Action gives the tool's name as a batch or a routine spells it.
func (s Step) Action() string { return strings.TrimPrefix(s.Tool, ToolPrefix) }

// Arguments are those of a tool, by name. A trace follows the tools without knowing them.
type Arguments map[string]json.RawMessage

// Text gives an argument that is a string, or a number that stands for one.
func (a Arguments) Text(name string) string {
	var text string
	if json.Unmarshal(a[name], &text) != nil {
		return string(a[name])
	}
	return text
}

// SetText sets an argument to a string.
func (a Arguments) SetText(name, text string) { a[name], _ = json.Marshal(text) } // a string always can be

// Outcome is what came of a step.
type Outcome string

// The outcomes.
const (
	Changed   Outcome = "changed"
	Unchanged Outcome = "unchanged"
	// Done is for a step with no window to compare, such as a wait.
	Done Outcome = "done"
	// Partial: it stopped after some of its input had gone out.
	Partial Outcome = "partial"
	NotSent Outcome = "notSent"
)

// Window is where a step went.
type Window struct {
	// ID tells one window from another within a trace.
	ID    uint64 `json:"id,omitempty" yaml:"-"`
	App   string `json:"app,omitempty" yaml:"app,omitempty"`
	Title string `json:"title,omitempty" yaml:"title,omitempty"`
	// Size is that of the window's image, such as 800x600, where the step gives x and y.
	Size string `json:"size,omitempty" yaml:"size,omitempty"`
}

// Targets are the elements that a step was aimed at.
type Targets struct {
	Target *Selector `json:"target,omitempty" yaml:"target,omitempty"`
	From   *Selector `json:"from,omitempty" yaml:"from,omitempty"`
	To     *Selector `json:"to,omitempty" yaml:"to,omitempty"`
	// Focus is where the keys of a step with no target went.
	Focus *Selector `json:"focus,omitempty" yaml:"focus,omitempty"`
}

// Aim is one of a step's targets, with the prefix of the arguments that name it, as in from_element.
type Aim struct {
	Prefix   string
	Selector **Selector
}

// Aims gives the places of the targets that a tool's arguments can name.
func (t *Targets) Aims() []Aim { return []Aim{{"", &t.Target}, {"from_", &t.From}, {"to_", &t.To}} }

// Selector says which element is meant, in words that hold in another process and another layout.
// In a routine its texts are patterns.
type Selector struct {
	// Role is empty for any role, and for text that was read from pixels.
	Role string `json:"role,omitempty" yaml:"role,omitempty"`
	// Name is empty for an element that has none.
	Name  string `json:"name,omitempty" yaml:"name,omitempty"`
	Value string `json:"value,omitempty" yaml:"value,omitempty"`
	State string `json:"state,omitempty" yaml:"state,omitempty"`
	// Context is a text in its row, beside it or above it.
	Context string `json:"context,omitempty" yaml:"context,omitempty"`
	// Nth and Of are its place among elements that nothing else tells apart, and how many those are.
	Nth int `json:"nth,omitempty" yaml:"nth,omitempty"`
	Of  int `json:"of,omitempty" yaml:"of,omitempty"`
}

// States are the words that a selector's State can be.
var States = []string{"checked", "unchecked", "mixed", "selected", "unselected", "expanded", "collapsed", "enabled", "disabled", "empty"}

func (s Selector) String() string {
	text := strings.TrimSpace(s.Role + " " + Quote(s.Name))
	if s.Value != "" {
		text += " value=" + Quote(s.Value)
	}
	if s.State != "" {
		text += " " + s.State
	}
	if s.Context != "" {
		text += " near " + Quote(s.Context)
	}
	if s.Nth != 0 {
		text += " (" + strconv.Itoa(s.Nth) + " of " + strconv.Itoa(s.Of) + ")"
	}
	return text
}

// Effect is one thing that came of a step. One of its fields is set, besides Was.
type Effect struct {
	Shows *Selector `json:"shows,omitempty" yaml:"shows,omitempty,flow"`
	// Changes is Shows for an element that must also differ from what it was before the step.
	Changes *Selector `json:"changes,omitempty" yaml:"changes,omitempty,flow"`
	Gone    *Selector `json:"gone,omitempty" yaml:"gone,omitempty,flow"`
	// Opens is the title of a new window, and Title the new one of the step's own.
	Opens *string `json:"opens,omitempty" yaml:"opens,omitempty"`
	Title *string `json:"title,omitempty" yaml:"title,omitempty"`
	// Closes: the step's window closed.
	Closes bool `json:"closes,omitempty" yaml:"closes,omitempty"`
	// Repaints: a window with no elements looks different.
	Repaints bool `json:"repaints,omitempty" yaml:"repaints,omitempty"`
	// Was is the text that stood there before.
	Was string `json:"was,omitempty" yaml:"-"`
}

func (e Effect) String() string {
	switch {
	case e.Shows != nil:
		return e.Shows.String() + " shows"
	case e.Changes != nil:
		return e.Changes.String() + " changes"
	case e.Gone != nil:
		return e.Gone.String() + " goes"
	case e.Opens != nil:
		return "the window " + Quote(*e.Opens) + " opens"
	case e.Title != nil:
		return "the title becomes " + Quote(*e.Title)
	case e.Closes:
		return "the window closes"
	}
	return "the window repaints"
}
