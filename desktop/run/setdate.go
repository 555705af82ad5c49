package run

import (
	"context"
	"fmt"
	"slices"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/value"
	"deskhand/desktop/words"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

func (c *setter) setDate(ctx context.Context) (plan.Value, error) {
	old, err := c.view.Parts(ctx, c.Scene.Window, c.Element.Ref)
	if err != nil {
		return plan.Value{}, fmt.Errorf("%s: %w. Use its picker", c.Target, err)
	}
	want, err := value.Date(c.text, old)
	if err != nil {
		return plan.Value{}, c.errCannot(err)
	}
	was, goal := platform.FormatDate(old), platform.FormatDate(want)
	if was == goal {
		return plan.Value{Now: goal, Already: true}, nil
	}
	if !slices.ContainsFunc(old, func(p platform.Part) bool { return !p.State.Has(platform.Disabled) }) {
		return plan.Value{}, c.errReadOnly()
	}
	taken, err := c.enterParts(ctx, want)
	switch {
	case err != nil || taken && (!c.Element.State.Has(platform.Invalid) || goal == ""):
		return c.result(goal, true, err)
	case c.Element.Value == was:
		return plan.Value{}, refusal.New(refusal.Disabled, "%s took none of %s: it is read-only, or the application put its value back. Nothing was changed", c.Target, words.Name(c.text))
	}
	why := "made " + words.Name(c.Element.Value) + " of that"
	if taken {
		why = "marked that as invalid, so it is outside the range or off the step that the page allows"
	}
	restored, err := c.enterParts(ctx, old)
	return plan.Value{}, c.errPutBack(why, restored, err)
}

// enterParts types each part that differs, and reports whether the date came to be as wanted.
func (c *setter) enterParts(ctx context.Context, want []platform.Part) (bool, error) {
	// The year and the month go first, since they decide what days there are. Typing an hour may turn the half of the day.
	order := []platform.Unit{platform.Year, platform.Month, platform.Week, platform.Day, platform.Hour, platform.Minute, platform.Second, platform.Millisecond, platform.HalfDay}
	for _, unit := range order {
		if i := slices.IndexFunc(want, func(p platform.Part) bool { return p.Unit == unit }); i >= 0 {
			if took, err := c.enterPart(ctx, i, want[i].Number); err != nil {
				return false, err
			} else if !took {
				break
			}
		}
	}
	if err := c.leave(ctx); err != nil {
		return false, err
	}
	return c.becomes(ctx, func(e platform.Element) bool { return e.Value == platform.FormatDate(want) })
}

func (c *setter) enterPart(ctx context.Context, i, number int) (bool, error) {
	var parts []platform.Part
	until := func(done func(platform.Part) bool) (bool, error) {
		return c.await(ctx, func() (ok bool, err error) {
			if err = c.reread(ctx); err == nil {
				parts, err = c.view.Parts(ctx, c.Scene.Window, c.Element.Ref)
			}
			return err == nil && i < len(parts) && done(parts[i]), err
		})
	}
	focus := func(part platform.Part) error {
		_, err := c.execute(ctx, c.resolver.FocusField(c.Scene, part.Element))
		return err
	}
	if ok, err := until(func(platform.Part) bool { return true }); !ok || parts[i].Number == number {
		return ok, err
	}
	if parts[i].State.Has(platform.Disabled) {
		return false, nil
	}
	// A part that has the focus may still hold digits that were typed, which the next would be added to.
	if parts[i].State.Has(platform.Focused) {
		if err := focus(parts[(i+1)%len(parts)]); err != nil {
			return false, err
		}
	}
	if err := focus(parts[i]); err != nil {
		return false, err
	}
	if ok, err := until(func(p platform.Part) bool { return p.State.Has(platform.Focused) }); !ok {
		return false, err
	}
	var err error
	switch part := parts[i]; {
	case number == platform.Blank:
		err = c.tap(ctx, c.Scene, platform.Chord{Key: platform.KeyBackspace}, 1)
	case part.Unit == platform.HalfDay:
		// Its letters depend on the language, but an arrow turns it over in all.
		if err = c.tap(ctx, c.Scene, platform.Chord{Key: platform.KeyUp}, 1); err == nil {
			_, err = until(func(p platform.Part) bool { return p.Number != part.Number })
		}
		if err == nil && parts[i].Number != number {
			err = c.tap(ctx, c.Scene, platform.Chord{Key: platform.KeyUp}, 1)
		}
	default:
		digits := max(map[platform.Unit]int{platform.Year: 4, platform.Millisecond: 3}[part.Unit], 2)
		err = c.fill(ctx, resolve.Target{Scene: c.Scene}, fmt.Sprintf("%0*d", digits, number), false)
	}
	if err != nil {
		return false, err
	}
	return until(func(p platform.Part) bool { return p.Number == number })
}
