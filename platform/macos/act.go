//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"deskhand/platform"
)

func (t tree) Focus(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withLineage(ctx, w, ref, func(f found, nodes []node) error { return f.set(nodes[0].element, "AXFocused", flag(true)) })
}

func (t tree) Press(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		err := f.perform(nodes[0].element, "AXPress", "AXPick")
		// What a click does to a row, or to a cell in one, is to select the row.
		for _, n := range nodes[:min(2, len(nodes))] {
			if errors.Is(err, platform.ErrUnsupported) && n.role() == "AXRow" {
				return f.set(n.element, "AXSelected", flag(true))
			}
		}
		return err
	})
}

func (t tree) Insert(ctx context.Context, w platform.Window, ref platform.Ref, text string, replace bool) error {
	return t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		field := nodes[0]
		if inPage(nodes) {
			return fmt.Errorf("%w: a page's scripts may not notice text that is set", platform.ErrUnsupported)
		}
		var err error
		if replace {
			err = f.set(field.element, "AXSelectedTextRange", value{kind: rangeValue, span: cfRange{Length: len(field.record["AXValue"].text)}})
		}
		// This goes the way of typing, with undo and the document's edited mark.
		if err == nil {
			err = f.set(field.element, "AXSelectedText", textOf(text))
		}
		// A field has a selection only while it has the focus.
		if errors.Is(err, platform.ErrUnsupported) && (replace || field.text("AXValue") == "") {
			return f.set(field.element, "AXValue", textOf(text))
		}
		return err
	})
}

func (t tree) Reveal(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		err := f.perform(nodes[0].element, "AXScrollToVisible")
		i := slices.IndexFunc(nodes, func(n node) bool { return n.role() == "AXScrollArea" })
		if !errors.Is(err, platform.ErrUnsupported) || i < 1 {
			return err
		}
		// AppKit's own views mostly lack the action, but their scroll bars can be set.
		target, content, view := f.sp.pixels(nodes[0].frame()), f.sp.pixels(nodes[i-1].frame()), f.sp.pixels(nodes[i].frame())
		bars, readErr := f.read(nodes[i].element, "AXVerticalScrollBar", "AXHorizontalScrollBar")
		if readErr != nil || target.Empty() {
			return errors.Join(err, readErr)
		}
		offset, slack := centre(target).Sub(content.Min).Sub(view.Size().Div(2)), content.Size().Sub(view.Size())
		scroll := func(bar string, offset, slack int) {
			if e := bars.element(bar); e != 0 && slack > 0 && !fatal(err) {
				err = f.set(e, "AXValue", value{kind: numberValue, number: min(max(float64(offset)/float64(slack), 0), 1)})
			}
		}
		scroll("AXVerticalScrollBar", offset.Y, slack.Y)
		if target.Min.X >= view.Max.X || target.Max.X <= view.Min.X {
			scroll("AXHorizontalScrollBar", offset.X, slack.X)
		}
		return err
	})
}
