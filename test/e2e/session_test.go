//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/test/desk"
)

var attached = []string{"--session", "work"}

// newShell is an agent with no server and no display, which works by commands alone. Its session is "work".
func newShell(t *testing.T, home, settings string) *agent {
	desk.Track(t)
	check(t, os.MkdirAll(home, 0o700))
	a := &agent{t: t, home: home, env: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "DESKHAND_HOME=" + home}}
	a.configure(settings)
	a.endsWithTest()
	return a
}

func (a *agent) endsWithTest() {
	a.t.Cleanup(func() { _ = a.command("session", "end", "work", "--force").Run() }) // it may have ended
}

// startAttached is start, for a server that attaches to the session "work".
func startAttached(t *testing.T, o options) *agent {
	t.Helper()
	o.Args = attached
	a := start(t, o)
	a.endsWithTest()
	return a
}

// inSession runs `deskhand call --session work`.
func (a *agent) inSession(succeeds bool, args ...string) reply {
	a.t.Helper()
	r := a.ownerSays(a.command(slices.Concat([]string{"call", "--out", a.t.TempDir()}, attached, args)...), succeeds)
	a.t.Logf("%q\n%.2000s", args, r.Text)
	return r
}

type listedSession struct {
	Name, State, Display  string
	PID, Windows, Clients int
}

func (a *agent) sessions() (list []listedSession) {
	a.t.Helper()
	check(a.t, json.Unmarshal([]byte(a.owner("session", "list", "--json")), &list))
	return list
}

func (a *agent) onlySession() listedSession {
	a.t.Helper()
	list := a.sessions()
	if len(list) != 1 {
		a.t.Fatalf("the sessions are %+v", list)
	}
	return list[0]
}

// signalSession signals the session's process, and waits until it is listed in a state, or not at all for "".
func (a *agent) signalSession(signal syscall.Signal, state string) {
	a.t.Helper()
	check(a.t, syscall.Kill(a.onlySession().PID, signal))
	desk.Eventually(a.t, "the session to be "+state, func() bool { return append(a.sessions(), listedSession{})[0].State == state })
}

func TestATaskThroughTenShellCommands(t *testing.T) {
	t.Parallel()
	// The home's path is too long for a socket.
	a := newShell(t, filepath.Join(t.TempDir(), strings.Repeat("long", 30)), instant)
	project := t.TempDir()
	note := filepath.Join(project, "note.txt")
	check(t, os.WriteFile(note, nil, 0o600))

	seen := a.inSession(true, "app_launch", `{"name":"galculator"}`)
	for _, button := range []string{"6", "*", "7"} {
		a.inSession(true, "computer_click", fmt.Sprintf(`{"element":%d}`, seen.numbers(`\[(\d+)\] \w+ "[` + button + `]"`)[0]))
	}
	a.inSession(true, "computer_key", `{"key":"="}`).has(`value="42"`)
	a.inSession(true, "computer_key", `{"key":"ctrl+c"}`)
	// A path is taken from this command's folder, not from that of the first.
	open := a.command("call", "--session", "work", "app_launch", `{"name":"mousepad","open":"note.txt"}`)
	open.Dir = project
	a.ownerSays(open, true)
	a.inSession(true, "computer_type", `{"text":"The answer is "}`)
	a.inSession(true, "computer_key", `{"key":"ctrl+v"}`)
	a.inSession(true, "computer_key", `{"key":"ctrl+s"}`)
	fileHolds(t, note, "The answer is 42")

	var record struct{ Socket string }
	folder := filepath.Join(a.home, "state", "desktops", "work")
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "session.json"))), &record))
	for path, want := range map[string]fs.FileMode{folder: 0o700, filepath.Dir(record.Socket): 0o700, record.Socket: 0o600} {
		if got := must(os.Stat(path)).Mode().Perm(); got != want {
			t.Errorf("%s has mode %v", path, got)
		}
	}
	a.inSession(false, "--display", ":63000", "app_list").has("--display virtual, not :63000")
	a.inSession(false, "--size", "640x480", "app_list").has("--size 1280x800")
	a.ownerSays(a.command("call", "computer_click", `{"element":1}`), false).has("no_snapshot", "--session NAME")

	a.ownerSays(a.command("session", "end", "work"), false).has("2 windows open", "--force")
	a.inTerminal("session end work", "n\n", false).has("[y/n]", "not ended")
	if s := a.onlySession(); s.Name != "work" || s.State != "running" || s.Display != "virtual" || s.Windows != 2 {
		t.Errorf("listed %+v", s)
	}
	a.inTerminal("session end work", "y\n", true).has("Ended")
	if left := a.processes(); len(left) > 0 || len(a.sessions()) > 0 {
		t.Errorf("left: %v, %v", left, a.sessions())
	}
	if _, err := os.Stat(filepath.Dir(record.Socket)); err == nil {
		t.Error("the socket's folder stays")
	}
	a.ownerSays(a.command("session", "end", "work"), false).has("no session work")
}

func TestBadSessionNamesAndSettings(t *testing.T) {
	t.Parallel()
	a := newShell(t, t.TempDir(), "computerUse: {motoin: instant}")
	for _, name := range []string{"", "..", "../x", "a/b", "a b", "-a", "a.", "a\n", strings.Repeat("a", 61)} {
		a.ownerSays(a.command("call", "--session="+name, "app_list"), false).has("cannot name a session")
		a.ownerSays(a.command("session", "end", "--", name), false).has("cannot name a session")
	}
	a.inSession(false, "app_list").has("cannot start session work", "motoin")
	if list := a.sessions(); len(list) > 0 {
		t.Errorf("listed %+v", list)
	}
}

func TestClientsThatStartASessionAtOnceGetOne(t *testing.T) {
	t.Parallel()
	a := newShell(t, t.TempDir(), instant)
	var clients sync.WaitGroup
	for range 6 {
		clients.Go(func() {
			if output, err := a.command("call", "--session", "work", "app_list").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	clients.Wait()
	counts := map[string]int{}
	for _, name := range a.processes() {
		counts[name]++
	}
	if counts["Xvfb"] != 1 || counts[filepath.Base(binary)] != 1 {
		t.Errorf("running: %v", counts)
	}
	// With no window open, nobody is asked.
	a.owner("session", "end", "work")
}

func TestASessionThatDiedIsExplainedAndReplaced(t *testing.T) {
	t.Parallel()
	a := startAttached(t, options{Bare: true})
	six := a.do("app_launch", `{"name":"galculator"}`).numbers(`\[(\d+)\] \w+ "6"`)[0]
	a.signalSession(syscall.SIGKILL, "died")

	// The name keeps to a virtual desktop, although this shell has a display.
	shell := &agent{t: t, home: a.home, env: append(slices.Clip(a.env), "DISPLAY=:63000")}
	shell.inSession(true, "app_launch", `{"name":"galculator"}`).has("session work died")
	a.refused("no_snapshot", "computer_click", `{"element":%d}`, six).has("started again")
	a.do("screen_observe", `{}`).has("galculator").lacks("died")

	a.signalSession(syscall.SIGTERM, "")
	a.do("app_list", `{}`).has("ended by a signal")
	a.owner("session", "end", "work")
	a.do("app_list", `{}`).lacks("Note")
	desk.Eventually(t, "the server to be the one client", func() bool { return a.onlySession().Clients == 1 })
	a.hangUp()
	a.owner("session", "end", "work")
	a.leavesNoProcess()
}

func TestASessionOutlivesItsServer(t *testing.T) {
	t.Parallel()
	first := startAttached(t, options{})
	p := first.probe("probe")
	remove := fmt.Sprintf(`{"element":%d}`, p.seen.element(`button "Delete"`))
	id := first.refused("approval_required", "computer_click", "%s", remove).approval()

	first.dragging(p, endlessDrag)
	check(t, first.server.Process.Kill())
	first.nothingStaysDown()

	first.inTerminal("approve --yes --scope session "+id, "", true)
	second := startAttached(t, options{Desk: first.desktop, Home: first.home})
	second.do("computer_click", "%s", remove)
	second.inSession(true, "computer_click", remove)
	p.said("clicked Delete", 2)

	second.owner("stop")
	second.inSession(false, "computer_click", remove).has("stopped: ")
	second.refused("stopped", "computer_click", "%s", remove)
	second.owner("resume")
	if log := second.ownerReads("log").has("shell · work", "e2e · work"); strings.Count(log.Text, "stopped") != 2 {
		t.Errorf("each refusal must be logged once:\n%s", log.Text)
	}

	// A real desktop's windows stay, so nobody is asked. The grant goes.
	second.owner("session", "end", "work")
	second.observeWhen("probe", "Delete")
	second.refused("approval_required", "computer_click", `{"label":"Delete"}`)
	p.said("clicked Delete", 2)
}

func TestTheProtocolThroughAnAttachedServer(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			allow := user(func(string) mcp.ElicitationResponse {
				return mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionAccept, Content: json.RawMessage(`{"allow":true}`)}
			})
			a := startAttached(t, options{Client: []client.ClientOption{client.WithProtocolVersion(version), client.WithElicitationHandler(allow)}})
			p := a.probe("probe")
			a.do("computer_batch", `{"steps":[{"action":"click","label":"Count"},{"action":"click","label":"Delete"}]}`)
			p.said("clicked Delete", 1)
			p.said("clicked Count", 1)
			a.do("screen_zoom", `{}`).image()
			if version != "2025-06-18" {
				return
			}

			at := p.seen.place(`text "Notes"`)
			must(fmt.Fprintf(a.stdin, `{"jsonrpc":"2.0","id":"drag","method":"tools/call","params":{"name":"computer_drag","arguments":`+
				`{"from_x":%d,"from_y":%d,"to_x":%d,"to_y":%[2]d,"duration_ms":%[4]d}}}`+"\n", at.X-100, at.Y, at.X+100, endlessDrag))
			p.said("pressed Notes", 1)
			must(fmt.Fprintln(a.stdin, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"drag"}}`))
			// The desktop comes free only once the drag has stopped.
			soon, cancel := context.WithTimeout(t.Context(), endlessDrag*time.Millisecond*2/3)
			defer cancel()
			must(a.send(soon, "app_list", `{}`))
			a.nothingStaysDown()

			var told atomic.Bool
			a.client.OnNotification(func(n mcp.JSONRPCNotification) {
				told.CompareAndSwap(false, n.Method == mcp.MethodNotificationToolsListChanged)
			})
			a.configure("toolGuard: {denyTools: [computer_wait]}\n")
			desk.Eventually(t, "list_changed", told.Load)
			a.refused("tool_denied", "computer_wait", `{"ms":1}`)
		})
	}
}

func TestEachClientsTerminalIsClosedInASession(t *testing.T) {
	t.Parallel()
	a := startAttached(t, options{})
	answer := filepath.Join(t.TempDir(), "answer")
	script := `unset WINDOWID; until xdotool search --onlyvisible --name "^host$"; do sleep 0.1; done
		"$0" call --session work screen_observe "{\"window\":\"$PPID\"}" >"$1.part" 2>&1; mv "$1.part" "$1"; sleep 600`
	terminal := a.desktop.Run(t, "env", "DESKHAND_HOME="+a.home, "xterm", "-T", "host", "-e", "sh", "-c", script, binary, answer)
	desk.Eventually(t, "the answer inside the terminal", func() bool { _, err := os.Stat(answer); return err == nil })
	reply{t: t, call: "inside", Text: string(must(os.ReadFile(answer)))}.has("app_not_allowed", "the program that you run in")
	a.refused("app_not_allowed", "screen_observe", `{"window":"%d"}`, terminal.PID)
}

// BenchmarkSessionCall sets a call from the shell beside the same call from a server that has the desktop itself.
func BenchmarkSessionCall(b *testing.B) {
	desktop := desk.Start(b, desk.Options{Env: []string{"DESKHAND_HOME=" + b.TempDir()}})
	desktop.Output(b, binary, "call", "--session", "work", "app_launch", `{"name":"galculator"}`)
	defer desktop.Output(b, binary, "session", "end", "work", "--force")
	server := client.NewClient(transport.NewStdio(binary, desktop.Env, "serve"))
	defer server.Close()
	if err := server.Start(b.Context()); err != nil {
		b.Fatal(err)
	}
	must(server.Initialize(b.Context(), mcp.InitializeRequest{}))
	var direct, added []time.Duration
	var processor time.Duration
	for b.Loop() {
		began := time.Now()
		if must(server.CallTool(b.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "screen_observe"}})).IsError {
			b.Fatal("the server refused")
		}
		took := time.Since(began)
		call := exec.Command(binary, "call", "--session", "work", "screen_observe")
		call.Env = desktop.Env
		began = time.Now()
		must(call.Output())
		direct, added = append(direct, took), append(added, time.Since(began)-took)
		processor += call.ProcessState.UserTime() + call.ProcessState.SystemTime()
	}
	b.ReportMetric(processor.Seconds()*1000/float64(len(added)), "client-cpu-ms")
	slices.Sort(direct)
	slices.Sort(added)
	b.ReportMetric(direct[len(direct)/2].Seconds()*1000, "direct-p50-ms")
	for _, percent := range []int{50, 95} {
		b.ReportMetric(added[len(added)*percent/100].Seconds()*1000, fmt.Sprintf("added-p%d-ms", percent))
	}
}
