//go:build linux

package atspi_test

import (
	"context"
	"errors"
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi"
	"deskhand/test/desk"
)

func freeze(t *testing.T, pid int) (thaw func()) {
	t.Helper()
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	thaw = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	t.Cleanup(thaw)
	return thaw
}

// busDaemon gives the process that listens at the desk's accessibility bus.
func (r *rig) busDaemon() int {
	_, path, _ := strings.Cut(r.desktop.Output(r, "xprop", "-root", "AT_SPI_BUS"), "path=")
	socket, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path[:strings.IndexAny(path, `,"`)]})
	must(r, err)
	defer socket.Close()
	file, err := socket.File()
	must(r, err)
	defer file.Close()
	peer, err := syscall.GetsockoptUcred(int(file.Fd()), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	must(r, err)
	return int(peer.Pid)
}

// within gives a context that ends before a second full wait for a frozen peer would.
func within(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 1900*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestFrozenApplication(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("galculator", "galculator")
	frozen := r.fixture("gtk.py", "3")
	plain, w := r.shown("Plain"), r.window()
	thaw := freeze(t, frozen.PID)

	if reading := r.read(); !strings.Contains(reading.Incomplete, "not responding") {
		t.Errorf("a frozen application gives %+v", reading)
	}
	if err := r.tree.Press(within(t), w, plain.Ref); !errors.Is(err, platform.ErrFrozen) {
		t.Errorf("Press gives %v", err)
	}
	r.title = "galculator"
	r.shown("sqrt")

	thaw()
	r.title = "Fixture"
	must(t, r.tree.Press(t.Context(), w, r.shown("Accept").Ref))
	r.hears("clicked Accept")
	if strings.Contains(r.said(), "Plain") {
		t.Error("the refused Press ran when the application thawed")
	}

	frozen.Kill()
	if _, err := r.tree.Element(t.Context(), w, plain.Ref); err == nil || errors.Is(err, platform.ErrFrozen) {
		t.Errorf("an element of a dead application gives %v", err)
	}
}

func TestBusFreezesDiesAndComesBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("galculator", "galculator")
	r.shown("sqrt")
	bus := r.busDaemon()
	freeze(t, bus)
	if err := r.tree.Check(t.Context()); !errors.Is(err, platform.ErrFrozen) {
		t.Errorf("Check gives %v", err)
	}
	if err := r.tree.Check(within(t)); !errors.Is(err, platform.ErrFrozen) {
		t.Errorf("the next Check gives %v", err)
	}
	r.shown("sqrt") // Through its own socket.

	must(t, syscall.Kill(bus, syscall.SIGKILL))
	desk.Eventually(t, "a new bus", func() bool { return r.tree.Check(t.Context()) == nil })
	r.fixture("gtk.py", "3")
	r.hit("Plain")
}

func TestBusThatNeverAnswers(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "bus")
	listener, err := net.Listen("unix", path)
	must(t, err)
	defer listener.Close()
	tree := atspi.New(atspi.Options{Env: []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + path}})
	defer tree.Close()
	w := platform.Window{ID: 7, PID: 7}
	if reading, err := tree.Elements(t.Context(), w); err != nil || reading.Incomplete != "the accessibility bus is not responding" {
		t.Errorf("Elements gives %+v, %v", reading, err)
	}
	if _, err := tree.Focused(within(t), w); !errors.Is(err, platform.ErrFrozen) {
		t.Errorf("Focused gives %v", err)
	}
}

func TestNoBus(t *testing.T) {
	tree := atspi.New(atspi.Options{})
	if err := tree.Check(t.Context()); !errors.Is(err, platform.ErrUnsupported) || !strings.Contains(err.Error(), "DBUS_SESSION_BUS_ADDRESS") {
		t.Errorf("Check gives %v", err)
	}
}

func TestTreesPastTheCaps(t *testing.T) {
	t.Parallel()
	for shape, reason := range map[string]string{"deep": "nested too deeply", "wide": "too many elements"} {
		t.Run(shape, func(t *testing.T) {
			r := newRig(t)
			r.fixture("gtk.py", "3", shape)
			desk.Eventually(t, "a marked cut", func() bool {
				reading := r.find("")
				_, listed := named(reading, "Plain")
				return listed && strings.Contains(reading.Incomplete, reason)
			})
		})
	}
}
