//go:build linux

package x11

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/platformtest"
	"deskhand/test/desk"
)

// poem has several times more distinct characters than there are spare keys, with repeats.
const poem = "床前明月光，疑是地上霜。举头望明月，低头思故乡。春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"

// keyboardState is the whole keymap and the locks, as other programs see them.
func (r *rig) keyboardState(t *testing.T) string {
	t.Helper()
	_, lights, _ := strings.Cut(r.Output(t, "xset", "q"), "LED mask:")
	lights, _, _ = strings.Cut(lights, "\n")
	return lights + r.Output(t, "xkbcomp", "-w", "0", r.Name, "-")
}

func (r *rig) noKeyIsDown(t *testing.T) {
	t.Helper()
	keys, err := xproto.QueryKeymap(r.d.conn).Reply()
	must(t, err)
	pointer, err := xproto.QueryPointer(r.d.conn, r.d.root).Reply()
	must(t, err)
	if strings.Trim(string(keys.Keys), "\x00") != "" || pointer.Mask&anyButton != 0 {
		t.Errorf("keys %x and buttons %x are down", keys.Keys, pointer.Mask)
	}
}

func TestTypesExactlyOnAnyLayout(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	editor := r.startEditor(t, "3", "layouts")
	w := r.front(t, "layouts")
	for _, c := range []struct{ name, setup, text string }{
		{"French", "setxkbmap fr", "azerty 1234567890"},
		{"XTEST has a layout of its own", "setxkbmap fr; setxkbmap -print de | xkbcomp -w 0 -i 5 - $DISPLAY", "'/yz"},
		{"dead keys", "setxkbmap de", "5`a^e~@^"},
		{"colons", "setxkbmap de", "a:b;c"},
		{"dead quotes", "setxkbmap us -variant intl", `"a" 'e' ~n é`},
		{"accented capitals", "setxkbmap us", "àÀÉÑøß"},
		{"two keys for one character", "setxkbmap -model pc105 us", "<<>>"},
		{"other scripts", "setxkbmap us", "Привет 你好 😀 👩‍👩‍👧 e\u0301 \u00a0 مرحبا"},
		{"new line", "setxkbmap it", "ab\ncd\tef"},
		{"CapsLock", "setxkbmap us; xdotool key Caps_Lock", "Test éÉ"},
		{"NumLock", "xdotool key Caps_Lock Num_Lock", "1+2.3"},
		{"held modifiers", "xdotool keydown ctrl keydown Shift_R keydown alt", "Test 1"},
		{"held AltGr", "setxkbmap de; xdotool keydown 108", "q@e€"},
		{"no Latin letters", "setxkbmap ru", platformtest.Text},
		{"second group", "setxkbmap us,ru -option grp:menu_toggle; xdotool key 135", platformtest.Text},
		{"Neo", "setxkbmap -option '' de -variant neo", platformtest.Text},
	} {
		t.Run(c.name, func(t *testing.T) {
			r.Output(t, "sh", "-ec", c.setup)
			_, err := r.d.readOwnKeymap() // the state to compare is that of XTEST's keyboard
			must(t, err)
			before := r.keyboardState(t)
			must(t, second(r.Input.Type(t.Context(), w, c.text+"a"))) // a pending accent would land on the a
			reads(t, editor.Text, c.text+"a")
			r.press(t, w, platform.Ctrl, "a")
			r.press(t, w, 0, platform.KeyBackspace)
			reads(t, editor.Text, "")
			r.noKeyIsDown(t)
			if after := r.keyboardState(t); after != before {
				t.Errorf("the keymap or the locks changed: %s", firstDifference(before, after))
			}
		})
	}
}

func firstDifference(a, b string) string {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	from := max(i-60, 0)
	return a[from:min(i+200, len(a))] + "\n--- became ---\n" + b[from:min(i+200, len(b))]
}

// typesAndPastes sends the hard texts both ways. Each ends a line, for a terminal's sake.
func (r *rig) typesAndPastes(t *testing.T, w platform.Window, text func() string) {
	t.Helper()
	const enter = "\n"
	want := ""
	for _, layout := range []string{"us", "de"} {
		r.Output(t, "setxkbmap", layout)
		start := time.Now()
		must(t, second(r.Input.Type(t.Context(), w, platformtest.Text+poem+enter)))
		t.Logf("typed in %v", time.Since(start))
		want += platformtest.Text + poem + enter
		reads(t, text, want)
	}
	r.copy(t, "clipboard", "UTF8_STRING", "before")
	long := strings.Repeat(platformtest.Text, 8)
	start := time.Now()
	must(t, r.Input.Paste(t.Context(), w, long))
	t.Logf("pasted in %v", time.Since(start))
	must(t, second(r.Input.Type(t.Context(), w, enter)))
	reads(t, text, want+long+enter)
	if got := r.selection(t, "clipboard", "UTF8_STRING"); got != "before" {
		t.Errorf("the clipboard holds %q", got)
	}
}

func TestTextReachesGTK4(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	editor := r.startEditor(t, "4", "four")
	r.typesAndPastes(t, r.front(t, "four"), editor.Text)
}

func TestTextReachesQt(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	file := filepath.Join(r.Home, "qt.txt")
	r.Output(t, "touch", file)
	r.Run(t, "featherpad", "--standalone", file)
	w := r.front(t, "qt.txt")
	r.typesAndPastes(t, w, func() string {
		r.press(t, w, platform.Ctrl, "s")
		must(t, r.Screen.Sync(t.Context(), w))
		return fileText(file)()
	})
}

// terminal starts a terminal whose lines go to a file.
func (r *rig) terminal(t *testing.T, program string) (platform.Window, func() string) {
	t.Helper()
	file := filepath.Join(r.Home, program)
	r.Run(t, program, "-T", "typing into "+program, "-e", "sh", "-c", "cat > "+file)
	return r.front(t, "typing into "+program), fileText(file)
}

func TestTextReachesTerminals(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	for _, program := range []string{"xterm", "lxterminal"} {
		w, text := r.terminal(t, program)
		r.typesAndPastes(t, w, text)

		// A terminal with a selection of its own must still take ours.
		before := text()
		for range 3 {
			click(t, r.Input, w, w.Bounds.Size().Div(4), platform.LeftButton)
		}
		desk.Eventually(t, "a selection", func() bool { return r.d.belongsTo(r.d.selectionOwner(xproto.AtomPrimary), w) })
		must(t, r.Input.Paste(t.Context(), w, "ours"))
		must(t, second(r.Input.Type(t.Context(), w, "\n")))
		reads(t, text, before+"ours\n")
	}
}

func TestTypingWaitsForASlowReader(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	editor := r.startEditor(t, "3", "slow", "0.02")
	must(t, second(r.Input.Type(t.Context(), r.front(t, "slow"), poem)))
	reads(t, editor.Text, poem)

	// xterm answers no pings. It runs only in short bursts here.
	w, text := r.terminal(t, "xterm")
	done := make(chan error, 1)
	thaw := freeze(t, w.PID)
	go func() { done <- second(r.Input.Type(t.Context(), w, poem+"\n")) }()
	for len(done) == 0 {
		time.Sleep(100 * time.Millisecond)
		thaw()
		time.Sleep(15 * time.Millisecond)
		thaw = freeze(t, w.PID)
	}
	thaw()
	must(t, <-done)
	reads(t, text, poem+"\n")
}

func TestTypingAtAFrozenApplicationLeavesTheKeymap(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	editor := r.startEditor(t, "3", "frozen")
	w := r.front(t, "frozen")
	r.press(t, w, 0, platform.KeyCapsLock)
	before := r.keyboardState(t)
	if strings.HasPrefix(strings.TrimSpace(before), "00000000") {
		t.Error("pressing CapsLock did not turn it on")
	}
	thaw := freeze(t, editor.PID)
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	refused(t, second(r.Input.Type(ctx, w, "你好")), platform.ErrFrozen)
	must(t, r.Input.Release())
	if after := r.keyboardState(t); after != before {
		t.Errorf("the keymap or the locks changed: %s", firstDifference(before, after))
	}
	thaw()
	if err := second(r.Input.Type(t.Context(), w, "a\x1b")); err == nil || !strings.Contains(err.Error(), "U+001B") {
		t.Errorf("a control character gave %v", err)
	}
	must(t, second(r.Input.Type(t.Context(), w, "好\r\nok")))
	reads(t, editor.Text, "好\nok")
}
