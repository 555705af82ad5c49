package report

import (
	"image"
	"strings"
	"testing"

	"deskhand/desktop/numbers"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/platform"
)

// placed gives an element 100 by 20 pixels, in a column and row of that size.
func placed(ref, parent platform.Ref, role platform.Role, name string, column, row int) platform.Element {
	return platform.Element{Ref: ref, Parent: parent, Role: role, Name: name, Bounds: image.Rect(0, 0, 100, 20).Add(image.Pt(100*column, 20*row))}
}

func with(e platform.Element, value string, state platform.State) platform.Element {
	e.Value, e.State = value, state
	return e
}

func TestListingSaysEachThingOnce(t *testing.T) {
	for want, elements := range map[string][]platform.Element{
		`spinbutton "Nights" value="1"`: {
			placed("l", "", platform.Label, "Nights 1", 0, 0), with(placed("f", "l", platform.Spinner, "Nights", 1, 0), "1", 0),
		},
		`text "Font" value=""`: {placed("g", "", platform.Group, "Font", 0, 0), placed("f", "g", platform.Text, "Font", 0, 0)},
		`menuitem "Save"`:      {placed("m", "", platform.MenuItem, "Save", 0, 0), placed("l", "m", platform.Label, "Ctrl+S", 0, 0)},
		`document "Page", link "Hinges"`: {
			placed("d", "", platform.Document, "Page", 0, 0), placed("i", "d", platform.Item, "", 0, 0),
			placed("b", "i", platform.Label, "•", 0, 0), placed("a", "i", platform.Link, "Hinges", 1, 0),
		},
		`cell "a.txt" selected, cell "4 bytes", cell "b.txt", cell "9 bytes" selected`: {
			with(placed("1", "", platform.Cell, "a.txt", 0, 0), "", platform.Selected), with(placed("2", "", platform.Cell, "4 bytes", 1, 0), "", platform.Selected),
			placed("3", "", platform.Cell, "b.txt", 0, 1), with(placed("4", "", platform.Cell, "9 bytes", 1, 1), "", platform.Selected),
		},
	} {
		var got []string
		for _, e := range sceneWith(elements).Listed {
			got = append(got, words.Describe(e))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPaneThatListsNothingIsPointedOut(t *testing.T) {
	pane := platform.Element{Ref: "p", Role: platform.Group, Name: "Icon view", Bounds: image.Rect(0, 0, 600, 500)}
	for want, elements := range map[bool][]platform.Element{true: {pane}, false: {pane, placed("i", "p", platform.Item, "a.txt", 0, 0)}} {
		if text := whole(sceneWith(elements)); strings.Contains(text, "does not list what it shows") != want {
			t.Errorf("got:\n%s", text)
		}
	}
}

func TestADialogWithNoTreeWarnsOfEnter(t *testing.T) {
	dialog := sceneWith(nil)
	dialog.Window.Kind = platform.DialogWindow
	if text := whole(dialog); !strings.Contains(text, "may be Cancel") {
		t.Errorf("got:\n%s", text)
	}
}

// difference gives what is said of after, to a model that was shown before.
func difference(before, after *scene.Scene) (*numbers.Table, string) {
	table := new(numbers.Table)
	listed(table, before)
	return table, differences(table, before, after)
}

func TestAButtonMadeAnewKeepsItsNumberOutsideDocuments(t *testing.T) {
	page := placed("page", "", platform.Document, "Orders", 0, 1)
	table, said := difference(
		sceneWith([]platform.Element{placed("old", "", platform.Button, "Reload", 0, 0), page, placed("first", "page", platform.Button, "Cancel", 0, 1)}),
		sceneWith([]platform.Element{placed("new", "", platform.Button, "Reload", 0, 0), page, placed("second", "page", platform.Button, "Cancel", 0, 1)}))
	if want := "+ [4] button \"Cancel\" @(50,30)\n- [3] button \"Cancel\""; said != want {
		t.Errorf("got:\n%s", said)
	}
	if shown, _ := table.Lookup(1); shown.Selector.Ref != "new" {
		t.Errorf("[1] is %q", shown.Selector.Ref)
	}
}

func TestNumbersAreSaidToHoldOnlyIfTheirNamesDo(t *testing.T) {
	before := sceneWith([]platform.Element{placed("1", "", platform.Cell, "a.txt", 0, 0), placed("2", "", platform.Cell, "b.txt", 0, 1)})
	for name, ending := range map[string]string{"a.txt": "the numbers still hold)", "z.txt": "~ [1] cell \"z.txt\" @(50,10)\n(1 element moved)"} {
		after := sceneWith([]platform.Element{placed("1", "", platform.Cell, name, 0, 0), placed("2", "", platform.Cell, "b.txt", 0, 2)})
		if _, said := difference(before, after); !strings.HasSuffix(said, ending) {
			t.Errorf("got %q, want it to end in %q", said, ending)
		}
	}
}

func TestDifferenceOfAWindowItself(t *testing.T) {
	plain, maximized, blind := sceneWith(nil), sceneWith(nil), sceneWith(nil)
	maximized.Window.State, blind.Incomplete = platform.Maximized, "no bus"
	for _, c := range []struct {
		before, after *scene.Scene
		ending        string
	}{{plain, maximized, " maximized"}, {maximized, plain, " restored"}, {plain, blind, "no bus)"}, {blind, blind, ""}} {
		if _, said := difference(c.before, c.after); !strings.HasSuffix(said, c.ending) || (said == "") != (c.ending == "") {
			t.Errorf("got %q, want it to end in %q", said, c.ending)
		}
	}
}
