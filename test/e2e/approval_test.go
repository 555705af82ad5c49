//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/test/desk"
)

// inTerminal runs one of the owner's commands in a terminal, and types keys at it.
func (a *agent) inTerminal(arguments, keys string, succeeds bool) reply {
	a.t.Helper()
	command := exec.Command("script", "-qec", binary+" "+arguments, "/dev/null")
	command.Stdin = strings.NewReader(keys)
	return a.ownerSays(command, succeeds)
}

// ownerReads runs one of the owner's commands that must succeed.
func (a *agent) ownerReads(args ...string) reply {
	a.t.Helper()
	return a.ownerSays(a.command(args...), true)
}

// stateLacks fails if any file of the server's home holds one of the texts.
func (a *agent) stateLacks(texts ...string) {
	a.t.Helper()
	a.stateLacksOutside("", texts...)
}

// stateLacksOutside is stateLacks for all but one folder, such as the traces, which hold what was typed.
func (a *agent) stateLacksOutside(folder string, texts ...string) {
	a.t.Helper()
	check(a.t, filepath.WalkDir(a.home, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(path) == folder {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(path)
		for _, text := range texts {
			if strings.Contains(string(content), text) {
				a.t.Errorf("%s holds %q", path, text)
			}
		}
		return nil
	}))
}

// post calls one of the console's routes, and gives the status.
func (c runningConsole) post(t *testing.T, path, body string) int {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, c.origin+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	check(t, response.Body.Close())
	return response.StatusCode
}

func TestAnApprovalBelongsToOneAgent(t *testing.T) {
	t.Parallel()
	first := start(t, options{Settings: instant + "  deniedApps: [thunderbird]\n"})
	second := start(t, options{Desk: first.desktop, Home: first.home})
	first.do("clipboard", `{"action":"write","text":"for the first"}`)
	id := first.refused("approval_required", "clipboard", `{}`).approval()
	second.do("guard_status", `{}`).has(id + " (another session's)")
	first.approve(id)
	second.refused("approval_required", "clipboard", `{}`).lacks(id)
	first.ownerSays(first.command("call", "clipboard"), false).has("approval_required").lacks(id)
	first.do("clipboard", `{}`).has("for the first")
}

func TestLoneCallsShareASession(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	call := func(succeeds bool) reply {
		return a.ownerSays(a.command("call", "screen_observe", `{"window":"probe"}`, "computer_click", `{"label":"Delete"}`), succeeds)
	}
	a.approve(call(false).approval())
	a.owner("approve", "--deny", a.refused("approval_required", "computer_click", `{"label":"Delete"}`).approval())
	call(true)
	p.said("clicked Delete", 1)

	a.inTerminal("approve --yes --scope session "+call(false).approval(), "", true)
	call(true)
	call(true)
	p.said("clicked Delete", 3)
	a.refused("approval_denied", "computer_click", `{"label":"Delete"}`)
}

// sessionUser accepts a host's form for the whole session, if the form offers that.
type sessionUser struct{ forms chan string }

func (u sessionUser) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	u.forms <- string(must(json.Marshal(request.Params)))
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{
		Action: mcp.ElicitationResponseActionAccept, Content: json.RawMessage(`{"allow":true,"scope":"session"}`),
	}}, nil
}

func TestGrantsByEachRoute(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p, c := a.probe("probe"), startConsole(t, a.env)
	clicks := 0
	// granted shows that the agent deletes unasked, and gives the grant's id.
	granted := func(a *agent) string {
		for range 2 {
			a.do("computer_click", `{"label":"Delete"}`)
		}
		clicks += 2
		p.said("clicked Delete", clicks)
		var grants []struct{ ID string }
		check(t, json.Unmarshal([]byte(a.owner("grants", "--json")), &grants))
		a.do("guard_status", `{}`).has("grants until this session ends: 1", grants[0].ID+` destroy in "probe"`)
		return grants[0].ID
	}
	hold := func() string {
		return a.refused("approval_required", "computer_click", `{"label":"Delete"}`).approval()
	}

	a.inTerminal("approve --yes --scope always "+hold(), "", false).has("once or session")
	a.ownerSays(a.command("approve", "--yes", "--scope", "session", hold()), false).has("from a terminal")
	a.inTerminal("approve --yes --scope session "+hold(), "", true).has("until the session ends", "deskhand revoke")
	a.ownerReads("revoke", granted(a)).has("Revoked")

	a.inTerminal("approve "+hold(), "s\n", true).has("[y/s/n]", `destroy in "probe"`)
	if status := c.post(t, "/api/grants/"+granted(a)+"/revoke", ""); status != http.StatusOK {
		t.Errorf("revoking gave %d", status)
	}

	c.post(t, "/api/approvals/"+hold(), `{"allow":true,"scope":"session"}`)
	id := granted(a)
	p.tell("relabel|Count|Pay now")
	a.observeWhen("probe", "Pay now")
	payment := a.refused("approval_required", "computer_click", `{"label":"Pay now"}`).approval()
	if status := c.post(t, "/api/approvals/"+payment, `{"allow":true,"scope":"session"}`); status != http.StatusBadRequest {
		t.Errorf("granting a payment gave %d", status)
	}
	a.inTerminal("approve --scope session "+payment, "y\n", false).has("only once")
	a.inTerminal("approve "+payment, "s\n", false).has("[y/n]", "still waits")
	a.ownerReads("revoke", "--all").has(id)
	hold()

	user := sessionUser{forms: make(chan string, 10)}
	hosted := start(t, options{Desk: a.desktop, Home: a.home, Client: []client.ClientOption{client.WithElicitationHandler(user)}})
	hosted.observeWhen("probe", "Delete")
	granted(hosted)
	reply{t: t, call: "the form", Text: <-user.forms}.has("Kind: destroy", `"enum":["once","session"]`)
	if len(user.forms) > 0 {
		t.Errorf("asked again: %s", <-user.forms)
	}
	a.ownerReads("log").has("granted: destroy", "revoked: destroy", "by host")
}

func TestWhatASessionLeavesIsWithdrawn(t *testing.T) {
	t.Parallel()
	desktop := desk.Start(t, desk.Options{})
	p := runProbe(t, desktop, "probe")
	for _, end := range []func(*agent){(*agent).hangUp, func(a *agent) {
		check(t, a.server.Process.Signal(syscall.SIGKILL))
		<-a.exited
	}} {
		a := start(t, options{Desk: desktop, Settings: instant + "  deniedApps: [thunderbird]\nattention: {desktopNotifications: false}\n"})
		a.observeWhen("probe", "Delete")
		a.inTerminal("approve --yes --scope session "+a.refused("approval_required", "computer_click", `{"label":"Delete"}`).approval(), "", true)
		waiting := a.refused("approval_required", "clipboard", `{}`).approval()
		desk.Eventually(t, "the inbox item", func() bool { return strings.Contains(a.owner("inbox", "--json"), "HUMAN_APPROVAL_REQUIRED") })

		end(a)
		a.ownerReads("grants").has("No grant")
		a.ownerReads("inbox", "--json").lacks("HUMAN_APPROVAL_REQUIRED")
		a.ownerReads("approve").has("Nothing is waiting")
		a.inTerminal("approve --yes "+waiting, "", false).has("not pending")
		a.ownerReads("log").has("withdrawn: read clipboard", `withdrawn: click on button "Delete"`)
	}
	p.never("clicked Delete")
}
