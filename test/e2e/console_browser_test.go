//go:build linux && full

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"deskhand/test/desk"
)

// browserTab is a tab in a headless Chromium. An exception in the page, or anything
// that its content policy blocks, fails the test.
type browserTab struct {
	t   testing.TB
	ctx context.Context
}

func openBrowserTab(t testing.TB) *browserTab {
	t.Helper()
	flags := []chromedp.ExecAllocatorOption{chromedp.ExecPath("chromium"), chromedp.Headless, chromedp.Flag("lang", "en-US")}
	for _, arg := range desk.ChromiumArgs(t) {
		if name, value, ok := strings.Cut(strings.TrimPrefix(arg, "--"), "="); ok {
			flags = append(flags, chromedp.Flag(name, value))
		} else {
			flags = append(flags, chromedp.Flag(name, true))
		}
	}
	allocator, endBrowser := chromedp.NewExecAllocator(context.Background(), flags...)
	t.Cleanup(endBrowser)
	ctx, endTab := chromedp.NewContext(allocator)
	b := &browserTab{t: t, ctx: ctx}
	b.run(chromedp.EmulateViewport(1280, 800))

	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" && !strings.Contains(message.Text, "frame-ancestors") {
				t.Errorf("the page says: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`document.body.innerText`))
			t.Logf("the page:\n%s", text)
		}
		endTab()
		<-read
	})
	return b
}

func (b *browserTab) run(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *browserTab) visit(address string) {
	b.t.Helper()
	b.run(chromedp.Navigate(address))
}

// inPage gives the value of a JavaScript expression.
func inPage[T any](b *browserTab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// until waits for a JavaScript condition, which has fmt's verbs in it.
func (b *browserTab) until(condition string, values ...any) {
	b.t.Helper()
	condition = fmt.Sprintf(condition, values...)
	desk.Eventually(b.t, condition, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		return holds
	})
}

// shows waits until some element that matches has the text.
func (b *browserTab) shows(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%s)].some(e => e.innerText.includes(%s))`, js(selector), js(text))
}

func (b *browserTab) gone(selector string) {
	b.t.Helper()
	b.until(`!document.querySelector(%s)`, js(selector))
}

// click uses the mouse, once the element is there and enabled.
func (b *browserTab) click(selector string) {
	b.t.Helper()
	b.until(`document.querySelector(%s)?.matches(':not([aria-disabled=true])')`, js(selector))
	at := inPage[[2]float64](b, fmt.Sprintf(`{
		const element = document.querySelector(%s)
		element.scrollIntoView({block: 'center'})
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, js(selector)))
	b.run(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *browserTab) press(keys string) {
	b.t.Helper()
	b.run(chromedp.KeyEvent(keys))
}

// tabTo presses Tab until the element has the focus.
func (b *browserTab) tabTo(selector string) {
	b.t.Helper()
	for range 100 {
		if b.press("\t"); inPage[bool](b, fmt.Sprintf(`document.activeElement.matches(%s)`, js(selector))) {
			return
		}
	}
	b.t.Fatalf("Tab never reaches %s", selector)
}

// inject runs a script in each page from now on, before the page's own.
func (b *browserTab) inject(script string) {
	must(chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script}))
}

func (b *browserTab) notifications(setting browser.PermissionSetting) {
	must(chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: setting,
	}))
}

// shoot saves a picture of the page in DESKHAND_SHOTS, if that is set, to be looked at.
func (b *browserTab) shoot(name string) {
	if folder := os.Getenv("DESKHAND_SHOTS"); folder != "" {
		inPage[bool](b, `scrollTo(0, 0), true`)
		picture := must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
		if err := os.WriteFile(filepath.Join(folder, "console-"+name+".png"), picture, 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
}

// consoleHook sends a Claude Code event through `deskhand hook`, and gives the answer.
func consoleHook(a *agent, session, event, tool string) string {
	a.t.Helper()
	command := a.command("hook")
	command.Stdin = strings.NewReader(fmt.Sprintf(
		`{"session_id":%s,"cwd":"/","hook_event_name":%s,"tool_name":%s,"tool_input":{"command":"ls"}}`, js(session), js(event), js(tool)))
	answer, err := command.CombinedOutput()
	check(a.t, err)
	return string(answer)
}

// consoleFailureLoop puts a C2 item in the inbox.
func consoleFailureLoop(a *agent, session string) {
	for range 3 {
		consoleHook(a, session, "PostToolUseFailure", "Bash")
	}
}
