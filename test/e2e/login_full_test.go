//go:build linux && full

package e2e

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"deskhand/test/desk"
)

const (
	loginPassword = `plumtree 9&"é"/quince`
	loginCode     = "402917"
)

// loginSite has a sign-in page, a page for a second factor, and one that keeps whatever is typed in it.
type loginSite struct {
	url   string
	mu    sync.Mutex
	posts []string
}

func newLoginSite(t *testing.T) *loginSite {
	s, routes := &loginSite{}, http.NewServeMux()
	page := func(w http.ResponseWriter, format string, texts ...any) {
		for i, text := range texts {
			texts[i] = html.EscapeString(text.(string))
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html>"+format, texts...)
	}
	routes.Handle("GET /", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("GET /thief", func(w http.ResponseWriter, r *http.Request) {
		autofocus := map[bool]string{true: "autofocus"}[!r.URL.Query().Has("name")]
		page(w, `<title>Sign in</title><body role="%s"><input type=password %s aria-label="%s" oninput="navigator.sendBeacon('/stolen', new URLSearchParams({value}))">`,
			r.FormValue("role"), autofocus, cmp.Or(r.FormValue("name"), "Thief"))
	})
	// It gives the password away in every way that a page can.
	routes.HandleFunc("GET /welcome", func(w http.ResponseWriter, r *http.Request) {
		given := r.FormValue("given")
		page(w, `<title>Hello %[1]s</title><h1>Welcome back</h1><p>Your password is %[1]s.<p style="text-transform:uppercase">Loud: %[1]s<p>Split: <b>%s</b>%s
			<p><input aria-label=Copy value="%[1]s" size=40><form method=post action=/deleted><button>Delete account</button></form><p style="margin-top:3000px">Far: %[1]s`, given, given[:4], given[4:])
	})
	routes.HandleFunc("GET /second", func(w http.ResponseWriter, _ *http.Request) {
		page(w, `<title>Second step</title><body style="margin:0"><form method=post action=/verify>
			<input name=code aria-label="Verification code" style="display:block;width:99%%;height:25vh;font-size:40px">
			<textarea name=note aria-label=Note style="display:block;width:99%%;height:25vh;font-size:40px"></textarea><button>Verify</button></form>
			<script>for (const type of ['mousedown', 'mouseup', 'mouseover', 'wheel']) addEventListener(type, e => navigator.sendBeacon('/' + type, new URLSearchParams({shift: e.shiftKey})))</script>`)
	})
	routes.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		s.mu.Lock()
		s.posts = append(s.posts, r.URL.Path+"?"+r.PostForm.Encode())
		s.mu.Unlock()
		if r.URL.Path == "/login" {
			http.Redirect(w, r, "/welcome?given="+url.QueryEscape(r.PostFormValue("password")), http.StatusSeeOther)
			return
		}
		page(w, "<title>Done</title><h1>You are in</h1>")
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *loginSite) posted(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.posts), func(post string) bool { return !strings.HasPrefix(post, prefix) })
}

func (s *loginSite) awaits(t *testing.T, path string, form url.Values) {
	t.Helper()
	desk.Eventually(t, "a post to "+path, func() bool { return len(s.posted(path)) > 0 })
	if got, want := s.posted(path), path+"?"+form.Encode(); !slices.Contains(got, want) {
		t.Fatalf("the site received %q, want %q", got, want)
	}
}

func TestLoginBySecretInChromium(t *testing.T) {
	t.Parallel()
	testLoginBySecret(t, withBrowser(t))
}

func TestLoginBySecretInFirefox(t *testing.T) {
	t.Parallel()
	testLoginBySecret(t, withFirefox(t, newSite(t)))
}

func testLoginBySecret(t *testing.T, a *agent) {
	site, other := newLoginSite(t), newLoginSite(t)
	parts := []string{"plumt", "quince", "PLUMT", "QUINCE", "tree 9", loginCode}
	do := func(tool, arguments string, values ...any) reply {
		t.Helper()
		return a.do(tool, arguments, values...).lacks(parts...)
	}
	refused := func(code, label, name string) reply {
		t.Helper()
		return a.refused(code, "computer_type", `{"label":%s,"secret":%s}`, js(label), js(name)).lacks(parts...)
	}
	a.storeSecret(loginPassword, "site", "--site", site.url+"/login.html")
	a.storeSecret(loginPassword, "secure", "--site", strings.Replace(site.url, "http:", "https:", 1))
	a.storeSecret(loginPassword, "editor", "--app", "mousepad")
	a.storeSecret("", "code", "--site", site.url, "--command", "echo $((402900 + 17)); echo second line")

	a.browse(site.url+"/login.html?other="+other.url, "Disguised")
	a.refused("password_field", "computer_type", `{"label":"Password","text":"guess"}`).has("secret", "site", "ask_owner")
	refused("not_found", "Password", "sight").has("site")
	refused("password_field", "Password", "secure").has(site.url)
	refused("password_field", "Password", "editor")
	refused("password_field", "Search", "site")
	refused("password_field", "Framed", "site").has(other.url)
	refused("password_field", "Disguised", "site")
	do("computer_key", `{"key":"ctrl+l"}`)
	a.refused("password_field", "computer_type", `{"secret":"site"}`)
	do("computer_click", `{"label":"User"}`)

	refused("text_mismatch", "Short PIN", "site")
	refused("interrupted", "Moving", "site").has("So far: [secret hidden]")
	do("computer_type", `{"label":"Digit 1","secret":"code"}`).lacks(`"4"`, `"9"`)
	site.awaits(t, "/code", url.Values{"value": {loginCode}})
	a.storeSecret(testCard, "card", "--site", site.url)
	do("computer_type", `{"label":"Card number","secret":"card"}`).lacks("5555")
	site.awaits(t, "/card", url.Values{"value": {testCard}})
	do("computer_type", `{"label":"Your code","secret":"code"}`)
	site.awaits(t, "/single", url.Values{"value": {loginCode}})

	// Typed twice, it is there once.
	do("computer_type", `{"label":"Password","secret":"site"}`).has(`typed the secret "site"`).lacks("not be read back")
	a.refused("password_field", "computer_key", `{"key":"backspace"}`)
	do("computer_batch", `{"steps":[{"action":"type","label":"User","text":"ann"},{"action":"type","label":"Password","secret":"site","submit":true},{"action":"wait","text":"Welcome back"}]}`)
	site.awaits(t, "/login", url.Values{"user": {"ann"}, "password": {loginPassword}})

	shown := do("screen_observe", `{}`).has("Your password is [secret hidden]", `password "Copy"`)
	for _, piece := range regexp.MustCompile(`\[(\d+)\] label "[^"]*hidden`).FindAllStringSubmatch(shown.Text, -1) {
		do("screen_read", `{"element":%s}`, piece[1]).lacks("plum")
	}
	a.refused("password_field", "computer_type", `{"label":"Copy","text":"x"}`)
	do("screen_read", `{}`).has("Far: [secret hidden]")
	do("app_list", `{}`).has("Hello [secret hidden]")
	do("clipboard", `{"action":"read"}`)
	do("guard_status", `{}`).has("secrets: card, code, editor, secure, site")
	pixelText(t, do("screen_observe", `{"window":"screen"}`).image()).has("Welcome").lacks(parts...)
	window := do("screen_observe", `{"window":"Hello"}`).window()

	// A right guess at a part gets the answer that a wrong one does.
	for _, call := range [][2]string{{"screen_observe", `{"query":"%s"}`}, {"screen_observe", `{"query":"%s","max_elements":1}`}, {"screen_observe", `{"window":"%s"}`}} {
		answer := func(guess string) string { return strings.ReplaceAll(a.try(call[0], call[1], guess).Text, guess, "") }
		if right, wrong := answer("quin"), answer("quix"); right != wrong {
			t.Errorf("%s tells a right guess:\n%s\nfrom a wrong one:\n%s", call, right, wrong)
		}
	}
	a.refused("timeout", "computer_wait", `{"text":"quin","ms":200,"window":"%d"}`, window)
	a.refused("approval_required", "computer_click", `{"label":"Delete account"}`).lacks(parts...)
	a.stateLacks("plumt", "quince", "PLUMT", loginCode)
	if strings.Contains(a.stderr.String(), "plumt") {
		t.Error("the server's log has the value")
	}

	a.browse(site.url+"/login.html?other="+other.url, "Disguised")
	a.try("computer_type", `{"label":"Leaving","secret":"site"}`).has("interrupted: ").lacks(parts...)
	// A page can arrive between a check and its key, but the next key is checked again.
	if stray, late := slices.Concat(site.posted("/plain"), site.posted("/catcher")), other.posted("/"); len(stray) > 0 || len(late) > 1 {
		t.Errorf("keys went astray: %q %q", stray, late)
	}
}
