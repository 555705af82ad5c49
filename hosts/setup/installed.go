package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Installed lists the hosts whose command is on PATH, or that have left their settings.
func Installed() (names []string) {
	userHome, _ := os.UserHomeDir()
	configDir, _ := os.UserConfigDir()
	in := filepath.Join
	for _, host := range []struct {
		name, command string
		traces        []string
	}{
		{"dsh", "dsh", []string{os.Getenv("DSH_HOME"), in(userHome, ".dsh")}},
		{"claude-code", "claude", []string{os.Getenv("CLAUDE_CONFIG_DIR"), in(userHome, ".claude"), in(userHome, ".claude.json")}},
		{"claude-desktop", "claude-desktop", []string{in(claudeDesktopData(configDir), "Claude")}},
		{"codex", "codex", []string{os.Getenv("CODEX_HOME"), in(userHome, ".codex")}},
		{"cursor", "cursor", []string{in(userHome, ".cursor")}},
		{"vscode", "code", []string{in(configDir, "Code", "User")}},
	} {
		if _, err := exec.LookPath(host.command); err == nil || slices.ContainsFunc(host.traces, exists) {
			names = append(names, host.name)
		}
	}
	return names
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
