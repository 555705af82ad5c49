package platformtest

import (
	"slices"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

func (s *suite) tree(t *testing.T, e *editor) {
	ctx, tree := t.Context(), s.Backend.Tree
	const typed = "a needle 你"
	s.write(t, e, typed)
	var field platform.Element
	desk.Eventually(t, "the field with its text among the elements", func() bool {
		reading, err := tree.Elements(ctx, e.w)
		must(t, err)
		for _, field = range reading.Elements {
			if field.Role == platform.Text && field.Value == typed {
				return true
			}
		}
		return false
	})
	if !field.State.Has(platform.Editable) || field.State.Has(platform.Disabled|platform.Offscreen) ||
		!field.Bounds.In(e.w.Content()) || !e.w.Content().Inset(24).In(field.Bounds) {
		t.Errorf("in a window of %v the field is %+v", e.w.Content(), field)
	}
	isField := func(found platform.Element) bool { return found.Ref == field.Ref }
	if got, err := tree.Element(ctx, e.w, field.Ref); err != nil || got.Value != typed || got.Bounds != field.Bounds {
		t.Errorf("read again, the field is %+v (%v)", got, err)
	}
	if got, err := tree.Focused(ctx, e.w); err != nil || !isField(got) {
		t.Errorf("the focus is on %+v (%v)", got, err)
	}
	if got, err := tree.ElementAt(ctx, e.w, beyond); err != nil || len(got) == 0 || !isField(got[0]) {
		t.Errorf("at %v there is %+v (%v)", beyond, got, err)
	}
	if got, err := tree.Find(ctx, e.w, "NEEDLE", 10); err != nil || !slices.ContainsFunc(got.Elements, isField) {
		t.Errorf("a search found %+v (%v)", got, err)
	}
	if got, err := tree.Text(ctx, e.w, field.Ref, 100); err != nil || got != typed {
		t.Errorf("the field's text is %q (%v)", got, err)
	}
	must(t, tree.Insert(ctx, e.w, field.Ref, "café 😀", true))
	e.holds(t, "café 😀")
	must(t, tree.Insert(ctx, e.w, field.Ref, "", true))
	must(t, tree.Insert(ctx, e.w, field.Ref, "你好 ok", false))
	e.holds(t, "你好 ok")
}
