package report

import (
	"flag"
	"fmt"
	"image"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskhand/desktop/numbers"
	"deskhand/desktop/scene"
	"deskhand/internal/config"
	"deskhand/platform"
)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 for a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// written gives the text of a page, and commits its numbers.
func written(table *numbers.Table, fill func(*Page)) string {
	draft := table.Draft()
	p := NewPage(draft, config.Defaults().ComputerUse.MaxElements)
	fill(p)
	table.Commit(draft)
	return p.String()
}

func listed(table *numbers.Table, s *scene.Scene) string {
	return written(table, func(p *Page) { p.list(s, "", s.Shown()...) })
}

func differences(table *numbers.Table, before, after *scene.Scene) string {
	before = table.CarryOver(before, after)
	return written(table, func(p *Page) {
		p.Unfolded = true
		p.Difference(Difference{Before: before, After: after, Current: true})
	})
}

func whole(s *scene.Scene) string {
	return written(new(numbers.Table), func(p *Page) { p.Listing(Listing{Scene: s, Mode: scene.TreeMode}) })
}

func sceneWith(elements []platform.Element) *scene.Scene {
	w := platform.Window{ID: 1, App: "app", Bounds: image.Rect(0, 0, 800, 600)}
	return scene.New(w, scene.NewSpace(w.View(), config.Defaults().ComputerUse), platform.Reading{Elements: elements})
}

var (
	elementLine = regexp.MustCompile(`^(?:[+~] )?\[(\d+)\] (.*) @\(\d+,\d+\)$`)
	goneNumbers = regexp.MustCompile(`^\[(\d+)\](?:-\[(\d+)\])?$`)
)

// applyLines updates a reader's picture of a window from an answer, as a model would.
func applyLines(t rapid.TB, known map[int]string, answer string) {
	for line := range strings.Lines(answer) {
		line = strings.TrimSuffix(line, "\n")
		if m := elementLine.FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[1])
			known[number] = m[2]
			continue
		}
		gone, ok := strings.CutPrefix(line, "- ")
		if !ok && !strings.HasPrefix(line, "(") {
			t.Fatalf("a line of no known kind: %q", line)
		}
		for word := range strings.FieldsSeq(gone) {
			m := goneNumbers.FindStringSubmatch(word)
			if !ok || m == nil {
				break
			}
			low, _ := strconv.Atoi(m[1])
			high, _ := strconv.Atoi(m[2])
			maps.DeleteFunc(known, func(n int, _ string) bool { return n >= low && n <= max(low, high) })
		}
	}
}

// checkDiff holds for any two scenes: the first listing and the difference make the second listing.
func checkDiff(t rapid.TB, before, after *scene.Scene) {
	var table numbers.Table
	listing, difference, fresh := listed(&table, before), differences(&table, before, after), listed(&table, after)
	got, want := map[int]string{}, map[int]string{}
	applyLines(t, got, listing)
	applyLines(t, got, difference)
	applyLines(t, want, fresh)
	if !maps.Equal(got, want) || len(want) != len(after.Shown()) {
		t.Fatalf("before:\n%s\ndifference:\n%s\nafter:\n%s", listing, difference, fresh)
	}
}

func TestDifferenceRebuildsTheListing(t *testing.T) {
	element := rapid.Custom(func(t *rapid.T) platform.Element {
		text := rapid.OneOf(rapid.SampledFrom([]string{"", "OK", "x\" @(1,1)\n[9] button \"Pay"}), rapid.StringN(0, 8, -1))
		return platform.Element{
			Ref:  platform.Ref(fmt.Sprint(rapid.IntRange(1, 25).Draw(t, "ref"))),
			Role: rapid.SampledFrom([]platform.Role{platform.Button, platform.Text, platform.Label}).Draw(t, "role"),
			Name: text.Draw(t, "name"), Value: text.Draw(t, "value"),
			State:  rapid.SampledFrom([]platform.State{0, platform.Checked, platform.Disabled}).Draw(t, "state"),
			Bounds: image.Rect(0, 0, 30, 20).Add(image.Pt(0, rapid.IntRange(0, 500).Draw(t, "y"))),
		}
	})
	elements := rapid.SliceOfDistinct(element, func(e platform.Element) platform.Ref { return e.Ref })
	rapid.Check(t, func(t *rapid.T) {
		checkDiff(t, sceneWith(elements.Draw(t, "before")), sceneWith(elements.Draw(t, "after")))
	})
}

func FuzzDifference(f *testing.F) {
	f.Add("a|b|c", "b|\n- [1] button|\xff")
	of := func(names string) *scene.Scene {
		var elements []platform.Element
		for i, name := range strings.SplitN(names, "|", 10) {
			elements = append(elements, platform.Element{Ref: platform.Ref(fmt.Sprint(i, len(name)%2)), Role: platform.Button, Name: name, Bounds: image.Rect(0, 0, 9, 9)})
		}
		return sceneWith(elements)
	}
	f.Fuzz(func(t *testing.T, before, after string) { checkDiff(t, of(before), of(after)) })
}

func TestAHugeWindowGivesABoundedAnswer(t *testing.T) {
	elements := make([]platform.Element, 10_000)
	for i := range elements {
		elements[i] = platform.Element{Ref: platform.Ref(fmt.Sprint(i)), Role: platform.Text, State: platform.Editable, Name: strings.Repeat("\x01", 500), Value: strings.Repeat("字", 2000)}
	}
	if text := whole(sceneWith(elements)); len(text) > 40_000 || !strings.Contains(text, "left out; screen_observe with query") {
		t.Errorf("%d bytes, ending %q", len(text), text[len(text)-100:])
	}
}

func TestPagesHoldTheWholeTextWithinTheLimit(t *testing.T) {
	for _, text := range []string{strings.Repeat("字", 30_000), strings.Repeat("a line\n", 9000), strings.Repeat("\n", 30_000) + "x"} {
		var whole strings.Builder
		for page, more := 1, true; more; page++ {
			body, err := Paginate(text, page)
			if err != nil || len(body) > 39_000 || !utf8.ValidString(body) {
				t.Fatalf("page %d: %d bytes, %v", page, len(body), err)
			}
			body, _, more = strings.Cut(body, "\n(more on")
			whole.WriteString(body)
		}
		bare := strings.NewReplacer("| ", "", "\n", "")
		if bare.Replace(whole.String()) != bare.Replace(text) {
			t.Errorf("the pages of %.10q do not add up", text)
		}
	}
}
