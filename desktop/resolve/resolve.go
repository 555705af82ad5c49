// Package resolve turns a step into plans: it finds the target as it is now, and gathers the
// evidence of what the input would reach. It sends no input, other than through its Stage, to
// bring the target into view and point at it.
package resolve

import (
	"cmp"
	"context"
	"image"
	"slices"

	"deskhand/desktop/numbers"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// Stage is all that resolving may do to the desktop.
type Stage interface {
	Raise(ctx context.Context, w platform.Window) error
	// Slide moves a window by some distance.
	Slide(ctx context.Context, w platform.Window, by image.Point) error
	// Point moves the pointer to a target of some width, and says where it was.
	Point(ctx context.Context, w platform.Window, at image.Point, width int, background bool) (image.Point, error)
	// Reveal asks the toolkit to scroll an element into view.
	Reveal(ctx context.Context, s *scene.Scene, ref platform.Ref) error
	Wheel(ctx context.Context, s *scene.Scene, at, notches image.Point) error
}

// Resolver resolves the steps of one call.
type Resolver struct {
	view  *session.View
	scope *session.Scope
	stage Stage
	// held are the elements that the call's numbers meant when another process held it.
	held []numbers.Shown
	// entered are the windows that this call has had the keyboard of.
	entered map[scene.WindowKey]bool
	last    lastDetails
}

// New makes the resolver of a call.
func New(scope *session.Scope, stage Stage) *Resolver {
	return &Resolver{view: scope.View, scope: scope, stage: stage, entered: map[scene.WindowKey]bool{}}
}

// Approach is how an action gets at its window.
type Approach struct {
	// Background leaves the pointer, the focus and the stacking alone.
	Background bool
	// Hover needs the window uncovered but not focused, and reaches disabled controls.
	Hover bool
	// Continuing keys follow on from earlier input, so a window that has lost the keyboard since
	// is not given it back.
	Continuing bool
}

// Target is a step's target as it is now.
type Target struct {
	Scene *scene.Scene
	// Element is nil for a point, and for an action with no target.
	Element *platform.Element
	Point   image.Point
	Named   plan.Named
}

func (t Target) String() string { return words.Target(t.Named) }

// Width is the least size of the target, which sets the pointer's pace.
func (t Target) Width() int {
	if t.Element == nil {
		return scene.PointSize
	}
	return min(t.Element.Bounds.Dx(), t.Element.Bounds.Dy())
}

// Enter gives a window as it is now, ready for input.
func (r *Resolver) Enter(ctx context.Context, w platform.Window, how Approach) (*scene.Scene, error) {
	r.scope.Touch(w.ID)
	if dialog, ok := r.view.ModalOver(w); ok && !how.Hover {
		if err := r.view.MayLook(dialog); err != nil {
			return nil, err
		}
		r.scope.Use(dialog)
		return nil, refusal.New(refusal.Covered, "%s is behind the modal dialog %s, so nothing was sent. Deal with the dialog first", words.Window(w), words.Window(dialog))
	}
	// An open menu holds the keyboard already, and would close if its window were activated.
	needsFocus := scene.IsAppWindow(w) && w.ID != platform.WholeScreen && !w.Focused && len(w.Popups) == 0 && !how.Hover
	if !how.Background && (needsFocus || w.State == platform.Minimized) {
		if other, ok := r.view.KeyboardWindow(); ok && how.Continuing && r.entered[scene.KeyOf(w)] && !scene.Related(other, w) {
			return nil, r.view.ErrKeyboardTaken(other)
		}
		if err := r.stage.Raise(ctx, w); err != nil {
			return nil, err
		}
	}
	r.entered[scene.KeyOf(w)] = r.entered[scene.KeyOf(w)] || !how.Background && !how.Hover
	s, err := r.view.Scene(ctx, w.ID)
	if err != nil {
		return nil, err
	}
	if s.Key() != scene.KeyOf(w) {
		return nil, refusal.New(refusal.NotFound, "%s has closed. %s", words.Window(w), r.view.WindowList())
	}
	if seen := r.view.Snapshot(w); r.view.LostTree(s) || !s.HasTree && seen != nil && seen.Scene.HasTree {
		return nil, refusal.New(refusal.Unavailable, "the elements of %s cannot be read now (%s), so nothing was sent. Wait, then observe it again; if it lasts, the application needs a restart",
			words.Window(w), words.Quote(s.Incomplete, words.MaxProse))
	}
	return s, nil
}

// Plan begins the plan of some input to a window.
func (r *Resolver) Plan(s *scene.Scene, evidence safety.Action, input plan.Input) plan.Plan {
	evidence.App = session.AppOf(s.Window)
	evidence.App.Title = secret.MaskKnown(evidence.App.Title)
	evidence.Unverified = evidence.Unverified || !s.HasTree && evidence.Verb != safety.Manage
	return plan.Plan{Session: r.view.Guard.Session(), Window: s.Key(), Area: s.Window.View(), Input: input, Evidence: evidence}
}

// known is the reach of input whose every target was found.
var known = safety.Reach{Certainty: safety.Known}

// weakest gives the reach of a search that was made of several.
func weakest(reaches ...safety.Reach) safety.Reach {
	return slices.MinFunc(reaches, func(a, b safety.Reach) int { return cmp.Compare(a.Certainty, b.Certainty) })
}

// reachOf gives the reach of a search for something, from how it ended.
func reachOf(what string, reading platform.Reading, err error) safety.Reach {
	switch {
	case err != nil:
		return safety.Reach{Why: what + " could not be read"}
	case reading.Incomplete != "":
		return safety.Reach{Certainty: safety.Partial, Why: what + " could not be read to the end"}
	}
	return known
}
