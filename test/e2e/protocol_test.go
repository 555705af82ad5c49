//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/test/desk"
)

func (a *agent) toolNames() (names []string) {
	a.t.Helper()
	list, err := a.client.ListTools(a.t.Context(), mcp.ListToolsRequest{})
	check(a.t, err)
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func TestToolsAreListedWithNoDesktop(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true, Env: []string{"PATH=" + t.TempDir()}, Settings: instant + "pythonOnly: {provideTool: true}\n"})
	list := must(a.client.ListTools(t.Context(), mcp.ListToolsRequest{}))
	if size := len(must(json.Marshal(list))); len(list.Tools) < 30 || size > 20_000 {
		t.Errorf("%d tools in %d bytes", len(list.Tools), size)
	}
	a.refused("unavailable", "screen_observe", `{}`).has("xvfb", "apt")
}

func TestArgumentsAreChecked(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true, Env: []string{"PATH=" + t.TempDir()}})
	for _, c := range [][3]string{
		{"computer_click", `{}`, "no target"},
		{"computer_click", `{"x":5}`, "both"},
		{"computer_click", `{"element":"seven"}`, "element must be a number"},
		{"computer_click", `{"element":1.5}`, "whole number"},
		{"computer_click", `{"lable":"OK"}`, `nearest is "label"`},
		{"computer_click", `{"label":"OK","modifiers":["q"]}`, "not a modifier"},
		{"computer_type", `{}`, "text is required"},
		{"computer_type", `{"text":"a\u0000"}`, "U+0000"},
		{"computer_type", `{"text":"` + strings.Repeat("a", 100_001) + `"}`, "at most 100000"},
		{"clipboard", `{"action":"write","text":"` + strings.Repeat("a", 1_000_001) + `"}`, "at most 1000000"},
		{"computer_key", `{"key":"ctrl+escpe"}`, `"escape"`},
		{"computer_scroll", `{"direction":"sideways"}`, "up, down"},
		{"computer_drag", `{"from_x":1,"from_y":1}`, "both ends"},
		{"screen_observe", `{"mode":"xray"}`, "ax, native, vision"},
		{"app_launch", `{}`, "name"},
	} {
		a.refused("invalid_argument", c[0], "%s", c[1]).has(c[2])
	}
}

func TestAnOversizeMessageDoesNotEndTheServer(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	server := exec.Command(binary, "serve")
	server.Env = []string{"DESKHAND_HOME=" + t.TempDir()}
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping","params":{"x":"` + strings.Repeat("a", 17<<20) + `"}}` + "\nnot json\n" +
		`{"jsonrpc":"2.0","id":2,"method":"ping"}` + "\n")
	lines := strings.Split(strings.TrimSpace(string(must(server.Output()))), "\n")
	if len(lines) != 3 || !strings.Contains(lines[0], "Parse error") || !strings.Contains(lines[2], `"id":2,"result"`) {
		t.Errorf("got %.500q", lines)
	}
}

func TestADeniedToolIsHiddenAndRefused(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true, Client: []client.ClientOption{client.WithLegacyProtocolOnly()}}) //nolint:staticcheck // most hosts still speak the 2025 protocol
	var told atomic.Bool
	a.client.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == mcp.MethodNotificationToolsListChanged {
			told.Store(true)
		}
	})
	if names := a.toolNames(); !slices.Contains(names, "computer_wait") || slices.Contains(names, "python") {
		t.Fatalf("listed: %v", names)
	}
	a.refused("tool_denied", "python", `{"code":"1"}`)

	a.configure("toolGuard:\n  denyTools: [computer_w*]\n")
	desk.Eventually(t, "list_changed", told.Load)
	if slices.Contains(a.toolNames(), "computer_wait") {
		t.Error("the tool is still listed")
	}
	a.refused("tool_denied", "computer_wait", `{"ms":1}`)
	a.refused("tool_denied", "computer_batch", `{"steps":[{"action":"wait","ms":1}]}`)

	a.configure("toolGuard:\n  denyTool: []\n")
	desk.Eventually(t, "the error on stderr", func() bool { return strings.Contains(a.stderr.String(), "line 2") })
	a.refused("tool_denied", "computer_wait", `{"ms":1}`)
	a.do("guard_status", `{}`).has("line 2")
	if report, _ := a.command("doctor").Output(); !strings.Contains(string(report), "line 2") {
		t.Errorf("doctor says:\n%s", report)
	}
}

// user answers a host's form.
type user func(question string) mcp.ElicitationResponse

func (u user) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return &mcp.ElicitationResult{ElicitationResponse: u(request.Params.Message)}, nil
}

func TestApprovalThroughTheHost(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			var a *agent
			answers := make(chan mcp.ElicitationResponse, 1)
			ask := user(func(question string) mcp.ElicitationResponse {
				// The desktop is free while a person thinks.
				if r, err := a.send(t.Context(), "app_list", `{}`); err != nil || r.Refused || !strings.Contains(question, "probe") {
					t.Errorf("asked %q; app_list gave %q, %v", question, r.Text, err)
				}
				return <-answers
			})
			a = start(t, options{Client: []client.ClientOption{client.WithProtocolVersion(version), client.WithElicitationHandler(ask)}})
			p := a.probe("probe")

			answers <- mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionAccept, Content: struct {
				Allow bool `json:"allow"`
			}{true}}
			a.do("computer_batch", `{"steps":[{"action":"click","label":"Count"},{"action":"click","label":"Delete"}]}`)
			p.said("clicked Delete", 1)
			p.said("clicked Count", 1)

			answers <- mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionCancel}
			a.refused("approval_required", "computer_click", `{"label":"Delete"}`)
			answers <- mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionDecline}
			a.refused("approval_denied", "computer_click", `{"label":"Delete"}`)
			p.said("clicked Delete", 1)
		})
	}
}

func TestCallFromAShell(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	folder := t.TempDir()
	call := exec.Command(binary, "call", "--display", "virtual", "--size", "640x480", "--out", folder,
		"app_launch", `{"name":"galculator"}`, "computer_type", `{"text":"6*7="}`, "screen_observe", `{"window":"screen"}`, "computer_click", "app_list")
	call.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "DESKHAND_HOME=" + t.TempDir(), "DISPLAY=:63000"}
	output, err := call.Output()
	reply{t: t, Text: string(output)}.has(`value="42"`, "size=640x480", "image: "+folder, "invalid_argument: ").lacks("width=")
	if images := must(filepath.Glob(filepath.Join(folder, "*.jpg"))); err == nil || len(images) != 1 {
		t.Errorf("ended with %v and saved %v", err, images)
	}
}
