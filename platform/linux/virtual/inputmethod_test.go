//go:build linux

package virtual_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// One of GTK's own modules stands in for those of IBus and fcitx, which offer themselves for every language.
func TestAnInstalledInputMethodIsNotLoaded(t *testing.T) {
	t.Parallel()
	d := desk.Start(t, desk.Options{NoWindowManager: true})
	modules := desk.Must(filepath.Glob("/usr/lib/*/gtk-3.0/*/immodules/im-cedilla.so"))
	if len(modules) == 0 {
		t.Fatal("GTK 3's input method modules are not installed")
	}
	cache := filepath.Join(d.Home, "immodules.cache")
	if err := os.WriteFile(cache, []byte(`"`+modules[0]+`"`+"\n"+`"cedilla" "Cedilla" "gtk30" "" "*"`+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const script = `import gi; gi.require_version("Gtk", "3.0"); from gi.repository import Gtk
context = Gtk.IMMulticontext(); context.focus_in(); print(context.get_context_id())`
	chosen := func(env ...string) string {
		argv := append(append([]string{"env"}, env...), "GTK_IM_MODULE_FILE="+cache, "/usr/bin/python3", "-c", script)
		return strings.TrimSpace(d.Output(t, argv...))
	}
	if free, ours := chosen("-u", "GTK_IM_MODULE"), chosen(); free != "cedilla" || ours != "gtk-im-context-simple" {
		t.Errorf("GTK chooses %q by itself, and %q on this desktop", free, ours)
	}
}
