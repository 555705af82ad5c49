package control

import (
	"testing"

	"deskhand/internal/agent"
)

func TestAHookLeadsOnlyToItsOwnDesktop(t *testing.T) {
	var running []Registration
	for id, who := range map[string]agent.Identity{
		"shop": agent.In("claude-code", "/a/shop"), "codex": agent.In("codex", "/a/shop"), "other": agent.In("some-editor", "/b/shop"),
		"twin1": agent.In("codex", "/blog"), "twin2": agent.In("codex", "/blog"), "dsh": agent.In("dsh", "/"),
	} {
		running = append(running, Registration{Info: Info{ID: id, Agent: who}})
	}
	for who, want := range map[agent.Identity]string{
		agent.In("claude-code", "/a/shop"): "shop",
		agent.In("codex", "/a/shop"):       "codex",
		agent.In("claude-code", "/b/shop"): "other",
		agent.In("cursor", "/a/shop"):      "",
		agent.In("codex", "/blog"):         "",
		agent.In("claude-code", ""):        "",
		agent.In("dsh", "/a/shop"):         "dsh",
		{Server: "ended"}:                  "ended",
	} {
		if got := ServerOf(who, running); got != want {
			t.Errorf("%+v leads to %q, want %q", who, got, want)
		}
	}
}
