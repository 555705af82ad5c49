package resolve

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"deskhand/desktop/hittest"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Click points at a target and plans the press. It also gives the name of what will be pressed.
func (r *Resolver) Click(ctx context.Context, t Target, c step.Click) (plan.Plan, plan.Named, error) {
	a, err := r.aim(ctx, t, Approach{Background: c.Background})
	if err != nil {
		return plan.Plan{}, t.Named, err
	}
	s := a.Scene
	pressed, operable := a.hit.Operable()
	if operable && pressed.State.Has(platform.Disabled) && (t.Element == nil || scene.IsOCR(t.Element.Ref)) {
		return plan.Plan{}, t.Named, errDisabled(r.view.Mention(s, pressed))
	}
	evidence := r.pressEvidence(ctx, a)
	evidence.Verb, evidence.Detail = safety.Click, strings.TrimRight(c.Manner(), "-+")
	if evidence.Unverified || evidence.Reach != known {
		evidence.Detail = strings.TrimSpace(evidence.Detail + " at " + words.At(a.Point))
	}
	if scene.IsMenuPart(pressed) {
		evidence.Controls = append(evidence.Controls, r.underMenu(s)...)
	}
	click := &plan.Click{At: a.Point, Button: c.Button, Count: max(c.Count, 1), Modifiers: c.Modifiers}
	if c.Background && operable && click.Plain() && !scene.IsField(pressed) {
		click.Action = pressed.Ref
	}
	if a.Element != nil && click.Plain() && a.hit.Disguises(s, *a.Element) {
		click.Action = a.Element.Ref
	}
	p := r.pressPlan(ctx, a, evidence, plan.Input{Click: click})
	p.Background, p.Expect.Highlights = c.Background, s.LitBy(a.from, a.Point)
	p.Area = image.Rectangle{Min: a.Point, Max: a.Point}.Inset(-scene.PointSize)
	if operable {
		p.Area = pressed.Bounds
		p.Expect.OpensWindow = scene.Acts(pressed) && c.Button == platform.LeftButton && promisesDialog(pressed.Name)
		p.Expect.TakesFocus = s.InPage(pressed) && scene.HasRole(platform.Button, platform.Link)(pressed) && click.Plain()
		if t.Named.Point != nil {
			t.Named.On = new(r.view.Name(s, pressed))
		}
	}
	return p, t.Named, nil
}

// pressPlan makes a plan that holds only while the same thing is under the pointer.
func (r *Resolver) pressPlan(ctx context.Context, a aimed, evidence safety.Action, input plan.Input) plan.Plan {
	p := r.Plan(a.Scene, evidence, input)
	if receiver := a.hit.Receiver(); a.Scene.HasTree {
		p.Target = SelectorFor(a.Scene, receiver)
		p.Condition = plan.Condition{Seen: a.seen, UnderPointer: new(plan.SelectorOf(receiver)), Unchanged: watched(receiver)}
		r.addContext(ctx, &p, a.Scene, receiver)
	}
	return p
}

// watched gives those of elements whose names are read again just before the input.
func watched(elements ...platform.Element) []plan.Selector {
	// More than a few are a guess at every button, and reading them all would take longer than it saves.
	const most = 3
	var selectors []plan.Selector
	for _, e := range elements {
		if scene.Acts(e) && !e.State.Has(platform.Offscreen) && len(selectors) < most {
			selectors = append(selectors, plan.SelectorOf(e))
		}
	}
	return selectors
}

// promisesDialog goes by the convention that such a command's name ends in an ellipsis.
func promisesDialog(name string) bool {
	return strings.HasSuffix(name, "...") || strings.HasSuffix(name, "…")
}

// Hover plans moving the pointer to a target.
func (r *Resolver) Hover(ctx context.Context, t Target) (plan.Plan, error) {
	t, err := r.clearPoint(ctx, t)
	if err == nil {
		t, err = r.uncover(ctx, t)
	}
	// A page's disabled control lets the pointer through, and is hovered over all the same.
	if err == nil && t.Element != nil && t.Scene.InPage(*t.Element) && !t.Element.State.Has(platform.Disabled) {
		var hit hittest.Hit
		if hit, err = r.hitTest(ctx, t); err == nil && !onTarget(t, hit) {
			var a aimed
			if a, err = r.aim(ctx, t, Approach{Hover: true}); err == nil {
				t = a.Target
			}
		}
	}
	return r.Plan(t.Scene, safety.Action{Verb: safety.Hover}, plan.Input{Hover: &plan.Hover{At: t.Point, Width: t.Width()}}), err
}

// Scroll points at a target and plans turning the wheel there.
func (r *Resolver) Scroll(ctx context.Context, t Target, notches image.Point, modifiers platform.Modifiers) (plan.Plan, error) {
	t, _, err := r.point(ctx, t, Approach{Hover: true})
	if err != nil {
		return plan.Plan{}, err
	}
	s, evidence := t.Scene, safety.Action{Verb: safety.Scroll, Detail: platform.Chord{Modifiers: modifiers}.String(), Reach: known}
	// Browsers scroll the page instead.
	if box, ok := list.First(s.ChainAt(t.Point), scene.HasRole(platform.Combobox)); ok && !s.InPage(box) {
		chosen, reach := r.chosenIn(ctx, s, box, bySteps(notches.X+notches.Y))
		evidence.Controls, evidence.Reach = append([]safety.Control{control(s, box, false)}, chosen...), reach
	}
	return r.Plan(s, evidence, plan.Input{Wheel: &plan.Wheel{At: t.Point, Notches: notches, Modifiers: modifiers}}), nil
}

// Drag points at a drag's start and plans it. Both ends are judged: a press and release on a
// button is a click, and so is a release on a menu item.
func (r *Resolver) Drag(ctx context.Context, from, to Target, d step.Drag) (plan.Plan, error) {
	via, err := r.waypoints(ctx, from.Scene.Window, d.Via)
	if err == nil {
		from, err = r.readyDrag(ctx, from, to, via)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	start, err := r.aim(ctx, from, Approach{})
	if err != nil {
		return plan.Plan{}, err
	}
	end, err := r.dropTarget(ctx, to)
	if err != nil {
		return plan.Plan{}, err
	}
	a, b := r.pressEvidence(ctx, start), r.pressEvidence(ctx, end)
	evidence := safety.Action{Verb: safety.Drag, Controls: slices.Concat(a.Controls, b.Controls), Unverified: a.Unverified || b.Unverified, Reach: weakest(a.Reach, b.Reach)}
	if evidence.Detail = strings.TrimRight(d.Manner(), "-+"); evidence.Unverified {
		evidence.Detail = strings.TrimSpace(evidence.Detail + " " + words.At(start.Point) + " to " + words.At(end.Point))
	}
	if end.Scene.Key() != start.Scene.Key() {
		evidence.Into = new(session.AppOf(end.Scene.Window))
	}
	return r.pressPlan(ctx, start, evidence, plan.Input{Drag: &plan.Drag{
		From: start.Point, To: end.Point, Into: end.Scene.Key(), Via: via, Button: d.Button, Modifiers: d.Modifiers, Duration: d.Duration,
	}}), nil
}

// dropTarget checks that the end of a drag is still in view, now that its start has been raised and scrolled to.
func (r *Resolver) dropTarget(ctx context.Context, to Target) (end aimed, err error) {
	inView := true
	if to.Element != nil && !scene.IsOCR(to.Element.Ref) {
		to, inView, err = r.relocate(ctx, to)
	} else {
		to.Scene, err = r.view.Scene(ctx, to.Scene.Window.ID)
	}
	if err != nil {
		return end, err
	}
	id, err := r.view.WindowAt(ctx, to.Scene.Window, to.Point)
	if err != nil || id != to.Scene.Window.ID || !inView {
		return end, cmp.Or[error](err, refusal.New(refusal.Covered, "the end of the drag, %s, is not in view while its start is. Scroll, or move the windows apart with window_manage", to))
	}
	end.Target = to
	if end.hit, err = r.hitTest(ctx, to); err == nil && !onTarget(to, end.hit) {
		err = r.errCovered(to, end.hit)
	}
	return end, err
}
