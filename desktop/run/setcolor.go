package run

import (
	"cmp"
	"context"
	"image/color"
	"regexp"
	"strconv"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/value"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// No toolkit lets a colour be set from outside, so it is entered in the picker that its button opens.

var (
	namesColor = regexp.MustCompile(`(?i)colou?r|颜色`)
	hexField   = regexp.MustCompile(`(?i)\bhex|html|colou?r name`)
	// ownColor is the button that leads from a palette to the fields.
	ownColor = regexp.MustCompile(`(?i)^custom|^自定义`)
	accepts  = regexp.MustCompile(`(?i)^(ok|select|确定|选择)\b`)
	channels = [...]*regexp.Regexp{regexp.MustCompile(`(?i)^red|^红`), regexp.MustCompile(`(?i)^green|^绿`), regexp.MustCompile(`(?i)^blue|^蓝`)}
)

// picker is what a colour button has opened: a dialog, or a pop-up in its own window.
type picker struct {
	*scene.Scene
	own []platform.Element
}

func (p picker) find(is func(platform.Element) bool, name *regexp.Regexp) (platform.Element, bool) {
	return list.First(p.own, func(e platform.Element) bool { return is(e) && name.MatchString(e.Name) })
}

// toFields gives the button that leads from a palette to the fields. GTK 4 names only its caption.
func (p picker) toFields() (platform.Element, bool) {
	if e, ok := p.find(scene.HasRole(platform.Button, platform.Toggle), ownColor); ok {
		return e, true
	}
	if caption, ok := p.find(scene.HasRole(platform.Label), ownColor); ok {
		return p.ControlAfter(caption.Bounds)
	}
	return platform.Element{}, false
}

// entries gives the fields that take a colour, each with its text, or nothing if none shows.
func (p picker) entries(c color.RGBA) (fields []platform.Element, texts []string) {
	if e, ok := list.First(p.own, func(e platform.Element) bool {
		return scene.IsField(e) && (hexField.MatchString(e.Name) || strings.HasPrefix(e.Value, "#"))
	}); ok {
		if e.Value != "" && e.Value[0] != '#' && len(e.Value) == len("rrggbb") {
			return []platform.Element{e}, []string{value.Hex(c)[1:]}
		}
		return []platform.Element{e}, []string{value.Hex(c)}
	}
	for i, level := range []uint8{c.R, c.G, c.B} {
		e, ok := p.find(scene.IsField, channels[i])
		if !ok {
			return nil, nil
		}
		fields, texts = append(fields, e), append(texts, strconv.Itoa(int(level)))
	}
	return fields, texts
}

func (c *setter) setColor(ctx context.Context) (plan.Value, error) {
	want, err := value.Color(c.text)
	if err != nil {
		return plan.Value{}, c.errCannot(err)
	}
	old, before := c.Element.Value, c.Scene
	if old == value.Hex(want) {
		return plan.Value{Now: old, Already: true}, nil
	}
	if err := c.click(ctx, c.Target); err != nil {
		return plan.Value{}, err
	}
	p, err := c.fillPicker(ctx, before, want)
	if err != nil {
		if len(p.own) > 0 {
			c.backOut(ctx, p.Scene)
		}
		return plan.Value{}, err
	}
	if old == "" && !c.Element.State.Has(platform.Swatch) {
		return plan.Value{Now: value.Hex(want)}, nil // the picker's field was read back, and the button shows nothing more
	}
	taken, err := c.becomes(ctx, func(e platform.Element) bool { return e.Value == value.Hex(want) || e.Value == "" && old == "" })
	if taken {
		return plan.Value{Now: value.Hex(want)}, nil
	}
	return c.result(c.Element.Value, false, err)
}

// fillPicker enters a colour and accepts it. After an error, it gives the picker if that is open.
func (c *setter) fillPicker(ctx context.Context, before *scene.Scene, want color.RGBA) (p picker, err error) {
	look := func() (err error) {
		s, err := c.view.Scene(ctx, c.scope.CurrentID())
		if err == nil {
			p = picker{s, list.Filter(s.Elements, func(e platform.Element) bool { return !before.Has(e.Ref) })}
		}
		return err
	}
	reach := func(e platform.Element) (resolve.Target, error) {
		return c.resolver.Reach(ctx, p.Scene, e, resolve.Approach{})
	}
	press := func(e platform.Element) error {
		t, err := reach(e)
		if err != nil {
			return err
		}
		return c.click(ctx, t)
	}
	var fields []platform.Element
	var texts []string
	pressed := false
	ready, err := c.await(ctx, func() (bool, error) {
		if err := look(); err != nil {
			return false, err
		}
		if fields, texts = p.entries(want); fields != nil {
			return true, nil
		}
		if e, ok := p.toFields(); ok && !pressed {
			pressed = true
			err := cmp.Or(press(e), look())
			fields, texts = p.entries(want)
			return fields != nil, err
		}
		return false, nil
	})
	if err == nil && !ready {
		err = refusal.New(refusal.Unavailable, "%s opened no picker with fields for a colour, so nothing was changed. Click it, and choose there", c.Target)
	}
	for i := 0; err == nil && i < len(fields); i++ {
		var t resolve.Target
		if t, err = reach(fields[i]); err == nil && fields[i].Value != texts[i] {
			if err = c.fill(ctx, t, texts[i], true); err == nil {
				err = look()
			}
		}
	}
	if err != nil {
		return p, err
	}
	button, inDialog := p.find(scene.HasRole(platform.Button), accepts)
	if !inDialog {
		return p, c.tap(ctx, p.Scene, platform.Chord{Key: platform.KeyEnter}, 1)
	}
	// The field's text counts once it is left, which not every button does to it.
	if err = c.tap(ctx, p.Scene, platform.Chord{Key: platform.KeyTab}, 1); err == nil {
		if err = look(); err == nil {
			button, _ = p.Element(button.Ref)
			err = press(button)
		}
	}
	return p, err
}
