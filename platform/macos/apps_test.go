//go:build unix

package macos

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/desktop/step"
	"deskhand/platform"
)

// install fills a folder with bundles, and stands in for open(1) with a script that notes its
// arguments in the file log, or fails if the file broken exists.
func (n *notes) install() (folder string) {
	folder = n.t.TempDir()
	n.bundles = map[string]bundle{}
	for path, b := range map[string]bundle{
		"Notes.app":              n.app.bundle,
		"Text Edit.app":          {"com.apple.TextEdit", "文本编辑", "TextEdit"},
		"Utilities/Terminal.app": {"com.apple.Terminal", "Terminal", "Terminal"},
		"Notes.app/Helper.app":   {"org.example.helper", "Helper", "Helper"},
		"Hollow.app":             {},
	} {
		must(n.t, os.MkdirAll(filepath.Join(folder, path), 0o700))
		n.bundles[filepath.Join(folder, path)] = b
	}
	a := n.Apps.(*apps)
	a.places, a.opener = []string{folder, filepath.Join(folder, "missing")}, filepath.Join(folder, "open")
	script := "#!/bin/sh\ncd \"${0%/*}\"\nprintf '%s|' \"$@\" >log\nif [ -e broken ]; then echo 'it is damaged' >&2; exit 1; fi\n"
	must(n.t, os.WriteFile(a.opener, []byte(script), 0o700))
	return folder
}

func opened(t *testing.T, folder string) string {
	log, err := os.ReadFile(filepath.Join(folder, "log"))
	must(t, err)
	must(t, os.Remove(filepath.Join(folder, "log")))
	return strings.ReplaceAll(string(log), folder, "")
}

func TestInstalledAndLaunch(t *testing.T) {
	n := newNotes(t)
	ctx, folder := t.Context(), n.install()
	all, err := n.Apps.Installed(ctx)
	must(t, err)
	same(t, "the list", fmt.Sprint(all),
		"[{org.example.notes Notes [Notes-bin] false []} {com.apple.Terminal Terminal [] true []} {com.apple.TextEdit 文本编辑 [Text Edit TextEdit] false []}]")

	_, err = n.Apps.Launch(ctx, all[2], "/tmp/a b; c.txt")
	must(t, err)
	same(t, "opening a file", opened(t, folder), "-a|/Text Edit.app|/tmp/a b; c.txt|")
	_, err = n.Apps.Launch(ctx, all[0], "")
	must(t, err)
	same(t, "a second copy", opened(t, folder), "-a|/Notes.app|-n|")
	_, err = n.Apps.Launch(ctx, platform.App{ID: "org.example.removed"}, "")
	fails(t, "launching what is not installed", err, platform.ErrGone)
	if _, err = n.Apps.Launch(ctx, all[0], "--args"); err == nil {
		t.Error("a flag passed for a file")
	}
}

func TestLaunchByAnyName(t *testing.T) {
	n := newNotes(t)
	folder, d := n.install(), n.guarded()
	must(t, os.WriteFile(filepath.Join(folder, "broken"), nil, 0o600))
	for _, name := range []string{"文本编辑", "textedit", "com.apple.TextEdit"} {
		if _, err := d.Launch(t.Context(), step.Launch{Name: name}); !strings.Contains(fmt.Sprint(err), "it is damaged") {
			t.Errorf("launching %s gave %v", name, err)
		}
		same(t, "what "+name+" opened", opened(t, folder), "-a|/Text Edit.app|")
	}
}

func TestLaunchOfACommand(t *testing.T) {
	n := newNotes(t)
	process, err := n.Apps.Launch(t.Context(), platform.App{Command: []string{"/bin/sh", "-c", `echo "cannot read $0"; exit 3`}}, "/tmp/x")
	must(t, err)
	same(t, "the failure", fmt.Sprint(<-process.Exited), "exit status 3: cannot read /tmp/x")
}
