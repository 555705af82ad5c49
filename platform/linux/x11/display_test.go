//go:build linux

package x11

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/virtual"
	"deskhand/test/desk"
)

func authorityEntry(family uint16, fields ...string) []byte {
	b := binary.BigEndian.AppendUint16(nil, family)
	for _, f := range fields {
		b = append(binary.BigEndian.AppendUint16(b, uint16(len(f))), f...)
	}
	return b
}

// authorityFor writes the desk's cookie as that of another display number, as ssh does.
func (r *rig) authorityFor(t *testing.T, number string) string {
	t.Helper()
	own := fileText(lookup(r.Env, "XAUTHORITY"))()
	path := filepath.Join(r.Home, "forwarded")
	must(t, os.WriteFile(path, authorityEntry(256, r.d.hostname, number, cookieScheme, own[len(own)-16:]), 0o600))
	return path
}

func forward(listener net.Listener, socket string) {
	client, err := listener.Accept()
	if err != nil {
		return
	}
	defer client.Close()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer server.Close()
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

func TestFindCookie(t *testing.T) {
	file := slices.Concat(
		authorityEntry(256, "other", "0", cookieScheme, "other host"),
		authorityEntry(256, "here", "0", "XDM-AUTHORIZATION-1", "other scheme"),
		authorityEntry(256, "here", "0", cookieScheme, "zero"),
		authorityEntry(0, "\xc0\x00\x02\x01", "0", cookieScheme, "remote"),
		authorityEntry(0xffff, "", "", cookieScheme, "any"))
	for _, c := range []struct {
		peer   string
		number int
		want   string
	}{{"here", 0, "zero"}, {"\xc0\x00\x02\x01", 0, "remote"}, {"here", 7, "any"}} {
		if got := findCookie(file, []byte(c.peer), c.number); string(got) != c.want {
			t.Errorf("%q:%d has cookie %q, want %q", c.peer, c.number, got, c.want)
		}
	}
	for cut := range len(file) {
		if got := findCookie(file[:cut], []byte("here"), 7); got != nil {
			t.Errorf("a file cut at %d gave %q", cut, got)
		}
	}
}

func TestParseDisplay(t *testing.T) {
	for text, want := range map[string]address{
		":0": {}, ":1.2": {"", 1, 2}, "unix:3": {"", 3, 0}, " :4\n": {"", 4, 0},
		"localhost:10.0": {"localhost", 10, 0}, "tcp/host.example:2": {"host.example", 2, 0}, "[::1]:5": {"::1", 5, 0},
	} {
		if got, err := parseDisplay(text); err != nil || got != want {
			t.Errorf("%q is %+v (%v), want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0", ":", ":x", ":-1", "wayland-0"} {
		if _, err := parseDisplay(text); err == nil || !strings.Contains(err.Error(), "DISPLAY") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestOpenGoesByItsOwnEnvironment(t *testing.T) {
	r := newRig(t, desk.Options{NoWindowManager: true})
	if len(r.Limits) > 0 || r.Name != r.Desktop.Name() {
		t.Errorf("display %s has the limits %q", r.Name, r.Limits)
	}
	if got := r.d.AccessibilityBus(); got == "" || !strings.Contains(r.Output(t, "xprop", "-root", "AT_SPI_BUS"), `"`+got+`"`) {
		t.Errorf("the accessibility bus is %q", got)
	}
	t.Setenv("XAUTHORITY", lookup(r.Env, "XAUTHORITY"))
	t.Setenv("DISPLAY", r.Name)
	for _, env := range [][]string{{"HOME=" + r.Home}, {"HOME=" + r.Home, "DISPLAY=" + r.Name}} {
		if _, err := Open(t.Context(), env); err == nil || !strings.Contains(err.Error(), "pass DISPLAY and XAUTHORITY") {
			t.Errorf("with %q, Open gave %v", env, err)
		}
	}
}

// everyCall makes each call at once, and checks what it gives.
func (r *rig) everyCall(ctx context.Context, t *testing.T, w platform.Window, want error) {
	t.Helper()
	behind, err := r.Input.Background(w)
	must(t, err)
	var calls sync.WaitGroup
	for name, f := range map[string]func() error{
		"Windows":     func() error { return second(r.Screen.Windows(ctx)) },
		"Whole":       func() error { return second(r.Screen.Whole(ctx)) },
		"WindowAt":    func() error { return second(r.Screen.WindowAt(ctx, w, image.Point{})) },
		"Capture":     func() error { return second(r.Screen.Capture(ctx, w)) },
		"Watch":       func() error { return second(r.Screen.Watch(ctx, w)) },
		"Activate":    func() error { return r.Screen.Activate(ctx, w) },
		"SetBounds":   func() error { return r.Screen.SetBounds(ctx, w, image.Rect(0, 0, 99, 99)) },
		"SetState":    func() error { return r.Screen.SetState(ctx, w, platform.Minimized) },
		"CloseWindow": func() error { return r.Screen.CloseWindow(ctx, w) },
		"Sync":        func() error { return r.Screen.Sync(ctx, w) },
		"Pointer":     func() error { return second(r.Input.Pointer(ctx, w)) },
		"Move":        func() error { return r.Input.Move(ctx, w, image.Point{}) },
		"Button":      func() error { return r.Input.Button(ctx, w, image.Point{}, platform.RightButton, true) },
		"Click":       func() error { return r.Input.Click(ctx, w, image.Point{}, platform.RightButton, 1) },
		"Scroll":      func() error { return r.Input.Scroll(ctx, w, image.Point{}, 0, 1) },
		"Hold":        func() error { return r.Input.Hold(ctx, platform.Ctrl, true) },
		"Press":       func() error { return r.Input.Press(ctx, w, platform.Chord{Key: "x"}) },
		"Type":        func() error { return second(r.Input.Type(ctx, w, "late")) },
		"Paste":       func() error { return r.Input.Paste(ctx, w, "late") },
		"Background":  func() error { return second(behind.Type(ctx, w, "late")) },
		"Read":        func() error { return second(r.Clipboard.Read(ctx)) },
		"Write":       func() error { return r.Clipboard.Write(ctx, "late") },
	} {
		calls.Go(func() {
			if err := f(); !errors.Is(err, want) {
				t.Errorf("%s gave %v, want %v", name, err, want)
			}
		})
	}
	r.Cursor.Move(w, image.Point{})
	calls.Wait()
}

func TestServerThatFreezesThenDies(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	editor := r.startEditor(t, "3", "editor")
	w := r.front(t, "editor")
	must(t, r.Input.Move(t.Context(), w, image.Pt(50, 50)))
	must(t, r.Input.Button(t.Context(), w, image.Pt(50, 50), platform.LeftButton, true))
	server := r.Desktop.PID(virtual.XServer)
	thaw := freeze(t, server)

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	r.everyCall(ctx, t, w, context.DeadlineExceeded)
	refused(t, r.Input.Release(), platform.ErrFrozen)
	ctx, cancel = context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := Open(ctx, r.Env)
	refused(t, err, context.DeadlineExceeded)

	// With the thaw the button is let go, and nothing that was given up on happens.
	thaw()
	must(t, second(r.Input.Type(t.Context(), w, "in time")))
	reads(t, editor.Text, "in time")
	r.noKeyIsDown(t)
	if now := r.titled(t, "editor"); now.Bounds != w.Bounds {
		t.Errorf("the window moved from %v to %v", w.Bounds, now.Bounds)
	}

	freeze(t, server)
	time.AfterFunc(100*time.Millisecond, func() { _ = syscall.Kill(server, syscall.SIGKILL) })
	r.everyCall(t.Context(), t, w, platform.ErrDisconnected) // in the middle of the calls
	r.everyCall(t.Context(), t, w, platform.ErrDisconnected) // before them
}
