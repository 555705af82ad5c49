package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"deskhand/internal/config"
	"deskhand/safety"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "stop",
		Short: "Halt every server's actions at once, until resume",
		Args:  cobra.NoArgs,
		RunE: withState(func(cmd *cobra.Command, home config.Home, guard *safety.Guard) error {
			if err := guard.Stop(cmd.Context()); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Stopped every server that keeps its state in %s.\nTo go on: %s\n", home.StateDir, home.Command("resume"))
			return err
		}),
	}, &cobra.Command{
		Use:   "resume",
		Short: "Let actions go ahead again after stop",
		Args:  cobra.NoArgs,
		RunE: withState(func(cmd *cobra.Command, _ config.Home, guard *safety.Guard) error {
			answer := "Resumed."
			if guard.Stopped(cmd.Context()) == nil {
				answer = "Nothing was stopped."
			} else if err := guard.Resume(cmd.Context()); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), answer)
			return err
		}),
	})
}

// withState runs a command that judges nothing. It does not read the settings, so that a
// broken file cannot keep the owner from the stop switch or the log.
func withState(run func(*cobra.Command, config.Home, *safety.Guard) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		home, err := config.FindHome()
		if err != nil {
			return err
		}
		guard := safety.New(home, config.Defaults, safety.Options{})
		defer guard.Close()
		return run(cmd, home, guard)
	}
}
