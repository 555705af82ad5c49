package report

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"deskhand/desktop/numbers"
	"deskhand/desktop/scene"
	"deskhand/platform"
)

// column gives elements one under the other, named by a function of their place.
func column(count int, role platform.Role, name func(i int) string) (elements []platform.Element) {
	for i := range count {
		elements = append(elements, placed(platform.Ref(fmt.Sprint(role, i)), "", role, name(i), 0, i))
	}
	return elements
}

func toolbar(name string, buttons ...string) []platform.Element {
	bar := platform.Element{Ref: "bar", Role: platform.Toolbar, Name: name, Bounds: image.Rect(0, 20, 3000, 40)}
	elements := []platform.Element{placed("file", "", platform.Menu, "File", 0, 0), bar}
	for i, button := range buttons {
		elements = append(elements, placed(platform.Ref(fmt.Sprint(i)), "bar", platform.Button, button, i, 1))
	}
	return elements
}

func TestRunsAreFolded(t *testing.T) {
	palette := column(70, platform.Item, func(int) string { return "" })
	palette[5].State = platform.Selected
	long := toolbar("Format", strings.Split("abcdefghijklmnop", "")...)
	long[3].State = platform.Checked
	gap := column(9, platform.Item, func(i int) string { return fmt.Sprintf("p%d.png", i+i/5) })
	for want, elements := range map[string][]platform.Element{
		`(69 more like it, [2]-[70], the last @(50,1390); [6] selected)`: palette,
		`(items [2]-[12] count on to "scan-019.txt")`:                    column(12, platform.Item, func(i int) string { return fmt.Sprintf("scan-%03d.txt", i+8) }),
		`"p4.png" "p6.png"`: gap,
		`in place of 0/0 they have 1/1 2/4 3/9 4/16 5/25 6/36 7/49)`:           column(8, platform.Group, func(i int) string { return fmt.Sprintf("Point %d of series 1: %d", i, i*i) }),
		`(buttons [2]-[5]: "Cut" [3] "" [4] "File" "Say \"hi\")\n[9] button")`: toolbar("Edit", "Cut", "", "File", "Say \"hi\")\n[9] button"),
		`(16 buttons [2]-[17], which query "Format" lists; checked: "b")`:      long,
	} {
		table, s := new(numbers.Table), sceneWith(elements)
		text := written(table, func(p *Page) { p.Listing(Listing{Scene: s, Mode: scene.TreeMode}) })
		if !strings.Contains(text, want) || strings.Count(text, "\n") > 2 {
			t.Errorf("want %s in three lines, got:\n%s", want, text)
		}
		for i, e := range s.Listed {
			if shown, _ := table.Lookup(i + 1); shown.Selector.Ref != e.Ref {
				t.Errorf("[%d] is %q, not %q, in:\n%s", i+1, shown.Selector.Ref, e.Ref, text)
			}
		}
	}
}

func TestKeysAndShortListsKeepTheirLines(t *testing.T) {
	for _, elements := range [][]platform.Element{
		column(10, platform.Button, func(i int) string { return fmt.Sprint(i) }),
		column(7, platform.Item, func(i int) string { return fmt.Sprint("Item ", i) }),
	} {
		if text := whole(sceneWith(elements)); strings.Count(text, " @(") != len(elements) {
			t.Errorf("got:\n%s", text)
		}
	}
}

func TestAToolbarIsListedByItsName(t *testing.T) {
	s := sceneWith(toolbar("Format", strings.Split("abcdefghijklmnop", "")...))
	if text := written(new(numbers.Table), func(p *Page) { p.Listing(Listing{Scene: s, Query: "format"}) }); strings.Count(text, "] button") != 16 {
		t.Errorf("got:\n%s", text)
	}
}

func TestADepartedPageIsOneLine(t *testing.T) {
	_, said := difference(sceneWith([]platform.Element{placed("d", "", platform.Document, "Page", 0, 0), placed("a", "d", platform.Link, "Next", 0, 0)}), sceneWith(nil))
	if said != "- [1]-[2] (2 elements)" {
		t.Errorf("got:\n%s", said)
	}
}

func TestAChangeInTheMiddleOfALongTextIsShown(t *testing.T) {
	editor := func(word string) *scene.Scene {
		return sceneWith([]platform.Element{with(placed("e", "", platform.Text, "", 0, 0), strings.Repeat("a ", 400)+word+strings.Repeat(" z", 400), platform.Editable)})
	}
	if _, said := difference(editor("cat"), editor("dog")); !strings.Contains(said, "a dog z") || strings.Count(said, "…") != 2 || len(said) > 120 {
		t.Errorf("got:\n%s", said)
	}
}
