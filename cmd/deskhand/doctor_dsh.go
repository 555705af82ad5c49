package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"deskhand/hosts/dsh"
	"deskhand/hosts/setup"
	"deskhand/internal/config"
)

// dsh names the dsh that is installed, and says whether the plugin loaded in it. It is silent
// for someone who has neither.
func (c *checkup) dsh(ctx context.Context) {
	const subject = "dsh plugin"
	plugin, unreadable := setup.FindDshPlugin()
	version, err := dsh.Version(ctx, plugin.DshHome)
	switch {
	case errors.Is(err, exec.ErrNotFound) && !plugin.Mounted && unreadable == nil:
		return
	case errors.Is(err, exec.ErrNotFound):
		c.say("note", "dsh", "there is no dsh on PATH, so its version is unknown; the plugin needs "+dsh.OldestVersion+" or later")
	case err == nil && dsh.TooOld(version) && plugin.Mounted:
		c.need("dsh", "", fmt.Errorf("version %s is too old for the plugin; upgrade dsh to %s or later", version, dsh.OldestVersion))
	default:
		c.want("dsh", "version "+version, err)
	}

	_, unrunnable := exec.LookPath(plugin.Command)
	start, err := dsh.LastStart(plugin.DshHome)
	when := fmt.Sprintf("when dsh last started (profile %s, %s)", start.Profile, start.Time.Format(time.DateTime))
	switch {
	case unreadable != nil:
		c.want(subject, "", unreadable)
	case !plugin.Mounted:
		c.say("note", subject, "not set up in "+plugin.DshHome+"; run: deskhand setup dsh")
	case plugin.Disabled:
		c.say("warn", subject, "disabled in "+plugin.PatchFile+", so dsh runs with no guards")
	case !plugin.Current:
		c.need(subject, "", errors.New("its files are missing, or are from another version of deskhand; run `deskhand setup dsh`, and restart dsh"))
	case unrunnable != nil:
		c.need(subject, "", fmt.Errorf("its command %q cannot be run, so dsh refuses every tool; run `deskhand setup dsh`, and restart dsh", plugin.Command))
	case err != nil:
		c.want(subject, "", err)
	case start.Time.Before(plugin.Installed):
		c.say("warn", subject, "not loaded yet: dsh has not started since set-up; start or restart it")
	case !start.Loaded:
		c.need(subject, "", errors.New("it did not load "+when+", so dsh had no guards; start dsh in a terminal, where it says why"))
	case len(start.Problems) == 0:
		c.say("ok", subject, "loaded "+when)
	default:
		c.need(subject, "", fmt.Errorf("loaded %s, but had\n%w", when, errors.Join(start.Problems...)))
	}
	if plugin.Mounted {
		c.dshSettings(config.HomeAt(filepath.Join(plugin.DshHome, dsh.HomeFolder)))
	}
}

// dshSettings checks the settings that hold under dsh, unless they are the ones that doctor checks anyway.
func (c *checkup) dshSettings(home config.Home) {
	if checked, err := config.FindHome(); err == nil && checked.SettingsFile == home.SettingsFile {
		return
	}
	settings, err := config.Open(home)
	if err == nil {
		err = settings.Problem()
	}
	c.need("dsh settings", settingsName(home), err)
}
