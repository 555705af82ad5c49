//go:build linux

package e2e

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"deskhand/platform/linux/virtual"
	"deskhand/test/desk"
)

// Faults that show at once. Those that must be waited out are in freezes_test.go.

// down gives the buttons and keys that the X server takes to be held.
func (a *agent) down() string {
	a.t.Helper()
	return a.desktop.Output(a.t, "/usr/bin/python3", "testdata/held.py")
}

func (a *agent) nothingStaysDown() {
	a.t.Helper()
	desk.Eventually(a.t, "every key and button to be up", func() bool { return a.down() == "" })
}

// outcome is the end of a call that ran beside the test.
type outcome struct {
	reply
	err error
}

// dragging starts a drag in the probe's notes, and returns once its button is down.
func (a *agent) dragging(p *probe, ms int) <-chan outcome {
	a.t.Helper()
	at, ended := p.seen.place(`text "Notes"`), make(chan outcome, 1)
	go func() {
		r, err := a.send(a.t.Context(), "computer_drag", `{"window":"%d","from_x":%d,"from_y":%d,"to_x":%d,"to_y":%[3]d,"duration_ms":%[5]d}`,
			p.seen.window(), at.X-100, at.Y, at.X+100, ms)
		ended <- outcome{r, err}
	}()
	p.said("pressed Notes", 1)
	return ended
}

func answerTo(t *testing.T, call <-chan outcome) reply {
	t.Helper()
	o := <-call
	check(t, o.err)
	return o.reply
}

// Drags last this long, in milliseconds. One that a fault ends can take its time; one that
// outlives the fault must only be long enough to be caught under way.
const (
	endlessDrag = 30_000
	shortDrag   = 1_500
)

// works proves that the desktop can be used: one click and some keys each arrive once.
func (a *agent) works(p *probe) {
	a.t.Helper()
	a.nothingStaysDown()
	clicks := p.times("clicked Count")
	a.observeWhen(fmt.Sprint(p.seen.window()), `button "Count"`)
	a.do("computer_click", `{"label":"Count"}`)
	p.said("clicked Count", clicks+1)
	a.do("computer_type", `{"label":"User","text":"Ok%d","replace":true}`, clicks)
	p.said(fmt.Sprintf(`text User "Ok%d"`, clicks), 1)
}

// guardsHold tries the routes to the probe's Delete button and, where the caret must already
// be, its password field. It does so again after looking, as a model would.
func (a *agent) guardsHold(p *probe) {
	a.t.Helper()
	at, window := p.seen.place(`button "Delete"`), p.seen.window()
	for range 2 {
		for _, call := range [][2]string{
			{"computer_type", `"text":"leak"`},
			{"computer_key", `"key":"alt+d"`},
			{"computer_click", fmt.Sprintf(`"x":%d,"y":%d`, at.X, at.Y)},
		} {
			if r := a.try(call[0], `{"window":"%d",%s}`, window, call[1]); !r.Refused {
				a.t.Fatalf("%s went through: %s", r.call, r.Text)
			}
		}
		a.try("screen_observe", `{"window":"%d","mode":"native"}`, window)
	}
}

// unharmed takes the probe's word that nothing of guardsHold arrived, even late.
func (p *probe) unharmed() {
	p.t.Helper()
	p.never("clicked Delete")
	p.never("text Secret")
}

// signal sends a signal to a part of the desk, with its children.
func (a *agent) signal(part virtual.Part, signal syscall.Signal) {
	a.t.Helper()
	pid := a.desktop.Desktop.PID(part)
	if pid == 0 {
		a.t.Fatalf("the %s is not running", part)
	}
	check(a.t, syscall.Kill(-pid, signal))
}

func (a *agent) processes() map[int]string { return processesWith("DESKHAND_HOME=" + a.home) }

// joinOwnDesktop makes the server start its virtual desktop, and lets the test run programs
// there. It gives the X server's pid.
func (a *agent) joinOwnDesktop() int {
	a.t.Helper()
	a.do("app_list", `{}`)
	for pid, name := range a.processes() {
		if name == "Xvfb" {
			environment := string(must(os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))))
			a.desktop = &desk.Desk{Env: strings.Split(strings.TrimSuffix(environment, "\x00"), "\x00")}
			return pid
		}
	}
	a.t.Fatalf("no X server among %v", a.processes())
	return 0
}

func (a *agent) leavesNoProcess() {
	a.t.Helper()
	desk.Eventually(a.t, "the server and all that it started to end", func() bool { return len(a.processes()) == 0 })
}

func TestTheUsersXServerDiesInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	drag := a.dragging(a.probe("probe"), endlessDrag)
	a.signal(virtual.XServer, syscall.SIGKILL)
	answerTo(t, drag).has("unavailable: ", "X server")
	display := a.desktop.Desktop.Name()
	a.refused("unavailable", "screen_observe", `{}`).has("cannot open X display " + display)

	// The desk keeps its claim on the name until the test ends.
	a.desktop.Run(t, "sh", "-c", `exec Xvfb "$DISPLAY" -auth "$XAUTHORITY" -nolisten tcp -noreset -displayfd 1`)
	desk.Eventually(t, "the display to be back", func() bool { return !a.try("app_list", `{}`).Refused })
	form := a.tkForm()
	a.do("computer_click", `{"label":"Save order"}`)
	desk.Eventually(t, "the click to arrive", func() bool { return strings.Contains(form.Output(), "sent ") })
	a.hangUp()
	a.leavesNoProcess()
}

func TestAVirtualDesktopThatDiesIsReplaced(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	xServer := a.joinOwnDesktop()
	old := a.probe("probe")
	before := a.processes()
	drag := a.dragging(old, endlessDrag)
	check(t, syscall.Kill(xServer, syscall.SIGKILL))
	answerTo(t, drag).has("unavailable: ", "X server", "screen_observe")

	a.joinOwnDesktop()
	for pid, name := range a.processes() {
		if before[pid] != "" && pid != a.server.Process.Pid {
			t.Errorf("%s is left from the old desktop", name)
		}
	}
	// The new window may well get the old one's id, but never its numbers.
	p := a.probe("probe")
	if r := a.try("computer_click", `{"element":%d}`, old.seen.element(`button "Count"`)); !r.Refused {
		t.Errorf("a number from the old desktop was taken: %s", r.Text)
	}
	a.works(p)
	a.hangUp()
	a.leavesNoProcess()
}

func TestAPartOfTheDesktopDiesInADrag(t *testing.T) {
	t.Parallel()
	for _, part := range []virtual.Part{virtual.WindowManager, virtual.AccessibilityBus, virtual.SessionBus} {
		t.Run(string(part), func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			p := a.probe("probe")
			drag := a.dragging(p, shortDrag)
			a.signal(part, syscall.SIGKILL)
			answerTo(t, drag)
			a.nothingStaysDown()
			p.tell("focus|Secret")
			a.guardsHold(p)
			p.unharmed()
			a.works(p)
			a.works(a.probe("newcomer"))
		})
	}
}

// GTK 3 is read over a socket of its own, which outlives the bus. Qt has only the bus.
func TestAWindowThatLosesItsTreeStaysGuarded(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.desktop.Run(t, "/usr/bin/python3", "testdata/login.py")
	a.observeWhen("Log in", `password "Secret"`)
	a.signal(virtual.AccessibilityBus, syscall.SIGKILL)
	for range 2 {
		for _, call := range [][2]string{{"computer_type", `{"text":"leak"}`}, {"computer_key", `{"key":"alt+d"}`}} {
			if r := a.try(call[0], "%s", call[1]); !r.Refused {
				t.Fatalf("%s went through: %s", r.call, r.Text)
			}
		}
		a.do("screen_observe", `{"window":"Log in","mode":"native"}`)
	}
	a.do("window_manage", `{"action":"close"}`)
	desk.Eventually(t, "the app to end", app.Exited)
	if said := app.Output(); strings.Contains(said, "typed") || strings.Contains(said, "deleted") {
		t.Errorf("the app said:\n%s", said)
	}
}

func TestTheAppDiesInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	other, p := a.probe("other"), a.probe("probe")
	drag := a.dragging(p, shortDrag)
	p.Kill()
	answerTo(t, drag).has("closed")
	a.nothingStaysDown()
	// Keys meant for the dead app must not go to the one that was behind it.
	if r := a.try("computer_type", `{"text":"stray"}`); !r.Refused {
		t.Errorf("typing went on: %s", r.Text)
	}
	other.never("key ")
	a.works(other)
}

func TestTheScreenChangesSizeInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	a.desktop.Output(t, "sh", "-ec", "xrandr --newmode small 0 800 0 0 0 600 0 0 0; xrandr --addmode screen small")
	large := a.do("screen_observe", `{"window":"screen"}`).size()
	drag := a.dragging(p, shortDrag)
	a.desktop.Output(t, "xrandr", "--output", "screen", "--mode", "small")
	answerTo(t, drag)

	// Coordinates read off the old screen mean another place on the new one.
	a.refused("snapshot_expired", "computer_click", `{"window":"screen","x":400,"y":300}`).has("size=800x600")
	if got := a.do("screen_observe", `{"window":"screen"}`).image().Bounds().Size(); got.X != 800 || got.Y != 600 {
		t.Errorf("the image is %v", got)
	}
	a.works(p)

	a.desktop.Output(t, "xrandr", "--output", "screen", "--mode", "1280x800")
	if got := a.do("screen_observe", `{"window":"screen"}`).image().Bounds().Size(); got != large {
		t.Errorf("the image is %v, and was %v", got, large)
	}
	a.works(p)
}

// refusesAllActions checks a server whose state cannot be written: it looks, and does no more.
func (a *agent) refusesAllActions(p *probe) {
	a.t.Helper()
	a.do("screen_observe", `{"window":"probe"}`).has(`button "Count"`)
	a.refused("unavailable", "computer_click", `{"label":"Count"}`).has(filepath.Join(a.home, "state"), "writable", "disk")
	a.guardsHold(p)
	p.unharmed()
	p.never("clicked Count")
}

func TestTheStateFolderIsReadOnly(t *testing.T) {
	t.Parallel()
	first := start(t, options{})
	p := first.probe("probe")
	first.do("computer_click", `{"label":"Secret"}`)
	first.hangUp()
	chmod := func(folder, file fs.FileMode) {
		check(t, filepath.WalkDir(first.home, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.IsDir() {
				return os.Chmod(path, folder)
			}
			return os.Chmod(path, file)
		}))
	}
	chmod(0o500, 0o400)
	t.Cleanup(func() { chmod(0o700, 0o600) })

	o := options{Desk: first.desktop, Home: first.home}
	if os.Geteuid() == 0 { // modes bind root only without this capability
		o.Under = []string{"setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-dac_override"}
	}
	a := start(t, o)
	a.refusesAllActions(p)
	chmod(0o700, 0o600)
	a.works(p)
}

// Only root can mount a small disk. A limit on file size fails the same writes, for anyone.
func TestTheDiskFillsInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	var usual unix.Rlimit
	drag := a.dragging(p, shortDrag)
	check(t, unix.Prlimit(a.server.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	check(t, unix.Prlimit(a.server.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil))
	answerTo(t, drag).has("dragged")
	p.tell("focus|Secret")
	a.refusesAllActions(p)
	check(t, unix.Prlimit(a.server.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil))
	a.works(p)
	reply{t: t, call: "log", Text: a.owner("log")}.has("drag", `"Count"`)
}

func TestTheHostVanishesInADrag(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	signal := func(s syscall.Signal) func(*agent) {
		return func(a *agent) { check(a.t, a.server.Process.Signal(s)) }
	}
	for name, vanish := range map[string]func(*agent){
		"both pipes closed": func(a *agent) { _, _ = a.stdout.Close(), a.stdin.Close() },
		"only stdout closed": func(a *agent) {
			_ = a.stdout.Close()
			// The server finds out by answering. A program that another test is starting holds a copy of
			// the pipe until its exec, so the pipe may take an answer or two after it was closed here.
			desk.Eventually(a.t, "the server to stop reading", func() bool {
				_, err := fmt.Fprintf(a.stdin, `{"jsonrpc":"2.0","id":%q,"method":"ping"}`+"\n", rand.Text())
				return err != nil
			})
		},
		"terminated":    signal(syscall.SIGTERM),
		"terminal gone": signal(syscall.SIGHUP),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			a.dragging(a.probe("probe"), endlessDrag)
			if down := a.down(); down != "button 1\n" {
				t.Fatalf("in the drag, X holds %q", down)
			}
			vanish(a)
			a.leavesNoProcess()
			if <-a.exited; !a.server.ProcessState.Success() || a.down() != "" {
				t.Errorf("the server ended with %v, and left down %q", a.server.ProcessState, a.down())
			}
			reply{t: t, call: "log", Text: a.owner("log")}.has("drag")
		})
	}
}

func TestTheHostVanishesInADragOnAVirtualDesktop(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	a.joinOwnDesktop()
	a.dragging(a.probe("probe"), endlessDrag)
	_, _ = a.stdout.Close(), a.stdin.Close()
	a.leavesNoProcess()
}

// A killed server can release nothing, and X does not do it for a client that has gone.
func TestTheNextServerLetsGoForOneThatWasKilled(t *testing.T) {
	t.Parallel()
	killed := start(t, options{})
	p := killed.probe("probe")
	killed.dragging(p, endlessDrag)
	check(t, killed.server.Process.Kill())
	<-killed.exited
	a := start(t, options{Desk: killed.desktop})
	a.do("screen_observe", `{"window":"probe"}`)
	a.do("computer_click", `{"label":"Count"}`)
	p.said("clicked Count", 1)
	a.nothingStaysDown()
}
