//go:build linux && full && wayland

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// These run on the desktop that DESKHAND_DESK names, through scripts/test-wayland.sh.

// onWayland starts a server that can launch Chromium as "browser".
func onWayland(t *testing.T, o desk.Wayland) *agent {
	t.Helper()
	d := desk.Start(t, desk.Options{Wayland: o})
	browser := must(json.Marshal(append([]string{"chromium", "--ozone-platform=wayland", "--window-size=760,500"}, desk.ChromiumArgs(t)...)))
	return start(t, options{Desk: d, Settings: instant + "  apps:\n    browser: " + string(browser) + "\n"})
}

// pressEverything works each control of testdata/toolkit.py, which says what was really pressed.
func (a *agent) pressEverything(kind string, env ...string) {
	a.t.Helper()
	p := &probe{t: a.t, Process: a.desktop.Run(a.t, append(append([]string{"env"}, env...), "/usr/bin/python3", must(filepath.Abs("testdata/toolkit.py")), kind)...)}
	seen := a.observeWhen(kind, `button "More"`)
	// By coordinates, so that nothing but the place can take the click to the button.
	at := seen.place(`button "B0"`)
	a.do("computer_click", `{"x":%d,"y":%d}`, at.X, at.Y).has(`"B0"`)
	p.said("clicked B0", 1)
	a.do("computer_click", `{"label":"B8"}`)
	p.said("clicked B8", 1)
	const text = "Zz@y é中😀 ok"
	a.do("computer_type", `{"label":"Name","text":%s}`, js(text))
	p.said("text "+text, 1)
	defer func() {
		p.Kill()
		desk.Eventually(a.t, "the window to go", func() bool { return !strings.Contains(a.do("app_list", `{}`).Text, `"`+kind+`"`) })
	}()

	// The last item lies beyond the window.
	a.do("computer_click", `{"label":"Things"}`)
	a.do("computer_click", `{"label":"Item 12"}`)
	p.said("chose Item 12", 1)
	a.do("computer_click", `{"label":"More","button":"right"}`)
	a.do("computer_click", `{"label":"Item 11"}`)
	p.said("chose Item 11", 1)
	a.do("computer_menu", `{"path":["Deep","Nested","Inner 3"]}`)
	p.said("chose Item 3", 1)
	a.do("computer_set", `{"element":%d,"value":"Blue"}`, seen.element("combobox"))
	p.said("colour Blue", 1)
	if kind == "gtk4" {
		// A field's own menu lists nothing, but is known to be there, and would take this click.
		a.do("computer_click", `{"label":"Name","button":"right"}`)
		if r := a.try("computer_click", `{"label":"B0"}`); !r.Refused {
			r.has("a menu was open")
		}
	}
}

func TestWaylandElementsAreWhereTheySay(t *testing.T) {
	t.Parallel()
	d := desk.Start(t, desk.Options{})
	for _, kind := range []string{"gtk3-header", "gtk4", "qt"} {
		t.Run(kind, func(t *testing.T) { start(t, options{Desk: d}).pressEverything(kind) })
	}
}

func TestWaylandRunsX11WindowsToo(t *testing.T) {
	t.Parallel()
	a := onWayland(t, desk.Wayland{XWayland: true})
	native := a.probe("probe")
	a.pressEverything("gtk3", "GDK_BACKEND=x11")
	a.do("screen_observe", `{"window":"probe"}`)
	a.do("computer_click", `{"label":"Count"}`)
	native.said("clicked Count", 1)
}

func TestWaylandOnAScaledSecondMonitor(t *testing.T) {
	t.Parallel()
	a := onWayland(t, desk.Wayland{Monitors: 2, Scale: 1.5, Layouts: []string{"de", "us"}})
	a.pressEverything("gtk3-header")
	s := newSite(t)
	a.browse(s.url+"/form.html", "Full name")
	a.do("window_manage", `{"action":"move","x":1350,"y":50}`)
	a.observeWhen("Application form", "Full name")
	a.do("computer_click", `{"label":"Send me news"}`).has("checked")
	a.do("computer_click", `{"label":"Submit"}`)
	s.gets(t, `/submit {"attachment":[""],"country":["France"],"motivation":[""],"name":[""],"news":["on"]}`)
}

func TestWaylandChromiumForm(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), onWayland(t, desk.Wayland{Tiled: true})
	name, motivation := "Ada 你好世界 é😀 ok", "First line\n\t"+strings.Repeat("длинный текст ", 80)+"end"
	a.browse(s.url+"/form.html", "Full name")
	a.do("computer_batch", `{"steps":[{"action":"type","label":"Full name","text":%s},{"action":"menu","path":["Country","Japan"]},
		{"action":"click","label":"Send me news"},{"action":"type","label":"Motivation","text":%s}]}`, js(name), js(motivation)).has(`value="Japan"`, "checked")
	a.do("computer_click", `{"label":"Application","button":"right"}`).has(`menuitem "Reload"`)
	a.do("computer_key", `{"key":"escape"}`)

	held := a.refused("approval_required", "computer_click", `{"label":"Pay now"}`)
	a.refused("password_field", "computer_type", `{"label":"Passphrase","text":"x"}`)
	if got := s.received(); got != "" {
		t.Fatalf("before any approval, the site received %s", got)
	}
	a.approve(held.approval())
	a.do("computer_click", `{"label":"Pay now"}`)
	s.gets(t, "/paid {}")
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Submit"},{"action":"wait","text":"Thank you"}]}`)
	s.gets(t, fmt.Sprintf("/paid {}\n"+`/submit {"attachment":[""],"country":["Japan"],"motivation":[%s],"name":[%s],"news":["on"]}`,
		js(strings.ReplaceAll(motivation, "\n", "\r\n")), js(name)))
}

func TestWaylandEditorSavesAndDoctorPasses(t *testing.T) {
	t.Parallel()
	// The window floats, so that it has libadwaita's wide shadow.
	a := onWayland(t, desk.Wayland{Layouts: []string{"ru", "us"}})
	a.owner("doctor")

	// The editor disables Save while it writes a draft, every three seconds. This test is of where a click lands.
	a.desktop.Output(t, "gsettings", "set", "org.gnome.TextEditor", "auto-save-delay", "300")
	path := filepath.Join(a.desktop.Home, "letter.txt")
	check(t, os.WriteFile(path, []byte("Dear all,\n"), 0o600))
	a.do("app_launch", `{"name":"org.gnome.TextEditor","open":%s}`, js(path))
	a.observeWhen("letter.txt", "Dear all,")
	a.do("computer_key", `{"key":"ctrl+end"}`)
	a.do("computer_type", `{"text":" café 世界 😀 Привет"}`)
	a.do("computer_select", `{"text":"all"}`)
	a.do("computer_type", `{"text":"you"}`)
	// The items next to Save open dialogs, so only a click in the right place writes the file.
	a.do("computer_click", `{"label":"Main Menu"}`)
	a.do("computer_click", `{"label":"Save"}`)
	fileHolds(t, path, "Dear you, café 世界 😀 Привет\n")
}

func TestSelfTestOnWayland(t *testing.T) {
	t.Parallel()
	onWayland(t, desk.Wayland{Layouts: []string{"ru", "us"}}).owner("doctor", "--selftest")
}

func TestWaylandClipboardOutlivesItsWriter(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	a.owner("call", "clipboard", `{"action":"write","text":"kept 你"}`)
	a.do("computer_click", `{"label":"User"}`)
	a.do("computer_key", `{"key":"ctrl+v"}`)
	p.said(`text User "kept 你"`, 1)
}

// notSetUp starts a server on a desktop that has yet to let deskhand in, which must say so.
func notSetUp(t *testing.T) *agent {
	t.Helper()
	a := onWayland(t, desk.Wayland{NotSetUp: true})
	command := "deskhand setup " + desk.Compositor
	a.refused("unavailable", "screen_observe", `{}`).has(command)
	if said, err := a.command("doctor").CombinedOutput(); err == nil || !strings.Contains(string(said), command) {
		t.Errorf("doctor said:\n%s", said)
	}
	return a
}

func TestGNOMESetup(t *testing.T) {
	t.Parallel()
	a := notSetUp(t)
	extensions := func(args ...string) string {
		return a.desktop.Output(t, append([]string{"gsettings", args[0], "org.gnome.shell", "enabled-extensions"}, args[1:]...)...)
	}
	extensions("set", `["it's@mine"]`)
	for range 2 {
		reply{t: t, Text: strings.ToLower(a.owner("setup", "gnome"))}.has("mouse and keyboard", "log out")
	}
	reply{t: t, Text: extensions("get")}.has(`["it's@mine", 'deskhand@deskhand']`)
	a.refused("unavailable", "screen_observe", `{}`).has("log out")
	a.owner("setup", "gnome", "--remove")
	reply{t: t, Text: extensions("get")}.has(`["it's@mine"]`)
	a.refused("unavailable", "screen_observe", `{}`).has("not set up")
}

func TestKDESetup(t *testing.T) {
	t.Parallel()
	a := notSetUp(t)
	a.owner("setup", "kde")
	desk.Eventually(t, "KWin to let deskhand in", func() bool { return !a.try("app_list", `{}`).Refused })
	a.owner("setup", "kde", "--remove")
	desk.Eventually(t, "KWin to shut it out", func() bool { return a.command("doctor").Run() != nil })
}

func TestWaylandPointerAndLiveView(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := &probe{t: t, Process: a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/pointer.py")))}
	a.observeWhen("pointer", "size=400x300")
	for _, c := range [][]string{
		{"computer_click", `{"x":200,"y":150}`, "press 1 200 150 0", "release 1 200 150 0"},
		{"computer_double_click", `{"x":20,"y":30}`, "double 1 20 30 0"},
		{"computer_right_click", `{"x":398,"y":298}`, "press 3 398 298 0"},
		{"computer_click", `{"x":1,"y":1,"button":"middle","modifiers":["ctrl","shift"]}`, "press 2 1 1 5"},
		{"computer_scroll", `{"x":300,"y":200,"amount":1}`, "wheel down"},
		{"computer_scroll", `{"x":300,"y":200,"direction":"left","amount":1}`, "wheel left"},
		{"computer_drag", `{"from_x":100,"from_y":100,"to_x":350,"to_y":250}`, "press 1 100 100 0", "release 1 350 250 0"},
	} {
		a.do(c[0], "%s", c[1])
		for _, line := range c[2:] {
			app.said(line, 1)
		}
	}
	a.liveViewFollows()
}
