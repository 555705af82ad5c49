package windows

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// maxPassage is some 300 pages, in UTF-16 units. Finding a place in a text fetches it several times.
const maxPassage = 1 << 20

var errNoPassage = fmt.Errorf("selecting by words is %w by this element, which does not publish its text; use computer_double_click or computer_drag", platform.ErrUnsupported)

// selectable is text that has a selection. Its spans count bytes of the text as the application has
// it, with its own line ends.
type selectable interface {
	// content gives a nil selection where there is none, or it cannot be placed.
	content() (text string, selection *platform.Span, err error)
	selectSpan(text string, s platform.Span) error
	// spanBounds is on the screen.
	spanBounds(text string, s platform.Span) (image.Rectangle, error)
}

// selectableOf gives nil for a node that has no such text.
func selectableOf(n node) selectable {
	if n.facts().Role == platform.Password {
		return nil
	}
	if u, ok := n.(*uiaNode); ok {
		if u.is(win32.UIA_IsTextPatternAvailablePropertyId) {
			return textPattern{u.element}
		}
		n = u.source.control(u.described.window)
	}
	if c, ok := n.(interface{ selectable() selectable }); ok {
		return c.selectable()
	}
	return nil
}

// passage is an element's text at one moment.
type passage struct {
	selectable
	text      string
	selection *platform.Span
}

func withPassage[T any](ctx context.Context, t *tree, w platform.Window, ref platform.Ref, f func(context.Context, site, passage) (T, error)) (T, error) {
	return inside(ctx, t, w, textLimit, func(ctx context.Context, s site) (none T, err error) {
		p, err := t.recall(ref)
		if err != nil {
			return none, err
		}
		read := passage{selectable: selectableOf(p.node)}
		if read.selectable == nil {
			return none, errNoPassage
		}
		if read.text, read.selection, err = read.content(); err != nil {
			return none, err
		}
		return f(ctx, s, read)
	})
}

// native converts a span of the text with plain line ends to one of the application's own.
func (p passage) native(s platform.Span) (platform.Span, error) {
	if s.Start < 0 || s.Start > s.End || s.End > len(unixLines(p.text)) {
		return s, errElementGone
	}
	place := func(plain int) (at int) {
		for range plain {
			if strings.HasPrefix(p.text[at:], "\r\n") {
				at++
			}
			at++
		}
		return at
	}
	return platform.Span{Start: place(s.Start), End: place(s.End)}, nil
}

// Passage implements platform.Tree.
func (t *tree) Passage(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Passage, error) {
	return withPassage(ctx, t, w, ref, func(_ context.Context, _ site, p passage) (platform.Passage, error) {
		plain := platform.Passage{Text: unixLines(p.text)}
		plain.Runs = []platform.Run{{Span: platform.Span{End: len(plain.Text)}, Ref: ref}}
		if s := p.selection; s != nil {
			plain.Selection = &platform.Span{Start: len(unixLines(p.text[:s.Start])), End: len(unixLines(p.text[:s.End]))}
		}
		if utf16Length(p.text) >= maxPassage {
			plain.Incomplete = "only the start of so long a text is searched"
		}
		return plain, nil
	})
}

// SpanBounds implements platform.Tree.
func (t *tree) SpanBounds(ctx context.Context, w platform.Window, ref platform.Ref, span platform.Span) (image.Rectangle, error) {
	return withPassage(ctx, t, w, ref, func(_ context.Context, s site, p passage) (image.Rectangle, error) {
		span, err := p.native(span)
		if err != nil {
			return image.Rectangle{}, err
		}
		box, err := p.spanBounds(p.text, span)
		if box.Empty() { // it is scrolled away, and Windows does not say where to
			return box.Add(s.view.Min.Sub(s.origin).Sub(image.Pt(1, 1))), err
		}
		return box.Sub(s.origin), err
	})
}

// Select implements platform.Tree.
func (t *tree) Select(ctx context.Context, w platform.Window, ref platform.Ref, span platform.Span) error {
	_, err := withPassage(ctx, t, w, ref, func(ctx context.Context, _ site, p passage) (none struct{}, err error) {
		if span, err = p.native(span); err != nil {
			return none, err
		}
		if ctx.Err() != nil { // the caller has been told that nothing happened
			return none, context.Cause(ctx)
		}
		return none, p.selectSpan(p.text, span)
	})
	return err
}

func utf16Length(text string) (units int) {
	for _, r := range text {
		if units++; r > 0xFFFF {
			units++
		}
	}
	return units
}

// textPattern is UI Automation's text, whose ranges have no offsets. A range's place is the length of the text before it.
type textPattern struct{ element win32.Element }

const rangeStart, rangeEnd = win32.TextPatternRangeEndpoint_Start, win32.TextPatternRangeEndpoint_End

// before gives the range from the start of whole to one end of r.
func before(whole, r win32.TextRange, endpoint uintptr) (win32.TextRange, error) {
	head, err := whole.Clone()
	if err != nil {
		return nil, err
	}
	return head, head.MoveTo(rangeEnd, r, endpoint)
}

func (t textPattern) content() (string, *platform.Span, error) {
	whole, err := t.element.DocumentRange()
	if err != nil {
		return "", nil, err
	}
	text, err := whole.Text(maxPassage)
	if err != nil {
		return "", nil, err
	}
	ranges, err := t.element.Selection()
	if err = translate(err); errors.Is(err, platform.ErrUnsupported) || err == nil && len(ranges) != 1 {
		return text, nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	var places [2]int
	for i, endpoint := range []uintptr{rangeStart, rangeEnd} {
		head, err := before(whole, ranges[0], endpoint)
		if err != nil {
			return "", nil, err
		}
		start, err := head.Text(maxPassage)
		if err != nil || !strings.HasPrefix(text, start) {
			return text, nil, err
		}
		places[i] = len(start)
	}
	return text, &platform.Span{Start: min(places[0], places[1]), End: places[1]}, nil
}

// rangeOver gives the range from the start of whole that holds prefix. A "character" is a UTF-16 unit to one
// application, and a whole emoji or a CR LF to another, so the count is searched for.
func rangeOver(whole win32.TextRange, prefix string) (win32.TextRange, error) {
	best, low, high := whole, 0, 2*len(prefix)
	for count := utf8.RuneCountInString(prefix); low <= high; count = (low + high) / 2 {
		head, err := before(whole, whole, rangeStart)
		if err == nil {
			err = head.MoveEnd(count)
		}
		if err != nil {
			return nil, err
		}
		switch text, err := head.Text(maxPassage); {
		case err != nil || text == prefix:
			return head, err
		case utf16Length(text) < utf16Length(prefix):
			low = count + 1
		default:
			best, high = head, count-1
		}
	}
	return best, nil // the caller reads back what it got
}

func (t textPattern) locate(text string, s platform.Span) (win32.TextRange, error) {
	whole, err := t.element.DocumentRange()
	if err != nil {
		return nil, err
	}
	head, err := rangeOver(whole, text[:s.Start])
	if err != nil {
		return nil, err
	}
	r, err := rangeOver(whole, text[:s.End])
	if err != nil {
		return nil, err
	}
	return r, r.MoveTo(rangeStart, head, rangeEnd)
}

func (t textPattern) selectSpan(text string, s platform.Span) error {
	r, err := t.locate(text, s)
	if err != nil {
		return err
	}
	_ = r.ScrollIntoView() // text that does not scroll may decline
	return r.Select()
}

func (t textPattern) spanBounds(text string, s platform.Span) (image.Rectangle, error) {
	r, err := t.locate(text, s)
	if err != nil {
		return image.Rectangle{}, err
	}
	lines, err := r.Rectangles()
	return boxOf(lines[:min(len(lines), 4)]), err
}
