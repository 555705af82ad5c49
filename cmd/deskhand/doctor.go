package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/control"
	"deskhand/internal/install"
	"deskhand/platform"
	"deskhand/vision"
)

// checkLimit is ample for a virtual desktop's first start, and ends a check of something frozen.
const checkLimit = 20 * time.Second

func init() {
	var flags displayFlags
	var drive bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say what works here, what does not, and how to mend it",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if drive {
				return selftest(command.Context(), command.OutOrStdout(), flags)
			}
			return doctor(command.Context(), command.OutOrStdout(), flags)
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&drive, "selftest", false, "drive the system's own editor through the tools, and print what passed")
	root.AddCommand(command)
}

// checkup prints findings. A failure stops the main job; a warning costs a feature.
type checkup struct {
	out    io.Writer
	failed bool
	// missing are the packages that the findings ask for.
	missing []string
}

func (c *checkup) say(verdict, subject, text string) {
	fmt.Fprintf(c.out, "%-5s %-14s %s\n", verdict, subject, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 21)))
}

func (c *checkup) fault(verdict, subject string, err error) {
	c.say(verdict, subject, err.Error())
	if missing, ok := errors.AsType[*install.MissingError](err); ok {
		c.missing = append(c.missing, missing.Packages...)
	}
}

func (c *checkup) need(subject, fine string, err error) bool {
	if err != nil {
		c.failed = true
		c.fault("FAIL", subject, err)
		return false
	}
	c.say("ok", subject, fine)
	return true
}

func (c *checkup) want(subject, fine string, err error) {
	if err != nil {
		c.fault("warn", subject, err)
		return
	}
	c.say("ok", subject, fine)
}

func doctor(ctx context.Context, out io.Writer, flags displayFlags) error {
	c := &checkup{out: out}
	fmt.Fprintln(out, "deskhand", versionAndCommit())
	c.dsh(ctx)
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()

	settings := config.Defaults()
	if a, err := openApp(ctx); err != nil {
		c.need("settings", "", err)
	} else {
		defer a.Close()
		settings = a.settings.Current()
		c.owner(ctx, a)
	}
	c.desktop(ctx, flags)
	c.want("OCR", "tesseract reads windows that have no elements", vision.CheckOCR(ctx, settings.Vision))
	if len(settings.Vision.Observers) > 0 {
		c.want("observers", "each has its key; screenshots are sent to them", vision.CheckObservers(settings.Vision))
	}
	c.want("notifications", "alerts can reach this desktop", attention.CheckDesktop(ctx))
	if len(c.missing) > 0 {
		fmt.Fprintf(out, "\nTo install all that is missing, run:\n  %s\n", install.Command(c.missing))
	}
	if c.failed {
		return errors.New("something that deskhand needs does not work; see FAIL above")
	}
	return nil
}

func settingsName(home config.Home) string {
	if _, err := os.Stat(home.SettingsFile); err != nil {
		return home.SettingsFile + " (no such file, so the defaults)"
	}
	return home.SettingsFile
}

// owner checks the settings, the state and the guards.
func (c *checkup) owner(ctx context.Context, a *app) {
	c.need("settings", settingsName(a.home), a.settings.Problem())
	if _, err := os.Stat(a.home.WordsDir()); err == nil {
		c.need("words", a.home.WordsDir(), a.guard.WordsProblem())
	}
	status, err := a.guard.Status(ctx)
	if !c.need("state", a.home.StateDir, err) {
		return
	}
	if _, err := os.Stat(a.home.SetAsideDir()); err == nil {
		c.say("warn", "former homes", "they differed, so some settings or records were set aside in "+a.home.SetAsideDir()+". Take over what you need, then delete that folder")
	}
	for _, former := range a.home.Former() {
		if servers, _ := control.List(former); len(servers) > 0 {
			c.say("warn", "former homes", "a server of an earlier version still uses "+former.StateDir+", where stop reaches it but approve does not. Restart its host")
		}
	}
	if status.Stopped {
		c.say("warn", "guards", "all actions are stopped; run: "+a.home.Command("resume"))
	}
	if len(status.DeadEntries) > 0 {
		c.say("warn", "guards", fmt.Sprintf("these denyTools entries match no known tool, and are kept: %q", status.DeadEntries))
	}
	if status.NoPython {
		c.say("warn", "guards", "python-only is on, but no python tool is known, which leaves the agent no way to run code; set pythonOnly.provideTool: true")
	}
	supervisor, err := a.supervisor.Status(ctx)
	if err == nil && !supervisor.Timers {
		err = errors.New("no server, bridge or console is running, so there are no stall alerts; hooks alone cannot give them")
	}
	c.want("attention", "a running process keeps the timers", err)
}

// desktop opens what serve would, and tries each part.
func (c *checkup) desktop(ctx context.Context, flags displayFlags) {
	open, _, err := newOpener(flags)
	var backend platform.Backend
	if err == nil {
		backend, err = open(ctx)
	}
	name := backend.Name
	if backend.Private {
		name = "a virtual desktop starts on first use"
	}
	if !c.need("display", name, err) {
		return
	}
	defer func() { _ = backend.Close() }()
	for _, limit := range backend.Limits {
		c.say("note", "display", limit)
	}
	windows, err := backend.Screen.Windows(ctx)
	c.need("windows", fmt.Sprintf("%d open", len(windows)), err)
	screen, err := backend.Screen.Whole(ctx)
	if err == nil {
		_, err = backend.Screen.Capture(ctx, screen)
	}
	if size := fmt.Sprintf("%dx%d", screen.Bounds.Dx(), screen.Bounds.Dy()); errors.Is(err, platform.ErrUnsupported) && runtime.GOOS == "linux" {
		c.want("capture", size, err) // a desktop that gives no images still has elements
	} else {
		c.need("capture", size, err)
	}
	_, err = backend.Input.Pointer(ctx, screen)
	c.need("input", "pointer and keyboard", err)
	if tree, ok := backend.Tree.(interface{ Check(context.Context) error }); ok {
		c.want("elements", "the accessibility service answers", tree.Check(ctx))
	}
	apps, err := backend.Apps.Installed(ctx)
	c.want("apps", fmt.Sprintf("%d installed", len(apps)), err)
	if adviser, ok := backend.Apps.(interface{ Advice([]platform.App) []string }); ok && err == nil {
		for _, advice := range adviser.Advice(apps) {
			c.say("warn", "apps", advice)
		}
	}
}
