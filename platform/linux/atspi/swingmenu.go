//go:build linux

package atspi

import (
	"image"

	"deskhand/platform/linux/atspi/wire"
)

// An item of an open Swing menu gives its place as if the menu lay on top of the item that opened it.
// Only the pop-up knows better. That is drawn inside the window if it fits there.

const (
	parentCoordinates = 2
	// popupDepth is from a top-level to a pop-up: a root pane, a layered pane and a panel lie between.
	popupDepth = 4
)

// strayPopups finds the true places of the items in open menus. The tree leads to all of them.
func (k *swing) strayPopups(r *reader) []*node {
	k.items = map[string]image.Rectangle{}
	var look func(path string, depth int)
	look = func(path string, depth int) {
		r.Ask(path, getChildren, nil, func(d *wire.Decoder) {
			children := r.paths(d)
			if depth == popupDepth && len(children) > 1 { // the panel round a pop-up holds nothing else
				return
			}
			for _, child := range children {
				r.Ask(child, getRole, nil, func(d *wire.Decoder) {
					switch is := role(d.Uint32()); {
					case is == rolePopupMenu:
						k.placeItems(r, child)
					case depth < popupDepth && (is == roleRootPane || is == roleLayeredPane || is == rolePanel || is == roleWindow && depth == 0):
						look(child, depth+1)
					}
				})
			}
		})
	}
	if look(r.top.path, 1); len(r.window.Popups) > 0 {
		look(rootPath, 0)
	}
	r.Flush()
	return nil
}

func (k *swing) placeItems(r *reader, popup string) {
	var place image.Rectangle
	r.Ask(popup, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) { place = readRectangle(d) })
	r.Ask(popup, getChildren, nil, func(d *wire.Decoder) {
		for _, item := range r.paths(d) {
			r.Ask(item, getRole, nil, func(d *wire.Decoder) {
				switch {
				case role(d.Uint32()) == roleScrollPane:
					// With a drop-down it is the reverse: the list is right, and the pop-up is not.
					r.Ask(item, getExtents, wire.Ints(screenCoordinates), func(d *wire.Decoder) { k.items[popup] = readRectangle(d) })
				case !place.Empty():
					r.Ask(item, getExtents, wire.Ints(parentCoordinates), func(d *wire.Decoder) { k.items[item] = readRectangle(d).Add(place.Min) })
				}
			})
		}
	})
}

func (k *swing) correct(r *reader, n *node) bool {
	if place, known := k.items[n.path]; known {
		n.box = r.space.toWindow(place)
	} else if n.parent.role == roleMenu { // its menu has opened only just now
		n.box = image.Rectangle{}
	}
	return false
}
