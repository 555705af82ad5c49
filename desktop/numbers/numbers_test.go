package numbers

import (
	"fmt"
	"testing"

	"deskhand/desktop/scene"
	"deskhand/platform"
)

func TestNumbersAreNeverReusedAndMemoryIsBounded(t *testing.T) {
	var numbers Table
	window, kept := scene.WindowKey{ID: 1}, platform.Element{Ref: "kept"}
	first := numbers.Show(window, kept)
	for i := range 3 * maxNumbered {
		if n := numbers.Show(window, platform.Element{Ref: platform.Ref(fmt.Sprint(i))}); n != i+2 || numbers.Show(window, kept) != first {
			t.Fatalf("element %d got number %d", i, n)
		}
	}
	if len(numbers.byNumber) > maxNumbered || len(numbers.byKey) != len(numbers.byNumber) {
		t.Errorf("%d numbers for %d elements", len(numbers.byNumber), len(numbers.byKey))
	}
}

func TestADraftChangesNothingUntilItIsCommitted(t *testing.T) {
	var numbers Table
	draft := numbers.Draft()
	number := draft.Show(scene.WindowKey{ID: 1}, platform.Element{Ref: "a"})
	if _, known := numbers.Lookup(number); known {
		t.Error("known before the commit")
	}
	numbers.Commit(draft)
	if shown, _ := numbers.Lookup(number); shown.Selector.Ref != "a" {
		t.Errorf("after the commit it is %v", shown)
	}
}
