package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety/secret"
)

// doubleClickTime is the longest gap at which toolkits take two clicks for a double click.
const doubleClickTime = 500 * time.Millisecond

func cellText(e platform.Element) string {
	if scene.IsSheetCell(e) || e.Value != "" {
		return e.Value
	}
	return e.Name
}

func (c *setter) setCell(ctx context.Context) (plan.Value, error) {
	old := cellText(*c.Element)
	sheet := scene.IsSheetCell(*c.Element) && c.Element.State.Has(platform.Editable)
	switch {
	case old == c.text && !secret.Masked(old):
		return plan.Value{Now: old, Already: true}, nil
	case strings.ContainsAny(c.text, "\t\n"):
		return plan.Value{}, c.errCannot("takes one line without tabs. computer_type fills several cells")
	}
	edit := c.editTableCell
	if sheet {
		edit = c.editSheetCell
	}
	windows := c.view.Windows
	if err := edit(ctx); err != nil {
		return plan.Value{}, err
	}
	// A formula shows its result, and a number the cell's format.
	computed := strings.HasPrefix(c.text, "=") && sheet || strings.ContainsFunc(c.text, unicode.IsDigit)
	taken, err := c.await(ctx, func() (bool, error) {
		err := c.rereadCell(ctx)
		now := cellText(*c.Element)
		return now == c.text || computed && now != old && now != "", err
	})
	now := cellText(*c.Element)
	if objected := len(scene.MissingFrom(windows, c.view.Windows)) > 0; !taken && !objected && sheet && sameResult(c.text, now) {
		taken = true
	}
	v, err := c.result(now, taken, err)
	v.Rewritten = now != c.text
	return v, err
}

// rereadCell also finds a cell that a toolkit makes anew with its text, by its place.
func (c *setter) rereadCell(ctx context.Context) error {
	err := c.reread(ctx)
	if errors.Is(err, errWent) && c.view.IsOpen(c.Scene.Key()) {
		if s, readErr := c.view.Scene(ctx, c.Scene.Window.ID); readErr == nil {
			if e, ok := list.First(s.ChainAt(c.Point), scene.HasRole(platform.Cell)); ok {
				c.Scene, c.Element, err = s, &e, nil
			}
		}
	}
	return err
}

func (c *setter) editSheetCell(ctx context.Context) error {
	if _, _, err := c.press(ctx, c.Target, step.Click{}, true); err != nil {
		return err
	}
	if f, err := c.focus(ctx); err != nil || f.Ref != c.Element.Ref {
		return cmp.Or[error](err, refusal.New(refusal.Unavailable, "%s would not take the focus, so nothing was typed. Another cell may be being edited; press escape first", c.Target))
	}
	if c.text != "" {
		if err := c.fill(ctx, resolve.Target{Scene: c.Scene}, c.text, false); err != nil {
			return err
		}
	}
	// Delete empties the cell or, after text, drops the ending that the sheet suggests for it.
	if err := c.tap(ctx, c.Scene, platform.Chord{Key: platform.KeyDelete}, 1); err != nil || c.text == "" {
		return err
	}
	return c.enter(ctx)
}

func (c *setter) focus(ctx context.Context) (resolve.Focus, error) {
	s, err := c.view.Scene(ctx, c.Scene.Window.ID)
	if err != nil {
		return resolve.Focus{}, err
	}
	return c.resolver.Focus(ctx, s, nil)
}

// enter ends the editing of a cell or a colour.
func (c *setter) enter(ctx context.Context) error {
	c.hurried = false
	defer func() { c.hurried = true }()
	_, err := (&typist{r: c.runner, window: c.Scene.Key()}).key(ctx, platform.Chord{Key: platform.KeyEnter}, false)
	return err
}

// editTableCell types into a cell's editor.
func (c *setter) editTableCell(ctx context.Context) error {
	f, open, err := c.openEditor(ctx)
	if err != nil || !open {
		return cmp.Or[error](err, refusal.New(refusal.Disabled, "%s opened no editor, so it seems to be read-only. It was selected, but not changed", c.Target))
	}
	focus := resolve.Target{Scene: c.Scene}
	if scene.IsField(f.Element) || f.State.Has(platform.KeepsText) {
		err = c.fill(ctx, focus, c.text, true)
	} else {
		for _, chord := range append(slices.Clip(c.view.Shortcuts().SelectAll), platform.Chord{Key: platform.KeyBackspace}) {
			if err == nil {
				err = c.tap(ctx, c.Scene, chord, 1)
			}
		}
		if err == nil {
			err = c.fill(ctx, focus, c.text, false)
		}
	}
	if err == nil {
		err = c.enter(ctx)
	}
	if err != nil {
		c.backOut(ctx, c.Scene)
	}
	return err
}

// openEditor tries a click, F2 and another click, and gives the focus once one has opened a cell's
// editor. GTK and Qt list no editor: the first then has no focus, and the second repaints the cell.
func (c *setter) openEditor(ctx context.Context) (f resolve.Focus, open bool, err error) {
	cell, before := *c.Element, c.Scene
	c.hurried = false
	defer func() { c.hurried = true }()
	isOpen := func() bool {
		if err == nil {
			err = c.rereadCell(ctx)
		}
		if err == nil && c.scope.CurrentID() != before.Window.ID {
			err = refusal.New(refusal.Interrupted, "%s opened a window instead of an editor. Go on from what is there now", c.Target)
		}
		if err == nil {
			f, err = c.focus(ctx)
		}
		shows := scene.IsField(f.Element) && f.Bounds.Overlaps(cell.Bounds) && !before.Has(f.Ref)
		return shows || f.Ref == cell.Ref && f.State.Has(platform.KeepsText) || !f.Known() && !before.InPage(cell)
	}
	if _, _, err = c.press(ctx, c.Target, step.Click{}, true); isOpen() || err != nil {
		return f, true, err
	}
	o, err := c.pressKey(ctx, c.Scene, keyPress{chord: platform.Chord{Key: "f2"}, preparatory: true})
	if isOpen() || err != nil || f.Ref == cell.Ref && o.Repainted.Overlaps(cell.Bounds) && o.Repainted.Dy() < 2*cell.Bounds.Dy() {
		return f, true, err
	}
	// Outside a page, a double click would open the row.
	again := step.Click{Count: 2}
	if !before.InPage(cell) {
		again.Count, err = 1, wait.Sleep(ctx, doubleClickTime)
	}
	if err == nil {
		_, _, err = c.press(ctx, c.Target, again, true)
	}
	open = isOpen()
	return f, open, err
}

// sameResult reports whether a cell that shows the same as before may well have taken text.
func sameResult(text, shown string) bool {
	return strings.HasPrefix(text, "=") && shown != "" || sameMeasure(text, shown)
}
