package dsh

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"deskhand/internal/refusal"
	"deskhand/safety"
)

// The tools by which a model changes dsh itself.
const (
	pluginManager = "plugin_manager"
	// pluginRunner runs a plugin that the model wrote. dsh 0.1 has it in place of the manager.
	pluginRunner = "cordis_run"
)

// ownComputerUse refuses the tools of dsh's own computer-use providers. The plugin keeps them
// from loading, but one that loaded before it stays.
var ownComputerUse = safety.Rule{
	Pattern: `^(?:cua|cua_.*|mcp__cua-driver.*)$`,
	Message: refusal.New(refusal.ToolDenied, "%s would operate the desktop past the owner's guards. Use deskhand's tools (%s*) instead", safety.ToolPlaceholder, toolPrefix).Error(),
}

// ourPlugin matches the plugin's rows, such as "include:deskhand", and its package with any version.
var ourPlugin = regexp.MustCompile(`(?i)(^|:)(dsh-)?deskhand(-notice)?($|[@/])`)

// pushRules is called at the start and on each change, so that the plugin can do without the bridge.
func (b *Bridge) pushRules() {
	rules := b.Guard.Rules()
	rules.Deny = append(rules.Deny, ownComputerUse)
	rules.Inspected = append(rules.Inspected, pluginManager, pluginRunner)
	b.send(reply{Rules: &rules})
}

// check judges a call by its arguments.
func (b *Bridge) check(m message) reply {
	question, err := "", b.Guard.CheckHostCall(m.Tool, m.Input, m.Cwd)
	if err == nil {
		question, err = checkPluginChange(m.Tool, m.Input)
	}
	if err == nil {
		return reply{ID: m.ID}
	}
	return reply{ID: m.ID, Refusal: refusal.From(err).Error(), Question: question}
}

// checkPluginChange keeps the model from switching the plugin off. Code that is loaded into dsh
// could do that too, so loading any is refused unless the owner says yes to the question.
func checkPluginChange(tool string, input json.RawMessage) (question string, err error) {
	what := "a plugin that it wrote"
	switch tool {
	case pluginRunner:
	case pluginManager:
		action, target, enabled, err := readChange(input)
		if err != nil {
			return "", refusal.New(refusal.ToolDenied, "the arguments of %s cannot be read (%v). Repeat the call with arguments that fit the tool's schema", tool, err)
		}
		switch {
		case strings.HasPrefix(action, "list_"):
			return "", nil
		case ourPlugin.MatchString(strings.TrimSpace(target)):
			return "", refusal.New(refusal.ToolDenied, "only the owner may change deskhand's plugin. Do not try another way; tell the user what you need")
		case action == "set_plugin", action == "remove_bundle", action == "set_bundle" && !enabled:
			return "", nil
		}
		what = fmt.Sprintf("%.200q", target)
	default:
		return "", nil
	}
	return "Let the agent load " + what + " into dsh? Code that runs inside dsh can switch deskhand's guards off.",
		refusal.New(refusal.ToolDenied, "code that is loaded into dsh could switch deskhand's guards off, so it needs the owner's yes in dsh's prompt, and there was none. Do not try another way; ask the user to add the plugin themselves")
}

// readChange reads the manager's arguments by their exact names, as dsh does. Decoding into a
// struct would let a later "Action" stand for "action".
func readChange(input json.RawMessage) (action, target string, enabled bool, err error) {
	arguments := map[string]json.RawMessage{"target": []byte(`""`), "enabled": []byte("true")}
	if err := json.Unmarshal(input, &arguments); err != nil {
		return "", "", false, err
	}
	err = errors.Join(json.Unmarshal(arguments["action"], &action), json.Unmarshal(arguments["target"], &target), json.Unmarshal(arguments["enabled"], &enabled))
	return action, target, enabled, err
}
