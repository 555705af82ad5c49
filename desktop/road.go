package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// The one road to the mouse and keyboard. A step enters a window, aims, and performs
// strokes; only deliver hands out the means to change anything, after the guard has agreed.

// approach is how an action gets at its window.
type approach struct {
	// background leaves the pointer, the focus and the stacking alone.
	background bool
	// hover needs the window uncovered but not focused, and reaches disabled controls.
	hover bool
}

// stroke is one thing that the guard judges and the back end delivers.
type stroke struct {
	action safety.Action
	send   func(context.Context, hands) error
	how    approach
	// leadsUp marks a stroke that only prepares for the one that the model asked for.
	leadsUp bool
	// proven marks a stroke whose effect the step checks itself.
	proven bool
	// opensWindow: a window is likely to follow, as after "Save As…".
	opensWindow bool
	// submits: it ends with Enter.
	submits bool
	// lit are the controls that change colour merely by being pointed at or left.
	lit []image.Rectangle
}

// presses reports whether the stroke activates a button, link or menu item.
func (st stroke) presses() bool {
	return slices.ContainsFunc(st.action.Controls, func(c safety.Control) bool { return c.Acts })
}

// hands are the parts of a back end that change things.
type hands struct {
	input     platform.Input
	cursor    platform.Cursor
	tree      platform.Tree
	screen    platform.Screen
	clipboard platform.Clipboard
	apps      platform.Apps
}

// enter gives a window as it is now, ready for input.
func (r *run) enter(ctx context.Context, w platform.Window, how approach) (*scene, error) {
	r.touch(w.ID)
	if dialog, ok := r.modalOver(w); ok && !how.hover {
		if err := r.mayLook(dialog); err != nil {
			return nil, err
		}
		r.activate(dialog.ID)
		return nil, refusal.New(refusal.Covered, "%s is behind the modal dialog %s, so nothing was sent. Deal with the dialog first", windowLine(w), windowLine(dialog))
	}
	// An open menu holds the keyboard already, and would close if its window were activated.
	needsFocus := isAppWindow(w) && w.ID != platform.WholeScreen && !w.Focused && len(w.Popups) == 0 && !how.hover
	if !how.background && (needsFocus || w.State == platform.Minimized) {
		if err := r.raise(ctx, w); err != nil {
			return nil, err
		}
	}
	s, err := r.sceneOf(ctx, w.ID)
	if err != nil {
		return nil, err
	}
	if seen := r.snapshots[w.ID]; r.lostTree(s) || !s.hasTree && seen != nil && seen.hasTree {
		return nil, refusal.New(refusal.Unavailable, "the elements of %s cannot be read now (%s), so nothing was sent. Wait, then observe it again; if it lasts, the application needs a restart",
			windowLine(w), quote(s.Incomplete, maxProse))
	}
	return s, nil
}

func (r *run) raise(ctx context.Context, w platform.Window) error {
	if err := r.guard.Stopped(ctx); err != nil {
		return err
	}
	if err := within(ctx, func(ctx context.Context) error { return r.system.Screen.Activate(ctx, w) }); err != nil {
		return fmt.Errorf("raising %s: %w", windowLine(w), err)
	}
	if err := r.sync(ctx, w); err != nil {
		return err
	}
	return r.refresh(ctx)
}

// sync waits until an application has read its input, where that can be known.
func (r *run) sync(ctx context.Context, w platform.Window) error {
	if w.ID == platform.WholeScreen {
		return nil
	}
	err := within(ctx, func(ctx context.Context) error { return r.system.Screen.Sync(ctx, w) })
	if err == nil || errors.Is(err, platform.ErrUnsupported) || errors.Is(err, platform.ErrGone) {
		return nil
	}
	return fmt.Errorf("%s: %w", appName(w), err)
}

// within is promptly for a request that gives nothing back.
func within(ctx context.Context, request func(context.Context) error) error {
	_, err := promptly(ctx, func(ctx context.Context) (struct{}, error) { return struct{}{}, request(ctx) })
	return err
}

func (r *run) windowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	return promptly(ctx, func(ctx context.Context) (platform.WindowID, error) { return r.system.Screen.WindowAt(ctx, w, p) })
}

// uncover makes sure that the pointer at a spot would reach the spot's own window.
func (r *run) uncover(ctx context.Context, sp spot) error {
	id, err := r.windowAt(ctx, sp.window, sp.point)
	if err == nil && id != sp.window.ID && sp.window.ID != platform.WholeScreen {
		if err = r.raise(ctx, sp.window); err == nil {
			id, err = r.windowAt(ctx, sp.window, sp.point)
		}
	}
	if err != nil || id == sp.window.ID {
		return err
	}
	cover := "is off the screen or outside the window"
	if w, ok := r.window(id); ok && r.allowed(w) {
		cover = "is under " + windowLine(w)
	} else if ok {
		cover = "is under a window that the owner's guards hide"
	}
	return refusal.New(refusal.Covered, "%s %s, so nothing was sent. Move the window with window_manage", sp.words, cover)
}

// aim brings the pointer to a spot. It comes before the verdict, because hovering can put
// a new control under the pointer, and it is that one which would be pressed.
func (r *run) aim(ctx context.Context, sp spot, how approach) (left image.Point, err error) {
	h, err := r.hands(sp.window, how)
	if err != nil {
		return left, err
	}
	if !how.background {
		if err := r.uncover(ctx, sp); err != nil {
			return left, err
		}
	}
	if left, err = r.glide(ctx, h, sp, how); err != nil || how.background {
		return left, err
	}
	if err := r.sync(ctx, sp.window); err != nil {
		return left, err
	}
	return left, r.uncover(ctx, sp)
}

func (r *run) hands(w platform.Window, how approach) (h hands, err error) {
	h = hands{input: r.system.Input, tree: r.system.Tree, screen: r.system.Screen, clipboard: r.system.Clipboard, apps: r.system.Apps}
	if r.settings.ComputerUse.CursorTheme != config.NoCursor {
		h.cursor = r.system.Cursor
	}
	if how.background {
		h.input, err = r.system.Input.Background(w)
	}
	return h, err
}

// perform takes a stroke to a window: judge, deliver, settle, record.
func (r *run) perform(ctx context.Context, s *scene, st stroke) error {
	w := s.window
	if err := r.checkKeyboard(w, st); err != nil {
		return err
	}
	st.action.App = appOf(w)
	st.action.Unverified = st.action.Unverified || !s.hasTree && st.action.Verb != safety.Manage
	if st.action.Picture == nil {
		st.action.Picture = r.pictureOf(ctx, s, w.View())
	}
	return r.deliver(ctx, w, st, func(send func() error) (bool, error) {
		watchCtx, stopWatching := context.WithCancel(ctx)
		defer stopWatching()
		watch, err := r.watch(watchCtx, s)
		if err != nil {
			return false, err
		}
		// A window that cannot be captured still has its elements to go by.
		pixels, _ := r.capture(ctx, w)
		sendErr := send()
		if errors.Is(sendErr, platform.ErrUnsupported) {
			return false, sendErr
		}
		changed, err := r.settle(ctx, watch, s, st)
		if sendErr != nil || err != nil {
			return changed, cmp.Or(sendErr, err)
		}
		if !changed || r.onScreen { // the screen has no elements to show a change by
			changed = r.noteRepaint(ctx, w.ID, pixels, st.lit) || changed
		}
		return changed, nil
	})
}

// checkKeyboard refuses keys that another window would get, since it is not that one which
// was judged. Escape passes, as the way out of a menu that holds the keyboard without the focus.
func (r *run) checkKeyboard(w platform.Window, st stroke) error {
	keys := st.action.Verb == safety.Type || st.action.Verb == safety.Key
	focused, ok := first(r.windows, func(other platform.Window) bool { return other.Focused })
	if !keys || st.how.background || !ok || focused.ID == w.ID || st.action.Chord == string(platform.KeyEscape) && r.allowed(focused) {
		return nil
	}
	return refusal.New(refusal.Covered, "%s does not have the keyboard, so nothing was sent. Click in it first, or use the pointer", windowLine(w))
}

// deliver asks the guard, lets around send the stroke and see what came of it, and writes the record.
func (r *run) deliver(ctx context.Context, w platform.Window, st stroke, around func(send func() error) (changed bool, err error)) error {
	if r.expired && !st.leadsUp && !sameAction(st.action, r.resumed.action) {
		return r.errExpired()
	}
	st.action.Reach.Certainty = safety.Known
	h, err := r.hands(w, st.how)
	if err != nil {
		return err
	}
	if err := r.guard.Authorize(ctx, st.action); err != nil {
		if held, ok := errors.AsType[*safety.Held](err); ok {
			return &heldAction{Held: held, action: st.action}
		}
		return err
	}
	r.passed(st.action)
	r.unverified = r.unverified || st.action.Unverified
	changed, err := around(func() error {
		r.strokes++
		// However the stroke ends, no key or button stays down.
		return cmp.Or(st.send(ctx, h), h.input.Release())
	})
	if err == nil && !changed && st.how.background && !st.leadsUp && !st.proven {
		err = refusal.New(refusal.Unavailable, "sent in the background, but no effect was seen; the application may ignore such input. Observe, and if nothing happened call again without delivery")
	}
	outcome := safety.Outcome{Changed: changed}
	if err != nil {
		outcome.Code = refusal.From(classify(ctx, err)).Code
	}
	r.guard.Record(context.WithoutCancel(ctx), st.action, outcome)
	return err
}

// pictureMargin shows the owner enough round a control to know the place, in pixels.
const pictureMargin = 220

// pictureOf gives the means to show the owner a part of a window, if it comes to that.
func (r *run) pictureOf(ctx context.Context, s *scene, area image.Rectangle) func() []byte {
	return func() []byte {
		jpeg, _ := r.detail(ctx, s.window, area.Inset(-pictureMargin).Intersect(s.window.View()), area)
		return jpeg // the question stands without one
	}
}
