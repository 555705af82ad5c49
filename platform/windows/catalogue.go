package windows

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"deskhand/platform"
)

// entry is an application and how to start it. Without a program, its ID is a Store app's.
type entry struct {
	platform.App
	program, arguments, folder string
}

// terminals are the programs with a window of their own that run a shell.
var terminals = []string{"wt", "windowsterminal", "powershell_ise", "mintty", "git-bash", "alacritty", "wezterm-gui", "conemu64", "putty"}

// catalogue lists each name once. Shortcuts come first, since they give a process to follow;
// then Store apps, from startApps; then the system's own programs, which may be neither.
func catalogue(shortcuts []entry, startApps map[string]string, builtIn []entry, isConsole func(path string) bool) []entry {
	all := slices.Clone(shortcuts)
	for _, id := range slices.Sorted(maps.Keys(startApps)) {
		// The others are the shortcuts again. A Store id is Publisher.Name_hash!Entry.
		if family, _, packaged := strings.Cut(id, "!"); packaged {
			name, _, _ := strings.Cut(family, "_")
			name = name[strings.LastIndex(name, ".")+1:]
			all = append(all, entry{App: platform.App{
				ID: id, Name: startApps[id], Aliases: []string{name},
				Terminal: strings.Contains(name, "Terminal") || strings.Contains(name, "PowerShell") || strings.HasPrefix(name, "Ubuntu"),
			}})
		}
	}
	var entries []entry
	named := map[string]int{}
	for _, e := range append(all, builtIn...) {
		if e.program != "" {
			name := programName(e.program)
			// A shortcut may also lead to a document, a folder or an uninstaller.
			if !strings.HasSuffix(strings.ToLower(e.program), ".exe") || strings.HasPrefix(name, "unins") || name == "msiexec" {
				continue
			}
			e.Aliases = []string{name, fileName(e.program)}
			e.Terminal = slices.Contains(terminals, name) || isConsole(e.program)
		}
		if first, taken := named[strings.ToLower(e.Name)]; taken {
			if entries[first].program == "" { // the program of that name only starts this Store app
				entries[first].Aliases = append(entries[first].Aliases, e.Aliases...)
			}
			continue
		}
		named[strings.ToLower(e.Name)] = len(entries)
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return entries
}
