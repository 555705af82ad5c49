package report

import (
	"fmt"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/platform"
)

// dropped says where an element that was dragged now is.
func (p *Page) dropped(before, after *scene.Scene, ref platform.Ref) {
	was, ok := before.Element(ref)
	if !ok {
		return
	}
	now, ok := after.Successor(was, before)
	if !ok || scene.HasRole(platform.Slider, platform.Scrollbar)(was) || scene.IsField(was) || scene.IsPane(was) || scene.IsSheetCell(was) {
		return
	}
	name := func(e platform.Element) string {
		return words.Target(plan.Named{Number: p.numbers.Show(after.Key(), e), Role: e.Role, Name: e.Name})
	}
	from, to := before.PlaceOf(was), after.PlaceOf(now)
	same := func(a, b platform.Element) bool { return a.Name == b.Name }
	var where []string
	switch {
	case to.Holder.Role == platform.Heading || to.Holder.Role == platform.Label:
		where = append(where, "under "+name(to.Holder))
	case to.Holder.Ref != "":
		where = append(where, "in "+name(to.Holder))
	}
	switch {
	case to.Before.Ref != "":
		where = append(where, "after "+name(to.Before))
	case to.After.Ref != "":
		where = append(where, "before "+name(to.After))
	}
	verb := "is now"
	inPlace := was.Bounds.Min == now.Bounds.Min && same(from.Before, to.Before)
	// It only closed the gap that another element left.
	movedUp := !same(from.Before, to.Before) && from.After.Ref != "" && from.After.Ref == to.After.Ref
	if same(from.Holder, to.Holder) && (inPlace || movedUp) {
		verb = "is still"
	}
	where = append(where, fmt.Sprint("@", words.At(after.Space.ToImage(scene.Centre(now.Bounds)))))
	p.Add("%s %s %s", name(now), verb, strings.Join(where, ", "))
}
