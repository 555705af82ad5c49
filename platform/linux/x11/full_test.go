//go:build linux && full

package x11

import (
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/platformtest"
	"deskhand/test/desk"
)

func TestTextReachesChromium(t *testing.T) {
	var posted atomic.Value
	posted.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			http.ServeFile(w, r, "testdata/field.html")
		} else if body, err := io.ReadAll(r.Body); err == nil {
			posted.Store(string(body))
		}
	}))
	t.Cleanup(server.Close)
	r := newRig(t, desk.Options{})
	r.Run(t, append(append([]string{"chromium"}, desk.ChromiumArgs(t)...), server.URL)...)
	w := r.front(t, "ready")
	text := func() string { return posted.Load().(string) }
	// A page drops keys until it has drawn its first frame.
	desk.Eventually(t, "the page to take keys", func() bool { r.press(t, w, 0, "x"); return text() != "" })
	r.press(t, w, platform.Ctrl, "a")
	r.typesAndPastes(t, w, text)

	for range 10 { // both routes are races, if they are wrong
		r.press(t, w, platform.Ctrl, "a")
		must(t, r.Input.Paste(t.Context(), w, "replaced"))
		reads(t, text, "replaced")
		r.press(t, w, platform.Ctrl, "a")
		must(t, second(r.Input.Type(t.Context(), w, poem)))
		reads(t, text, poem)
		must(t, second(r.Input.Type(t.Context(), w, "é")))
		reads(t, text, poem+"é")
	}
}

func TestTextReachesLibreOffice(t *testing.T) {
	r := newRig(t, desk.Options{})
	r.Run(t, "env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--calc", "--norestore", "--nologo")
	w := r.front(t, "LibreOffice Calc")
	// Calc corrects quotes and capitals as they are typed, so these have none to correct.
	const typed = "Àé Привет 😀 <<>> 5`a^e~@^ " + poem
	pasted := strings.Repeat(typed, 12)
	copyFirstCell := func() {
		r.press(t, w, platform.Ctrl, platform.KeyHome)
		r.press(t, w, platform.Ctrl, "c")
	}
	copied := func() string {
		text, err := r.Clipboard.Read(t.Context())
		must(t, err)
		return strings.TrimSuffix(text, "\n")
	}
	// Calc shows its window and answers pings while it is still starting, and until it has
	// finished it may throw away an edit or a shortcut.
	desk.Eventually(t, "Calc to keep what is typed", func() bool {
		must(t, second(r.Input.Type(t.Context(), w, "😀"+poem+"\n2\n")))
		copyFirstCell()
		return copied() == "😀"+poem
	})
	// It runs shortcuts from a timer, and one that is still due would cut the next edit in two.
	// They run in order, so none is left once the last has put two cells on the clipboard.
	r.press(t, w, platform.Ctrl, platform.KeyHome)
	r.press(t, w, platform.Shift, platform.KeyDown)
	r.press(t, w, platform.Ctrl, "c")
	desk.Eventually(t, "Calc to copy two cells", func() bool { return strings.Contains(copied(), "\n") })

	r.Output(t, "setxkbmap", "de")
	must(t, second(r.Input.Type(t.Context(), w, typed)))
	must(t, r.Input.Paste(t.Context(), w, pasted))
	must(t, second(r.Input.Type(t.Context(), w, "\n")))
	copyFirstCell()
	reads(t, copied, typed+pasted)
}

func TestClipboardOutlivesUsWithAManager(t *testing.T) {
	r := newRig(t, desk.Options{})
	r.Run(t, "xfsettingsd", "--disable-wm-check")
	desk.Eventually(t, "the clipboard manager", func() bool { return r.d.selectionOwner(r.d.atoms.clipboardManager) != 0 })
	must(t, r.Clipboard.Write(t.Context(), poem))
	must(t, r.d.Close())
	reads(t, func() string { return r.selection(t, "clipboard", "UTF8_STRING") }, poem)
}

func (r *rig) startCompositor(t *testing.T) {
	t.Helper()
	r.Run(t, "xcompmgr")
	desk.Eventually(t, "the compositor", r.d.composited)
}

func TestSuiteUnderACompositor(t *testing.T) {
	r := newRig(t, desk.Options{})
	r.startCompositor(t)
	r.runSuite(t)
}

func TestCursorUnderACompositor(t *testing.T) {
	r := newRig(t, desk.Options{Size: image.Pt(400, 300)})
	r.startCompositor(t)
	_, w := r.coloured(t, "red", image.Rect(50, 50, 250, 250))
	desk.Eventually(t, "the cursor", func() bool {
		r.Cursor.Move(w, image.Pt(100, 100))
		seen := r.seen(t)
		return seen.At(60, 60) == red && seen.At(150, 160) != red
	})
	r.Cursor.Pulse()
	filled(t, r.capture(t, r.whole(t)), w.Bounds, red)
}

// twm frames windows but keeps no list of them, and knows none of the newer requests.
func TestSuiteUnderTwm(t *testing.T) {
	r := newRig(t, desk.Options{NoWindowManager: true})
	r.Output(t, "sh", "-c", `printf 'RandomPlacement\nNoTitleFocus\nNoDefaults\n' > ~/.twmrc`)
	r.Run(t, "env", "LANG=C", "twm")
	desk.Eventually(t, "twm", func() bool {
		root, err := xproto.GetWindowAttributes(r.d.conn, r.d.root).Reply()
		return err == nil && root.AllEventMasks&xproto.EventMaskSubstructureRedirect != 0
	})
	r.runSuite(t, platformtest.States)
}

// Headless weston has no keyboard or pointer, so input is not tried.
func TestXWayland(t *testing.T) {
	desktop := desk.Start(t, desk.Options{NoWindowManager: true})
	weston := desktop.Run(t, "weston", "--backend=headless-backend.so", "--xwayland", "--use-pixman")
	t.Cleanup(func() { // when killed, it leaves its display's socket and lock behind
		must(t, syscall.Kill(weston.PID, syscall.SIGTERM))
		desk.Eventually(t, "weston to end", weston.Exited)
	})
	var display []string
	desk.Eventually(t, "weston's X display", func() bool {
		display = regexp.MustCompile(`listening on display (:\d+)`).FindStringSubmatch(weston.Output())
		return display != nil
	})
	desktop.Env = append(desktop.Env, "DISPLAY="+display[1])
	desktop.Output(t, "xprop", "-root") // the first client starts the server
	r := connect(t, desktop)
	if len(r.Limits) != 1 || !strings.Contains(r.Limits[0], "native Wayland windows") {
		t.Errorf("the limits are %q", r.Limits)
	}
	r.startTk(t, "wm title . red; . configure -background red")
	desk.Eventually(t, "the window in both pictures", func() bool {
		w := r.titled(t, "red")
		return strays(r.capture(t, w), w.Content(), red) == 0 && strays(r.capture(t, r.whole(t)), w.Bounds, red) == 0
	})
	must(t, r.d.awaitManager(t.Context()))
}
