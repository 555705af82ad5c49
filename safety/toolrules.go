package safety

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// ownPrefix is what hosts put before our tools' names, once `deskhand setup` has registered us.
const ownPrefix = "mcp__deskhand__"

// OwnTools are the names of deskhand's tools. A hook has to know them without loading the
// tools themselves, to tell our "clipboard" from a host's "bash".
var OwnTools = []string{
	"screen_observe", "screen_zoom", "screen_read",
	"computer_click", "computer_double_click", "computer_right_click", "computer_type", "computer_key", "computer_scroll",
	"computer_drag", "computer_wait", "computer_move", "computer_menu", "computer_set", "computer_select", "computer_batch",
	"app_list", "app_launch", "window_manage", "clipboard", "ask_owner", "guard_status", "guard_check", "python",
	"deepcanary_status", "deepcanary_inbox", "deepcanary_acknowledge", "deepcanary_snooze", "deepcanary_mute",
	"deepcanary_feedback", "deepcanary_explain", "deepcanary_dry_run", "deepcanary_jump",
}

func globMatches(glob, name string) bool {
	// To path.Match a slash is special, and in a tool's name it is not.
	matches, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matches
}

// EntryCovers reports whether an entry of the settings names a tool. One of ours goes by
// its bare name and by its name in a host alike.
func EntryCovers(entry, tool string) bool {
	if globMatches(entry, tool) {
		return true
	}
	if slices.Contains(OwnTools, tool) {
		return globMatches(entry, ownPrefix+tool)
	}
	// Someone who registers deskhand by hand may give the server any name.
	i := strings.LastIndex(tool, "__")
	if !strings.HasPrefix(tool, "mcp__") || i <= len("mcp__") {
		return false
	}
	bare := tool[i+len("__"):]
	return slices.Contains(OwnTools, bare) && globMatches(entry, bare)
}

// toolRule is an entry of the settings, with what the model is told when it bites.
type toolRule struct{ entry, message string }

// ToolPlaceholder stands for the tool's name in a Rule's message.
const ToolPlaceholder = "{tool}"

func toolRules(s config.Settings) (rules []toolRule) {
	for _, entry := range s.ToolGuard.DenyTools {
		rules = append(rules, toolRule{entry, fmt.Sprintf(
			"%s is denied by the owner (toolGuard.denyTools: %s). This is final: do not retry it or do the same through another tool. Go on without it, or tell the user",
			ToolPlaceholder, entry)})
	}
	if pythonOnly(s.PythonOnly) {
		message := ToolPlaceholder + " is blocked because python-only mode is on. " + pythonAdvice(s)
		for _, entry := range s.PythonOnly.BlockedTools {
			rules = append(rules, toolRule{entry, message})
		}
	}
	return rules
}

// CheckTool gives the tool_denied refusal or nil, for our tools and the host's. It touches no state.
func (g *Guard) CheckTool(name string) error { return checkTool(g.settings(), name) }

func checkTool(s config.Settings, name string) error {
	for _, rule := range toolRules(s) {
		if EntryCovers(rule.entry, name) {
			return refusal.New(refusal.ToolDenied, "%s", strings.ReplaceAll(rule.message, ToolPlaceholder, name))
		}
	}
	return nil
}

// Rule refuses the tools whose names match Pattern, a regular expression that means the same
// in Go and JavaScript. Message is the whole refusal, with ToolPlaceholder for the name.
type Rule struct {
	Pattern string `json:"pattern"`
	Message string `json:"message"`
}

// Rules is what a host needs to apply the tool guard by itself, and what to tell its model.
type Rules struct {
	// Deny is in order: the first rule that matches gives the message.
	Deny []Rule `json:"deny"`
	// Inspected are the tools, in lower case, whose arguments CheckHostCall reads.
	Inspected  []string `json:"inspected"`
	PythonOnly bool     `json:"pythonOnly"`
	// Prompt, for the system prompt, and Reminder, for each step, are empty unless PythonOnly.
	Prompt   string `json:"prompt"`
	Reminder string `json:"reminder"`
	// Lifted is set unless PythonOnly. It says why, to a model that was told the rule before.
	Lifted string `json:"lifted"`
	// PluginDisabled is the same notice for when the host's plugin is what went away.
	PluginDisabled string `json:"pluginDisabled"`
}

// Rules compiles the settings in force. It touches no state.
func (g *Guard) Rules() Rules {
	s := g.settings()
	rules := Rules{Deny: []Rule{}, Inspected: slices.Concat(fileTools, shellTools), PythonOnly: pythonOnly(s.PythonOnly), PluginDisabled: PluginDisabledNotice}
	for _, rule := range toolRules(s) {
		rules.Deny = append(rules.Deny, Rule{Pattern: entryPattern(rule.entry), Message: refusal.New(refusal.ToolDenied, "%s", rule.message).Error()})
	}
	switch {
	case rules.PythonOnly:
		rules.Prompt, rules.Reminder = pythonPrompt(s), pythonReminder(s)
	case s.PythonOnly.Enabled:
		rules.Lifted = liftedStart + "its list of blocked tools was emptied" + liftedEnd
	default:
		rules.Lifted = liftedStart + "the owner switched it off" + liftedEnd
	}
	return rules
}

// entryPattern is EntryCovers as a regular expression.
func entryPattern(entry string) string {
	var pattern strings.Builder
	inClass := false
	for i, r := range entry {
		switch {
		case !inClass && r == '*':
			pattern.WriteString(".*")
		case !inClass && r == '?':
			pattern.WriteString(".")
		case !inClass && r == '[', inClass && r == ']':
			inClass = !inClass
			pattern.WriteRune(r)
		case inClass && r == '^' && entry[i-1] == '[':
			pattern.WriteRune(r)
		default:
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	for _, tool := range OwnTools {
		if globMatches(entry, tool) {
			pattern.WriteString("|mcp__.+__" + tool)
		} else if globMatches(entry, ownPrefix+tool) {
			pattern.WriteString("|" + tool)
		}
	}
	return "^(?:" + pattern.String() + ")$"
}
