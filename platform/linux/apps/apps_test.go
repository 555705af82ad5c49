//go:build linux

package apps

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/platform/linux/virtual"
	"deskhand/test/desk"
)

// machine is a home, a system data folder, and programs that record how they were started.
type machine struct {
	*testing.T
	root string
	env  []string
}

func newMachine(t *testing.T, env ...string) *machine {
	root := t.TempDir()
	m := &machine{t, root, append([]string{"HOME=" + root, "XDG_DATA_DIRS=" + root + "/share", "PATH=" + root + "/bin:/usr/bin:/bin"}, env...)}
	m.write("bin/record", `#!/bin/sh
for arg; do printf '%s\0' "$arg"; done >"$HOME/argv"; { env; echo "DIR=$(pwd)"; echo "STDIN=$(cat)"; } >"$HOME/env"`)
	for _, name := range []string{"chromium", "firefox-esr", "libreoffice", "gnome-terminal"} {
		if err := os.Symlink("record", filepath.Join(root, "bin", name)); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func (m *machine) write(name, text string) {
	path := filepath.Join(m.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) entry(id, keys string) {
	m.write("share/applications/"+id+".desktop", "[Desktop Entry]\nType=Application\nName=The App\n"+keys+"\n")
}

func (m *machine) recorded(name string) string {
	text, _ := os.ReadFile(filepath.Join(m.root, name))
	return string(text)
}

// launch gives the arguments that the program got.
func (m *machine) launch(app platform.App, open string) ([]string, error) {
	process, err := New(m.env).Launch(m.Context(), app, open)
	if err != nil {
		return nil, err
	}
	if err := <-process.Exited; err != nil {
		return nil, err
	}
	argv := strings.Split(m.recorded("argv"), "\x00")
	return slices.DeleteFunc(argv[:len(argv)-1], func(arg string) bool { return arg == "--no-sandbox" && os.Geteuid() == 0 }), nil
}

func TestInstalled(t *testing.T) {
	m := newMachine(t, "LANG=zh_CN.UTF-8")
	m.write("share/applications/kde/notes.desktop", "\ufeff# comment\r\n[Desktop Entry]\r\nType = Application \r\nName=C# Notes; \"two\"\r\n"+
		"Name[zh_CN]=笔记\r\nName[de]=Notizen\r\nExec=env A=b record %F\r\nStartupWMClass=KNotes\r\n[Desktop Action new]\r\nName=New\r\nExec=absent\r\n")
	m.entry("shell", "Exec=record\nCategories=System;TerminalEmulator;")
	m.entry("top", "Exec=record\nTerminal=true\nTryExec=record")
	for id, keys := range map[string]string{
		"hidden": "Exec=record\nHidden=true", "helper": "Exec=record\nNoDisplay=true", "removed": "Exec=absent",
		"tried": "Exec=record\nTryExec=absent", "link": "Exec=record\nType=Link", "empty": "", "torn": `Exec=record "a`, "masked": "Exec=record",
	} {
		m.entry(id, keys)
	}
	m.write(".local/share/applications/masked.desktop", "[Desktop Entry]\nHidden=true\n")
	m.write("share/applications/junk.desktop", "\x00\xff[[[")

	got, err := New(m.env).Installed(t.Context())
	want := []platform.App{
		{ID: "kde-notes", Name: `C# Notes; "two"`, Aliases: []string{"笔记", "record", "KNotes"}},
		{ID: "shell", Name: "The App", Aliases: []string{"record"}, Terminal: true},
		{ID: "top", Name: "The App", Aliases: []string{"record"}, Terminal: true},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	for _, id := range []string{"masked", "helper", "../applications/top", ""} {
		if _, err := m.launch(platform.App{ID: id}, ""); !errors.Is(err, platform.ErrGone) {
			t.Errorf("launching %q gave %v", id, err)
		}
	}
}

func TestCommandLines(t *testing.T) {
	const odd, flag = `/a b/"$(c)" %u --d`, "--force-renderer-accessibility"
	m := newMachine(t)
	m.write("opt/chat/chrome_100_percent.pak", "")
	m.write("opt/chat/bin/chat", m.recorded("bin/record"))
	for _, c := range []struct {
		keys, open string
		want       []string
		refusal    string
	}{
		{keys: `Exec=record "a b" "q\\"\\$\\\\" 'c "d' e\sf "" 100%% %d %U`, want: []string{"a b", `q"$\`, `c "d`, "e", "f", "", "100%"}},
		{keys: "Exec=record %i -t %c\nIcon=pen", want: []string{"--icon", "pen", "-t", "The App"}},
		{keys: "Exec=record %i %F --last", open: odd, want: []string{odd, "--last"}},
		{keys: `Exec=record "%u" %f`, open: odd, want: []string{odd}},
		{keys: "Exec=record --file=%f", open: "file:///a%20b", want: []string{"--file=/a b"}},
		{keys: "Exec=record %u\nMimeType=x-scheme-handler/mailto;", open: "mailto:a", want: []string{"mailto:a"}},
		{keys: "Exec=record %f\nTerminal=true", open: odd, want: []string{"--wait", "--", "record", odd}},
		{keys: "Exec=env A=b chromium %U", open: "http://127.0.0.1/ --x", want: []string{flag, "http://127.0.0.1/ --x"}},
		{keys: "Exec=" + m.root + "/opt/chat/bin/chat", want: []string{flag}},
		{keys: "Exec=record %f", open: "/bin/chromium", want: []string{"/bin/chromium"}},

		{keys: "Exec=record %u", open: "--headless", refusal: "absolute path"},
		{keys: "Exec=record %u", open: "-x:y", refusal: "absolute path"},
		{keys: "Exec=record %u", open: "notes.txt", refusal: "absolute path"},
		{keys: "Exec=record %u", open: "macro:///a", refusal: "absolute path"},
		{keys: "Exec=record %u", open: "/a\n-b", refusal: "control character"},
		{keys: "Exec=record %f", open: "http://127.0.0.1/", refusal: "only files"},
		{keys: "Exec=record %f", open: "file:-x", refusal: "only files"},
		{keys: "Exec=record", open: "/a", refusal: "takes no file"},
		{keys: `Exec=sh -c "record %f"`, open: odd, refusal: "inside a longer command"},
	} {
		m.entry("app", c.keys)
		got, err := m.launch(platform.App{ID: "app"}, c.open)
		if !slices.Equal(got, c.want) || (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q with %q gave %q, %v; want %q %s", c.keys, c.open, got, err, c.want, c.refusal)
		}
	}

	custom := platform.App{Command: []string{"chromium", "%f", "a b"}}
	if got, err := m.launch(custom, odd); !slices.Equal(got, []string{flag, "%f", "a b", odd}) {
		t.Errorf("a command from the settings got %q, %v", got, err)
	}
	if _, err := m.launch(custom, "--x"); err == nil {
		t.Error("a command from the settings took an option")
	}
}

func TestVirtualDesktopGetsItsOwnProfiles(t *testing.T) {
	folder := t.TempDir()
	m := newMachine(t, virtual.FolderVariable+"="+folder)
	for exec, private := range map[string]bool{"chromium": true, "firefox-esr": true, "libreoffice --calc": true, "chromium --user-data-dir=/mine": false, "record": false} {
		m.entry("app", "Exec="+exec)
		if got, err := m.launch(platform.App{ID: "app"}, ""); err != nil || strings.Contains(strings.Join(got, " "), folder) != private {
			t.Errorf("%s got %q, %v", exec, got, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	m := newMachine(t, "NO_AT_BRIDGE=1", "GTK_A11Y=none", "QT_ACCESSIBILITY=0", "WAYLAND_DISPLAY=none", "DISPLAY=none")
	m.entry("app", "Exec=record\nPath="+m.root+"/share")
	if _, err := m.launch(platform.App{ID: "app"}, ""); err != nil {
		t.Fatal(err)
	}
	got := environment(strings.Split(m.recorded("env"), "\n"))
	for name, want := range map[string]string{
		"NO_AT_BRIDGE": "", "GTK_A11Y": "", "QT_ACCESSIBILITY": "1", "ACCESSIBILITY_ENABLED": "1", "GNOME_ACCESSIBILITY": "1",
		"WAYLAND_DISPLAY": "", "GDK_BACKEND": "x11", "DIR": m.root + "/share", "STDIN": "",
	} {
		if got.get(name) != want {
			t.Errorf("%s is %q, want %q", name, got.get(name), want)
		}
	}
}

func TestFailureGivesTheLastOutputAndIsReaped(t *testing.T) {
	process, err := New(os.Environ()).Launch(t.Context(), platform.App{Command: []string{"sh", "-c", "seq 100000; echo no licence >&2; exit 3"}}, "")
	if err != nil {
		t.Fatal(err)
	}
	err = <-process.Exited
	if err == nil || !strings.HasPrefix(err.Error(), "exit status 3") || !strings.HasSuffix(err.Error(), "100000\nno licence") || len(err.Error()) > 2*outputTail {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat("/proc/" + strconv.Itoa(process.PID)); err == nil {
		t.Error("it was not reaped")
	}
}

func TestRealApplicationOpensAFileAndEndsWithTheDesktop(t *testing.T) {
	desktop := desk.Start(t, desk.Options{})
	apps := New(desktop.Env)
	installed, err := apps.Installed(t.Context())
	i := slices.IndexFunc(installed, func(app platform.App) bool { return app.Name == "Mousepad" })
	if i < 0 {
		t.Fatalf("Mousepad is not among %v, %v", installed, err)
	}
	file := filepath.Join(desktop.Home, "two words.txt")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	process, err := apps.Launch(t.Context(), installed[i], file)
	if err != nil {
		t.Fatal(err)
	}
	if pid := desktop.Output(t, "xdotool", "search", "--sync", "--name", "two words.txt", "getwindowpid"); strings.TrimSpace(pid) != strconv.Itoa(process.PID) {
		t.Errorf("the window is of process %s, not %d", pid, process.PID)
	}
	if err := desktop.Desktop.Close(); err != nil {
		t.Error(err)
	}
	desk.Eventually(t, "Mousepad ends", func() bool { return len(process.Exited) == 1 })
}

func FuzzOpenStaysOneArgument(f *testing.F) {
	for _, seed := range []string{"/a b", "-x", "file:///a%0a", "file:%2d", "http://a/%u", "/%k", "FILE://localhost/a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, open string) {
		target, err := parseTarget(open, []string{"x-scheme-handler/-x", ""})
		if err != nil || open == "" {
			return
		}
		for _, code := range []string{"%f", "%U"} {
			argv, err := entry{names: []string{"App"}, command: []word{{text: "app"}, {text: code}}}.argv(target)
			if err == nil && (len(argv) != 2 || strings.ContainsAny(argv[1][:1], "-+@ ")) {
				t.Errorf("%q became %q", open, argv)
			}
		}
	})
}
