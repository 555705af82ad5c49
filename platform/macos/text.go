//go:build unix

package macos

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
)

func (t tree) Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	page := transcript{limit: limit, row: -1, spoken: -1}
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
		page.text.WriteString("\n(cut: " + err.Error() + ")")
		err = nil
	}
	return head(page.text.String(), limit), err
}

// transcript writes elements down as a person would copy them.
type transcript struct {
	text          strings.Builder
	limit, length int
	// row is the depth of the row being written, and spoken that of the element whose text
	// covers its children's. Each is -1 when there is none.
	row, spoken int
	cells       int
	// gap goes before the next text.
	gap string
}

func (t *transcript) add(n node, e platform.Element, depth int) error {
	if depth <= t.spoken {
		t.spoken = -1
	}
	if depth <= t.row {
		t.row, t.gap = -1, "\n"
	}
	switch {
	case t.spoken >= 0:
		return nil
	case n.role() == "AXRow":
		t.row, t.cells, t.gap = depth, 0, ""
		if t.length > 0 {
			t.write("\n")
		}
		return nil
	case t.row >= 0 && depth == t.row+1:
		// Written at once, so that an empty cell keeps its column.
		if t.cells++; t.cells > 1 {
			t.write("\t")
		}
		t.gap = ""
	}
	if text := saying(n, e); text != "" {
		t.write(t.gap + text)
		if t.spoken, t.gap = depth, "\n"; t.row >= 0 {
			t.gap = " "
		}
	}
	if t.length >= t.limit {
		return errEnough
	}
	return nil
}

func (t *transcript) write(s string) {
	t.text.WriteString(s)
	t.length += utf8.RuneCountInString(s)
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
