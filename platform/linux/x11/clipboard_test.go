//go:build linux

package x11

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

// copy has another program take a selection.
func (r *rig) copy(t *testing.T, selection, target, data string) *desk.Process {
	t.Helper()
	file := filepath.Join(r.Home, "copied")
	must(t, os.WriteFile(file, []byte(data), 0o600))
	p := r.Run(t, "xclip", "-quiet", "-selection", selection, "-t", target, file)
	desk.Eventually(t, "xclip to take the selection", func() bool {
		return strings.Contains(p.Output(), "Waiting") && r.selection(t, selection, target) == data
	})
	return p
}

func (r *rig) selection(t *testing.T, name, target string) string {
	t.Helper()
	return r.Output(t, "sh", "-c", "xclip -o -selection "+name+" -t "+target+" || true")
}

func TestClipboardWithOtherPrograms(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	holds := func(want string) {
		t.Helper()
		if got, err := r.Clipboard.Read(t.Context()); err != nil || got != want {
			t.Errorf("read %d bytes %.40q (%v), want %d", len(got), got, err, len(want))
		}
	}
	holds("")
	r.copy(t, "clipboard", "image/png", "\x89PNG")
	holds("")
	r.copy(t, "clipboard", "STRING", "caf\xe9")
	holds("café")

	large := strings.Repeat(poem, 30_000) // 4 MB, so it goes in pieces
	owner := r.copy(t, "clipboard", "UTF8_STRING", large)
	holds(large)
	freeze(t, owner.PID)
	_, err := r.Clipboard.Read(t.Context())
	refused(t, err, platform.ErrFrozen)

	must(t, r.Clipboard.Write(t.Context(), "!"+large))
	if got := r.selection(t, "clipboard", "UTF8_STRING"); got != "!"+large {
		t.Errorf("xclip read %d bytes of %d", len(got), len(large)+1)
	}
	holds("!" + large)
	must(t, r.Clipboard.Write(t.Context(), ""))
	holds("")
}

func TestPastePutsBackEveryFormat(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	editor := r.startEditor(t, "3", "formats")
	w := r.front(t, "formats")
	must(t, r.Input.Paste(t.Context(), w, "first "))
	if r.d.selectionOwner(r.d.atoms.clipboard) != 0 {
		t.Error("an empty clipboard has an owner after a paste")
	}

	owner := r.Run(t, "wish")
	_, err := owner.Stdin.Write([]byte(`wm withdraw .; clipboard clear; clipboard append plain
		clipboard append -type text/html <b>rich</b>; clipboard append -type image/x-test [string repeat pixel 60000]; puts copied
`))
	must(t, err)
	desk.Eventually(t, "Tk to copy", func() bool { return strings.Contains(owner.Output(), "copied") })
	r.copy(t, "primary", "UTF8_STRING", "selected")
	large := strings.Repeat("one of many lines\n", 10_000)
	must(t, r.Input.Paste(t.Context(), w, large))
	reads(t, editor.Text, "first "+large)
	owner.Kill()
	for target, want := range map[string]string{"UTF8_STRING": "plain", "text/html": "<b>rich</b>", "image/x-test": strings.Repeat("pixel", 60000)} {
		if got := r.selection(t, "clipboard", target); got != want {
			t.Errorf("%s is %.40q, want %.40q", target, got, want)
		}
	}
	if got := r.selection(t, "primary", "UTF8_STRING"); got != "selected" {
		t.Errorf("the primary selection is %.40q", got)
	}
}

func TestPasteThatIsNotTaken(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	r.Run(t, "xeyes")
	r.copy(t, "clipboard", "UTF8_STRING", "before")
	refused(t, r.Input.Paste(t.Context(), r.front(t, "xeyes"), "text"), platform.ErrUnsupported)
	if got := r.selection(t, "clipboard", "UTF8_STRING"); got != "before" {
		t.Errorf("the clipboard holds %q", got)
	}
}
