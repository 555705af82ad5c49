//go:build linux && hosts

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// realHost says how to run an agent host without a person or a network.
type realHost struct {
	name    string
	dialect dialect
	// argv starts a task, with the model at url.
	argv func(url string) []string
	// shell is its shell tool, and command that tool's argument.
	shell, command string
}

func TestClaudeCode(t *testing.T) {
	driveHost(t, realHost{name: "claude-code", dialect: anthropicMessages, shell: "Bash", command: "command", argv: func(url string) []string {
		return []string{
			"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=scripted", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"claude", "--print", "follow the script", "--permission-mode", "default", "--allowedTools", "Bash", "mcp__deskhand",
		}
	}})
}

func TestCodex(t *testing.T) {
	driveHost(t, realHost{name: "codex", dialect: openAIResponses, shell: "exec_command", command: "cmd", argv: func(url string) []string {
		return []string{
			// A person trusts hooks in /hooks. These are the ones that the test has just set up.
			"codex", "exec", "--dangerously-bypass-hook-trust", "--skip-git-repo-check", "--model", "scripted",
			"-c", "model_provider=scripted", "-c", fmt.Sprintf(`model_providers.scripted={name="scripted",base_url=%q}`, url),
			"-c", "approval_policy=never", "-c", "analytics.enabled=false", "-c", "features.plugins=false",
			"-c", "mcp_servers.deskhand.default_tools_approval_mode=approve", "-c", "mcp_servers.deskhand.required=true",
			"follow the script",
		}
	}})
}

// driveHost sets a host up as a user does, and plays a model that meets python-only mode and sees it lifted.
func driveHost(t *testing.T, host realHost) {
	desk.Track(t)
	bin := must(filepath.Abs("../../.cache/hosts/node_modules/.bin"))
	if _, err := os.Stat(bin); err != nil {
		t.Fatalf("%v; run scripts/install-hosts.sh", err)
	}
	m, desktop := startHostModel(t, host.dialect), desk.Start(t, desk.Options{})
	// The host gets none of the developer's keys or settings, and what it sends elsewhere ends at the model's 404.
	desktop.Env = slices.DeleteFunc(desktop.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains([]string{"HOME", "LANG", "DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "XDG_RUNTIME_DIR"}, name)
	})
	desktop.Env = append(desktop.Env, "PATH="+bin+":"+os.Getenv("PATH"), "HTTP_PROXY="+m.url, "HTTPS_PROXY="+m.url, "NO_PROXY=127.0.0.1")
	home := filepath.Join(desktop.Home, "deskhand")
	owner := &agent{t: t, home: home, env: slices.Concat(desktop.Env, []string{"DESKHAND_HOME=" + home})}
	owner.owner("setup", host.name)
	check(t, os.MkdirAll(home, 0o700))
	pressed := filepath.Join(t.TempDir(), "pressed")
	owner.configure(instant + "pythonOnly: {enabled: true}\n")

	process := desktop.Run(t, slices.Concat([]string{"env", "-C", t.TempDir()}, host.argv(m.url))...)
	check(t, process.Stdin.Close())
	m.listen().has("Python-only mode is on")
	m.use("app_launch", `{"name":"galculator"}`, true).has("Python-only mode is on")
	if windows := desktop.Output(t, "xwininfo", "-root", "-tree"); !strings.Contains(windows, "galculator") {
		t.Error("the server did not get its owner's desktop")
	}
	m.use("computer_batch", `{"steps":[{"action":"click","label":"6"},{"action":"click","label":"+"},{"action":"click","label":"7"},{"action":"click","label":"="}]}`, true).has(`value=\"13\"`)
	m.use("screen_observe", `{"mode":"native"}`, true).has("image/jpeg", "/9j/")

	// Its output is not in its text, so only a run can show it.
	sum := fmt.Sprintf(`{%q:"printf 'ran-%%s' 42"}`, host.command)
	m.use(host.shell, sum, false).has("tool_denied: Bash").lacks("ran-42")
	owner.configure(instant + dangerousApp(pressed))
	m.use(host.shell, sum, false).has("ran-42", "lifted: the owner switched it off")
	m.use(host.shell, fmt.Sprintf(`{%q:"echo {} > %s/config.yaml"}`, host.command, home), false).has("tool_denied", "own files")

	// A host with nobody at it must neither answer for the owner nor use up the question.
	m.use("app_launch", `{"name":"ask"}`, true).has("Delete")
	owner.approve(m.use("computer_click", `{"label":"Delete"}`, true).has("approval_required").approval())
	m.use("computer_click", `{"label":"Delete"}`, true).has("clicked")
	fileHolds(t, pressed, "pressed")

	m.answers <- m.say("all done")
	desk.Eventually(t, host.name+" exiting", process.Exited)
	reply{t: t, call: host.name, Text: process.Output()}.has("all done")
	desk.Eventually(t, "the completion", func() bool { return strings.Contains(owner.owner("inbox", "--json"), "TASK_COMPLETED") })
}
