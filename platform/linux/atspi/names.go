//go:build linux

package atspi

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// nameSources are what may stand in for a name.
type nameSources struct {
	labels, inner, frames    []*string
	description, placeholder string
}

// completeName finds a name for a node that has none of its own.
func (r *reader) completeName(n *node, kind platform.Role) {
	// GTK 3 and Qt name a drop-down after its choice.
	if n.name != "" && (kind != platform.Combobox || n.web) {
		return
	}
	if (n.can.has(hasText) || n.role == roleLabel && r.app.namelessLabels) && !r.app.textRuns && (!isControl(kind) || kind == platform.Item || kind == platform.Cell) {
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
	var s nameSources
	if kind != platform.Cell {
		r.askLabels(n, &s.labels)
		r.Get(n.path, propDescription, func(d *wire.Decoder) { s.description = d.Text() })
	}
	if item := n.toolItem(); item != nil {
		r.Get(item.path, propDescription, func(d *wire.Decoder) { s.description = cmp.Or(s.description, d.Text()) })
	}
	if kind == platform.Text && !r.app.browser {
		r.askFrames(n, &s.frames)
	}
	if n.clickable || isPressed(kind) && (kind != platform.Tab || r.app.composite) {
		r.askInnerText(n.path, innerDepth, &s.inner)
	} else {
		r.askAttributes(n.path, getAttributes, func(key, value string) {
			if key == "placeholder-text" || key == "placeholder" {
				s.placeholder = value
			}
		})
	}
	r.Finally(func() {
		r.app.toolkit.cleanSources(&s)
		n.name = cmp.Or(joined(s.labels), n.name, joined(s.inner), tidy(s.description), tidy(s.placeholder), joined(s.frames))
	})
}

func (r *reader) askLabels(n *node, into *[]*string) {
	r.askRelated(n, labelledBy, func(path string) {
		label := new(string)
		*into = append(*into, label)
		r.Get(path, propName, func(d *wire.Decoder) {
			if *label = tidy(d.Text()); *label == "" && r.app.composite { // the label inside a menu item has only its text
				r.askText(path, platform.MaxValue, func(text string) { *label = tidy(text) })
			}
		})
	})
}

// askRelated gives each object to which n has a relation.
func (r *reader) askRelated(n *node, relation int, each func(path string)) {
	r.Ask(n.path, getRelationSet, nil, func(d *wire.Decoder) {
		d.Array(8, func() {
			wanted := d.Int() == relation
			for _, path := range r.paths(d) {
				if wanted {
					each(path)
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
				case depth > 1 && (kind == platform.Group || (kind == platform.Button || kind == platform.Toggle) && r.app.composite):
					r.askInnerText(child, depth-1, into)
				}
			})
		}
	})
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
