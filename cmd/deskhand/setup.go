package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/hosts/setup"
	"deskhand/internal/config"
)

func init() {
	var options setup.Options
	var printOnly bool
	names := strings.Join(setup.Names(), ", ")
	command := &cobra.Command{
		Use:       "setup [HOST]",
		Short:     "Register deskhand with an agent host",
		Long:      "Register deskhand's server, its hooks or plugin, and its skill, with one of: " + names + ".\nWith no host, it offers those that are installed. The rest of each file stays as it is, and a backup is kept beside it.\nOn Linux, `setup gnome` and `setup kde` let deskhand operate that Wayland desktop.",
		ValidArgs: setup.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !regexp.MustCompile(`^(|auto|virtual|:\d+(\.\d+)?|wayland-\d+)$`).MatchString(options.Display) {
				return fmt.Errorf("--display is %q; give auto, virtual or a display such as :1", options.Display)
			}
			switch len(args) {
			case 0:
				return offerHosts(cmd, options, printOnly)
			case 1:
				if desktop, ok := desktopSetups[args[0]]; ok {
					return desktop.run(cmd.Context(), cmd.OutOrStdout(), args[0], printOnly, options.Remove)
				}
				return setUp(cmd.OutOrStdout(), args[0], options, printOnly)
			}
			return fmt.Errorf("name one host: %s", names)
		},
	}
	command.Flags().BoolVar(&printOnly, "print", false, "show deskhand's entries and their files, and change nothing")
	command.Flags().BoolVar(&options.Remove, "remove", false, "take deskhand out again; its settings and state stay")
	command.Flags().StringVar(&options.Display, "display", "", "the agent's desktop: auto, virtual or :N (default: as last set up, else auto; virtual for dsh without its web page)")
	command.Flags().Var((*sessionName)(&options.Session), "session", "have the server attach to this session, whose desktop outlives it (default: as last set up)")
	root.AddCommand(command)
}

func setUp(out io.Writer, host string, options setup.Options, printOnly bool) error {
	plan, err := planSetup(host, options)
	if err != nil {
		return err
	}
	if printOnly {
		return printPlan(out, plan, options.Remove)
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	reportSetup(out, plan, options.Remove)
	return nil
}

func planSetup(host string, options setup.Options) (plan setup.Plan, err error) {
	if options.Command, err = installedPath(); err != nil {
		return plan, err
	}
	// A host goes on without a hook whose program has gone.
	if !options.Remove && inNpxCache(options.Command) {
		return plan, errors.New("this copy is in npx's cache, which npm may empty, and the host's tools would then run unguarded; install it with `npm install --global`, and run setup from there")
	}
	if home := strings.TrimSpace(os.Getenv("DESKHAND_HOME")); home != "" {
		if options.Home, err = filepath.Abs(config.ExpandTilde(home)); err != nil {
			return plan, err
		}
	}
	return setup.New(host, options)
}

func inNpxCache(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "_npx")
}

// installedPath is this program's path. It prefers the one on PATH, which may be a link that
// outlives an upgrade.
func installedPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("deskhand"); err == nil {
		found, _ := os.Stat(onPath)
		running, _ := os.Stat(self)
		if os.SameFile(found, running) {
			return onPath, nil
		}
	}
	return self, nil
}

const notSetUp = "deskhand is not set up there; nothing was changed."

func printPlan(out io.Writer, plan setup.Plan, remove bool) error {
	// The entries are worth showing even for a broken file, which must then be edited by hand.
	if err := plan.Problem(); remove && err != nil {
		return err
	}
	var lines []string
	for _, change := range plan.Changes {
		switch {
		case change.Incidental:
		case remove && change.Deletes():
			lines = append(lines, "would delete "+change.Name)
		case remove && change.Needed():
			lines = append(lines, "would take deskhand out of "+change.Name)
		case remove:
		case change.Entry == "":
			lines = append(lines, "# "+change.Name+" holds the plugin, which only set-up can write\n")
		default:
			lines = append(lines, "# "+change.Name+"\n"+change.Entry)
		}
	}
	fmt.Fprintln(out, cmp.Or(strings.Join(slices.Compact(lines), "\n"), notSetUp))
	return nil
}

func reportSetup(out io.Writer, plan setup.Plan, remove bool) {
	var lines []string
	for _, change := range plan.Changes {
		switch {
		case change.Incidental:
		case change.Deletes():
			lines = append(lines, "deleted "+change.Name)
		case change.BacksUp():
			lines = append(lines, fmt.Sprintf("updated %s (backup: %s)", change.Name, filepath.Base(change.Path)+setup.BackupSuffix))
		case change.Needed():
			lines = append(lines, "wrote "+change.Name)
		}
	}
	done := strings.Join(slices.Compact(lines), "\n")
	if remove {
		fmt.Fprintln(out, cmp.Or(done, notSetUp))
		return
	}
	fmt.Fprintln(out, cmp.Or(done, "deskhand is set up already; nothing was changed."))
	fmt.Fprintln(out, strings.Join(plan.Advice, "\n"))
}
