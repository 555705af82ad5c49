//go:build linux

package atspi

import "deskhand/platform/linux/atspi/wire"

// gtk2 is GTK 2 with its GAIL module, as in GIMP 2. It never says that a menu is selected, and
// so never that the menu's items show.
type gtk2 struct{ gtk3 }

// afterRole asks a menu's parent whether it is the selected one.
func (gtk2) afterRole(r *reader, n *node) {
	if n.role != roleMenu || len(r.window.Popups) == 0 {
		return
	}
	r.Get(n.path, propParent, func(d *wire.Decoder) {
		if parent := r.path(d); parent != "" {
			r.Ask(parent, getSelectedChild, wire.Ints(0), func(d *wire.Decoder) {
				if r.path(d) == n.path {
					n.states |= stateSelected
				}
			})
		}
	})
}

func (gtk2) extraRounds(n *node) int {
	if n.role == roleMenu {
		return 2
	}
	return 0
}

func (k gtk2) showing(n *node) bool {
	if p := n.parent; p != nil && p.role == roleMenu && p.states.has(stateSelected) {
		return n.states.has(stateVisible)
	}
	return k.gtk3.showing(n)
}
