package desktop

import (
	"slices"

	"deskhand/platform"
)

// Some buttons are made anew though nothing about them changes, such as those of LibreOffice's
// sidebar and Firefox's Reload. To a person they are the same, so they keep their numbers.

// remadeAs gives the new element of after that stands for e, which has gone since before.
// Inside a document or a list it finds none: the same button there may belong to another record.
func remadeAs(e platform.Element, before, after *scene) (platform.Element, bool) {
	_, stays := after.index[e.Ref]
	if stays || e.Name == "" || !hasRole(platform.Button, platform.Toggle)(e) || slices.ContainsFunc(before.ancestors(e), isPane) {
		return e, false
	}
	return first(after.listed, func(heir platform.Element) bool {
		_, old := before.index[heir.Ref]
		return !old && twins(e, heir) && slices.EqualFunc(before.ancestors(e), after.ancestors(heir), twins)
	})
}

func twins(a, b platform.Element) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Bounds == b.Bounds
}

// carryOver moves the numbers of what was remade, and gives before as if it had never been.
func (t *turn) carryOver(before, after *scene) *scene {
	carried := *before
	carried.listed = slices.Clone(before.listed)
	for i, e := range before.listed {
		heir, ok := remadeAs(e, before, after)
		if _, numbered := t.numbers.of(after.window.ID, heir.Ref); ok && !numbered {
			t.numbers.move(after.window.ID, e.Ref, heir.Ref)
			carried.listed[i].Ref = heir.Ref
		}
	}
	return &carried
}
