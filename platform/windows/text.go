package windows

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"deskhand/platform/transcript"

	"deskhand/platform"
)

func (t *tree) Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return inside(ctx, t, w, textLimit, func(ctx context.Context, s site) (string, error) {
		var roots []*placed
		var err error
		if ref == "" {
			_, roots, err = t.open(s)
		} else {
			roots = make([]*placed, 1)
			roots[0], err = t.recall(ref)
		}
		if err != nil {
			return "", err
		}
		x := textReader{out: transcript.New(limit)}
		err = cmp.Or(t.walk(ctx, roots, x.visit), x.err)
		if errors.Is(err, errTooLarge) {
			x.out.MarkCut(err.Error())
			err = nil
		}
		return x.out.String(), err
	})
}

// textReader writes nodes out: a line each, but for the cells of one row.
type textReader struct {
	out  *transcript.Writer
	last *placed
	err  error
}

func (x *textReader) visit(p *placed) (descend bool) {
	if p.Role == platform.Password || x.out.Room() == 0 || x.err != nil {
		return false
	}
	if p.Role != platform.Table && p.Role != platform.Cell {
		// Counts here are of UTF-16 units, and of two for a line's end.
		text, err := p.node.text(2 * x.out.Room())
		if err = translate(err); !errors.Is(err, platform.ErrUnsupported) {
			x.err = err
			x.write(p, unixLines(text))
			return false
		}
	}
	switch p.Role {
	case platform.Cell, platform.Header:
		x.write(p, strings.Join(strings.Fields(cmp.Or(p.Value, cellText(p))), " "))
		return false
	case platform.Group, platform.Dialog, platform.Document, platform.Table, platform.Row, platform.List,
		platform.Menubar, platform.Toolbar, platform.Scrollbar:
		return p.Role != platform.Scrollbar
	}
	text := cmp.Or(p.Value, p.Name)
	if p.Role == platform.Link {
		text = p.Name // its value is its address
	}
	// A button's label is often a child of it as well.
	if text != "" && (x.last == nil || p.parent != x.last || text != x.last.Name) {
		x.write(p, text)
	}
	return true
}

// cellText is what a cell without a value shows. One that could have had a value is an empty
// cell of a sheet, whose name is its address.
func cellText(p *placed) string {
	if p.State.Has(platform.Editable) {
		return ""
	}
	return p.Name
}

func (x *textReader) write(p *placed, text string) {
	isCell := p.Role == platform.Cell || p.Role == platform.Header
	if x.out.InRow() && (!isCell || p.parent != x.last.parent || p.row != x.last.row) {
		x.out.EndRow()
	}
	if !isCell {
		x.out.Break()
	} else {
		if !x.out.InRow() {
			x.out.BeginRow()
		}
		x.out.Cell()
	}
	x.out.Add(text)
	x.last = p
}

// FullText is Text, which leaves nothing out here.
func (t *tree) FullText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return t.Text(ctx, w, ref, limit)
}
