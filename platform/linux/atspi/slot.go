package atspi

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"deskhand/platform/linux/atspi/wire"
)

// An object that is made anew each time that it is asked for cannot be named by its path. It goes
// by its slot instead: its place in its parent, and its name.

// slotMark parts the parent's path from the slot in a ref.
const slotMark = "@"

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
	if err != nil {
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
