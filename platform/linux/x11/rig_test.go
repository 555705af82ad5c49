//go:build linux

package x11

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"deskhand/platform"
	"deskhand/platform/platformtest"
	"deskhand/test/desk"
)

// rig is a private desktop with the back end open on it.
type rig struct {
	*desk.Desk
	platform.Backend
	d *Display
}

func newRig(t testing.TB, o desk.Options) *rig {
	t.Helper()
	return connect(t, desk.Start(t, o))
}

func connect(t testing.TB, desktop *desk.Desk) *rig {
	t.Helper()
	d, err := Open(t.Context(), desktop.Env)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return &rig{Desk: desktop, Backend: d.Backend(nil, nil), d: d}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func (r *rig) windows(t testing.TB) []platform.Window {
	t.Helper()
	windows, err := r.Screen.Windows(t.Context())
	must(t, err)
	return windows
}

// await waits for a window that matches.
func (r *rig) await(t testing.TB, what string, match func(platform.Window) bool) (found platform.Window) {
	t.Helper()
	var windows []platform.Window
	defer func() {
		if found.ID == 0 {
			t.Logf("the windows are %+v", windows)
		}
	}()
	desk.Eventually(t, what, func() bool {
		windows = r.windows(t)
		i := slices.IndexFunc(windows, match)
		if i >= 0 {
			found = windows[i]
		}
		return i >= 0
	})
	return found
}

// titled waits for a window whose title contains text.
func (r *rig) titled(t testing.TB, text string) platform.Window {
	t.Helper()
	return r.await(t, "the window "+text, func(w platform.Window) bool {
		return strings.Contains(w.Title, text) && w.State != platform.Minimized
	})
}

// front is titled, and gives the window the keyboard.
func (r *rig) front(t testing.TB, text string) platform.Window {
	t.Helper()
	must(t, r.Screen.Activate(t.Context(), r.titled(t, text)))
	return r.titled(t, text)
}

func fileText(path string) func() string {
	return func() string { text, _ := os.ReadFile(path); return string(text) }
}

func (r *rig) startEditor(t testing.TB, gtk, title string, more ...string) platformtest.Editor {
	t.Helper()
	file := filepath.Join(r.Home, title)
	p := r.Run(t, append([]string{"env", "GSK_RENDERER=cairo", "/usr/bin/python3", "testdata/editor.py", gtk, title, file}, more...)...)
	return platformtest.Editor{PID: p.PID, Text: fileText(file)}
}

// reads waits until an application's text is want.
func reads(t testing.TB, text func() string, want string) {
	t.Helper()
	got := ""
	defer func() {
		if got != want {
			t.Logf(" got %.400q", got)
		}
	}()
	desk.Eventually(t, fmt.Sprintf("%.400q", want), func() bool { got = text(); return got == want })
}

func (r *rig) press(t testing.TB, w platform.Window, m platform.Modifiers, k platform.Key) {
	t.Helper()
	must(t, r.Input.Press(t.Context(), w, platform.Chord{Modifiers: m, Key: k}))
}

// freeze stops a process until thaw is called or the test ends.
func freeze(t testing.TB, pid int) (thaw func()) {
	t.Helper()
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	desk.Eventually(t, "the process to stop", func() bool { return strings.Contains(fileText(fmt.Sprintf("/proc/%d/status", pid))(), "State:\tT") })
	thaw = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	t.Cleanup(thaw)
	return thaw
}

// tk is a Tk application that the test scripts as it goes.
type tk struct{ *desk.Process }

func (r *rig) startTk(t testing.TB, script string) tk {
	t.Helper()
	app := tk{r.Run(t, "wish")}
	app.eval(t, script)
	return app
}

// eval runs a script, lets Tk draw, and gives the script's result.
func (app tk) eval(t testing.TB, script string) (result string) {
	t.Helper()
	before := len(app.Output())
	_, err := fmt.Fprintf(app.Stdin, "update; set failed [catch {%s} result]; update; winfo pointerx .; puts \"$failed$result<end>\"\n", script)
	must(t, err)
	desk.Eventually(t, "Tk to run "+script, func() (done bool) {
		result, _, done = strings.Cut(app.Output()[before:], "<end>\n")
		return done
	})
	if result[0] != '0' {
		t.Fatalf("%s: %s", script, result)
	}
	return result[1:]
}

// coloured opens a window of one colour, which is also its title.
func (r *rig) coloured(t testing.TB, colour string, at image.Rectangle) (tk, platform.Window) {
	t.Helper()
	// A canvas draws itself, so the server cannot fill in for a frozen one.
	app := r.startTk(t, fmt.Sprintf("wm title . %s; pack [canvas .c -highlightthickness 0] -fill both -expand 1; .c create rectangle -9 -9 2000 2000 -fill %[1]s", colour))
	must(t, r.Screen.SetBounds(t.Context(), r.front(t, colour), at))
	app.eval(t, "")
	return app, r.titled(t, colour)
}

func (r *rig) whole(t testing.TB) platform.Window {
	t.Helper()
	whole, err := r.Screen.Whole(t.Context())
	must(t, err)
	return whole
}

func (r *rig) capture(t testing.TB, w platform.Window) *image.RGBA {
	t.Helper()
	img, err := r.Screen.Capture(t.Context(), w)
	must(t, err)
	return img
}

func click(t testing.TB, in platform.Input, w platform.Window, p image.Point, b platform.MouseButton) {
	t.Helper()
	must(t, in.Click(t.Context(), w, p, b, 1))
}

func second[T any](_ T, err error) error { return err }
