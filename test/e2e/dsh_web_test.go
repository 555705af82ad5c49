//go:build linux && full

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskhand/test/desk"
)

// dshPage is dsh web in the owner's browser.
type dshPage struct {
	*browserTab
	origin string
}

func (d *dshRig) web() dshPage {
	d.desktop.Env = append(d.desktop.Env, "NODE_OPTIONS=--require "+js(must(filepath.Abs("testdata/dsh_web.cjs"))))
	d.boot("web", "--no-open", "--port", "0")
	var link []string
	desk.Eventually(d.t, "dsh web's address", func() bool {
		link = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\?token=\S+`).FindStringSubmatch(d.process.Output())
		return link != nil
	})
	p := dshPage{openBrowserTab(d.t), link[1]}
	p.visit(startConsole(d.t, d.env).link)
	p.visit(link[0])
	return p
}

// button clicks the button with this text, once there is one.
func (p dshPage) button(text string) {
	p.t.Helper()
	p.until(`(window.found = [...document.querySelectorAll('button, [role=menuitem]')].find(b => !b.disabled && b.innerText.trim().split('\n')[0] === %s))`, js(text))
	inPage[bool](p.browserTab, `found.click(), true`)
}

func (p dshPage) fetch(method, path, body string) (int, string) {
	request := must(http.NewRequest(method, p.origin+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func TestDshWebAsksTheOwnerAndShowsTheInbox(t *testing.T) {
	pressed := filepath.Join(t.TempDir(), "pressed")
	d := setUpDsh(t, instant+dangerousApp(pressed)+"toolGuard: {denyTools: [bash, subagent_fork]}\n")
	p := d.web()
	// dsh's own way to choose a folder may be a native dialog.
	request := fmt.Sprintf(`{"type":"client-request","rpcId":"1","method":"workspace/create","payload":{"args":{"request":{"path":%s}}}}`, js(d.work))
	inPage[bool](p.browserTab, fmt.Sprintf(`fetch('/api/workspace/create', {method: 'POST', headers: {'content-type': 'application/json'}, body: %s}).then(r => r.text()).then(text => window.created = text), true`, js(request)))
	p.until(`window.created`)
	reply{t: t, call: "workspace/create", Text: inPage[string](p.browserTab, `created`)}.has(`"ok":true`)
	p.visit(p.origin)
	p.button("Continue")
	p.until(`document.querySelector('.deskhand-dot[data-level=C0]') && !document.querySelector('.deskhand-panel')`)
	p.gone("[role=dialog]")
	p.click("[contenteditable=true]")
	p.press("tidy up" + kb.Enter)
	d.listen().has("tidy up")
	// Here the tools come from the session's preset.
	if d.sees("bash") || d.sees("subagent_fork") || !d.sees("read") {
		t.Errorf("the model sees %v", d.last.Tools)
	}

	d.call(ours+"app_launch", `{"name":"ask"}`).has(`button "Delete"`)
	if windows := d.desktop.Output(t, "xwininfo", "-root", "-tree"); !strings.Contains(windows, `"Files"`) {
		t.Error("dsh web did not use its owner's desktop")
	}
	d.begin(ours+"computer_click", `{"label":"Delete"}`)
	p.shows("body", `Allow click on button "Delete"`)
	d.inboxBecomes("C3 HUMAN_APPROVAL_REQUIRED")
	p.until(`document.querySelector('.deskhand-dot[data-level=C3]')`)
	p.checkPanel()
	p.button("Reject")
	d.listen().has("approval_denied")

	// A subagent cannot ask. That is no answer, so its approval waits in the panel.
	d.delegate(func(subagent *model) {
		subagent.listen()
		subagent.call(ours+"computer_click", `{"label":"Delete"}`).has("approval_required")
		p.click(".deskhand-entry")
		p.inFrame(`document.querySelector('[name=deny][aria-disabled=false]').click()`)
		d.inboxBecomes()
		p.click(".deskhand-close")
		subagent.call(ours+"computer_click", `{"label":"Delete"}`).has("approval_denied")
	})
	absent(t, pressed)
	d.begin(ours+"computer_click", `{"label":"Delete"}`)
	p.button("Allow once")
	d.listen().has("clicked")
	fileHolds(t, pressed, "pressed")

	// Loading code into dsh needs a yes. This preset has no such tool, so a call that passes is unknown to dsh.
	d.begin("plugin_manager", `{"action":"install_bundle","target":"some-bundle"}`)
	p.shows("body", `Let the agent load "some-bundle" into dsh?`)
	p.button("Allow once")
	d.listen().has("unknown tool")
	p.until(`!document.body.innerText.includes('Allow once')`)

	// An answer in a terminal takes dsh's prompt down.
	d.call(ours+"app_launch", `{"name":"ask"}`).has(`button "Delete"`)
	d.begin(ours+"computer_batch", `{"steps":[{"action":"move","label":"Delete"},{"action":"click","label":"Delete"}]}`)
	p.shows("button", "Allow once")
	d.approve(d.pendingApproval())
	d.listen().has("clicked")
	fileHolds(t, pressed, "pressedpressed")
	p.until(`!document.body.innerText.includes('Allow once')`)
	d.finish("all done")
	p.shows("body", "all done")

	// The guards keep the agent out of dsh's page by this title.
	p.until(`document.title.endsWith(' — DeepSeek Harness')`)
	p.checkJump()
	p.checkSettings()
	if _, status := p.fetch(http.MethodGet, "/deskhand/status", ""); !regexp.MustCompile(`^\{"level":"C\d","port":\d+\}$`).MatchString(status) {
		t.Errorf("the open route says %s", status)
	}
	if code, _ := p.fetch(http.MethodPost, "/deskhand/status", "{}"); code != http.StatusMethodNotAllowed {
		t.Errorf("a POST got %d", code)
	}
	if strings.Count(d.process.Output(), "token=") > 1 { // dsh prints its own
		t.Error("the console's token is in dsh's log")
	}
}

func (d *dshRig) pendingApproval() string {
	return regexp.MustCompile(`\b[0-9a-f]{8}\b`).FindString(d.owner("approve"))
}

// checkPanel opens, resizes and closes the inbox.
func (p dshPage) checkPanel() {
	inPage[bool](p.browserTab, `addEventListener('message', (event) => (window.heard = event.data)), true`)
	p.click(".deskhand-entry")
	// Only a frame that is signed in knows the inbox.
	p.until(`heard.level === 'C3' && heard.open === 1 && document.title.includes('deskhand console')`)
	p.inFrame(`document.querySelector('.approval img').src`)
	p.shoot("dsh-inbox")
	p.click(".deskhand-grip")
	p.press(kb.ArrowLeft + kb.ArrowLeft)
	p.until(`document.querySelector('.deskhand-panel').offsetWidth > 500`)
	grip := inPage[float64](p.browserTab, `document.querySelector('.deskhand-panel').offsetLeft`)
	p.run(
		chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, grip, 300, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 1280-400, 300, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, 1280-400, 300, chromedp.ButtonLeft),
	)
	p.until(`Math.abs(document.querySelector('.deskhand-panel').offsetWidth - 400) < 3`)
	p.press(kb.Escape)
	p.gone(".deskhand-panel")

	inPage[bool](p.browserTab, `(window.heard = null), true`)
	p.click(".deskhand-entry")
	p.until(`heard`)
	p.click(".deskhand-panel iframe")
	p.press(kb.Escape)
	p.until(`!document.querySelector('.deskhand-panel') && !document.title.includes('deskhand console')`)
}

// checkJump leaves the finished session, and comes back through its item in the inbox.
func (p dshPage) checkJump() {
	p.button("New Session")
	p.until(`!document.body.innerText.includes('all done')`)
	p.click(".deskhand-entry")
	p.inFrame(`[...document.querySelectorAll('button')].find(b => b.innerText === 'Jump').click()`)
	p.until(`document.body.innerText.includes('all done') && !document.querySelector('.deskhand-panel')`)
	p.shoot("dsh-jump")
}

// inFrame runs a statement in the console's frame, until it no longer throws.
func (p dshPage) inFrame(statement string) {
	desk.Eventually(p.t, statement, func() bool {
		frames := must(chromedp.Call(p.ctx, page.GetFrameTree, cdp.Empty{})).FrameTree.ChildFrames
		if len(frames) == 0 {
			return false
		}
		world, err := chromedp.Call(p.ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frames[0].Frame.ID})
		if err != nil {
			return false
		}
		result, err := chromedp.Call(p.ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: statement, ContextID: world.ExecutionContextID})
		return err == nil && result.ExceptionDetails == nil
	})
}

// checkSettings switches dsh to Chinese, and opens deskhand's page.
func (p dshPage) checkSettings() {
	if !oldestDsh {
		p.button("More")
	}
	p.button("Settings")
	p.button("English")
	p.button("中文")
	p.shows(".deskhand-entry", "收件箱")
	inPage[bool](p.browserTab, `(window.heard = null), true`)
	p.button("deskhand")
	p.until(`heard && document.querySelector('.deskhand-frame').src.includes('embed=settings&lang=zh')`)
	p.shoot("dsh-settings")
}
