//go:build linux

package atspi

import (
	"cmp"
	"strings"

	"deskhand/platform/transcript"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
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
	r.refreshSliders(refreshPause, nodes...)
	for _, n := range nodes {
		if !n.described && !r.isLayout(n) && !n.isDatePart() {
			r.askDescription(n)
		}
		n.described = true
	}
	r.Flush()
}

// isLayout reports whether n cannot be worth a call.
func (r *reader) isLayout(n *node) bool {
	switch n.role {
	case roleSeparator, roleViewport, roleScrollPane, roleScrollBar, rolePageTabList, roleRootPane:
		return true
	case roleFiller:
		return !r.app.plainContainers
	}
	return false
}

func (r *reader) askAbilities(n *node) {
	r.Ask(n.path, getInterfaces, nil, func(d *wire.Decoder) { n.can = readAbilities(d) })
}

func (r *reader) askName(path string, into *string) {
	r.Get(path, propName, func(d *wire.Decoder) { *into = tidy(d.Text()) })
}

func (r *reader) askDescription(n *node) {
	kind := r.kind(n)
	r.askName(n.path, &n.name)
	r.app.toolkit.describe(r, n)
	switch kind {
	case platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Menu, platform.MenuItem:
		r.askKeys(n)
	case platform.Date:
		r.askDate(n)
	case platform.Text, platform.Terminal, platform.Spinner, platform.Slider, platform.Progress, platform.Combobox:
		r.askAbilities(n)
	default:
		if n.web && n.role != roleStatic && kind != platform.Link || n.role == roleParagraph || n.role == roleHeading || n.role == roleIcon {
			r.askAbilities(n)
		}
	}
	r.askIfStandsFor(n)
	r.Then(func() {
		r.askIfSwatch(n)
		r.app.toolkit.cleanName(n, kind)
		r.askValue(n, kind)
		r.Then(func() { r.completeName(n, kind) })
	})
}

func (r *reader) askKeys(n *node) {
	// The menu that an item opens has no action of its own.
	if n.role == rolePopupMenu || n.role == roleMenu && r.floats(n) && n.parent.role != roleMenu || r.app.keysUntold {
		return
	}
	r.Ask(n.path, getKeyBinding, wire.Ints(0), func(d *wire.Decoder) {
		binding := d.Text()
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
	case kind == platform.Terminal && n.can.has(hasText):
		r.askTail(n)
	case n.web && kind == platform.Spinner && !n.states.has(stateEditable) && n.can.has(hasValue):
		r.askNumber(n)
	case (kind == platform.Text || kind == platform.Spinner) && n.can.has(hasText):
		r.askContent(n.path, platform.MaxValue, innerDepth, r.withCurrentNumber(n, func(s string) { n.value = s }))
	case n.can.has(hasValue):
		r.askNumber(n)
	case n.web && n.can.has(canAct) && (!isControl(kind) || kind == platform.Cell):
		r.Ask(n.path, getActionName, wire.Ints(0), func(d *wire.Decoder) {
			// A page that listens for clicks on its whole body has not made a button of it.
			n.clickable = d.Text() == "click" && n.role != roleLabel && n.box.Dy() < r.window.Bounds.Dy()/2
		})
	}
}

// askText reads the start of an object's own text. The count comes first because toolkits
// disagree about an end that lies past it.
func (r *reader) askText(path string, limit int, reply func(string)) {
	r.Get(path, propCharacterCount, func(d *wire.Decoder) {
		count := d.Int()
		if count <= 0 {
			reply("")
			return
		}
		r.Ask(path, getText, wire.Ints(0, min(count, limit)), func(d *wire.Decoder) {
			if text := d.Text(); text != "" || !r.app.garblesEmoji {
				reply(text)
			} else {
				r.askCharacters(path, min(count, limit), reply)
			}
		})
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
				reply(transcript.Head(whole.String(), limit))
			})
		})
	})
}

// askEmbedded gives the first count children that an object's text stands in for.
func (r *reader) askEmbedded(path string, count int, reply func(i int, child string, is role)) {
	r.Ask(path, getChildren, nil, func(d *wire.Decoder) {
		next := 0
		for _, child := range r.paths(d) {
			r.Ask(child, getRole, nil, func(d *wire.Decoder) {
				if is := role(d.Uint32()); next < count && (is != roleStatic || !r.app.textRuns) {
					reply(next, child, is)
					next++
				}
			})
		}
	})
}

func (r *reader) askTail(n *node) {
	r.Get(n.path, propCharacterCount, func(d *wire.Decoder) {
		count := d.Int()
		r.Ask(n.path, getText, wire.Ints(max(0, count-maxTerminal), count), func(d *wire.Decoder) {
			screen := []rune(strings.TrimRight(d.Text(), " \n"))
			n.value = string(screen[max(0, len(screen)-platform.MaxValue):])
		})
	})
}

// askChoice reads what a drop-down shows.
func (r *reader) askChoice(n *node) {
	selected := func(list string) {
		r.Ask(list, getSelectedChild, wire.Ints(0), func(d *wire.Decoder) {
			if path := r.path(d); path != "" {
				r.askName(path, &n.value)
			} else if r.app.staleControls {
				r.askChoiceByPlace(n)
			}
		})
	}
	switch {
	case n.can.has(hasText) && (n.states.has(stateEditable) || !n.web):
		r.askText(n.path, platform.MaxValue, func(s string) { n.value = strings.ReplaceAll(s, embedded, "") })
	case n.web:
		// A page's own drop-down shows its choice as text, and has its list elsewhere.
		if n.can.has(hasText) {
			r.askContent(n.path, platform.MaxValue, 2, func(s string) { n.value = cmp.Or(tidy(s), n.value) })
		}
		r.Ask(n.path, getChildAtIndex, wire.Ints(0), func(d *wire.Decoder) {
			if list := r.path(d); list != "" {
				selected(list)
			}
		})
	case r.app.toolkit.askChoice(r, n):
	case n.can.has(canSelect):
		selected(n.path)
	}
}

// tidy makes a name one line, without the marks that stand for children or set the direction of text.
func tidy(s string) string {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\u200e", ""), "\u200f", "")
	return transcript.Head(strings.Join(strings.Fields(strings.ReplaceAll(s, embedded, " ")), " "), platform.MaxValue)
}
