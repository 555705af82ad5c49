package tools

import (
	"slices"

	"deskhand/attention"
	"deskhand/desktop"
	"deskhand/internal/config"
	"deskhand/safety"
)

// Parts are what the tools work on.
type Parts struct {
	Desktop    *desktop.Desktop
	Guard      *safety.Guard
	Settings   *config.Source
	Supervisor *attention.Supervisor
}

// All gives every tool, including those that the settings leave out or deny.
func All(p Parts) []Tool {
	d := p.Desktop
	actions := []action{
		clickAction(), doubleClickAction(), rightClickAction(), typeAction(), setAction(), selectAction(), keyAction(),
		scrollAction(), dragAction(), moveAction(), menuAction(), waitAction(),
	}
	all := []Tool{observeTool(d), zoomTool(d), readTool(d)}
	for _, a := range actions {
		all = append(all, a.tool(d))
	}
	all = append(all, batchTool(d, p.Guard, actions), appListTool(d), appLaunchTool(d), windowTool(d), clipboardTool(d), askOwnerTool(d))
	return slices.Concat(all, guardTools(p.Guard, p.Settings), attentionTools(p.Supervisor))
}
