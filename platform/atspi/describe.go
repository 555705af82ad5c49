package atspi

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"deskhand/platform"
)

const (
	// embedded stands in an object's text for each of its children.
	embedded = "\uFFFC"
	// innerDepth and innerWidth bound the search for the text that names a control.
	innerDepth = 4
	innerWidth = 8
	// maxTerminal is more characters than a terminal shows on a large screen.
	maxTerminal = 40000
)

// describe reads names, values and keys. What it gives for a node does not depend on how
// the node was found, or an element would seem to change between two kinds of reading.
func (r *reader) describe(nodes []*node) {
	for _, n := range nodes {
		if !n.described && !r.isLayout(n) {
			r.askDescription(n)
		}
		n.described = true
	}
	r.flush()
}

// isLayout reports whether n cannot be worth a call.
func (r *reader) isLayout(n *node) bool {
	switch n.role {
	case roleSeparator, roleViewport, roleScrollPane, roleScrollBar, rolePageTabList, roleRootPane:
		return true
	case roleFiller:
		return r.app.toolkit != qt
	}
	return false
}

func (r *reader) askAbilities(n *node) {
	r.ask(n.path, getInterfaces, nil, func(d *decoder) { n.can = d.abilities() })
}

func (r *reader) askName(path string, into *string) {
	r.get(path, propName, func(d *decoder) { *into = tidy(d.text()) })
}

func (r *reader) askDescription(n *node) {
	kind := r.kind(n)
	r.askName(n.path, &n.name)
	switch kind {
	case platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Menu, platform.MenuItem:
		r.askKeys(n)
	case platform.Text, platform.Terminal, platform.Spinner, platform.Slider, platform.Progress, platform.Combobox:
		r.askAbilities(n)
	default:
		if n.web && n.role != roleStatic && kind != platform.Link || n.role == roleParagraph || n.role == roleHeading {
			r.askAbilities(n)
		}
	}
	r.then(func() {
		r.cleanName(n, kind)
		r.askValue(n, kind)
		r.then(func() { r.completeName(n, kind) })
	})
}

// cleanName takes out of a name what a person would not call the element.
func (r *reader) cleanName(n *node, kind platform.Role) {
	switch {
	case r.app.toolkit == gtk4 && kind != platform.Label && n.parent != nil:
		// For want of a name, GTK 4 gives the widget's class.
		if isClassName(n.name) || n.name == "Tab" && !isControl(n.parent.role.portable()) {
			n.name = ""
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

func (r *reader) askKeys(n *node) {
	// The menu that an item opens has no action of its own.
	if n.role == rolePopupMenu || n.role == roleMenu && r.floats(n) && n.parent.role != roleMenu || r.app.toolkit == gtk4 {
		return
	}
	r.ask(n.path, getKeyBinding, ints(0), func(d *decoder) {
		binding := d.text()
		if n.web && len(binding) == 1 {
			binding = "<Alt>" + binding // An access key.
		}
		n.keys = parseKeys(binding, n.popup && !n.hidden)
	})
}

func (r *reader) askValue(n *node, kind platform.Role) {
	switch {
	case kind == platform.Password:
	case kind == platform.Combobox:
		r.askChoice(n)
	case n.role == roleDocumentWeb && r.app.toolkit == firefox:
		// Text that stands directly in the body has no object of its own.
		r.askText(n.path, platform.MaxValue, func(s string) { n.value = tidy(s) })
	case kind == platform.Terminal && n.can.has(hasText):
		r.askTail(n)
	case (kind == platform.Text || kind == platform.Spinner) && n.can.has(hasText):
		r.askContent(n.path, platform.MaxValue, innerDepth, func(s string) { n.value = s })
	case n.can.has(hasValue):
		r.get(n.path, propCurrentValue, func(d *decoder) {
			n.value = strconv.FormatFloat(d.float(), 'f', -1, 32)
		})
	case n.web && n.can.has(canAct) && !isControl(kind):
		r.ask(n.path, getActionName, ints(0), func(d *decoder) {
			// A page that listens for clicks on its whole body has not made a button of it.
			n.clickable = d.text() == "click" && n.role != roleLabel && n.box.Dy() < r.window.Bounds.Dy()/2
		})
	}
}

func (d *decoder) float() float64 { return math.Float64frombits(d.uint64()) }

// askText reads the start of an object's own text. The count comes first because toolkits
// disagree about an end that lies past it.
func (r *reader) askText(path string, limit int, reply func(string)) {
	r.get(path, propCharacterCount, func(d *decoder) {
		count := d.int()
		if count <= 0 {
			reply("")
			return
		}
		r.ask(path, getText, ints(0, min(count, limit)), func(d *decoder) { reply(d.text()) })
	})
}

// askContent reads a field's text, with that of the paragraphs that a rich editor embeds.
// It replies again each time that it learns more.
func (r *reader) askContent(path string, limit, depth int, reply func(string)) {
	r.askText(path, limit, func(own string) {
		runs := strings.Split(own, embedded)
		reply(strings.Join(runs, ""))
		if len(runs) == 1 || depth == 0 {
			return
		}
		inner := make([]string, len(runs))
		r.askEmbedded(path, len(runs)-1, func(i int, child string, is role) {
			if is == rolePasswordText || isControl(is.portable()) && is != roleLink && is != roleListItem {
				return
			}
			r.askContent(child, limit, depth-1, func(s string) {
				if inner[i] = s; is != roleLink && is != roleStatic && i < len(runs)-2 {
					inner[i] = strings.TrimSuffix(s, "\n") + "\n"
				}
				var whole strings.Builder
				for j := 0; j < len(runs) && whole.Len() < 4*limit; j++ {
					whole.WriteString(runs[j] + inner[j])
				}
				reply(cut(whole.String(), limit))
			})
		})
	})
}

// askEmbedded gives the first count children that an object's text stands in for.
func (r *reader) askEmbedded(path string, count int, reply func(i int, child string, is role)) {
	r.ask(path, getChildren, nil, func(d *decoder) {
		next := 0
		for _, child := range r.paths(d) {
			r.ask(child, getRole, nil, func(d *decoder) {
				// Chromium also lists the runs of the object's own text as children.
				if is := role(d.uint32()); next < count && (is != roleStatic || r.app.toolkit != chromium) {
					reply(next, child, is)
					next++
				}
			})
		}
	})
}

func (r *reader) askTail(n *node) {
	r.get(n.path, propCharacterCount, func(d *decoder) {
		count := d.int()
		r.ask(n.path, getText, ints(max(0, count-maxTerminal), count), func(d *decoder) {
			screen := []rune(strings.TrimRight(d.text(), " \n"))
			n.value = string(screen[max(0, len(screen)-platform.MaxValue):])
		})
	})
}

// askChoice reads what a drop-down shows.
func (r *reader) askChoice(n *node) {
	selected := func(list string) {
		r.ask(list, getSelectedChild, ints(0), func(d *decoder) {
			if path := r.path(d); path != "" {
				r.askName(path, &n.value)
			}
		})
	}
	switch {
	case n.can.has(hasText) && (n.states.has(stateEditable) || !n.web):
		r.askText(n.path, platform.MaxValue, func(s string) { n.value = strings.ReplaceAll(s, embedded, "") })
	case n.web:
		r.ask(n.path, getChildAtIndex, ints(0), func(d *decoder) {
			if list := r.path(d); list != "" {
				selected(list)
			}
		})
	case n.can.has(canSelect):
		selected(n.path)
	case r.app.toolkit == qt:
		n.value = n.name
	}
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
	var labels, inner []*string
	var description, placeholder string
	if kind != platform.Cell {
		r.askLabels(n, &labels)
		r.get(n.path, propDescription, func(d *decoder) { description = tidy(d.text()) })
	}
	// A GTK 3 tool item keeps the tooltip of the button inside it.
	if p := n.parent; p != nil && p.role == rolePanel && p.states.has(stateHasTooltip) && p.box == n.box {
		r.get(p.path, propDescription, func(d *decoder) { description = cmp.Or(description, tidy(d.text())) })
	}
	if n.clickable || isPressed(kind) && (kind != platform.Tab || r.app.toolkit == gtk4) {
		r.askInnerText(n.path, innerDepth, &inner)
	} else {
		r.askAttribute(n.path, &placeholder, "placeholder-text", "placeholder")
	}
	r.finally(func() {
		n.name = cmp.Or(joined(labels), n.name, joined(inner), description, placeholder)
	})
}

func (r *reader) askLabels(n *node, into *[]*string) {
	r.ask(n.path, getRelationSet, nil, func(d *decoder) {
		d.array(8, func() {
			relation := d.int()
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
	r.ask(path, getAttributes, nil, func(d *decoder) {
		d.array(8, func() {
			key, value := d.bytes(), d.bytes()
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
	r.ask(path, getChildren, nil, func(d *decoder) {
		children := r.paths(d)
		for _, child := range children[:min(len(children), innerWidth)] {
			r.ask(child, getRole, nil, func(d *decoder) {
				switch kind := role(d.uint32()).portable(); {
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

func joined(parts []*string) string {
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(*part + " ")
	}
	return tidy(all.String())
}

// tidy makes a name one line, without the marks that stand for children.
func tidy(s string) string {
	return cut(strings.Join(strings.Fields(strings.ReplaceAll(s, embedded, " ")), " "), platform.MaxValue)
}

// cut gives the first limit characters of s.
func cut(s string, limit int) string {
	for i := range s {
		if limit <= 0 {
			return s[:i]
		}
		limit--
	}
	return s
}
