package scene

import (
	"image"
	"slices"

	"deskhand/internal/list"
	"deskhand/platform"
)

// PointSize is the width of a target when only a point was given, in pixels.
const PointSize = 16

// Area counts the pixels of r.
func Area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// Centre gives the middle of r.
func Centre(r image.Rectangle) image.Point {
	return r.Min.Add(r.Size().Div(2))
}

// Subtract gives the parts of areas that are in none of the holes.
func Subtract(areas, holes []image.Rectangle) []image.Rectangle {
	for _, hole := range holes {
		var rest []image.Rectangle
		for _, r := range areas {
			cut := r.Intersect(hole)
			if cut.Empty() {
				rest = append(rest, r)
				continue
			}
			rest = append(rest,
				image.Rect(r.Min.X, r.Min.Y, r.Max.X, cut.Min.Y), image.Rect(r.Min.X, cut.Max.Y, r.Max.X, r.Max.Y),
				image.Rect(r.Min.X, cut.Min.Y, cut.Min.X, cut.Max.Y), image.Rect(cut.Max.X, cut.Min.Y, r.Max.X, cut.Max.Y))
		}
		areas = slices.DeleteFunc(rest, image.Rectangle.Empty)
	}
	return areas
}

// ChainAt hit-tests by the bounds that were read, for a toolkit that cannot.
func (s *Scene) ChainAt(p image.Point) []platform.Element {
	under := Narrow(list.Filter(s.Elements, func(e platform.Element) bool { return p.In(e.Bounds) }), s.InPopup)
	if len(under) == 0 {
		return nil
	}
	inner := under[len(under)-1]
	return append([]platform.Element{inner}, s.Ancestors(inner)...)
}

// PopupAt gives the open menu or drop-down that covers p.
func (s *Scene) PopupAt(p image.Point) (platform.Popup, bool) {
	return list.First(s.Window.Popups, func(popup platform.Popup) bool { return p.In(popup.Bounds) })
}

// MainPane gives a point that scrolls what a person would mean: an open menu, else the
// largest pane.
func (s *Scene) MainPane() image.Point {
	if len(s.Window.Popups) > 0 {
		return Centre(s.Window.Popups[0].Bounds)
	}
	pane := s.Window.Content()
	if panes := list.Filter(s.Elements, func(e platform.Element) bool { return IsPane(e) || e.State.Has(platform.Multiline) }); len(panes) > 0 {
		pane = slices.MaxFunc(panes, func(a, b platform.Element) int { return Area(a.Bounds) - Area(b.Bounds) }).Bounds
	}
	return s.ClearOfDials(pane)
}

// ClearOfDials gives a point of a pane where the wheel changes no control's value.
func (s *Scene) ClearOfDials(pane image.Rectangle) image.Point {
	dials := list.Filter(s.Elements, HasRole(platform.Slider, platform.Spinner, platform.Date, platform.Combobox))
	for p := Centre(pane); p.X > pane.Min.X; p.X -= PointSize {
		if !slices.ContainsFunc(dials, func(e platform.Element) bool { return p.In(e.Bounds) }) {
			return p
		}
	}
	return Centre(pane)
}

// LitBy gives the controls that light up or fade as the pointer and the focus move between
// points. Any button may still be fading from an earlier action.
func (s *Scene) LitBy(points ...image.Point) []image.Rectangle {
	var lit []image.Rectangle
	for _, e := range s.Elements {
		pointedAt := slices.ContainsFunc(points, func(p image.Point) bool { return p.In(e.Bounds) })
		if HasRole(platform.Button, platform.Toggle)(e) || IsControl(e) && !IsField(e) && (pointedAt || e.State.Has(platform.Focused)) {
			lit = append(lit, e.Bounds.Inset(-3)) // with its shadow
		}
	}
	return lit
}

// SameRow reports whether b follows a in a row of one table.
func SameRow(a, b platform.Element) bool {
	middle := Centre(b.Bounds).Y
	return a.Parent == b.Parent && a.Bounds.Min.Y <= middle && middle < a.Bounds.Max.Y && b.Bounds.Min.X >= a.Bounds.Min.X
}

// SideBySide reports whether right follows left on one line, no more than a few characters on.
func SideBySide(left, right image.Rectangle) bool {
	const widestGap = 3 // in heights of the line
	return left.Min.Y < right.Max.Y && right.Min.Y < left.Max.Y && right.Min.X > left.Min.X && right.Min.X-left.Max.X < widestGap*left.Dy()
}
