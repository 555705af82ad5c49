//go:build full

package windows

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	sys "golang.org/x/sys/windows"

	"deskhand/platform"
	"deskhand/platform/platformtest"
	"deskhand/platform/sprite"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

func TestSharedSuite(t *testing.T) {
	// An inactive thread has no focused control to post keys to.
	lacks := []platformtest.Ability{platformtest.Sync, platformtest.BackgroundKeys}
	if sys.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		lacks = append(lacks, platformtest.QuickDrag, platformtest.Steady)
		lacks = append(lacks, platformtest.CoveredCapture) // Wine's PrintWindow succeeds and draws nothing
	}
	platformtest.Run(t, platformtest.Fixture{
		Backend: openBackend(t),
		Lacks:   lacks,
		StartEditor: func(t *testing.T, title string) platformtest.Editor {
			pid, text := startFixture(t, "editor", title)
			return platformtest.Editor{PID: pid, Text: text}
		},
	})
}

func TestStandardControls(t *testing.T) {
	desk.Track(t)
	ctx, b := t.Context(), openBackend(t)
	_, secret := startFixture(t, "form", "Form")
	secret() // it answers once its controls exist
	w := awaitWindow(t, b, func(w platform.Window) bool { return w.Title == "Form" })
	check(t, b.Screen.Activate(ctx, w))
	listed := func(role platform.Role, name string, state platform.State) (found platform.Element) {
		t.Helper()
		desk.Eventually(t, name, func() bool {
			return slices.ContainsFunc(must(b.Tree.Elements(ctx, w)).Elements, func(e platform.Element) bool {
				found = e
				return e.Role == role && e.Name == name && e.State&state == state
			})
		})
		return found
	}
	if pin := listed(platform.Password, "PIN:", platform.Focused); pin.Value != "" {
		t.Errorf("the password is given away: %+v", pin)
	}
	check(t, b.Tree.Press(ctx, w, listed(platform.Checkbox, "Remember", 0).Ref))
	listed(platform.Checkbox, "Remember", platform.Checked)

	far := must(b.Tree.Find(ctx, w, "row 25", 1)).Elements
	if len(far) != 1 || !far[0].State.Has(platform.Offscreen) {
		t.Fatalf("the row that is scrolled away is %+v", far)
	}
	check(t, b.Tree.Reveal(ctx, w, far[0].Ref))
	behind := must(b.Input.Background(w))
	check(t, behind.Button(ctx, w, listed(platform.Item, "row 25", 0).Bounds.Min.Add(image.Pt(5, 5)), platform.LeftButton, true))
	check(t, behind.Release())
	listed(platform.Item, "row 25", platform.Selected)

	check(t, b.Input.Scroll(ctx, w, image.Pt(50, 120), 0, -20))
	listed(platform.Item, "row 0", 0)

	user := listed(platform.Text, "User:", platform.Editable)
	check(t, b.Tree.Focus(ctx, w, user.Ref))
	listed(platform.Text, "User:", platform.Focused)
	check(t, second(behind.Type(ctx, w, "Ada 你")))
	desk.Eventually(t, "the posted text", func() bool { return must(b.Tree.Element(ctx, w, user.Ref)).Value == "Ada 你" })
}

func TestMenuEventsAndFreezing(t *testing.T) {
	desk.Track(t)
	ctx, b := t.Context(), openBackend(t)
	_, text := startFixture(t, "editor", "Menus")
	text()
	w := awaitWindow(t, b, func(w platform.Window) bool { return w.Title == "Menus" })
	check(t, b.Screen.Activate(ctx, w))
	changes := must(b.Tree.Watch(ctx, w))
	check(t, b.Input.Click(ctx, w, image.Pt(w.Bounds.Dx()-20, 50), platform.RightButton, 1))
	w = awaitWindow(t, b, func(now platform.Window) bool { return now.ID == w.ID && len(now.Popups) == 1 })
	outside := w.Popups[0].Bounds.Max.Sub(image.Pt(10, 10))
	if outside.In(w.Content()) || must(b.Screen.WindowAt(ctx, w, outside)) != w.ID || must(b.Screen.Capture(ctx, w)).RGBAAt(outside.X, outside.Y).A == 0 {
		t.Errorf("the menu of %+v does not count as part of it", w)
	}
	check(t, b.Input.Press(ctx, w, platform.Chord{Key: platform.KeyEscape}))
	w = awaitWindow(t, b, func(now platform.Window) bool { return now.ID == w.ID && len(now.Popups) == 0 })
	desk.Eventually(t, "an event", func() bool { return len(changes) > 0 })

	check(t, win32.HWND(w.ID).Post(freeze, 0, 0))
	desk.Eventually(t, "a reading that says why it is short", func() bool { return must(b.Tree.Elements(ctx, w)).Incomplete == errFrozen.Error() })
	_, err := b.Tree.Focused(ctx, w)
	is(t, err, platform.ErrFrozen)
}

func TestShortcutsAreRead(t *testing.T) {
	desk.Track(t)
	menu := folder(t)
	script, target := filepath.Join(menu, "make.vbs"), filepath.Join(must(sys.GetSystemDirectory()), "cmd.exe")
	check(t, os.WriteFile(script, []byte(`Set link = CreateObject("WScript.Shell").CreateShortcut("`+menu+`\My Shell.lnk")
link.TargetPath = "`+target+`"
link.Arguments = "/k"
link.Save`), 0o600))
	check(t, exec.Command("cscript", script).Run())
	found := must(inShell(t.Context(), func() ([]entry, error) { return catalogue(shortcutsIn(menu), nil, nil, isConsole), nil }))
	if len(found) != 1 || found[0].Name != "My Shell" || found[0].arguments != "/k" || !found[0].Terminal {
		t.Errorf("got %+v", found)
	}
}

func TestCursorShowsThenHides(t *testing.T) {
	desk.Track(t)
	b := openBackend(t)
	o := must(newOverlay())
	defer o.loop.Close()
	c := sprite.NewCursor(func() (sprite.Overlay, error) { return o, nil })
	before := len(must(b.Screen.Windows(t.Context())))
	at := image.Pt(600, 500)
	desk.Eventually(t, "the cursor's colours on the screen", func() bool {
		c.Move(platform.Window{}, at)
		inside := at.Add(win32.VirtualScreen().Min).Add(image.Pt(5, 14))
		pixel := must(win32.CopyScreen(win32.VirtualScreen())).RGBAAt(inside.X, inside.Y)
		return max(pixel.R, pixel.G, pixel.B)-min(pixel.R, pixel.G, pixel.B) > 150
	})
	if now := len(must(b.Screen.Windows(t.Context()))); now != before {
		t.Errorf("there are %d windows with the cursor, and %d without", now, before)
	}
	desk.Eventually(t, "the cursor to go", func() bool { return !o.loop.Window.Visible() })
}

func second[T any](_ T, err error) error { return err }
