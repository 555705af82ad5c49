package windows

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

// fakeText is a text pattern. Each of its characters is some UTF-16 units.
type fakeText struct {
	characters [][]uint16
	selection  [2]int
}

type fakeRange struct {
	text *fakeText
	ends [2]int
}

func (e *fakeElement) DocumentRange() (win32.TextRange, error) {
	return &fakeRange{e.text, [2]int{0, len(e.text.characters)}}, e.failure
}

func (e *fakeElement) Selection() ([]win32.TextRange, error) {
	return []win32.TextRange{&fakeRange{e.text, e.text.selection}}, e.failure
}

func (e *fakeElement) SetNumber(number float64) error {
	e.properties[win32.UIA_RangeValueValuePropertyId] = win32.Value{Number: number}
	return e.failure
}

func (r *fakeRange) Clone() (win32.TextRange, error) { return new(*r), nil }
func (r *fakeRange) ScrollIntoView() error           { return nil }
func (r *fakeRange) Select() error                   { r.text.selection = r.ends; return nil }

func (r *fakeRange) Text(int) (string, error) {
	return string(utf16.Decode(slices.Concat(r.text.characters[r.ends[0]:r.ends[1]]...))), nil
}

func (r *fakeRange) MoveEnd(characters int) error {
	r.ends[1] = min(r.ends[1]+characters, len(r.text.characters))
	return nil
}

// MoveTo takes the other end along when it passes that.
func (r *fakeRange) MoveTo(endpoint uintptr, other win32.TextRange, itsEndpoint uintptr) error {
	if r.ends[endpoint] = other.(*fakeRange).ends[itsEndpoint]; r.ends[0] > r.ends[1] {
		r.ends[1-endpoint] = r.ends[endpoint]
	}
	return nil
}

// Rectangles gives none for what is scrolled away, which here is all but the first five characters.
func (r *fakeRange) Rectangles() ([]float64, error) {
	if r.ends[0] >= 5 {
		return nil, nil
	}
	return []float64{-490 + 10*float64(r.ends[0]), 110, 10 * float64(r.ends[1]-r.ends[0]), 20}, nil
}

func only(t *testing.T, e *fakeElement) (*tree, platform.Ref) {
	desk.Track(t)
	tr, _ := fakeTree(e)
	return tr, must(tr.Elements(t.Context(), fakeWindow)).Elements[0].Ref
}

func TestSelectingHoweverCharactersAreCounted(t *testing.T) {
	const marked, plain = "a|b| |😀|\r\n|e\u0301| |👩‍👧|\r|你|好", "ab 😀\ne\u0301 👩‍👧\n你好"
	var clusters [][]uint16
	for cluster := range strings.SplitSeq(marked, "|") {
		clusters = append(clusters, utf16.Encode([]rune(cluster)))
	}
	for name, characters := range map[string][][]uint16{"clusters": clusters, "units": slices.Collect(slices.Chunk(slices.Concat(clusters...), 1))} {
		t.Run(name, func(t *testing.T) {
			field := fake(win32.UIA_EditControlTypeId, "Field", somewhere, properties{win32.UIA_IsTextPatternAvailablePropertyId: yes})
			field.text = &fakeText{characters: characters}
			tr, ref := only(t, field)
			ctx := t.Context()
			for _, words := range []string{"", "ab", "😀", "😀\ne\u0301", "👩‍👧", "好", plain} {
				start := strings.Index(plain, words)
				span := platform.Span{Start: start, End: start + len(words)}
				check(t, tr.Select(ctx, fakeWindow, ref, span))
				got := must(tr.Passage(ctx, fakeWindow, ref))
				selected := unixLines(must((&fakeRange{field.text, field.text.selection}).Text(-1)))
				if got.Text != plain || got.Selection == nil || *got.Selection != span || selected != words {
					t.Errorf("for %q, the field has %q selected, and the passage is %+v", words, selected, got)
				}
			}
			equal(t, []image.Rectangle{must(tr.SpanBounds(ctx, fakeWindow, ref, platform.Span{Start: 1, End: 2}))}, image.Rect(20, 10, 30, 30))
			if away := must(tr.SpanBounds(ctx, fakeWindow, ref, platform.Span{Start: len(plain) - 3, End: len(plain)})); away.Min.In(fakeWindow.View()) {
				t.Errorf("what is scrolled away is at %v", away)
			}
			is(t, tr.Select(ctx, fakeWindow, ref, platform.Span{End: len(plain) + 1}), platform.ErrGone)

			field.properties[win32.UIA_IsPasswordPropertyId] = yes
			_, err := tr.Passage(ctx, fakeWindow, ref)
			is(t, err, platform.ErrUnsupported)
		})
	}
}

func TestNumbers(t *testing.T) {
	slider := fake(win32.UIA_SliderControlTypeId, "Volume", somewhere, properties{
		win32.UIA_IsRangeValuePatternAvailablePropertyId: yes, win32.UIA_RangeValueMaximumPropertyId: {Number: 10},
	})
	tr, ref := only(t, slider)
	ctx := t.Context()
	check(t, tr.SetNumber(ctx, fakeWindow, ref, 2.5))
	bounded := must(tr.Range(ctx, fakeWindow, ref))
	delete(slider.properties, win32.UIA_RangeValueMaximumPropertyId)
	equal(t, []platform.Range{bounded, must(tr.Range(ctx, fakeWindow, ref))}, platform.Range{Now: 2.5, Max: 10}, platform.Range{Now: 2.5, Min: math.Inf(-1), Max: math.Inf(1)})

	slider.properties[win32.UIA_ClassNamePropertyId] = win32.Value{Text: "msctls_trackbar32"}
	is(t, tr.SetNumber(ctx, fakeWindow, ref, 3), platform.ErrUnsupported)
	delete(slider.properties, win32.UIA_IsRangeValuePatternAvailablePropertyId)
	_, err := tr.Range(ctx, fakeWindow, ref)
	is(t, err, platform.ErrUnsupported)
}

func TestAFieldHasOnlyItsOwnFramesAddress(t *testing.T) {
	desk.Track(t)
	field := fake(win32.UIA_EditControlTypeId, "Field", somewhere, nil)
	for want, frames := range map[string][]properties{
		"https://frame.example/": {{}},
		// An editable frame gives its text in place of its address, and a page can give an element of its own any value.
		"": {{win32.UIA_IsValuePatternAvailablePropertyId: yes}, {win32.UIA_AriaPropertiesPropertyId: {Text: "valuetext=https://frame.example/"}}},
	} {
		for _, more := range frames {
			more[win32.UIA_ValueValuePropertyId] = win32.Value{Text: "https://frame.example/"}
			tr, a := fakeTree(webPage("https://top.example/", fake(win32.UIA_DocumentControlTypeId, "frame", somewhere, more, field)))
			a.focus = field
			equal(t, []string{must(tr.Details(t.Context(), fakeWindow, must(tr.Focused(t.Context(), fakeWindow)).Ref)).Address}, want)
		}
	}
}

func TestHeldChords(t *testing.T) {
	k := keyboard{keyFor: german, capsLock: true}
	for chord, want := range map[platform.Chord]struct {
		keys    []uint16
		repeats bool
	}{
		{Key: "a"}: {[]uint16{'A'}, true},
		{Modifiers: platform.Shift, Key: platform.KeyLeft}: {[]uint16{win32.VK_LSHIFT, win32.VK_LEFT}, true},
		{Key: platform.KeyEnter}:                           {[]uint16{win32.VK_RETURN}, false},
		{Key: platform.KeySpace}:                           {[]uint16{win32.VK_SPACE}, false},
		{Modifiers: platform.Ctrl}:                         {[]uint16{win32.VK_LCONTROL}, false},
	} {
		if keys, repeats, err := k.hold(chord); err != nil || !slices.Equal(keys, want.keys) || repeats != want.repeats {
			t.Errorf("%v: got %v, %t, %v", chord, keys, repeats, err)
		}
	}
	_, _, err := k.hold(platform.Chord{Key: "你"})
	is(t, err, platform.ErrUnsupported)
}
