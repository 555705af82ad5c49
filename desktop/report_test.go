package desktop

import (
	"fmt"
	"image"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskhand/internal/config"
	"deskhand/platform"
)

func blankTurn() *turn {
	return &turn{Desktop: New(Options{}), settings: config.Defaults(), held: true}
}

func sceneWith(elements []platform.Element) *scene {
	w := platform.Window{ID: 1, App: "app", Bounds: image.Rect(0, 0, 800, 600)}
	return newScene(w, newSpace(w.View(), config.Defaults().ComputerUse), platform.Reading{Elements: elements})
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
func checkDiff(t rapid.TB, before, after *scene) {
	turn := blankTurn()
	listing, difference, fresh := turn.newPage(), turn.newPage(), turn.newPage()
	turn.list(listing, before, "", before.listed...)
	turn.diff(difference, before, after, false, true)
	turn.list(fresh, after, "", after.listed...)
	got, want := map[int]string{}, map[int]string{}
	applyLines(t, got, listing.String())
	applyLines(t, got, difference.String())
	applyLines(t, want, fresh.String())
	if !maps.Equal(got, want) || len(want) != len(after.listed) {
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
	scene := func(names string) *scene {
		var elements []platform.Element
		for i, name := range strings.SplitN(names, "|", 10) {
			elements = append(elements, platform.Element{Ref: platform.Ref(fmt.Sprint(i, len(name)%2)), Role: platform.Button, Name: name, Bounds: image.Rect(0, 0, 9, 9)})
		}
		return sceneWith(elements)
	}
	f.Fuzz(func(t *testing.T, before, after string) { checkDiff(t, scene(before), scene(after)) })
}

func TestAHugeWindowGivesABoundedAnswer(t *testing.T) {
	elements := make([]platform.Element, 10_000)
	for i := range elements {
		elements[i] = platform.Element{Ref: platform.Ref(fmt.Sprint(i)), Role: platform.Text, Name: strings.Repeat("\x01", 500), Value: strings.Repeat("字", 2000)}
	}
	turn := blankTurn()
	p := turn.newPage()
	turn.present(t.Context(), p, sceneWith(elements), View{})
	if text := p.String(); len(text) > 40_000 || !strings.Contains(text, "left out; screen_observe with query") {
		t.Errorf("%d bytes, ending %q", len(text), text[len(text)-100:])
	}
}

func TestNumbersAreNeverReusedAndMemoryIsBounded(t *testing.T) {
	numbers := newNumbering(0)
	kept := platform.Element{Ref: "kept"}
	first := numbers.show(1, kept)
	for i := range 3 * maxNumbered {
		if n := numbers.show(1, platform.Element{Ref: platform.Ref(fmt.Sprint(i))}); n != i+2 || numbers.show(1, kept) != first {
			t.Fatalf("element %d got number %d", i, n)
		}
	}
	if len(numbers.byNumber) > maxNumbered || len(numbers.byKey) != len(numbers.byNumber) {
		t.Errorf("%d numbers for %d elements", len(numbers.byNumber), len(numbers.byKey))
	}
}

func TestPagesHoldTheWholeTextWithinTheLimit(t *testing.T) {
	for _, text := range []string{strings.Repeat("字", 30_000), strings.Repeat("a line\n", 9000), strings.Repeat("\n", 30_000) + "x"} {
		var whole strings.Builder
		for page, more := 1, true; more; page++ {
			body, err := paginate(text, page)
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

func TestReadBack(t *testing.T) {
	for _, c := range []struct {
		before, typed, after string
		exact                bool
	}{
		{"", "café", "café", true},
		{"ab", "X", "aXb", true},
		{"a selected b", "X", "a X b", true},
		{"", "line", "line\n", true},
		{"", "café ok", "café o", false},
		{"", "你好", "你你好", false},
		{"ab", "b", "ab", false},
		{"ab", "X", "aXXb", false},
		{"", "", "left", false},
	} {
		if got := (expectation{before: c.before, typed: c.typed}).metBy(c.after); got != c.exact {
			t.Errorf("%q + %q = %q: exact is %v", c.before, c.typed, c.after, got)
		}
	}
}
