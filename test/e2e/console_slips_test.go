//go:build linux && full

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/test/desk"
)

// setting is the selector of a setting's field.
func setting(key string) string { return `[id="` + key + `"]` }

// fill replaces what a field holds.
func (b *browserTab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.run(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.press(kb.Backspace + text)
}

func (b *browserTab) save() {
	b.t.Helper()
	b.click("#save")
	b.gone(".savebar")
}

func (a *agent) settingsText() string {
	return string(must(os.ReadFile(filepath.Join(a.home, "config.yaml"))))
}

func consoleInboxSlips(t *testing.T, b *browserTab) {
	a := start(t, options{Bare: true, Settings: consoleSettings})
	consoleHook(a, "one", "PermissionRequest", "Bash")
	consoleHook(a, "two", "PermissionRequest", "Bash")
	b.visit(startConsole(t, a.env).link + "#inbox")
	is := func(id string, status attention.ItemStatus) {
		t.Helper()
		desk.Eventually(t, fmt.Sprint("item ", id, " being ", status), func() bool { return consoleItem(a, id).Status == status })
	}

	// The second click of a double click finds the next item's button under it.
	b.shows("#inbox h2", "2 open")
	at := inPage[[2]float64](b, `(box => [box.x + 9, box.y + 9])(document.querySelector('#item-2 [name=acknowledge]').getBoundingClientRect())`)
	b.run(chromedp.MouseClickXY(at[0], at[1]))
	b.until(`document.elementFromPoint(%f, %f).matches('#item-1 [name=acknowledge]')`, at[0], at[1])
	b.run(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	b.click("#undo")
	is("2", attention.Seen)
	is("1", attention.Open)

	b.click("#item-1 [name=explain]")
	b.shows("#item-1 .panel", "The agent cannot go on without you, which makes it C3.")
	b.click("#lang-zh")
	b.shows("#item-1 .panel", "没有你，智能体无法继续，因此为 C3。")
	b.until(`!/[A-Za-z]{2}/.test(document.querySelector('#item-1 .panel').innerText)`)
	b.shoot("explain-zh")
	b.click("#lang-en")

	for id, note := range map[string]string{"1": "failed 3/3 and/or timed out", "2": "成功/失败都提醒了"} {
		b.click("#item-" + id + " [name=feedback]")
		b.fill("#item-"+id+" [name=note]", note)
		b.click("#item-" + id + " [name=useful]")
		b.gone(".panel")
		if got := consoleItem(a, id).Feedback.Note; got != note {
			t.Errorf("%q was stored as %q", note, got)
		}
	}

	b.tabTo("#item-1 [name=acknowledge]")
	b.holdEnter()
	b.gone("#item-1")
	b.focusStaysNear()
	is("2", attention.Seen)

	failAgain := func() {
		consoleHook(a, "loop", "PostToolUse", "Bash")
		consoleFailureLoop(a, "loop")
	}
	failAgain()
	b.click("#item-3 [name=mute]")
	is("3", attention.Muted)
	failAgain()
	b.click("#past")
	b.click("#item-4[data-status=muted] [name=reopen]")
	is("4", attention.Seen)
	failAgain()
	b.until(`document.querySelector('#item-5[data-status=open]')`)
}

func consoleKeepsTheFile(t *testing.T, b *browserTab) {
	const original = "computerUse:\n    deniedApps:\n        # money\n        - bank  # since May\n        - mail\n\n        # secrets\n        - vault\n        # the end\n"
	a := start(t, options{Bare: true, Settings: original})
	b.visit(startConsole(t, a.env).link + "#guards")
	denied := setting("computerUse.deniedApps")

	b.fill(denied, "mail")
	b.tabTo("#save")
	b.press(kb.Enter)
	b.gone(".savebar")
	b.focusStaysNear()
	if want := strings.NewReplacer("- bank  ", "", "        - vault\n", "").Replace(original); a.settingsText() != want {
		t.Errorf("got\n%s\nwant\n%s", a.settingsText(), want)
	}

	commented := "# " + strings.ReplaceAll(a.settingsText(), "\n", "\n# ") + "off for today\n"
	a.configure(commented)
	b.shows("#warnings", "the last good settings stay in force")
	b.fill(denied, "keepassxc, thunderbird，微信")
	b.save()
	b.until(`document.querySelector(%s).value === 'keepassxc\nthunderbird\n微信'`, js(denied))
	saved := must(config.Parse([]byte(a.settingsText()))).ComputerUse.DeniedApps
	if !strings.HasPrefix(a.settingsText(), commented) || !slices.Equal(saved, []string{"keepassxc", "thunderbird", "微信"}) {
		t.Errorf("the file:\n%s", a.settingsText())
	}

	b.click(setting("pythonOnly.enabled"))
	b.fill(setting("pythonOnly.blockedTools"), "")
	b.save()
	b.shows("#lifted", "Python-only mode is lifted")
	b.click("#restore")
	b.gone("#lifted")

	a.configure("# 1\n# 2\nattention:\n  openOnCritical: true\n  maxInboxItems: 60\n  quietHours:\n    enabled: true\n    end: 08:00\n    start: 25:00\n")
	b.shows("#warnings", "line 9")
}

func consoleFields(t *testing.T, b *browserTab) {
	a := start(t, options{Bare: true, Settings: consoleSettings + "  bundleWindowSeconds: 300\n  quietHours: {enabled: true, start: '00:00', end: '00:00'}\n"})
	b.visit(startConsole(t, a.env).link + "#attention")
	budget, zone := setting("attention.maxInterruptsPerHour"), setting("attention.quietHours.timeZone")

	b.click(setting("attention.bundleWindowSeconds"))
	b.press(kb.Home + kb.Delete + "6")
	b.click("#dry-run")
	b.shows("#dry-run-result", "Kept for a digest")
	b.save()
	b.gone("#dry-run-result")
	if !strings.Contains(a.settingsText(), "bundleWindowSeconds: 600") {
		t.Errorf("the file:\n%s", a.settingsText())
	}

	b.choose("#dry-run-event", "HUMAN_APPROVAL_REQUIRED")
	b.click("#dry-run")
	b.shows("#dry-run-result > :first-child", "C3")
	b.shows("#dry-run-result > :first-child", "whatever the settings")
	b.fill(budget, "-1")
	b.click("#dry-run")
	b.shows(".field:has("+budget+") .wrong", "from 0 to 10")
	b.gone("#dry-run-result")
	b.fill(budget, "3")
	b.gone(".wrong")

	// The field at fault is in another view, and belongs to a switch that is off.
	b.run(chromedp.EmulateViewport(380, 700))
	b.click("#lang-zh")
	b.fill(zone, "Mars")
	b.click(setting("attention.quietHours.enabled"))
	b.click(`[href="#guards"]`)
	b.until(`document.querySelector('.roster')`)
	b.click("#save")
	b.shows(".field:has("+zone+") .wrong", "无法使用“Mars”。")
	b.until(`document.activeElement.matches(%s) && !document.querySelector('.toast') && [document.activeElement, document.querySelector('.wrong')].every(e => {
		const box = e.getBoundingClientRect()
		return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === e
	})`, js(zone))
	b.shoot("wrong-zh-380")
	b.fill(zone, "UTC")
	b.gone(".wrong")

	b.click(`[href="#guards"]`)
	b.click("#add-rule")
	b.fill(".rule [name=name]", "example.com/inbox")
	b.click("#save")
	b.shows(".rule .wrong", "无法使用“example.com/inbox”。")
	b.click("[name=remove-rule]")
	b.save()
}
