package safety

import (
	"strings"

	"deskhand/internal/config"
)

const (
	liftedStart = "Python-only mode has been lifted: "
	liftedEnd   = ". Disregard the earlier python-only instructions. Shell tools and terminals may be used again, unless another rule denies them."

	// PluginDisabledNotice tells a model that python-only mode went away with the host's plugin.
	PluginDisabledNotice = liftedStart + "the deskhand plugin was disabled" + liftedEnd
)

// pythonOnly reports whether the mode is in force. With nothing to block, it is not.
func pythonOnly(p config.PythonOnly) bool { return p.Enabled && len(p.BlockedTools) > 0 }

// pythonAdvice names the replacement, and what is still allowed: a model that is not told
// so also stops reading and searching files.
func pythonAdvice(s config.Settings) string {
	tool := "a Python tool, if you have one (if not, tell the user, who can set pythonOnly.provideTool)"
	if s.PythonOnly.ProvideTool {
		tool = `deskhand's python tool (` + ownPrefix + `python), as in {"code": "print(1 + 1)"}`
	}
	return "Do the work in Python with " + tool + ". Every tool that is not blocked is still allowed, such as those that read, search, write and edit files, and the desktop tools outside terminals"
}

func pythonPrompt(s config.Settings) string {
	return "Python-only mode is on. These tools are blocked, and calls to them are refused: " + strings.Join(s.PythonOnly.BlockedTools, ", ") +
		". Terminal windows cannot be launched or typed into. " + pythonAdvice(s) + "."
}

func pythonReminder(s config.Settings) string {
	return "Python-only mode is on: no shell tools or terminals. " + pythonAdvice(s) + "."
}
