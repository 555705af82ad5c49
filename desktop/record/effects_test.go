package record

import (
	"image"
	"testing"

	"deskhand/desktop/scene"
	"deskhand/platform"
)

func TestWhatAHoverShowsIsNoEffect(t *testing.T) {
	window := func(status string, state platform.State) *scene.Scene {
		return scene.New(platform.Window{Bounds: image.Rect(0, 0, 200, 100)}, scene.Space{}, platform.Reading{Elements: []platform.Element{
			{Ref: "save", Role: platform.Button, Name: "Save", State: state, Bounds: image.Rect(0, 0, 200, 30)},
			{Ref: "status", Role: platform.Label, Name: status, Bounds: image.Rect(0, 50, 200, 80)},
		}})
	}
	for status, want := range map[string]string{"Write the file": "Save", "120.5, -3": "Save", "File written": "File written"} {
		c := comparison{before: window("Ready", 0), after: window(status, platform.Disabled), target: "save", tips: []string{"Write the file [Ctrl+S]"}}
		if effects := c.effects(); len(effects) != 1 || effects[0].Shows.Name != want {
			t.Errorf("with the status %q, the effects are %v", status, effects)
		}
	}
}

func TestAStatusThatCatchesUpIsNoEffect(t *testing.T) {
	window := func(status string) *scene.Scene {
		return scene.New(platform.Window{Bounds: image.Rect(0, 0, 200, 100)}, scene.Space{}, platform.Reading{Elements: []platform.Element{
			{Ref: "file", Role: platform.Item, Name: "a.txt", State: platform.Selected, Bounds: image.Rect(0, 0, 200, 30)},
			{Ref: "status", Role: platform.Label, Name: status, Bounds: image.Rect(0, 50, 200, 80)},
		}})
	}
	for status, want := range map[string]int{`"a.txt" (12 bytes)`: 0, "1,033 words, 5,163 characters": 0, "3 items": 1, `Copied "a.txt"`: 1, `"b.txt" was made`: 1} {
		if effects := (comparison{before: window("2 items"), after: window(status), target: "copy"}).effects(); len(effects) != want {
			t.Errorf("with the status %q, the effects are %v", status, effects)
		}
	}
}

func TestAStatusThatGoesIsNoEffect(t *testing.T) {
	window := platform.Window{Bounds: image.Rect(0, 0, 200, 200)}
	for y, want := range map[int]int{50: 1, 180: 0} {
		label := platform.Element{Ref: "label", Role: platform.Label, Name: "Editing", Bounds: image.Rect(0, y, 200, y+20)}
		c := comparison{before: scene.New(window, scene.Space{}, platform.Reading{Elements: []platform.Element{label}}), after: scene.New(window, scene.Space{}, platform.Reading{})}
		if effects := c.effects(); len(effects) != want {
			t.Errorf("with the label at %d, the effects are %v", y, effects)
		}
	}
}

func TestAnEntryThatMayHaveScrolledAwayIsTheLastResort(t *testing.T) {
	entry := func(name string, role platform.Role, y int) platform.Element {
		return platform.Element{Ref: platform.Ref(name), Role: role, Name: name, Bounds: image.Rect(0, y, 200, y+30)}
	}
	window := func(elements ...platform.Element) *scene.Scene {
		return scene.New(platform.Window{Bounds: image.Rect(0, 0, 200, 200)}, scene.Space{}, platform.Reading{Elements: elements})
	}
	before := window(entry("a.txt", platform.Item, 0), entry("b.txt", platform.Item, 50), entry("Rename", platform.MenuItem, 100))
	if effects := (comparison{before: before, after: window(entry("b.txt", platform.Item, 0))}).effects(); len(effects) != 1 || effects[0].Gone.Name != "Rename" {
		t.Errorf("the effects are %v", effects)
	}
}

func TestADragsEffectIsWhereItsCardArrives(t *testing.T) {
	card := platform.Element{Ref: "card", Role: platform.Label, Name: "Mend the gate"}
	board := func(column platform.Ref) *scene.Scene {
		var elements []platform.Element
		for i, name := range []string{"To do", "Done"} {
			box := image.Rect(100*i, 0, 100*i+90, 100)
			if elements = append(elements, platform.Element{Ref: platform.Ref(name), Role: platform.List, Name: name, Bounds: box}); string(column) == name {
				card.Parent, card.Bounds = column, box.Inset(20)
				elements = append(elements, card)
			}
		}
		return scene.New(platform.Window{Bounds: image.Rect(0, 0, 200, 100)}, scene.Space{}, platform.Reading{Elements: elements})
	}
	if effects := (comparison{before: board("To do"), after: board("Done")}).arrival(card, "Done"); len(effects) != 1 || effects[0].Shows.Context != "Done" {
		t.Errorf("the effects are %v", effects)
	}
	if effects := (comparison{before: board("To do"), after: board("To do")}).arrival(card, "Done"); effects != nil {
		t.Errorf("a card that stayed has the effects %v", effects)
	}
}
