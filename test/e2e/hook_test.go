//go:build linux

package e2e

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "deskhand/internal/store" // for its SQLite driver
	"deskhand/test/desk"
)

const (
	beforeBash = `{"session_id":"s","cwd":"/","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"tool_use_id":"1"}`
	hookDenies = `"permissionDecision":"deny"`
)

// hookUser is someone who has run `deskhand setup claude-code`, with a home whose name needs quoting.
type hookUser struct {
	t             testing.TB
	home, command string
}

func setUpHook(t testing.TB) hookUser {
	user := t.TempDir()
	u := hookUser{t: t, home: filepath.Join(user, "it's mine")}
	setup := exec.Command(binary, "setup", "claude-code", "--home", u.home)
	setup.Env = []string{"HOME=" + user}
	must(setup.Output())
	var file struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if err := errors.Join(json.Unmarshal(must(os.ReadFile(filepath.Join(user, ".claude", "settings.json"))), &file), os.Mkdir(u.home, 0o700)); err != nil {
		t.Fatal(err)
	}
	u.command = file.Hooks["PreToolUse"][0].Hooks[0].Command
	// What a hook leaves to another process must be done before the folder goes.
	t.Cleanup(func() {
		desk.Eventually(t, "the hooks' children ending", func() bool {
			processes, _ := filepath.Glob("/proc/*/environ")
			return !slices.ContainsFunc(processes, func(path string) bool {
				environment, _ := os.ReadFile(path)
				return strings.Contains(string(environment), u.home)
			})
		})
	})
	return u
}

func (u hookUser) configure(settings string) {
	if err := os.WriteFile(filepath.Join(u.home, "config.yaml"), []byte(settings), 0o600); err != nil {
		u.t.Fatal(err)
	}
}

// send runs the registered command through a shell, as the hosts do. Any status but 0 fails the test.
func (u hookUser) send(event string) string {
	u.t.Helper()
	hook := exec.Command("/bin/sh", "-c", u.command)
	hook.Env, hook.Stdin = []string{}, strings.NewReader(event)
	answer, err := hook.Output()
	if err != nil {
		u.t.Fatalf("%s: %v", u.command, err)
	}
	return string(answer)
}

func TestHookFailsClosed(t *testing.T) {
	t.Parallel()
	u := setUpHook(t)
	for _, step := range []struct{ settings, want string }{
		{"toolGuard: [", "no earlier good settings"},
		{"{}", ""},
		{"toolGuard: {denyTools: Bash}", "tool_denied"},
		{"toolGuard: [", "tool_denied"},
		{"{}", ""},
	} {
		u.configure(step.settings)
		got := u.send(beforeBash)
		if passes := step.want == ""; (got == "") != passes || strings.Contains(got, hookDenies) == passes || !strings.Contains(got, step.want) {
			t.Errorf("with %q, got %q; want %q", step.settings, got, step.want)
		}
	}
	u.command += " --hots codex"
	if got := u.send(beforeBash); !strings.Contains(got, hookDenies) {
		t.Errorf("with a mistyped flag, got %q", got)
	}
}

func TestHookNeitherWaitsForALockedInboxNorLosesEvents(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	u := setUpHook(t)
	u.configure("toolGuard: {denyTools: [Bash]}")
	inbox := func() string { return string(must(exec.Command(binary, "inbox", "--json", "--home", u.home).Output())) }
	u.send(`{"session_id":"s","hook_event_name":"Stop"}`)
	desk.Eventually(t, "the completion", func() bool { return strings.Contains(inbox(), "TASK_COMPLETED") })

	db := must(sql.Open("sqlite", filepath.Join(u.home, "state", "attention.db")+"?_txlock=immediate&_pragma=busy_timeout(30000)"))
	defer db.Close()
	lock := must(db.Begin())
	for range 3 {
		if got := u.send(beforeBash); !strings.Contains(got, hookDenies) {
			t.Errorf("got %q", got)
		}
	}
	check(t, lock.Rollback())
	desk.Eventually(t, "the three refusals", func() bool { return strings.Contains(inbox(), "TOOL_FAILURE_LOOP") })
}

func TestDoctorWarnsOfNoPythonUntilAHookHasSeenOne(t *testing.T) {
	t.Parallel()
	u := setUpHook(t)
	u.configure("pythonOnly: {enabled: true}")
	warns := func() bool {
		doctor := exec.Command(binary, "doctor", "--home", u.home)
		// With no programs to find it starts no desktop, and fails for that.
		doctor.Env = []string{"HOME=" + u.home, "PATH=" + u.home}
		report, _ := doctor.Output()
		if !strings.Contains(string(report), "ok    state") {
			t.Fatalf("doctor says:\n%s", report)
		}
		return strings.Contains(string(report), "no way to run code")
	}
	if !warns() {
		t.Error("there is no warning")
	}
	u.send(`{"session_id":"s","hook_event_name":"PreToolUse","tool_name":"mcp__lab__run_python"}`)
	desk.Eventually(t, "the warning going", func() bool { return !warns() })
}

// BenchmarkHook times the whole process, from start to exit, for a tool call that passes.
func BenchmarkHook(b *testing.B) {
	u := setUpHook(b)
	u.configure("toolGuard: {denyTools: ['mcp__db__*', WebFetch]}")
	var times []time.Duration
	for b.Loop() {
		// A model thinks between calls, which is when the last event gets recorded.
		b.StopTimer()
		time.Sleep(100 * time.Millisecond)
		b.StartTimer()
		hook := exec.Command(binary, "hook", "--home", u.home)
		hook.Stdin = strings.NewReader(beforeBash)
		began := time.Now()
		if answer := must(hook.Output()); len(answer) > 0 {
			b.Fatalf("got %s", answer)
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	for _, percent := range []int{50, 95} {
		b.ReportMetric(times[len(times)*percent/100].Seconds()*1000, fmt.Sprintf("p%d-ms", percent))
	}
}
