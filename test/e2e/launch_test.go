//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"deskhand/test/desk"
)

func alive(pid int) bool {
	_, err := os.Stat(fmt.Sprint("/proc/", pid))
	return err == nil
}

// processesWith names, by pid, the running processes that have a variable, such as "DESKHAND_HOME=/x".
func processesWith(variable string) map[int]string {
	found := map[int]string{}
	for _, path := range must(filepath.Glob("/proc/[0-9]*/environ")) {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte(variable+"\x00")) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "comm"))
			found[must(strconv.Atoi(filepath.Base(filepath.Dir(path))))] = string(bytes.TrimSpace(command))
		}
	}
	return found
}

func TestLaunchTakesOnlyInstalledApps(t *testing.T) {
	t.Parallel()
	marker := filepath.Join(t.TempDir(), "ran")
	a := start(t, options{Settings: instant + `  apps:
    noisy: [sh, -c, 'echo chatter; cat; exec xmessage -title "Noisy window" hello']
    broken: [sh, -c, 'echo no licence >&2; exit 3']
`})
	a.refused("not_found", "app_launch", `{"name":%s}`, js("touch "+marker))
	a.refused("not_found", "app_launch", `{"name":"/usr/bin/touch","open":"file://%s"}`, marker)
	a.refused("not_found", "app_launch", `{"name":"galculater"}`).has("alculator")
	a.refused("not_found", "app_launch", `{"name":"mousepad","open":"--version"}`)
	if _, err := os.Stat(marker); err == nil {
		t.Error("a command line was run")
	}
	a.refused("unavailable", "app_launch", `{"name":"broken"}`).has("no licence")

	// Its output would break the protocol, and its cat would eat our requests.
	noisy := a.do("app_launch", `{"name":"noisy"}`).has(`"Noisy window"`)
	pid := noisy.numbers(`pid=(\d+)`)[0]
	a.do("app_list", `{"installed":true}`).has(`"Noisy window"`, `"noisy"`, `"Mousepad"`)
	if !alive(pid) {
		t.Fatalf("there is no process %d", pid)
	}
	a.do("window_manage", `{"action":"close"}`)
	desk.Eventually(t, "the app to be reaped", func() bool { return !alive(pid) })
}

func TestLaunchReusesARunningAppAndOpensFiles(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	first := a.do("app_launch", `{"name":"galculator"}`).window()
	if again := a.do("app_launch", `{"bundle_id":"galculator.desktop"}`).has("already", `button "7"`); again.window() != first {
		t.Errorf("a second window: %s", again.Text)
	}
	if second := a.do("app_launch", `{"name":"galculator","creates_new_instance":true}`); second.window() == first {
		t.Errorf("the same window: %s", second.Text)
	}
	for _, name := range []string{"one $(x).txt", "two.txt"} {
		path := filepath.Join(t.TempDir(), name)
		check(t, os.WriteFile(path, []byte("inside "+name), 0o600))
		a.do("app_launch", `{"name":"mousepad","open":%s}`, js(path)).has(`value="inside ` + name)
	}
}

func TestVirtualDesktopsStandApartAndEndWithTheirServer(t *testing.T) {
	t.Parallel()
	closed, killed := start(t, options{Bare: true}), start(t, options{Bare: true, Args: []string{"--size", "800x600"}})
	if running := processesWith("DESKHAND_HOME=" + closed.home); len(running) != 1 {
		t.Errorf("before any call there are %v", running)
	}
	closed.do("app_launch", `{"name":"galculator"}`).has("virtual desktop", "XAUTHORITY")
	killed.do("app_launch", `{"name":"mousepad"}`)
	killed.do("screen_observe", `{"window":"screen"}`).has("size=800x600", "mousepad").lacks("galculator")

	// The root window has no menu, with its Exit and its terminal.
	killed.do("computer_right_click", `{"x":2,"y":2}`).has("no visible change")

	for _, a := range []*agent{closed, killed} {
		if running := processesWith("DESKHAND_HOME=" + a.home); len(running) < 4 {
			t.Fatalf("the desktop's processes cannot be told: %v", running)
		}
	}
	closed.hangUp()
	check(t, killed.server.Process.Kill())
	for _, a := range []*agent{closed, killed} {
		desk.Eventually(t, "the desktop to end", func() bool { return len(processesWith("DESKHAND_HOME="+a.home)) == 0 })
	}
}
