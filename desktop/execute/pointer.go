package execute

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

const (
	// dropPause lets the place under the pointer accept a drop, which takes a round of messages.
	dropPause = 80 * time.Millisecond
	// cornerPause is two frames, since toolkits hand on one position a frame.
	cornerPause = 34 * time.Millisecond
	// minDragSteps is the fewest moves of a drag, since one jump starts none.
	minDragSteps = 8
	// notchesAtOnce is how far the wheel turns in one request, so that a long scroll on a slow
	// display is not taken for a frozen one.
	notchesAtOnce = 20
)

func (s *sender) click(ctx context.Context, before *scene.Scene, p plan.Plan, o *plan.Outcome) error {
	c := p.Input.Click
	if s.cursor != nil {
		defer s.cursor.Pulse() // drawing it first would hold up the press
	}
	if c.Action != "" {
		if err := s.backend.Tree.Press(ctx, s.window, c.Action); !errors.Is(err, platform.ErrUnsupported) {
			return noteSent(o, err)
		}
	}
	if err := s.holdModifiers(ctx, c.Modifiers); err != nil {
		return err
	}
	for n := 1; n <= c.Count; n++ {
		if n > 1 && !s.mayRepeat(ctx, before, p) {
			return refusal.New(refusal.StaleElement, "%s changed at the first click, so no second was sent. Go on from what is there now", words.Title(p.Target.Role, p.Target.Name))
		}
		err := session.DoWithTimeout(ctx, func(ctx context.Context) error { return s.input.Click(ctx, s.window, c.At, c.Button, n) })
		if n > 1 && errors.Is(err, platform.ErrInterrupted) {
			return refusal.New(refusal.Interrupted, "another window came up at the first click, so no second was sent. Go on from what is there now")
		}
		if noteSent(o, err) != nil {
			return err
		}
	}
	return nil
}

func (s *sender) wheel(ctx context.Context, w plan.Wheel, o *plan.Outcome) error {
	err := s.holdModifiers(ctx, w.Modifiers)
	limit := func(notches int) int { return min(max(notches, -notchesAtOnce), notchesAtOnce) }
	for left := w.Notches; err == nil && left != (image.Point{}); {
		turn := image.Pt(limit(left.X), limit(left.Y))
		err = noteSent(o, session.DoWithTimeout(ctx, func(ctx context.Context) error { return s.input.Scroll(ctx, s.window, w.At, turn.X, turn.Y) }))
		left = left.Sub(turn)
	}
	return err
}

// holdModifiers presses modifier keys, which Run lets go of.
func (s *sender) holdModifiers(ctx context.Context, m platform.Modifiers) error {
	if m == 0 {
		return nil
	}
	return session.DoWithTimeout(ctx, func(ctx context.Context) error { return s.input.Hold(ctx, m, true) })
}

// mayRepeat comes between the clicks of a double click. A button or link acts on the first, and
// may leave something that nobody has judged under the second, such as "Really delete".
func (s *sender) mayRepeat(ctx context.Context, before *scene.Scene, p plan.Plan) bool {
	if p.Target.Role != platform.Button && p.Target.Role != platform.Link {
		return true
	}
	return cmp.Or(s.view.Sync(ctx, s.window), wait.Sleep(ctx, before.Lag)) == nil && s.checkUnderPointer(ctx, before, p.Input, p.Target) == nil
}

func (s *sender) drag(ctx context.Context, before *scene.Scene, d plan.Drag, o *plan.Outcome) error {
	into, err := s.view.ByID(ctx, d.Into.ID)
	if err == nil {
		err = s.holdModifiers(ctx, d.Modifiers)
	}
	if err != nil {
		return err
	}
	if err := noteSent(o, s.input.Button(ctx, s.window, d.From, d.Button, true)); err != nil {
		return err
	}
	if err := s.carry(ctx, before, d, into); err != nil {
		// The release is certain to come, so it must be where it drops nothing.
		ctx := context.WithoutCancel(ctx)
		if s.travel(ctx, s.window, []image.Point{d.From}) == nil {
			_ = session.DoWithTimeout(ctx, func(ctx context.Context) error {
				return s.input.Button(ctx, s.window, d.From, d.Button, false)
			})
		}
		return err
	}
	return s.input.Button(ctx, into, d.To, d.Button, false)
}

// carry takes the pressed pointer to the end of a drag, ready to let go. Each leg is straight,
// since a drag may be drawing. The second half of the last is given relative to the window where it ends, so
// it ends right even where the windows' places are not known.
func (s *sender) carry(ctx context.Context, before *scene.Scene, d plan.Drag, into platform.Window) error {
	offset := into.Bounds.Min.Sub(s.window.Bounds.Min)
	steps := max(int(d.Duration/glideStep)/(len(d.Via)+1), minDragSteps)
	for _, corner := range d.Via {
		if err := s.travel(ctx, s.window, arc(d.From, corner, steps, 0)); err != nil {
			return err
		}
		// An application that is behind takes only the last of several moves, and would cut the corner.
		if err := cmp.Or(s.view.Sync(ctx, s.window), wait.Sleep(ctx, cornerPause)); err != nil {
			return err
		}
		d.From = corner
	}
	if err := s.travel(ctx, s.window, arc(d.From, d.To.Add(offset), steps, 0)[:steps/2]); err != nil {
		return err
	}
	if err := s.travel(ctx, into, arc(d.From.Sub(offset), d.To, steps, 0)[steps/2:]); err != nil {
		return err
	}
	if before.Browser {
		if err := s.linger(ctx, into, d.From.Sub(offset), d.To); err != nil {
			return err
		}
	}
	if err := wait.Sleep(ctx, dropPause); err != nil {
		return err
	}
	return s.checkDrop(ctx, before, into, d.To)
}

// linger stirs the pointer at the end of a drag, a pixel back along its way. A page starts a drag from
// another process, and a busy browser may hear of that after the last move. It then needs one move to
// ask the place under the pointer, and another to take up its answer, or it drops nothing.
func (s *sender) linger(ctx context.Context, w platform.Window, from, to image.Point) error {
	for _, at := range []image.Point{to.Add(image.Pt(cmp.Compare(from.X, to.X), cmp.Compare(from.Y, to.Y))), to} {
		if err := s.view.CatchUp(ctx, s.window, dropPause); err != nil {
			return err
		}
		if err := s.travel(ctx, w, []image.Point{at}); err != nil {
			return err
		}
	}
	return nil
}

// checkDrop refuses to let go over a window or a menu that the guard has not seen.
func (s *sender) checkDrop(ctx context.Context, before *scene.Scene, into platform.Window, at image.Point) error {
	v, known := s.view, s.view.Windows
	if err := cmp.Or(v.Sync(ctx, s.window), v.Refresh(ctx)); err != nil {
		return err
	}
	id, _ := v.WindowAt(ctx, into, at) // the picture of what is dragged may be in the way, and is no listed window
	if other, ok := v.Window(id); ok && id != into.ID && id != s.window.ID && scene.IsAppWindow(other) &&
		(!scene.Related(other, s.window) || len(scene.MissingFrom(known, []platform.Window{other})) == 0) {
		return refusal.New(refusal.Interrupted, "%s came over the end of the drag, so it was called off. Look at what is there, then call again", v.NameOf(other))
	}
	w, _ := v.Window(s.window.ID)
	end := at.Add(into.Bounds.Min).Sub(s.window.Bounds.Min)
	if !before.HasTree || !slices.ContainsFunc(w.Popups, func(p platform.Popup) bool { return end.In(p.Bounds) && !slices.Contains(s.window.Popups, p) }) {
		return nil
	}
	now, err := v.Scene(ctx, w.ID)
	if err == nil && (now.Incomplete != "" || slices.ContainsFunc(now.Elements, now.InPopup)) {
		err = refusal.New(refusal.InvalidArgument, "the press opened a menu, so the drag was called off. Pick from a menu with computer_menu or computer_click")
	}
	return err
}
