//go:build linux && full

package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskhand/test/desk"
)

// The modifiers, as the DevTools protocol counts them.
const ctrlHeld, shiftHeld = 2, 8

// atSecondFactor starts an agent whose virtual desktop shows the page for a second factor, and its owner's console.
func atSecondFactor(t *testing.T) (*agent, *loginSite, *browserTab) {
	site, command := newLoginSite(t), must(json.Marshal(slices.Concat([]string{"chromium", "--start-maximized"}, desk.ChromiumArgs(t))))
	a := start(t, options{Bare: true, Settings: instant + "  apps:\n    browser: " + string(command) + "\nattention:\n  desktopNotifications: false\n"})
	a.browse(site.url+"/second", "Verification code")
	b := openBrowserTab(t)
	b.visit(startConsole(t, a.env).link)
	b.until(`document.querySelector('canvas').width === 1280`)
	return a, site, b
}

// mouse sends one event of the left button to the live view, at fractions of its size.
func (b *browserTab) mouse(kind input.DispatchMouseEventType, x, y float64, modifiers int64) {
	at := inPage[[2]float64](b, fmt.Sprintf(`(box => [box.x + box.width * %v, box.y + box.height * %v])(document.getElementById('manual').getBoundingClientRect())`, x, y))
	must(chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0], Y: at[1], Button: input.MouseButtonLeft, ClickCount: 1, Modifiers: modifiers, DeltaX: 1, DeltaY: 100}))
}

func (b *browserTab) clickDesktop(x, y float64) {
	b.mouse(input.DispatchMouseEventTypeMousePressed, x, y, 0)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, x, y, 0)
}

func (b *browserTab) takeOver() {
	b.click("[name=take-over]")
	b.until(`document.activeElement.id === 'manual-keys'`)
}

// shortcut presses Ctrl and a letter, with the editing command that the browser would run for it.
func (b *browserTab) shortcut(letter string, commands ...string) {
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: letter, Modifiers: ctrlHeld, Commands: commands}))
}

func (b *browserTab) paste(text string) {
	must(chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "clipboard-write"}, Setting: browser.PermissionSettingGranted}))
	inPage[bool](b, fmt.Sprintf(`navigator.clipboard.writeText(%s).then(() => window.copied = %[1]s), true`, js(text)))
	b.until(`window.copied === %s`, js(text))
	b.shortcut("v", "paste")
}

func TestTheOwnerEntersASecondFactor(t *testing.T) {
	t.Parallel()
	a, site, b := atSecondFactor(t)
	a.do("clipboard", `{"action":"write","text":"the agent's own"}`)
	const message = "Please enter the code from your phone <b>now</b>"
	asked := make(chan reply, 1)
	go func() {
		// As an agent does, it asks again for as long as it is told that the request stays open.
		for {
			if r, err := a.send(t.Context(), "ask_owner", `{"message":%s}`, js(message)); err != nil || !strings.Contains(r.Text, "stays open") {
				asked <- r
				return
			}
		}
	}()
	b.shows(".handover", message)
	b.click(`a[href="#inbox"]`)
	b.shows(".item", "C3")
	b.shows(".item", message)
	b.shoot("asked")
	b.takeOver()
	for _, tool := range []string{"screen_observe", "screen_zoom", "screen_read", "app_list"} {
		a.refused("interrupted", tool, `{}`).has("ask_owner")
	}
	a.refused("interrupted", "computer_key", `{"key":"tab"}`)
	a.refused("interrupted", "clipboard", `{"action":"read"}`)

	b.mouse(input.DispatchMouseEventTypeMouseWheel, 0.5, 0.3, shiftHeld)
	site.awaits(t, "/wheel", url.Values{"shift": {"true"}})
	b.clickDesktop(0.5, 0.3)
	b.press("4020" + kb.Backspace)
	b.paste("917\n")
	b.press("\t" + "Zoë ")
	must(chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "nihao", SelectionStart: 5, SelectionEnd: 5}))
	b.shoot("composing")
	must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "你好"}))
	must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "😀"}))
	b.paste("\nwalnut\tgrove")
	b.shortcut("a")
	b.shortcut("c")
	b.shoot("taken")
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Escape", Modifiers: shiftHeld}))
	b.until(`document.activeElement.name === 'hand-back'`)
	b.press(kb.Enter)

	(<-asked).has("the owner handed the desktop back", `password "Verification code"`, "你好").lacks(loginCode)
	b.gone(".handover")
	a.do("clipboard", `{"action":"read"}`).has("the agent's own")
	a.do("computer_click", `{"label":"Verify"}`)
	site.awaits(t, "/verify", url.Values{"code": {loginCode}, "note": {"Zoë 你好😀\r\nwalnut\tgrove"}})
	a.stateLacks(loginCode, "nihao", "walnut")
	desk.Eventually(t, "the item closing", func() bool { return !strings.Contains(a.owner("inbox"), "HUMAN_QUESTION_PENDING") })

	// Unasked, on a phone, in Chinese: the call under way stops, and a tab that goes leaves nothing down.
	a.browse(site.url+"/second", "Verification code")
	b.run(chromedp.EmulateViewport(380, 760))
	b.visit(inPage[string](b, `location.origin`) + "/?lang=zh")
	waited := make(chan reply, 1)
	go func() {
		r, _ := a.send(t.Context(), "computer_batch", `{"steps":[{"action":"click","label":"Note"},{"action":"wait","text":"never","ms":50000}]}`)
		waited <- r
	}()
	b.shows(".actions", "Note")
	b.takeOver()
	(<-waited).has("interrupted: ", "taken over")
	b.shows(".handover", "桌面已由你接管")
	b.until(`document.documentElement.scrollWidth <= 380`)
	b.shoot("taken-380")
	b.mouse(input.DispatchMouseEventTypeMousePressed, 0.5, 0.3, shiftHeld)
	desk.Eventually(t, "the press", func() bool { return len(site.posted("/mousedown?shift=true")) == 1 })
	clicks := len(site.posted("/mouseup"))
	b.visit("about:blank")
	desk.Eventually(t, "the release", func() bool { return len(site.posted("/mouseup")) > clicks })
	a.refused("interrupted", "screen_observe", `{}`)
	a.owner("hand-back")
	a.refused("interrupted", "computer_click", `{"label":"Verify"}`).has("handed the desktop back", "Nothing was sent")
	moves := len(site.posted("/mouseover?shift=false"))
	a.do("computer_move", `{"label":"Note"}`)
	desk.Eventually(t, "a move without Shift", func() bool { return len(site.posted("/mouseover?shift=false")) > moves })
}
