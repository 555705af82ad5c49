// Package plan holds the values that pass between resolving, executing and reporting. All are
// plain data that can be stored as JSON.
package plan

import (
	"image"
	"slices"
	"time"

	"deskhand/desktop/scene"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Plan is one input, with all that is needed to judge it, deliver it and see that it worked.
type Plan struct {
	// Session is the one that the plan is judged for.
	Session string
	Window  scene.WindowKey
	// Target is the element that the input goes to. It is empty in a window with no tree.
	Target Selector
	// Area is the part of the window that the owner is shown if asked.
	Area image.Rectangle

	Input Input
	// Background leaves the pointer, the focus and the stacking alone.
	Background bool
	// Preparatory marks input that only leads up to what the model asked for.
	Preparatory bool

	Evidence  safety.Action
	Condition Condition
	Expect    Expect
}

// Selector finds an element again, also in another process, where its Ref may mean nothing.
type Selector struct {
	Ref  platform.Ref
	Role platform.Role
	Name string
	// Context is the text of its row, which tells it from others with the same name.
	Context string
	// Page is the document that its window showed.
	Page platform.Ref
}

// SelectorOf gives the selector of an element, without its context.
func SelectorOf(e platform.Element) Selector { return Selector{Ref: e.Ref, Role: e.Role, Name: e.Name} }

// Is reports whether e is the very element that was selected, under the same name.
func (s Selector) Is(e platform.Element) bool {
	return s.Ref == e.Ref && s.Role == e.Role && s.Name == e.Name
}

// Condition is what the executor checks once more, after the verdict and just before the input.
// The back end checks the rest as it delivers: that a press lands in the window, and that the
// window has the keyboard at each key.
type Condition struct {
	// Seen is when the pointer's place or the focus was last looked at.
	Seen time.Time
	// UnderPointer is what a press must hit.
	UnderPointer *Selector
	// Focus is where keys must go. An empty selector means that nothing has the focus.
	Focus *Selector
	// Unchanged are the controls that the input activates, which must keep their names.
	Unchanged []Selector
	// Astray is set if the input would not go where the step meant it to. It is then refused so,
	// unless the guard has more to say, or the owner has approved exactly this.
	Astray *refusal.Error
}

// Expect is the effect that an input should have, which says how long to wait and what to check.
type Expect struct {
	// OpensWindow: a window is likely to follow, as after "Save As…".
	OpensWindow bool
	// Submits: the input ends with Enter.
	Submits bool
	// MovesFocus: the input is a Tab.
	MovesFocus bool
	// TakesFocus: the input presses a control in a page, which then has the focus as a rule.
	TakesFocus bool
	// Highlights are the controls that change colour merely by being pointed at or left.
	Highlights []image.Rectangle
	// Hurried: the next step finds its own target, so a late effect need not be waited for.
	Hurried bool
	// Text is set where the field can be read back.
	Text *TextEffect
}

// TextEffect is a field that should come to hold the typed text.
type TextEffect struct {
	Field platform.Element
	// Before is what it held, less what is replaced.
	Before string
}

// Activates reports whether the input presses a button, link or menu item.
func (p Plan) Activates() bool {
	return slices.ContainsFunc(p.Evidence.Controls, func(c safety.Control) bool { return c.Acts })
}
