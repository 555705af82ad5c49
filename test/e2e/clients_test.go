//go:build linux && full

package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/test/desk"

	"github.com/mark3labs/mcp-go/mcp"
)

// The official clients check every message against the protocol's schemas, so that one of
// them takes an answer is a test in itself.

// node runs a script with the official clients at hand, and decodes what it prints.
func node[Output any](a *agent, args ...string) (output Output) {
	a.t.Helper()
	modules := must(filepath.Abs("../../.cache/clients/node_modules"))
	if _, err := os.Stat(modules); err != nil {
		a.t.Fatalf("%v; run scripts/install-clients.sh", err)
	}
	command := exec.CommandContext(a.t.Context(), "../../.cache/node/bin/node", args...)
	var stderr bytes.Buffer
	command.Env, command.Stderr = append(slices.Clip(a.env), "NODE_PATH="+modules), &stderr
	// The Inspector also exits with an error when a tool refuses.
	stdout, ended := command.Output()
	if err := json.Unmarshal(stdout, &output); err != nil {
		a.t.Fatalf("node %q: %v, %v\n%.2000s\n%s", args, ended, err, stdout, &stderr)
	}
	return output
}

// result is a tool's result as a client hands it on.
type result struct {
	IsError bool
	Content []struct{ Text, Data, MimeType string }
}

func (r result) reply(t *testing.T, call string, refused bool) reply {
	t.Helper()
	got := reply{t: t, call: call}
	for _, content := range r.Content {
		if got.Text += content.Text; content.MimeType == "image/jpeg" {
			got.JPEG = must(base64.StdEncoding.DecodeString(content.Data))
		}
	}
	if r.IsError != refused {
		t.Fatalf("%s: isError is %v: %s", call, r.IsError, got.Text)
	}
	return got
}

func (a *agent) listsEveryTool(tools []mcp.Tool) {
	a.t.Helper()
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	if want := a.toolNames(); !slices.Equal(names, want) {
		a.t.Errorf("the client lists %v, want %v", names, want)
	}
}

func (r reply) showsTheProbe() {
	r.t.Helper()
	if got := r.has(`button "Count"`).image().Bounds().Size(); got != r.size() {
		r.t.Errorf("the image is %v, and the text says %v", got, r.size())
	}
}

func TestOfficialTypeScriptClients(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{"sdk", "2025-11-25"}, {"client", "2025-03-26"}, {"client", "2025-06-18"}, {"client", "2025-11-25"}, {"client", "2026-07-28"},
	} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			p := a.probe("probe")
			seen := node[struct {
				Protocol, Instructions               string
				Questions, Errors                    []string
				List                                 struct{ Tools []mcp.Tool }
				Observed, Counted, Allowed, Declined result
			}](a, "testdata/client.cjs", c[0], c[1], binary)

			if seen.Protocol != c[1] || len(seen.Errors) > 0 || !strings.Contains(seen.Instructions, "screen_observe") {
				t.Errorf("protocol %q, errors %q, instructions %q", seen.Protocol, seen.Errors, seen.Instructions)
			}
			a.listsEveryTool(seen.List.Tools)
			seen.Observed.reply(t, "observing", false).showsTheProbe()
			seen.Counted.reply(t, "Count", false).has(`"count 1"`)
			seen.Allowed.reply(t, "Delete, allowed", false).has("clicked")
			seen.Declined.reply(t, "Delete, declined", true).has("approval_denied: ")
			if len(seen.Questions) != 2 || !strings.Contains(seen.Questions[0], `button "Delete"`) {
				t.Errorf("the user was asked %q", seen.Questions)
			}
			p.said("clicked Count", 1)
			p.said("clicked Delete", 1)
		})
	}
}

// Each run of the Inspector's CLI is a new server, and it shows no forms. So the action that
// is held is one that needs no snapshot, and its question ends with the server that asked it.
func TestInspectorCLI(t *testing.T) {
	t.Parallel()
	for _, era := range []string{"legacy", "modern"} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{Settings: instant + "  allowedApps: [probe]\n"})
			a.probe("probe")
			a.do("clipboard", `{"action":"write","text":"kept back"}`)
			inspector := []string{"../../.cache/clients/node_modules/.bin/mcp-inspector", "--cli", binary, "serve", "--protocol-era", era}
			for _, variable := range a.env {
				if name, _, _ := strings.Cut(variable, "="); slices.Contains([]string{"DESKHAND_HOME", "DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"}, name) {
					inspector = append(inspector, "-e", variable)
				}
			}
			call := func(refused bool, tool string, arguments ...string) reply {
				t.Helper()
				return node[result](a, slices.Concat(inspector, []string{"--method", "tools/call", "--tool-name", tool, "--tool-arg"}, arguments)...).reply(t, tool, refused)
			}

			a.listsEveryTool(node[struct{ Tools []mcp.Tool }](a, slices.Concat(inspector, []string{"--method", "tools/list"})...).Tools)
			call(false, "screen_observe", "window=probe", "mode=native").showsTheProbe()
			id := call(true, "clipboard", "action=read").has("approval_required: ").lacks("kept back").approval()
			desk.Eventually(t, "the question to be withdrawn", func() bool { return !strings.Contains(a.owner("approve"), id) })
			a.configure(instant)
			call(false, "clipboard", "action=read").has("kept back")
		})
	}
}
