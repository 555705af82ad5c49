//go:build linux && full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func underI3(t *testing.T) *agent {
	t.Helper()
	a := start(t, options{Desk: desk.Start(t, desk.Options{NoWindowManager: true})})
	settings := filepath.Join(t.TempDir(), "config")
	check(t, os.WriteFile(settings, []byte("# i3 config file (v4)\nfont pango:monospace 8\n"), 0o600))
	a.desktop.Run(t, "i3", "-c", settings)
	desk.Eventually(t, "i3", func() bool { return strings.Contains(a.shell("i3-msg nop"), "true") })
	return a
}

func TestAWindowOnAnotherWorkspace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		start func(*testing.T) *agent
		leave string
	}{
		"openbox": {func(t *testing.T) *agent { return start(t, options{}) }, "xdotool set_num_desktops 2 set_desktop 1"},
		"i3":      {underI3, "i3-msg workspace 2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := c.start(t)
			p := a.probe("Away")
			shown := func() bool { return a.shell("xdotool search --onlyvisible --name '^Away$'") != "" }
			leave := func() {
				a.shell(c.leave)
				desk.Eventually(t, "the other workspace", func() bool { return !shown() })
			}
			leave()
			a.do("app_list", `{}`).has(`"Away"`, "on another workspace")
			a.do("screen_observe", `{"window":"Away"}`).has(`button "Count"`, "on another workspace")
			if shown() {
				t.Error("looking changed the workspace")
			}
			a.do("computer_click", `{"label":"Count"}`)
			p.said("clicked Count", 1)
			leave()
			a.do("computer_type", `{"label":"User","text":"ada"}`)
			p.said(`text User "ada"`, 1)
			leave()
			if a.do("window_manage", `{"window":"Away","action":"focus"}`).lacks("on another workspace"); a.shell("xdotool get_desktop") != "0" || !shown() {
				t.Error("the window's own workspace is not the one that shows")
			}
		})
	}
}

func TestATilingManagerDeclines(t *testing.T) {
	t.Parallel()
	a := underI3(t)
	left, right := a.probe("Left"), a.probe("Right")
	place := func() string { return a.shell("xwininfo -name Left | grep -E 'Absolute|Width|Height|Map State'") }
	tiled := place()
	for _, request := range []string{`"move","x":200,"y":150`, `"resize","width":500,"height":700`, `"maximize"`, `"minimize"`} {
		a.refused("unavailable", "window_manage", `{"window":"Left","action":%s}`, request).has("declined")
		if now := place(); now != tiled {
			t.Fatalf("%s was declined, but the window is now:\n%s", request, now)
		}
	}

	// In tabs, one window lies over the other.
	a.shell("i3-msg layout tabbed")
	for name, p := range map[string]*probe{"Left": left, "Right": right} {
		a.do("screen_observe", `{"window":%s}`, js(name))
		a.do("computer_click", `{"label":"Count"}`)
		p.said("clicked Count", 1)
	}

	a.shell(`i3-msg '[title="Left"] floating enable'`)
	a.do("window_manage", `{"window":"Left","action":"move","x":200,"y":150}`).has("x=200 y=150")
	if now := strings.Fields(place()); now[3] != "200" || now[7] != "150" {
		t.Errorf("the floating window is at %q", now)
	}
}
