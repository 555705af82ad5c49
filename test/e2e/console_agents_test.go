//go:build linux && full

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskhand/attention"
	"deskhand/test/desk"
)

// TestConsoleForAnOwner runs its cases in one browser. Each has a home and a console of its own.
func TestConsoleForAnOwner(t *testing.T) {
	shared := openBrowserTab(t)
	shared.inject(`window.notified = []; window.Notification = class extends Notification { constructor(...a) { super(...a); notified.push(this) } }`)
	shared.notifications(browser.PermissionSettingGranted)
	for _, c := range []struct {
		name string
		run  func(*testing.T, *browserTab)
	}{
		{"SeveralAgents", consoleWithSeveralAgents}, {"Restart", consoleRestarts}, {"WideTable", consoleNamesTheRow},
		{"Inbox", consoleInboxSlips}, {"SettingsFile", consoleKeepsTheFile}, {"Fields", consoleFields},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := &browserTab{t: t, ctx: shared.ctx}
			b.run(chromedp.EmulateViewport(1280, 800))
			defer func() {
				if t.Failed() {
					t.Logf("the page:\n%s", inPage[string](b, `document.body.innerText`))
				}
				// Unsaved edits would have the browser ask before it leaves.
				inPage[bool](b, `document.querySelector('.savebar [type=button]')?.click(), true`)
				b.visit("about:blank")
			}()
			c.run(t, b)
		})
	}
}

// awkwardHome makes a home whose name a shell would take apart.
func awkwardHome(t *testing.T, settings string) string {
	home := filepath.Join(t.TempDir(), "Ada's $HOME 主页")
	check(t, os.Mkdir(home, 0o700))
	check(t, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600))
	return home
}

// hookIn sends an event of a Claude Code session that works in a folder.
func hookIn(a *agent, folder, event string) {
	a.t.Helper()
	command := a.command("hook")
	command.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":%s,"cwd":%s,"hook_event_name":%s,"tool_name":"Bash"}`, js(filepath.Base(folder)), js(folder), js(event)))
	check(a.t, command.Run())
}

// focusStaysNear checks that the keyboard has kept a place in the view, and that it is not on a button.
func (b *browserTab) focusStaysNear() {
	b.t.Helper()
	b.until(`document.activeElement.matches('main :not(button)')`)
}

// holdEnter sends what a keyboard does while Enter stays down.
func (b *browserTab) holdEnter() {
	b.t.Helper()
	key := input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13}
	for range 10 {
		must(chromedp.Call(b.ctx, input.DispatchKeyEvent, key))
		key.AutoRepeat = new(true)
	}
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: "Enter", WindowsVirtualKeyCode: 13}))
}

func consoleWithSeveralAgents(t *testing.T, b *browserTab) {
	var posted syncBuffer
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var alert attention.Alert
		_ = json.NewDecoder(r.Body).Decode(&alert)
		fmt.Fprintln(&posted, alert.Title, alert.URL)
	}))
	defer webhook.Close()
	home, projects := awkwardHome(t, consoleSettings+"  webhookUrl: "+webhook.URL+"\n"), t.TempDir()
	startIn := func(client, project string) *agent {
		folder := filepath.Join(projects, project)
		check(t, os.Mkdir(folder, 0o700))
		a := start(t, options{Home: home, ClientName: client, Under: []string{"env", "-C", folder}})
		runConsoleApp(t, a.desktop)
		a.observeWhen("Notes", "Paint")
		return a
	}
	shop, blog := startIn("claude-code", "shop"), startIn("codex-mcp-client", "<b>blog")
	const shopName, blogName = "claude-code · shop", "codex · <b>blog"
	c := startConsole(t, shop.env)
	b.visit(c.link)
	b.shows("#desktop h2", shopName)

	// Both desktops show at once, each with its own pixels.
	blog.do("computer_click", `{"label":"Paint"}`)
	tileIsGreen := func(n int) string {
		return strings.Replace(centreIsGreen, "'canvas'", fmt.Sprintf("'.tile:nth-child(%d) canvas'", n), 1)
	}
	b.until(`%s && !%s && !%s`, tileIsGreen(2), tileIsGreen(1), centreIsGreen)
	b.shows("[data-verdict=allowed] a", blogName)

	shop.refused("approval_required", "computer_click", `{"label":"Delete all"}`)
	withdrawn := blog.refused("approval_required", "computer_click", `{"label":"Delete all"}`).approval()
	b.shows(".approval:first-child", shopName)
	b.shows(".approval:last-child", blogName)
	b.click(".approval:last-child a")
	b.shows("#desktop h2", blogName)
	b.until(centreIsGreen)
	blogLink := inPage[string](b, `location.href`)
	shopLink := inPage[string](b, `document.querySelector('.approval a').href`)
	b.shootInBothLanguages("agents")

	for _, project := range []string{"shop", "docs", "api"} {
		hookIn(shop, filepath.Join(projects, project), "PermissionRequest")
	}
	b.click(`[href="#inbox"]`)
	b.shows("#inbox h2", "5 open")
	for _, name := range []string{shopName, blogName, "claude-code · docs", "claude-code · api"} {
		b.shows(".item .who", name)
		b.until(`notified.some(n => n.body.includes(%s))`, js(name))
		shop.ownerReads("inbox").has(name)
	}
	b.until(`document.querySelector('#item-3 a').href === %s && !document.querySelector('#item-4 a')`, js(shopLink))
	desk.Eventually(t, "five webhooks", func() bool { return strings.Count(posted.String(), "\n") == 5 })
	for line, times := range map[string]int{
		shopName + " needs you " + shopLink: 2, blogName + " needs you " + blogLink: 1, "claude-code · docs needs you " + c.origin + "/#inbox/4": 1,
	} {
		if strings.Count(posted.String(), line) != times {
			t.Errorf("want %q %d times in\n%s", line, times, posted.String())
		}
	}
	inPage[bool](b, `notified.find(n => n.body.includes('blog')).dispatchEvent(new Event('click'))`)
	b.shows("#desktop h2", blogName)

	b.click("#full-screen")
	b.until(`document.fullscreenElement && (scrollTo(0, 0), true) && ['#stop', '[name=allow]'].every(selector => {
		const element = document.querySelector(selector), box = element.getBoundingClientRect()
		return document.elementFromPoint(box.x + 9, box.y + 9) === element
	})`)
	b.shoot("full-screen")
	b.click("#full-screen")
	b.until(`!document.fullscreenElement`)

	check(t, blog.server.Process.Kill())
	b.shows("#desktop", blogName+" has ended")
	b.shows("#ended", blogName)
	b.until(`document.querySelectorAll('.approval').length === 1 && !document.querySelector('.glass')`)
	b.shootInBothLanguages("ended")
	if shop.command("approve", "--deny", withdrawn).Run() == nil {
		t.Error("the ended agent's question could still be answered")
	}
	b.click(".tile")
	b.shows("#desktop h2", shopName)

	b.until(`document.querySelector('[name=deny]').ariaDisabled === 'false'`)
	b.tabTo("[name=deny]")
	b.press(kb.Enter)
	b.gone(".approval")
	b.focusStaysNear()

	b.tabTo("#stop")
	b.holdEnter()
	b.shows("#warnings", "All actions are stopped")
	b.press(kb.Enter)
	b.holdEnter()
	b.click("#lang-zh")
	shop.refused("stopped", "computer_click", `{"label":"Paint"}`)
	b.shows("[data-verdict=refused]", "你已停止所有操作。")
	b.click("#lang-en")
	b.shows("[data-verdict=refused]", "You had stopped all actions.")
	b.shows("[data-verdict=refused]", shopName)
	b.shootInBothLanguages("stopped")
	if log := shop.ownerReads("log").has(shopName).lacks("resume").Text; strings.Count(log, "[stopped]") != 1 {
		t.Errorf("the log:\n%s", log)
	}
}

func consoleRestarts(t *testing.T, b *browserTab) {
	a := start(t, options{Bare: true, Home: awkwardHome(t, consoleSettings)})
	first := startConsole(t, a.env)
	b.visit(first.link)
	b.click("#lang-zh")
	first.end()
	b.shows("#warnings", "无法连接控制台")

	// The owner's terminal knows nothing of this home.
	asPrinted := func(command string) string {
		shell := exec.Command("sh", "-c", command)
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
		return string(must(shell.CombinedOutput()))
	}
	stopped := asPrinted(regexp.MustCompile(`“(.*?)”`).FindStringSubmatch(inPage[string](b, `document.getElementById('warnings').innerText`))[1])
	if !strings.Contains(stopped, "Stopped 1 server") {
		t.Errorf("the advised command says %q", stopped)
	}
	if second := startConsole(t, a.env); second.origin != first.origin {
		t.Fatalf("the console moved from %s to %s", first.origin, second.origin)
	}
	b.shows("#status", "已停止")
	_, resume, _ := strings.Cut(stopped, "To go on: ")
	asPrinted(resume)
	b.shows("#status", "运行中")
	b.run(chromedp.Reload())
	b.shows("#status", "运行中")
}

func consoleNamesTheRow(t *testing.T, b *browserTab) {
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/wide.html", "Delete")
	b.visit(startConsole(t, a.env).link)
	seen := a.do("screen_observe", `{}`).lacks("Bob Best").Text
	buttons := regexp.MustCompile(`\[(\d+)\] button "Delete"`).FindAllStringSubmatch(seen, -1)
	if len(buttons) != 2 {
		t.Fatal(seen)
	}
	a.refused("approval_required", "computer_click", `{"element":%s}`, buttons[1][1])
	b.shows(".approval", "Bob Best")
	b.until(`!document.querySelector('.approval').innerText.includes('Ann')`)
}
