//go:build linux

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
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/attention"
	"deskhand/test/desk"
)

// tellHook runs one hook process for session "s".
func tellHook(a *agent, event, more string) {
	a.t.Helper()
	hook := a.command("hook")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s","cwd":"/","hook_event_name":%q%s}`, event, more))
	if output, err := hook.CombinedOutput(); err != nil || len(output) > 0 {
		a.t.Fatalf("hook %s: %v\n%s", event, err, output)
	}
}

// inboxHolds waits until the open items have exactly these reasons, in order.
func inboxHolds(a *agent, want ...attention.Reason) {
	a.t.Helper()
	desk.Eventually(a.t, fmt.Sprint("an inbox of ", want), func() bool {
		var items []attention.Item
		check(a.t, json.Unmarshal([]byte(a.owner("inbox", "--json")), &items))
		return items != nil && slices.EqualFunc(items, want, func(item attention.Item, reason attention.Reason) bool { return item.Reason == reason })
	})
}

const bashCall = `,"tool_name":"Bash","tool_input":{"command":"make"}`

func TestAttentionToolsAndCommands(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	says := func(want string, args ...string) {
		t.Helper()
		output, _ := a.command(append([]string{"inbox"}, args...)...).CombinedOutput()
		if !strings.Contains(strings.Join(strings.Fields(string(output)), " "), want) {
			t.Errorf("inbox %v lacks %q:\n%s", args, want, output)
		}
	}
	a.do("deepcanary_status", `{}`).has(`"level":"C0"`)
	a.do("deepcanary_dry_run", `{"kind":"TASK_FAILED","authority":"runtime","candidate":{"quietHours":{"start":"00:00","end":"00:00"}}}`).
		has(`"action":"INTERRUPT"`, `"action":"DIGEST"`, `"changed":true`)
	a.refused("invalid_argument", "deepcanary_dry_run", `{"kind":"TASK_FAILED","authority":"runtime","candidate":{"quietHours":{"start":"late"}}}`)
	inboxHolds(a)
	if made := must(filepath.Glob(filepath.Join(a.home, "state", "attention*"))); len(made) > 0 {
		t.Errorf("looking made %v", made)
	}

	for range 3 {
		tellHook(a, "PostToolUseFailure", bashCall)
	}
	tellHook(a, "PermissionRequest", bashCall)
	inboxHolds(a, attention.HumanApprovalRequired, attention.ToolFailureLoop)
	a.do("deepcanary_inbox", `{"limit":0}`).has(`"open":2`, "HUMAN_APPROVAL_REQUIRED").lacks("TOOL_FAILURE_LOOP")
	for _, tool := range []string{"deepcanary_acknowledge", "deepcanary_snooze", "deepcanary_mute"} {
		a.refused("tool_denied", tool, `{"id":2}`)
		a.do(tool, `{"id":"99"}`).has(`"updated":false`)
		a.do(tool, `{"id":"1"}`)
	}
	a.do("deepcanary_mute", `{"id":"1"}`).has(`"updated":false`, `"status":"acknowledged"`)
	a.do("deepcanary_feedback", `{"id":"1","useful":true}`).has(`"updated":true`)
	a.do("deepcanary_explain", `{"id":"2"}`).has(`"found":true`, "blocked, on runtime evidence: C3")
	a.do("deepcanary_jump", `{"id":"2"}`).has("claude --resume s")
	a.do("deepcanary_jump", `{"id":"99"}`).has(`"found":false`)

	a.ownerReads("inbox", "explain", "1").has("inferred from events: Calls to Bash have failed 3 times", "An event of this kind starts at C2.", "The model rated it useful.").lacks("_LOOP", "INTERRUPT")
	a.ownerReads("inbox", "explain", "2").has("The agent cannot go on without you, which makes it C3.", "It notifies you, whatever the settings.").lacks("HUMAN_", "ESCALATE")
	says(`no item "99"`, "ack", "2", "99")
	says("from 1 to 1440", "snooze", "2", "soon")
	says("snoozed until", "snooze", "2", "10")
	says("Nothing needs your attention")
	says("seen", "reopen", "2")
	says("muted until", "mute", "2")
	says("rated not-useful", "feedback", "2", "not-useful")
	says("acknowledged", "acknowledge", "2")
	says("t1 real 2 C3 HUMAN_APPROVAL_REQUIRED not-useful continued", "outcomes", "record", "2", "--trial", "t1", "--later", "continued")
	says("useful 0% of those rated", "report", "--trial", "t1")
	says("give a trial, or a date", "outcomes", "delete")
	says("Deleted 0", "outcomes", "delete", "--before", "2020-01-01")
	says("Deleted 1", "outcomes", "delete", "--trial", "t1")

	events, candidate := filepath.Join(t.TempDir(), "events.jsonl"), filepath.Join(t.TempDir(), "try.yaml")
	check(t, os.WriteFile(events, []byte(a.owner("inbox", "events")), 0o600))
	check(t, os.WriteFile(candidate, []byte("attention: {notificationLevel: C3}"), 0o600))
	says("TOOL_FAILURE_LOOP INTERRUPT INBOX changed", "replay", events, "--candidate", candidate)
	says("escalations 1 1 interrupts 0 1", "replay", events, "--baseline", candidate)
}

func TestAttentionToolsAreSmallAndCanBeLeftOut(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	listed := func() []mcp.Tool {
		return slices.DeleteFunc(must(a.client.ListTools(t.Context(), mcp.ListToolsRequest{})).Tools,
			func(tool mcp.Tool) bool { return !strings.HasPrefix(tool.Name, "deepcanary_") })
	}
	tools := listed()
	size := len(must(json.Marshal(tools)))
	if t.Logf("%d bytes", size); len(tools) != 9 || size >= 4000 {
		t.Errorf("%d tools take %d bytes", len(tools), size)
	}
	a.configure("attention: {provideTools: false}")
	desk.Eventually(t, "the tools to go", func() bool { return len(listed()) == 0 })
}

func TestHooksAloneReachTheOwner(t *testing.T) {
	t.Parallel()
	var posts atomic.Int32
	release := make(chan struct{})
	webhook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		posts.Add(1)
		<-release
	}))
	defer webhook.Close()
	answer := sync.OnceFunc(func() { close(release) })
	defer answer()
	desktop := desk.Start(t, desk.Options{})
	desktop.Run(t, "dunst")
	// Without its marker, the test's desktop stands for the owner's.
	a := &agent{t: t, home: t.TempDir()}
	a.env = slices.Concat(desktop.Env, []string{"DESKHAND_HOME=" + a.home, "DESKHAND_DESKTOP="})
	a.configure("attention: {webhookUrl: " + webhook.URL + "}")
	displayed := func(n string) func() bool {
		return func() bool {
			count := exec.Command("dunstctl", "count", "displayed")
			count.Env = desktop.Env
			output, _ := count.Output()
			return strings.TrimSpace(string(output)) == n
		}
	}
	desk.Eventually(t, "dunst", displayed("0"))

	// The hooks end, and the desktop is told, while the webhook has yet to answer.
	tellHook(a, "PermissionRequest", bashCall)
	tellHook(a, "Notification", `,"notification_type":"permission_prompt"`)
	desk.Eventually(t, "the notification", displayed("1"))
	if folder := os.Getenv("DESKHAND_SHOTS"); folder != "" {
		desktop.Output(t, "import", "-window", "root", filepath.Join(folder, "notification.png"))
	}
	answer()
	desk.Eventually(t, "both in the ledger", func() bool { return strings.Contains(a.owner("inbox", "status"), "2 sent") })

	tellHook(a, "PostToolUse", bashCall)
	tellHook(a, "Stop", "")
	tellHook(a, "Notification", `,"notification_type":"idle_prompt"`)
	inboxHolds(a, attention.TaskCompleted)
	desk.Eventually(t, "its withdrawal", displayed("0"))
	if status := a.owner("inbox", "status"); posts.Load() != 1 || !strings.Contains(status, "2 sent\n") || !strings.Contains(status, "no stall alerts") {
		t.Errorf("%d posts, and:\n%s", posts.Load(), status)
	}
}

func TestOwnActionsAndApprovalsReachTheInbox(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.desktop.Run(t, "zenity", "--question", "--title=Tidy", "--text=Some words", "--ok-label=Delete")
	words := a.observeWhen("Tidy", "Some words").place(`label "Some words"`)
	desk.Eventually(t, "clicks that change nothing to be noticed", func() bool {
		a.do("computer_click", `{"x":%d,"y":%d}`, 5, words.Y)
		return strings.Contains(a.do("deepcanary_inbox", `{}`).Text, "NO_MEANINGFUL_PROGRESS")
	})
	id := a.refused("approval_required", "computer_click", `{"label":"Delete"}`).approval()
	inboxHolds(a, attention.HumanApprovalRequired, attention.NoMeaningfulProgress)
	a.do("deepcanary_jump", `{"id":"2"}`).has("deskhand approve " + id)
	a.approve(id)
	inboxHolds(a, attention.NoMeaningfulProgress)
	a.do("computer_click", `{"label":"Delete"}`)
	inboxHolds(a)
}

func TestAnotherServerTakesTheTimersOver(t *testing.T) {
	t.Parallel()
	first := start(t, options{Bare: true, Settings: "attention: {healthPollSeconds: 5}"})
	holds := func(a *agent) func() bool {
		return func() bool {
			return strings.Contains(a.owner("inbox", "status"), fmt.Sprintf("run by process %d\n", a.server.Process.Pid))
		}
	}
	tellHook(first, "UserPromptSubmit", "")
	desk.Eventually(t, "the first server's lease", holds(first))
	second := start(t, options{Bare: true, Home: first.home})
	check(t, first.server.Process.Signal(syscall.SIGKILL))
	desk.Eventually(t, "the second server's lease", holds(second))
}
