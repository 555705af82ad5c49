package safety

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

const (
	// maxReported is several times the tools of a host with dozens of servers.
	maxReported = 5000
	// maxDescription is about one line of the settings page.
	maxDescription = 200
)

// ToolInfo is a tool that a host has.
type ToolInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// RosterTool is a reported tool, and how the settings treat it.
type RosterTool struct {
	ToolInfo
	Source string `json:"source"`
	Denied bool   `json:"denied"`
}

// ReportTools replaces the list of tools that a source, such as "dsh", has. The list should
// include the tools that are denied.
func (g *Guard) ReportTools(ctx context.Context, source string, tools []ToolInfo) error {
	if len(tools) > maxReported {
		return refusal.New(refusal.InvalidArgument, "%d tools were reported, and the limit is %d", len(tools), maxReported)
	}
	return g.update(ctx, func(t *transaction) error {
		if err := t.exec(`DELETE FROM roster WHERE source = ?`, source); err != nil {
			return err
		}
		for _, tool := range tools {
			line, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
			if err := t.exec(`REPLACE INTO roster VALUES (?, ?, substr(?, 1, ?))`, source, tool.Name, line, maxDescription); err != nil {
				return err
			}
		}
		return nil
	})
}

// Roster gives every reported tool, by source and name.
func (g *Guard) Roster(ctx context.Context) (roster []RosterTool, err error) {
	err = g.update(ctx, func(t *transaction) (err error) {
		roster, err = selectAll(t, func(rows *sql.Rows) (tool RosterTool, err error) {
			err = rows.Scan(&tool.Source, &tool.Name, &tool.Description)
			return tool, err
		}, `SELECT source, name, description FROM roster ORDER BY source, name`)
		return err
	})
	rules := toolRules(g.settings())
	for i, tool := range roster {
		roster[i].Denied = slices.ContainsFunc(rules, func(rule toolRule) bool { return EntryCovers(rule.entry, tool.Name) })
	}
	return roster, err
}

// Status is the state of the guards, beyond what the settings say.
type Status struct {
	Stopped bool       `json:"stopped"`
	Pending []Approval `json:"pending"`
	Grants  []Grant    `json:"grants"`
	// DeadEntries are the denyTools entries that match none of our tools and none that a
	// host has reported. They stay in force, and bite when such a tool appears.
	DeadEntries []string `json:"deadEntries"`
	// PythonOnly: the mode is in force.
	PythonOnly bool `json:"pythonOnly"`
	// NoPython: it is in force, and no Python tool is known to be allowed.
	NoPython bool `json:"noPython"`
}

// Status gives the state of the guards. With an error, it still holds what needs no database.
func (g *Guard) Status(ctx context.Context) (Status, error) {
	s := g.settings()
	status := Status{Stopped: refusal.Is(g.Stopped(ctx), refusal.Stopped), PythonOnly: pythonOnly(s.PythonOnly), DeadEntries: []string{}}
	roster, err := g.Roster(ctx)
	if err != nil {
		return status, err
	}
	known := slices.Clone(OwnTools)
	for _, tool := range roster {
		known = append(known, tool.Name)
	}
	for _, entry := range s.ToolGuard.DenyTools {
		if !slices.ContainsFunc(known, func(tool string) bool { return EntryCovers(entry, tool) }) {
			status.DeadEntries = append(status.DeadEntries, entry)
		}
	}
	status.NoPython = status.PythonOnly && !slices.ContainsFunc(known, func(tool string) bool { return runsPython(s, tool) })
	if status.Pending, err = g.Pending(ctx); err == nil {
		status.Grants, err = g.Grants(ctx)
	}
	return status, err
}

func runsPython(s config.Settings, tool string) bool {
	ours := tool == "python" || tool == ownPrefix+"python"
	return strings.Contains(strings.ToLower(tool), "python") && (!ours || s.PythonOnly.ProvideTool) && checkTool(s, tool) == nil
}
