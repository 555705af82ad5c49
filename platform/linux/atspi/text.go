package atspi

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// textChunk is how many siblings are read before seeing whether there is text enough.
	textChunk = 256

	// maxText keeps a text well within one message.
	maxText = 4 << 20

	cutShort = "\n[cut: there is more than can be read at once]"
)

// Text implements platform.Tree.
func (t *Tree) Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (text string, err error) {
	err = t.with(ctx, w, func(r *reader) error {
		from := r.roots
		if ref != "" {
			n, err := r.resolve(ref)
			if err != nil {
				return err
			}
			from = []*node{n}
		}
		x := transcript{reader: r, limit: min(max(limit, 0), maxText), own: map[*node]string{}}
		x.fetch(from)
		for _, n := range from {
			x.write(n)
			x.separate('\n')
		}
		text = strings.TrimSuffix(string(x.out), "\n")
		if len(from) == 1 && r.kind(from[0]) == platform.Text && !strings.Contains(x.own[from[0]], embedded) {
			text = x.own[from[0]]
		}
		if r.incomplete != "" || x.full() && limit > maxText {
			text += cutShort
		}
		text = cut(text, limit)
		return nil
	})
	return text, err
}

// transcript writes out a subtree, reading no more of it than the limit needs.
type transcript struct {
	*reader
	limit int
	// own is each node's own text, with a mark for each embedded child.
	own    map[*node]string
	out    []byte
	length int
	// inRow: blocks are set apart by spaces, to keep a table's row on one line.
	inRow bool
}

func (x *transcript) full() bool { return x.length > x.limit || x.Err != nil }

func (x *transcript) add(s string) {
	if x.inRow {
		s = strings.NewReplacer("\n", " ", "\t", " ").Replace(s)
	}
	x.out = append(x.out, s...)
	x.length += utf8.RuneCountInString(s)
}

// separate ends what came before with c, unless it has ended already.
func (x *transcript) separate(c byte) {
	if len(x.out) == 0 {
		return
	}
	if last := x.out[len(x.out)-1]; last != '\n' && last != '\t' && (last != ' ' || c == '\n' && !x.inRow) {
		x.add(string(c))
	}
}

// fetch reads nodes and their descendants, apart from the children of very wide ones and of
// tables, which write gets to if there is room.
func (x *transcript) fetch(nodes []*node) {
	for _, n := range nodes {
		x.askNode(n)
	}
	x.Flush()
}

func (x *transcript) askNode(n *node) {
	if n.cell != nil {
		x.own[n] = n.value
		return
	}
	x.askState(n)
	x.askRole(n)
	x.askAbilities(n)
	if x.app.hiddenKeepsState {
		x.askExtents(n)
	}
	x.whenShaped(n, func() {
		n.web = n.parent != nil && (n.parent.web || n.parent.role == roleDocumentWeb)
		if x.skips(n) {
			return
		}
		if n.role == roleComboBox {
			x.askChoice(n)
			return
		}
		if n.can.has(hasText) {
			x.askText(n.path, x.limit+1, func(s string) { x.own[n] = s })
		}
		x.Then(func() { x.Then(func() { x.askInside(n) }) })
	})
}

func (x *transcript) askInside(n *node) {
	own := x.own[n]
	if own == "" && (isPressed(n.role.portable()) || n.role.portable() == platform.Label || n.role == roleImage) {
		x.askName(n.path, &n.name)
		x.Then(func() { x.app.toolkit.cleanName(n, n.role.portable()) })
	}
	if own != "" && !strings.Contains(own, embedded) || x.isGrid(n) {
		return
	}
	x.Ask(n.path, getChildren, nil, func(d *wire.Decoder) {
		for _, path := range x.paths(d) {
			x.adopt(n, path)
		}
		if len(n.children) <= textChunk {
			for _, child := range n.children {
				x.askNode(child)
			}
		}
	})
}

func (x *transcript) isGrid(n *node) bool { return n.can.has(hasTable) && !n.web }

// skips reports whether n's text is secret, or would not be seen however far one scrolled.
func (x *transcript) skips(n *node) bool {
	switch {
	case n.role == 0, n.role == rolePasswordText, n.role == roleScrollBar, n.unmapped:
		return true
	case n.web || n.parent == nil:
		return false
	case n.role == roleDocumentWeb, n.role.portable() == platform.Menu, n.role.portable() == platform.MenuItem:
		return !x.showing(n)
	}
	return !n.states.has(stateVisible) && n.role != roleTableCell && n.role != roleParagraph ||
		n.parent.role == rolePageTab && !n.parent.states.has(stateSelected) && x.app.tabsHidePages
}

func (x *transcript) write(n *node) {
	switch own := x.own[n]; {
	case x.full() || x.skips(n):
	case n.role == roleComboBox:
		x.add(n.value)
	case x.isGrid(n):
		x.writeGrid(n)
	case n.role == roleTableRow:
		x.writeRow(n.children)
	case own != "":
		x.writeRuns(n, strings.Split(own, embedded))
	default:
		before := x.length
		if n.role == rolePageTab {
			x.add(n.name)
		}
		x.eachChild(n, x.writeApart)
		if x.length == before {
			x.add(n.name)
		}
	}
}

// writeRuns writes n's own text, with a child between each two runs.
func (x *transcript) writeRuns(n *node, runs []string) {
	x.add(runs[0])
	runs = runs[1:]
	x.eachChild(n, func(child *node) {
		if len(runs) > 0 && (child.role != roleStatic || !x.app.textRuns) {
			x.writeApart(child)
			x.add(runs[0])
			runs = runs[1:]
		}
	})
	if !x.full() {
		x.add(strings.Join(runs, ""))
	}
}

func (x *transcript) eachChild(n *node, f func(*node)) {
	for chunk := range slices.Chunk(n.children, textChunk) {
		if x.full() {
			return
		}
		if len(n.children) > textChunk {
			x.fetch(chunk)
		}
		for _, child := range chunk {
			f(child)
		}
	}
}

// writeApart writes a block on its own lines, and anything else of a page within the line.
func (x *transcript) writeApart(n *node) {
	kind := n.role.portable()
	switch {
	case n.web && (kind == platform.Link || n.role == roleStatic):
		x.write(n)
	case n.web && (isControl(kind) && kind != platform.Item || kind == platform.Image || n.role == roleLabel):
		x.separate(' ')
		x.write(n)
	default:
		x.separate('\n')
		x.write(n)
		x.separate('\n')
	}
}

func (x *transcript) writeRow(cells []*node) {
	outer := x.inRow
	for i, cell := range cells {
		if i > 0 {
			x.inRow = outer
			x.add("\t")
		}
		x.inRow = true
		x.write(cell)
		x.out = bytes.TrimRight(x.out, " ")
	}
	x.inRow = outer
}

func (x *transcript) writeGrid(t *node) {
	if t.isSheet() {
		rows, whole := x.sheetText(t, x.limit-x.length)
		for _, row := range rows {
			x.add(strings.Join(row, "\t") + "\n")
		}
		if !whole {
			x.incomplete = "the sheet is too large"
		}
		return
	}
	size := x.size(t)
	size.X = max(1, min(size.X, maxColumns))
	first := -1 // The headers.
	if t.role == roleList {
		first = 0
	}
	for step := max(1, textChunk/size.X); first < size.Y && !x.full(); first += step {
		rows := make([][]*node, min(step, size.Y-first))
		for i := range rows {
			for column := range size.X {
				m, args := getAccessibleAt, wire.Ints(first+i, column)
				if first+i < 0 {
					m, args = getColumnHeader, wire.Ints(column)
				}
				x.Ask(t.path, m, args, func(d *wire.Decoder) {
					if cell := x.adopt(t, x.path(d)); cell != nil {
						rows[i] = append(rows[i], cell)
						x.askNode(cell)
					}
				})
			}
		}
		x.Flush()
		for _, row := range rows {
			x.writeRow(row)
			x.separate('\n')
		}
	}
}
