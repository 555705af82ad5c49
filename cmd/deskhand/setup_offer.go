package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/hosts/setup"
	"deskhand/internal/config"
)

// offerHosts asks about each installed host, and runs apply for those that the owner wants. With
// nobody to ask, it changes nothing.
func offerHosts(cmd *cobra.Command, remove bool, apply func(host string) error) error {
	out, found := cmd.OutOrStdout(), setup.Installed()
	if len(found) == 0 {
		return fmt.Errorf("no agent host was found here; install one, or name one of: %s", strings.Join(setup.Names(), ", "))
	}
	question, flag := "Set deskhand up in %s? [y/n] ", ""
	if remove {
		question, flag = "Take deskhand out of %s? [y/n] ", " --remove"
	}
	fmt.Fprintf(out, "Found %s.\n", strings.Join(found, ", "))
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		home, err := config.FindHome()
		fmt.Fprintln(out, "Nothing was changed. Run the command for each one that you want:")
		for _, host := range found {
			fmt.Fprintln(out, " ", home.Command("setup "+host+flag))
		}
		return err
	}
	var failures error
	for _, host := range found {
		fmt.Fprintf(out, question, host)
		if isYes(readAnswer(cmd.Context())) {
			failures = errors.Join(failures, apply(host))
		}
		if cmd.Context().Err() != nil {
			break
		}
	}
	return failures
}
