//go:build unix

package macos

import (
	"errors"
	"slices"
	"testing"

	"deskhand/platform"
)

const secret = "hunter2"

// notes is an application with one window at 100,100, a menu bar, and a record of what was pressed.
type notes struct {
	*mac
	platform.Backend
	app *fakeApp
	win *fakeWindow

	name, password, save, remove, file *fakeNode
	pressed                            []string
}

// newNotes is on a Retina display. The window's lower half, from y = 300, is free.
func newNotes(t *testing.T) *notes {
	n := &notes{mac: newMac(t, 2)}
	n.show(n.launch("Window Server", ""), kCGMainMenuWindowLevel, box(0, 0, 1200, 24), nil)
	n.app = n.launch("Notes", "org.example.notes")
	label := el("AXStaticText", box(110, 140, 50, 20)).with("AXValue", "Name")
	n.name = el("AXTextField", box(170, 140, 200, 20)).with("AXValue", "Draft").link("AXTitleUIElement", label).allow("AXValue", "AXFocused")
	// The worst that a toolkit could do: the text is in the clear, also in a part of the field.
	n.password = el("AXTextField", box(170, 170, 200, 20), el("AXStaticText", box(172, 172, 196, 16)).with("AXValue", secret)).
		with("AXSubrole", "AXSecureTextField").with("AXPlaceholderValue", "Passphrase").with("AXValue", secret).allow("AXValue", "AXFocused")
	n.save, n.remove = n.button("Save", box(110, 200, 80, 20)), n.button("Delete", box(200, 200, 80, 20))
	n.win = n.window(n.app, "Shopping", box(100, 100, 400, 400), label, n.name, n.password, n.save, n.remove)
	n.app.focus(n.name)

	bar := el("AXMenuBar", box(0, 0, 1200, 24))
	bar.parent, bar.pid = n.app.fakeNode, n.app.pid
	n.app.link("AXMenuBar", bar)
	n.file = n.menu("File", n.item("Export", "E"), n.item("Delete Note", "D"))
	n.menu("Edit", n.item("Paste", "V"))
	for _, title := range []string{"Format", "View", "History", "Bookmarks", "Profiles", "Tab", "Window", "Help"} {
		n.menu(title)
	}
	n.Backend = n.open()
	return n
}

func (n *notes) button(title string, frame rect) *fakeNode {
	b := el("AXButton", frame).titled(title).does("AXPress")
	b.onPress = func() { n.pressed = append(n.pressed, title) }
	return b
}

func (n *notes) item(title, withCommand string) *fakeNode {
	return n.button(title, rect{}).with("AXRole", "AXMenuItem").with("AXMenuItemCmdChar", withCommand).number("AXMenuItemCmdModifiers", 0)
}

// menu adds a title to the bar. Its menu has a frame also while it is closed.
func (n *notes) menu(title string, items ...*fakeNode) *fakeNode {
	bar := n.app.links["AXMenuBar"][0]
	x := 40 + 50*float64(len(bar.links["AXChildren"]))
	for i, item := range items {
		item.place(box(x, 24+20*float64(i), 200, 20))
	}
	menu := el("AXMenu", box(x, 24, 200, 60), items...)
	heading := el("AXMenuBarItem", box(x, 0, 50, 24), menu).titled(title).does("AXPress")
	heading.onPress = func() {
		heading.values["AXSelected"] = flag(true)
		n.show(n.app, kCGPopUpMenuWindowLevel, menu.values.frame(), menu)
	}
	bar.add(heading)
	return heading
}

// sheet has a surface of its own, but to accessibility it is a child of the window.
func (n *notes) sheet(children ...*fakeNode) *fakeWindow {
	sheet := el("AXSheet", box(150, 300, 300, 180), children...)
	n.win.add(sheet)
	return n.show(n.app, 0, sheet.values.frame(), sheet)
}

func (n *notes) listed(w *fakeWindow) platform.Window {
	n.t.Helper()
	all, err := n.Screen.Windows(n.t.Context())
	must(n.t, err)
	i := slices.IndexFunc(all, func(one platform.Window) bool { return one.ID == platform.WindowID(w.surface.number) })
	if i < 0 {
		n.t.Fatalf("window %d is not among %+v", w.surface.number, all)
	}
	return all[i]
}

func (n *notes) elements(w *fakeWindow) []platform.Element {
	n.t.Helper()
	r, err := n.Tree.Elements(n.t.Context(), n.listed(w))
	if err != nil || r.Incomplete != "" {
		n.t.Fatalf("reading elements: %v, %q", err, r.Incomplete)
	}
	return r.Elements
}

func lookUp(elements []platform.Element, role platform.Role, name string) (platform.Element, bool) {
	if i := slices.IndexFunc(elements, func(e platform.Element) bool { return e.Role == role && e.Name == name }); i >= 0 {
		return elements[i], true
	}
	return platform.Element{}, false
}

func (n *notes) element(role platform.Role, name string) platform.Element {
	n.t.Helper()
	all := n.elements(n.win)
	e, ok := lookUp(all, role, name)
	if !ok {
		n.t.Fatalf("no %s %q is among %+v", role, name, all)
	}
	return e
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

func fails(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s gave %v, want %v", what, err, want)
	}
}
