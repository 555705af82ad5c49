package resolve

import (
	"context"
	"image"

	"deskhand/desktop/hittest"
	"deskhand/desktop/scene"
)

// cardHeight is the least that holds a button with room round it. What is lower is clicked at once.
const cardHeight = 40

// awaitHover gives a page the time to draw what the pointer's arrival brings up on a card, such as a
// Play button. The browser would give that button the press, while its hit test still names the card.
func (r *Resolver) awaitHover(ctx context.Context, t Target, from image.Point, how Approach) error {
	e := t.Element
	if e == nil || how.Background || from.In(e.Bounds) || e.Bounds.Dy() < cardHeight || !scene.Acts(*e) || !t.Scene.InPage(*e) {
		return nil
	}
	return r.view.CatchUp(ctx, t.Scene.Window, secondLook)
}

// afterHover follows a page's target through what the pointer's arrival did, and reports whether to aim
// again. A card may have put up a button in its middle, or a script may have built the target anew.
func (r *Resolver) afterHover(ctx context.Context, t Target, hit hittest.Hit) (_ Target, again bool, err error) {
	was, there := *t.Element, hit.Receiver()
	if there.Role == was.Role && there.Name == was.Name && there.Bounds == was.Bounds {
		s, err := r.view.Reread(ctx, t.Scene.Window.ID)
		if err != nil {
			return t, false, err
		}
		if e, ok := r.Find(ctx, s, SelectorFor(t.Scene, was)); ok && e.Ref == there.Ref {
			t.Scene, t.Element, again = s, &e, true
		}
		return t, again, nil
	}
	if !scene.IsControl(there) || !there.Bounds.In(was.Bounds) {
		return t, false, nil
	}
	return r.firstClear(ctx, t)
}
