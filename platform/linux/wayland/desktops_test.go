//go:build linux && wayland

package wayland

import (
	"errors"
	"image"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/wayland/wire"
	"deskhand/test/desk"
)

// editor is a focused window of testdata/editor.py.
type editor struct {
	*desk.Process
	platform.Window
	text func() string
}

func (r *rig) open(t *testing.T, title string, at image.Rectangle) *editor {
	t.Helper()
	e := &editor{}
	e.Process, e.text = r.runEditor(t, title)
	find := func(done func() bool) {
		desk.Eventually(t, "the window "+title, func() bool {
			windows := desk.Must(r.Screen.Windows(t.Context()))
			i := slices.IndexFunc(windows, func(w platform.Window) bool { return w.Title == title })
			if i >= 0 {
				e.Window = windows[i]
			}
			return i >= 0 && done()
		})
	}
	find(func() bool { return true })
	must(t, errors.Join(r.Screen.SetBounds(t.Context(), e.Window, at), r.Screen.Activate(t.Context(), e.Window)))
	find(func() bool { return e.Bounds == at && e.Focused })
	return e
}

func (e *editor) holds(t *testing.T, want string) {
	t.Helper()
	desk.Eventually(t, "the text "+want, func() bool { return e.text() == want })
}

// leavesAndComesBack checks a window that leave puts on another workspace than the one that shows.
func (r *rig) leavesAndComesBack(t *testing.T, e *editor, leave func()) {
	t.Helper()
	ctx, text := t.Context(), e.text()
	leave()
	desk.Eventually(t, "the window to be elsewhere", func() bool {
		return slices.ContainsFunc(desk.Must(r.Screen.Windows(ctx)), func(w platform.Window) bool { return w.ID == e.ID && w.Elsewhere && !w.Focused })
	})
	refused(t, "its picture", second(r.Screen.Capture(ctx, e.Window)), platform.ErrCovered)
	refused(t, "typing", second(r.Input.Type(ctx, e.Window, "x")), platform.ErrInterrupted)
	must(t, errors.Join(r.Screen.Activate(ctx, e.Window), second(r.Input.Type(ctx, e.Window, "back"))))
	e.holds(t, text+"back")
}

func refused(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s gave %v, want %v", what, err, want)
	}
}

func second[T any](_ T, err error) error { return err }

// ink bounds the dark pixels of a picture.
func ink(picture *image.RGBA) (dark image.Rectangle) {
	inner := picture.Rect.Inset(2)
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			if picture.RGBAAt(x, y).G < 100 {
				dark = dark.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return dark
}

var somewhere = image.Rect(120, 140, 520, 440)

func TestGNOMEExtension(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Wayland{})
	e, ctx := r.open(t, "one", somewhere), t.Context()
	whole := desk.Must(r.Screen.Whole(ctx))

	t.Run("answers no other program", func(t *testing.T) {
		for _, call := range [][]string{{"Desktop"}, {"CaptureScreen"}, {"Send", "[('key', 30, 1), ('key', 30, 0)]"}, {"Commit", "x"}} {
			command := exec.Command("gdbus", append([]string{"call", "--session", "-d", shellName, "-o", extensionPath, "-m", extensionInterface + "." + call[0]}, call[1:]...)...)
			command.Env = r.Env
			if said, err := command.CombinedOutput(); err == nil || !strings.Contains(string(said), ".Denied") {
				t.Errorf("%s gave %.100s", call[0], said)
			}
		}
		must(t, second(r.Input.Type(ctx, e.Window, "ours")))
		e.holds(t, "ours")
	})
	t.Run("shows in the top bar", func(t *testing.T) {
		desk.Eventually(t, "the indicator", func() bool {
			must(t, r.Input.Move(ctx, e.Window, image.Pt(9, 9)))
			return r.Shell(t, "Main.panel.statusArea.deskhand.mapped + ' ' + Main.panel.statusArea.deskhand.first_child.text") == "true Agent acting"
		})
		refused(t, "a click on the bar", r.Input.Click(ctx, whole, image.Pt(640, 8), platform.LeftButton, 1), platform.ErrUnsupported)
	})
	t.Run("tells a person's input", func(t *testing.T) {
		began := time.Now()
		r.Shell(t, "mouse.notify_absolute_motion(0, 700, 500); 0")
		desk.Eventually(t, "the person to be noticed", func() bool { return desk.Must(r.Input.Idle(ctx)) < time.Since(began) })
	})
	t.Run("lets go for a caller that vanishes", func(t *testing.T) {
		other := desk.Must(Open(ctx, r.Env))
		down := func(what string) int {
			return strings.Count(e.Output(), what+"-press") - strings.Count(e.Output(), what+"-release")
		}
		must(t, errors.Join(other.Input.Button(ctx, e.Window, image.Pt(300, 200), platform.LeftButton, true), other.Input.Hold(ctx, platform.Shift, true)))
		desk.Eventually(t, "the presses", func() bool { return down("key") == 1 && down("button") == 1 })
		other.Screen.(screen).close()
		desk.Eventually(t, "the releases", func() bool { return down("key") == 0 && down("button") == 0 })
	})
	t.Run("keeps the overview out of reach", func(t *testing.T) {
		r.Shell(t, "Main.overview.show()")
		refused(t, "typing into it", second(r.Input.Type(ctx, whole, "x")), platform.ErrUnsupported)
		refused(t, "typing under it", second(r.Input.Type(ctx, e.Window, "x")), platform.ErrInterrupted)
		refused(t, "its picture", second(r.Screen.Capture(ctx, whole)), platform.ErrCovered)
		must(t, errors.Join(r.Screen.Activate(ctx, e.Window), second(r.Input.Type(ctx, e.Window, "!"))))
		e.holds(t, "ours!")
	})
	t.Run("goes to another workspace", func(t *testing.T) {
		r.leavesAndComesBack(t, e, func() { r.Shell(t, "global.workspace_manager.get_workspace_by_index(1).activate(0); 0") })
	})
	t.Run("has a covered window repaint", func(t *testing.T) {
		field := desk.Must(r.Tree.Focused(ctx, e.Window))
		r.open(t, "cover", somewhere.Inset(-40))
		for _, lines := range []int{4, 8} {
			must(t, r.Tree.Insert(ctx, e.Window, field.Ref, strings.Repeat("MMMM\n", lines), true))
			if height := ink(desk.Must(r.Screen.Capture(ctx, e.Window))).Dy(); height < 14*lines {
				t.Errorf("%d lines are %d pixels high in the picture", lines, height)
			}
		}
	})
	t.Run("is silent on the lock screen", func(t *testing.T) {
		r.Shell(t, "Main.sessionMode.pushMode('unlock-dialog'); 0")
		refused(t, "listing", second(r.Screen.Windows(ctx)), platform.ErrUnsupported)
		refused(t, "a key", r.Input.Press(ctx, whole, platform.Chord{Key: "a"}), platform.ErrUnsupported)
		refused(t, "the clipboard", second(r.Clipboard.Read(ctx)), platform.ErrUnsupported)
		r.Shell(t, "Main.sessionMode.popMode('unlock-dialog'); 0")
		desk.Eventually(t, "the extension to come back", func() bool { return second(r.Screen.Windows(ctx)) == nil })
	})
}

func TestSwayMonitorsAndLock(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Wayland{})
	e, ctx := r.open(t, "one", somewhere), t.Context()
	must(t, second(r.Input.Type(ctx, e.Window, "MMMMMMMM")))
	e.holds(t, "MMMMMMMM")
	for _, setting := range []string{"transform 90", "transform flipped-270", "transform 180", "transform normal scale 1.25"} {
		r.Output(t, "swaymsg", "output HEADLESS-1 "+setting)
		must(t, r.Screen.SetBounds(ctx, e.Window, somewhere))
		desk.Eventually(t, "the text at the top left, with "+setting, func() bool {
			picture, err := r.Screen.Capture(ctx, e.Window)
			return err == nil && ink(picture).Dx() > 60 && ink(picture).In(image.Rect(0, 0, 130, 24))
		})
	}

	r.leavesAndComesBack(t, e, func() { r.Output(t, "swaymsg", "workspace 2") })

	const lock = 1
	locker := desk.Must(wire.Dial(ctx, Socket(r.Env)))
	defer locker.Close()
	locker.Create(locker.BindFirst("ext_session_lock_manager_v1", 1, nil), lock, nil, wire.New)
	must(t, locker.Sync(ctx))
	whole := desk.Must(r.Screen.Whole(ctx))
	refused(t, "focusing", r.Screen.Activate(ctx, e.Window), platform.ErrInterrupted)
	refused(t, "typing", second(r.Input.Type(ctx, whole, "x")), platform.ErrInterrupted)
	refused(t, "a click", r.Input.Click(ctx, e.Window, image.Pt(9, 9), platform.LeftButton, 1), platform.ErrInterrupted)
	refused(t, "a picture", second(r.Screen.Capture(ctx, e.Window)), platform.ErrCovered)
}
