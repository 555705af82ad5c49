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

func TestDeliveryInAWebPage(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, s *site, a *agent) {
		visit := func(page, text string) {
			a.do("computer_batch", `{"steps":[{"action":"key","key":"ctrl+l"},{"action":"type","text":%s,"submit":true},{"action":"wait","text":%s,"ms":30000}]}`, js(s.url+page), js(text))
		}
		a.browse(s.url+"/covers.html", "Styled box")
		a.refused("covered", "computer_click", `{"label":"Stuck at the top"}`)
		for _, label := range []string{"Styled box", "Nested choice", "Low on the screen", "Far below"} {
			a.do("computer_click", `{"label":%s}`, js(label))
		}
		const clicked = "/styled {}\n/nested {}\n/low {}\n/far {}"
		desk.Eventually(t, "four posts", func() bool { return strings.Count(s.received(), "\n") >= 3 })

		const call = `{"label":"Reason","text":"bored","submit":true}`
		visit("/longform.html", "Link 3")
		a.refused("approval_required", "computer_type", call).has("Delete account")

		visit("/closing.html", "Delete account")
		a.owner("approve", "--deny", a.refused("approval_required", "computer_type", call).approval())
		a.do("computer_key", `{"key":"f5"}`).has(`text "Reason" value=""`)
		a.approve(a.refused("approval_required", "computer_type", call).lacks("not repeated").approval())
		s.gets(t, clicked)
		a.do("computer_type", call).has("Thank you")
		s.gets(t, clicked+"\n"+`/deleted {"reason":["bored"]}`)
	})
}

func TestWidgetsGetTheirOwnInput(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, s *site, a *agent) {
		a.browse(s.url+"/widgets.html", "Onward")
		for _, label := range []string{"Second tab", "Parent", "Open card", "Thumbnail", "Film", "Rebuilt"} {
			a.do("computer_click", `{"label":%s}`, js(label))
		}
		a.do("computer_type", `{"label":"Digit 1","text":"123"}`)
		settledOrWorking(a.do("computer_click", `{"label":"Compute"}`), `"Computed"`)
		a.do("computer_wait", `{"text":"Computed"}`)

		a.do("computer_type", `{"label":"Remade","text":"hello to my old friend"}`).has(`value="hello to my old friend"`)
		for _, field := range []string{"Blurs", "Jumps"} {
			a.refused("interrupted", "computer_type", `{"label":%s,"text":"hello to my old friend"}`, js(field)).has(`holds "hello "`, "The first 6 of")
		}
		a.refused("interrupted", "computer_type", `{"label":"Nags","text":"hello to my old friend"}`)
		a.do("computer_key", `{"key":"escape"}`)
		a.refused("interrupted", "computer_batch", `{"steps":[{"action":"type","label":"Asks","text":"hi"},{"action":"key","key":"enter"}]}`)
		a.do("computer_key", `{"key":"escape"}`)
		s.gets(t, "/tab {}\n/parent {}\n/card {}\n/thumb {}\n/film {}\n/rebuilt {}\n/digit-3 {}")
		settledOrWorking(a.do("computer_click", `{"label":"Onward"}`), "At last")
	})
}

// settledOrWorking wants an answer to have all the parts, unless it says that it is not final.
func settledOrWorking(r reply, parts ...string) {
	r.t.Helper()
	if !strings.Contains(r.lacks("is gone").Text, "still working") && !strings.Contains(r.Text, "not responding") {
		r.has(parts...)
	}
}

func TestAPageThatFillsLateIsWaitedFor(t *testing.T) {
	t.Parallel()
	a := withBrowser(t)
	a.browse(newSite(t).url+"/closing.html", "Delete account")
	r := a.do("computer_batch", `{"steps":[{"action":"key","key":"ctrl+l"},{"action":"type","text":"chrome://settings/cookies","submit":true}]}`)
	settledOrWorking(r, "Block third-party cookies")
}

func TestCalcsChartWizardAndSaveAreSettled(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.do("app_launch", `{"name":"LibreOffice Calc"}`)
	a.do("computer_type", `{"label":"A1","text":"1\n2\n"}`)
	a.do("computer_click", `{"label":"A1"}`)
	settledOrWorking(a.do("computer_menu", `{"path":["Insert","Chart"]}`).lacks("openbox"), "now the current window", `button "Finish"`)
	a.observeWhen("Chart", `button "Finish"`)
	a.do("computer_click", `{"label":"Finish"}`)
	settledOrWorking(a.do("computer_key", `{"key":"ctrl+s"}`), "now the current window", `button "Save"`)
}

func TestAnExportFromGIMPEndsInAWindowThatIsThere(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "  apps:\n    gimp: [env, 'GTK_MODULES=gail:atk-bridge', gimp]\n"})
	folder := t.TempDir()
	source, exported := filepath.Join(folder, "in.png"), filepath.Join(folder, "out.png")
	a.desktop.Output(t, "convert", "-size", "200x200", "xc:red", source)
	a.do("app_launch", `{"name":"gimp","open":%s}`, js(source)).lacks("Startup")
	a.observeWhen("imported", `menu "File"`)
	settledOrWorking(a.do("computer_key", `{"key":"ctrl+shift+e"}`), `"Export Image"`)
	a.observeWhen("Export Image", `text "Name:"`)
	settledOrWorking(a.do("computer_type", `{"text":%s,"replace":true,"submit":true}`, js(exported)), "Export Image as PNG")
	a.observeWhen("Export Image as PNG", `button "Export"`)
	settledOrWorking(a.do("computer_click", `{"label":"Export"}`), `closed gimp "Export Image" `)
	desk.Eventually(t, "the exported file", func() bool { _, err := os.Stat(exported); return err == nil })
}

func TestRowsThatChangePlacesAreNotVouchedFor(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	folder := t.TempDir()
	for _, name := range []string{"apple.txt", "banana.txt", "cherry.txt"} {
		check(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	a.do("app_launch", `{"name":"thunar","open":%s}`, js(folder))
	a.do("computer_key", `{"key":"ctrl+2"}`)
	apple := a.observeWhen("thunar", "apple.txt").element(`cell "apple.txt"`)
	r := a.do("computer_batch", `{"steps":[{"action":"click","element":%d},{"action":"key","key":"f2"},{"action":"type","text":"zebra.txt","replace":true,"submit":true}]}`, apple)
	must(os.Stat(filepath.Join(folder, "zebra.txt")))
	if !strings.Contains(r.Text, fmt.Sprintf(`- [%d]`, apple)) {
		r.has(fmt.Sprintf(`~ [%d] cell`, apple)).lacks("numbers still hold")
	}
}
