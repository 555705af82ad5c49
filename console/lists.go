package console

import (
	"regexp"
	"slices"
	"strings"

	"deskhand/internal/config"
)

var (
	// listMarks are the brackets or the dash with which the settings file would write a list.
	listMarks = regexp.MustCompile(`^\[([^\[\]]*)\]$|^-\s+(.*)$`)
	// listEntry is a name in quotes, or all up to the next comma or semicolon of either language.
	listEntry = regexp.MustCompile(`"([^"]*)"|'([^']*)'|([^\s,，、;；][^,，、;；]*)`)
)

// nameLists gives the lists whose entries are names.
func nameLists(s *config.Settings) []*[]string {
	return []*[]string{
		&s.ComputerUse.AllowedApps, &s.ComputerUse.DeniedApps, &s.ComputerUse.DangerousWords,
		&s.ToolGuard.DenyTools, &s.PythonOnly.BlockedTools, &s.Attention.SuppressedReasons,
	}
}

// separate makes an entry of each name in a line such as "keepassxc, thunderbird", which as one
// name would match nothing and guard nothing. An entry that was saved before stays whole.
func separate(typed, saved []string) (entries []string) {
	for _, line := range typed {
		if slices.Contains(saved, line) {
			entries = append(entries, line)
			continue
		}
		for _, match := range listEntry.FindAllStringSubmatch(listMarks.ReplaceAllString(strings.TrimSpace(line), "$1$2"), -1) {
			if name := strings.TrimSpace(match[1] + match[2] + match[3]); !slices.Contains(entries, name) {
				entries = append(entries, name)
			}
		}
	}
	return entries
}

// separateLists separates the lines of each list in edited.
func separateLists(edited *config.Settings, saved config.Settings) {
	before := nameLists(&saved)
	for i, list := range nameLists(edited) {
		*list = separate(*list, *before[i])
	}
}
