// Package numbers gives each element that the model is shown a number for life.
package numbers

import (
	"cmp"
	"maps"
	"slices"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/platform"
)

// maxNumbered bounds memory over a long day in a browser. It is forty full listings, so a
// number that is dropped was last shown long ago.
const maxNumbered = 20000

// Table holds the numbers of one session. The zero value is empty.
type Table struct {
	last     int
	shows    int
	byKey    map[key]int
	byNumber map[int]Shown
}

type key struct {
	window scene.WindowKey
	ref    platform.Ref
}

// Shown is an element as the model last saw it.
type Shown struct {
	Number   int
	Window   scene.WindowKey
	Selector plan.Selector
	// order counts up with every showing.
	order int
}

func (s Shown) key() key { return key{s.Window, s.Selector.Ref} }

// Reset forgets every element. Numbers go on counting, since none is ever reused.
func (t *Table) Reset() { *t = Table{last: t.last} }

// Empty reports whether no number has ever been given.
func (t *Table) Empty() bool { return t.last == 0 }

// Lookup gives what a number names.
func (t *Table) Lookup(number int) (Shown, bool) {
	shown, ok := t.byNumber[number]
	return shown, ok
}

// Show gives e's number, and notes the name that the model now knows it by.
func (t *Table) Show(window scene.WindowKey, e platform.Element) int {
	draft := t.Draft()
	number := draft.Show(window, e)
	t.Commit(draft)
	return number
}

// Commit takes in what a draft has shown. Nothing else may have been shown since it was begun.
func (t *Table) Commit(d *Draft) {
	if t.byKey == nil {
		t.byKey, t.byNumber = map[key]int{}, map[int]Shown{}
	}
	t.last = d.last
	for _, shown := range d.shown {
		t.shows++
		shown.order = t.shows
		t.byKey[shown.key()], t.byNumber[shown.Number] = shown.Number, shown
	}
	if len(t.byNumber) > maxNumbered {
		all := slices.SortedFunc(maps.Values(t.byNumber), func(a, b Shown) int { return a.order - b.order })
		for _, old := range all[:len(all)/2] {
			delete(t.byNumber, old.Number)
			delete(t.byKey, old.key())
		}
	}
}

// CarryOver hands the numbers of buttons that were made anew to their replacements, and gives
// before as if they had never changed.
func (t *Table) CarryOver(before, after *scene.Scene) *scene.Scene {
	carried := *before
	carried.Listed = slices.Clone(before.Listed)
	for i, e := range before.Listed {
		next, replaced := after.Replacement(e, before)
		from, to := key{after.Key(), e.Ref}, key{after.Key(), next.Ref}
		if !replaced || t.byKey[to] != 0 {
			continue
		}
		carried.Listed[i].Ref = next.Ref
		if number, ok := t.byKey[from]; ok {
			shown := t.byNumber[number]
			shown.Selector.Ref = next.Ref
			delete(t.byKey, from)
			t.byKey[to], t.byNumber[number] = number, shown
		}
	}
	return &carried
}

// Draft numbers the elements of an answer while it is being worded, and leaves the table as it is.
type Draft struct {
	table *Table
	last  int
	fresh map[key]int
	shown []Shown
}

// Draft begins an answer.
func (t *Table) Draft() *Draft { return &Draft{table: t, last: t.last, fresh: map[key]int{}} }

// Show gives e's number, which is a new one if it has none.
func (d *Draft) Show(window scene.WindowKey, e platform.Element) int {
	k := key{window, e.Ref}
	number := cmp.Or(d.table.byKey[k], d.fresh[k])
	if number == 0 {
		d.last++
		number, d.fresh[k] = d.last, d.last
	}
	d.shown = append(d.shown, Shown{Number: number, Window: window, Selector: plan.SelectorOf(e)})
	return number
}

// Known gives an element as the model knew it before this answer, if it did.
func (d *Draft) Known(window scene.WindowKey, ref platform.Ref) (Shown, bool) {
	return d.table.Lookup(d.table.byKey[key{window, ref}])
}
