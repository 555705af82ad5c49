package run

import (
	"cmp"
	"context"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
)

// apply has a native field take effect, where typing alone does not do that: a drop-down's field
// chooses when it is left, and one for a page number, a zoom or a font acts on Enter. Enter is sent
// only to a field that has shown that it needs one, by going back to its old text when it was left.
func (c *setter) apply(ctx context.Context, old string) error {
	if c.typing || c.Scene.InPage(*c.Element) || c.Scene.Browser || c.Element.State.Has(platform.Multiline|platform.Paragraph) || c.Element.Role == platform.Document {
		return nil
	}
	left, err := c.stepOut(ctx, old != "")
	if err != nil || !left {
		return err
	}
	now, err := c.content(ctx)
	if err != nil {
		return err
	}
	if now != old {
		// The keys that follow, such as an Enter, are still meant for this field.
		_, err = c.focusOn(ctx, c.Scene, *c.Element)
		return err
	}
	if err := c.fill(ctx, c.Target, c.text, true); err != nil {
		return err
	}
	if err := c.enter(ctx); err != nil || c.scope.CurrentID() != c.Scene.Window.ID {
		return err
	}
	// Text that the application does not accept stays until the field is left.
	_, err = c.stepOut(ctx, true)
	return err
}

// stepOut takes the focus off a drop-down's field, or off one that showed something in the bars round a document.
func (c *setter) stepOut(ctx context.Context, showed bool) (left bool, err error) {
	if err := c.reread(ctx); err != nil {
		return false, err
	}
	s, e := c.Scene, *c.Element
	if f, err := c.focus(ctx); err != nil || !holdsFocus(s, e, f) {
		return false, err
	}
	_, inBar := list.First(s.Ancestors(e), scene.HasRole(platform.Toolbar))
	document, beside := list.First(s.Elements, func(d platform.Element) bool { return d.Role == platform.Document && !s.Within(e, d.Ref) })
	showed = showed && s.Window.Kind != platform.DialogWindow
	if showed && beside {
		if _, err := c.focusOn(ctx, s, document); err != nil {
			return false, err
		}
		if f, err := c.focus(ctx); err != nil || !holdsFocus(s, e, f) {
			return true, cmp.Or(err, c.reread(ctx))
		}
	}
	if !s.InDropDown(e) && (!showed || !inBar && !beside) {
		return false, nil
	}
	if err := c.tap(ctx, s, platform.Chord{Key: platform.KeyTab}, 1); err != nil {
		return false, err
	}
	return true, c.reread(ctx)
}
