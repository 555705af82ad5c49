package config

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 for a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func edit(t *testing.T, source *Source, change func(*Settings)) string {
	t.Helper()
	_, revision := source.Revised()
	saved, err := source.Edit(revision, change)
	must(t, err)
	if _, now := source.Revised(); now != saved {
		t.Errorf("Edit gave revision %s, and the source has %s", saved, now)
	}
	text, err := os.ReadFile(source.Home().SettingsFile)
	must(t, err)
	return string(text)
}

func TestEditKeepsTheRestOfTheFile(t *testing.T) {
	change := func(s *Settings) { s.ToolGuard.DenyTools = []string{"bash", "*_x"} }
	for _, c := range []struct{ before, after string }{
		{
			"# top\ntoolGuard:\n  # above\n  denyTools: # beside\n    - write\n    - bash # risky\npythonOnly:\n  enabled: yes # for now\n# end\n",
			"# top\ntoolGuard:\n  # above\n  denyTools: # beside\n    - bash # risky\n    - '*_x'\npythonOnly:\n  enabled: yes # for now\n# end\n",
		},
		{"toolGuard:\r\n  denyTools: [] # globs\r\n", "toolGuard:\r\n  denyTools: [bash, '*_x'] # globs\r\n"},
		{"# old Mac\rtoolGuard:\r  denyTools: []\r", "# old Mac\ntoolGuard:\n  denyTools: [bash, '*_x']\n"},
		{"toolGuard: # later\n", "toolGuard: # later\n  denyTools:\n    - bash\n    - '*_x'\n"},
		{"# only\n# comments", "# only\n# comments\ntoolGuard:\n  denyTools:\n    - bash\n    - '*_x'\n"},
		{"{}", "toolGuard:\n  denyTools:\n    - bash\n    - '*_x'\n"},
	} {
		home := HomeAt(t.TempDir())
		write(t, home.SettingsFile, c.before)
		if got := edit(t, open(t, home), change); got != c.after {
			t.Errorf("got\n%s\nwant\n%s", got, c.after)
		}
	}
}

func TestEditOfAMissingFileKeepsTheRulesInForce(t *testing.T) {
	home := HomeAt(t.TempDir())
	write(t, home.SettingsFile, sample)
	open(t, home)
	must(t, os.Remove(home.SettingsFile))
	if got := edit(t, open(t, home), func(s *Settings) { s.PythonOnly.Enabled = false }); got != strings.Replace(sample, "true", "false", 1) {
		t.Error(got)
	}
}

func TestRefusedEditsLeaveTheFileAlone(t *testing.T) {
	home := HomeAt(t.TempDir())
	write(t, home.SettingsFile, sample)
	source := open(t, home)
	refused := func(text string, ttl int, want error) {
		t.Helper()
		_, revision := source.Revised()
		write(t, home.SettingsFile, text)
		_, err := source.Edit(revision, func(s *Settings) { s.ComputerUse.TTLMs = ttl })
		if now, _ := os.ReadFile(home.SettingsFile); !errors.Is(err, want) || string(now) != text {
			t.Errorf("got %v, want %v; the file is\n%s", err, want, now)
		}
	}
	refused(sample, -1, ErrInvalid)
	refused(sample+"# a note by hand\n", 5, ErrConflict)
	refused("half: [typed", 5, ErrConflict)
	refused("half: [typed", 5, ErrInvalid)
}

func TestOfTwoEditsOfOneRevisionOneWins(t *testing.T) {
	home := HomeAt(t.TempDir())
	results := make([]error, 8)
	_, revision := open(t, home).Revised()
	var group sync.WaitGroup
	for i := range results {
		source := open(t, home)
		group.Go(func() {
			_, results[i] = source.Edit(revision, func(s *Settings) { s.ComputerUse.TTLMs = i + 1 })
		})
	}
	group.Wait()
	winner := open(t, home).Current().ComputerUse.TTLMs - 1
	for i, err := range results {
		if (i == winner && err != nil) || (i != winner && !errors.Is(err, ErrConflict)) {
			t.Errorf("edit %d gave %v, and edit %d is in the file", i, err, winner)
		}
	}
}

func TestAnyRunOfEditsIsReadBack(t *testing.T) {
	awkward := []string{"null", "true", "no", "1.0", "a: b", "a, b", "# x", "*star", "- x", "微信", "it's", `"q"`, "[x]", "a\nb", "~"}
	names := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 4), func(list []string) []string { return append([]string(nil), list...) })
	rapid.Check(t, func(t *rapid.T) {
		forms := savedForms()
		text := []byte(forms[rapid.SampledFrom([]string{"clean", "BOM", "CRLF", "UTF-16LE", "single value", "document marks"}).Draw(t, "form")])
		want := sampleSettings()
		for i := range rapid.IntRange(1, 4).Draw(t, "edits") {
			list, on := names.Draw(t, "list"), rapid.Bool().Draw(t, "on")
			change := rapid.SampledFrom([]func(*Settings){
				func(s *Settings) { s.ComputerUse.DeniedApps = list },
				func(s *Settings) { s.ComputerUse.SafeControls = map[string][]string{"*": list} },
				func(s *Settings) { s.PythonOnly.Enabled, s.ComputerUse.TTLMs = on, i+1 },
				func(s *Settings) { s.ToolGuard.DenyTools = []string{fmt.Sprintf("*%d", i)} },
			}).Draw(t, "change")
			change(&want)
			var err error
			if text, err = rewrite(text, change); err != nil {
				t.Fatal(err)
			}
			if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) || !strings.HasPrefix(strings.TrimPrefix(string(text), "---\n"), "# the office machine") {
				t.Fatalf("got %+v, %v from\n%s", got, err, text)
			}
		}
	})
}
