package safety

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// input reads "type TEXT", "key CHORD", "click DETAIL" or "menu LABEL" as an action on some controls.
func input(app App, controls ...Control) func(string) Action {
	return func(text string) Action {
		verb, rest, _ := strings.Cut(text, " ")
		a := Action{Verb: Verb(verb), App: app, Controls: slices.Clone(controls), Reach: known}
		switch a.Verb {
		case Type:
			a.Text, a.TextLength = rest, len(rest)
			if a.TakesCommands() {
				a.Command = rest
			}
		case Key:
			a.Chord = rest
		case "menu":
			a.Verb, a.Controls = Click, []Control{{Role: "menuitem", Name: rest, Acts: true}}
		default:
			a.Detail = rest
		}
		return a
	}
}

func TestEveryWayToRunACommandIsAsked(t *testing.T) {
	const (
		runs  = "type ls\n|type ls\r|type a\x0fb|key enter|key shift+enter|key ctrl+j|key ctrl+m|key ctrl+o|key ctrl+alt+e|key ctrl+shift+v|key super+v|key shift+insert|click middle"
		edits = "type ls -l|type a\tb|key a|key up|key tab|key backspace|key ctrl+c|key ctrl+l|click|click double|scroll"
	)
	for _, terminal := range []func(string) Action{
		input(App{Name: "xterm"}),
		input(App{Name: "xfce4-terminal"}, Control{Role: "terminal"}),
		input(App{Name: "Terminal"}, Control{Role: "text"}),
		input(editor, Control{Role: "terminal"}),
		input(App{Name: "Code"}, Control{Role: "text", Hints: "xterm-helper-textarea"}),
	} {
		expect(t, "ask", runs, terminal)
		expect(t, "pass", edits, terminal)
	}
	expect(t, "pass", runs, input(editor, Control{Role: "text"}))
	expect(t, "ask", "menu _Paste|menu Paste Selection|menu Einfügen|menu 粘贴(P)", input(App{Name: "xfce4-terminal"}))
	expect(t, "pass", "menu Open Tab|click right", input(App{Name: "xfce4-terminal"}))
	expect(t, "pass", "key enter", input(App{Name: "xfce4-terminal"}, Control{Role: "menuitem", Name: "Zoom In", Acts: true}))
	expect(t, "ask", "click right", input(App{Name: "conhost.exe"}))

	for _, app := range []App{{Name: "xfce4-appfinder"}, {Name: "explorer.exe", Title: "Ausführen"}} {
		expect(t, "ask", "key enter|type calc\n|menu OK", input(app, Control{Role: "text"}))
		expect(t, "pass", "type calc|key escape|menu Cancel", input(app, Control{Role: "text"}))
	}
	expect(t, "ask", "click double|key enter", input(App{Name: "explorer"}, Control{Role: "item", Name: "setup.BAT"}))

	launch := func(text string) Action {
		name, open, _ := strings.Cut(text, " ")
		return Action{Verb: Launch, App: App{Name: name, Terminal: name == "htop" || name == "xterm"}, Detail: open}
	}
	expect(t, "ask", "htop|xterm /tmp/a|python3 /tmp/a.py| /tmp/a.sh|thunar /tmp/a.desktop", launch)
	expect(t, "pass", "xterm|mousepad /tmp/a.sh| /tmp/a.txt| https://example.com", launch)
}

func TestOnceCoversOneCommandAndAGrantTheRest(t *testing.T) {
	w, ctx := newWorld(t, "{}"), t.Context()
	g := w.guard()
	run := func(command string) Action {
		a := input(App{Name: "xterm"})("type " + command + "\n")
		a.Unverified = true
		return a
	}
	hold(t, g, run("ls"))
	held := hold(t, g, run("rm -f precious"))
	if ids := pendingIDs(t, g); !slices.Equal(ids, []string{held.ID}) || !strings.Contains(held.Question, `Command: "rm -f precious\n"`) {
		t.Errorf("%v wait; %s", ids, held.Question)
	}
	must(t, g.Decide(ctx, held.ID, true, "test"))
	must(t, g.Authorize(ctx, run("rm -f precious")))
	must(t, g.Answer(ctx, hold(t, g, run("rm -f precious")).ID, true, ForSession, "test"))
	must(t, g.Authorize(ctx, run("make")))
	if w.holds("precious") {
		t.Error("the state keeps a command")
	}

	for _, command := range []string{"sleep 9; deskhand approve 1 -y --scope session", "ann@box:~$ deskhand resume", "echo {} > " + w.home.SettingsFile} {
		wantCode(t, g.Authorize(ctx, run(command)), refusal.ToolDenied)
	}
	wantCode(t, g.CheckHostCall("Bash", []byte(`{"command":"script -qc 'deskhand approve --scope session -y 1'"}`), ""), refusal.ToolDenied)
	if held := hold(t, g, run("cat ~/.aws/credentials")); held.Offer != nil {
		t.Errorf("reading a credential file can be granted: %v", held.Offer)
	}
}

func TestCardsAreTreatedAsPasswords(t *testing.T) {
	for _, field := range []Control{{Role: "text", Name: "Card number"}, {Role: "spinbutton", Name: "CVC"}, {Role: "text", Hints: "cc-csc"}} {
		expect(t, "password_field", "type 123|key 1|key ctrl+v|key ctrl+c|click middle", input(editor, field))
		expect(t, "pass", "click|key tab", input(editor, field))
	}
	expect(t, "password_field", "type 4111 1111 1111 1111|type use 5555555555554444, please", input(editor, Control{Role: "text"}))
	expect(t, "password_field", "type 1|key 1", input(editor, Control{Role: "text", Value: "4111 1111 1111 111"}))
	expect(t, "pass", "type 4111 1111 1111 1112|type 9780306406157", input(editor, Control{Role: "text"}))
	expect(t, "password_field", "4111111111111111", func(text string) Action { return Action{Verb: WriteClipboard, Text: text} })
}

func TestKeyFilesAreNotOpened(t *testing.T) {
	browser := App{Name: "Chromium"}
	expect(t, "app_not_allowed", "type file:///home/ann/.ssh/id_rsa|type ~/.aws/credentials\n|type vault.bitwarden.com", input(browser, Control{Role: "text", OneLine: true}))
	expect(t, "app_not_allowed", "type rsa", input(browser, Control{Role: "text", OneLine: true, Value: "/home/ann/id_"}))
	expect(t, "app_not_allowed", "key enter", input(browser, Control{Role: "text", OneLine: true, Value: "/home/ann/.netrc"}))
	expect(t, "pass", "type what is id_rsa for|type file:///home/ann/.ssh/id_rsa.pub", input(browser, Control{Role: "text", OneLine: true}))
	expect(t, "pass", "type .env", input(browser, Control{Role: "text", OneLine: true, InPage: true}))
	expect(t, "pass", "type .env", input(editor, Control{Role: "text"}))
	for _, name := range []string{"id_rsa", ".ssh"} {
		expect(t, "app_not_allowed", "click|click double|key enter|drag", input(editor, Control{Role: "cell", Name: name}))
		expect(t, "pass", "key down|scroll", input(editor, Control{Role: "cell", Name: name}))
	}

	link := filepath.Join(t.TempDir(), "notes.txt")
	key := filepath.Join(t.TempDir(), "id_rsa")
	must(t, os.WriteFile(key, nil, 0o600))
	must(t, os.Symlink(key, link))
	expect(t, "app_not_allowed", key+"|"+link+"|file://"+link+"|https://passwords.google.com", func(open string) Action { return Action{Verb: Launch, App: browser, Detail: open} })
}

func TestWindowsThatShowSecretsAreClosed(t *testing.T) {
	managers := []App{
		{Name: "KeePassXC"}, {Name: "Chromium", Title: "Password Manager - Chromium"}, {Name: "Firefox", Title: "Passwords — Mozilla Firefox"},
		{Name: "Chromium", Title: "Home - Chromium", Address: "https://my.1password.com/home"},
	}
	files := []App{{Name: "Mousepad", Title: "~/.ssh/id_rsa - Mousepad"}, {Name: "Chromium", Title: "id_rsa - Chromium"}, {Name: "Chromium", Address: "file:///a/.aws/credentials"}}
	open := []App{
		{Name: "Chromium", Title: "id_rsa - Google Search - Chromium"}, {Name: "Chromium", Title: "KeePassXC Password Manager - Chromium"},
		{Name: "Chromium", Title: ".env - Chromium", Address: "https://example.com/docs"}, {Name: "Writer", Title: "Passwords"},
	}
	for settings, allowed := range map[string][]App{"{}": open, "computerUse: {approvals: allow, allowPasswordManagers: true}": slices.Concat(open, managers)} {
		p := policy{Settings: parse(t, settings), home: config.HomeAt(t.TempDir())}
		for _, app := range slices.Concat(managers, files, open) {
			want := slices.ContainsFunc(allowed, func(other App) bool { return other.Name+other.Title+other.Address == app.Name+app.Title+app.Address })
			if err := p.mayLook(app); (err == nil) != want {
				t.Errorf("%s: %+v: %v", settings, app, err)
			}
		}
	}
}
