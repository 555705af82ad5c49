package config

import (
	"os"
	"path/filepath"
)

// WindowsHome gives the home in a user's profile, and on first use brings along what earlier versions
// kept in the former one. With ErrNotMoved, the home is still given, so that servers can be stopped.
//
// It is not in AppData, because Windows gives a packaged host, such as Claude Desktop, and all that it
// starts a private copy of that. The owner's commands would never meet the servers.
func WindowsHome(profile, localAppData string, former Home) (Home, error) {
	home := HomeAt(filepath.Join(profile, ".deskhand"))
	home.localAppData, home.formerSettings, home.formerState = localAppData, former.SettingsFile, former.StateDir
	return home, home.moveIn()
}

// Former gives the homes in which a server of an earlier version may still run: the usual one, whether
// or not it exists, and then each package's private copy.
func (h Home) Former() []Home {
	if h.formerState == "" {
		return nil
	}
	homes := []Home{{SettingsFile: h.formerSettings, StateDir: h.formerState}}
	// A host may not have passed on the variables that moved the usual one.
	if plain := HomeAt(filepath.Join(h.localAppData, "deskhand")); plain != homes[0] {
		homes = append(homes, plain)
	}
	packages := filepath.Join(h.localAppData, "Packages")
	entries, _ := os.ReadDir(packages) // there may be none
	for _, entry := range entries {
		dir := filepath.Join(packages, entry.Name(), "LocalCache", "Local", "deskhand")
		if _, err := os.Stat(dir); err == nil {
			homes = append(homes, HomeAt(dir))
		}
	}
	return homes
}

// SetAsideDir holds the files of former homes that had a rival of the same name. Each folder in it is laid out as a home.
func (h Home) SetAsideDir() string { return filepath.Join(h.StateDir, "former") }
