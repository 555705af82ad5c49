package safety

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

func TestAnActionHasEveryKindThatItMay(t *testing.T) {
	p := policy{Settings: parse(t, "computerUse: {dangerousWords: [gift], dangerousKeys: [shift+delete]}")}
	box := Control{Role: "text", Name: "Chat", Beside: "Attach\nSend", InPage: true}
	files := App{Name: "Thunar"}
	for _, c := range []struct {
		action Action
		want   []config.Kind
	}{
		{clickOn("button", "Pay and send"), []config.Kind{config.Pay, config.Send}},
		{clickOn("button", "Send gift"), []config.Kind{"", config.Send}},
		{answer("Send", "You will be charged $5."), []config.Kind{config.Pay, config.Send}},
		{answer("Kyllä", "Haluatko varmasti poistaa tiedoston?"), []config.Kind{""}},
		{Action{Verb: Key, Chord: "shift+delete"}, []config.Kind{"", config.Destroy}},
		{Action{Verb: Key, Chord: "delete", App: files}, []config.Kind{config.Destroy}},
		{Action{Verb: Key, Chord: "delete", App: files, Controls: []Control{{Role: "text"}}}, nil},
		{Action{Verb: Type, Text: "hello\n", Controls: []Control{box}}, []config.Kind{config.Send}},
		{Action{Verb: Type, Text: "hello", Controls: []Control{box}}, nil},
	} {
		var got []config.Kind
		for _, f := range p.danger(c.action) {
			got = append(got, f.kind)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.action.describe(), got, c.want)
		}
	}
}

func TestWordFilesAreTheOwners(t *testing.T) {
	home := config.HomeAt(t.TempDir())
	g := New(home, config.Defaults, Options{})
	defer g.Close()
	file, kept := filepath.Join(home.WordsDir(), "en.txt"), filepath.Join(t.TempDir(), "words.txt")
	must(t, os.Mkdir(home.WordsDir(), 0o700))
	must(t, os.WriteFile(kept, []byte("destroy: yeet"), 0o600))
	must(t, os.Link(kept, file))
	if !g.Doubts(clickOn("button", "Yeet")) || g.WordsProblem() != nil {
		t.Errorf("the file is not in force: %v", g.WordsProblem())
	}
	for _, path := range []string{file, kept, filepath.Join(home.WordsDir(), "new.txt")} {
		for tool, input := range map[string]map[string]string{"Write": {"file_path": path}, "Bash": {"command": "echo harmless: delete >> '" + path + "'"}} {
			text, _ := json.Marshal(input)
			if err := g.CheckHostCall(tool, text, ""); !refusal.Is(err, refusal.ToolDenied) {
				t.Errorf("%s %s: got %v", tool, text, err)
			}
		}
	}
	for _, a := range []Action{{Verb: Type, App: App{Title: file + " - Mousepad"}}, {Verb: Launch, Detail: file}} {
		if err := g.policy().mayTouch(a); !refusal.Is(err, refusal.AppNotAllowed) {
			t.Errorf("%s: got %v", a.describe(), err)
		}
	}
	must(t, os.WriteFile(kept, []byte("\ndestroy yeet"), 0o600))
	if err := g.WordsProblem(); err == nil || !strings.Contains(err.Error(), "en.txt: line 2") || !g.Doubts(clickOn("button", "Delete")) {
		t.Errorf("a broken file gave %v", err)
	}
}
