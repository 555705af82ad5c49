package atspi

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"deskhand/platform"
)

func (r *reader) isQtTable(n *node) bool {
	return r.app.toolkit == qt && (n.role == roleTable || n.role == roleTree)
}

// askHeader finds a table's header, since the rows that have scrolled under it claim to show.
func (r *reader) askHeader(table *node) {
	r.ask(table.path, getColumnHeader, ints(0), func(d *decoder) {
		if header := (&node{path: r.path(d)}); header.path != "" {
			r.askState(header)
			r.ask(header.path, getExtents, ints(qt.coordinates()), func(d *decoder) {
				if header.states.has(stateShowing) {
					table.header = d.rectangle()
				}
			})
		}
	})
}

// Qt makes a new object each time that it is asked for a tree's cell or a table's header, so
// a path cannot name one. It goes by its slot instead: its place in its parent, and its name.

// slotMark parts the parent's path from the slot in a ref.
const slotMark = "@"

func (r *reader) hasSlot(n *node) bool {
	return r.app.toolkit == qt && n.parent != nil && (n.role == roleTableCell && n.parent.role == roleTree || n.role.portable() == platform.Header)
}

func (r *reader) askSlot(n *node) {
	r.ask(n.path, getIndexInParent, nil, func(d *decoder) {
		index := d.int()
		r.get(n.path, propName, func(d *decoder) { n.slot = fmt.Sprintf("%d.%x", index, crc32.ChecksumIEEE([]byte(d.text()))) })
	})
}

// inSlot finds the child of parent that has a slot, or gives nil.
func (r *reader) inSlot(parent *node, slot string) (n *node) {
	place, _, _ := strings.Cut(slot, ".")
	index, err := strconv.ParseUint(place, 10, 31)
	if err != nil || r.app.toolkit != qt {
		return nil
	}
	var path string
	r.ask(parent.path, getChildAtIndex, ints(int(index)), func(d *decoder) { path = r.path(d) })
	r.flush()
	if n = r.locate(path); n != nil {
		r.askSlot(n)
		if r.flush(); n.slot != slot {
			return nil
		}
	}
	return n
}
