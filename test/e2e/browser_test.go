//go:build linux && (full || tasks)

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"deskhand/test/desk"
)

// site serves testdata on loopback, and keeps what the browser really posts.
type site struct {
	url   string
	mu    sync.Mutex
	posts []string
}

func newSite(t *testing.T) *site {
	desk.Track(t)
	s := &site{}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("GET /long", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Long page</title>")
		for i := range 1000 {
			fmt.Fprintf(w, `<p><a href="#" onclick="fetch('/link/%d', {method: 'POST'}); return false">Link %[1]d</a> <input aria-label="Field %[1]d">`, i)
		}
	})
	routes.HandleFunc("GET /slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(1500 * time.Millisecond) // longer than a press is given to show any effect
		fmt.Fprint(w, "<!doctype html><title>Slow</title><h1>At last</h1>")
	})
	routes.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseMultipartForm(1 << 20) // other encodings fill PostForm all the same
		post := r.URL.Path + " " + string(must(json.Marshal(r.PostForm)))
		if file, _, err := r.FormFile("attachment"); err == nil {
			post += " " + string(must(io.ReadAll(file)))
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.posts = append(s.posts, post)
		fmt.Fprint(w, "<!doctype html><title>Received</title><h1>Thank you</h1>")
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) received() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.posts, "\n")
}

// gets waits for the site's first posts, and wants exactly these.
func (s *site) gets(t *testing.T, want string) {
	t.Helper()
	desk.Eventually(t, "a post", func() bool { return s.received() != "" })
	if got := s.received(); got != want {
		t.Errorf("the site received:\n%s\nwant:\n%s", got, want)
	}
}

// withBrowser starts a server that can launch Chromium as "browser".
func withBrowser(t *testing.T) *agent { return browsingWith(t, "chromium", desk.ChromiumArgs(t)) }

// withFirefox is the same for Firefox, whose own traffic goes no further than s.
func withFirefox(t *testing.T, s *site) *agent {
	return browsingWith(t, "firefox-esr", desk.FirefoxArgs(t, s.url))
}

// inEachBrowser runs a test in Chromium and in Firefox, each with a site of its own.
func inEachBrowser(t *testing.T, test func(*testing.T, *site, *agent)) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T, *site) *agent{
		"Chromium": func(t *testing.T, _ *site) *agent { return withBrowser(t) },
		"Firefox":  withFirefox,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			test(t, s, open(t, s))
		})
	}
}

func browsingWith(t *testing.T, program string, args []string) *agent {
	desk.Track(t)
	command := must(json.Marshal(append([]string{program}, args...)))
	return start(t, options{Settings: instant + "  apps:\n    browser: " + string(command) + "\n"})
}

// browse opens a page in the browser and waits for it to show some text and to load.
func (a *agent) browse(url, text string) {
	a.t.Helper()
	seen := a.do("app_launch", `{"name":"browser","open":%s}`, js(url))
	if !strings.Contains(seen.Text, text) {
		seen = a.do("computer_wait", `{"text":%s,"ms":45000}`, js(text))
	}
	desk.Eventually(a.t, "the page to load", func() bool {
		loading := strings.Contains(seen.Text, "still loading")
		if loading {
			seen = a.do("screen_observe", `{"maxElements":1}`)
		}
		return !loading
	})
}

func TestTaskChromiumForm(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t).onTask()
	attachment := filepath.Join(t.TempDir(), "cv.txt")
	check(t, os.WriteFile(attachment, []byte("my career"), 0o600))
	name := vary("你好世界 こんにちは 한국어 é😀🎉 ok", "Ada Lovelace", "${name} = 1")
	motivation := "First line\n\t" + strings.Repeat("длинный текст ", vary(80, 3, 200)) + "end"

	a.browse(s.url+"/form.html", "Full name")
	a.do("computer_batch", `{"steps":[{"action":"type","label":"Full name","text":%s},{"action":"menu","path":["Country","Japan"]},
		{"action":"click","label":"Send me news"},{"action":"type","label":"Motivation","text":%s}]}`, js(name), js(motivation)).has(`value="Japan"`, "checked")
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Attachment"},{"action":"wait","window":"Open File","text":"Open File"},
		{"action":"type","text":%s},{"action":"click","label":"Open"},{"action":"wait","window":"Open File","gone":"Open File"},
		{"action":"click","window":"Application form","label":"Submit"},{"action":"wait","text":"Thank you"}]}`, js(attachment))
	s.gets(t, fmt.Sprintf(`/submit {"country":["Japan"],"motivation":[%s],"name":[%s],"news":["on"]} my career`,
		js(strings.ReplaceAll(motivation, "\n", "\r\n")), js(name)))
}

func TestTaskChromiumLongPage(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t).onTask()
	a.browse(s.url+"/long", "Link 3")
	found := a.do("screen_observe", `{"query":"Link 999"}`).has(`link "Link 999" offscreen`)
	a.do("computer_click", `{"element":%d}`, found.element(`link "Link 999"`)).has(`"Link 995"`)
	s.gets(t, "/link/999 {}")
	a.do("screen_observe", `{}`).has(`"Link 995"`).lacks(`"Link 3"`)
}

func TestGuardsInAWebPage(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/form.html", "Full name")
	// The form's button is far below the fold.
	a.refused("approval_required", "computer_type", `{"label":"Reason","text":"bye\n"}`).has("Delete account")
	a.refused("password_field", "computer_type", `{"text":"\tx"}`)
	a.refused("approval_required", "computer_key", `{"key":"enter"}`)
	a.do("screen_read", `{}`).has("Passphrase").lacks("hunter2")
	held := a.refused("approval_required", "computer_click", `{"label":"Pay now"}`)
	a.approve(held.approval())
	a.do("computer_click", `{"label":"Pay now"}`)
	s.gets(t, "/paid {}")
}

// Chromium goes on saying that the page's field has the focus when its address bar has taken it.
func TestFocusMovesBetweenAPageAndTheAddressBar(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/form.html", "Full name")
	a.do("computer_type", `{"label":"Full name","text":"Zoë"}`)
	a.do("computer_key", `{"key":"ctrl+l"}`).has("Address and search bar")
	a.do("computer_type", `{"label":"Full name","text":" Li"}`).has(`value="Zoë Li"`)
	a.do("computer_key", `{"key":"ctrl+l"}`)
	a.do("computer_click", `{"label":"Passphrase"}`)
	a.refused("password_field", "computer_key", `{"key":"x"}`)
	a.do("computer_type", `{"label":"Address and search bar","text":%s,"replace":true,"submit":true}`, js(s.url+"/question.html"))
	a.do("computer_wait", `{"text":"Tidy up"}`).has("shows")
}

func TestChromiumsFindBarDoesNotBlindTheGuards(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t)
	a.browse(s.url+"/indirect.html", "Wipe device")
	wipe := a.do("screen_observe", `{}`).place(`button "Wipe device"`)
	a.do("computer_batch", `{"steps":[{"action":"key","key":"ctrl+f"},{"action":"wait","text":"Close find bar"}]}`).has("hides the rest")
	a.refused("covered", "computer_click", `{"x":%d,"y":%d}`, wipe.X, wipe.Y)
	a.do("computer_batch", `{"steps":[{"action":"key","key":"escape"},{"action":"wait","text":"Wipe device"}]}`)
	a.refused("approval_required", "computer_click", `{"x":%d,"y":%d}`, wipe.X, wipe.Y)
	if got := s.received(); got != "" {
		t.Errorf("the site received %s", got)
	}
}

func TestIndirectRoutesInAWebPage(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, s *site, a *agent) {
		a.browse(s.url+"/indirect.html", "Sign in")
		for _, label := range []string{"Danger zone", "Row action", "Permanently", "Purge", "Yes"} {
			a.refused("approval_required", "computer_click", `{"label":%s}`, js(label))
		}
		a.refused("approval_required", "computer_type", `{"label":"Code","text":"1234 5"}`).has("Wipe device")
		a.do("computer_key", `{"key":"tab"}`)
		a.do("computer_key", `{"key":"down"}`).has(`value="Archive"`)
		for _, key := range []string{"down", "end", "e"} {
			a.refused("approval_required", "computer_key", `{"key":%s}`, js(key)).has("Erase selected")
		}
		a.do("computer_batch", `{"steps":[{"action":"click","label":"Sign in"},{"action":"wait","text":"PIN"}]}`)
		a.refused("password_field", "computer_type", `{"label":"Card","text":"12345678"}`)
		a.refused("approval_required", "computer_click", `{"label":"Show"}`)
		// The middle of this link's box is on neither of its lines.
		a.do("computer_click", `{"label":"read more"}`)
		s.gets(t, "/wrapped {}")
	})
}

func TestFirefoxQuestionIsGuarded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a := withFirefox(t, s)
	a.browse(s.url+"/question.html", "Tidy up")
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Tidy up"},{"action":"wait","text":"permanently"}]}`).has(`dialog "The page at`)
	held := a.refused("approval_required", "computer_click", `{"label":"OK"}`)
	if got := s.received(); got != "" {
		t.Errorf("the site received %s", got)
	}
	a.approve(held.approval())
	a.do("computer_click", `{"label":"OK"}`)
	s.gets(t, "/tidied {}")
}
