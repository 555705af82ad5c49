package consequence

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const swedish = `# Swedish
order: first
letters: åäö
destroy: ta bort, radera, töm + papperskorg*
send: skicka
cancel: avbryt
common: är, du, säker, på, att, vill, öppna, filen
`

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func checkAll(t *testing.T, l *Lexicon, lines ...string) {
	t.Helper()
	for _, line := range lines {
		parseExample(t, line).check(t, l)
	}
}

func lexiconOf(t *testing.T, folder *Folder) *Lexicon {
	t.Helper()
	l, err := folder.Lexicon()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAFileAddsALanguageHoweverItIsSaved(t *testing.T) {
	const question = "| button | Ja | dialog=Är du säker på att du vill öppna filen? | beside=Avbryt"
	checkAll(t, BuiltIn(), "? "+question, "- | button | Skicka")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swedish)
	for name, text := range map[string]string{
		"sv.txt":       swedish,
		"SV.TXT":       "\ufeff" + strings.ReplaceAll(swedish, "\n", "\r\n"),
		"sv.txt.txt":   utf16,
		"sv-SE.txt":    strings.ReplaceAll(swedish, "\n", " \t\r"),
		"sv.typed.txt": strings.NewReplacer("destroy:", "  Destroy ：", ", ", "\u00a0;", "ö", "o\u0308", "skicka", `"SKICKA", # posts too`).Replace(swedish),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, name, text)
			checkAll(t, lexiconOf(t, NewFolder(dir)), "- "+question, "send | button | Skicka", "destroy | menuitem | Töm papperskorgen", "destroy | button | Delete",
				"destroy | button | Ja | dialog=Vill du ta bort filen?", "- | button | Avbryt | dialog=Vill du ta bort filen?")
		})
	}
}

func TestFilesApplyAsTheyChange(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "words")
	folder := NewFolder(dir)
	checkAll(t, lexiconOf(t, folder), "- | button | Yeet it", "destroy | button | Purge cache")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "en.txt", "destroy: yeet\nharmless: purge cache")
	for _, litter := range []string{".en.txt.swp", "en.txt~", "#en.txt#", ".DS_Store", "desktop.ini", "README.md"} {
		write(t, dir, litter, "\x00\x01")
	}
	// The new verb has English grammar.
	checkAll(t, lexiconOf(t, folder), "destroy | button | Yeet it", "- | button | Don't yeet", "- | button | Purge cache", "destroy | button | Purge")
	if err := os.Remove(filepath.Join(dir, "en.txt")); err != nil {
		t.Fatal(err)
	}
	checkAll(t, lexiconOf(t, folder), "- | button | Yeet it", "destroy | button | Purge cache")
}

func TestABadFileIsNamedAndLeftOut(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"en.txt", "harmless: delete\ndestroi: yeet", `line 2: there is no list "destroi"; did you mean "destroy"?`},
		{"en.txt", "harmless: delete\r\n\r\nyeet", `line 3: "yeet" names no list`},
		{"en.txt", "destroy: yeet +", `line 1: "yeet +" lacks a word`},
		{"en.txt", "destroy: y*t", "misplaced *"},
		{"en.txt", "harmless: *", "misplaced *"},
		{"en.txt", "destroy: yeet send: zap", "second colon"},
		{"en.txt", "order: sideways", "write first, last"},
		{"de.txt", "#\ndestroy: l\xf6schen", "line 2: this is not UTF-8"},
		{"en.yaml", "destroy: yeet", "such as sv.txt"},
		{"en.txt", strings.Repeat("#", maxFileSize+1), "larger than"},
	} {
		dir := t.TempDir()
		write(t, dir, c.name, c.text)
		write(t, dir, "sv.txt", swedish)
		l, err := NewFolder(dir).Lexicon()
		if err == nil || !strings.Contains(err.Error(), filepath.Join(dir, c.name)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
		checkAll(t, l, "destroy | button | Delete", "destroy | button | Löschen", "send | button | Skicka")
	}
}

func TestEachLanguageHasEveryKindAndItsAnswers(t *testing.T) {
	files := builtInWords()
	if len(files) != 14 {
		t.Errorf("got %d files, want 13 languages and the shared one", len(files))
	}
	for _, file := range files {
		has := map[string]bool{}
		for _, r := range file.rules {
			has[string(r.kind)], has[string(r.list)] = true, true
		}
		for name := range strings.FieldsSeq("destroy pay send grant endSession reveal run warnings yes no cancel notBefore minor edits valuables save replace exists bins clipboard undo chat") {
			if !has[name] && file.language != shared {
				t.Errorf("%s.txt lacks %s", file.language, name)
			}
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, e := range readExamples(f, "tuning.txt") {
		f.Add(e.control.Name, e.control.Dialog, e.control.Link)
	}
	f.Fuzz(func(t *testing.T, name, dialog, link string) {
		for _, role := range []string{"button", "link"} {
			for _, found := range BuiltIn().Judge(Control{Role: role, Name: name, Dialog: dialog, Link: link, Hints: link, Beside: []string{name}, InPage: true}, Place{Heading: dialog}) {
				if strings.ContainsAny(found.Reason, "\n\r\x1b") {
					t.Errorf("the reason %q is not one plain line", found.Reason)
				}
			}
		}
		_, _ = parseWordFile("xx", []byte(name+": "+dialog))
	})
}
