//go:build linux && full

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"deskhand/test/desk"
)

// The page reports its text, and holds up the paste key until the test has answered.
const pastePage = `<!doctype html><title>Paste</title><textarea aria-label="Letter"
	oninput="fetch('/text', {method: 'POST', body: this.value})"
	onkeydown="if (event.key == 'Insert' || event.key == 'v') { const r = new XMLHttpRequest(); r.open('POST', '/key', false); r.send() }"></textarea>`

func TestTheOwnersClipboardOutlastsAPaste(t *testing.T) {
	t.Parallel()
	var text atomic.Value
	var victim atomic.Pointer[agent]
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/text":
			body, _ := io.ReadAll(r.Body)
			text.Store(string(body))
		case "/key":
			if a := victim.Load(); a != nil {
				_ = a.server.Process.Kill()
				<-a.exited
			}
		default:
			fmt.Fprint(w, pastePage)
		}
	}))
	t.Cleanup(site.Close)
	long := strings.Repeat("A long letter. ", 20)

	a := withBrowser(t)
	a.browse(site.URL, "Letter")
	a.ownerCopies("before an exit")
	a.do("computer_type", `{"label":"Letter","text":%s}`, js(long))
	desk.Eventually(t, "the pasted text", func() bool { return text.Load() == long })
	if a.hangUp(); a.copied() != "before an exit" {
		t.Errorf("after the server's exit, the clipboard holds %q", a.copied())
	}

	a = start(t, options{Desk: a.desktop})
	a.observeWhen("Paste", "Letter")
	a.ownerCopies("before a kill")
	victim.Store(a)
	go a.send(t.Context(), "computer_type", `{"label":"Letter","text":%s}`, js(long)) //nolint:errcheck // the server dies in this call
	desk.Eventually(t, "the server to be killed in mid-paste", func() bool {
		select {
		case <-a.exited:
			return true
		default:
			return false
		}
	})
	desk.Eventually(t, "what the owner had copied", func() bool { return a.copied() == "before a kill" })
}
