//go:build unix

package macos

import (
	"context"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"deskhand/platform"
)

func TestElements(t *testing.T) {
	n := newNotes(t)
	n.win.link("AXDefaultButton", n.save).add(
		el("AXCheckBox", box(110, 300, 80, 20)).titled("Pinned").number("AXValue", 1).number("AXEnabled", 0),
		el("AXScrollArea", box(100, 400, 400, 50), n.button("Cut off", box(110, 440, 80, 20)), n.button("Below", box(110, 460, 80, 20))))

	name := n.element(platform.Text, "Name")
	same(t, "the field's place in pixels", name.Bounds, image.Rect(140, 80, 540, 120))
	same(t, "its value", name.Value, "Draft")
	same(t, "its state", name.State, platform.Editable|platform.Focused)
	same(t, "its ref in another reading", n.element(platform.Text, "Name").Ref, name.Ref)
	same(t, "Save's state", n.element(platform.Button, "Save").State, platform.Default)
	same(t, "the box's state", n.element(platform.Checkbox, "Pinned").State, platform.Checked|platform.Disabled)
	same(t, "what shows of a half-scrolled button", n.element(platform.Button, "Cut off").Bounds, image.Rect(20, 680, 180, 700))
	if _, listed := lookUp(n.elements(n.win), platform.Button, "Below"); listed {
		t.Error("a button that is scrolled away is listed")
	}
	found, err := n.Tree.Find(t.Context(), n.listed(n.win), "BELOW", 5)
	if err != nil || len(found.Elements) != 1 || !found.Elements[0].State.Has(platform.Offscreen) {
		t.Errorf("Find gave %+v, %v", found, err)
	}
	n.name.dead = true
	_, err = n.Tree.Element(t.Context(), n.listed(n.win), name.Ref)
	fails(t, "reading a dead element", err, platform.ErrGone)
}

// With elements, it would pass for a window whose input the guards can check.
func TestTitleBarAloneIsNoTree(t *testing.T) {
	n := newNotes(t)
	game := n.window(n.app, "Game", box(600, 100, 300, 300), el("AXGroup", box(600, 128, 300, 272)),
		el("AXButton", box(608, 106, 14, 16)).with("AXSubrole", "AXCloseButton"), el("AXStaticText", box(700, 106, 60, 16)).with("AXValue", "Game"))
	same(t, "the number of elements", len(n.elements(game)), 0)
}

func TestHitTest(t *testing.T) {
	n := newNotes(t)
	w, onSave := n.listed(n.win), image.Pt(100, 220)
	hits := func(want string) {
		t.Helper()
		chain, err := n.Tree.ElementAt(t.Context(), w, onSave)
		if err != nil || len(chain) != 2 || chain[0].Name != want || chain[0].Parent != chain[1].Ref {
			t.Errorf("the hit test gave %+v, %v; want %s in its window", chain, err, want)
		}
	}
	hits("Save")
	n.window(n.launch("Other", "org.example.other"), "Cover", box(0, 50, 600, 600))
	hits("Save")

	// The window moves left after it was listed, so a click would now press Delete.
	n.win.surface.frame.Origin.X -= 90
	n.win.place(n.win.surface.frame)
	n.save.place(box(20, 200, 80, 20))
	n.remove.place(box(110, 200, 80, 20))
	hits("Delete")

	n.window(n.app, "Sibling", box(100, 100, 300, 300), n.button("Not ours", box(100, 100, 300, 300)))
	_, err := n.Tree.ElementAt(t.Context(), w, onSave)
	fails(t, "a hit test under the application's other window", err, platform.ErrUnsupported)
}

func TestFocusAndRefsKeepToTheirWindow(t *testing.T) {
	n := newNotes(t)
	w, save := n.listed(n.win), n.element(platform.Button, "Save")
	e, err := n.Tree.Focused(t.Context(), w)
	must(t, err)
	same(t, "the focus", e.Name, "Name")

	field := el("AXTextField", box(610, 140, 100, 20))
	other := n.window(n.app, "Other", box(600, 100, 300, 300), field)
	n.app.focus(field)
	_, err = n.Tree.Focused(t.Context(), w)
	fails(t, "the focus of the window behind", err, platform.ErrGone)
	fails(t, "pressing through another window", n.Tree.Press(t.Context(), n.listed(other), save.Ref), platform.ErrGone)
	must(t, n.Tree.Press(t.Context(), w, save.Ref))
	same(t, "what was pressed", fmt.Sprint(n.pressed), "[Save]")
}

func TestPasswordNeverLeaks(t *testing.T) {
	for _, role := range []string{"AXTextField", "AXSecureTextField"} {
		n := newNotes(t)
		if n.password.with("AXRole", role); role != "AXTextField" {
			delete(n.password.values, "AXSubrole")
		}
		// Each of these would take its name from the password.
		n.win.add(el("AXCheckBox", box(110, 300, 20, 20)).link("AXTitleUIElement", n.password),
			el("AXCell", box(110, 330, 100, 20), el("AXSecureTextField", box(110, 330, 100, 20)).with("AXValue", secret)))
		ctx, w, field := t.Context(), n.listed(n.win), n.element(platform.Password, "Passphrase")
		clean := func(answer any, err error) {
			t.Helper()
			if must(t, err); strings.Contains(fmt.Sprint(answer), secret) {
				t.Errorf("%s: the password is in %+v", role, answer)
			}
		}
		clean(n.Tree.Elements(ctx, w))
		clean(n.Tree.Element(ctx, w, field.Ref))
		clean(n.Tree.Find(ctx, w, "", 100))
		clean(n.Tree.Text(ctx, w, "", 1000))
		clean(n.Tree.Text(ctx, w, field.Ref, 1000))
		guessed, err := n.Tree.Find(ctx, w, secret[:4], 100)
		must(t, err)
		same(t, "the number of matches for a guess", len(guessed.Elements), 0)

		// The hit test and the focus both land on the part within.
		chain, err := n.Tree.ElementAt(ctx, w, centre(field.Bounds))
		clean(chain, err)
		same(t, "what is hit", chain[0].Role, platform.Password)
		n.app.focus(n.password.links["AXChildren"][0])
		focus, err := n.Tree.Focused(ctx, w)
		clean(focus, err)
		same(t, "what has the focus", focus.Role, platform.Password)
	}
}

func TestSenselessFrames(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, frame := range []rect{box(nan, nan, nan, nan), box(110, 300, nan, 20), box(-inf, 300, inf, 20), box(110, 300, 1e300, 20), box(110, 300, -50, 20)} {
		// What Go makes of such a number depends on the processor, and on some it happens to be harmless.
		same(t, fmt.Sprint("the pixels of ", frame), space{scale: 2}.pixels(frame), image.Rectangle{})
		n := newNotes(t)
		n.win.add(el("AXWebArea", frame, n.button("Nowhere", frame), el("AXGroup", frame, n.button("Within", box(110, 300, 80, 20)))))
		same(t, fmt.Sprint("the button within ", frame), n.element(platform.Button, "Within").Bounds, image.Rect(20, 400, 180, 440))
		if e, listed := lookUp(n.elements(n.win), platform.Button, "Nowhere"); listed {
			t.Errorf("%v is listed at %v", frame, e.Bounds)
		}
	}
}

func TestBrokenAndLongText(t *testing.T) {
	n := newNotes(t)
	n.save.values["AXTitle"] = value{kind: textValue, text: []uint16{0xDE00, 'o', 'k', 0xD83D, 0xDE00, 0xD83D}}
	n.element(platform.Button, "\uFFFDok😀\uFFFD")

	long := "a" + strings.Repeat("😀", 2*platform.MaxValue)
	n.name.with("AXValue", long)
	field := n.element(platform.Text, "Name")
	if !strings.HasPrefix(long, field.Value) || utf8.RuneCountInString(field.Value) != platform.MaxValue {
		t.Errorf("the value was cut to %d characters, or within one", utf8.RuneCountInString(field.Value))
	}
	whole, err := n.Tree.Text(t.Context(), n.listed(n.win), field.Ref, len(long))
	must(t, err)
	same(t, "the whole text's length", len(whole), len(long))
}

func TestTreeWithALoop(t *testing.T) {
	n := newNotes(t)
	group := el("AXGroup", box(110, 300, 200, 100), n.button("Inside", box(110, 300, 80, 20)))
	n.win.add(group)
	group.link("AXChildren", group, group.links["AXChildren"][0]).parent = group
	_, err := n.Tree.Element(t.Context(), n.listed(n.win), n.element(platform.Button, "Inside").Ref)
	must(t, err)
}

func TestTable(t *testing.T) {
	n := newNotes(t)
	row := func(y float64, texts ...string) *fakeNode {
		r := el("AXRow", box(100, y, 400, 20)).allow("AXSelected")
		for i, text := range texts {
			frame := box(100+100*float64(i), y, 100, 20)
			r.add(el("AXCell", frame, el("AXStaticText", frame).with("AXValue", text)))
		}
		return r
	}
	shown, hidden := row(300, "milk", "", "2"), row(900, "eggs", "large", "12")
	content, bar := el("AXTable", box(100, 300, 400, 1200), shown, hidden).link("AXVisibleRows", shown), el("AXScrollBar", rect{}).allow("AXValue")
	n.win.add(el("AXScrollArea", box(100, 300, 400, 20), content, bar).link("AXVerticalScrollBar", bar))
	ctx, w := t.Context(), n.listed(n.win)

	text, err := n.Tree.Text(ctx, w, n.element(platform.Table, "").Ref, 100)
	must(t, err)
	same(t, "the text", text, "milk\t\t2\neggs\tlarge\t12")
	must(t, n.Tree.Press(ctx, w, n.element(platform.Cell, "milk").Ref))
	same(t, "whether the row is selected", shown.values.is("AXSelected"), true)
	found, err := n.Tree.Find(ctx, w, "eggs", 1)
	must(t, err)
	must(t, n.Tree.Reveal(ctx, w, found.Elements[0].Ref))
	same(t, "the scroll bar", bar.values["AXValue"].number, 600.0/1180)
}

func TestMenus(t *testing.T) {
	n := newNotes(t)
	all, err := n.Tree.Find(t.Context(), n.listed(n.win), "", 100)
	must(t, err)
	closed, _ := lookUp(all.Elements, platform.MenuItem, "Delete Note")
	same(t, "a closed item's keys and state", fmt.Sprint(closed.Keys, closed.State), fmt.Sprint("[super+d] ", platform.Offscreen))

	n.file.onPress()
	w := n.listed(n.win)
	if len(w.Popups) != 1 || w.Popups[0].Bounds != image.Rect(-120, -152, 280, -32) {
		t.Fatalf("the pop-ups are %+v", w.Popups)
	}
	chain, err := n.Tree.ElementAt(t.Context(), w, centre(n.element(platform.MenuItem, "Export").Bounds))
	must(t, err)
	same(t, "what is hit", chain[0].Name, "Export")
	if _, listed := lookUp(n.elements(n.win), platform.MenuItem, "Paste"); listed {
		t.Error("an item of the closed Edit menu is listed")
	}
}

func TestFrozenApplication(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		w := n.listed(n.win)
		n.save.hangs = true
		part, err := n.Tree.Elements(t.Context(), w)
		if _, has := lookUp(part.Elements, platform.Text, "Name"); err != nil || !has || !strings.Contains(part.Incomplete, "not responding") {
			t.Errorf("a reading that hung halfway gave %+v, %v", part, err)
		}
		// The guards would take "nothing there" for an answer.
		_, err = n.Tree.Focused(t.Context(), w)
		fails(t, "the focus", err, platform.ErrFrozen)
		_, err = n.Tree.ElementAt(t.Context(), w, image.Pt(100, 220))
		fails(t, "a hit test", err, platform.ErrFrozen)
		n.save.hangs = false
		time.Sleep(stallMemory)
		n.element(platform.Button, "Save")

		for range 5 {
			app := n.launch("Stuck", "org.example.stuck")
			app.frozen = true
			n.window(app, "Stuck", box(600, 100, 300, 300))
		}
		begun := time.Now() // on the test's own clock
		n.listed(n.stack[0])
		n.element(platform.Button, "Save")
		same(t, "the wait for five frozen applications, listed twice", time.Since(begun), messagingTimeout)
	})
}

func TestBrowserIsAskedForItsTree(t *testing.T) {
	n := newNotes(t)
	n.app.bundle.id = "com.google.Chrome.canary"
	n.elements(n.win)
	same(t, "AXEnhancedUserInterface", n.app.values.is("AXEnhancedUserInterface"), true)
}

func TestTreeWatchEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		ctx, cancel := context.WithCancel(t.Context())
		changes, err := n.Tree.Watch(ctx, n.listed(n.win))
		must(t, err)
		for range 2 * watchBacklog {
			n.watchers[n.app.pid]()
		}
		same(t, "the change", (<-changes).Kind, platform.ElementsChanged)
		cancel()
		synctest.Wait()
		same(t, "the number of observers left", len(n.watchers), 0)
	})
}

// The fake's own check, at the end of every test, is that nothing stays retained after Close.
func TestOnlyRefsStayRetained(t *testing.T) {
	n := newNotes(t)
	n.elements(n.win)
	held := len(n.handles)
	for range 3 {
		n.elements(n.win)
	}
	same(t, "the number retained after more readings", len(n.handles), held)

	refs := n.Tree.(tree).refs
	old := n.element(platform.Button, "Save").Ref
	for range maxRefs {
		e := n.issue(el("AXGroup", rect{}))
		refs.refOf(e)
		n.release(e)
	}
	if len(n.handles) > maxRefs {
		t.Errorf("%d elements are retained", len(n.handles))
	}
	fails(t, "pressing by a ref that made room", n.Tree.Press(t.Context(), n.listed(n.win), old), platform.ErrGone)
}
