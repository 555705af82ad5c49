package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/value"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// maxArrows is how many steps a page's own slider is taken by keys, in some seconds.
const maxArrows = 2000

func sameMeasure(text, shown string) bool {
	want, unit, ok := value.Measure(text)
	got, shownUnit, shownOK := value.Measure(shown)
	return ok && shownOK && value.Same(want, got) && (unit == "" || strings.EqualFold(unit, shownUnit))
}

func (c *setter) setNumber(ctx context.Context) (plan.Value, error) {
	e := *c.Element
	span, err := c.view.Range(ctx, c.Scene.Window, e.Ref)
	if err != nil && !errors.Is(err, platform.ErrUnsupported) {
		return plan.Value{}, err
	}
	shown, unit, isMeasure := value.Measure(e.Value)
	if sameUnit := strings.TrimSpace(strings.TrimSuffix(c.text, unit)); unit != "" && sameUnit != "" {
		c.text = sameUnit
	}
	_, plain := value.Number(c.text)
	// Some spin buttons count in other units than they show, and some take sums or other units.
	counts := err == nil && (!isMeasure || math.Abs(shown-span.Now) < 1)
	switch {
	case scene.IsField(e) && (!counts || !plain && !c.Scene.InPage(e) && strings.ContainsFunc(c.text, unicode.IsDigit) || c.text == "" && c.Scene.InPage(e)):
		return c.typeNumber(ctx, "does not take that")
	case err != nil:
		return plan.Value{}, fmt.Errorf("%s: %w", c.Target, err)
	}
	want, err := value.InRange(c.text, span)
	switch {
	case err != nil:
		return plan.Value{}, c.errCannot(err)
	case scene.IsField(e) && c.Scene.InPage(e):
		return c.typeNumber(ctx, value.Takes(span))
	case e.Value != "" && value.Same(want, span.Now):
		return plan.Value{Now: e.Value, Already: true}, nil
	}
	got, err := c.moveTo(ctx, span.Now, want)
	if err == nil && value.Same(got, span.Now) && !c.Scene.InPage(e) {
		err = platform.ErrUnsupported // Swing agrees, and does nothing
	}
	switch {
	case errors.Is(err, platform.ErrUnsupported):
		if field, ok := list.First(c.Scene.Elements, func(f platform.Element) bool { return scene.IsField(f) && (f.Ref == e.Ref || f.Parent == e.Ref) }); ok {
			c.Element = &field
			return c.typeNumber(ctx, value.Takes(span))
		}
		return c.stepTo(ctx, span, want)
	case err != nil || value.Same(got, want):
		return c.result(c.Element.Value, true, err)
	}
	why := value.Takes(span) + ", and made " + value.Format(got) + " of that"
	if value.Same(got, span.Now) {
		return plan.Value{}, c.errPutBack(value.Takes(span)+", but may have steps or be read-only", true, nil)
	}
	got, err = c.moveTo(ctx, got, span.Now)
	return plan.Value{}, c.errPutBack(why, value.Same(got, span.Now), err)
}

// awaitNumber gives the control's number once it is as wanted, or has had its time.
func (c *setter) awaitNumber(ctx context.Context, wanted func(float64) bool) (now float64, err error) {
	_, err = c.await(ctx, func() (bool, error) {
		if err := c.reread(ctx); err != nil {
			return false, err
		}
		span, err := c.view.Range(ctx, c.Scene.Window, c.Element.Ref)
		now = span.Now
		return wanted(now), err
	})
	if err == nil {
		// What it shows was read a moment before its number.
		if err = c.view.Refresh(ctx); err == nil {
			err = c.reread(ctx)
		}
	}
	return now, err
}

// moveTo asks the toolkit, and gives the number that the control comes to.
func (c *setter) moveTo(ctx context.Context, from, to float64) (float64, error) {
	if _, err := c.execute(ctx, c.resolver.Number(ctx, c.Scene, *c.Element, to)); err != nil {
		return from, err
	}
	return c.awaitNumber(ctx, func(now float64) bool { return !value.Same(now, from) })
}

// stepTo moves a control that only hears keys. The first press shows how far each goes.
func (c *setter) stepTo(ctx context.Context, span platform.Range, want float64) (plan.Value, error) {
	if focused, err := c.focusOn(ctx, c.Scene, *c.Element); err != nil || !focused {
		return plan.Value{}, cmp.Or[error](err, refusal.New(refusal.Unavailable, "%s takes neither a number nor the focus, so nothing was changed. Use computer_drag", c.Target))
	}
	now, stride := span.Now, 0.0
	var more, less platform.Key
	walk := func(steps int, wanted func(float64) bool) (err error) {
		key := more
		if steps < 0 {
			key, steps = less, -steps
		}
		if err = c.tap(ctx, c.Scene, platform.Chord{Key: key}, steps); err == nil {
			now, err = c.awaitNumber(ctx, wanted)
		}
		return err
	}
	walkTo := func(goal float64) error {
		return walk(int(math.Round((goal-now)/stride)), func(n float64) bool { return value.Same(n, goal) })
	}
	toward := int(math.Copysign(1, want-now))
	arrows := [][2]platform.Key{{platform.KeyUp, platform.KeyDown}, {platform.KeyRight, platform.KeyLeft}}
	if c.Element.Role == platform.Slider {
		slices.Reverse(arrows)
	}
	for _, keys := range arrows {
		more, less = keys[0], keys[1]
		if err := walk(toward, func(n float64) bool { return !value.Same(n, span.Now) }); err != nil {
			return c.result("", false, err)
		}
		if stride = (now - span.Now) * float64(toward); stride != 0 {
			break
		}
	}
	if stride == 0 {
		return plan.Value{}, c.errPutBack("does not answer to the arrow keys, so it may be read-only", true, nil)
	}
	steps := math.Round((want - now) / stride)
	span.Step = math.Abs(stride)
	why := value.Takes(span)
	if math.Abs(steps) > maxArrows {
		why += ", which is too far for its keys; drag it near first"
	} else if value.Same(now+steps*stride, want) {
		if err := walkTo(want); err != nil || value.Same(now, want) {
			return c.result(c.Element.Value, true, err)
		}
		why += ", and stopped at " + value.Format(now)
	}
	err := walkTo(span.Now)
	return plan.Value{}, c.errPutBack(why, value.Same(now, span.Now), err)
}

// typeNumber types into a spin button, whose application may then correct or reject the text.
func (c *setter) typeNumber(ctx context.Context, why string) (plan.Value, error) {
	old := c.Element.Value
	c.spins = true
	spellings, err := value.AsShown(c.text, old)
	if err != nil {
		return plan.Value{}, c.errCannot(err)
	}
	if spellings == nil {
		spellings = []string{c.text}
	}
	// A zero in front is part of a code.
	is := func(e platform.Element) bool {
		return slices.Contains(spellings, e.Value) || sameMeasure(c.text, e.Value) && (!c.Scene.InPage(e) || !strings.HasPrefix(c.text, "0"))
	}
	if is(*c.Element) {
		return plan.Value{Now: old, Already: true}, nil
	}
	if c.text != "" && !strings.ContainsFunc(c.text, unicode.IsDigit) {
		return plan.Value{}, c.errCannot("takes a value like " + words.Name(old))
	}
	// What it makes of the keys shows only once it is left.
	if err = c.fill(ctx, c.Target, spellings[0], true); err == nil || refusal.Is(err, refusal.TextMismatch) {
		err = c.commit(ctx)
	}
	_, unit, _ := value.Measure(c.text)
	converted := func(e platform.Element) bool {
		_, shownUnit, ok := value.Measure(e.Value)
		return ok && unit != "" && shownUnit != "" && !strings.EqualFold(unit, shownUnit) && e.Value != old
	}
	taken := false
	if err == nil {
		taken, err = c.becomes(ctx, func(e platform.Element) bool { return is(e) || converted(e) })
	}
	if err != nil || taken && (!c.Element.State.Has(platform.Invalid) || c.text == "") {
		v, err := c.result(c.Element.Value, true, err)
		v.Rewritten = !slices.Contains(spellings, c.text) || converted(*c.Element)
		return v, err
	}
	if c.Element.Value == old {
		return plan.Value{}, c.errPutBack(why, true, nil)
	}
	if taken {
		return plan.Value{}, c.putTextBack(ctx, old, why+", and marked that as invalid")
	}
	return plan.Value{}, c.putTextBack(ctx, old, why+", and made "+words.Name(c.Element.Value)+" of it")
}
