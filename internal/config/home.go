package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/adrg/xdg"
)

// Home is where deskhand keeps its files. Neither path need exist yet.
type Home struct {
	SettingsFile string
	StateDir     string
	// Chosen is the folder that DESKHAND_HOME names, or "".
	Chosen string
	// These say where earlier versions had their home, if that was elsewhere.
	localAppData, formerSettings, formerState string
}

// WordsDir is the folder of the owner's word files, beside the settings file.
func (h Home) WordsDir() string { return filepath.Join(filepath.Dir(h.SettingsFile), "words") }

// SessionsDir has a folder for each named session, with its browser profiles.
func (h Home) SessionsDir() string { return filepath.Join(h.StateDir, "desktops") }

// HomeAt keeps everything in one folder. The state has a subfolder, because watching a folder
// on macOS opens and closes each file in it, which would drop SQLite's locks.
func HomeAt(dir string) Home {
	return Home{SettingsFile: filepath.Join(dir, "config.yaml"), StateDir: filepath.Join(dir, "state")}
}

// FindHome gives $DESKHAND_HOME if that is set, else the system's usual folders.
func FindHome() (Home, error) {
	if dir := strings.TrimSpace(os.Getenv("DESKHAND_HOME")); dir != "" {
		// A host's JSON settings pass a tilde on as it is.
		dir, err := filepath.Abs(ExpandTilde(dir))
		if err != nil {
			return Home{}, fmt.Errorf("DESKHAND_HOME: %w; give an absolute path", err)
		}
		home := HomeAt(dir)
		home.Chosen = dir
		return home, nil
	}
	home := HomeAt(filepath.Join(xdg.ConfigHome, "deskhand"))
	if xdg.StateHome != xdg.ConfigHome {
		home.StateDir = filepath.Join(xdg.StateHome, "deskhand")
	}
	if runtime.GOOS == "windows" {
		return WindowsHome(xdg.Home, cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(xdg.Home, "AppData", "Local")), home)
	}
	return home, nil
}
