package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/hosts/setup"
	"deskhand/internal/config"
)

// noHostError gives the entry for a host that set-up does not know, with the full path, since a host
// that starts from a desktop's menu does not have the shell's PATH.
func noHostError(options setup.Options) error {
	text := "no agent host was found here; install one, or name one of: " + strings.Join(setup.Names(), ", ")
	if self, err := installedPath(); err == nil && !options.Remove && !inNpxCache(self) {
		command, _ := json.Marshal(self) // a string always can be
		args, _ := json.Marshal(options.ServeArgs())
		text += fmt.Sprintf("\nFor any other MCP host, this is the whole configuration:\n"+`  { "mcpServers": { "deskhand": { "command": %s, "args": %s } } }`, command, args)
	}
	return errors.New(text)
}

// offerHosts asks about each installed host, and sets up those that the owner wants. With
// nobody to ask, it changes nothing.
func offerHosts(cmd *cobra.Command, options setup.Options, printOnly bool) error {
	out, found := cmd.OutOrStdout(), setup.Installed()
	if len(found) == 0 {
		return noHostError(options)
	}
	question, flags := "Set deskhand up in %s? [y/n] ", ""
	if options.Remove {
		question, flags = "Take deskhand out of %s? [y/n] ", " --remove"
	}
	if options.Display != "" {
		flags += " --display " + options.Display
	}
	if options.Session != "" {
		flags += " --session " + options.Session
	}
	fmt.Fprintf(out, "Found %s.\n", strings.Join(found, ", "))
	if !printOnly && !term.IsTerminal(int(os.Stdin.Fd())) {
		home, err := config.FindHome()
		fmt.Fprintln(out, "Nothing was changed. Run the command for each one that you want:")
		for _, host := range found {
			fmt.Fprintln(out, " ", home.Command("setup "+host+flags))
		}
		return err
	}
	var failures error
	for _, host := range found {
		if !printOnly {
			fmt.Fprintf(out, question, host)
		}
		if printOnly || isYes(readAnswer(cmd.Context())) {
			failures = errors.Join(failures, setUp(out, host, options, printOnly))
		}
		if cmd.Context().Err() != nil {
			break
		}
	}
	return failures
}
