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
	"slices"
	"strings"
	"syscall"
	"testing"

	"deskhand/test/desk"
)

// newMembersSite knows a visitor only by two cookies: one with an expiry date, and one without.
// It sends each visit's path and whether it knew the visitor.
func newMembersSite(t *testing.T) (url string, visits <-chan string) {
	seen := make(chan string, 100)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /account/{visit}", func(w http.ResponseWriter, r *http.Request) {
		seen <- fmt.Sprintf("%s with %d cookies", r.PathValue("visit"), len(r.Cookies()))
		fmt.Fprint(w, `<!doctype html><title>Members</title><h1>Members only</h1><form method=post action=/enter>
			<input name=user value=ada aria-label=User><input name=password type=password aria-label=Password><button>Enter</button></form>`)
	})
	routes.HandleFunc("POST /enter", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "remembered", Value: "ada", Path: "/", MaxAge: 3600, HttpOnly: true})
		http.SetCookie(w, &http.Cookie{Name: "undated", Value: "ada", Path: "/", HttpOnly: true})
		http.Redirect(w, r, "/welcome", http.StatusSeeOther)
	})
	routes.HandleFunc("GET /welcome", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Welcome</title><h1>Hello, Ada</h1><input aria-label=Draft>
			<script>onbeforeunload = event => event.preventDefault()</script>`)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL, seen
}

func TestALoginOutlivesItsSession(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"chromium", "firefox-esr"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			desk.Track(t)
			url, visits := newMembersSite(t)
			home := t.TempDir()
			profile := filepath.Join(home, "state", "desktops", "work", "profiles", program)
			// The browser is kept from the network as in the other tests, but deskhand chooses its profile.
			command, lock := []string{program}, "lock"
			if program == "chromium" {
				lock = "SingletonLock"
				command = append(command, slices.DeleteFunc(desk.ChromiumArgs(t), func(arg string) bool { return strings.HasPrefix(arg, "--user-data-dir") })...)
			} else {
				args := desk.FirefoxArgs(t, url)
				check(t, os.MkdirAll(profile, 0o700))
				check(t, os.Rename(filepath.Join(args[len(args)-1], "user.js"), filepath.Join(profile, "prefs.js")))
			}
			a := newShell(t, home, instant+"  apps:\n    browser: "+string(must(json.Marshal(command)))+"\n")
			visit := func(name string, cookies int) {
				t.Helper()
				a.inSession(true, "app_launch", fmt.Sprintf(`{"name":"browser","open":"%s/account/%s"}`, url, name), "computer_wait", `{"text":"Members only","ms":45000}`)
				// Firefox may load an old tab as well.
				got := ""
				desk.Eventually(t, "the visit "+name, func() bool {
					if len(visits) > 0 {
						got = <-visits
					}
					return strings.HasPrefix(got, name)
				})
				if want := fmt.Sprintf("%s with %d cookies", name, cookies); got != want {
					t.Fatalf("the site saw %s, want %s", got, want)
				}
			}

			visit("first", 0)
			a.storeSecret("quince-12", "members", "--site", url)
			a.inSession(true, "computer_type", `{"label":"Password","secret":"members","submit":true}`, "computer_wait", `{"text":"Hello, Ada","ms":45000}`,
				"screen_observe", `{}`).lacks("Save password")
			// With this, the page asks before it is left, which must not keep the browser from saving.
			a.inSession(true, "computer_click", `{"label":"Draft"}`)
			a.owner("session", "end", "work", "--force")
			if left := a.processes(); len(left) > 0 {
				t.Errorf("left: %v", left)
			}
			visit("again", 2)

			// A power cut, after which the machine has another name and the lock's process id is in use.
			a.signalSession(syscall.SIGKILL, "died")
			a.leavesNoProcess()
			_ = os.Remove(filepath.Join(profile, lock)) // the browser may have had time to
			check(t, os.Symlink(map[string]string{"SingletonLock": "elsewhere-1", "lock": "192.0.2.1:1"}[lock], filepath.Join(profile, lock)))
			visit("later", 2)

			// The skill has an agent close its windows before it ends the session.
			a.inSession(true, "window_manage", `{"action":"close"}`)
			a.owner("session", "end", "work", "--force")
			visit("last", 2)
		})
	}
}

func TestASessionOfAnotherVersionIsReplaced(t *testing.T) {
	t.Parallel()
	old := startAttached(t, options{Bare: true})
	old.do("app_launch", `{"name":"galculator"}`)
	before := old.onlySession().PID
	upgraded := filepath.Join(t.TempDir(), "deskhand")
	if output, err := exec.Command("go", "build", "-ldflags", "-s -X main.version=v99.0.0", "-o", upgraded, "deskhand/cmd/deskhand").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	old.ownerSays(exec.Command(upgraded, "call", "--session", "work", "app_list"), true).has("not v99.0.0", "started again").lacks("galculator")
	after := old.onlySession().PID
	old.refused("unavailable", "app_list", `{}`).has("v99.0.0", "restart the host")
	if now := old.onlySession().PID; after == before || now != after {
		t.Errorf("the session's process was %d, then %d, then %d", before, after, now)
	}
}

func TestAFrozenSessionCanBeEnded(t *testing.T) {
	t.Parallel()
	a := newShell(t, t.TempDir(), instant)
	a.inSession(true, "app_launch", `{"name":"galculator"}`)
	check(t, syscall.Kill(a.onlySession().PID, syscall.SIGSTOP))
	a.inSession(false, "app_list").has("does not answer", "session end work --force")
	a.owner("session", "end", "work", "--force")
	a.leavesNoProcess()
}

func TestDshLoadsTheSkillAndLeavesItsSessionRunning(t *testing.T) {
	d := setUpDsh(t, instant)
	d.desktop.Output(t, d.program, "setup", "dsh", "--session", "work")
	d.endsWithTest()
	d.headless()
	d.call("skill", `{"name":"deskhand"}`).has(d.program + " call --session work --home " + d.home + " --display virtual")
	d.call(ours+"app_launch", `{"name":"galculator"}`)
	d.call("read", `{"file_path":%s}`, js(filepath.Join(d.home, "state", "desktops", "work", "session.json"))).has("tool_denied")
	d.bash(d.program + " session end work --force").has("tool_denied")
	d.end()
	d.inSession(true, "computer_type", `{"text":"6*7="}`).has(`value="42"`)
}
