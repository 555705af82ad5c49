package scene

import (
	"slices"
	"strings"

	"deskhand/platform"
)

// Shown gives what an answer tells of: all that is listed, but for what neither says nor does
// anything. The guards go by Listed, where such an element still marks a boundary.
func (s *Scene) Shown() []platform.Element {
	first := map[platform.Ref]platform.Element{}
	for _, e := range slices.Backward(s.Listed) {
		first[e.Parent] = e
	}
	return slices.DeleteFunc(slices.Clone(s.Listed), func(e platform.Element) bool {
		child, holds := first[e.Ref]
		nameless, inert := e.Name+e.Value == "", e.State == 0
		switch e.Role {
		case platform.Button, platform.Toggle:
			return nameless && e.State == platform.Disabled
		case platform.Group: // a frame round one thing
			return inert && holds && (IsPane(child) || strings.HasPrefix(child.Name, e.Name)) && 2*Area(child.Bounds) >= Area(e.Bounds)
		case platform.List:
			return nameless && inert && holds && s.InPage(e)
		case platform.Item:
			return inert && holds && IsControl(child) && strings.TrimLeft(e.Name, bullets+" ") == child.Name && s.InPage(e)
		}
		return false
	})
}
