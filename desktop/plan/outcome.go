package plan

import (
	"image"
	"time"

	"deskhand/desktop/step"
	"deskhand/platform"
)

// Outcome is what came of one plan. It is also given with an error, to say how far that got.
type Outcome struct {
	// Sent: some input went out.
	Sent bool
	// Delivered counts the bytes of text, or the presses of a key, that went out.
	Delivered int
	// FocusMoved: the text stopped short, because its field passed the focus on.
	FocusMoved bool

	// Changed: elements, windows or pixels differ.
	Changed   bool
	Repainted image.Rectangle
	// Highlighted: only a control's colour changed, as the pointer or a press makes it.
	Highlighted bool
	// Frozen says who did not answer after the input.
	Frozen string
	// Unconfirmed: nothing changed, and the control did not take the focus, as if it was covered.
	Unconfirmed bool
	// Working: the application had not finished when the wait for it ended.
	Working bool

	ReadBack ReadBack
	// Text is what the field made of the text, or what the clipboard holds.
	Text string
	// Parts are what the text became when it was passed on.
	Parts []string
}

// ReadBack is how a field compared with the text that was typed.
type ReadBack int

// The results of reading a field back. A mismatch is an error.
const (
	NotRead ReadBack = iota
	Exact
	// Completed: the field added a suggestion.
	Completed
	// Unreadable: the field went, or stopped giving its text.
	Unreadable
	// Reformatted: the field holds all of the text, in a format of its own.
	Reformatted
	// PassedOn: the text became tags, or filled a row of boxes.
	PassedOn
	// Corrected: the application changed the text at the Tab or Enter that followed it.
	Corrected
)

// Named is a target as the answer names it: an element by its number, or a point of the image.
type Named struct {
	Number int
	Role   platform.Role
	Name   string
	// FieldAfter: the target is the box that follows this caption.
	FieldAfter bool
	// Word: the target is only these words of the element.
	Word  string
	Point *image.Point
	// On is the element that a point turned out to be on.
	On *Named
}

// Value is what a control holds after it was set.
type Value struct {
	Now string
	// Already: it held that before. Rewritten: it writes the value in its own way. Unreadable: it has gone.
	Already, Rewritten, Unreadable bool
}

// Result is what came of one step.
type Result struct {
	Step step.Step
	// Window is where it went. After a Manage, it is the window as it is now.
	Window platform.Window
	// Targets are the step's target, a drag's two ends, the entries of a menu's path, or what a key pressed.
	Targets []Named
	// Outcomes are those of its pieces of text.
	Outcomes []Outcome
	// Value is what a Set read back.
	Value Value
	// Selection is what a Select read back, in words.
	Selection string
	// Unconfirmed is as in a click's Outcome.
	Unconfirmed bool
	// MenuWasOpen: the click was beside an open menu.
	MenuWasOpen bool
	// MenuStayed: an item was clicked, and its menu is still open, with no sign that it ran.
	MenuStayed bool
	// NoWindow: the window has closed, or the one waited for is not open.
	NoWindow bool
	// Waited is how long a Wait took, and Clamped says that the call's time cut it short.
	Waited  time.Duration
	Clamped bool
	// Where says where a Wait found its text, if not in what is listed.
	Where string
}

// Record is what came of a whole call.
type Record struct {
	// Results are those of the steps that this call completed, from step number From on.
	Results []Result
	From    int
	// Resumed: the call went on from where it had been held.
	Resumed bool
	// Delivered is how much of the step after those went out, as Outcome counts it.
	Delivered int

	// Sent counts the inputs that went out.
	Sent int
	// Keyed: the model asked for keys, which may have moved the focus.
	Keyed bool
	// Slid: a window was moved, to bring a target onto the screen.
	Slid bool
	// Dragged are the elements that were dragged.
	Dragged []platform.Ref
	// Unverified: the guards could not see what some input reached.
	Unverified  bool
	Repainted   map[platform.WindowID]image.Rectangle
	Highlighted bool
	// Outdated: time has passed, so even a refusal should say what changed.
	Outdated bool
	// Frozen and Working are as in the last Outcome.
	Frozen  string
	Working bool
}

// Next gives the index of the first step that is not complete.
func (r *Record) Next() int { return r.From + len(r.Results) }

// Add takes in the outcome of a plan.
func (r *Record) Add(p Plan, o Outcome) {
	if !o.Sent {
		return
	}
	if r.Repainted == nil {
		r.Repainted = map[platform.WindowID]image.Rectangle{}
	}
	r.Sent++
	r.Keyed = r.Keyed || p.Input.Keys != nil && !p.Preparatory
	r.Unverified = r.Unverified || p.Evidence.Unverified
	r.Repainted[p.Window.ID] = r.Repainted[p.Window.ID].Union(o.Repainted)
	r.Highlighted = r.Highlighted || o.Highlighted
	r.Frozen, r.Working = o.Frozen, o.Working
}
