package scene

import (
	"image"
	"slices"

	"deskhand/internal/list"
	"deskhand/platform"
)

const (
	// nextTo, in pixels, spans the padding and a row of small icons between a box and its button.
	nextTo = 48
	// captionRoom, in pixels, holds the caption and margins between two fields of a form.
	captionRoom = 80
)

var isButton = HasRole(platform.Button, platform.Toggle)

// Neighbours gives the other items of a menu item's menu, the other buttons of a button's
// dialog or row, or the buttons that belong to a text box.
func (s *Scene) Neighbours(e platform.Element) []platform.Element {
	if own, ok := s.Element(e.Ref); ok {
		e = own // an element read alone does not know its parent
	} else {
		return nil
	}
	var belongs func(platform.Element) bool
	dialog, inDialog := list.First(s.Ancestors(e), HasRole(platform.Dialog))
	switch {
	case e.Role == platform.MenuItem:
		belongs = func(other platform.Element) bool { return other.Role == platform.MenuItem && other.Parent == e.Parent }
	case IsField(e):
		belongs = s.servesBox(e)
	case inDialog:
		belongs = func(other platform.Element) bool { return isButton(other) && s.Within(other, dialog.Ref) }
	case s.Window.Kind == platform.DialogWindow || s.IsSmall():
		belongs = isButton
	default:
		row := image.Rect(e.Bounds.Min.X-2*nextTo, e.Bounds.Min.Y, e.Bounds.Max.X+2*nextTo, e.Bounds.Max.Y)
		belongs = func(other platform.Element) bool { return isButton(other) && other.Bounds.Overlaps(row) }
	}
	return list.Filter(s.Listed, func(other platform.Element) bool {
		return other.Ref != e.Ref && belongs(other) && s.InPage(other) == s.InPage(e)
	})
}

// servesBox gives a test for the buttons in a box, at its side or under it. Under the last of
// several fields stands the form's button instead, which Enter in a text area does not press.
func (s *Scene) servesBox(box platform.Element) func(platform.Element) bool {
	around := box.Bounds
	around.Max.X += 3 * nextTo
	above := image.Rect(box.Bounds.Min.X, box.Bounds.Min.Y-captionRoom, box.Bounds.Max.X, box.Bounds.Min.Y)
	if !slices.ContainsFunc(s.Listed, func(other platform.Element) bool {
		return IsInput(other) && other.Bounds.Overlaps(above) && s.InPage(other) == s.InPage(box)
	}) {
		around.Max.Y += nextTo
	} else if box.State.Has(platform.Multiline) && box.Bounds.Dy() > nextTo {
		return func(platform.Element) bool { return false }
	}
	return func(other platform.Element) bool {
		return (isButton(other) || other.State.Has(platform.Clickable) && IsStatic(other)) && other.Bounds.Overlaps(around)
	}
}
