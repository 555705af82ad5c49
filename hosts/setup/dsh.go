package setup

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"deskhand/hosts/dsh"
	"deskhand/internal/config"
)

// planDsh mounts the plugin in the patch file that all of dsh's profiles share.
// Options.Home plays no part: the plugin always keeps deskhand's home inside dsh's.
func planDsh(userHome string, o Options) (Plan, error) {
	dshHome, err := filepath.Abs(config.ExpandTilde(cmp.Or(strings.TrimSpace(os.Getenv("DSH_HOME")), filepath.Join(userHome, ".dsh"))))
	if err != nil {
		return Plan{}, err
	}
	plugin, err := pluginFiles(dshHome, o.Remove)
	if err != nil {
		return Plan{}, err
	}
	patch := edit(filepath.Join(dshHome, dsh.PatchFile), o.Remove, dshPatch(o))
	// A running dsh follows its patch file, which must never name a plugin that is not there.
	if o.Remove {
		return Plan{Changes: append([]Change{patch}, plugin...)}, nil
	}
	if err := checkProfiles(dshHome); err != nil {
		return Plan{}, err
	}
	home := filepath.Join(dshHome, dsh.HomeFolder)
	return Plan{
		Changes: append(plugin, patch),
		Advice: []string{
			"Restart dsh. Under dsh, deskhand's settings are " + filepath.Join(home, "config.yaml") + ".",
			"Give that home to approve, stop, resume, inbox, log, doctor and console:",
			"  deskhand console --home " + anyWindowsShell.here().word(home),
		},
	}, nil
}

func pluginFiles(dshHome string, remove bool) ([]Change, error) {
	files := dsh.Plugin()
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, entry := range entries {
		content, err := fs.ReadFile(files, entry.Name())
		if err != nil {
			return nil, err
		}
		change := own(filepath.Join(dsh.PluginDir(dshHome), entry.Name()), remove, content)
		change.Name = dsh.PluginDir(dshHome)
		changes = append(changes, change)
	}
	return changes, nil
}

// checkProfiles refuses when a profile mounts deskhand by itself: a second mount stops dsh from booting.
func checkProfiles(dshHome string) error {
	profiles, _ := os.ReadDir(filepath.Join(dshHome, "profiles")) // there are none until dsh has run
	for _, profile := range profiles {
		path := filepath.Join(dshHome, "profiles", profile.Name(), dsh.PatchFile)
		list, _ := parsePatches(peek(path)) // a file that cannot be parsed mounts nothing
		for _, p := range list {
			if p.mounts() > 0 {
				return fmt.Errorf("%s: %w", path, errMountedTwice(p.node.Line))
			}
		}
	}
	return nil
}

func errMountedTwice(line int) error {
	return fmt.Errorf("line %d mounts deskhand by hand, and dsh does not boot with two mounts; take that row out", line)
}
