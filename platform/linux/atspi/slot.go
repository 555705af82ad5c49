//go:build linux

package atspi

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// An object that is made anew each time that it is asked for cannot be named by its path. It goes
// by its slot instead: its place in its parent, and its name.

// slotMark parts the parent's path from the slot in a ref.
const slotMark = "@"

func slotOf(place int, name string) string {
	return fmt.Sprintf("%d.%x", place, crc32.ChecksumIEEE([]byte(name)))
}

func (r *reader) askSlot(n *node) {
	r.Ask(n.path, getIndexInParent, nil, func(d *wire.Decoder) {
		index := d.Int()
		r.Get(n.path, propName, func(d *wire.Decoder) { n.slot = slotOf(index, d.Text()) })
	})
}

// inSlot finds the child of parent that has a slot, or gives nil.
func (r *reader) inSlot(parent *node, slot string) (n *node) {
	place, _, _ := strings.Cut(slot, ".")
	index, err := strconv.ParseUint(place, 10, 31)
	if err != nil {
		return nil
	}
	if parent.isPage() {
		if n = r.textRun(parent, int(index)); n == nil || n.slot != slot {
			return nil
		}
		return n
	}
	var path string
	r.Ask(parent.path, getChildAtIndex, wire.Ints(int(index)), func(d *wire.Decoder) { path = r.path(d) })
	r.Flush()
	// It is not left to name its parent, which may be made anew too.
	if n = r.adopt(parent, path); n == nil {
		return nil
	}
	r.askState(n)
	r.askShape(n)
	r.askSlot(n)
	if r.Flush(); n.role == 0 || n.slot != slot {
		return nil
	}
	r.place(n)
	return n
}

// textRun makes a node of the text round an offset of a page's own, from one embedded child to
// the next. It gives nil if there is none.
func (r *reader) textRun(page *node, offset int) *node {
	var own []rune
	r.askText(page.path, offset+platform.MaxValue, func(s string) { own = []rune(s) })
	if r.Flush(); offset < 0 || offset >= len(own) {
		return nil
	}
	start, end := offset, offset
	for start > 0 && string(own[start-1]) != embedded {
		start--
	}
	for end < len(own) && string(own[end]) != embedded {
		end++
	}
	name := tidy(string(own[start:end]))
	slot := slotOf(start, name)
	if name == "" {
		return nil
	}
	n := r.adopt(page, page.path+slotMark+slot)
	if n == nil {
		return nil
	}
	n.path, n.slot, n.name, n.described = page.path, slot, name, true
	n.role, n.states = roleStatic, stateShowing|stateEnabled
	r.Ask(page.path, getRangeExtents, wire.Ints(start, end, screenCoordinates), func(d *wire.Decoder) { n.extents = readRectangle(d) })
	r.Flush()
	r.place(n)
	return n
}
