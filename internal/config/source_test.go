package config

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func open(t *testing.T, home Home) *Source {
	t.Helper()
	source, err := Open(home)
	must(t, err)
	return source
}

func denying(tool string) string { return "toolGuard:\n  denyTools: [" + tool + "]\n" }

func TestFindHome(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	find := func(value string) Home {
		t.Setenv("DESKHAND_HOME", value)
		home, err := FindHome()
		must(t, err)
		return home
	}
	if usual := find(""); find(" \t") != usual || usual.Command("stop") != "deskhand stop" || usual.StateDir == filepath.Dir(usual.SettingsFile) {
		t.Errorf("blank gives %+v, unset %+v", find(" \t"), usual)
	}
	dir := filepath.Join(user, "my agent")
	home := find("~/my agent")
	if home.SettingsFile != filepath.Join(dir, "config.yaml") || filepath.Dir(home.StateDir) != dir {
		t.Errorf("got %+v", home)
	}
	if got, want := home.Command("resume"), `deskhand resume --home "`+dir+`"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if relative := find("here"); !filepath.IsAbs(relative.SettingsFile) {
		t.Errorf("got %+v", relative)
	}
}

func TestNoFileMeansDefaultsAndWritesNothing(t *testing.T) {
	dir := t.TempDir()
	source := open(t, HomeAt(dir))
	if made, _ := os.ReadDir(dir); len(made) > 0 || source.Problem() != nil || !reflect.DeepEqual(source.Current(), Defaults()) {
		t.Errorf("made %v, problem %v, settings %+v", made, source.Problem(), source.Current())
	}
	write(t, source.Home().SettingsFile, "# nothing yet\n")
	if source := open(t, HomeAt(dir)); source.Problem() != nil || !reflect.DeepEqual(source.Current(), Defaults()) {
		t.Errorf("only comments: problem %v, settings %+v", source.Problem(), source.Current())
	}
}

func TestLastGoodRulesSurvive(t *testing.T) {
	for name, c := range map[string]struct{ text, problem string }{
		"broken":        {"toolGuard:\n  denyTool: []", "line 2"},
		"empty":         {"", "write {}"},
		"only comments": {"# toolGuard: {}\n", "write {}"},
		"missing":       {"", "the file is missing"},
		"a folder":      {"", "not a regular file"},
	} {
		t.Run(name, func(t *testing.T) {
			home := HomeAt(t.TempDir())
			write(t, home.SettingsFile, sample)
			running := open(t, home)
			write(t, home.SettingsFile, c.text)
			if name == "missing" || name == "a folder" {
				must(t, os.Remove(home.SettingsFile))
			}
			if name == "a folder" {
				must(t, os.Mkdir(home.SettingsFile, 0o700))
			}
			running.Reload()
			for _, source := range []*Source{running, open(t, home)} {
				if problem := source.Problem(); !reflect.DeepEqual(source.Current(), sampleSettings()) || problem == nil || !strings.Contains(problem.Error(), c.problem) {
					t.Errorf("problem %v, settings %+v", problem, source.Current())
				}
			}
			must(t, os.RemoveAll(home.SettingsFile))
			write(t, home.SettingsFile, "{}")
			running.Reload()
			must(t, os.Remove(home.SettingsFile))
			for _, source := range []*Source{running, open(t, home)} {
				if source.Problem() != nil || !reflect.DeepEqual(source.Current(), Defaults()) {
					t.Errorf("after {}: problem %v, settings %+v", source.Problem(), source.Current())
				}
			}
		})
	}
}

func TestRefusesToStartWithNoGoodRules(t *testing.T) {
	home := HomeAt(t.TempDir())
	write(t, home.SettingsFile, "toolGuard:\n  denyTool: []")
	if _, err := Open(home); err == nil || !strings.Contains(err.Error(), home.SettingsFile+": line 2") {
		t.Errorf("broken file: %v", err)
	}
	write(t, home.SettingsFile, "")
	write(t, filepath.Join(home.StateDir, "last-good.yaml"), "[")
	if _, err := Open(home); err == nil || !strings.Contains(err.Error(), "last good settings cannot be read") {
		t.Errorf("empty file and a broken copy: %v", err)
	}
}

func TestReloadIsLoggedOnceWithCounts(t *testing.T) {
	home := HomeAt(t.TempDir())
	write(t, home.SettingsFile, denying("a"))
	source := open(t, home)
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	for _, text := range []string{denying("a, b, c"), "toolGuard:\n  oops: 1"} {
		write(t, home.SettingsFile, text)
		source.Reload()
		source.Reload()
	}
	if strings.Count(log.String(), "denyTools=1->3") != 1 || strings.Count(log.String(), "line 2: unknown key") != 1 {
		t.Error(log.String())
	}
}

// A saver puts text where a watcher of file will read it, in the manner of some editor or tool.
type saver func(t *testing.T, file, text string)

// checkWatch saves three times, since it is the save after a replacement that a lost watch misses.
func checkWatch(t *testing.T, save saver) {
	t.Parallel()
	dir := t.TempDir()
	source := open(t, Home{SettingsFile: filepath.Join(dir, "a", "b", "config.yaml"), StateDir: filepath.Join(dir, "state")})
	changes := make(chan [2]Settings, 10)
	source.Watch(t.Context(), func(before, after Settings) { changes <- [2]Settings{before, after} })
	source.Watch(t.Context(), nil)
	var last []string
	for _, tool := range []string{"one", "two", "three"} {
		save(t, source.Home().SettingsFile, denying(tool))
		desk.Eventually(t, "the change to "+tool, func() bool { return len(changes) > 0 })
		change := <-changes
		if !slices.Equal(change[0].ToolGuard.DenyTools, last) || !slices.Equal(change[1].ToolGuard.DenyTools, []string{tool}) {
			t.Fatalf("saving %s gave %v, then %v", tool, change[0].ToolGuard, change[1].ToolGuard)
		}
		last = source.Current().ToolGuard.DenyTools
	}
}

func TestWatch(t *testing.T) {
	for name, save := range map[string]saver{
		"truncate": write,
		"rename over": func(t *testing.T, file, text string) {
			must(t, WriteFile(file, []byte(text), 0o600))
		},
		"move away first": func(t *testing.T, file, text string) {
			_ = os.Rename(file, file+"~")
			write(t, file, text)
		},
		"remove the folders first": func(t *testing.T, file, text string) {
			must(t, os.RemoveAll(filepath.Dir(filepath.Dir(file))))
			write(t, file, text)
		},
	} {
		t.Run(name, func(t *testing.T) { checkWatch(t, save) })
	}
}

// BenchmarkReload is the time from a save to the new rules being in force.
func BenchmarkReload(b *testing.B) {
	source, err := Open(HomeAt(b.TempDir()))
	if err != nil {
		b.Fatal(err)
	}
	changed := make(chan struct{})
	source.Watch(b.Context(), func(_, _ Settings) { changed <- struct{}{} })
	for tool := "a"; b.Loop(); tool += "a" {
		if err := os.WriteFile(source.Home().SettingsFile, []byte(denying(tool)), 0o600); err != nil {
			b.Fatal(err)
		}
		<-changed
	}
}
