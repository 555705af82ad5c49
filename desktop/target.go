package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Target is what an action aims at: an element by number or by label, or a point.
// The first that is set counts.
type Target struct {
	Window  string
	Element int
	Label   string
	Point   *Point
}

func (t Target) empty() bool { return t.Element == 0 && t.Label == "" && t.Point == nil }

func (t Target) require() error {
	if t.empty() {
		return refusal.New(refusal.InvalidArgument, "no target. Give element, label, or x and y")
	}
	return nil
}

// spot is a target as it is now.
type spot struct {
	*scene
	// element is nil for a point, and for an action with no target.
	element *platform.Element
	point   image.Point
	// words name it in the answer.
	words string
}

// windowOf gives the window that a number names.
func (t *turn) windowOf(ctx context.Context, number int) (platform.Window, error) {
	known, ok := t.numbers.byNumber[number]
	if !ok && t.numbers.last == 0 {
		return platform.Window{}, errNoSnapshot()
	}
	if !ok {
		return platform.Window{}, refusal.New(refusal.NotFound, "there is no element %d. Use a number from the latest answer, or observe again", number)
	}
	if _, open := t.window(known.window); !open && known.window != platform.WholeScreen {
		return platform.Window{}, refusal.New(refusal.StaleElement, "[%d] %s went with its window. %s", number, title(known.role, known.name), t.windowList())
	}
	return t.byID(ctx, known.window)
}

func errNoSnapshot() error {
	return refusal.New(refusal.NoSnapshot, "this window has not been observed. Call screen_observe first")
}

// byNumber gives a numbered element as it is now, provided it is still what the model saw.
func (t *turn) byNumber(ctx context.Context, s *scene, number int) (platform.Element, error) {
	known := t.numbers.byNumber[number]
	e, err := t.live(ctx, s, known.ref)
	was := fmt.Sprintf("[%d] %s", number, title(known.role, known.name))
	switch {
	case errors.Is(err, platform.ErrGone):
		return e, refusal.New(refusal.StaleElement, "%s is gone. Choose again from what is there now", was)
	case err != nil:
		return e, err
	case e.Name != known.name || e.Role != known.role:
		t.numbers.show(s.window.ID, e)
		return e, refusal.New(refusal.StaleElement, "%s is now %s. If that is still what you want, call again", was, title(e.Role, e.Name))
	}
	return e, nil
}

// live reads one element from the scene or, if it is off screen, from the application.
func (t *turn) live(ctx context.Context, s *scene, ref platform.Ref) (platform.Element, error) {
	if isOCR(ref) {
		s = t.withOCR(ctx, s)
	}
	e, ok := s.element(ref)
	switch {
	case ok:
		return e, nil
	case isOCR(ref) && s.noOCR != nil:
		return e, s.noOCR
	case isOCR(ref):
		return e, platform.ErrGone
	}
	return promptly(ctx, func(ctx context.Context) (platform.Element, error) { return t.system.Tree.Element(ctx, s.window, ref) })
}

// locate finds a target now. prefer picks among elements that share a label.
func (r *run) locate(ctx context.Context, target Target, how approach, prefer func(platform.Element) bool) (spot, error) {
	w, err := r.chooseToAct(ctx, target)
	if err != nil {
		return spot{}, err
	}
	if target.Element == 0 && target.Label == "" && target.Point != nil {
		return r.locatePoint(ctx, w, *target.Point, how)
	}
	if w.ID == platform.WholeScreen && target.Element == 0 {
		w = r.keyboardWindow(w)
	}
	s, err := r.enter(ctx, w, how)
	if err != nil || target.empty() {
		return spot{scene: s, point: centre(w.Content())}, err
	}
	var e platform.Element
	if target.Element != 0 {
		e, err = r.byNumber(ctx, s, target.Element)
	} else {
		s, e, err = r.byLabel(ctx, s, target.Label, prefer)
	}
	if err != nil {
		return spot{}, err
	}
	if s.window.ID == platform.WholeScreen {
		return r.throughScreen(ctx, s.window, centre(e.Bounds), r.mention(s, e), how)
	}
	return r.reach(ctx, s, e, how)
}

// keyboardWindow gives the window that keys sent to the whole screen would reach.
func (r *run) keyboardWindow(screen platform.Window) platform.Window {
	if w, ok := first(r.windows, func(w platform.Window) bool { return w.Focused }); ok {
		return w
	}
	if w, ok := r.front(); ok {
		return w
	}
	return screen
}

// locatePoint maps a point from the image that the model saw.
func (r *run) locatePoint(ctx context.Context, w platform.Window, p Point, how approach) (spot, error) {
	sp := newSpace(w.View(), r.settings.ComputerUse)
	if seen := r.snapshots[w.ID]; seen != nil {
		if seen.window.Bounds.Size() != w.Bounds.Size() {
			r.touch(w.ID)
			return spot{}, refusal.New(refusal.SnapshotExpired, "the window changed size since it was observed, so x and y may be off. Choose them again")
		}
		sp = seen.space
	}
	point, ok := sp.toWindow(p)
	if !ok {
		return spot{}, refusal.New(refusal.InvalidArgument, "(%g,%g) is outside the window's image, which is %s", p.X, p.Y, sp)
	}
	words := at(image.Pt(int(p.X), int(p.Y)))
	if w.ID == platform.WholeScreen {
		return r.throughScreen(ctx, w, point, words, how)
	}
	s, err := r.enter(ctx, w, how)
	return spot{scene: s, point: point, words: words}, err
}

// throughScreen turns a point of the whole screen into one of the window that is there.
func (r *run) throughScreen(ctx context.Context, screen platform.Window, p image.Point, words string, how approach) (spot, error) {
	id, err := r.windowAt(ctx, screen, p)
	if err != nil {
		return spot{}, err
	}
	w, err := r.byID(ctx, id)
	if err != nil {
		return spot{}, err
	}
	s, err := r.enter(ctx, w, how)
	return spot{scene: s, point: p.Sub(w.Bounds.Min), words: words}, err
}

// reach makes sure that an element can take input, and is in view.
func (r *run) reach(ctx context.Context, s *scene, e platform.Element, how approach) (spot, error) {
	words := r.mention(s, e)
	if e.State.Has(platform.Disabled) && !how.hover {
		return spot{}, errDisabled(words)
	}
	dialog, blocked := first(s.Elements, func(d platform.Element) bool { return d.State.Has(platform.Modal) })
	if blocked && !isOCR(e.Ref) && !s.within(e, dialog.Ref) && !s.inPopup(e) && s.sameDocument(e, dialog) {
		return spot{}, refusal.New(refusal.Covered, "%s is behind the modal %s. Deal with that first", words, r.mention(s, dialog))
	}
	if e.State.Has(platform.Offscreen) {
		var err error
		if s, e, err = r.reveal(ctx, s, e, words, how); err != nil {
			return spot{}, err
		}
	}
	return spot{scene: s, element: &e, point: r.pointOn(ctx, s, e), words: words}, nil
}

// pointOn gives a point that is on e. The middle of a link that wraps may be on neither of its lines.
func (r *run) pointOn(ctx context.Context, s *scene, e platform.Element) image.Point {
	if e.Role != platform.Link || e.Bounds.Dy() < platform.TwoLines {
		return centre(e.Bounds)
	}
	inner := e.Bounds.Inset(platform.TwoLines / 4)
	for _, p := range []image.Point{centre(e.Bounds), {inner.Min.X, inner.Max.Y}, {inner.Max.X, inner.Min.Y}} {
		if chain, _ := r.elementAt(ctx, s.window, p); slices.ContainsFunc(chain, hasRef(e.Ref)) {
			return p
		}
	}
	return centre(e.Bounds)
}

// sameDocument reports whether a page's dialog can block e: it leaves the browser's own controls alone.
func (s *scene) sameDocument(e, dialog platform.Element) bool {
	document, inPage := first(s.ancestors(dialog), hasRole(platform.Document))
	return !inPage || s.within(e, document.Ref)
}

func errDisabled(words string) error {
	return refusal.New(refusal.Disabled, "%s is disabled, so nothing was sent. Do what enables it first", words)
}
