package resolve

import (
	"context"
	"errors"
	"image"
	"time"

	"deskhand/desktop/scene"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

const (
	// revealLimit covers a browser's smooth scrolling and the delay before its tree follows.
	revealLimit = 2 * time.Second
	// maxWheelRounds is one to measure a notch, and a few for rows of uneven height.
	maxWheelRounds = 8
	// maxNotches is 3,000 rows of a list, which an application works through in about a second.
	maxNotches = 1000
)

// reveal scrolls a target into view.
func (r *Resolver) reveal(ctx context.Context, t Target, how Approach) (Target, error) {
	if scene.IsMenuPart(*t.Element) && len(t.Scene.Window.Popups) == 0 {
		return t, refusal.New(refusal.NotFound, "%s is in a closed menu. Use computer_menu with its path", t)
	}
	err := r.scrollTo(ctx, t.Scene, t.Element.Ref, how)
	for deadline := time.Now().Add(revealLimit); err == nil; {
		var shown bool
		if t, shown, err = r.relocate(ctx, t); shown || err != nil {
			break
		}
		if time.Now().After(deadline) {
			err = platform.ErrUnsupported
			break
		}
		_, err = r.view.Reread(ctx, t.Scene.Window.ID)
	}
	if errors.Is(err, platform.ErrUnsupported) {
		err = refusal.New(refusal.NotFound, "%s is off screen and would not come into view. Scroll to it, or open the tab or section that holds it", t)
	}
	return t, err
}

// relocate follows a target's element after scrolling, and reports whether it is on screen.
func (r *Resolver) relocate(ctx context.Context, t Target) (Target, bool, error) {
	s, err := r.view.Scene(ctx, t.Scene.Window.ID)
	if err != nil {
		return t, false, err
	}
	e, shown := s.Element(t.Element.Ref)
	e.Name = t.Element.Name // the name that was asked for, which the hit test is held against
	if t.Scene = s; shown {
		t.Element, t.Point = &e, scene.Centre(e.Bounds)
	}
	return t, shown, nil
}

// scrollTo asks the toolkit to scroll, and turns the wheel where it will not.
func (r *Resolver) scrollTo(ctx context.Context, s *scene.Scene, ref platform.Ref, how Approach) error {
	var before, turned image.Point
	for round := 0; ; round++ {
		err := r.stage.Reveal(ctx, s, ref)
		wheel, ok := errors.AsType[platform.WheelError](err)
		if !ok || how.Background {
			return err
		}
		distance := wheel.Distance
		if round == maxWheelRounds || round > 0 && distance == before {
			return nil // as near as it gets, which may be near enough
		}
		turned = image.Pt(notches(distance.X, before.X, turned.X), notches(distance.Y, before.Y, turned.Y))
		before = distance
		if err := r.wheel(ctx, s, s.ClearOfDials(wheel.Pane), turned); err != nil {
			return err
		}
		if s, err = r.view.Scene(ctx, s.Window.ID); err != nil {
			return err
		}
	}
}

func (r *Resolver) wheel(ctx context.Context, s *scene.Scene, at, notches image.Point) error {
	if _, _, err := r.point(ctx, Target{Scene: s, Point: at}, Approach{Hover: true}); err != nil {
		return err
	}
	return r.stage.Wheel(ctx, s, at, notches)
}

// notches says how far to turn the wheel for a distance, given what the last turn made of the
// distance before it. With nothing to go by it is one notch, which measures the rest.
func notches(distance, before, turned int) int {
	n := 0
	if covered := before - distance; covered*turned > 0 {
		n = min(max(distance*turned/covered, -maxNotches), maxNotches)
	}
	if n == 0 {
		return min(max(distance, -1), 1)
	}
	return n
}
