package console

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/safety"
)

// coreTools get no switch, since one stray click would cripple the agent. An entry in
// denyTools still denies them.
var coreTools = []string{"read", "write", "edit", "bash", "run_code"}

// settingsPage is all that the page needs to edit the settings.
type settingsPage struct {
	File     string          `json:"file"`
	Revision string          `json:"revision"`
	Settings config.Settings `json:"settings"`
	Defaults config.Settings `json:"defaults"`
	Problem  string          `json:"problem,omitempty"`
	Roster   []rosterTool    `json:"roster"`
	// DeadEntries and NoPython are as in safety.Status.
	DeadEntries []string `json:"deadEntries"`
	NoPython    bool     `json:"noPython"`
}

type rosterTool struct {
	safety.ToolInfo
	Source string `json:"source"`
	// DeniedBy are the entries of denyTools that match it.
	DeniedBy []string `json:"deniedBy"`
}

func (c *Console) settings(r *http.Request) (settingsPage, error) {
	c.Settings.Reload()
	page := settingsPage{File: c.Settings.Home().SettingsFile, Defaults: config.Defaults()}
	page.Settings, page.Revision = c.Settings.Revised()
	if problem := c.Settings.Problem(); problem != nil {
		page.Problem = problem.Error()
	}
	// The settings can be edited while the guards' database fails, which the state reports.
	status, _ := c.Guard.Status(r.Context())
	reported, _ := c.Guard.Roster(r.Context())
	page.DeadEntries, page.NoPython = status.DeadEntries, status.NoPython
	page.Roster = c.roster(reported, page.Settings.ToolGuard.DenyTools)
	return page, nil
}

// roster lists our tools, then the hosts', each name once.
func (c *Console) roster(reported []safety.RosterTool, denied []string) []rosterTool {
	roster, listed := []rosterTool{}, map[string]bool{}
	add := func(source string, tool safety.ToolInfo) {
		name := strings.TrimPrefix(tool.Name, "mcp__deskhand__")
		if listed[name] || slices.Contains(coreTools, strings.ToLower(name)) {
			return
		}
		listed[name] = true
		deniedBy := slices.DeleteFunc(orEmpty(denied), func(entry string) bool { return !safety.EntryCovers(entry, tool.Name) })
		roster = append(roster, rosterTool{ToolInfo: tool, Source: source, DeniedBy: deniedBy})
	}
	for _, tool := range c.OwnTools {
		add("deskhand", tool)
	}
	for _, tool := range reported {
		add(tool.Source, tool.ToolInfo)
	}
	return roster
}

type settingsEdit struct {
	Revision string `json:"revision"`
	// Settings holds only the keys to change. A list is replaced whole.
	Settings json.RawMessage `json:"settings"`
}

func (c *Console) saveSettings(r *http.Request, edit settingsEdit) (settingsPage, error) {
	if edit.Revision == "" || edit.Settings == nil {
		return settingsPage{}, failf(http.StatusBadRequest, "give revision, from GET /api/settings, and settings, with the keys to change")
	}
	var changed config.Settings
	if err := decode(edit.Settings, &changed); err != nil {
		return settingsPage{}, err
	}
	c.Settings.Reload()
	saved := c.Settings.Current()
	_, err := c.Settings.Edit(edit.Revision, func(s *config.Settings) {
		_ = decode(edit.Settings, s) // tried above
		separateLists(s, saved)
		// Decoding lays each rule over the one that was in its place, whose site or app it would keep.
		if changed.ComputerUse.Rules != nil {
			s.ComputerUse.Rules = changed.ComputerUse.Rules
		}
	})
	if err != nil {
		return settingsPage{}, invalidSetting(err)
	}
	return c.settings(r)
}

// invalidSetting names the setting that an edit got wrong.
func invalidSetting(err error) error {
	if invalid, ok := errors.AsType[*config.ValueError](err); ok {
		return &failure{status: http.StatusBadRequest, Message: err.Error(), Key: invalid.Key, Value: invalid.Value}
	}
	return err
}

// within gives the whole key to the failure of decoding one section.
func within(section string, err error) error {
	if f, ok := errors.AsType[*failure](err); ok && f.Key != "" {
		f.Key = section + "." + f.Key
	}
	return err
}
