//go:build linux

package atspi

import (
	"strconv"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform/linux/atspi/wire"
)

// Chromium does not always tell what its own form controls hold, above all once a script or a reset
// has changed them. Each kind has another way to the truth.

// refreshPause is two frames, in which a page that is not busy has answered a hit test.
const refreshPause = 34 * time.Millisecond

// withCurrentNumber wraps a reply that takes what n shows. For an input of numbers it gets what the
// attributes say, since the text may be as before the last key, and the value has only seven digits.
func (r *reader) withCurrentNumber(n *node, reply func(string)) func(string) {
	if !r.app.staleControls || n.role != roleSpinButton {
		return reply
	}
	isNumber, current := false, ""
	r.askAttributes(n.path, getAttributes, func(key, value string) {
		switch key {
		case "text-input-type":
			isNumber = value == "number"
		case "valuetext":
			current = value
		}
	})
	return func(text string) {
		if isNumber {
			text = current
		}
		reply(text)
	}
}

// refreshSliders has a page tell anew of its inputs for a range, which it does of whatever a hit
// test finds. Nothing says when it has, so they get a pause.
func (r *reader) refreshSliders(pause time.Duration, nodes ...*node) {
	if !r.app.staleControls {
		return
	}
	asked := false
	for _, n := range nodes {
		if n.described || !n.web || n.role != roleSlider || !n.onScreen() {
			continue
		}
		page := n.nearest(func(a *node) bool { return !a.web })
		r.askAttributes(n.path, getAttributes, func(key, value string) {
			if key == "tag" && value == "input" {
				asked = true
				r.Ask(page.path, getAccessibleAtPoint, r.app.point(r.spaceOf(page).toToolkit(centre(n.seen))), nil)
			}
		})
	}
	if r.Flush() && asked {
		r.Err = wait.Sleep(r.Ctx, pause)
	}
}

// askChoiceByPlace reads a drop-down none of whose entries says that it is selected. The drop-down
// still tells the place of its choice among them.
func (r *reader) askChoiceByPlace(n *node) {
	isSelect, place := false, 0
	r.askAttributes(n.path, getAttributes, func(key, value string) {
		switch key {
		case "tag":
			isSelect = value == "select"
		case "posinset":
			place, _ = strconv.Atoi(value)
		}
	})
	r.Then(func() {
		if !isSelect || place < 1 {
			return
		}
		r.Ask(n.path, getMatches, rule{roles: []role{roleMenuItem}}.encode(place), func(d *wire.Decoder) {
			if entries := r.paths(d); len(entries) == place {
				r.askName(entries[place-1], &n.value)
			}
		})
	})
}
