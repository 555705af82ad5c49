package resolve

import (
	"context"
	"image"

	"deskhand/desktop/numbers"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Locate finds a target now. prefer picks among elements that share a label.
func (r *Resolver) Locate(ctx context.Context, target step.Target, how Approach, prefer func(platform.Element) bool) (Target, error) {
	if target.Element != 0 {
		return r.locateNumber(ctx, target.Element, how)
	}
	w, err := r.scope.ChooseToAct(ctx, target.Window)
	if err != nil {
		return Target{}, err
	}
	// A label shows that the step was meant for this window. A bare key or point does not.
	if r.scope.Foreign && target.Window == "" && target.Label == "" {
		return Target{}, r.view.ErrKeyboardTaken(w)
	}
	r.scope.Foreign = false
	if target.Label == "" && target.Point != nil {
		return r.locatePoint(ctx, w, *target.Point, how)
	}
	if w.ID == platform.WholeScreen {
		w = r.keyboardWindow(w)
	}
	how.Continuing = how.Continuing || target.Empty() && target.Window == ""
	s, err := r.Enter(ctx, w, how)
	if err != nil || target.Empty() {
		return Target{Scene: s, Point: scene.Centre(w.Content())}, err
	}
	s = r.view.Searchable(ctx, s)
	e, err := r.Pick(s, target.Label, r.candidates(ctx, s, target.Label), prefer)
	if err != nil {
		return Target{}, err
	}
	return r.Reach(ctx, s, e, how)
}

// UseHeldNumbers makes element numbers mean what they did in the process that held the call.
func (r *Resolver) UseHeldNumbers(held []numbers.Shown) { r.held = held }

// Lookup gives what a step's element number names, and its window.
func (r *Resolver) Lookup(ctx context.Context, number int) (numbers.Shown, platform.Window, error) {
	shown, ok := list.First(r.held, func(s numbers.Shown) bool { return s.Number == number })
	if !ok {
		return r.view.Lookup(ctx, number)
	}
	w, err := r.view.WindowOf(ctx, shown)
	if err != nil {
		return shown, w, err
	}
	r.scope.Adopt(w)
	if s, err := r.view.Scene(ctx, w.ID); err == nil {
		if e, ok := r.Find(ctx, s, shown.Selector); ok {
			shown.Selector.Ref = e.Ref
		}
	}
	return shown, w, nil
}

func (r *Resolver) locateNumber(ctx context.Context, number int, how Approach) (Target, error) {
	shown, w, err := r.Lookup(ctx, number)
	if err == nil {
		err = r.scope.Enter(w)
	}
	if err != nil {
		return Target{}, err
	}
	r.scope.Foreign = false
	s, err := r.Enter(ctx, w, how)
	if err != nil {
		return Target{}, err
	}
	e, err := r.view.Unchanged(ctx, s, shown)
	if err != nil {
		return Target{}, err
	}
	return r.Reach(ctx, s, e, how)
}

// Find gives the element that a selector means: the very same one, or else the only one like it.
func (r *Resolver) Find(ctx context.Context, s *scene.Scene, want plan.Selector) (platform.Element, bool) {
	// A browser keeps the page that it has left, with its elements, for going back to.
	if e, err := r.view.Element(ctx, s, want.Ref); err == nil && want.Is(e) && (s.Has(e.Ref) || want.Page == s.PageRef()) {
		return e, true
	}
	alike := list.Filter(s.Elements, func(e platform.Element) bool {
		return e.Role == want.Role && e.Name == want.Name && s.RowText(e) == want.Context
	})
	if len(alike) != 1 {
		return platform.Element{}, false
	}
	return alike[0], true
}

// SelectorFor gives the selector of an element, with its context.
func SelectorFor(s *scene.Scene, e platform.Element) plan.Selector {
	selector := plan.SelectorOf(e)
	selector.Context, selector.Page = s.RowText(e), s.PageRef()
	return selector
}

// keyboardWindow gives the window that keys sent to the whole screen would reach.
func (r *Resolver) keyboardWindow(screen platform.Window) platform.Window {
	if w, ok := r.view.KeyboardWindow(); ok {
		return w
	}
	if w, ok := r.view.Front(); ok {
		return w
	}
	return screen
}

// toWindow maps a point from the image that the model saw.
func (r *Resolver) toWindow(w platform.Window, p step.Point) (image.Point, error) {
	space := scene.NewSpace(w.View(), r.view.Settings.ComputerUse)
	if seen := r.view.Snapshot(w); seen != nil {
		if seen.Scene.Window.Bounds.Size() != w.Bounds.Size() {
			return image.Point{}, refusal.New(refusal.SnapshotExpired, "the window changed size since it was observed, so x and y may be off. Choose them again")
		}
		space = seen.Scene.Space
	}
	point, ok := space.ToWindow(p)
	if !ok {
		return point, refusal.New(refusal.InvalidArgument, "(%g,%g) is outside the window's image, which is %s", p.X, p.Y, space)
	}
	return point, nil
}

// waypoints maps the points that a drag in w passes through.
func (r *Resolver) waypoints(ctx context.Context, w platform.Window, via []step.Point) (points []image.Point, err error) {
	seen, origin := w, image.Point{}
	if r.scope.OnScreen && len(via) > 0 {
		seen, err = r.view.ByID(ctx, platform.WholeScreen)
		origin = w.Bounds.Min
	}
	for i := 0; err == nil && i < len(via); i++ {
		var p image.Point
		p, err = r.toWindow(seen, via[i])
		points = append(points, p.Sub(origin))
	}
	return points, err
}

func (r *Resolver) locatePoint(ctx context.Context, w platform.Window, p step.Point, how Approach) (Target, error) {
	point, err := r.toWindow(w, p)
	if err != nil {
		return Target{}, err
	}
	named := plan.Named{Point: &image.Point{X: int(p.X), Y: int(p.Y)}}
	if w.ID == platform.WholeScreen {
		return r.throughScreen(ctx, w, point, named, how)
	}
	s, err := r.Enter(ctx, w, how)
	return Target{Scene: s, Point: point, Named: named}, err
}

// throughScreen turns a point of the whole screen into one of the window that is there. Only a
// back end that knows where its windows are offers the whole screen.
func (r *Resolver) throughScreen(ctx context.Context, screen platform.Window, p image.Point, named plan.Named, how Approach) (Target, error) {
	id, err := r.view.WindowAt(ctx, screen, p)
	if err != nil {
		return Target{}, err
	}
	w, err := r.view.ByID(ctx, id)
	if err != nil {
		return Target{}, err
	}
	s, err := r.Enter(ctx, w, how)
	return Target{Scene: s, Point: p.Sub(w.Bounds.Min), Named: named}, err
}

// Reach makes sure that an element can take input, and is in view.
func (r *Resolver) Reach(ctx context.Context, s *scene.Scene, e platform.Element, how Approach) (Target, error) {
	if scene.IsBlankCell(e) { // it may only look empty
		now, err := r.view.ReadElement(ctx, s.Window, e.Ref)
		if err != nil {
			return Target{}, err
		}
		e.Value = now.Value
	}
	t := Target{Scene: s, Element: &e, Named: r.view.Name(s, e)}
	if s.Window.ID == platform.WholeScreen {
		return r.throughScreen(ctx, s.Window, scene.Centre(e.Bounds), t.Named, how)
	}
	if e.State.Has(platform.Disabled) && !how.Hover {
		return Target{}, errDisabled(t.String())
	}
	dialog, blocked := list.First(s.Elements, func(d platform.Element) bool { return d.State.Has(platform.Modal) })
	if blocked && !scene.IsOCR(e.Ref) && !s.Within(e, dialog.Ref) && !s.InPopup(e) && s.SameDocument(e, dialog) {
		return Target{}, refusal.New(refusal.Covered, "%s is behind the modal %s. Deal with that first", t, r.view.Mention(s, dialog))
	}
	t.Point = scene.Centre(e.Bounds)
	if e.State.Has(platform.Offscreen) {
		return r.reveal(ctx, t, how)
	}
	return t, nil
}

func errDisabled(name string) error {
	return refusal.New(refusal.Disabled, "%s is disabled, so nothing was sent. Do what enables it first", name)
}
