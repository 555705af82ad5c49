//go:build linux

package atspi

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
	"deskhand/platform/transcript"
)

// FullText implements platform.Tree.
func (t *Tree) FullText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (text string, err error) {
	if ref == "" {
		return t.Text(ctx, w, ref, limit)
	}
	var before, after string
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		switch {
		case n.role == roleTerminal:
			// Of too much, it is the start that goes.
			if text = r.scrollback(n); len(text) > limit {
				text = earlierLinesCut + strings.ToValidUTF8(text[min(len(text), len(text)-limit+2*len(earlierLinesCut)):], "")
			}
		case n.role == roleDocumentText && !r.app.browser:
			before, after = r.paragraphsAround(n, limit)
		}
		return nil
	})
	if text == "" && err == nil {
		text, err = t.Text(ctx, w, ref, limit)
	}
	return transcript.Head(before+text+after, limit), err
}

// maxFollowed caps the paragraphs that are followed each way, at a round trip each: a few seconds.
const maxFollowed = 10000

// paragraphsAround gives the text before and after what a word processor shows. Only the paragraphs on
// screen are its document's children, but each leads to the one before it and the one after.
func (r *reader) paragraphsAround(document *node, limit int) (before, after string) {
	var shown []string
	met := map[string]bool{}
	var gather func(path string, depth int)
	gather = func(path string, depth int) {
		r.Ask(path, getChildren, nil, func(d *wire.Decoder) {
			for _, child := range r.paths(d) {
				met[child] = true
				r.Ask(child, getRole, nil, func(d *wire.Decoder) {
					switch is := role(d.Uint32()); {
					case is == roleParagraph || is == roleHeading:
						shown = append(shown, child)
					case depth > 0 && (is == roleTable || is == roleTableCell):
						gather(child, depth-1)
					}
				})
			}
		})
	}
	gather(document.path, 2)
	r.Flush()
	// Only the first and the last lead out of the screen, wherever they are in a table.
	var earlier, later []string
	for _, path := range shown {
		r.follow(path, flowsFrom, met, maxText, &earlier)
		r.follow(path, flowsTo, met, limit, &later)
	}
	r.Flush()
	slices.Reverse(earlier)
	if len(earlier) > 0 {
		before = strings.Join(earlier, "\n") + "\n"
	}
	if after = strings.TrimRight(strings.Join(later, "\n"), "\n"); after != "" {
		after = "\n" + after
	}
	return before, after
}

// follow gathers the texts that a relation leads to, one from the other, until it has room characters.
func (r *reader) follow(path string, relation int, met map[string]bool, room int, into *[]string) {
	r.askRelated(&node{path: path}, relation, func(next string) {
		if met[next] || room < 0 {
			return
		}
		if met[next] = true; len(*into) >= maxFollowed {
			*into = append(*into, "[cut: "+tooMuch+"]")
			return
		}
		r.Ask(next, getText, wholeText, func(d *wire.Decoder) {
			text := strings.ReplaceAll(d.Text(), embedded, "")
			*into = append(*into, text)
			r.follow(next, relation, met, room-utf8.RuneCountInString(text), into)
		})
	})
}
