package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/safety"
)

// maxListed keeps a long list from filling the model's context; guard_check covers the rest.
const maxListed = 100

func guardTools(guard *safety.Guard, settings *config.Source) []Tool {
	return []Tool{guardStatusTool(guard, settings), guardCheckTool(guard), pythonTool(guard)}
}

func guardStatusTool(guard *safety.Guard, settings *config.Source) Tool {
	return define(Tool{
		Name:        "guard_status",
		Description: "The owner's rules, which no tool can loosen: denied tools, python-only, app lists, approvals, grants, stop switch, settings errors.",
		ReadOnly:    true,
	}, func(ctx context.Context, _ struct{}) (Result, error) {
		var text strings.Builder
		line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
		s := settings.Current()
		status, err := guard.Status(ctx)

		line("settings: %s", settings.Home().SettingsFile)
		if problem := settings.Problem(); problem != nil {
			line("settings problem: %v", problem)
		}
		if problem := guard.WordsProblem(); problem != nil {
			line("word file problem: %v", problem)
		}
		if err != nil {
			line("state problem: %v", err)
		}
		line("stopped: %t", status.Stopped)
		line("denyTools: %s", entryList(s.ToolGuard.DenyTools, "none"))
		if len(status.DeadEntries) > 0 {
			line("entries that match no known tool (kept in force): %s", entryList(status.DeadEntries, ""))
		}
		switch {
		case status.PythonOnly:
			line("pythonOnly: on; blocks %s, and terminal windows", entryList(s.PythonOnly.BlockedTools, ""))
		case s.PythonOnly.Enabled:
			line("pythonOnly: off, because blockedTools is empty")
		default:
			line("pythonOnly: off")
		}
		if status.NoPython {
			line("warning: no Python tool is known to be allowed; the owner can set pythonOnly.provideTool")
		}
		line("allowedApps: %s", entryList(s.ComputerUse.AllowedApps, "all"))
		line("deniedApps: %s", entryList(s.ComputerUse.DeniedApps, "none"))
		line("approvals: %s", s.ComputerUse.Approvals)
		for _, kind := range config.AllKinds {
			if policy := s.ComputerUse.Kinds.Of(kind); policy != config.Default {
				line("  %s: %s", kind, policy)
			}
		}
		for _, rule := range s.ComputerUse.Rules[:min(len(s.ComputerUse.Rules), maxListed)] {
			line("  %s in %s%s: %s", rule.Kind, rule.App, rule.Site, rule.Policy)
		}
		line("allowPasswordManagers: %t", s.ComputerUse.AllowPasswordManagers)
		line("secrets: %s", entryList(guard.Secrets().Names(), "none"))
		line("unverifiedInput: %s", s.ComputerUse.UnverifiedInput)
		if err == nil {
			line("pending approvals: %d", len(status.Pending))
		}
		for _, approval := range status.Pending {
			// Another agent's question tells what is on its screen.
			if approval.Session != guard.Session() {
				approval.Question = "(another session's)"
			}
			line("  %s %s", approval.ID, approval.Question)
		}
		grants := slices.DeleteFunc(status.Grants, func(g safety.Grant) bool { return g.Session != guard.Session() })
		if err == nil {
			line("grants until this session ends: %d", len(grants))
		}
		for _, grant := range grants {
			line("  %s %s", grant.ID, grant.Permit)
		}
		return Result{Text: strings.TrimSpace(text.String())}, nil
	})
}

func entryList(entries []string, none string) string {
	if len(entries) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(entries[:maxListed], ", "), len(entries)-maxListed)
	}
	return cmp.Or(strings.Join(entries, ", "), none)
}
