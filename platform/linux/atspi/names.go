package atspi

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// cleanName takes out of a name what a person would not call the element.
func (r *reader) cleanName(n *node, kind platform.Role) {
	switch {
	case r.app.toolkit == gtk4 && kind != platform.Label && n.parent != nil:
		// A button with a mnemonic is named twice, as in "_Open Open".
		if marked := n.name[:len(n.name)/2]; strings.Contains(marked, "_") && n.name == marked+" "+strings.Replace(marked, "_", "", 1) {
			n.name = n.name[len(marked)+1:]
		}
		// For want of a name, GTK 4 gives the widget's class.
		// A tab's name keeps its mnemonic's underscore, which the label inside it does not.
		if isClassName(n.name) || n.name == "Tab" && !isControl(n.parent.role.portable()) || kind == platform.Tab && strings.Contains(n.name, "_") {
			n.name = ""
		}
		if kind == platform.Button || kind == platform.Toggle {
			n.name = once(n.name)
		}
	case r.app.toolkit != chromium || n.web:
	case kind == platform.Tab:
		n.name, _, _ = strings.Cut(n.name, " - Memory usage - ")
	case kind == platform.MenuItem:
		if name, chord, ok := cutAccelerator(n.name); ok {
			n.name, n.keys = name, append(slices.DeleteFunc(n.keys, func(c platform.Chord) bool { return c == chord }), chord)
		}
	}
}

// isClassName reports whether s looks like GtkButton: capitalised words run together.
func isClassName(s string) bool {
	if len(s) < 6 || !unicode.IsUpper(rune(s[0])) || !unicode.IsLower(rune(s[1])) {
		return false
	}
	return strings.ContainsFunc(s[2:], unicode.IsUpper) && !strings.ContainsFunc(s, func(c rune) bool { return c > 'z' || !unicode.IsLetter(c) })
}

// completeName finds a name for a node that has none of its own.
func (r *reader) completeName(n *node, kind platform.Role) {
	// GTK 3 and Qt name a drop-down after its choice.
	if n.name != "" && (kind != platform.Combobox || n.web) {
		return
	}
	if (n.can.has(hasText) || n.role == roleLabel && r.app.toolkit == gtk3) && r.app.toolkit != chromium && (!isControl(kind) || kind == platform.Item || kind == platform.Cell) {
		// Chromium gives each run of text an object; elsewhere the block holds it.
		r.askText(n.path, platform.MaxValue, func(own string) {
			if n.name = tidy(own); n.name != "" && strings.Contains(own, embedded) {
				r.askContent(n.path, platform.MaxValue, 1, func(s string) { n.name = tidy(s) })
			}
		})
		return
	}
	if !isControl(kind) && !n.clickable || n.web && (kind == platform.Item || kind == platform.Cell) {
		return
	}
	if kind == platform.Menu && n.role != roleMenuItem {
		return
	}
	var labels, inner, frames []*string
	var description, placeholder string
	if kind != platform.Cell {
		r.askLabels(n, &labels)
		r.Get(n.path, propDescription, func(d *wire.Decoder) {
			if description = d.Text(); r.app.toolkit == qt {
				description = withoutMarkup(description)
			}
			description = tidy(description)
		})
	}
	// A GTK 3 tool item keeps the tooltip of the button inside it.
	if p := n.parent; p != nil && p.role == rolePanel && p.states.has(stateHasTooltip) && p.box == n.box {
		r.Get(p.path, propDescription, func(d *wire.Decoder) { description = cmp.Or(description, tidy(d.Text())) })
	}
	if kind == platform.Text && r.app.toolkit == gtk3 {
		r.askFrames(n, &frames)
	}
	if n.clickable || isPressed(kind) && (kind != platform.Tab || r.app.toolkit == gtk4) {
		r.askInnerText(n.path, innerDepth, &inner)
	} else {
		r.askAttribute(n.path, &placeholder, "placeholder-text", "placeholder")
	}
	r.Finally(func() {
		if r.app.toolkit == gtk4 {
			labels, inner = withoutClasses(labels), withoutClasses(inner)
		}
		n.name = cmp.Or(joined(labels), n.name, joined(inner), description, placeholder, joined(frames))
	})
}

// withoutClasses drops the names that GTK 4 gives to empty labels.
func withoutClasses(texts []*string) []*string {
	return slices.DeleteFunc(texts, func(text *string) bool { return strings.HasPrefix(*text, "Gtk") && isClassName(*text) })
}

// once undoes "_Save Save": GTK 4 names a button after both its own text and its label's.
func once(name string) string {
	words := strings.Fields(name)
	first, second := strings.Join(words[:len(words)/2], " "), strings.Join(words[len(words)/2:], " ")
	if strings.Replace(first, "_", "", 1) == second {
		return second
	}
	return name
}

// askFrames gathers the names of the panels that hold just a field's row. LibreOffice builds a
// drop-down from a field and a button, and names only a panel round them.
func (r *reader) askFrames(n *node, into *[]*string) {
	for p := n.parent; p != nil && !n.box.Empty() && p.box.Dy() == n.box.Dy(); p = p.parent {
		if p.role == rolePanel && p.states.has(stateFocusable) {
			*into = append(*into, new(string))
			r.askName(p.path, (*into)[len(*into)-1])
		}
	}
}

func (r *reader) askLabels(n *node, into *[]*string) {
	r.Ask(n.path, getRelationSet, nil, func(d *wire.Decoder) {
		d.Array(8, func() {
			relation := d.Int()
			for _, path := range r.paths(d) {
				if relation == labelledBy {
					*into = append(*into, new(string))
					r.askName(path, (*into)[len(*into)-1])
				}
			}
		})
	})
}

func (r *reader) askAttribute(path string, into *string, names ...string) {
	r.Ask(path, getAttributes, nil, func(d *wire.Decoder) {
		d.Array(8, func() {
			key, value := d.Bytes(), d.Bytes()
			for _, name := range names {
				if string(key) == name {
					*into = tidy(string(value))
				}
			}
		})
	})
}

// askInnerText gathers the names of the labels inside a control, the shallowest first.
func (r *reader) askInnerText(path string, depth int, into *[]*string) {
	r.Ask(path, getChildren, nil, func(d *wire.Decoder) {
		children := r.paths(d)
		for _, child := range children[:min(len(children), innerWidth)] {
			r.Ask(child, getRole, nil, func(d *wire.Decoder) {
				switch kind := role(d.Uint32()).portable(); {
				case kind == platform.Label || kind == platform.Cell:
					*into = append(*into, new(string))
					r.askName(child, (*into)[len(*into)-1])
				case depth > 1 && (kind == platform.Group || kind == platform.Button && r.app.toolkit == gtk4):
					r.askInnerText(child, depth-1, into)
				}
			})
		}
	})
}

// withoutMarkup gives the text of a Qt tooltip, which may be HTML.
func withoutMarkup(s string) string {
	if !strings.HasPrefix(s, "<") {
		return s
	}
	var text strings.Builder
	for piece := range strings.SplitSeq(s, "<") {
		tag, after, _ := strings.Cut(piece, ">")
		if strings.HasPrefix(tag, "br") || tag == "/p" {
			text.WriteByte(' ')
		}
		text.WriteString(after)
	}
	return html.UnescapeString(text.String())
}

func joined(parts []*string) string {
	var words []string
	for _, part := range parts {
		if *part != "" {
			words = append(words, *part)
		}
	}
	return tidy(strings.Join(slices.Compact(words), " "))
}
