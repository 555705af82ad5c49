package console

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"deskhand/safety"
)

const navigate = "Sec-Fetch-Mode: navigate"

var everyRoute = []string{
	"GET /", "GET /main.js", "GET /nothing", "GET /api/state", "GET /api/health", "GET /api/updates", "GET /api/servers/x/screen",
	"POST /api/stop", "POST /api/resume", "POST /api/approvals/x", "GET /api/approvals/x/picture", "GET /api/settings",
	"POST /api/settings", "GET /api/explain", "POST /api/action", "POST /api/dry-run", "POST /api/outcome", "GET /api/outcomes",
	"DELETE /api/outcomes", "GET /api/supervisor",
}

// signIn gives the Cookie header of a browser that has opened the link.
func (r *rig) signIn() string {
	cookie, err := http.ParseSetCookie(r.send("GET /?token="+r.keys.token, "").header.Get("Set-Cookie"))
	check(r.t, err)
	return "Cookie: " + cookie.Name + "=" + cookie.Value
}

func TestStrangersGetNothing(t *testing.T) {
	r := newRig(t, "{}")
	cookie := r.signIn()
	for _, route := range everyRoute {
		r.send(route, "").want(401)
		r.send(route+"?token=", "").want(401)
		r.send(route+"?token=WRONG", "").want(401)
		r.send(route, "", "Authorization: Bearer WRONG").want(401)
		// What is on disk is no key.
		r.send(route, "", "Cookie: "+r.keys.cookieName+"="+digest(r.keys.cookie)).want(401)
		r.send(route, "", "Cookie: "+r.keys.cookieName+"=").want(401)

		r.send(route, "", cookie, fmt.Sprintf("Host: rebound.example:%d", r.Port)).want(403)
		r.send(route, "", cookie, "Host: 127.0.0.1").want(403)
		r.send(route, "", cookie, "Origin: http://127.0.0.1:1").want(403)
		r.send(route, "", cookie, "Origin: null").want(403)
		r.send(route, "", cookie, "Sec-Fetch-Site: same-site").want(403)
	}
	r.send("POST /api/stop?token="+r.keys.token, "").want(401)
	r.ask("GET /api/state", "").want(200, `"stopped":false`)
}

func TestTheLinkIsSwappedForACookie(t *testing.T) {
	r := newRig(t, "{}")
	if want := r.origin + "/?token=" + r.keys.token; r.Link() != want || !strings.HasPrefix(want, "http://127.0.0.1:") {
		t.Fatalf("the link is %s", r.Link())
	}
	swap := r.send("GET /?lang=zh&token="+r.keys.token, "", navigate).want(303)
	cookie, err := http.ParseSetCookie(swap.header.Get("Set-Cookie"))
	check(t, err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Value == r.keys.token || swap.header.Get("Location") != "/?lang=zh" {
		t.Errorf("the swap answers %v", swap.header)
	}
	r.send("GET /", "", r.signIn(), navigate).want(200)
	r.send("POST /api/stop", "", r.signIn(), "Origin: "+r.origin).want(200)
	r.send("GET /api/state", "", r.signIn(), fmt.Sprintf("Host: localhost:%d", r.Port)).want(200)

	check(t, filepath.WalkDir(r.home.StateDir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		if text := path + string(content); strings.Contains(text, r.keys.token) || strings.Contains(text, cookie.Value) {
			t.Errorf("%s holds a secret", path)
		}
		return err
	}))
}

func TestASignInHoldsForItsHomeUntilItLapses(t *testing.T) {
	first := newRig(t, "{}")
	cookie := first.signIn()
	second, stranger := rigAt(t, first.home, 0), newRig(t, "{}")
	second.send("GET /", "", cookie).want(200)
	second.send("GET /", "", first.bearer()).want(401)
	stranger.send("GET /", "", "Cookie: "+stranger.keys.cookieName+"="+first.keys.cookie).want(401)

	record, old := filepath.Join(first.keys.folder, digest(first.keys.cookie)), time.Now().Add(-signInLife)
	check(t, os.Chtimes(record, old, old))
	second.send("GET /", "", cookie).want(401)
	second.signIn()
	if _, err := os.Stat(record); err == nil {
		t.Error("the lapsed sign-in is kept")
	}
}

func TestEveryAnswerIsUncachedAndLockedDown(t *testing.T) {
	r := newRig(t, "{}")
	for _, got := range []response{r.send("GET /", ""), r.ask("GET /", ""), r.ask("GET /main.js", ""), r.ask("GET /api/state", ""), r.ask("GET /nothing", "").want(404)} {
		policy := got.header.Get("Content-Security-Policy")
		if got.header.Get("Cache-Control") != "no-store" || got.header.Get("X-Content-Type-Options") != "nosniff" ||
			!strings.HasPrefix(policy, "default-src 'none'") || !strings.HasSuffix(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: %v", got.what, got.header)
		}
	}
	policy := rigAt(t, r.home, 3080).ask("GET /", "").header.Get("Content-Security-Policy")
	if !strings.HasSuffix(policy, "frame-ancestors http://127.0.0.1:3080 http://localhost:3080") {
		t.Errorf("when embedded, the policy is %s", policy)
	}
}

func TestEveryTabHasTheGuardedTitle(t *testing.T) {
	r := newRig(t, "{}")
	title := regexp.MustCompile(`<title>[^<]*` + safety.ConsoleTitle + `</title>`)
	for _, got := range []response{r.send("GET /", "", navigate).want(401), r.send("GET /", "", navigate, r.signIn()).want(200)} {
		if !title.MatchString(got.body) {
			t.Errorf("%s has another title", got.what)
		}
	}
	for _, path := range []string{"/api/state", "/main.js", "/icon.svg", "/nothing", "/?token=OLD"} {
		if to := r.send("GET "+path, "", navigate, r.signIn()).want(303).header.Get("Location"); to != "/" {
			t.Errorf("a tab at %s goes to %q", path, to)
		}
	}
}

func TestBodiesAreCappedAndStrict(t *testing.T) {
	r := newRig(t, "{}")
	r.ask("POST /api/action", `{"note":"`+strings.Repeat("x", maxBody)+`"}`).want(413, "256 kB")
	r.ask("POST /api/action", ``).want(400, "one JSON object")
	r.ask("POST /api/action", `{"id":"1"}{}`).want(400, "something follows")
	r.ask("POST /api/action", `{"idd":"1"}`).want(400, "idd")
	r.ask("POST /api/action", `{"minutes":"ten"}`).want(400, "minutes cannot be string")
	r.ask("GET /api/stop", "").want(405)
}

func TestATakenPortNamesTheWayOut(t *testing.T) {
	r := newRig(t, "{}")
	if _, err := Listen(r.Options); err == nil || !strings.Contains(err.Error(), "--port") {
		t.Errorf("a second Listen: %v", err)
	}
}
