//go:build linux

package e2e

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"deskhand/test/desk"
)

const windowsStayPut = instant + "toolGuard: {denyTools: [window_manage]}\n"

const bottomPanel = `
import gi
gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk
panel = Gtk.Window(title="panel", type_hint=Gdk.WindowTypeHint.DOCK, default_width=1280, default_height=120)
panel.move(0, 680)
panel.connect("map-event", lambda *_: print("shown", flush=True))
panel.show()
Gtk.main()
`

func TestAWindowThatOverhangsIsMovedIn(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	// The probe is small, so its image is not scaled.
	count, clicks := p.seen.place(`button "Count"`), 0
	putCountAt := func(x, y int) {
		a.desktop.Output(t, "xdotool", "windowmove", strconv.Itoa(p.seen.window()), strconv.Itoa(x-count.X), strconv.Itoa(y-count.Y))
		a.do("window_manage", `{"window":"probe","action":"focus"}`) // behind the move in the window manager's queue
	}
	click := func(arguments string, values ...any) {
		t.Helper()
		a.do("computer_click", arguments, values...).has("the window was moved")
		clicks++
		p.said("clicked Count", clicks)
	}

	putCountAt(-20, 300)
	click(`{"label":"Count"}`)
	putCountAt(300, 810)
	click(`{"x":%d,"y":%d}`, count.X, count.Y)

	panel := a.desktop.Run(t, "/usr/bin/python3", "-c", bottomPanel)
	desk.Eventually(t, "the panel", func() bool { return strings.Contains(panel.Output(), "shown") })
	putCountAt(300, 700)
	click(`{"label":"Count"}`)

	putCountAt(-20, 300)
	denied := start(t, options{Desk: a.desktop, Settings: windowsStayPut})
	denied.do("screen_observe", `{"window":"probe"}`)
	denied.refused("covered", "computer_click", `{"label":"Count"}`).has("off the screen", "ask the user")
}

func TestAllOfADragIsBroughtOntoTheScreen(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	canvas := a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/canvas.py")))
	a.observeWhen("Canvas", `button "Idle"`)
	for _, drag := range []struct{ rest, truth string }{
		{`"to_x":310,"to_y":40`, "up 1 bare 310 40\n"},
		{`"via":[300,200],"to_x":20,"to_y":200`, "at 300 200\n"},
	} {
		a.do("window_manage", `{"action":"move","x":1100,"y":100}`)
		a.do("computer_drag", `{"from_x":20,"from_y":20,%s}`, drag.rest).has("the window was moved")
		desk.Eventually(t, drag.truth, func() bool { return strings.Contains(canvas.Output(), drag.truth) })
	}

	a.do("window_manage", `{"action":"move","x":1100,"y":100}`)
	denied := start(t, options{Desk: a.desktop, Settings: windowsStayPut})
	denied.do("screen_observe", `{"window":"Canvas"}`)
	denied.refused("covered", "computer_drag", `{"from_x":20,"from_y":20,"via":[300,200],"to_x":20,"to_y":200}`).has("point 1 of via")
}
