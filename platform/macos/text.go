//go:build unix

package macos

import (
	"context"
	"errors"

	"deskhand/platform/transcript"

	"deskhand/platform"
)

func (t tree) Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	page := textReader{out: transcript.New(limit), row: -1, spoken: -1}
	var err error
	if ref == "" {
		err = t.operate(ctx, w, func(f found) error { return (&walk{found: f, hidden: true, each: page.add}).window() })
	} else {
		err = t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
			all := &walk{found: f, hidden: true, each: page.add}
			if f.same(nodes[0].element, f.w.root) {
				return all.window()
			}
			return all.from(nodes[0].element, place{}, 0)
		})
	}
	if errors.Is(err, errEnough) {
		err = nil
	} else if errors.Is(err, errTooMany) {
		page.out.MarkCut(err.Error())
		err = nil
	}
	return page.out.String(), err
}

// textReader writes elements down as a person would copy them.
type textReader struct {
	out *transcript.Writer
	// row is the depth of the row being written, and spoken that of the element whose text
	// covers its children's. Each is -1 when there is none.
	row, spoken int
}

func (t *textReader) add(n node, e platform.Element, depth int) error {
	if depth <= t.spoken {
		t.spoken = -1
	}
	if depth <= t.row {
		t.row = -1
		t.out.EndRow()
	}
	switch {
	case t.spoken >= 0:
		return nil
	case n.role() == "AXRow" && t.row < 0:
		t.row = depth
		t.out.BeginRow()
		return nil
	case t.row >= 0 && depth == t.row+1:
		t.out.Cell()
	}
	if text := saying(n, e); text != "" {
		t.spoken = depth
		t.out.Add(text)
		t.out.Break()
	}
	if t.out.Room() == 0 {
		return errEnough
	}
	return nil
}

// saying gives an element's own text. A container's comes from its children.
func saying(n node, e platform.Element) string {
	switch e.Role {
	case platform.Label:
		if text := n.text("AXValue"); text != "" {
			return text
		}
		return e.Name
	case platform.Text, platform.Terminal, platform.Combobox, platform.Cell:
		return wholeValue(n, e)
	case platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Tab, platform.MenuItem, platform.Header:
		if !n.isTitleButton() {
			return e.Name
		}
	}
	return ""
}

// FullText is Text, which leaves nothing out here.
func (t tree) FullText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return t.Text(ctx, w, ref, limit)
}
