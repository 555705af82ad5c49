//go:build linux

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"deskhand/platform/linux/virtual"
	"deskhand/test/desk"
)

// kill ends the server as kill -9 does.
func (a *agent) kill() {
	a.t.Helper()
	check(a.t, a.server.Process.Kill())
	<-a.exited
}

// keepers gives the processes that give back what servers on this desktop had borrowed.
func (a *agent) keepers() []int {
	found := processesWith("XAUTHORITY=" + a.variable("XAUTHORITY"))
	maps.DeleteFunc(found, func(_ int, name string) bool { return name != "deskhand-keeper" })
	return slices.Collect(maps.Keys(found))
}

func (a *agent) keeper() int {
	a.t.Helper()
	desk.Eventually(a.t, "the keeper", func() bool { return len(a.keepers()) == 1 })
	return a.keepers()[0]
}

func (a *agent) variable(name string) string {
	return strings.TrimSpace(a.desktop.Output(a.t, "printenv", name))
}

func (a *agent) noKeeperIsLeft() {
	a.t.Helper()
	desk.Eventually(a.t, "the keeper to end", func() bool { return len(a.keepers()) == 0 })
}

// ownerCopies has another program take the clipboard.
func (a *agent) ownerCopies(text string) {
	a.t.Helper()
	a.desktop.Output(a.t, "sh", "-c", `printf %s "$0" | xclip -selection clipboard`, text)
	desk.Eventually(a.t, "the owner's copy", func() bool { return a.copied() == text })
}

func (a *agent) copied() string {
	a.t.Helper()
	return a.desktop.Output(a.t, "sh", "-c", "xclip -o -selection clipboard || true")
}

// keyboard is the keymap and the lock lights.
func (a *agent) keyboard() string {
	a.t.Helper()
	return a.desktop.Output(a.t, "sh", "-c", `xset q | grep 'LED mask'; xkbcomp -w 0 "$DISPLAY" -`)
}

func TestTheKeyboardIsPutBackAfterAKill(t *testing.T) {
	t.Parallel()
	for name, keeperToo := range map[string]bool{"by the keeper": false, "by the next server": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			file := filepath.Join(t.TempDir(), "typed")
			a.desktop.Run(t, "xterm", "-T", "sink", "-e", "sh", "-c", `stty -icanon; exec cat >"$0"`, file)
			a.observeWhen("sink", "sink")
			a.desktop.Output(t, "xdotool", "key", "Caps_Lock")
			before := a.keyboard()

			var text strings.Builder
			for r := range rune(3000) {
				text.WriteRune('一' + r)
			}
			go a.send(t.Context(), "computer_type", `{"text":%s}`, js(text.String())) //nolint:errcheck // the server dies in this call
			desk.Eventually(t, "the first characters", func() bool { typed, _ := os.ReadFile(file); return len(typed) > 0 })
			check(t, a.server.Process.Signal(syscall.SIGSTOP))
			if a.keyboard() == before {
				t.Fatal("nothing is on loan")
			}
			if keeperToo {
				check(t, syscall.Kill(a.keeper(), syscall.SIGKILL))
			}
			a.kill()
			if keeperToo {
				a = start(t, options{Desk: a.desktop})
				a.do("screen_observe", `{"window":"sink"}`)
				a.do("computer_type", `{"text":"完了"}`)
				desk.Eventually(t, "the next server's text", func() bool { typed, _ := os.ReadFile(file); return strings.HasSuffix(string(typed), "完了") })
				a.hangUp()
			}
			desk.Eventually(t, "the keymap and Caps Lock to be back", func() bool { return a.keyboard() == before })
			a.nothingStaysDown()
			a.noKeeperIsLeft()
		})
	}
}

func TestADragIsCalledOffAfterAKill(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	x := a.xev("500x400+100+100")
	go a.send(t.Context(), "computer_drag", `{"from_x":100,"from_y":100,"to_x":400,"to_y":300,"duration_ms":%d}`, endlessDrag) //nolint:errcheck // the server dies in this call
	press := x.await("ButtonPress", 1)[0]
	desk.Eventually(t, "the drag to get going", func() bool { path := x.events("Motion"); return path[len(path)-1].at != press.at })
	a.kill()
	if release := x.await("ButtonRelease", 1)[0]; release.at != press.at {
		t.Errorf("the button was pressed at %v and let go at %v", press.at, release.at)
	}
	a.nothingStaysDown()
	a.noKeeperIsLeft()
}

func TestWhatWasCopiedOutlastsTheServer(t *testing.T) {
	t.Parallel()
	desktop := desk.Start(t, desk.Options{})
	write := func(text string) *agent {
		a := start(t, options{Desk: desktop})
		a.do("clipboard", `{"action":"write","text":%s}`, js(text))
		return a
	}

	a := write("after an exit 文")
	if a.hangUp(); a.copied() != "after an exit 文" {
		t.Errorf("the clipboard holds %q", a.copied())
	}
	for _, output := range []int{syscall.Stdout, syscall.Stderr} {
		if held := must(os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", a.keeper(), output))); held != os.DevNull {
			t.Errorf("the keeper holds %s", held)
		}
	}

	long := strings.Repeat("after a kill ", 50_000)
	write(long).kill()
	desk.Eventually(t, "the text of the killed server", func() bool { return a.copied() == long })

	// What the owner copies later stays, and leaves a keeper nothing to keep.
	a = write("replaced")
	a.ownerCopies("the owner's")
	a.kill()
	a.noKeeperIsLeft()
	if a.copied() != "the owner's" {
		t.Errorf("the clipboard holds %q", a.copied())
	}
}

func TestTheKeeperEndsWithTheDisplay(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.do("clipboard", `{"action":"write","text":"kept"}`)
	a.hangUp()
	keeper := fmt.Sprintf("/proc/%d/exe", a.keeper())
	a.signal(virtual.XServer, syscall.SIGKILL)
	desk.Eventually(t, "the keeper to end", func() bool { _, err := os.Readlink(keeper); return err != nil })
}
