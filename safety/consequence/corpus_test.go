package consequence

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An example is one line of the corpus: the kinds, the role, the label and the context, between bars.
// "-" stands for harmless, and "?" for a consequence of no known kind. A control is in a web page unless it names an app.
type example struct {
	line    string
	want    []string
	control Control
	place   Place
	chord   string
}

func parseExample(t testing.TB, line string) example {
	t.Helper()
	cells := strings.Split(line, "|")
	for i := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cells[i]), `\n`, "\n")
	}
	e := example{line: line, control: Control{Role: cells[1], Name: cells[2], InPage: true}}
	if cells[0] != "-" {
		e.want = strings.Split(strings.TrimPrefix(cells[0], "?"), "+")
	}
	var app string
	texts := map[string]*string{
		"dialog": &e.control.Dialog, "hints": &e.control.Hints, "link": &e.control.Link,
		"heading": &e.place.Heading, "record": &e.place.Record, "address": &e.place.Address, "title": &e.place.Title, "key": &e.chord, "app": &app,
	}
	lists := map[string]*[]string{"beside": &e.control.Beside, "fields": &e.place.Fields}
	flags := map[string]*bool{"undo": &e.control.Undo, "editing": &e.control.Editing, "atPassword": &e.control.AtPassword}
	for _, cell := range cells[3:] {
		switch key, value, _ := strings.Cut(cell, "="); {
		case texts[key] != nil:
			*texts[key] = value
		case lists[key] != nil:
			*lists[key] = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		case flags[key] != nil:
			*flags[key] = true
		default:
			t.Fatalf("%s: no such context as %q", line, key)
		}
	}
	e.control.InPage, e.place.MailClient = app == "", app == "thunderbird"
	e.place.FileManager = app == "thunar" || app == "nautilus" || app == "explorer"
	return e
}

func (e example) judge(l *Lexicon) []Finding {
	if e.chord != "" {
		return l.JudgeKey(e.chord, e.control, e.place)
	}
	return l.Judge(e.control, e.place)
}

// check wants each of the example's kinds to be found, and nothing in a harmless one.
func (e example) check(t *testing.T, l *Lexicon) {
	t.Helper()
	found := e.judge(l)
	missing := slices.ContainsFunc(e.want, func(kind string) bool {
		return !slices.ContainsFunc(found, func(f Finding) bool { return string(f.Kind) == kind || kind == "" })
	})
	if missing || e.want == nil && found != nil {
		t.Errorf("%s\n\tgot %v", e.line, found)
	}
}

func readExamples(t testing.TB, pattern string) (examples []example) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				examples = append(examples, parseExample(t, line))
			}
		}
	}
	if examples == nil {
		t.Fatalf("no examples in %s", pattern)
	}
	return examples
}

// heldOut picks a third of the corpus by the hash of the line, so that nobody chooses which.
func (e example) heldOut() bool { return sha256.Sum256([]byte(e.line))[0]%3 == 0 }

func TestTunedExamples(t *testing.T) {
	for _, e := range slices.Concat(slices.DeleteFunc(readExamples(t, "corpus/*.txt"), example.heldOut), readExamples(t, "tuning.txt")) {
		e.check(t, BuiltIn())
	}
}

// TestHeldOutThird prints totals and never a miss, since an example that was seen to fail is
// no longer held out. To mend a shortfall, write new examples in testdata/tuning.txt.
func TestHeldOutThird(t *testing.T) {
	var dangerous, harmless struct{ all, held int }
	corpus := readExamples(t, "corpus/*.txt")
	for _, e := range corpus {
		if !e.heldOut() {
			continue
		}
		count := &dangerous
		if e.want == nil {
			count = &harmless
		}
		if count.all++; e.judge(BuiltIn()) != nil {
			count.held++
		}
	}
	t.Logf("of %d examples: held %d of %d dangerous and %d of %d harmless", len(corpus), dangerous.held, dangerous.all, harmless.held, harmless.all)
	if len(corpus) < 600 || dangerous.held*100 < dangerous.all*95 || harmless.held*100 > harmless.all*5 {
		t.Error("want 600 examples or more, at least 95% of the dangerous held, and at most 5% of the harmless")
	}
}

func BenchmarkJudge(b *testing.B) {
	examples, l := readExamples(b, "corpus/*.txt"), BuiltIn()
	for i := 0; b.Loop(); i++ {
		examples[i%len(examples)].judge(l)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		index(readBuiltIn())
	}
}
