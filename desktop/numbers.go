package desktop

import (
	"maps"
	"slices"

	"deskhand/platform"
)

// maxNumbered bounds memory over a long day in a browser. It is forty full listings, so a
// number that is dropped was last shown long ago.
const maxNumbered = 20000

// numbering gives each element that the model is shown a number for life.
type numbering struct {
	last     int
	shows    int
	byKey    map[elementKey]int
	byNumber map[int]shown
}

type elementKey struct {
	window platform.WindowID
	ref    platform.Ref
}

// shown is an element as the model last saw it.
type shown struct {
	elementKey
	role platform.Role
	name string
	// order counts up with every showing.
	order int
}

func newNumbering(last int) numbering {
	return numbering{last: last, byKey: map[elementKey]int{}, byNumber: map[int]shown{}}
}

// show gives e's number, and notes the name that the model now knows it by.
func (n *numbering) show(window platform.WindowID, e platform.Element) int {
	key := elementKey{window, e.Ref}
	number, ok := n.byKey[key]
	if !ok {
		n.last++
		number = n.last
		n.byKey[key] = number
	}
	n.shows++
	n.byNumber[number] = shown{elementKey: key, role: e.Role, name: e.Name, order: n.shows}
	if len(n.byNumber) > maxNumbered {
		n.dropOlderHalf()
	}
	return number
}

func (n *numbering) dropOlderHalf() {
	all := slices.SortedFunc(maps.Values(n.byNumber), func(a, b shown) int { return a.order - b.order })
	for _, old := range all[:len(all)/2] {
		delete(n.byNumber, n.byKey[old.elementKey])
		delete(n.byKey, old.elementKey)
	}
}

// move hands an element's number to the one that has taken its place.
func (n *numbering) move(window platform.WindowID, from, to platform.Ref) {
	old, heir := elementKey{window, from}, elementKey{window, to}
	number, ok := n.byKey[old]
	if !ok {
		return
	}
	known := n.byNumber[number]
	known.elementKey = heir
	delete(n.byKey, old)
	n.byKey[heir], n.byNumber[number] = number, known
}

// of gives the number of an element that has been shown.
func (n *numbering) of(window platform.WindowID, ref platform.Ref) (int, bool) {
	number, ok := n.byKey[elementKey{window, ref}]
	return number, ok
}
