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
	hooks := hookFile{host: "claude-code", shell: anyWindowsShell, grouped: true, events: slices.Concat(commonEvents, []string{
		"SessionEnd", "PermissionRequest", "PermissionDenied", "PostToolUseFailure", "StopFailure",
		"Notification", "Elicitation", "ElicitationResult",
	})}
	servers := filepath.Join(cmp.Or(moved, userHome), ".claude.json")
	settings := filepath.Join(cmp.Or(moved, filepath.Join(userHome, ".claude")), "settings.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	plan := Plan{
		Changes: append(editServers(servers, "mcpServers", true, o), editJSONFile(settings, o, hooks.editor)...),
		Advice:  []string{"Restart Claude Code."},
	}
	plan.Changes = append(plan.Changes, skill(filepath.Dir(settings), o))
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
	servers := filepath.Join(claudeDesktopData(dir), "Claude", "claude_desktop_config.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	return Plan{
		Changes: editServers(servers, "mcpServers", false, o),
		Advice:  []string{"Quit Claude Desktop and start it again."},
	}, nil
}

// claudeDesktopData allows for the packaged Windows app, which has a private copy of AppData and reads only that.
func claudeDesktopData(configDir string) string {
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		if found, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(found) > 0 {
			return filepath.Dir(found[0])
		}
	}
	return configDir
}

func planCodex(userHome string, o Options) (Plan, error) {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(userHome, ".codex"))
	hooks := hookFile{host: "codex", shell: powerShell, grouped: true, events: slices.Concat(commonEvents, []string{
		"SessionEnd", "PermissionRequest", "Interrupt",
	})}
	servers := filepath.Join(dir, "config.toml")
	present, _ := readCodexEntry(peek(servers))
	o = o.keeping(present.Args)
	return Plan{
		Changes: slices.Concat([]Change{edit(servers, o.Remove, codexServer(o))}, editJSONFile(filepath.Join(dir, "hooks.json"), o, hooks.editor),
			[]Change{skill(filepath.Join(userHome, ".agents"), o)}),
		Advice: []string{"Restart Codex, and trust deskhand's hooks in /hooks: until then Codex skips them, and its own tools are not guarded."},
	}, nil
}

func planCursor(userHome string, o Options) (Plan, error) {
	dir := filepath.Join(userHome, ".cursor")
	hooks := hookFile{host: "cursor", shell: anyWindowsShell, versioned: true, events: []string{
		"sessionStart", "sessionEnd", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "preCompact", "stop",
	}}
	servers := filepath.Join(dir, "mcp.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	return Plan{
		Changes: slices.Concat(editServers(servers, "mcpServers", true, o), editJSONFile(filepath.Join(dir, "hooks.json"), o, hooks.editor), []Change{skill(dir, o)}),
		Advice:  []string{"Restart Cursor."},
	}, nil
}

func planVSCode(userHome string, o Options) (Plan, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return Plan{}, err
	}
	servers := filepath.Join(dir, "Code", "User", "mcp.json")
	o = o.keeping(jsonArgs(servers, "servers"))
	hooks, err := hookFile{host: "vscode", shell: powerShell, events: commonEvents}.editor(o)("", false)
	if err != nil {
		return Plan{}, err
	}
	hookChange := own(filepath.Join(userHome, ".copilot", "hooks", "deskhand.json"), o.Remove, []byte(hooks))
	hookChange.Entry = hooks
	plan := Plan{
		Changes: append(editServers(servers, "servers", true, o), hookChange, skill(filepath.Join(userHome, ".copilot"), o)),
		Advice:  []string{"In VS Code, run \"MCP: List Servers\" and start deskhand."},
	}
	settings := filepath.Join(filepath.Dir(servers), "settings.json")
	chat := peekJSON[struct {
		UseHooks  *bool           `json:"chat.useHooks"`
		Locations map[string]bool `json:"chat.hookFilesLocations"`
	}](settings)
	if on, listed := chat.Locations["~/.copilot/hooks"]; listed && !on || chat.UseHooks != nil && !*chat.UseHooks {
		plan.Advice = append(plan.Advice, "In "+settings+", switch on chat.useHooks, and ~/.copilot/hooks in chat.hookFilesLocations: until then VS Code's own tools are not guarded.")
	}
	return plan, nil
}

func editServers(path, section string, typed bool, o Options) []Change {
	return editJSONFile(path, o, func(o Options) editor { return jsonServer(section, typed, o) })
}
