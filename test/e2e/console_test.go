//go:build linux && full

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/platform/linux/virtual"
	"deskhand/safety"
	"deskhand/test/desk"
)

// consoleSettings keeps a test's alerts inside the browser.
const consoleSettings = instant + "attention:\n  desktopNotifications: false\n"

// centreIsGreen reads the live view's own pixels.
const centreIsGreen = `(c => {
	const [r, g] = c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data
	return r < 40 && g > 160
})(document.querySelector('canvas'))`

func runConsoleApp(t testing.TB, desktop *desk.Desk, args ...string) *desk.Process {
	return desktop.Run(t, append([]string{"/usr/bin/python3", must(filepath.Abs("testdata/console_app.py"))}, args...)...)
}

func TestConsoleWatchesApprovesAndStops(t *testing.T) {
	a := start(t, options{Settings: consoleSettings})
	app := runConsoleApp(t, a.desktop)
	c, b := startConsole(t, a.env), openBrowserTab(t)
	b.visit(c.link)
	b.shows("main", "has not opened a desktop yet")
	if address := inPage[string](b, `location.href + document.cookie`); address != c.origin+"/" {
		t.Errorf("after signing in, the address and the readable cookies are %q", address)
	}

	a.observeWhen("Notes", "Paint")
	b.until(`document.querySelector('canvas').width === 1280 && !%s`, centreIsGreen)
	a.do("computer_click", `{"label":"Paint"}`)
	b.until(centreIsGreen)
	b.until(`Math.abs(parseFloat(document.getElementById('pointer').style.left) - 50) < 25`)
	b.shows("[data-verdict=allowed]", `Click on button "Paint"`)
	a.do("window_manage", `{"action":"focus"}`)
	b.shows("[data-verdict=allowed]", "Focus window")

	a.refused("approval_required", "computer_click", `{"label":"Delete all"}`)
	b.shows(".approval", `Click on button "Delete all"`)
	b.shows(".approval", `says "delete`)
	b.shows(".approval", `<img src=x onerror="alert(1)"> Notes`)
	b.until(`document.querySelector('.approval img').naturalWidth > 50 && document.title === '1 to approve · deskhand console'`)
	b.until(`document.querySelector('[name=allow]').ariaDisabled === 'false'`)
	b.tabTo("[name=allow]")
	b.press(kb.Enter)
	b.gone(".approval")
	a.do("computer_click", `{"label":"Delete all"}`)
	b.shows("[data-verdict=approved]", "Delete all")

	a.refused("approval_required", "computer_click", `{"label":"Pay now"}`)
	b.click("[name=deny]")
	b.gone(".approval")
	a.refused("approval_denied", "computer_click", `{"label":"Pay now"}`)

	b.click("#stop")
	b.shows("#warnings", "All actions are stopped")
	a.refused("stopped", "computer_click", `{"label":"Paint"}`)
	b.click("#resume")
	b.shows("#status", "Running")
	a.do("computer_click", `{"label":"Paint"}`)
	desk.Eventually(t, "the app having had just the allowed clicks", func() bool {
		return strings.HasSuffix(app.Output(), "Paint\nDelete all\nPaint\n")
	})

	check(t, filepath.WalkDir(a.home, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(path+string(content), c.token) {
			t.Errorf("%s holds the token", path)
		}
		return nil
	}))
}

func TestConsoleShowsEachServerAndOutlivesThem(t *testing.T) {
	first := start(t, options{Settings: consoleSettings})
	runConsoleApp(t, first.desktop)
	first.observeWhen("Notes", "Paint")
	second := start(t, options{Bare: true, Home: first.home, Args: []string{"--display", "virtual", "--size", "800x600"}})
	c, b := startConsole(t, second.env), openBrowserTab(t)
	b.visit(c.link)
	b.until(`document.querySelector('canvas').width === 1280`)

	b.click("[name=server]:nth-child(2)")
	b.shows("main", "has not opened a desktop yet")
	if children, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", second.server.Process.Pid)); slices.ContainsFunc(children, func(file string) bool {
		pids, _ := os.ReadFile(file)
		return len(pids) > 0
	}) {
		t.Error("watching started a virtual desktop")
	}
	second.do("app_list", `{}`)
	b.until(`document.querySelector('canvas').width === 800`)

	second.hangUp()
	b.shows("#desktop", "has ended")
	b.click("[name=server]")
	b.until(`document.querySelector('canvas').width === 1280`)
	check(t, syscall.Kill(first.desktop.Desktop.PID(virtual.XServer), syscall.SIGTERM))
	b.shows("main", "The desktop cannot be shown")
	check(t, first.server.Process.Kill())
	b.shows("main", "No agent is connected")

	c.end()
	b.shows("#warnings", "cannot be reached")
	startConsole(t, second.env, "--port", c.origin[strings.LastIndex(c.origin, ":")+1:])
	b.shows("#status", "No agent")
}

func TestConsoleSetsTheGuards(t *testing.T) {
	const original = "# Mine.\ntoolGuard:\n  denyTools:\n    - old_tool # from May\n    - mcp__git__*\n"
	a := start(t, options{Bare: true, Settings: original})
	guard := safety.New(config.HomeAt(a.home), config.Defaults, safety.Options{})
	check(t, guard.ReportTools(t.Context(), "dsh", []safety.ToolInfo{
		{Name: "bash"}, {Name: "mcp__git__push"}, {Name: "web_search", Description: "<b>Finds</b> pages"},
	}))
	check(t, guard.Close())
	file := a.settingsText
	c, b := startConsole(t, a.env), openBrowserTab(t)
	b.visit(c.link)
	b.click(`[href="#guards"]`)
	b.shows(".roster", "<b>Finds</b> pages")
	b.shows("#dead", "old_tool")
	b.until(`document.querySelector('[name=mcp__git__push]').disabled && !document.querySelector('[name=bash]')`)

	if answer := consoleHook(a, "s", "PreToolUse", "Bash"); answer != "" {
		t.Fatalf("before the switch, the hook says %s", answer)
	}
	b.click(`[id="pythonOnly.enabled"]`)
	b.click("[name=clipboard]")
	b.save()
	if answer := consoleHook(a, "s", "PreToolUse", "Bash"); !strings.Contains(answer, `"deny"`) || !strings.Contains(answer, "python-only") {
		t.Fatalf("after the switch, the hook says %q", answer)
	}
	b.shows("main", "no way to run code")
	desk.Eventually(t, "the server denying clipboard", func() bool {
		return strings.Contains(a.try("guard_check", `{"tool":"clipboard"}`).Text, "denied")
	})
	if !strings.Contains(file(), "# Mine.") || !strings.Contains(file(), "old_tool # from May") {
		t.Errorf("the comments are lost:\n%s", file())
	}

	// A list without Bash lets it through, and the defaults block it again.
	b.click(`[id="pythonOnly.blockedTools"]`)
	b.run(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.press("pwsh")
	b.save()
	if answer := consoleHook(a, "s", "PreToolUse", "Bash"); answer != "" {
		t.Fatalf("with another list, the hook says %s", answer)
	}
	b.click("#restore")
	b.save()
	if consoleHook(a, "s", "PreToolUse", "Bash") == "" {
		t.Fatal("the defaults were not restored")
	}

	// Someone edits the file, and the state changes, in the middle of a word.
	b.click(`[id="computerUse.deniedApps"]`)
	b.press("keep")
	a.configure(file() + "computerUse:\n  deniedApps: [bank]\n")
	a.owner("stop")
	b.shows("#warnings", "stopped")
	b.until(`document.activeElement.value === 'bank\nkeep'`)
	b.press("assxc")
	b.save()
	if apps := must(config.Parse([]byte(file()))).ComputerUse.DeniedApps; !slices.Equal(apps, []string{"bank", "keepassxc"}) {
		t.Errorf("deniedApps = %q", apps)
	}

	b.click(`[href="#attention"]`)
	b.click(`[id="attention.maxInterruptsPerHour"]`)
	b.run(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.press("0")
	b.click("#dry-run")
	b.shows("#dry-run-result > :first-child", "Notifies you")
	b.shows("#dry-run-result > :last-child", "the hourly limit")
	a.configure(file() + "attention:\n  maxInterruptsPerHour: 7\n")
	b.shows(".savebar", "the file now says 7")
	b.shoot("clash")

	a.configure("pythonOnly:\n  enabld: true\n")
	b.shows("#warnings", "line 2")
	b.click("#save")
	b.shows(".savebar", "First mend the settings file")
}

// consoleItem reads an item as the terminal shows it.
func consoleItem(a *agent, id string) attention.Item {
	var items []attention.Item
	check(a.t, json.Unmarshal([]byte(a.owner("inbox", "--all", "--json")), &items))
	return items[slices.IndexFunc(items, func(item attention.Item) bool { return item.ID == id })]
}

func TestConsoleHandlesTheInbox(t *testing.T) {
	a := start(t, options{Bare: true, Settings: consoleSettings})
	c, b := startConsole(t, a.env), openBrowserTab(t)
	// A headless browser has nowhere to show a notification, so the test keeps hold of each.
	b.inject(`window.notified = []; window.Notification = class extends Notification { constructor(...a) { super(...a); notified.push(this) } }`)
	b.notifications(browser.PermissionSettingGranted)
	b.visit(c.link)
	b.shows("#status", "Running")

	consoleHook(a, "quiet", "UserPromptSubmit", "")
	consoleHook(a, "quiet", "Stop", "")
	consoleFailureLoop(a, "loud")
	b.shows("nav", "2")
	b.until(`notified.map(n => n.title).join() === 'A tool keeps failing'`)
	inPage[bool](b, `notified[0].dispatchEvent(new Event('click'))`)
	b.until(`document.activeElement.id === 'item-2'`)
	b.shows("#item-2", "C2")
	b.shows("#item-2 .evidence", "Bash · 3 times")

	b.click("#item-2 [name=explain]")
	b.shows("#item-2 .panel", "starts at C2")
	b.click("#item-2 [name=jump]")
	b.shows("#item-2 .panel", "claude --resume loud")

	// With notifications refused, a more urgent item still arrives, above a half-typed note.
	b.notifications(browser.PermissionSettingDenied)
	b.click("#item-2 [name=feedback]")
	b.click("#item-2 [name=note]")
	b.press("good ")
	consoleHook(a, "asking", "PermissionRequest", "Bash")
	b.shows("#item-3", "C3")
	b.shows("#notify", "blocked")
	b.press("catch")
	b.click("#item-2 [name=useful]")
	b.gone(".panel")
	if feedback := consoleItem(a, "2").Feedback; feedback == nil || !feedback.Useful || feedback.Note != "good catch" {
		t.Errorf("feedback = %+v", feedback)
	}

	becomes := func(id string, status attention.ItemStatus) {
		t.Helper()
		desk.Eventually(t, fmt.Sprint("item ", id, " being ", status), func() bool { return consoleItem(a, id).Status == status })
		b.until(`(document.getElementById('item-%s')?.dataset.status ?? '%s') === '%[2]s'`, id, status)
	}
	b.click("#item-3 [name=snooze]")
	b.click("#item-3 [name=snooze-30]")
	becomes("3", attention.Snoozed)
	b.click("#item-1 [name=mute]")
	becomes("1", attention.Muted)
	b.click("#item-2 [name=acknowledge]")
	becomes("2", attention.Acknowledged)
	b.shows("#inbox", "Nothing needs you")
	b.click("#past")
	b.click("#item-3 [name=reopen]")
	becomes("3", attention.Seen)
}

func TestConsoleIsClosedToTheAgent(t *testing.T) {
	a := start(t, options{Settings: consoleSettings})
	c := startConsole(t, a.env)
	a.desktop.Run(t, slices.Concat([]string{"chromium", "--force-renderer-accessibility"}, desk.ChromiumArgs(t), []string{c.link + "&lang=zh"})...)
	a.owner("stop")
	// The title shows the stop only once the page runs, in Chinese.
	var window string
	titled := func(title string) {
		desk.Eventually(t, "a window called "+title, func() bool {
			window = strings.TrimSpace(a.desktop.Output(t, "sh", "-c", `xdotool search --onlyvisible --name "$0" || true`, title))
			return window != ""
		})
	}
	titled("^[^d].* deskhand console")
	a.owner("resume")
	titled("^deskhand console")

	a.refused("app_not_allowed", "screen_observe", `{"window":%s}`, js(window))
	a.refused("app_not_allowed", "computer_key", `{"window":%s,"key":"Tab"}`, js(window))
	a.refused("app_not_allowed", "computer_click", `{"window":%s,"label":"停止"}`, js(window))
	screen := a.do("screen_observe", `{"window":"screen","mode":"native"}`).lacks(c.token, "停止")
	size, picture := screen.size(), screen.image()
	for y := size.Y / 4; y < size.Y*3/4; y += 10 {
		if r, g, b, _ := picture.At(size.X/3, y).RGBA(); min(r, g, b)>>8 < 120 || max(r, g, b)>>8 > 136 {
			t.Fatalf("the console shows in the agent's picture, at y=%d", y)
		}
	}
	a.refused("app_not_allowed", "computer_click", `{"window":"screen","x":%d,"y":%d}`, size.X/3, size.Y/2)
}

func TestConsoleLinkInATerminalIsHiddenFromTheAgent(t *testing.T) {
	a := start(t, options{})
	a.desktop.Run(t, "env", "DESKHAND_HOME="+a.home, "xterm", "-T", "shell", "-e", binary, "console")
	desk.Eventually(t, "the terminal being hidden", func() bool {
		return strings.Contains(a.do("screen_observe", `{"window":"screen"}`).Text, "1 window hidden")
	})
}

func TestConsoleInAnotherPagesFrame(t *testing.T) {
	a := start(t, options{Bare: true, Settings: consoleSettings})
	consoleFailureLoop(a, "s")
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><body style="margin:0"><iframe width=380 height=600></iframe><script>
			const heard = []
			onmessage = (event) => heard.push(JSON.stringify(event.data))
			document.querySelector('iframe').src = location.hash.slice(1)
		</script>`)
	}))
	defer host.Close()
	embedded := startConsole(t, a.env, "--embed-in", host.URL[strings.LastIndex(host.URL, ":")+1:])
	b := openBrowserTab(t)
	b.visit(embedded.origin)
	b.shows("body", "not signed in")
	b.shoot("signin")

	// Signing in at any console of this home is enough.
	b.visit(startConsole(t, a.env).link)
	b.visit(host.URL + "/#" + embedded.origin + "/?embed=inbox&lang=zh")
	b.until(`heard.includes('{"type":"deskhand:status","level":"C2","open":1}')`)
	b.shoot("frame")
	b.click("iframe")
	b.press(kb.Escape)
	b.until(`heard.includes('{"type":"deskhand:close"}')`)
}

func TestConsoleFitsBothLanguagesAndWidths(t *testing.T) {
	a := start(t, options{Settings: consoleSettings + "toolGuard:\n  denyTools: [clipboard, old_tool]\n"})
	c, b := startConsole(t, a.env), openBrowserTab(t)
	b.visit(c.link)
	b.shows("main", "Nothing yet")
	b.shoot("empty")
	runConsoleApp(t, a.desktop)
	a.observeWhen("Notes", "Paint")
	a.do("computer_click", `{"label":"Paint"}`)
	consoleFailureLoop(a, "one")
	consoleHook(a, "two", "UserPromptSubmit", "")
	consoleHook(a, "two", "Stop", "")
	a.refused("approval_required", "computer_click", `{"label":"Delete all"}`)
	b.until(`document.querySelector('.approval img').naturalWidth`)

	for _, look := range []struct {
		language, theme, held string
		width                 int64
	}{{"en", "light", "Click on button", 1280}, {"en", "dark", "says", 380}, {"zh", "dark", `点击按钮 "Delete all"`, 1280}, {"zh", "light", "含有危险词", 380}} {
		b.run(chromedp.EmulateViewport(look.width, 800))
		b.click("#lang-" + look.language)
		b.click("#theme-" + look.theme)
		b.shows(".approval", look.held)
		for _, view := range [][2]string{{"inbox", ".item"}, {"guards", ".roster"}, {"attention", "#dry-run"}, {"live", ".stage:not([hidden])"}} {
			b.click(`[href="#` + view[0] + `"]`)
			b.until(`document.querySelector(%s)`, js(view[1]))
			name := fmt.Sprint(view[0], "-", look.language, "-", look.width)
			b.shoot(name)
			fault := inPage[string](b, `
				document.documentElement.scrollWidth > innerWidth ? 'it is too wide' :
				!document.title.includes(`+js(safety.ConsoleTitle)+`) ? 'the title is ' + document.title :
				document.body.innerText.match(/\bundefined\b|\{\d\}|\w\.hint\b/)?.[0] ??
				[...document.querySelectorAll('input, select, textarea')].find(e => !e.labels.length && !e.ariaLabel)?.outerHTML ?? ''`)
			if fault != "" {
				t.Errorf("%s: %s", name, fault)
			}
		}
	}
	b.until(`import('./sentences.js').then(m => { window.said = m.sayAction('key shift+delete on text') }) && window.said === '按键 shift+delete 文本框'`)
}
