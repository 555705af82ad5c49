package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// A value is set with the clicks and keys that a person would use, each of them a plan with its
// own verdict. Only a slider's or spin button's number goes through the toolkit.

// valueLimit is how long a control may take to show a value that its application has been given.
const valueLimit = 1500 * time.Millisecond

// setter is one control on its way to a value.
type setter struct {
	*runner
	resolve.Target
	text string
	// typing: the model is typing, so the focus stays in the control.
	typing bool
	// spins: the text goes to a spin button, which takes it in only when it is left.
	spins bool
}

func (r *runner) set(ctx context.Context, s step.Set) (result plan.Result, err error) {
	t, err := r.resolver.Locate(ctx, s.Target, resolve.Approach{}, scene.HoldsValue)
	if err == nil {
		t, err = r.resolver.Settable(ctx, t)
	}
	if err == nil {
		t, err = r.resolver.InnerField(ctx, t, resolve.Approach{})
	}
	if err != nil {
		return result, err
	}
	c := &setter{runner: r, Target: t, text: step.Type{Text: s.Value}.Keys()}
	result.Value, err = c.assign(ctx)
	result.Window, result.Targets = t.Scene.Window, []plan.Named{c.Named}
	return result, err
}

func (c *setter) assign(ctx context.Context) (plan.Value, error) {
	// A hold keeps typed text as places in a Type step's own, and this is none.
	typed, delivered := len(c.progress.Typed), c.record.Delivered
	defer func() {
		c.progress.Acted = c.progress.Acted || len(c.progress.Typed) > typed
		c.progress.Typed, c.record.Delivered = c.progress.Typed[:typed], delivered
	}()
	defer c.hurry()()
	e, like, how := *c.Element, "computer_type", c.setText
	switch {
	case e.Role == platform.Password:
		// The guard has the word on this field, and its content is never compared.
	case scene.HasRole(platform.Checkbox, platform.Toggle, platform.Radio)(e), e.Role == platform.Cell && isTick(e, c.text):
		like, how = "computer_click", c.setChecked
	case e.Role == platform.Combobox:
		like, how = "computer_menu", c.setChoice
	case e.Role == platform.Button && (e.State.Has(platform.Swatch) || namesColor.MatchString(e.Name)):
		like, how = "computer_click", c.setColor
	case e.Role == platform.Slider, e.Role == platform.Spinner:
		how = c.setNumber
	case e.Role == platform.Date:
		how = c.setDate
	case e.Role == platform.Cell:
		how = c.setCell
	case e.Role == platform.Text && !scene.IsField(e):
		return plan.Value{}, c.errReadOnly()
	case !scene.IsField(e) || e.Role == platform.Terminal:
		like, how = "computer_click", c.setOption
	}
	// An owner who has denied a tool has denied what it does.
	if err := c.view.Guard.CheckTool(like); err != nil && !c.typing {
		return plan.Value{}, err
	}
	return how(ctx)
}

// hurry spares the plans that follow the wait for a late effect, since their effect is read
// back. It gives the function that ends that.
func (r *runner) hurry() func() {
	was := r.hurried
	r.hurried = true
	return func() { r.hurried = was }
}

// await polls until done, and reports whether that came in time.
func (r *runner) await(ctx context.Context, done func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(valueLimit); ; {
		if ok, err := done(); ok || err != nil || time.Now().After(deadline) {
			return ok, err
		}
		if err := cmp.Or(wait.Sleep(ctx, session.PollInterval), r.view.Refresh(ctx)); err != nil {
			return false, err
		}
	}
}

// errWent is the end of a control that did its work and went, as a drop-down that loads a page does.
var errWent = fmt.Errorf("the control is %w", platform.ErrGone)

// reread brings the target up to date, also if its page has made it anew.
func (c *setter) reread(ctx context.Context) error {
	if !c.view.IsOpen(c.Scene.Key()) {
		return errWent
	}
	s, err := c.view.Scene(ctx, c.Scene.Window.ID)
	if err != nil {
		return err
	}
	e, err := c.view.Element(ctx, s, c.Element.Ref)
	if errors.Is(err, platform.ErrGone) {
		found := false
		if e, found = c.resolver.Find(ctx, s, resolve.SelectorFor(c.Scene, *c.Element)); !found {
			return errWent
		}
	} else if err != nil {
		return err
	}
	c.Scene, c.Element, c.Point = s, &e, scene.Centre(e.Bounds)
	return nil
}

// becomes waits until the control is as wanted, and reports whether it came to be.
func (c *setter) becomes(ctx context.Context, wanted func(platform.Element) bool) (bool, error) {
	return c.await(ctx, func() (bool, error) {
		err := c.reread(ctx)
		return err == nil && wanted(*c.Element), err
	})
}

// result gives the outcome of a wait for a value, which now shows as shown.
func (c *setter) result(shown string, taken bool, err error) (plan.Value, error) {
	switch {
	case errors.Is(err, errWent):
		return plan.Value{Unreadable: true}, nil
	case err != nil:
		return plan.Value{}, err
	case !taken:
		return plan.Value{}, refusal.New(refusal.TextMismatch, "%s did not take %s, and shows %s. It may be read-only, or the application may have objected; look at what is there",
			c.Target, words.Name(c.text), words.Quote(shown, words.MaxProse))
	}
	return plan.Value{Now: shown}, nil
}

// errCannot refuses a value before anything is sent. why completes a sentence about the control.
func (c *setter) errCannot(why any) error {
	return refusal.New(refusal.InvalidArgument, "%s was not set to %s: it %v. Nothing was changed", c.Target, words.Name(c.text), why)
}

// errPutBack refuses a value that had to be tried. restored says whether the old one is back.
func (c *setter) errPutBack(why string, restored bool, err error) error {
	now := words.Quote(c.Element.Value, words.MaxProse)
	if err != nil || !restored {
		return cmp.Or[error](err, refusal.New(refusal.TextMismatch, "%s did not take %s: it %s. Its old value could not be put back, so it shows %s", c.Target, words.Name(c.text), why, now))
	}
	return refusal.New(refusal.InvalidArgument, "%s did not take %s: it %s. It shows %s, as it did before", c.Target, words.Name(c.text), why, now)
}

func (c *setter) errReadOnly() error {
	return refusal.New(refusal.Disabled, "%s is read-only, so nothing was changed", c.Target)
}

// tap presses a chord some times in a window.
func (r *runner) tap(ctx context.Context, in *scene.Scene, chord platform.Chord, times int) error {
	for times > 0 {
		s, err := (&typist{r: r, window: in.Key(), how: resolve.Approach{Continuing: true}}).here(ctx)
		if err != nil {
			return err
		}
		o, err := r.pressKey(ctx, s, keyPress{chord: chord, times: times, preparatory: true})
		if times -= max(o.Delivered, 1); err != nil {
			return err
		}
	}
	return nil
}

// backOut closes what was opened on the way to a value that failed or was held.
func (r *runner) backOut(ctx context.Context, in *scene.Scene) {
	defer func(refused plan.Plan) { r.refused = refused }(r.refused)
	_ = r.tap(ctx, in, platform.Chord{Key: platform.KeyEscape}, 1) // the answer shows it if it stays open
}

// focusOn asks the toolkit to focus a control, which a click would disturb, and reports whether it has the focus.
func (r *runner) focusOn(ctx context.Context, in *scene.Scene, e platform.Element) (bool, error) {
	has := func() (bool, error) {
		f, err := r.resolver.Focus(ctx, in, nil)
		return f.Ref == e.Ref || e.Role != platform.Document && holdsFocus(in, e, f), err
	}
	if ok, err := has(); ok || err != nil {
		return ok, err
	}
	if _, err := r.execute(ctx, r.resolver.FocusField(in, e)); errors.Is(err, platform.ErrUnsupported) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return has()
}

// leave takes the focus off a page's control, which is when the page hears that it has changed.
func (c *setter) leave(ctx context.Context) error {
	page, inPage := c.Scene.PageOf(*c.Element)
	if c.typing || !inPage || page.State.Has(platform.Editable) || page.Ref == c.Element.Ref || c.reread(ctx) != nil {
		return nil //nolint:nilerr // a control that has gone has nothing more to tell
	}
	left, err := c.focusOn(ctx, c.Scene, page)
	if f, _ := c.resolver.Focus(ctx, c.Scene, nil); err != nil || left || f.Ref != c.Element.Ref || f.State.Has(platform.Multiline) {
		return err
	}
	return c.tap(ctx, c.Scene, platform.Chord{Key: platform.KeyTab}, 1)
}
