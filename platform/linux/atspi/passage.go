//go:build linux

package atspi

import (
	"cmp"
	"context"
	"image"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// textObject is an object's own text, with the objects inside it.
type textObject struct {
	node
	text string
	// count is its length in the toolkit's units, which are characters in some and UTF-16 units in others.
	count int
	// caret is -1 if it is elsewhere. from and to are its selection.
	caret, from, to int
	selects         bool
	inner           []*textObject
	// earlier and later are the paragraphs next to it that are off screen, the nearest first.
	earlier, later []*textObject
}

// piece is a stretch of a passage that is all one object's own, from offset on.
type piece struct {
	platform.Span
	object *textObject
	offset int
}

// passage is a platform.Passage, with the way back from its bytes to objects and offsets.
type passage struct {
	r      *reader
	text   []byte
	pieces []piece
	// selection and caret are nil until one is met.
	selection, caret *platform.Span
	met              map[string]*textObject
}

func (r *reader) readPassage(n *node) *passage {
	p, top := &passage{r: r, met: map[string]*textObject{}}, &textObject{node: node{path: n.path, role: n.role, web: n.web || n.isPage()}}
	p.ask(top, 0)
	if r.Flush(); top.role == roleDocumentText {
		for _, o := range slices.Collect(maps.Values(p.met)) {
			if o.role == roleParagraph || o.role == roleHeading {
				p.follow(o, flowsFrom, &o.earlier)
				p.follow(o, flowsTo, &o.later)
			}
		}
		r.Flush()
	}
	p.write(top)
	return p
}

func (p *passage) ask(o *textObject, depth int) {
	r := p.r
	if o.caret = -1; o.role == rolePasswordText || o.role == roleComboBox && depth > 0 || o.role == roleScrollBar || o.role == roleTable && !o.web && depth == 0 {
		return
	}
	if p.met[o.path] = o; len(p.met) > maxNodes || depth > maxDepth {
		r.incomplete = tooMuch
		return
	}
	r.Ask(o.path, getInterfaces, nil, func(d *wire.Decoder) {
		if !readAbilities(d).has(hasText) {
			p.askInner(o, depth)
			return
		}
		r.Get(o.path, propCharacterCount, func(d *wire.Decoder) {
			if o.count = d.Int(); o.count > maxText {
				o.count, r.incomplete = maxText, tooMuch
			}
			if o.count <= 0 {
				p.askInner(o, depth)
				return
			}
			r.Ask(o.path, getText, wire.Ints(0, o.count), func(d *wire.Decoder) {
				if o.text = d.Text(); strings.Contains(o.text, embedded) {
					p.askInner(o, depth)
				}
			})
		})
		r.Get(o.path, propCaretOffset, func(d *wire.Decoder) { o.caret = d.Int() })
		r.Ask(o.path, getNSelections, nil, func(d *wire.Decoder) {
			if d.Int() > 0 {
				r.Ask(o.path, getSelection, wire.Ints(0), func(d *wire.Decoder) {
					a, b := d.Int(), d.Int()
					o.from, o.to, o.selects = min(a, b), max(a, b), true
				})
			}
		})
	})
}

// follow gathers the paragraphs that a word processor leaves out of its tree, because they are off screen.
func (p *passage) follow(from *textObject, relation int, into *[]*textObject) {
	p.r.askRelated(&from.node, relation, func(path string) {
		if p.met[path] == nil && len(p.met) <= maxNodes {
			next := &textObject{node: node{path: path, role: roleParagraph}}
			*into = append(*into, next)
			p.ask(next, 1)
			p.follow(next, relation, into)
		}
	})
}

func (p *passage) askInner(o *textObject, depth int) {
	if o.role == roleSpreadsheet {
		return // it has a billion cells
	}
	p.r.Ask(o.path, getChildren, nil, func(d *wire.Decoder) {
		for _, path := range p.r.paths(d) {
			p.r.Ask(path, getRole, nil, func(d *wire.Decoder) {
				inner := &textObject{node: node{path: path, role: role(d.Uint32()), web: o.web}}
				if inner.role != roleStatic || !p.r.app.textRuns {
					o.inner = append(o.inner, inner)
					p.ask(inner, depth+1)
				}
			})
		}
	})
}

// width gives how many of an object's offsets a character takes.
func (o *textObject) width() func(rune) int {
	if o.count > utf8.RuneCountInString(o.text) {
		return utf16.RuneLen
	}
	return func(rune) int { return 1 }
}

func (p *passage) endLine() {
	if len(p.text) > 0 && p.text[len(p.text)-1] != '\n' {
		p.text = append(p.text, '\n')
	}
}

func (p *passage) writeInner(o *textObject) {
	inline := o.role == roleLink || o.role == roleStatic || o.web && (o.role == roleImage || o.role == roleLabel || o.role == roleSubscript || o.role == roleSuperscript)
	for _, paragraph := range slices.Backward(o.earlier) {
		p.writeInner(paragraph)
	}
	if !inline {
		p.endLine()
	}
	if p.write(o); !inline {
		p.endLine()
	}
	for _, paragraph := range o.later {
		p.writeInner(paragraph)
	}
}

func (p *passage) write(o *textObject) {
	if p.r.app.miscountsSelection {
		p.r.mendSelection(o)
	}
	width, offset, inner, open, last := o.width(), 0, o.inner, false, rune(0)
	for _, char := range o.text {
		at := len(p.text)
		if offset == o.caret {
			p.caret = &platform.Span{Start: at, End: at}
		}
		switch {
		case string(char) == embedded:
			if open = false; len(inner) > 0 {
				p.writeInner(inner[0])
				inner = inner[1:]
			}
		case char == '\ufeff' && last > 0xffff: // Firefox pads such a character to its length in UTF-16
			open = false
		default:
			if p.text = utf8.AppendRune(p.text, char); !open {
				p.pieces, open = append(p.pieces, piece{Span: platform.Span{Start: at}, object: o, offset: offset}), true
			}
			p.pieces[len(p.pieces)-1].End = len(p.text)
			if offset >= o.from && offset < o.to {
				if p.selection == nil {
					p.selection = &platform.Span{Start: at}
				}
				p.selection.End = len(p.text)
			}
		}
		offset, last = offset+width(char), char
	}
	if o.caret == offset && (p.caret == nil || string(last) != embedded) {
		p.caret = &platform.Span{Start: len(p.text), End: len(p.text)}
	}
	if o.text == "" {
		for _, child := range inner {
			p.writeInner(child)
		}
	}
}

// offsetAt gives the offset, in a piece's object, of a place in the passage.
func (p *passage) offsetAt(in piece, at int) int {
	offset, width := in.offset, in.object.width()
	for _, char := range string(p.text[in.Start:at]) {
		offset += width(char)
	}
	if own := []rune(in.object.text); offset > 0 && offset < len(own) && own[offset] == '\ufeff' && own[offset-1] > 0xffff {
		offset++
	}
	return offset
}

// head gives as much of the start of a span as lies in one object, as that object's offsets.
func (p *passage) head(s platform.Span) (o *textObject, from, to int, ok bool) {
	i := slices.IndexFunc(p.pieces, func(in piece) bool { return in.Start <= s.Start && s.Start < in.End })
	// At the end of a link, a caret is outside it; at the end of a paragraph, there is nothing else.
	if i < 0 {
		i = slices.IndexFunc(p.pieces, func(in piece) bool { return in.End == s.Start })
	}
	if i < 0 {
		return nil, 0, 0, false
	}
	o, from = p.pieces[i].object, p.offsetAt(p.pieces[i], s.Start)
	to = from
	for _, in := range p.pieces[i:] {
		if in.object == o && in.Start < s.End {
			to = p.offsetAt(in, min(in.End, s.End))
		}
	}
	return o, from, to, true
}

// Passage implements platform.Tree.
func (t *Tree) Passage(ctx context.Context, w platform.Window, ref platform.Ref) (out platform.Passage, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		p := r.readPassage(n.textHolder())
		if out = (platform.Passage{Text: string(p.text), Selection: p.selection, Incomplete: r.incomplete}); p.selection == nil {
			out.Selection = p.caret
		}
		for _, in := range p.pieces {
			out.Runs = append(out.Runs, platform.Run{Span: in.Span, Ref: r.ref(&in.object.node)})
		}
		return nil
	})
	return out, err
}

// textHolder gives the object that has n's text, since a browser's run of text cannot be selected in by itself.
func (n *node) textHolder() *node {
	if n.web && n.role == roleStatic {
		return n.parent
	}
	return n
}

// withSpan runs f on the start of a span.
func (t *Tree) withSpan(ctx context.Context, w platform.Window, ref platform.Ref, s platform.Span, f func(r *reader, n *node, from, to int) error) error {
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		o, from, to, ok := r.readPassage(n.textHolder()).head(s)
		if ok {
			n = r.locate(o.path)
		}
		if !ok || n == nil {
			return errElementGone
		}
		return f(r, n, from, to)
	})
}

// Select implements platform.Tree.
func (t *Tree) Select(ctx context.Context, w platform.Window, ref platform.Ref, s platform.Span) error {
	return t.withSpan(ctx, w, ref, s, func(r *reader, n *node, from, to int) error {
		// Firefox would leave the focus outside an editor, or in another field, whose selection keys would act on.
		holder := n.nearest(func(a *node) bool { return a.isPage() || a.states.has(stateEditable) && a.states.has(stateFocusable) })
		if r.app.browser && holder != nil && !holder.states.has(stateFocused) {
			r.try(holder.path, grabFocus, nil)
		}
		// The caret goes first, which ends any other selection. Some toolkits answer nothing even so.
		if !r.try(n.path, setCaretOffset, wire.Ints(from)) && r.app.containsNothing && n.states.has(stateEditable) {
			return unsupported("selected in without the keyboard")
		}
		if r.app.selected = (selected{n.path, from, to}); from < to && !r.app.stallsOnSelection && !r.try(n.path, setSelection, wire.Ints(0, from, to)) {
			r.try(n.path, addSelection, wire.Ints(from, to))
		}
		// A pane that is gliding may be about to take it out of sight, but a page would jump.
		if box := r.spanBox(n, from, to); !r.app.composite && (!n.web || box.Empty() || !box.In(n.clip.Intersect(n.box))) {
			r.try(n.path, scrollSubstringTo, wire.Ints(from, to, scrollAnywhere))
		}
		return nil
	})
}

// SpanBounds implements platform.Tree.
func (t *Tree) SpanBounds(ctx context.Context, w platform.Window, ref platform.Ref, s platform.Span) (box image.Rectangle, err error) {
	err = t.withSpan(ctx, w, ref, s, func(r *reader, n *node, from, to int) error {
		if box = r.spanBox(n, from, to); box.Empty() {
			return unsupported("asked where its words are")
		}
		return nil
	})
	return box, err
}

// spanBox gives the place of some text or, if that wraps, of its first character.
func (r *reader) spanBox(n *node, from, to int) image.Rectangle {
	var first, whole image.Rectangle
	r.Ask(n.path, getCharacterExtents, wire.Ints(from, r.app.coordinates()), func(d *wire.Decoder) { first = readRectangle(d) })
	r.Ask(n.path, getRangeExtents, wire.Ints(from, max(to, from+1), r.app.coordinates()), func(d *wire.Decoder) { whole = readRectangle(d) })
	r.Flush()
	if whole.Empty() || !first.Empty() && 2*whole.Dy() > 3*first.Dy() {
		whole = first
	}
	if whole.Empty() {
		return whole
	}
	return r.spaceOf(n).toWindow(whole).Add(n.shift)
}

// selected is the last selection that an application was asked for.
type selected struct {
	path     string
	from, to int
}

// mendSelection allows for Chromium, which counts a selection's ends in characters, and then
// converts them once more as if they were in UTF-16. That cannot always be undone, so the
// selection that was asked for is taken if it would be reported so.
func (r *reader) mendSelection(o *textObject) {
	units := utf16.Encode([]rune(o.text))
	if !o.selects || len(units) == o.count {
		return
	}
	runes, asked := []rune(o.text), r.app.selected
	if asked.path != o.path {
		asked.from, asked.to = -1, -1
	}
	undo := func(reported int, likely ...int) int {
		for _, offset := range likely {
			if offset < 0 || offset > len(units) {
				continue
			}
			converted := len(utf16.Decode(units[:offset]))
			inPair := offset > 0 && utf16.IsSurrogate(rune(units[offset-1])) && units[offset-1] < 0xdc00
			if reported == offset || reported == converted || inPair && reported <= converted {
				return offset
			}
		}
		return len(utf16.Encode(runes[:min(max(reported, 0), len(runes))]))
	}
	if o.to == 0 { // an end fell inside an emoji, so it gave up on both
		o.from, o.to = max(asked.from, 0), cmp.Or(max(o.caret, 0), o.count)
		return
	}
	o.from, o.to = undo(o.from, asked.from), undo(o.to, o.caret, asked.to)
}
