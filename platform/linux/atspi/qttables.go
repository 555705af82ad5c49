package atspi

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

func (r *reader) isQtTable(n *node) bool {
	return r.app.toolkit == qt && (n.role == roleTable || n.role == roleTree)
}

// askHeader finds a table's header, since the rows that have scrolled under it claim to show.
func (r *reader) askHeader(table *node) {
	r.Ask(table.path, getColumnHeader, wire.Ints(0), func(d *wire.Decoder) {
		if header := (&node{path: r.path(d)}); header.path != "" {
			r.askState(header)
			r.Ask(header.path, getExtents, wire.Ints(qt.coordinates()), func(d *wire.Decoder) {
				if header.states.has(stateShowing) {
					table.header = readRectangle(d)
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
	r.Ask(n.path, getIndexInParent, nil, func(d *wire.Decoder) {
		index := d.Int()
		r.Get(n.path, propName, func(d *wire.Decoder) { n.slot = fmt.Sprintf("%d.%x", index, crc32.ChecksumIEEE([]byte(d.Text()))) })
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
	r.Ask(parent.path, getChildAtIndex, wire.Ints(int(index)), func(d *wire.Decoder) { path = r.path(d) })
	r.Flush()
	if n = r.locate(path); n != nil {
		r.askSlot(n)
		if r.Flush(); n.slot != slot {
			return nil
		}
	}
	return n
}
