package setup

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/hosts/dsh"
	"deskhand/internal/config"
)

// planDsh mounts the plugin in the patch file that all of dsh's profiles share.
// Options.Home plays no part: the plugin always keeps deskhand's home inside dsh's.
func planDsh(_, dshHome string, o Options) (Plan, error) {
	plugin, err := pluginFiles(dshHome, o.Remove)
	if err != nil {
		return Plan{}, err
	}
	patch := edit(filepath.Join(dshHome, dsh.PatchFile), o.Remove, dshPatch(o))
	home := filepath.Join(dshHome, dsh.HomeFolder)
	list, _ := parsePatches(string(patch.after)) // a broken file is the plan's Problem
	mounted := mountedRow(list)
	// The skill is for every profile, so it has the display of those with no web page.
	o.Home, o.Display, o.Session = home, mounted.Config.Display, mounted.Config.Session
	// A running dsh follows its patch file, which must never name a plugin that is not there.
	if o.Remove {
		return Plan{Changes: slices.Concat([]Change{patch}, plugin, []Change{skill(dshHome, o)})}, nil
	}
	if err := checkProfiles(dshHome); err != nil {
		return Plan{}, err
	}
	plan := Plan{
		Changes: append(plugin, skill(dshHome, o), patch),
		Advice: []string{
			"Restart dsh. Under dsh, deskhand's settings are " + filepath.Join(home, "config.yaml") + ".",
			"Give that home to approve, stop, resume, inbox, log, doctor and console:",
			"  deskhand console --home " + anyWindowsShell.here().word(home),
		},
	}
	if mounted.Disabled {
		plan.Advice = append(plan.Advice, "The plugin is disabled in "+patch.Path+", so dsh runs with no guards. Take out its `disabled: true`.")
	}
	return plan, nil
}

func findDshHome(userHome string) (string, error) {
	return filepath.Abs(config.ExpandTilde(cmp.Or(strings.TrimSpace(os.Getenv("DSH_HOME")), filepath.Join(userHome, ".dsh"))))
}

// DshPlugin is what set-up has left in dsh's home.
type DshPlugin struct {
	DshHome, PatchFile string
	Mounted, Disabled  bool
	// Command is the deskhand that its row starts.
	Command string
	// Current says that its files are those of this deskhand, and Installed when set-up last changed anything.
	Current   bool
	Installed time.Time
}

// FindDshPlugin looks in the dsh home that holds deskhand's home, or else in the usual one.
func FindDshPlugin() (p DshPlugin, err error) {
	userHome, _ := os.UserHomeDir() // with none, only DSH_HOME can name a dsh home
	if p.DshHome, err = findDshHome(userHome); err != nil {
		return p, err
	}
	if home, err := config.FindHome(); err == nil && filepath.Base(home.Chosen) == dsh.HomeFolder && peek(filepath.Join(filepath.Dir(home.Chosen), dsh.PatchFile)) != "" {
		p.DshHome = filepath.Dir(home.Chosen)
	}
	p.PatchFile = filepath.Join(p.DshHome, dsh.PatchFile)
	list, err := parsePatches(peek(p.PatchFile))
	if err != nil {
		return p, fmt.Errorf("%s: %w", p.PatchFile, err)
	}
	mounted := mountedRow(list)
	p.Mounted, p.Disabled, p.Command = mounted.Name != "", mounted.Disabled, mounted.Config.Command
	// The patch file is also the user's to edit. Its backup tells when set-up last did.
	if info, err := os.Stat(p.PatchFile + BackupSuffix); err == nil {
		p.Installed = info.ModTime()
	}
	files, err := pluginFiles(p.DshHome, false)
	p.Current = !slices.ContainsFunc(files, Change.Needed)
	for _, file := range files {
		if info, err := os.Stat(file.Path); err == nil && info.ModTime().After(p.Installed) {
			p.Installed = info.ModTime()
		}
	}
	return p, err
}

// mountedRow gives the plugin's row, with the switch and the command that later patches give it.
func mountedRow(list []patch) (mounted row) {
	for _, patch := range list {
		if i := slices.IndexFunc(patch.Insert, func(r row) bool { return r.Name == dsh.Package }); i >= 0 {
			mounted = patch.Insert[i]
		} else if patch.ID == mainRow {
			mounted.Disabled = *cmp.Or(patch.Disabled, &mounted.Disabled)
			mounted.Config.Command = cmp.Or(patch.Config.Command, mounted.Config.Command)
		}
	}
	return mounted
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

// checkProfiles refuses when a profile mounts deskhand by itself: dsh cannot load two mounts.
func checkProfiles(dshHome string) error {
	profiles, _ := os.ReadDir(filepath.Join(dshHome, dsh.ProfilesFolder)) // there are none until dsh has run
	for _, profile := range profiles {
		path := filepath.Join(dshHome, dsh.ProfilesFolder, profile.Name(), dsh.PatchFile)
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
	return fmt.Errorf("line %d mounts deskhand by hand, and dsh cannot load two mounts; take that row out", line)
}
