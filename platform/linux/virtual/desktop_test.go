//go:build linux

package virtual_test

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"deskhand/platform/linux/virtual"
	"deskhand/test/desk"
)

func variable(env []string, name string) string {
	for _, v := range env {
		if value, ok := strings.CutPrefix(v, name+"="); ok {
			return value
		}
	}
	return ""
}

// attempt runs a program that may fail.
func attempt(env []string, argv ...string) (string, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = env
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func accessibilityOn(env []string) bool {
	output, _ := attempt(env, "dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus",
		"org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", "string:IsEnabled")
	return strings.Contains(output, "boolean true")
}

// registryAnswers goes the way that an application does: by the root window's property.
func registryAnswers(env []string) bool {
	property, _ := attempt(env, "xprop", "-root", "AT_SPI_BUS")
	_, address, _ := strings.Cut(strings.TrimRight(property, "\"\n"), `"`)
	_, err := attempt(env, "dbus-send", "--print-reply", "--bus="+address, "--dest=org.a11y.atspi.Registry",
		"/org/a11y/atspi/accessible/root", "org.a11y.atspi.Accessible.GetChildren")
	return address != "" && err == nil
}

func TestDesktopsSideBySideAreReadyAndPrivate(t *testing.T) {
	desktops := make([]*virtual.Desktop, 3)
	var started sync.WaitGroup
	for i := range desktops {
		started.Go(func() {
			runtime.LockOSThread() // never unlocked: the thread ends, and the desktop must not
			d, err := virtual.Start(t.Context(), virtual.Options{Size: image.Pt(640+i, 480)})
			if err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(func() { _ = d.Close() })
			desktops[i] = d
		})
	}
	started.Wait()
	if t.Failed() {
		return
	}
	for i, d := range desktops {
		if root, err := attempt(d.Env(), "xwininfo", "-root"); !strings.Contains(root, fmt.Sprintf("geometry %dx480", 640+i)) {
			t.Errorf("desktop %d has the wrong screen: %v\n%s", i, err, root)
		}
		if !accessibilityOn(d.Env()) || !registryAnswers(d.Env()) {
			t.Errorf("desktop %d has no accessibility", i)
		}
		for _, authority := range []string{"/dev/null", variable(desktops[(i+1)%3].Env(), "XAUTHORITY")} {
			if _, err := attempt(append(d.Env(), "XAUTHORITY="+authority), "xwininfo", "-root"); err == nil {
				t.Errorf("desktop %d admits a client with the cookie in %s", i, authority)
			}
		}
	}
}

func TestInheritedDesktopIsLeftAlone(t *testing.T) {
	home, runtimeDir := t.TempDir(), t.TempDir()
	listener, err := net.Listen("unix", filepath.Join(runtimeDir, "bus"))
	if err != nil {
		t.Fatal(err)
	}
	touched := make(chan bool)
	go func() {
		_, err := listener.Accept()
		touched <- err == nil
	}()
	bus := "unix:path=" + listener.Addr().String()
	d, err := virtual.Start(t.Context(), virtual.Options{Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KEPT=yes", "XDG_RUNTIME_DIR=" + runtimeDir,
		"DISPLAY=" + listener.Addr().String(), "XAUTHORITY=" + runtimeDir + "/cookie", "WAYLAND_DISPLAY=" + listener.Addr().String(),
		"DBUS_SESSION_BUS_ADDRESS=" + bus, "AT_SPI_BUS_ADDRESS=" + bus,
	}})
	if err != nil {
		t.Fatal(err)
	}
	if env := strings.Join(d.Env(), "\n"); strings.Contains(env, runtimeDir) || !strings.Contains(env, "KEPT=yes") {
		t.Errorf("the clients' environment is:\n%s", env)
	}
	if !registryAnswers(d.Env()) {
		t.Error("no accessibility")
	}
	if err := d.Close(); err != nil {
		t.Error(err)
	}
	_ = listener.Close()
	if <-touched {
		t.Error("something connected to the inherited socket")
	}
	for _, pattern := range []string{runtimeDir + "/*", home + "/.config/*", home + "/.cache/openbox", home + "/.dbus"} {
		if files, _ := filepath.Glob(pattern); len(files) > 0 {
			t.Errorf("it wrote %q", files)
		}
	}
}

func TestWindowManagerOnlyFocusesAndMoves(t *testing.T) {
	desktop := desk.Start(t, desk.Options{})
	xdo := func(args string) string {
		return strings.TrimSpace(desktop.Output(t, append([]string{"xdotool"}, strings.Fields(args)...)...))
	}
	first := desktop.Run(t, "xev", "-name", "first", "-geometry", "200x200+100+100", "-event", "keyboard")
	firstID := xdo("search --sync --onlyvisible --name first")
	desktop.Run(t, "xev", "-name", "second", "-geometry", "200x200+500+100")
	secondID := xdo("search --sync --onlyvisible --name second")
	desk.Eventually(t, "the new window has the focus", func() bool { return xdo("getwindowfocus -f") == secondID })

	// A root menu would take the pointer and swallow the click that follows.
	xdo("mousemove 900 700 click 3 click 2 mousemove 250 250 click 1")
	desk.Eventually(t, "a click focuses", func() bool { return xdo("getwindowfocus -f") == firstID })

	xdo("key alt+F4 alt+Tab alt+space super+d ctrl+alt+Left")
	desk.Eventually(t, "the stock shortcuts reach the application", func() bool {
		return !slices.ContainsFunc([]string{"F4)", "Tab)", "space)", "d)", "Left)"}, func(key string) bool {
			return strings.Count(first.Output(), ", "+key) < 2
		})
	})

	before := xdo("getwindowgeometry " + firstID)
	xdo("mousemove 170 108 mousedown 1 mousemove 170 140")
	desk.Eventually(t, "the title bar moves the window", func() bool {
		xdo("mousemove_relative 0 2")
		return xdo("getwindowgeometry "+firstID) != before
	})
}

func TestPartsComeBack(t *testing.T) {
	desktop := desk.Start(t, desk.Options{})
	d := desktop.Desktop
	kill := func(part virtual.Part) {
		old := d.PID(part)
		if old == 0 || syscall.Kill(old, syscall.SIGKILL) != nil {
			t.Fatalf("the %s is not running", part)
		}
		if part != virtual.XServer {
			desk.Eventually(t, "a new "+string(part), func() bool { return d.PID(part) != 0 && d.PID(part) != old })
		}
	}
	accessible := func() bool { return accessibilityOn(desktop.Env) && registryAnswers(desktop.Env) }
	kill(virtual.AccessibilityBus)
	desk.Eventually(t, "accessibility, after its launcher died", accessible)
	kill(virtual.SessionBus)
	desk.Eventually(t, "accessibility, after the session bus died", accessible)

	desktop.Run(t, "xev", "-name", "managed")
	desktop.Output(t, "xdotool", "search", "--sync", "--onlyvisible", "--name", "managed")
	kill(virtual.WindowManager)
	desktop.Output(t, "xprop", "-root", "-remove", "_NET_CLIENT_LIST")
	desktop.Run(t, "xev")
	desk.Eventually(t, "the old and the new window are managed", func() bool {
		return strings.Count(desktop.Output(t, "xprop", "-root", "_NET_CLIENT_LIST"), "0x") == 2
	})

	if !d.Alive() {
		t.Error("the desktop died with one of its parts")
	}
	kill(virtual.XServer)
	desk.Eventually(t, "the desktop knows that it is dead", func() bool { return !d.Alive() })
}

func TestStartFailsClearly(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, start := range map[string]func() (*virtual.Desktop, error){
		"200 to 8192": func() (*virtual.Desktop, error) {
			return virtual.Start(t.Context(), virtual.Options{Size: image.Pt(800, -1)})
		},
		"X server ended at once": func() (*virtual.Desktop, error) {
			return virtual.Start(t.Context(), virtual.Options{XvfbArgs: []string{"-no-such-flag"}})
		},
		"context canceled": func() (*virtual.Desktop, error) { return virtual.Start(cancelled, virtual.Options{}) },
	} {
		if _, err := start(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := virtual.Start(t.Context(), virtual.Options{}); err == nil || !strings.Contains(err.Error(), "apt-get install xvfb dbus openbox") {
		t.Errorf("with no programs, got %v", err)
	}
}

const ownerVariable = "VIRTUAL_TEST_OWNER"

// TestMain doubles as a server: it starts a desktop, prints the environment, and closes the
// desktop when its input ends.
func TestMain(m *testing.M) {
	if os.Getenv(ownerVariable) == "" {
		os.Exit(m.Run())
	}
	d, err := virtual.Start(context.Background(), virtual.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(strings.Join(d.Env(), "\x00"), "\x01")
	_, _ = os.Stdin.Read(make([]byte, 1))
	if err := d.Close(); err != nil {
		log.Fatal(err)
	}
}

// running lists the live processes whose environment or command line mentions text.
func running(text string) []int {
	var pids []int
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		environ, _ := os.ReadFile(dir + "/environ")
		cmdline, _ := os.ReadFile(dir + "/cmdline")
		if strings.Contains(string(environ)+string(cmdline), text) {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestNothingOutlivesTheOwner(t *testing.T) {
	for _, ending := range []string{"close", "SIGKILL to its group", "close with the keeper killed"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			owner := exec.Command(os.Args[0])
			owner.Env = append(os.Environ(), ownerVariable+"=1", "HOME="+t.TempDir())
			owner.Stderr, owner.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true}
			stdin, _ := owner.StdinPipe()
			stdout, _ := owner.StdoutPipe()
			if err := owner.Start(); err != nil {
				t.Fatal(err)
			}
			defer stdin.Close()
			printed, err := bufio.NewReader(stdout).ReadString(1)
			if err != nil {
				t.Fatal(err)
			}
			env := strings.Split(strings.TrimSuffix(printed, "\x01"), "\x00")
			dir, number := variable(env, virtual.FolderVariable), variable(env, "DISPLAY")[1:]

			// The hard cases: a service that the bus started, and a detached program that ignores
			// SIGTERM, is frozen, and has a child with an empty environment.
			if !registryAnswers(env) {
				t.Fatal("no registry")
			}
			stubborn := `trap '' TERM; env -i sh -c 'while :; do sleep 1; done' "$0" & : >"$0/ready"; kill -STOP $$`
			if _, err := attempt(env, "sh", "-c", `setsid sh -c "$0" "$1" >/dev/null 2>&1 &`, stubborn, dir); err != nil {
				t.Fatal(err)
			}
			desk.Eventually(t, "the stubborn program", func() bool { return exists(dir + "/ready") })
			if pids := running(dir); len(pids) < 9 {
				t.Fatalf("only %v are running", pids)
			}

			switch ending {
			case "SIGKILL to its group":
				_ = syscall.Kill(-owner.Process.Pid, syscall.SIGKILL)
			case "close with the keeper killed":
				keepers := running("deskhand-keeper\x00" + virtual.FolderVariable + "=" + dir)
				if len(keepers) != 1 {
					t.Fatalf("the keepers are %v", keepers)
				}
				_ = syscall.Kill(keepers[0], syscall.SIGKILL)
			}
			_ = stdin.Close()
			if err := owner.Wait(); (err == nil) != strings.HasPrefix(ending, "close") || err == nil && exists(dir) {
				t.Errorf("the owner ended with %v; its folder exists: %v", err, exists(dir))
			}
			desk.Eventually(t, "every process and the folder to go", func() bool { return len(running(dir)) == 0 && !exists(dir) })
			// Another desktop may have the number by now, but only after the socket and then the lock went.
			if lock, _ := os.ReadFile("/tmp/.X" + number + "-lock"); strings.TrimSpace(string(lock)) == strconv.Itoa(owner.Process.Pid) {
				t.Error("the display is still locked")
			}
			desk.Eventually(t, "the socket to go", func() bool {
				return !exists("/tmp/.X11-unix/X"+number) || exists("/tmp/.X"+number+"-lock")
			})
		})
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
