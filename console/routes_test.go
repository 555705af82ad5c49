package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"deskhand/attention"
	"deskhand/internal/agent"
	"deskhand/internal/control"
	"deskhand/safety"
)

func TestAnApprovalIsAnsweredOnce(t *testing.T) {
	r := newRig(t, "{}")
	action := safety.Action{
		Verb: safety.Click, App: safety.App{Name: "files"}, Controls: []safety.Control{{Role: "button", Name: "Delete", Acts: true}},
		Picture: func() []byte { return []byte("a JPEG") },
	}
	held, ok := errors.AsType[*safety.Held](r.Guard.Authorize(t.Context(), action))
	if !ok {
		t.Fatal("the action was not held")
	}
	route := "/api/approvals/" + held.ID
	r.ask("GET /api/state", "").want(200, held.ID, `"hasPicture":true`, `"verdict":"held"`)
	r.ask("GET "+route+"/picture", "").want(200, "a JPEG")
	r.ask("POST "+route, `{}`).want(400, "allow")
	r.ask("POST "+route, `{"allow":true}`).want(200, `"approvals":[]`, `"by":"console"`)
	r.ask("POST "+route, `{"allow":false}`).want(404, "not pending")
	r.ask("GET "+route+"/picture", "").want(404)
	check(t, r.Guard.Authorize(t.Context(), action))
}

func TestStopWorksWithADamagedDatabase(t *testing.T) {
	r := newRig(t, "{}")
	check(t, os.MkdirAll(r.home.StateDir, 0o700))
	check(t, os.WriteFile(filepath.Join(r.home.StateDir, "safety.db"), []byte(strings.Repeat("not a database", 100)), 0o600))
	r.ask("GET /api/health", "").want(503, `"ok":false`, "safety.db")
	r.ask("POST /api/stop", "").want(200, `"stopped":true`, `"actions":[]`)
	r.ask("GET /api/settings", "").want(200, `"clipboard"`)
	r.ask("POST /api/resume", "").want(200, `"stopped":false`)
}

func TestSavingSettings(t *testing.T) {
	const original = "# Mine.\npythonOnly:\n  provideTool: true # for dsh\n"
	r := newRig(t, original)
	file := func() string {
		text, err := os.ReadFile(r.home.SettingsFile)
		check(t, err)
		return string(text)
	}
	revision := func() string { return decoded[settingsPage](r.ask("GET /api/settings", "")).Revision }
	save := func(revision, settings string) response {
		return r.ask("POST /api/settings", fmt.Sprintf(`{"revision":%q,"settings":%s}`, revision, settings))
	}
	first := revision()
	save("", `{}`).want(400, "revision")
	save(first, `{"pythonOnly":{"enabld":true}}`).want(400, "enabld")
	save(first, `{"attention":{"maxInterruptsPerHour":99}}`).want(400, "maxInterruptsPerHour")
	if file() != original {
		t.Fatalf("a refused save changed the file:\n%s", file())
	}

	save(first, `{"pythonOnly":{"enabled":true}}`).want(200, `"enabled":true`)
	if file() != original+"  enabled: true\n" || r.Guard.CheckTool("bash") == nil {
		t.Errorf("bash is still allowed, or the file is wrong:\n%s", file())
	}
	save(first, `{"pythonOnly":{"enabled":false}}`).want(409)

	check(t, os.WriteFile(r.home.SettingsFile, []byte("\ntoolGuard: [\n"), 0o600))
	r.ask("GET /api/settings", "").want(200, `"problem":`, `"enabled":true`)
	r.ask("GET /api/health", "").want(503, "line")
	save(revision(), `{"pythonOnly":{"enabled":false}}`).want(400, "mend")
}

func TestRoster(t *testing.T) {
	r := newRig(t, "toolGuard:\n  denyTools: [mcp__deskhand__clipboard, 'web_*', web_search, gone]\n")
	var reported []safety.ToolInfo
	for _, name := range []string{"read", "Write", "edit", "Bash", "run_code", "grep", "web_search", "mcp__deskhand__clipboard"} {
		reported = append(reported, safety.ToolInfo{Name: name})
	}
	check(t, r.Guard.ReportTools(t.Context(), "dsh", reported))
	page := decoded[settingsPage](r.ask("GET /api/settings", ""))
	const want = "[{{clipboard Read or write text} deskhand [mcp__deskhand__clipboard]} {{grep } dsh []} {{web_search } dsh [web_* web_search]}] [gone]"
	if got := fmt.Sprint(page.Roster, page.DeadEntries); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAttentionRoutes(t *testing.T) {
	r := newRig(t, "attention:\n  suppressedReasons: [TASK_ABORTED]\n")
	r.ask("GET /api/health", "").want(200, `{"ok":true,"version":"1.2.3","problems":[]}`)
	r.ask("GET /api/state", "").want(200, `"servers":[]`, `"inbox":[]`, `"level":"C0"`)
	check(t, r.Supervisor.Record(t.Context(), attention.Event{Kind: attention.TurnFailed, Source: attention.Codex, Session: "abc"}))

	r.ask("GET /api/supervisor", "").want(200, `"level":"C2"`, `"open":1`)
	r.ask("GET /api/explain?id=1", "").want(200, "TASK_FAILED: C2")
	r.ask("GET /api/explain?id=9", "").want(404)
	r.ask("POST /api/action", `{"id":"1","action":"jump"}`).want(200, "codex resume abc")
	r.ask("POST /api/action", `{"id":"1","action":"feedback"}`).want(400, "useful")
	r.ask("POST /api/action", `{"id":"1","action":"feedback","useful":true}`).want(200, `"by":"owner"`)
	r.ask("POST /api/action", `{"id":"1","action":"delete"}`).want(400, "acknowledge")
	r.ask("POST /api/action", `{"id":"1","action":"acknowledge"}`).want(200, `"status":"acknowledged"`)

	run := decoded[attention.DryRun](r.ask("POST /api/dry-run", `{"kind":"TASK_COMPLETED","authority":"host","candidate":{"suppressedReasons":["TASK_COMPLETED"]}}`))
	if run.Current.Action != attention.ToInbox || run.Candidate.Action != attention.Ignore || r.Supervisor.Settings().SuppressedReasons[0] != "TASK_ABORTED" {
		t.Errorf("the dry run gave %+v and left %v in force", run, r.Supervisor.Settings().SuppressedReasons)
	}
	r.ask("POST /api/dry-run", `{"kind":"TASK_FAILD","authority":"host"}`).want(400, "TASK_FAILED")

	r.ask("POST /api/outcome", `{"itemId":"1","source":"real","trialId":"a"}`).want(200, `"feedback":"useful"`)
	r.ask("POST /api/outcome", `{"itemId":"1","source":"real","trialId":"b"}`).want(200)
	r.ask("GET /api/outcomes?since=2020-01-01&limit=5", "").want(200, `"total":2`)
	r.ask("GET /api/outcomes?limit=0", "").want(400)
	r.ask("DELETE /api/outcomes", "").want(400, "trial")
	r.ask("DELETE /api/outcomes?before=2999-01-01&trial=a", "").want(400, "trialId")
	r.ask("DELETE /api/outcomes?before=soon", "").want(400)
	r.ask("DELETE /api/outcomes?trialId=a", "").want(200, `{"deleted":1}`)
	r.ask("GET /api/outcomes", "").want(200, `"total":1`, `"trialId":"b"`)
}

// listen opens a socket, and gives a function that reads its next message.
func (r *rig) listen(path string) (*websocket.Conn, func() string) {
	ctx, cancel := context.WithTimeout(r.t.Context(), 30*time.Second)
	r.t.Cleanup(cancel)
	//nolint:bodyclose // the library closes the handshake's body
	socket, _, err := websocket.Dial(ctx, r.origin+path, &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + r.keys.token}}})
	check(r.t, err)
	r.t.Cleanup(func() { _ = socket.CloseNow() })
	return socket, func() string {
		_, message, err := socket.Read(ctx)
		check(r.t, err)
		return string(message)
	}
}

func TestUpdatesFollowOtherProcesses(t *testing.T) {
	r := newRig(t, "{}")
	_, next := r.listen("/api/updates")
	if first := next(); !strings.Contains(first, `"stopped":false`) {
		t.Fatal(first)
	}
	check(t, r.Guard.Stop(t.Context()))
	if second := next(); !strings.Contains(second, `"stopped":true`) {
		t.Fatal(second)
	}
}

func TestScreenIsRelayedUntilThePageGoes(t *testing.T) {
	r := newRig(t, "{}")
	r.ask("GET /api/servers/none/screen", "").want(404)
	ended := make(chan struct{})
	server, err := control.Register(r.home, agent.Identity{Project: "project"}, func(ctx context.Context, send func(control.View) error) error {
		defer close(ended)
		err := errors.Join(send(control.View{Desktop: &control.Desktop{Name: ":7"}}), send(control.View{Frame: []byte("one")}), send(control.View{Frame: []byte("two")}))
		<-ctx.Done()
		return err
	})
	check(t, err)
	defer server.Close()

	socket, next := r.listen("/api/servers/" + decoded[state](r.ask("GET /api/state", "")).Servers[0].ID + "/screen")
	got := next() + next()
	check(t, socket.Write(t.Context(), websocket.MessageText, []byte("next")))
	if got += next(); got != `{"desktop":{"name":":7"}}`+"\nonetwo" {
		t.Errorf("the page got %q", got)
	}
	check(t, socket.CloseNow())
	select {
	case <-ended:
	case <-time.After(30 * time.Second):
		t.Error("the server still films")
	}
}
