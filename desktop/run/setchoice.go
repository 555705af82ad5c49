package run

import (
	"context"
	"slices"
	"strconv"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/desktop/value"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// click presses the control, and waits as long for its effect as any click does.
func (c *setter) click(ctx context.Context, t resolve.Target) error {
	defer c.hurry()()
	c.hurried = false
	_, _, err := c.press(ctx, t, step.Click{}, false)
	return err
}

// isTick reports whether a table's cell is a check box, and text a state for it.
func isTick(cell platform.Element, text string) bool {
	_, err := value.Bool(text)
	return err == nil && !scene.IsSheetCell(cell) && (cell.State.Has(platform.Checked) || cell.Name+cell.Value == "" && len(text) > 1)
}

func (c *setter) setChecked(ctx context.Context) (plan.Value, error) {
	want, err := value.Bool(c.text)
	if err != nil {
		if c.Element.Role == platform.Radio {
			return c.setOption(ctx)
		}
		return plan.Value{}, c.errCannot(err)
	}
	is := func(e platform.Element) bool {
		return e.State.Has(platform.Checked) == want && !e.State.Has(platform.Mixed)
	}
	if is(*c.Element) {
		return plan.Value{Now: strconv.FormatBool(want), Already: true}, nil
	}
	if c.Element.Role == platform.Radio && !want {
		return plan.Value{}, c.errCannot("goes off only when another of its group is set to true")
	}
	// A box of three states may have to pass through the third.
	for range 2 {
		const states = platform.Checked | platform.Mixed
		was, changed := c.Element.State&states, false
		if err = c.click(ctx, c.Target); err == nil {
			changed, err = c.becomes(ctx, func(e platform.Element) bool { return e.State&states != was })
		}
		if err != nil || !changed || is(*c.Element) {
			break
		}
	}
	return c.result(strconv.FormatBool(c.Element.State.Has(platform.Checked)), is(*c.Element), err)
}

// choose picks the one of some options that the value names.
func (c *setter) choose(options []platform.Element) (platform.Element, error) {
	found := scene.Exactly(options, c.text)
	if len(found) == 0 && c.text != "" {
		found = scene.Partly(options, c.text)
	}
	enabled := func(e platform.Element) bool { return !e.State.Has(platform.Disabled) }
	found = scene.Narrow(found, func(e platform.Element) bool { return e.Name == c.text }, enabled)
	switch {
	case len(found) == 0:
		return platform.Element{}, c.errCannot("takes one of " + words.Choices(list.Filter(options, enabled)))
	case len(scene.Exactly(found, found[0].Name)) < len(found):
		return platform.Element{}, refusal.New(refusal.Ambiguous, "%s has several choices with %s. Nothing was changed. Give one of %s", c.Target, words.Name(c.text), words.Choices(found))
	case !enabled(found[0]):
		return platform.Element{}, refusal.New(refusal.Disabled, "the choice %s is disabled, so nothing was changed. Give one of %s", words.Name(found[0].Name), words.Choices(list.Filter(options, enabled)))
	}
	return found[0], nil
}

// setOption sets a group of radio buttons, or a list, to one of its options.
func (c *setter) setOption(ctx context.Context) (plan.Value, error) {
	var options []platform.Element
	group := c.Element.Ref
	if !slices.ContainsFunc(c.Scene.Elements, func(e platform.Element) bool { return e.Parent == group }) && c.Element.Role != platform.List {
		group = c.Element.Parent
	}
	if c.Element.Role == platform.List {
		all, err := c.view.Choices(ctx, c.Scene.Window, group)
		if options = all.Elements; err != nil {
			return plan.Value{}, err
		}
	} else if !scene.IsOperable(*c.Element) || c.Element.Role == platform.Radio {
		options = list.Filter(c.Scene.Elements, func(e platform.Element) bool {
			return e.Role == platform.Radio && (e.Parent == group || c.Scene.Within(e, group))
		})
		// With no group of its own, a caption could be that of any radio button in the window.
		if holder, ok := c.Scene.Element(group); !ok || scene.IsPane(holder) {
			options = nil
		}
	}
	if len(options) == 0 {
		return plan.Value{}, c.errCannot("holds no value that can be set. Name a control, or use computer_click")
	}
	option, err := c.choose(options)
	if err != nil {
		return plan.Value{}, err
	}
	is := func(e platform.Element) bool { return e.State.Has(platform.Checked | platform.Selected) }
	if is(option) {
		return plan.Value{Now: option.Name, Already: true}, nil
	}
	inner := *c
	if inner.Target, err = c.resolver.Reach(ctx, c.Scene, option, resolve.Approach{}); err == nil {
		err = c.click(ctx, inner.Target)
	}
	taken := false
	if err == nil {
		taken, err = inner.becomes(ctx, is)
	}
	if !taken {
		option.Name = "another choice"
	}
	return c.result(option.Name, taken, err)
}

func (c *setter) setChoice(ctx context.Context) (plan.Value, error) {
	if scene.IsField(*c.Element) {
		return c.setText(ctx)
	}
	name := c.text
	all, err := c.view.Choices(ctx, c.Scene.Window, c.Element.Ref)
	if err == nil && all.Incomplete == "" && len(all.Elements) > 0 {
		option, err := c.choose(all.Elements)
		if name = option.Name; err != nil {
			return plan.Value{}, err
		}
	}
	if scene.Plain(c.Element.Value) == scene.Plain(name) && (c.Element.Value == name || len(all.Elements) == 0) {
		return plan.Value{Now: c.Element.Value, Already: true}, nil
	}
	c.hurried = false
	sent, from, path := c.record.Sent, c.Target, []string{name}
	// A click would close a page's own list if that is open.
	if option, ok := list.First(all.Elements, func(e platform.Element) bool { return e.Name == name && c.Scene.Has(e.Ref) }); ok && c.Element.State.Has(platform.Expanded) {
		option, _ = c.Scene.Element(option.Ref)
		if from, err = c.resolver.Reach(ctx, c.Scene, option, resolve.Approach{}); err != nil {
			return plan.Value{}, err
		}
		path = nil
	}
	chosen, err := c.followPath(ctx, from, path)
	if err != nil {
		// A page's own list is no pop-up, so it is still open.
		if c.record.Sent > sent && c.reread(ctx) == nil && c.Element.State.Has(platform.Expanded) {
			c.backOut(ctx, c.Scene)
		}
		return plan.Value{}, err
	}
	name = chosen.Targets[len(chosen.Targets)-1].Name
	taken, err := c.becomes(ctx, func(e platform.Element) bool {
		return scene.Plain(e.Value) == scene.Plain(name) || e.Value == "" && scene.Mentions(e, name)
	})
	if taken {
		return plan.Value{Now: name}, nil
	}
	return c.result(c.Element.Value, false, err)
}
