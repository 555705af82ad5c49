package scene

import (
	"deskhand/internal/list"
	"deskhand/platform"
)

// A drop-down that takes any text is a field in some toolkits, and holds one in others.

// FieldOf gives the field that a drop-down holds. The one that searches its open list is not that.
func (s *Scene) FieldOf(box platform.Element) (platform.Element, bool) {
	if box.Role != platform.Combobox || IsField(box) {
		return platform.Element{}, false
	}
	return list.First(s.Elements, func(e platform.Element) bool { return e.Parent == box.Ref && IsField(e) && !s.InPopup(e) })
}

// InDropDown reports whether a field is a drop-down, or is held by one.
func (s *Scene) InDropDown(field platform.Element) bool {
	parent, _ := s.Element(field.Parent)
	return field.Role == platform.Combobox || parent.Role == platform.Combobox
}
