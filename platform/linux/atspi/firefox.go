//go:build linux

package atspi

import (
	"image"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// firefox also stands for Thunderbird. It gives a run of text no object: the block holds it.
type firefox struct{ standard }

func (firefox) traits() traits {
	// Changes are sent with the next refresh.
	return traits{lag: 100 * time.Millisecond, browser: true}
}

func (firefox) kind(n *node, kind platform.Role) platform.Role {
	if !n.web && n.role == rolePanel && n.parent != nil && n.parent.role == roleInternalFrame {
		return platform.Dialog // A page's alert or confirm.
	}
	return kind
}

// describe reads the text that stands directly in a page's body.
func (firefox) describe(r *reader, n *node) {
	if n.isPage() {
		r.askText(n.path, platform.MaxValue, func(s string) { n.value = tidy(s) })
	}
}

// textIn gives the run of the body's own text at p.
func (firefox) textIn(r *reader, n *node, p image.Point) *node {
	if !n.isPage() {
		return nil
	}
	offset := -1
	r.Ask(n.path, getOffsetAtPoint, r.app.point(r.spaceOf(n).toToolkit(p)), func(d *wire.Decoder) { offset = d.Int() })
	r.Flush()
	if run := r.textRun(n, offset); run != nil && p.In(run.seen) {
		return run
	}
	return nil
}

// finish makes a label of a block with text.
func (firefox) finish(n *node, e *platform.Element) {
	if e.Role == platform.Group && n.name != "" && n.can.has(hasText) && !n.clickable {
		e.Role = platform.Label
	}
}
