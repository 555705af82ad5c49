package plan

import (
	"image"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/platform"
)

// Input is one primitive input. Exactly one field is set. Points are in the window's real pixels.
type Input struct {
	Click     *Click
	Hover     *Hover
	Drag      *Drag
	Wheel     *Wheel
	Keys      *Keys
	Text      *Text
	Secret    *Secret
	Number    *Number
	Select    *Select
	Manage    *step.Manage
	Launch    *Launch
	Clipboard *Clipboard
	// Focus and Reveal ask the toolkit to focus an element, or to scroll it into view.
	Focus, Reveal platform.Ref
}

// Click presses and releases a button.
type Click struct {
	At        image.Point
	Button    platform.MouseButton
	Count     int
	Modifiers platform.Modifiers
	// Action is an element whose own action is tried first, where the pointer might not reach it.
	Action platform.Ref
}

// Plain reports whether it is one left click, for which an element's own action can stand.
func (c Click) Plain() bool {
	return c.Button == platform.LeftButton && c.Count == 1 && c.Modifiers == 0
}

// Hover moves the pointer. Width is the target's, which sets the pace.
type Hover struct {
	At    image.Point
	Width int
}

// Drag presses at From and releases at To, which is a point of the window Into.
type Drag struct {
	From, To  image.Point
	Into      scene.WindowKey
	Via       []image.Point
	Button    platform.MouseButton
	Modifiers platform.Modifiers
	Duration  time.Duration
}

// Wheel scrolls by whole notches; positive is right and down.
type Wheel struct {
	At, Notches image.Point
	Modifiers   platform.Modifiers
}

// Keys presses one chord, once or more.
type Keys struct {
	Chord platform.Chord
	Times int
	// Hold, if set, is how long the one press lasts.
	Hold time.Duration
}

// Text enters text at the focus.
type Text struct {
	Text    string
	Replace bool
	// Whole: the field cannot take it key by key.
	Whole bool
	// Field has the focus. It is empty if the window does not say what has.
	Field platform.Element
}

// Secret types the stored secret that the plan's evidence names, in place of a field's content.
type Secret struct{ Field platform.Element }

// Number asks the toolkit to move a slider or spin button.
type Number struct {
	Ref    platform.Ref
	Number float64
}

// Select asks the toolkit to select some of an element's text.
type Select struct {
	Ref  platform.Ref
	Span platform.Span
}

// Launch starts an application, with a file or URL if Open is set.
type Launch struct {
	App  platform.App
	Open string
}

// Clipboard reads the clipboard, or writes Text to it.
type Clipboard struct {
	Write bool
	Text  string
}

// PressPoint gives where a click, a drag or a turn of the wheel begins.
func (in Input) PressPoint() image.Point {
	switch {
	case in.Click != nil:
		return in.Click.At
	case in.Drag != nil:
		return in.Drag.From
	case in.Wheel != nil:
		return in.Wheel.At
	}
	return image.Point{}
}
