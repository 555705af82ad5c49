//go:build linux

package atspi

import (
	"context"
	"slices"
	"strings"

	"deskhand/platform/transcript"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// textChunk is how many siblings are read before seeing whether there is text enough.
	textChunk = 256

	// maxText keeps a text well within one message.
	maxText = 4 << 20

	tooMuch = "there is more than can be read at once"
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
		x := textReader{reader: r, out: transcript.New(min(limit, maxText)), own: map[*node]string{}}
		x.fetch(from)
		if own := x.own[from[0]]; len(from) == 1 && r.kind(from[0]) == platform.Text && !strings.Contains(own, embedded) {
			x.out.Add(own)
		} else {
			for _, n := range from {
				x.write(n)
				x.out.Break()
			}
		}
		if r.incomplete != "" {
			x.out.MarkCut(tooMuch)
		}
		if text = x.out.String(); x.out.Full() && limit > maxText {
			text += "\n[cut: " + tooMuch + "]"
		}
		return nil
	})
	return text, err
}

// textReader writes out a subtree, reading no more of it than the limit needs.
type textReader struct {
	*reader
	out *transcript.Writer
	// own is each node's own text, with a mark for each embedded child.
	own map[*node]string
}

func (x *textReader) full() bool { return x.out.Full() || x.Err != nil }

// fetch reads nodes and their descendants, apart from the children of very wide ones and of
// tables, which write gets to if there is room.
func (x *textReader) fetch(nodes []*node) {
	for _, n := range nodes {
		x.askNode(n)
	}
	x.Flush()
}

func (x *textReader) askNode(n *node) {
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
		if n.isDate() {
			x.askDate(n)
			return
		}
		if n.can.has(hasText) {
			x.askText(n.path, x.out.Room()+1, x.withCurrentNumber(n, func(s string) { x.own[n] = s }))
		}
		x.Then(func() { x.Then(func() { x.askInside(n) }) })
	})
}

func (x *textReader) askInside(n *node) {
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

func (x *textReader) isGrid(n *node) bool { return n.can.has(hasTable) && !n.web }

// skips reports whether n's text is secret, or would not be seen however far one scrolled.
func (x *textReader) skips(n *node) bool {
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

func (x *textReader) write(n *node) {
	switch own := x.own[n]; {
	case x.full() || x.skips(n):
	case n.role == roleComboBox, n.isDate():
		x.out.Add(n.value)
	case x.isGrid(n):
		x.writeGrid(n)
	case n.role == roleTableRow:
		x.writeRow(n.children)
	case own != "":
		x.writeRuns(n, strings.Split(own, embedded))
	default:
		before := x.out.Len()
		if n.role == rolePageTab {
			x.out.Add(n.name)
		}
		x.eachChild(n, x.writeApart)
		if x.lacksRows(n) {
			x.out.MarkCut(onlyNearRows)
		}
		if x.out.Len() == before {
			x.out.Add(n.name)
		}
	}
}

// writeRuns writes n's own text, with a child between each two runs.
func (x *textReader) writeRuns(n *node, runs []string) {
	x.out.Add(runs[0])
	runs = runs[1:]
	x.eachChild(n, func(child *node) {
		if len(runs) > 0 && (child.role != roleStatic || !x.app.textRuns) {
			x.writeApart(child)
			x.out.Add(runs[0])
			runs = runs[1:]
		}
	})
	if !x.full() {
		x.out.Add(strings.Join(runs, ""))
	}
}

func (x *textReader) eachChild(n *node, f func(*node)) {
	pages := 0
	for chunk := range slices.Chunk(n.children, textChunk) {
		if x.full() {
			return
		}
		if len(n.children) > textChunk {
			x.fetch(chunk)
		}
		for _, child := range chunk {
			if child.role == rolePage {
				pages++
				x.out.MarkPage(pages)
			}
			f(child)
		}
	}
}

// writeApart writes a block on its own lines, and anything else of a page within the line.
func (x *textReader) writeApart(n *node) {
	kind := n.role.portable()
	switch {
	case n.web && (kind == platform.Link || n.role == roleStatic):
		x.write(n)
	case n.web && (isControl(kind) && kind != platform.Item || kind == platform.Image || n.role == roleLabel):
		x.out.Space()
		x.write(n)
	default:
		x.out.Break()
		x.write(n)
		x.out.Break()
	}
}

func (x *textReader) writeRow(cells []*node) {
	x.out.BeginRow()
	for _, cell := range cells {
		x.out.Cell()
		x.write(cell)
	}
	x.out.EndRow()
}

func (x *textReader) writeGrid(t *node) {
	if t.isSheet() {
		rows, whole := x.sheetText(t, x.out.Room())
		for i, row := range rows {
			if i > 0 {
				x.out.Add("\n")
			}
			x.out.Add(strings.Join(row, "\t"))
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
				take := func(d *wire.Decoder) {
					if cell := x.adopt(t, x.path(d)); cell != nil {
						rows[i] = append(rows[i], cell)
						x.askNode(cell)
					}
				}
				if first+i < 0 {
					x.askHeader(t, column, take)
				} else {
					x.Ask(t.path, getAccessibleAt, wire.Ints(first+i, column), take)
				}
			}
		}
		x.Flush()
		for _, row := range rows {
			x.writeRow(row)
		}
	}
}
