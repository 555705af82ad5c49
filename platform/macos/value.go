//go:build unix

package macos

import (
	"context"
	"fmt"
	"image"
	"math"
	"unicode/utf16"

	"deskhand/platform"
)

func (t tree) Range(ctx context.Context, w platform.Window, ref platform.Ref) (limits platform.Range, err error) {
	err = t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		r, err := f.read(nodes[0].element, "AXRole", "AXValue", "AXMinValue", "AXMaxValue")
		if err == nil && r["AXValue"].kind != numberValue {
			return fmt.Errorf("%w: the control does not tell its number", platform.ErrUnsupported)
		}
		limits = platform.Range{Now: r["AXValue"].number, Min: math.Inf(-1), Max: math.Inf(1)}
		// A page's number field with no limits gives 0 for both.
		if low, high := r["AXMinValue"], r["AXMaxValue"]; low.kind == numberValue && high.kind == numberValue && low.number < high.number {
			limits.Min, limits.Max = low.number, high.number
		}
		return err
	})
	return limits, err
}

func (t tree) SetNumber(ctx context.Context, w platform.Window, ref platform.Ref, number float64) error {
	return t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		return f.set(nodes[0].element, "AXValue", value{kind: numberValue, number: number})
	})
}

func (tree) Parts(context.Context, platform.Window, platform.Ref) ([]platform.Part, error) {
	return nil, fmt.Errorf("setting a date is %w on macOS. Click each part of it, and use computer_key", platform.ErrUnsupported)
}

// fieldText gives a field's text as macOS counts it. Other text is selected through markers that
// Apple does not document.
func (f found) fieldText(n node) ([]uint16, error) {
	if role := f.roleOf(n); role != platform.Text && role != platform.Terminal {
		return nil, fmt.Errorf("selecting text outside a field is %w on macOS. Drag over it", platform.ErrUnsupported)
	}
	return n.record["AXValue"].text, nil
}

func (t tree) Passage(ctx context.Context, w platform.Window, ref platform.Ref) (p platform.Passage, err error) {
	err = t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		units, err := f.fieldText(nodes[0])
		if err != nil {
			return err
		}
		p.Text = string(utf16.Decode(units))
		p.Runs = []platform.Run{{Span: platform.Span{End: len(p.Text)}, Ref: ref}}
		bytesIn := func(count int) int { return len(string(utf16.Decode(units[:min(max(count, 0), len(units))]))) }
		r, err := f.read(nodes[0].element, "AXRole", "AXSelectedTextRange")
		if selected := r["AXSelectedTextRange"]; selected.kind == rangeValue {
			p.Selection = &platform.Span{Start: bytesIn(selected.span.Location), End: bytesIn(selected.span.Location + selected.span.Length)}
		}
		return err
	})
	return p, err
}

func (t tree) Select(ctx context.Context, w platform.Window, ref platform.Ref, s platform.Span) error {
	return t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		units, err := f.fieldText(nodes[0])
		if err != nil {
			return err
		}
		text := string(utf16.Decode(units))
		if s.End > len(text) {
			return fmt.Errorf("%w: the text has changed", platform.ErrGone)
		}
		start, length := len(textOf(text[:s.Start]).text), len(textOf(text[s.Start:s.End]).text)
		// A field has a selection only while it has the focus.
		if err := f.set(nodes[0].element, "AXFocused", flag(true)); fatal(err) {
			return err
		}
		return f.set(nodes[0].element, "AXSelectedTextRange", value{kind: rangeValue, span: cfRange{start, length}})
	})
}

func (tree) SpanBounds(context.Context, platform.Window, platform.Ref, platform.Span) (image.Rectangle, error) {
	return image.Rectangle{}, fmt.Errorf("the place of a word is %w on macOS. Use computer_select", platform.ErrUnsupported)
}
