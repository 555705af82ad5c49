package attention

import (
	"slices"
	"strings"
)

// What a tool's name says about it, in dsh, Claude Code and Codex.

func isQuestionTool(tool string) bool {
	return slices.Contains([]string{"AskUserQuestion", "ask_user_question", "request_user_input"}, tool)
}

// isLongTool reports whether minutes of silence are normal for the tool.
func isLongTool(tool string) bool {
	return isPollingTool(tool) || containsAny(tool,
		"bash", "shell", "pwsh", "terminal", "exec", "python", "run_code", "build", "test", "web", "agent", "task", "workflow")
}

// isPollingTool reports whether giving the same answer again and again is the tool's job.
func isPollingTool(tool string) bool {
	return containsAny(tool, "wait", "sleep", "job_output", "taskoutput", "bashoutput", "terminal_read", "write_stdin")
}

// isDesktopTool reports whether a host's tool is one of deskhand's actions.
func isDesktopTool(tool string) bool {
	return containsAny(tool, "computer_", "app_launch", "window_manage")
}

func containsAny(tool string, words ...string) bool {
	tool = strings.ToLower(tool)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(tool, word) })
}
