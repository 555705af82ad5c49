//go:build linux

package atspi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// maxRuns caps the stretches of one format that are read of a paragraph's selection, at a round trip each.
const maxRuns = 24

var getAttributeRun = wire.NewMethod(textual, "GetAttributeRun", "ib")

// attributes are those of one stretch of text.
type attributes map[string]string

// selectionIn gives the selection in the editor that has the focus, as far as nodes hold it.
func (r *reader) selectionIn(nodes []*node) (s platform.Selection) {
	var runs []attributes
	paragraphs := false
	for _, n := range nodes {
		editor := n.nearest(func(a *node) bool { return a.states.has(stateFocused) && r.kind(a) == platform.Text })
		rich := n.isEditableParagraph() || editor != nil && editor.states.has(stateEditable) && editor.states.has(stateMultiLine)
		if !rich || !n.can.has(hasText) || n.role == rolePasswordText {
			continue
		}
		r.Ask(n.path, getNSelections, nil, func(d *wire.Decoder) {
			if d.Int() == 0 {
				return
			}
			r.Ask(n.path, getSelection, wire.Ints(0), func(d *wire.Decoder) {
				a, b := d.Int(), d.Int()
				from, to := min(a, b), max(a, b)
				// What only stands for its children is selected in them too.
				r.Ask(n.path, getText, wire.Ints(from, min(to, from+platform.MaxValue)), func(d *wire.Decoder) {
					text := d.Text()
					if strings.ReplaceAll(text, embedded, "") == "" {
						return
					}
					if s.In == "" {
						s.In, s.Start = r.ref(cmp.Or(editor, n)), from
					}
					s.Length += to - from - strings.Count(text, embedded)
					paragraphs = paragraphs || n.isEditableParagraph()
					r.askRuns(n, from, to, maxRuns, &runs)
				})
			})
		})
	}
	r.Flush()
	s.Styles = stylesOf(runs)
	// In a plain editor the font is the user's, not the document's.
	if paragraphs {
		s.Font, s.Size, s.ParagraphStyle = shared(runs, "family-name"), shared(runs, "size"), shared(runs, "paragraph-style")
		s.Color = hexOf(shared(runs, "fg-color"))
	}
	return s
}

func (r *reader) askRuns(n *node, from, to, room int, into *[]attributes) {
	const withDefaults = 1
	r.Ask(n.path, getAttributeRun, wire.Ints(from, withDefaults), func(d *wire.Decoder) {
		run := attributes{}
		d.Array(8, func() {
			key := d.Text()
			run[key] = d.Text()
		})
		*into = append(*into, run)
		if _, end := d.Int(), d.Int(); end > from && end < to && room > 1 {
			r.askRuns(n, end, to, room-1, into)
		}
	})
}

// has reports whether one of the keys has a value that turns something on. Toolkits use ATK's names or those of CSS.
func (a attributes) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains([]string{"", "none", "false", "normal", "0"}, a[key]) })
}

func (a attributes) styles() map[string]bool {
	const semibold = 600
	weight := cmp.Or(a["weight"], a["font-weight"])
	number, _ := strconv.ParseFloat(weight, 64)
	position := cmp.Or(a["text-position"], a["vertical-align"])
	return map[string]bool{
		"bold":        number >= semibold || weight == "bold",
		"italic":      a.has("style", "font-style"),
		"underlined":  a.has("underline", "text-underline-style"),
		"struck out":  a.has("strikethrough", "text-line-through-style"),
		"superscript": position == "super",
		"subscript":   position == "sub",
	}
}

func stylesOf(runs []attributes) string {
	counts := map[string]int{}
	for _, run := range runs {
		for style, on := range run.styles() {
			if on {
				counts[style]++
			}
		}
	}
	var styles []string
	for _, style := range slices.Sorted(maps.Keys(counts)) {
		if counts[style] < len(runs) {
			style = "partly " + style
		}
		styles = append(styles, style)
	}
	return strings.Join(styles, ", ")
}

// shared gives an attribute's value if all the runs have the same.
func shared(runs []attributes, key string) string {
	if len(runs) == 0 || slices.ContainsFunc(runs, func(run attributes) bool { return run[key] != runs[0][key] }) {
		return ""
	}
	return runs[0][key]
}

// hexOf writes "255,0,0" as "#ff0000". Black goes without saying.
func hexOf(color string) string {
	var red, green, blue uint8
	if _, err := fmt.Sscanf(color, "%d,%d,%d", &red, &green, &blue); err != nil || red|green|blue == 0 {
		return ""
	}
	return fmt.Sprintf("#%02x%02x%02x", red, green, blue)
}
