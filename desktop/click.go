package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Click presses a mouse button on a target.
type Click struct {
	Target
	Button     platform.MouseButton
	Count      int
	Modifiers  platform.Modifiers
	Background bool
}

// Check implements Step.
func (c Click) Check() error { return c.require() }

func (c Click) do(ctx context.Context, r *run) (string, error) {
	sp, err := r.locate(ctx, c.Target, approach{background: c.Background}, isOperable)
	if err != nil {
		return "", err
	}
	words, err := r.click(ctx, sp, c, false)
	if err != nil {
		return "", err
	}
	note := fmt.Sprintf("%sclicked %s in %s", c.manner(), words, appName(sp.window))
	inPopup := func(p platform.Popup) bool { return sp.point.In(p.Bounds) }
	if slices.ContainsFunc(filter(sp.Elements, sp.inPopup), isMenuPart) && !slices.ContainsFunc(sp.window.Popups, inPopup) && (sp.element == nil || !isMenuPart(*sp.element)) {
		note += " (a menu was open, so the click may only have closed it)"
	}
	return note, nil
}

// manner gives what sets a click apart, such as "ctrl+right-double-".
func (c Click) manner() string {
	var words string
	if c.Modifiers != 0 {
		words = platform.Chord{Modifiers: c.Modifiers}.String() + "+"
	}
	words += [...]string{platform.LeftButton: "", platform.MiddleButton: "middle-", platform.RightButton: "right-"}[c.Button]
	return words + [...]string{"", "", "double-", "triple-"}[min(c.Count, 3)]
}

// click aims at a spot, finds what is really there and presses it. It gives that thing's name.
func (r *run) click(ctx context.Context, sp spot, c Click, leadsUp bool) (string, error) {
	how := approach{background: c.Background}
	left, err := r.aim(ctx, sp, how)
	if err != nil {
		return "", err
	}
	h, err := r.hitAt(ctx, sp)
	if err != nil {
		return "", err
	}
	if err := r.checkHit(sp, h); err != nil {
		return "", err
	}
	st := stroke{how: how, leadsUp: leadsUp, lit: sp.litBy(left, sp.point), action: r.clickAction(sp, c, h)}
	words, area := sp.words, image.Rectangle{Min: sp.point, Max: sp.point}.Inset(-pointSize)
	pressed, found := h.operable()
	if found {
		area = pressed.Bounds
		st.opensWindow = acts(pressed) && c.Button == platform.LeftButton && promisesDialog(pressed.Name)
		if sp.element == nil {
			words += " on " + r.mention(sp.scene, pressed)
		}
	}
	st.action.Picture = r.pictureOf(ctx, sp.scene, area)
	st.send = func(ctx context.Context, h hands) error {
		if h.cursor != nil {
			h.cursor.Pulse()
		}
		if c.Background && found && c.manner() == "" && !isField(pressed) {
			if err := h.tree.Press(ctx, sp.window, pressed.Ref); !errors.Is(err, platform.ErrUnsupported) {
				return err
			}
		}
		return h.click(ctx, sp, c, func() error { return r.checkUnchanged(ctx, sp, pressed, c.Background) })
	}
	return words, r.perform(ctx, sp.scene, st)
}

// checkUnchanged comes between the clicks of a double click. A button or link acts on the first,
// and may leave something that nobody has judged under the second, such as "Really delete".
func (r *run) checkUnchanged(ctx context.Context, sp spot, pressed platform.Element, background bool) error {
	if !hasRole(platform.Button, platform.Link)(pressed) {
		return nil
	}
	if err := cmp.Or(r.sync(ctx, sp.window), sleep(ctx, sp.Lag)); err != nil {
		return err
	}
	h, err := r.hitAt(ctx, sp)
	// The wait has given a new dialog the time to come up under the pointer.
	front, _ := r.windowAt(ctx, sp.window, sp.point)
	uncovered := front == sp.window.ID || background
	if now, _ := h.operable(); err == nil && uncovered && now.Ref == pressed.Ref && now.Name == pressed.Name {
		return nil
	}
	return refusal.New(refusal.StaleElement, "%s changed at the first click, so no second was sent. Go on from what is there now", sp.words)
}

func (r *run) clickAction(sp spot, c Click, h hit) safety.Action {
	action := safety.Action{Verb: safety.Click, Controls: h.controls, Unverified: h.blind, Detail: strings.TrimRight(c.manner(), "-+")}
	if h.blind {
		action.Detail = strings.TrimSpace(action.Detail + " at " + at(sp.point))
	}
	if e, _ := h.operable(); isMenuPart(e) {
		action.Controls = append(action.Controls, r.underMenu(sp.scene)...)
	}
	return action
}

// promisesDialog goes by the convention that such a command's name ends in an ellipsis.
func promisesDialog(name string) bool {
	return strings.HasSuffix(name, "...") || strings.HasSuffix(name, "…")
}

// litBy gives the controls that light up or fade as the pointer and the focus move between
// points. Any button may still be fading from an earlier action.
func (s *scene) litBy(points ...image.Point) []image.Rectangle {
	var lit []image.Rectangle
	for _, e := range s.Elements {
		pointedAt := slices.ContainsFunc(points, func(p image.Point) bool { return p.In(e.Bounds) })
		if hasRole(platform.Button, platform.Toggle)(e) || isControl(e) && !isField(e) && (pointedAt || e.State.Has(platform.Focused)) {
			lit = append(lit, e.Bounds.Inset(-3)) // with its shadow
		}
	}
	return lit
}

// click presses the button, and asks mayRepeat before each press but the first.
func (h hands) click(ctx context.Context, sp spot, c Click, mayRepeat func() error) error {
	hold := func(down bool) error {
		if c.Modifiers == 0 {
			return nil
		}
		return within(ctx, func(ctx context.Context) error { return h.input.Hold(ctx, c.Modifiers, down) })
	}
	if err := hold(true); err != nil {
		return err
	}
	for n := 1; n <= max(c.Count, 1); n++ {
		if n > 1 {
			if err := mayRepeat(); err != nil {
				return err
			}
		}
		if err := within(ctx, func(ctx context.Context) error { return h.input.Click(ctx, sp.window, sp.point, c.Button, n) }); err != nil {
			return err
		}
	}
	return hold(false)
}
