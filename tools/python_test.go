//go:build unix

package tools

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

func pythonCall(code string, timeoutMs int) string {
	quoted, _ := json.Marshal(code)
	return fmt.Sprintf(`{"code":%s,"timeout_ms":%d}`, quoted, timeoutMs)
}

func TestPython(t *testing.T) {
	t.Setenv("DISPLAY", ":77")
	g := newGuarded(t)
	if tool := pythonTool(g.guard); tool.Offered(config.Defaults()) || !tool.Offered(config.Settings{PythonOnly: config.PythonOnly{ProvideTool: true}}) {
		t.Error("the tool is not offered with provideTool alone")
	}
	for code, want := range map[string][]string{
		`print("六", 6 * 7)`:                 {"六 42"},
		`pass`:                              {"(no output)"},
		"print('before')\n1 / 0":            {"Python failed (exit status 1)\nbefore\n", "line 2", "ZeroDivisionError"},
		`input()`:                           {"EOFError"},
		`import os; os.write(1, b"a\xffb")`: {"a?b"},
		`import os; print(os.environ.get("DISPLAY"))`: {"None"},
		`print("first", "é" * 5_000_000, "last")`:     {"first é", "bytes left out", "é last"},
	} {
		if text := g.expect("python", pythonCall(code, 50000), want...); len(text) > 40_000 {
			t.Errorf("%s: %d bytes", code, len(text))
		}
	}
	t.Setenv("PATH", t.TempDir())
	g.expect("python", `{"code":"pass"}`, "unavailable: cannot start Python")
}

// leaveChild is code that starts a sleeper, which holds a lock on a file for as long as it lives.
func leaveChild(t *testing.T) (code string, started, gone func() bool) {
	path := filepath.Join(t.TempDir(), "lock")
	code = fmt.Sprintf("import fcntl, os, time\nf = open(%q, 'w')\nfcntl.flock(f, fcntl.LOCK_EX)\nif os.fork() == 0: time.sleep(600)\nprint('forked')\nf.write('x'); f.flush()\n", path)
	started = func() bool {
		data, _ := os.ReadFile(path)
		return len(data) > 0
	}
	gone = func() bool {
		lock := flock.New(path)
		defer lock.Close()
		free, _ := lock.TryLock()
		return free
	}
	return code, started, gone
}

func TestPythonLeavesNoProcessBehind(t *testing.T) {
	g := newGuarded(t)
	code, _, gone := leaveChild(t)
	if text := g.expect("python", pythonCall(code, 50000)); text != "forked\n" {
		t.Error(text)
	}
	desk.Eventually(t, "the child's end after a normal exit", gone)

	g.expect("python", pythonCall(code+"time.sleep(600)", 500), "timeout: Python was ended after 500ms")
	desk.Eventually(t, "the child's end after a time-out", gone)
}

func TestStopEndsPython(t *testing.T) {
	g := newGuarded(t)
	code, started, gone := leaveChild(t)
	answer := make(chan string)
	go func() { answer <- g.expect("python", pythonCall(code+"time.sleep(600)", 50000)) }()
	desk.Eventually(t, "Python's start", started)
	if gone() {
		t.Error("the lock is not held, so it shows nothing")
	}
	if err := g.guard.Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	if text := <-answer; !strings.HasPrefix(text, "stopped:") || !strings.HasSuffix(text, "forked\n") {
		t.Error(text)
	}
	desk.Eventually(t, "the child's end", gone)
	g.expect("python", `{"code":"pass"}`, "stopped:")
}
