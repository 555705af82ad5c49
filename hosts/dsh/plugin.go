// Package dsh joins deskhand to DeepSeek Harness: a thin plugin that runs inside dsh, and the
// bridge, the plugin's child process, which makes the decisions.
package dsh

import (
	"embed"
	"io/fs"
	"path/filepath"

	"deskhand/internal/config"
)

// Names inside dsh's home.
const (
	Package        = "dsh-deskhand"
	PatchFile      = "cordis.patch.yml"
	ProfilesFolder = "profiles"
	HomeFolder     = "deskhand"
)

//go:embed plugin/*.js plugin/package.json
var embedded embed.FS

// Plugin gives the files of the plugin.
func Plugin() fs.FS {
	files, _ := fs.Sub(embedded, "plugin") // fails only for a malformed name
	return files
}

// PluginDir is where the plugin is installed. Node looks there from every profile, so it needs no
// package manager; and dsh serves a plugin's web half only if it is mounted by package name.
func PluginDir(dshHome string) string { return filepath.Join(dshHome, "node_modules", Package) }

// Protected gives the files that keep the plugin in force, and so must be as safe from the agent
// as deskhand's own. A profile can load code into dsh, and a package beside the plugin can take the
// place of one that dsh loads. The plugin puts deskhand's home directly in dsh's.
func Protected(home config.Home) []string {
	dshHome := filepath.Dir(filepath.Dir(home.SettingsFile))
	return []string{filepath.Join(dshHome, PatchFile), filepath.Dir(PluginDir(dshHome)), filepath.Join(dshHome, ProfilesFolder), filepath.Dir(home.SettingsFile)}
}
