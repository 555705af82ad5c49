package run

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/value"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety/secret"
)

// fill types text in place of what a field holds. A target without an element means the focus.
func (c *setter) fill(ctx context.Context, t resolve.Target, text string, replace bool) error {
	if strings.ContainsAny(text, "\t\n") && (t.Element == nil || !t.Element.State.Has(platform.Multiline) && t.Element.Role != platform.Document) {
		return c.errCannot("takes one line without tabs")
	}
	if t.Element != nil && t.Element.Role == platform.Spinner && value.IsDate(text) {
		return c.fillWhole(ctx, text)
	}
	s := step.Type{Text: text, Replace: replace}
	if t.Element != nil {
		s.Element = t.Named.Number
	}
	c.record.Delivered = 0
	_, err := c.typeInto(ctx, t, s, true)
	return err
}

// fillWhole gives a spin button a date at once, since it would correct each part as it is typed.
func (c *setter) fillWhole(ctx context.Context, text string) error {
	if _, err := c.focusOn(ctx, c.Scene, *c.Element); err != nil {
		return err
	}
	f, err := c.focus(ctx)
	if err != nil || f.Ref != c.Element.Ref {
		return cmp.Or[error](err, refusal.New(refusal.Unavailable, "%s would not take the focus, so nothing was typed", c.Target))
	}
	p, err := c.resolver.Text(ctx, c.Scene, f, text, true, resolve.Approach{})
	if err == nil {
		p.Input.Text.Whole, p.Expect.Text = true, nil
		_, err = c.execute(ctx, p)
	}
	return err
}

func (c *setter) content(ctx context.Context) (string, error) {
	text, err := c.view.Text(ctx, c.Scene.Window, c.Element.Ref, session.MaxText)
	if errors.Is(err, platform.ErrGone) {
		err = errWent
	}
	if c.Element.Role == platform.Combobox || !c.Element.State.Has(platform.Multiline) {
		text = strings.TrimSuffix(text, "\n")
	}
	return scene.EvenOut(text), err
}

func (c *setter) setText(ctx context.Context) (plan.Value, error) {
	if c.Element.Role == platform.Password {
		return plan.Value{Unreadable: true}, c.fill(ctx, c.Target, c.text, true)
	}
	old, err := c.content(ctx)
	if err != nil || old == c.text && !secret.Masked(old) {
		return plan.Value{Now: old, Already: true}, err
	}
	before := c.Scene
	if err = c.fill(ctx, c.Target, c.text, true); refusal.Is(err, refusal.TextMismatch) && !secret.Masked(old) && c.reread(ctx) == nil {
		made, _ := c.content(ctx)
		return plan.Value{}, c.putTextBack(ctx, old, "makes "+words.Quote(made, words.MaxProse)+" of that")
	}
	if err == nil && c.Scene.InDropDown(*c.Element) {
		err = c.pickSuggestion(ctx, before)
	}
	if err == nil {
		err = c.leave(ctx)
	}
	if err == nil {
		err = c.apply(ctx, old)
	}
	now := ""
	if err == nil {
		if err = c.reread(ctx); err == nil {
			now, err = c.content(ctx)
		}
	}
	switch same, other := value.Compare(c.text, now); {
	case err == nil && now == old && !same:
		return c.result(now, false, nil)
	case err == nil && other && !secret.Masked(old):
		return plan.Value{}, c.putTextBack(ctx, old, "makes "+words.Quote(now, words.MaxProse)+" of that")
	}
	v, err := c.result(now, true, err)
	v.Rewritten = strings.TrimSuffix(now, "\n") != strings.TrimSuffix(c.text, "\n")
	return v, err
}

// putTextBack undoes typing that a field did not take.
func (c *setter) putTextBack(ctx context.Context, old, why string) error {
	err := c.fill(ctx, c.Target, old, true)
	if refusal.Is(err, refusal.TextMismatch) {
		err = nil
	}
	if err == nil {
		err = c.commit(ctx)
	}
	restored := false
	if err == nil {
		restored, err = c.becomes(ctx, func(e platform.Element) bool {
			return strings.HasPrefix(old, scene.EvenOut(e.Value)) && (e.Value != "" || old == "")
		})
	}
	return c.errPutBack(why, restored, err)
}

// commit has a field's application take in what was typed, without the Enter that would submit a form.
func (c *setter) commit(ctx context.Context) error {
	if c.spins && !c.Scene.InPage(*c.Element) {
		return c.tap(ctx, c.Scene, platform.Chord{Key: platform.KeyTab}, 1)
	}
	return c.leave(ctx)
}

// pickSuggestion clicks the entry that typing has brought up under the same name, since such a
// drop-down may hold nothing until one is picked.
func (c *setter) pickSuggestion(ctx context.Context, before *scene.Scene) error {
	if err := c.reread(ctx); err != nil {
		return err
	}
	offered := scene.Exactly(list.Filter(c.Scene.Listed, func(e platform.Element) bool {
		return scene.HasRole(platform.Item, platform.MenuItem)(e) && !before.Has(e.Ref)
	}), c.text)
	if len(offered) == 0 {
		return nil
	}
	t, err := c.resolver.Reach(ctx, c.Scene, offered[0], resolve.Approach{})
	if err != nil {
		return err
	}
	return c.click(ctx, t)
}
