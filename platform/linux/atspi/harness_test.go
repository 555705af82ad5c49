//go:build linux

package atspi_test

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/platform/linux/atspi"
	"deskhand/platform/linux/x11"
	"deskhand/test/desk"
)

// secret is what every fixture's password field holds.
const secret = "hunter2"

// rig is a desktop with a Tree on it, and the title of the window under test.
type rig struct {
	testing.TB
	desktop *desk.Desk
	tree    *atspi.Tree
	screen  platform.Screen
	title   string
	// said gives what the application has reported so far.
	said func() string
	// popoversWobble: under a compositor, the height of a GTK 4 popover's window varies by two
	// pixels, and so its middle by one.
	popoversWobble bool
	// closedListsUntold: GTK 4 has no objects for a drop-down's entries until it opens.
	closedListsUntold bool
}

func newRig(t testing.TB, env ...string) *rig {
	t.Helper()
	desktop := desk.Start(t, desk.Options{Size: image.Pt(1920, 1080), Env: env})
	display, err := x11.Open(t.Context(), desktop.Env)
	must(t, err)
	tree := atspi.New(atspi.Options{Env: desktop.Env, BusAddress: display.AccessibilityBus, Capture: display.CapturePart})
	backend := display.Backend(tree, nil)
	t.Cleanup(func() {
		must(t, tree.Close())
		must(t, backend.Close())
	})
	r := &rig{TB: t, desktop: desktop, tree: tree, screen: backend.Screen}
	r.xdotool("mousemove", "1919", "1079") // Away from anything that has a tooltip.
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run starts an application and makes its window the one under test.
func (r *rig) run(title string, argv ...string) *desk.Process {
	r.Helper()
	p := r.desktop.Run(r, argv...)
	r.title, r.said = title, p.Output
	r.window()
	return p
}

func (r *rig) fixture(script string, args ...string) *desk.Process {
	r.Helper()
	r.closedListsUntold = script == "gtk.py" && args[0] == "4"
	return r.run("Fixture", append([]string{"/usr/bin/python3", "testdata/" + script}, args...)...)
}

func (r *rig) xdotool(args ...string) { r.desktop.Output(r, append([]string{"xdotool"}, args...)...) }

func (r *rig) windows() []platform.Window {
	r.Helper()
	all, err := r.screen.Windows(r.Context())
	must(r, err)
	return slices.DeleteFunc(all, func(w platform.Window) bool { return !strings.Contains(w.Title, r.title) })
}

func (r *rig) window() platform.Window {
	r.Helper()
	var found []platform.Window
	desk.Eventually(r, "the window "+r.title, func() bool { found = r.windows(); return len(found) > 0 })
	return found[0]
}

func (r *rig) read() platform.Reading {
	r.Helper()
	reading, err := r.tree.Elements(r.Context(), r.window())
	must(r, err)
	return reading
}

func (r *rig) find(text string) platform.Reading {
	r.Helper()
	reading, err := r.tree.Find(r.Context(), r.window(), text, 500)
	must(r, err)
	return reading
}

// named picks the control with a name, in preference to its label.
func named(reading platform.Reading, name string) (found platform.Element, ok bool) {
	for _, e := range reading.Elements {
		if e.Name == name && (!ok || found.Role == platform.Label || found.Role == platform.Group) {
			found, ok = e, true
		}
	}
	return found, ok
}

// until waits for an element on screen that has a name and meets a condition.
func (r *rig) until(name string, ok func(platform.Element) bool) (e platform.Element) {
	r.Helper()
	var last platform.Reading
	met := false
	defer func() {
		if !met {
			r.Logf("the last reading (%s):\n%s", last.Incomplete, dump(last.Elements))
		}
	}()
	desk.Eventually(r, fmt.Sprintf("the element %q", name), func() bool {
		last = r.read()
		e, met = named(last, name)
		met = met && ok(e)
		return met
	})
	return e
}

// shown waits for an element to be on screen and to stand still.
func (r *rig) shown(name string) platform.Element {
	r.Helper()
	var before image.Rectangle
	return r.until(name, func(e platform.Element) bool {
		still := e.Bounds == before
		before = e.Bounds
		return still
	})
}

func (r *rig) absent(name string) {
	r.Helper()
	desk.Eventually(r, name+" to be absent", func() bool {
		_, listed := named(r.read(), name)
		return !listed
	})
}

func (r *rig) offscreen(name string) platform.Element {
	r.Helper()
	r.absent(name)
	e, ok := named(r.find(strings.ToUpper(name)), name)
	if !ok || !e.State.Has(platform.Offscreen) {
		r.Fatalf("Find gives %+v for %q, which is off screen", e, name)
	}
	return e
}

func middle(e platform.Element) image.Point { return e.Bounds.Min.Add(e.Bounds.Max).Div(2) }

func (r *rig) at(p image.Point) []platform.Element {
	r.Helper()
	chain, err := r.tree.ElementAt(r.Context(), r.window(), p)
	must(r, err)
	return chain
}

func holds(chain []platform.Element, e platform.Element) bool {
	return slices.ContainsFunc(chain, func(hit platform.Element) bool { return hit.Ref == e.Ref })
}

// checkReach checks that a hit test finds each control on screen at its middle, which the guards
// ask before any press.
func (r *rig) checkReach() {
	r.Helper()
	last := map[platform.Role]platform.Element{}
	for _, e := range r.read().Elements {
		switch e.Role {
		case platform.Group, platform.Document, platform.Dialog, platform.Toolbar, platform.Menubar, platform.List, platform.Table, platform.Row, platform.Label, platform.Image:
		default:
			// One of each role and size is enough, and Under is meant to be covered.
			if last[e.Role].Bounds.Dy() == e.Bounds.Dy() || e.Name == "Under" {
				continue
			}
			last[e.Role] = e
			if chain := r.at(middle(e)); !holds(chain, e) {
				r.Errorf("ElementAt the middle of %sgives\n%s", dump([]platform.Element{e}), dump(chain))
			}
		}
	}
}

// choices checks a drop-down's entries. One that is told to have none must say that it is incomplete.
func (r *rig) choices(ref platform.Ref, want string) {
	r.Helper()
	got, err := r.tree.Choices(r.Context(), r.window(), ref)
	if err != nil || names(got.Elements, 0) != want || (got.Incomplete != "") != (want == "") {
		r.Errorf("the entries are (%s, %v)\n%swant %s", got.Incomplete, err, dump(got.Elements), want)
	}
}

// click checks that ElementAt and Element agree with the list, and clicks with the real pointer.
func (r *rig) click(name string) {
	r.Helper()
	e := r.shown(name)
	w := r.window()
	if chain := r.at(middle(e)); !holds(chain, e) {
		r.Errorf("ElementAt the middle of %q gives\n%s", name, dump(chain))
	}
	again, err := r.tree.Element(r.Context(), w, e.Ref)
	must(r, err)
	allowed := e.Bounds
	if r.popoversWobble && len(w.Popups) > 0 {
		allowed = allowed.Inset(-1)
	}
	if again.Name != e.Name || again.Role != e.Role || again.Bounds.Size() != e.Bounds.Size() || !again.Bounds.In(allowed) {
		r.Errorf("Element gives %+v for %+v", again, e)
	}
	r.point(middle(e), "1")
}

func (r *rig) point(p image.Point, button string) {
	p = p.Add(r.window().Bounds.Min)
	r.xdotool("mousemove", strconv.Itoa(p.X), strconv.Itoa(p.Y), "sleep", "0.05", "click", button)
}

// hears waits for the application to report something.
func (r *rig) hears(words string) {
	r.Helper()
	desk.Eventually(r, "the application to say "+words, func() bool { return strings.Contains(r.said(), words+"\n") })
}

// hit proves an element's bounds: the application itself says what was clicked.
func (r *rig) hit(name string) {
	r.Helper()
	r.click(name)
	r.hears("clicked " + name)
}

func (r *rig) expect(name string, role platform.Role, value string, state platform.State) {
	r.Helper()
	r.until(name, func(e platform.Element) bool { return e.Role == role && e.Value == value && e.State&state == state })
}

func (r *rig) focusOn(name string) {
	r.Helper()
	desk.Eventually(r, "the focus on "+name, func() bool {
		e, err := r.tree.Focused(r.Context(), r.window())
		return err == nil && e.Name == name
	})
}

func (r *rig) text(ref platform.Ref, limit int) string {
	r.Helper()
	text, err := r.tree.Text(r.Context(), r.window(), ref, limit)
	must(r, err)
	return text
}

func (r *rig) reveal(name string) {
	r.Helper()
	ref := r.offscreen(name).Ref
	must(r, r.tree.Reveal(r.Context(), r.window(), ref))
}

func dump(elements []platform.Element) string {
	var lines strings.Builder
	for _, e := range elements {
		fmt.Fprintf(&lines, "%s %q %q %v %b %v\n", e.Role, e.Name, e.Value, e.Bounds, e.State, e.Keys)
	}
	return lines.String()
}

// checkForm checks what the toolkits' fixtures and the web page have in common.
func (r *rig) checkForm() {
	r.Helper()
	r.hit("Plain")
	r.expect("Locked", platform.Button, "", platform.Disabled)
	r.expect("Remember", platform.Checkbox, "", platform.Checked)
	r.expect("Secret", platform.Password, "", platform.Editable)
	r.expect("Notes", platform.Text, "first line\nsecond line", platform.Editable|platform.Multiline)

	seen := map[platform.Ref]bool{"": true}
	reading := r.read()
	for _, e := range reading.Elements {
		if !seen[e.Parent] || seen[e.Ref] || e.Bounds.Empty() || e.State.Has(platform.Offscreen) {
			r.Errorf("%+v is out of order, repeated or off screen", e)
		}
		seen[e.Ref] = true
	}
	all := dump(reading.Elements) + dump(r.find("").Elements) + r.text("", 100000)
	if strings.Contains(all, secret) || len(r.find(secret).Elements) > 0 {
		r.Error("a password was read")
	}
	if strings.Contains(all, "\uFFFC") || strings.Contains(all, `\ufffc`) {
		r.Error("U+FFFC was given as text")
	}
	if text := r.text(r.shown("Notes").Ref, 14); text != "first line\nsec" {
		r.Errorf("Text gives %q", text)
	}

	r.checkReach()
	r.click("Name")
	r.focusOn("Name")
	r.absent("Green")
	colour := r.shown("Colour").Ref
	if r.closedListsUntold {
		r.choices(colour, "")
	} else {
		r.choices(colour, "Red,Green,Blue")
	}
	r.click("Colour")
	r.shown("Green")
	r.choices(colour, "Red,Green,Blue")
	r.hit("Green")
	r.absent("Blue")
	r.expect("Colour", platform.Combobox, "Green", 0)
	r.expect("Search here", platform.Text, "", platform.Editable)

	must(r, r.tree.Press(r.Context(), r.window(), r.shown("Accept").Ref))
	r.hears("clicked Accept")
	r.reveal("Row 50")
	r.hit("Row 50")
	r.offscreen("Row 0")
}

// checkWidgets checks a toolkit's fixture.
func (r *rig) checkWidgets() {
	r.Helper()
	r.checkForm()
	r.absent("Save")
	r.click("File")
	r.hit("Save")
	r.absent("Save")
	r.click("More")
	r.hit("Popped")
	r.absent("Popped")
	r.absent("Behind")
	r.click("Two")
	r.hit("Behind")
	r.absent("Front")

	name := r.shown("Name").Ref
	insert := func(text string, replace bool, want string) {
		must(r, r.tree.Insert(r.Context(), r.window(), name, text, replace))
		r.hears("name=" + want + ";")
	}
	insert("café 你好😀", false, "café 你好😀")
	insert(" ok", false, "café 你好😀 ok")
	insert("née", true, "née")
	r.click("Name")
	r.focusOn("Name")
	r.xdotool("key", "End", "shift+Left", "x", "y", "z", "shift+Left")
	r.hears("name=néxyz;")
	r.expect("Name", platform.Text, "néxyz", platform.Focused)
}

// checkDetails checks what GTK 4 does not publish.
func (r *rig) checkDetails() {
	r.Helper()
	r.expect("Accept", platform.Button, "", platform.Default)
	r.expect("Two", platform.Tab, "", platform.Selected)
	if keys := fmt.Sprint(r.shown("File").Keys, r.offscreen("Save").Keys); keys != "[alt+f] [ctrl+s]" {
		r.Errorf("the keys of File and Save are %s", keys)
	}
	if found, err := r.tree.Find(r.Context(), r.window(), "row 1", 3); err != nil || len(found.Elements) != 3 || found.Incomplete == "" {
		r.Errorf("a search that stops at its limit gives %+v, %v", found, err)
	}
	if form, err := r.tree.Form(r.Context(), r.window(), r.shown("Name").Ref); err != nil || len(form.Elements) > 0 || form.Incomplete != "" {
		r.Errorf("outside a page, Form gives %+v, %v", form, err)
	}
	if details, err := r.tree.Details(r.Context(), r.window(), r.shown("Plain").Ref); err != nil || details != (platform.Details{Hints: "Does nothing"}) {
		r.Errorf("Details gives %+v, %v", details, err)
	}
	r.hit("Item 1")
	r.focusOn("Item 1")
	r.offscreen("Item 700")
	if text := r.text("", 100000); !strings.Contains(text, "Thing\tBulk\nItem 0\tSize 0\n") || !strings.Contains(text, "Item 999\tSize 999") {
		r.Errorf("the table is missing from %.2000q", text)
	}
}

func names(elements []platform.Element, having platform.State) string {
	var all []string
	for _, e := range elements {
		if e.State&having == having {
			all = append(all, e.Name)
		}
	}
	return strings.Join(all, ",")
}
