package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

var hosts = []struct {
	name, command string
	// folder finds the host's own settings.
	folder func(userHome string) (string, error)
	plan   func(userHome, folder string, o Options) (Plan, error)
}{
	{"dsh", "dsh", findDshHome, planDsh},
	{"claude-code", "claude", inHome(".claude", "CLAUDE_CONFIG_DIR"), planClaudeCode},
	{"claude-desktop", "claude-desktop", claudeDesktopFolder, planClaudeDesktop},
	{"codex", "codex", inHome(".codex", "CODEX_HOME"), planCodex},
	{"cursor", "cursor", inHome(".cursor", ""), planCursor},
	{"vscode", "code", vsCodeFolder, planVSCode},
}

// Installed lists the hosts whose command is on PATH, or that have left their settings.
func Installed() (names []string) {
	userHome, _ := os.UserHomeDir()
	for _, host := range hosts {
		folder, _ := host.folder(userHome)
		_, noFolder := os.Stat(folder)
		if _, noCommand := exec.LookPath(host.command); noFolder == nil || noCommand == nil {
			names = append(names, host.name)
		}
	}
	return names
}

// inHome finds a folder in the user's home, unless an environment variable moves it.
func inHome(name, variable string) func(string) (string, error) {
	return func(userHome string) (string, error) {
		return cmp.Or(os.Getenv(variable), filepath.Join(userHome, name)), nil
	}
}

// commonEvents are the hook events that Claude Code, Codex and VS Code all have.
var commonEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "SubagentStart", "SubagentStop", "Stop",
}

func planClaudeCode(userHome, dir string, o Options) (Plan, error) {
	hooks := hookFile{host: "claude-code", shell: anyWindowsShell, grouped: true, events: slices.Concat(commonEvents, []string{
		"SessionEnd", "PermissionRequest", "PermissionDenied", "PostToolUseFailure", "StopFailure",
		"Notification", "Elicitation", "ElicitationResult",
	})}
	servers := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), userHome), ".claude.json")
	settings := filepath.Join(dir, "settings.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	plan := Plan{
		Changes: append(editServers(servers, "mcpServers", true, o), editJSONFile(settings, o, hooks.editor)...),
		Advice:  []string{"Restart Claude Code."},
	}
	plan.Changes = append(plan.Changes, skill(dir, o))
	if peekJSON[struct{ DisableAllHooks bool }](settings).DisableAllHooks {
		plan.Advice = append(plan.Advice, "Take disableAllHooks out of "+settings+": until then Claude Code's own tools are not guarded.")
	}
	return plan, nil
}

func planClaudeDesktop(_, dir string, o Options) (Plan, error) {
	servers := filepath.Join(dir, "claude_desktop_config.json")
	o = o.keeping(jsonArgs(servers, "mcpServers"))
	return Plan{
		Changes: editServers(servers, "mcpServers", false, o),
		Advice:  []string{"Quit Claude Desktop and start it again."},
	}, nil
}

// claudeDesktopFolder allows for the packaged Windows app, which has a private copy of AppData and reads only that.
func claudeDesktopFolder(string) (string, error) {
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		if found, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*", "LocalCache", "Roaming", "Claude")); len(found) > 0 {
			return found[0], nil
		}
	}
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "Claude"), err
}

func planCodex(userHome, dir string, o Options) (Plan, error) {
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

func planCursor(_, dir string, o Options) (Plan, error) {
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

func vsCodeFolder(string) (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "Code", "User"), err
}

func planVSCode(userHome, dir string, o Options) (Plan, error) {
	servers := filepath.Join(dir, "mcp.json")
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
	settings := filepath.Join(dir, "settings.json")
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
