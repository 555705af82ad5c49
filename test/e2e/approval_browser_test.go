//go:build linux && full

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

func TestAnApprovalMeansWhatTheOwnerSaw(t *testing.T) {
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/bank.html", "Send money")
	c, b := startConsole(t, a.env), openBrowserTab(t)
	b.visit(c.link)
	fill := func(payee, amount string) {
		a.do("computer_type", `{"label":"Payee","text":%s,"replace":true}`, js(payee))
		a.do("computer_type", `{"label":"Amount","text":%s,"replace":true}`, js(amount))
	}
	const send, remove = `{"label":"Send money"}`, `{"label":"Delete account"}`

	fill("Alice Appleby", "10")
	first := a.refused("approval_required", "computer_click", send).has("Kind: pay", s.url, "New payment", `"Alice Appleby"`, `"10"`).approval()
	a.approve(first)
	fill("<b>Mallory</b>\u202e Moss", "9000")
	second := a.refused("approval_required", "computer_click", send).has("Mallory", `"9000"`).lacks(first).approval()
	b.shows(".approval", "<b>Mallory</b>⟨U+202E⟩ Moss")
	b.shows(".approval", "Pay or commit")
	b.gone("[name=allow-session]")
	b.shootInBothLanguages("payment")

	fill("Carol Cole", "20")
	third := a.refused("approval_required", "computer_click", send).approval()
	a.ownerReads("approve").has(third, `Field "Payee": "Carol Cole"`).lacks(second)
	b.shows(".approval", "Carol Cole")
	b.click("[name=allow]")
	b.gone(".approval")
	a.do("computer_click", send)
	s.gets(t, `/pay {"amount":["20"],"payee":["Carol Cole"]}`)
	a.stateLacksOutside("traces", "Appleby", "Mallory", "Carol Cole")

	ann := a.refused("approval_required", "computer_click", remove).has("Ann Ames").approval()
	a.do("computer_click", `{"label":"Next record"}`)
	a.approve(ann)
	a.refused("approval_required", "computer_click", remove).has("Bob Best")
	b.shows(".approval", "Delete or overwrite on "+s.url)
	b.shootInBothLanguages("offer")
	if strings.Contains(s.received(), "delete") {
		t.Fatalf("the site received %s", s.received())
	}

	b.click("[name=allow-session]")
	b.shows("#grants", "Delete or overwrite on "+s.url)
	a.do("computer_click", remove)
	a.do("computer_click", remove)
	desk.Eventually(t, "two deletions", func() bool { return strings.Count(s.received(), "/delete/Bob") == 2 })
	b.shootInBothLanguages("grant")
	b.click("[name=revoke]")
	b.gone("#grants")
	a.refused("approval_required", "computer_click", remove)

	// A rule that is made in the console applies to that site at once.
	b.click(`[href="#guards"]`)
	b.click("#add-rule")
	b.choose(".rule [name=kind]", "pay")
	b.click(".rule [name=name]")
	b.press(s.url)
	b.choose(".rule [name=policy]", "deny")
	b.click("#add-rule")
	b.choose(".rule:last-child [name=where]", "app")
	b.click(".rule:last-child [name=name]")
	b.press("thunderbird")
	b.choose(`[id="computerUse.kinds.pay"]`, "allow")
	b.click("#save")
	b.gone(".savebar")
	b.shootInBothLanguages("rules")
	desk.Eventually(t, "the rule", func() bool { return strings.Contains(a.do("guard_status", `{}`).Text, "pay in "+s.url+": deny") })
	a.refused("approval_denied", "computer_click", send).has("the rule for pay")
	b.click("[name=remove-rule]")
	b.click("#save")
	b.gone(".savebar")
	saved := must(config.Parse(must(os.ReadFile(filepath.Join(a.home, "config.yaml"))))).ComputerUse
	if len(saved.Rules) != 1 || saved.Rules[0] != (config.Rule{Kind: config.Send, App: "thunderbird", Policy: config.Ask}) || saved.Kinds.Pay != config.Allow {
		t.Errorf("saved %+v and %+v", saved.Rules, saved.Kinds)
	}

	b.shows(".approval", "Delete account")
	check(t, a.server.Process.Signal(syscall.SIGKILL))
	b.gone(".approval")
}

func TestAnApprovalCoversTheSummaryAboveItsButton(t *testing.T) {
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/review.html", "Confirm transfer")
	const confirm = `{"label":"Confirm transfer"}`
	a.approve(a.refused("approval_required", "computer_click", confirm).has("Alice Appleby", "$10").approval())
	a.do("computer_click", `{"label":"Next payee"}`)
	a.approve(a.refused("approval_required", "computer_click", confirm).has("Carol Cole").approval())
	a.do("computer_click", confirm)
	desk.Eventually(t, "the payment", func() bool { return strings.Contains(s.received(), "/pay/Carol") })
	if got := s.received(); strings.Count(got, "/pay/") != 1 {
		t.Errorf("the site received %s", got)
	}
}

// choose picks a value in a drop-down, which headless Chromium cannot open.
func (b *browserTab) choose(selector, value string) {
	b.t.Helper()
	b.until(`(menu => (menu.value = %s, menu.dispatchEvent(new Event('change'))))(document.querySelector(%s))`, js(value), js(selector))
}

// shootInBothLanguages also checks that the page fits a phone.
func (b *browserTab) shootInBothLanguages(name string) {
	b.t.Helper()
	for _, look := range []struct {
		language string
		width    int64
	}{{"zh", 380}, {"zh", 1280}, {"en", 1280}} {
		b.run(chromedp.EmulateViewport(look.width, 800))
		b.click("#lang-" + look.language)
		b.until(`document.documentElement.lang.startsWith(%s) && document.documentElement.scrollWidth <= innerWidth`, js(look.language))
		b.shoot(fmt.Sprint(name, "-", look.language, "-", look.width))
	}
}
