package transcript

import "testing"

func row(w *Writer, cells ...string) {
	w.BeginRow()
	for _, text := range cells {
		w.Cell()
		w.Add(text)
	}
	w.EndRow()
}

func TestLayout(t *testing.T) {
	for want, write := range map[string]func(*Writer){
		"a\nb c": func(w *Writer) {
			w.Break()
			w.Add("a")
			w.Break()
			w.Space()
			w.Add("b ")
			w.Space()
			w.Add("c")
			w.Break()
		},
		"a\n\nb":        func(w *Writer) { w.Add("a\n\n"); w.Break(); w.Add("b") },
		"a\t\n\tb\nc d": func(w *Writer) { row(w, "a ", ""); row(w, "", "b"); row(w, "c\nd") },
		"a b\tc": func(w *Writer) {
			w.BeginRow()
			w.Cell()
			row(w, "a", "b")
			w.Cell()
			w.Add("c")
			w.EndRow()
		},
		"a\n[cut: why]": func(w *Writer) { w.BeginRow(); w.Cell(); w.Add("a"); w.MarkCut("why") },
	} {
		w := New(100)
		if write(w); w.String() != want {
			t.Errorf("got %q, want %q", w, want)
		}
	}
}

func TestLimitCountsCharacters(t *testing.T) {
	w := New(3)
	if w.Add("你好😀"); w.Full() || w.Room() != 0 {
		t.Errorf("at the limit, full is %t and the room is %d", w.Full(), w.Room())
	}
	if w.Add("!"); !w.Full() || w.String() != "你好😀" {
		t.Errorf("past the limit, full is %t and the text is %q", w.Full(), w)
	}
}
