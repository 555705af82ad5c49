package desktop

import (
	"context"
	"errors"
	"image"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// revealLimit covers a browser's smooth scrolling and the delay before its tree follows.
const revealLimit = 2 * time.Second

func (r *run) reveal(ctx context.Context, s *scene, e platform.Element, words string, how approach) (*scene, platform.Element, error) {
	if isMenuPart(e) && len(s.window.Popups) == 0 {
		return s, e, refusal.New(refusal.NotFound, "%s is in a closed menu. Use computer_menu with its path", words)
	}
	s, err := r.scrollTo(ctx, s, e.Ref, how)
	for deadline := time.Now().Add(revealLimit); err == nil; {
		if s, err = r.sceneOf(ctx, s.window.ID); err != nil {
			break
		}
		if shown, ok := s.element(e.Ref); ok {
			return s, shown, nil
		}
		if time.Now().After(deadline) {
			err = platform.ErrUnsupported
			break
		}
		err = r.lookAgain(ctx)
	}
	if errors.Is(err, platform.ErrUnsupported) {
		err = refusal.New(refusal.NotFound, "%s is off screen and would not come into view. Scroll to it, or open the tab or section that holds it", words)
	}
	return s, e, err
}

const (
	// maxWheelRounds is one to measure a notch, and a few for rows of uneven height.
	maxWheelRounds = 8
	// maxNotches is 3,000 rows of a list, which an application works through in about a second.
	maxNotches = 1000
)

// scrollTo asks the toolkit to scroll, and turns the wheel where it will not.
func (r *run) scrollTo(ctx context.Context, s *scene, ref platform.Ref, how approach) (*scene, error) {
	scroll := func(send func(context.Context, hands) error) error {
		return r.perform(ctx, s, stroke{action: safety.Action{Verb: safety.Scroll}, leadsUp: true, send: send})
	}
	var before, turned image.Point
	for round := 0; ; round++ {
		err := scroll(func(ctx context.Context, h hands) error { return h.tree.Reveal(ctx, s.window, ref) })
		wheel, ok := errors.AsType[platform.WheelError](err)
		if !ok || how.background {
			return s, err
		}
		distance := wheel.Distance
		if round == maxWheelRounds || round > 0 && distance == before {
			return s, nil // as near as it gets, which may be near enough
		}
		turned = image.Pt(notches(distance.X, before.X, turned.X), notches(distance.Y, before.Y, turned.Y))
		before = distance
		if _, err := r.aim(ctx, spot{scene: s, point: s.clearOfDials(wheel.Pane), words: "its list"}, approach{hover: true}); err != nil {
			return s, err
		}
		if err := scroll(func(ctx context.Context, h hands) error {
			return within(ctx, func(ctx context.Context) error {
				return h.input.Scroll(ctx, s.window, s.clearOfDials(wheel.Pane), turned.X, turned.Y)
			})
		}); err != nil {
			return s, err
		}
		if s, err = r.sceneOf(ctx, s.window.ID); err != nil {
			return s, err
		}
	}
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
