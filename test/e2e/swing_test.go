//go:build linux && full

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// It runs by itself: the wrapper changes threads for every call, so beside browsers a reading can run out of time.
func TestSwing(t *testing.T) {
	source := must(filepath.Abs("../../platform/linux/atspi/testdata/Swing.java"))
	for _, scale := range []int{1, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			t.Parallel()
			log := filepath.Join(t.TempDir(), "log")
			// Through a script, as most Java applications are started.
			script := filepath.Join(t.TempDir(), "stock")
			check(t, os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\nGDK_SCALE=%d exec java -XX:TieredStopAtLevel=1 '%s' >'%s'\n", scale, source, log), 0o700))
			a := start(t, options{Settings: instant + "  apps:\n    stock: [" + js(script) + "]\n"})
			hears := func(line string) {
				t.Helper()
				desk.Eventually(t, line, func() bool { return strings.HasSuffix(a.shell("cat "+log), line) })
			}
			a.do("app_launch", `{"name":"stock"}`)
			a.observeWhen("Stock", `item "Town 2"`) // a runtime that is still compiling can miss the time for a reading
			seen := a.do("screen_observe", `{}`).has(`"Part"`, `"Qty"`, `"Part 2"`, `item "blue"`)
			if again := a.do("screen_observe", `{}`); again.Text[strings.Index(again.Text, "\n"):] != seen.Text[strings.Index(seen.Text, "\n"):] {
				t.Errorf("the second reading differs:\n%s", again.Text)
			}
			a.do("screen_read", `{}`).has("Part\tQty", "Part 60\t160")

			a.do("computer_click", `{"label":"Part 44"}`)
			hears("row 44")
			a.do("computer_type", `{"label":"144","text":"7\n","replace":true}`)
			hears("cell Part 44 7")
			a.do("computer_menu", `{"path":["File","Recent","List 9"]}`)
			if hears("chose List 9"); scale > 1 {
				return // the rest does not depend on the scale
			}
			for _, far := range []string{"Town 50", "pizza"} {
				a.do("computer_click", `{"label":%s}`, js(far))
				hears("chose " + far)
			}
			a.do("computer_type", `{"label":"Customer","text":"Ada é中","replace":true}`)
			hears("Customer Ada é中")
			a.do("computer_type", `{"label":"Notes","text":"a\n  b 😀","replace":true}`).has(`b 😀`)
			a.do("computer_menu", `{"path":["File","Refresh"]}`)
			hears("chose Refresh")
			a.do("computer_menu", `{"path":["Size","Large"]}`)
			hears("size Large")
			a.do("computer_menu", `{"path":["File","About"]}`)
			a.observeWhen("About", "Sixty parts") // Java answers no pings, so a slow dialog may come after the answer
			a.do("computer_click", `{"label":"OK"}`)
			hears("closed About")
		})
	}
}
