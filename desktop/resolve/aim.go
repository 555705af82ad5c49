package resolve

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"deskhand/desktop/hittest"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

const (
	// maxAimRounds is how often a target may be followed, or scrolled a notch from under a sticky
	// bar. A notch is about 100 pixels, so a bar that needs more is most of the page.
	maxAimRounds = 8
	// placeLimit is how late a browser may report that an element has moved, as in smooth scrolling.
	placeLimit = 700 * time.Millisecond
	// secondLook is the wait before a cover is believed: several frames, and too short for a model to notice.
	secondLook = 150 * time.Millisecond
)

// aimed is a target with the pointer on it.
type aimed struct {
	Target
	hit hittest.Hit
	// from is where the pointer was, and seen is when the hit was found.
	from image.Point
	seen time.Time
}

// aim brings the pointer to a target, and finds what is there. It comes before the verdict,
// because hovering can put a new control under the pointer, and that is the one to be pressed.
func (r *Resolver) aim(ctx context.Context, t Target, how Approach) (a aimed, err error) {
	for round, asked := 0, false; ; round++ {
		if t, err = r.clearPoint(ctx, t); err != nil {
			return a, err
		}
		if t, a.from, err = r.point(ctx, t, how); err != nil {
			return a, err
		}
		if err = r.awaitHover(ctx, t, a.from, how); err != nil {
			return a, err
		}
		a.Target = t
		if a.hit, err = r.hitTest(ctx, t); err != nil {
			return a, err
		}
		if a.seen = time.Now(); onTarget(t, a.hit) {
			return a, r.checkName(ctx, t, a.hit)
		}
		if round == 0 {
			// An application that is laying its window out, or is busy, may answer wrongly for a moment.
			if err = wait.Sleep(ctx, secondLook); err == nil {
				a.hit, err = r.hitTest(ctx, t)
			}
			if a.seen = time.Now(); err != nil || onTarget(t, a.hit) {
				return a, cmp.Or(err, r.checkName(ctx, t, a.hit))
			}
		}
		if round == 0 && !how.Background && t.Scene.InPage(*t.Element) {
			var again bool
			if t, again, err = r.afterHover(ctx, t, a.hit); err != nil {
				return a, err
			} else if again {
				continue
			}
		}
		covered := r.errCovered(t, a.hit)
		if round == maxAimRounds || how.Background || !mayScrollClear(t, a.hit) {
			return a, covered
		}
		var moved bool
		t, moved, err = r.awaitMove(ctx, t, patienceFor(t, a.hit))
		if err == nil && !moved && !asked {
			// The toolkit knows best where the target would be clear, but may not move what shows already.
			if asked = true; r.stage.Reveal(ctx, t.Scene, t.Element.Ref) == nil {
				t, moved, err = r.awaitMove(ctx, t, placeLimit)
			}
		}
		if err == nil && !moved {
			t, moved, err = r.scrollClear(ctx, t, a.hit)
		}
		if err != nil {
			return a, err
		}
		if !moved {
			return r.lastLook(ctx, a, how, covered)
		}
	}
}

// lastLook comes before a page's target is given up as covered. A browser answers with a guess until
// the page has been asked, and by now even a busy one has had the time for that.
func (r *Resolver) lastLook(ctx context.Context, a aimed, how Approach, covered error) (_ aimed, err error) {
	if a.Target, _, err = r.point(ctx, a.Target, how); err == nil {
		a.hit, err = r.hitTest(ctx, a.Target)
	}
	if a.seen = time.Now(); err != nil || !onTarget(a.Target, a.hit) {
		return a, covered
	}
	return a, r.checkName(ctx, a.Target, a.hit)
}

// point moves the pointer, and says where it was.
func (r *Resolver) point(ctx context.Context, t Target, how Approach) (_ Target, from image.Point, err error) {
	if !how.Background {
		if t, err = r.uncover(ctx, t); err != nil {
			return t, from, err
		}
	}
	w := t.Scene.Window
	if from, err = r.stage.Point(ctx, w, t.Point, t.Width(), how.Background); err != nil || how.Background {
		return t, from, err
	}
	return t, from, r.view.Sync(ctx, w)
}

// uncover makes sure that the pointer on a target would reach the target's own window.
func (r *Resolver) uncover(ctx context.Context, t Target) (Target, error) {
	w := t.Scene.Window
	id, err := r.view.WindowAt(ctx, w, t.Point)
	if err == nil && id != w.ID && w.ID != platform.WholeScreen {
		if err = r.stage.Raise(ctx, w); err == nil {
			id, err = r.view.WindowAt(ctx, w, t.Point)
		}
	}
	if err == nil && id != w.ID {
		var moved bool
		if t, moved, err = r.slideIn(ctx, t); moved {
			id, err = r.view.WindowAt(ctx, t.Scene.Window, t.Point)
		}
	}
	if err != nil || id == w.ID {
		return t, err
	}
	cover := "is off the screen or outside the window"
	if other, ok := r.view.Window(id); ok {
		cover = "is under " + r.view.NameOf(other)
	}
	return t, refusal.New(refusal.Covered, "%s %s, so nothing was sent. %s", t, cover, r.moveAdvice(w))
}

func (r *Resolver) hitTest(ctx context.Context, t Target) (hittest.Hit, error) {
	s := t.Scene
	if !s.HasTree {
		return hittest.Hit{}, nil
	}
	if s.Narrowed && len(s.ChainAt(t.Point)) == 0 {
		return hittest.Hit{}, refusal.New(refusal.Covered, "nothing was sent, since what is at %s cannot be checked: %s", t, s.Incomplete)
	}
	return hittest.At(ctx, r.view, s, t.Point)
}

// onTarget reports whether a press would land on what was meant. A point means whatever is there.
func onTarget(t Target, hit hittest.Hit) bool {
	return t.Element == nil || scene.IsOCR(t.Element.Ref) || hit.Reaches(t.Scene, *t.Element)
}

// checkName refuses a target that was renamed while the pointer travelled. A countdown is no new name.
func (r *Resolver) checkName(ctx context.Context, t Target, hit hittest.Hit) error {
	if t.Element == nil {
		return nil
	}
	now, ok := list.First(hit.Chain, scene.HasRef(t.Element.Ref))
	countsDown := now.Role == platform.Button && slices.Equal(strings.FieldsFunc(now.Name, unicode.IsDigit), strings.FieldsFunc(t.Element.Name, unicode.IsDigit))
	if !ok || !scene.Acts(now) || now.Name == t.Element.Name || countsDown {
		return nil
	}
	r.view.Name(t.Scene, now)
	return cmp.Or[error](r.view.Refresh(ctx), refusal.New(refusal.StaleElement, "%s is now %s, so nothing was sent. If that is still what you want, call again", t, words.Title(now.Role, now.Name)))
}

// clearPoint moves the target's point off its middle, where that is not its own: a link may wrap
// round it, or something may lie over it.
func (r *Resolver) clearPoint(ctx context.Context, t Target) (Target, error) {
	if t.Element == nil || scene.IsOCR(t.Element.Ref) || !t.Scene.MayBeObscured(*t.Element) {
		return t, nil
	}
	t, _, err := r.firstClear(ctx, t)
	return t, err
}

// firstClear tries the target's point and then some near its edges, and reports whether one is its own.
func (r *Resolver) firstClear(ctx context.Context, t Target) (_ Target, found bool, err error) {
	box := t.Element.Bounds
	inner := box.Inset(min(platform.TwoLines/4, box.Dx()/4, box.Dy()/4))
	for _, p := range []image.Point{t.Point, {t.Point.X, inner.Min.Y}, {inner.Min.X, inner.Max.Y}, {inner.Max.X, inner.Min.Y}} {
		hit, err := hittest.At(ctx, r.view, t.Scene, p)
		if err != nil || onTarget(t, hit) {
			t.Point = p
			return t, err == nil, err
		}
	}
	return t, false, nil
}

func (r *Resolver) errCovered(t Target, hit hittest.Hit) error {
	cover := "something that has no name"
	if e, ok := hit.Cover(t.Scene, *t.Element); ok {
		cover = r.view.Mention(t.Scene, e)
	} else if hit.BlindPopup {
		cover = "a pop-up"
	}
	return refusal.New(refusal.Covered, "%s is under %s, so nothing was sent. Close that, or scroll", t, cover)
}

// mayScrollClear reports whether the cover could be a bar that stays put while the page scrolls.
func mayScrollClear(t Target, hit hittest.Hit) bool {
	return t.Named.Word == "" && t.Scene.InPage(*t.Element) && len(t.Scene.Window.Popups) == 0 && slices.ContainsFunc(hit.Chain, scene.HasRole(platform.Document)) &&
		!slices.ContainsFunc(hit.Chain, scene.HasRef(t.Element.Ref)) &&
		!slices.ContainsFunc(hit.Chain, func(e platform.Element) bool {
			return e.State.Has(platform.Modal) && !t.Scene.Within(*t.Element, e.Ref)
		})
}

// scrollClear turns the wheel one notch, so that the target moves away from the edge that the bar is at.
func (r *Resolver) scrollClear(ctx context.Context, t Target, hit hittest.Hit) (_ Target, moved bool, err error) {
	page, _ := list.First(t.Scene.Ancestors(*t.Element), scene.HasRole(platform.Document))
	middle, was := scene.Centre(page.Bounds), t.Element.Bounds
	bar, notch := t.Point, image.Pt(0, 1)
	for _, e := range hit.Chain {
		if t.Scene.Within(*t.Element, e.Ref) || was.In(e.Bounds) && e.Bounds.Dy() >= page.Bounds.Dy() {
			break // what remains holds the target too
		}
		bar = scene.Centre(e.Bounds)
	}
	if bar.Y < middle.Y {
		notch.Y = -1
	}
	// In line with the target, the wheel scrolls the pane that holds it.
	at := t.Scene.ClearOfDials(image.Rect(page.Bounds.Min.X, middle.Y, 2*t.Point.X-page.Bounds.Min.X, middle.Y+1))
	if err := r.wheel(ctx, t.Scene, at, notch); err != nil {
		return t, false, err
	}
	return r.awaitMove(ctx, t, revealLimit)
}

// patienceFor is how long to doubt a target's place after a miss. With nothing at all there, the
// place is more likely out of date than covered.
func patienceFor(t Target, hit hittest.Hit) time.Duration {
	if _, named := hit.Cover(t.Scene, *t.Element); named {
		return session.PollInterval
	}
	return placeLimit
}

// awaitMove follows a target that starts to move within limit until it is at rest, and reports
// whether it moved and is on screen.
func (r *Resolver) awaitMove(ctx context.Context, t Target, limit time.Duration) (_ Target, moved bool, err error) {
	for began, deadline := time.Now(), time.Now().Add(limit); ; {
		now, shown, err := r.relocate(ctx, t)
		if now.Element.Bounds != t.Element.Bounds {
			moved, deadline = true, time.Now().Add(placeLimit)
		}
		if t = now; err != nil || !shown || time.Now().After(deadline) || time.Since(began) > revealLimit {
			return t, shown && moved, err
		}
		if _, err := r.view.Reread(ctx, t.Scene.Window.ID); err != nil {
			return t, false, err
		}
	}
}
