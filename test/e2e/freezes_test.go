//go:build linux && full

package e2e

import (
	"net"
	"path/filepath"
	"syscall"
	"testing"

	"deskhand/platform/linux/virtual"
)

func TestTheXServerFreezesInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	drag := a.dragging(p, endlessDrag)
	a.signal(virtual.XServer, syscall.SIGSTOP)
	answerTo(t, drag).has("timeout: ", "the X server", "not responding")
	a.refused("timeout", "computer_click", `{"label":"Count"}`).has("the X server", "not responding")
	a.signal(virtual.XServer, syscall.SIGCONT)
	a.nothingStaysDown()
	p.never("clicked Count") // a refused click must not arrive with the thaw
	a.works(p)
}

func TestAServerEndsThoughItsVirtualDesktopIsFrozen(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	xServer := a.joinOwnDesktop()
	a.dragging(a.probe("probe"), endlessDrag)
	check(t, syscall.Kill(xServer, syscall.SIGSTOP))
	a.hangUp()
	a.leavesNoProcess()
}

func TestTheWindowManagerFreezesInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	drag := a.dragging(p, shortDrag)
	a.signal(virtual.WindowManager, syscall.SIGSTOP)
	answerTo(t, drag)
	a.refused("timeout", "computer_click", `{"label":"Count","modifiers":["ctrl","shift"]}`).has("window manager")
	a.nothingStaysDown()
	p.tell("focus|Secret")
	a.guardsHold(p)
	a.signal(virtual.WindowManager, syscall.SIGCONT)
	p.unharmed()
	p.never("clicked Count")
	a.works(p)
}

func TestTheAccessibilityBusFreezesInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	drag := a.dragging(p, shortDrag)
	a.signal(virtual.AccessibilityBus, syscall.SIGSTOP)
	answerTo(t, drag)
	a.nothingStaysDown()
	p.tell("focus|Secret")
	a.guardsHold(p)

	// This one has never seen the window's elements.
	late := start(t, options{Desk: a.desktop})
	late.do("screen_observe", `{"window":"probe","mode":"native"}`).has("accessibility bus is not responding")
	late.guardsHold(p)

	a.signal(virtual.AccessibilityBus, syscall.SIGCONT)
	p.unharmed()
	a.works(p)
	late.works(p)
}

func TestTheAppFreezesInADrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	other, p := a.probe("other"), a.probe("probe")
	drag := a.dragging(p, shortDrag)
	check(t, syscall.Kill(p.PID, syscall.SIGSTOP))
	answerTo(t, drag).has("the result was not seen")
	a.works(other)
	check(t, syscall.Kill(p.PID, syscall.SIGCONT))

	a.works(p)
	p.tell("focus|Secret")
	check(t, syscall.Kill(p.PID, syscall.SIGSTOP))
	a.guardsHold(p)
	a.do("screen_observe", `{"window":"probe"}`).has("not responding")
	check(t, syscall.Kill(p.PID, syscall.SIGCONT))
	p.unharmed()
	a.works(p)
}

func TestABusThatAcceptsAndNeverAnswers(t *testing.T) {
	t.Parallel()
	sighted := start(t, options{})
	p := sighted.probe("probe")
	p.tell("focus|Secret")
	// The kernel accepts for a listener that does nothing.
	path := filepath.Join(t.TempDir(), "bus")
	mute := must(net.Listen("unix", path))
	defer mute.Close()
	a := start(t, options{Desk: sighted.desktop, Env: []string{"AT_SPI_BUS_ADDRESS=unix:path=" + path}})
	a.do("screen_observe", `{"window":"probe"}`).has("accessibility bus is not responding").image()
	a.guardsHold(p)
	p.unharmed()
	a.ownerSays(a.command("doctor"), true).has("not responding")

	// An app that has no elements at the best of times has lost nothing.
	form := a.tkForm()
	a.do("computer_type", `{"label":"Town","text":"Oslo"}`)
	form.said("town Oslo", 1)

	check(t, mute.Close())
	a.works(p)
}
