//go:build linux

package e2e

import (
	"bufio"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"deskhand/test/desk"
)

// runningConsole is a `deskhand console`.
type runningConsole struct {
	link, origin, token string
	// end stops it, and waits.
	end func()
}

func startConsole(t testing.TB, env []string, args ...string) runningConsole {
	t.Helper()
	command := exec.Command(binary, append([]string{"console"}, args...)...)
	var log syncBuffer
	command.Env, command.Stderr = env, &log
	stdout := must(command.StdoutPipe())
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	end := func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Wait()
	}
	t.Cleanup(end)
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	link := regexp.MustCompile(`^(http://127\.0\.0\.1:\d+)/\?token=(\w+)`).FindStringSubmatch(line)
	if link == nil {
		t.Fatalf("the console's first line is %q\n%s", line, log.String())
	}
	t.Cleanup(func() {
		if text := log.String(); strings.Contains(text, link[2]) || strings.Contains(text, "panic") || strings.Contains(text, "DATA RACE") {
			t.Errorf("the console's log:\n%s", text)
		}
	})
	return runningConsole{link: link[0], origin: link[1], token: link[2], end: end}
}

func TestConsoleCommandFindsARunningServer(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	c := startConsole(t, a.env)
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	get := func(address string) string {
		response, err := browser.Get(address)
		check(t, err)
		defer response.Body.Close()
		return response.Status + " " + string(must(io.ReadAll(response.Body)))
	}
	if bare := get(c.origin); !strings.HasPrefix(bare, "401") {
		t.Errorf("a bare request got %s", bare)
	}
	if page := get(c.link); !strings.HasPrefix(page, "200") || strings.Contains(page, c.token) {
		t.Errorf("the link led to %s", page)
	}
	if settings := get(c.origin + "/api/settings"); !strings.Contains(settings, `{"name":"screen_observe","description":"`) {
		t.Errorf("our tools are not in the roster: %s", settings)
	}
	listed := func() bool {
		return strings.Contains(get(c.origin+"/api/state"), `"pid":`+strconv.Itoa(a.server.Process.Pid))
	}
	desk.Eventually(t, "the server being listed", listed)
	a.hangUp()
	if listed() {
		t.Error("the server is listed after its end")
	}
	c.end()

	// This one's stdin is closed from the start, so it returns.
	a.owner("console", "--until-stdin-closes")
}
