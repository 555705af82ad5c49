//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/safety"
	"deskhand/test/desk"
)

// ownerSays runs a command that may fail, and gives its output to be checked like a tool's.
func (a *agent) ownerSays(command *exec.Cmd, succeeds bool) reply {
	a.t.Helper()
	command.Env = a.env
	output, err := command.CombinedOutput()
	if (err == nil) != succeeds {
		a.t.Fatalf("%v: %v\n%s", command.Args, err, output)
	}
	return reply{t: a.t, call: command.String(), Text: string(output)}
}

func TestOwnerAnswersInATerminal(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	says := func(args ...string) reply { return a.ownerSays(a.command(args...), true) }
	types := func(id, keys string, succeeds bool) reply {
		command := exec.Command("script", "-qec", binary+" approve "+id, "/dev/null")
		command.Stdin = strings.NewReader(keys)
		return a.ownerSays(command, succeeds)
	}
	says("approve").has("Nothing is waiting")
	says("approve", "--json").has("[]")
	says("log", "--json").has("[]")

	dialog := a.desktop.Run(t, "sh", "-c", `zenity --question --title Files --text "3 files will be deleted."; echo "answer $?"`)
	a.observeWhen("Files", `button "Yes"`)
	hold := func() string {
		return a.refused("approval_required", "computer_click", `{"label":"Yes"}`).has("3 files will be deleted").approval()
	}
	id := hold()
	says("approve").has(id, `button "Yes"`, "expires in")
	a.ownerSays(a.command("approve", "--yes", id), false).has("from a terminal")
	types(id, "\n", false).has("still waits")
	types(id, "n\n", true).has("3 files will be deleted", "Denied")
	a.refused("approval_denied", "computer_click", `{"label":"Yes"}`)
	types(id, "y\n", false).has("not pending")

	says("approve", "--deny", hold()).has("Denied")
	a.refused("approval_denied", "computer_click", `{"label":"Yes"}`)

	types(hold(), "y\n", true).has("Approved")
	says("stop").has("deskhand resume")
	a.refused("stopped", "computer_click", `{"label":"Yes"}`)
	says("resume").has("Resumed")
	says("resume").has("Nothing was stopped")
	if strings.Contains(dialog.Output(), "answer") {
		t.Fatal("the dialog was answered before the owner allowed it")
	}
	a.do("computer_click", `{"label":"Yes"}`)
	desk.Eventually(t, "the dialog's Yes", func() bool { return strings.Contains(dialog.Output(), "answer 0") })

	t.Log(says("log").has("held", "denied: click", "by terminal", "approval_denied", "resume").Text)
	var last []safety.Entry
	check(t, json.Unmarshal([]byte(says("log", "--json", "-n", "1").Text), &last))
	if len(last) != 1 || last[0].Verdict != safety.VerdictApproved || !last[0].Done || last[0].App != "zenity" {
		t.Errorf("the last record is %+v", last)
	}
}

func TestSettingsOfARunningServer(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true, Settings: "pythonOnly: {provideTool: true}"})
	var listed []string
	for _, tool := range must(a.client.ListTools(t.Context(), mcp.ListToolsRequest{})).Tools {
		listed = append(listed, tool.Name)
	}
	if slices.Sort(listed); !slices.Equal(listed, slices.Sorted(slices.Values(safety.OwnTools))) {
		t.Errorf("safety.OwnTools should be %v", listed)
	}
	logged := func(text string) {
		desk.Eventually(t, text+" on stderr", func() bool { return strings.Contains(a.stderr.String(), text) })
	}
	a.configure("toolGuard: {denyTools: [clipboard, bash]}")
	logged("denyTools=0->2")
	a.configure("toolGuard:\n  denyTool: []")
	logged("line 2: unknown key")
	for _, server := range []*agent{a, start(t, options{Bare: true, Home: a.home})} {
		server.refused("tool_denied", "clipboard", `{}`)
		server.do("guard_status", `{}`).has("line 2: unknown key", "denyTools: clipboard, bash")
	}

	check(t, os.Remove(filepath.Join(a.home, "state", "last-good.yaml")))
	a.ownerSays(a.command("serve"), false).has("line 2: unknown key", "no earlier good settings")
	a.ownerSays(a.command("stop"), true).has("Stopped")
}

func TestTheHostsTerminalIsClosed(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	// Without WINDOWID, only the line of parents leads to the terminal.
	answer := filepath.Join(t.TempDir(), "answer")
	script := `unset WINDOWID; until xdotool search --onlyvisible --name "^host$"; do sleep 0.1; done
		"$0" call screen_observe "{\"window\":\"$PPID\"}" >"$1.part" 2>&1; mv "$1.part" "$1"; sleep 600`
	a.desktop.Run(t, "env", "DESKHAND_HOME="+a.home, "xterm", "-T", "host", "-e", "sh", "-c", script, binary, answer)
	desk.Eventually(t, "the answer inside the terminal", func() bool { _, err := os.Stat(answer); return err == nil })
	reply{t: t, call: "inside", Text: string(must(os.ReadFile(answer)))}.has("app_not_allowed", "the program that you run in")
	a.observeWhen("host", "xterm")
}

func TestPythonDiesWithTheServer(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true, Settings: "pythonOnly: {provideTool: true}"})
	path := filepath.Join(t.TempDir(), "lock")
	code := fmt.Sprintf("import fcntl, os, time\nf = open(%q, 'w')\nfcntl.flock(f, fcntl.LOCK_EX)\nif os.fork(): f.write('running'); f.flush()\ntime.sleep(100)", path)
	// The call is never answered.
	go a.client.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "python", Arguments: map[string]string{"code": code}}}) //nolint:errcheck // see above
	fileHolds(t, path, "running")
	check(t, a.server.Process.Signal(syscall.SIGKILL))
	lock := flock.New(path)
	defer lock.Close()
	desk.Eventually(t, "Python and its child letting go of their lock", func() bool { return must(lock.TryLock()) })
}
