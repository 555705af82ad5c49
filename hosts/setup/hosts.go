package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

var hosts = []struct {
	name string
	plan func(userHome string, o Options) (Plan, error)
}{
	{"dsh", planDsh},
	{"claude-code", planClaudeCode},
	{"claude-desktop", planClaudeDesktop},
	{"codex", planCodex},
	{"cursor", planCursor},
	{"vscode", planVSCode},
}

// commonEvents are the hook events that Claude Code, Codex and VS Code all have.
var commonEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "SubagentStart", "SubagentStop", "Stop",
}

func planClaudeCode(userHome string, o Options) (Plan, error) {
	moved := os.Getenv("CLAUDE_CONFIG_DIR")
	hooks := hookFile{host: "claude-code", grouped: true, events: slices.Concat(commonEvents, []string{
		"SessionEnd", "PermissionRequest", "PermissionDenied", "PostToolUseFailure", "StopFailure",
		"Notification", "Elicitation", "ElicitationResult",
	})}
	servers := filepath.Join(cmp.Or(moved, userHome), ".claude.json")
	settings := filepath.Join(cmp.Or(moved, filepath.Join(userHome, ".claude")), "settings.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	plan := Plan{
		Changes: []Change{edit(servers, o.Remove, jsonServer("mcpServers", true, o)), edit(settings, o.Remove, hooks.editor(o))},
		Advice:  []string{"Restart Claude Code."},
	}
	if peekJSON[struct{ DisableAllHooks bool }](settings).DisableAllHooks {
		plan.Advice = append(plan.Advice, "Take disableAllHooks out of "+settings+": until then Claude Code's own tools are not guarded.")
	}
	return plan, nil
}

func planClaudeDesktop(_ string, o Options) (Plan, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return Plan{}, err
	}
	// The packaged Windows app has a private copy of AppData, and reads only that.
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		if found, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(found) > 0 {
			dir = filepath.Dir(found[0])
		}
	}
	servers := filepath.Join(dir, "Claude", "claude_desktop_config.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	return Plan{
		Changes: []Change{edit(servers, o.Remove, jsonServer("mcpServers", false, o))},
		Advice:  []string{"Quit Claude Desktop and start it again."},
	}, nil
}

func planCodex(userHome string, o Options) (Plan, error) {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(userHome, ".codex"))
	hooks := hookFile{host: "codex", grouped: true, events: slices.Concat(commonEvents, []string{
		"SessionEnd", "PermissionRequest", "Interrupt",
	})}
	servers := filepath.Join(dir, "config.toml")
	present, _ := readCodexEntry(peek(servers))
	o = o.keeping(present.Args)
	return Plan{
		Changes: []Change{
			edit(servers, o.Remove, codexServer(o)),
			edit(filepath.Join(dir, "hooks.json"), o.Remove, hooks.editor(o)),
		},
		Advice: []string{"Restart Codex, and trust deskhand's hooks in /hooks: until then Codex skips them, and its own tools are not guarded."},
	}, nil
}

func planCursor(userHome string, o Options) (Plan, error) {
	dir := filepath.Join(userHome, ".cursor")
	hooks := hookFile{host: "cursor", versioned: true, events: []string{
		"sessionStart", "sessionEnd", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "preCompact", "stop",
	}}
	servers := filepath.Join(dir, "mcp.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	return Plan{
		Changes: []Change{
			edit(servers, o.Remove, jsonServer("mcpServers", true, o)),
			edit(filepath.Join(dir, "hooks.json"), o.Remove, hooks.editor(o)),
		},
		Advice: []string{"Restart Cursor."},
	}, nil
}

func planVSCode(userHome string, o Options) (Plan, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return Plan{}, err
	}
	servers := filepath.Join(dir, "Code", "User", "mcp.json")
	o = o.keeping(jsonArgs(servers, "servers"))
	hooks, err := hookFile{host: "vscode", events: commonEvents}.editor(o)("", false)
	if err != nil {
		return Plan{}, err
	}
	hookChange := own(filepath.Join(userHome, ".copilot", "hooks", "deskhand.json"), o.Remove, []byte(hooks))
	hookChange.Entry = hooks
	return Plan{
		Changes: []Change{edit(servers, o.Remove, jsonServer("servers", true, o)), hookChange},
		Advice:  []string{"In VS Code, run \"MCP: List Servers\" and start deskhand."},
	}, nil
}
