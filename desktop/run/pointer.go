package run

import (
	"context"
	"fmt"
	"slices"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/platform"
)

func (r *runner) click(ctx context.Context, c step.Click) (plan.Result, error) {
	t, err := r.resolver.LocateWord(ctx, c.Target, resolve.Approach{Background: c.Background}, c.Count > 1)
	if err != nil {
		return plan.Result{}, err
	}
	named, o, err := r.press(ctx, t, c, false)
	s := t.Scene
	_, onPopup := s.PopupAt(t.Point)
	inPopups := list.Filter(s.Elements, s.InPopup)
	// A menu may list nothing, as that of a GTK 4 field does.
	blind := s.HasTree && !s.Browser && len(s.Window.Popups) > 0 && len(inPopups) == 0
	besideMenu := (blind || slices.ContainsFunc(inPopups, scene.IsMenuPart)) && !onPopup && (t.Element == nil || !scene.IsMenuPart(*t.Element))
	stayed := err == nil && c.Manner() == "" && r.menuStayed(ctx, t)
	return plan.Result{Window: s.Window, Targets: []plan.Named{named}, MenuWasOpen: besideMenu, MenuStayed: stayed, Unconfirmed: o.Unconfirmed}, err
}

// menuStayed reports whether an item that has been clicked is still there, with no sign in the window
// that it ran. A progress bar is no such sign, and nor is its being disabled: both come with being busy.
func (r *runner) menuStayed(ctx context.Context, t resolve.Target) bool {
	before, item := t.Scene, t.Element
	if item == nil || item.Role != platform.MenuItem || item.State.Has(platform.Checked) || !before.InPopup(*item) {
		return false
	}
	now, err := r.view.Scene(ctx, before.Window.ID)
	if err != nil || len(now.Window.Popups) != len(before.Window.Popups) {
		return false
	}
	after, there := now.Element(item.Ref)
	d := scene.Compare(before.Listed, now.Listed)
	return there && !slices.ContainsFunc(slices.Concat(d.Appeared, d.Altered, d.Gone), func(e platform.Element) bool {
		return e.Role != platform.Progress && (e.Ref != item.Ref || !after.State.Has(platform.Disabled))
	})
}

// press clicks a target, and gives the name of what it pressed.
func (r *runner) press(ctx context.Context, t resolve.Target, c step.Click, preparatory bool) (named plan.Named, o plan.Outcome, err error) {
	p, named, err := r.resolver.Click(ctx, t, c)
	if err == nil {
		p.Preparatory = preparatory
		o, err = r.execute(ctx, p)
	}
	return named, o, err
}

func (r *runner) move(ctx context.Context, m step.Move) (plan.Result, error) {
	t, err := r.resolver.LocateWord(ctx, m.Target, resolve.Approach{Hover: true}, false)
	if err != nil {
		return plan.Result{}, err
	}
	return plan.Result{Window: t.Scene.Window, Targets: []plan.Named{t.Named}}, r.hover(ctx, t)
}

func (r *runner) hover(ctx context.Context, t resolve.Target) error {
	p, err := r.resolver.Hover(ctx, t)
	if err == nil {
		_, err = r.execute(ctx, p)
	}
	return err
}

func (r *runner) scroll(ctx context.Context, s step.Scroll) (plan.Result, error) {
	t, err := r.resolver.Locate(ctx, s.Target, resolve.Approach{Hover: true}, scene.IsPane)
	if err != nil {
		return plan.Result{}, err
	}
	if s.Empty() {
		t.Point = t.Scene.MainPane()
	}
	p, err := r.resolver.Scroll(ctx, t, s.Notches(), s.Modifiers)
	if err == nil {
		_, err = r.execute(ctx, p)
	}
	return plan.Result{Window: t.Scene.Window, Targets: []plan.Named{t.Named}}, err
}

func (r *runner) drag(ctx context.Context, d step.Drag) (plan.Result, error) {
	if d.To.Element == 0 && d.From.Element != 0 && d.To.Window == "" {
		_, w, err := r.resolver.Lookup(ctx, d.From.Element)
		if err != nil {
			return plan.Result{}, err
		}
		d.To.Window = fmt.Sprint(w.ID)
	}
	to, err := r.resolver.Locate(ctx, d.To, resolve.Approach{Hover: true}, scene.IsOperable)
	if err != nil {
		return plan.Result{}, err
	}
	from, err := r.resolver.Locate(ctx, d.From, resolve.Approach{}, scene.IsOperable)
	if err != nil {
		return plan.Result{}, err
	}
	p, err := r.resolver.Drag(ctx, from, to, d)
	if err == nil {
		_, err = r.execute(ctx, p)
	}
	if dragged, ok := draggedAt(from); ok && err == nil {
		r.record.Dragged = append(r.record.Dragged, dragged.Ref)
	}
	return plan.Result{Window: to.Scene.Window, Targets: []plan.Named{from.Named, to.Named}}, err
}

// draggedAt gives what a drag picks up: its element, or the one under its point that has a name.
func draggedAt(t resolve.Target) (platform.Element, bool) {
	if t.Element != nil {
		return *t.Element, true
	}
	chain := t.Scene.ChainAt(t.Point)
	if len(chain) == 0 || chain[0].Name == "" || t.Scene.IsOpaque(chain[0]) {
		return platform.Element{}, false
	}
	return chain[0], true
}
