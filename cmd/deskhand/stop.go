package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"deskhand/internal/config"
	"deskhand/internal/control"
	"deskhand/safety"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "stop",
		Short: "Halt every server's actions at once, until resume",
		Args:  cobra.NoArgs,
		RunE:  stopServers,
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

func stopServers(cmd *cobra.Command, _ []string) error {
	home, err := config.FindHome()
	switch {
	case errors.Is(err, config.ErrNotMoved): // a record of the stop would take the place of the former log
		err = safety.SetStopSwitch(home)
	case err == nil:
		guard := safety.New(home, config.Defaults, safety.Options{})
		defer guard.Close()
		err = guard.Stop(cmd.Context())
	}
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nTo go on: %s\n", whatStopped(home), home.Command("resume"))
	}
	return err
}

// whatStopped names the servers that the switch has reached. To reach none most often means the wrong home.
func whatStopped(home config.Home) string {
	servers, err := control.List(home)
	for _, former := range home.Former() {
		earlier, failure := control.List(former)
		servers, err = append(servers, earlier...), errors.Join(err, failure)
	}
	switch {
	case err != nil:
		return fmt.Sprintf("Stopped every server that keeps its state in %s, but they cannot be counted: %v", home.StateDir, err)
	case len(servers) == 0:
		return fmt.Sprintf("Warning: found no server that keeps its state in %s. Any that starts there is stopped.\n"+
			"If an agent is at work, it has another home: run this again with --home and that folder.", home.StateDir)
	}
	text := "Stopped 1 server:"
	if len(servers) > 1 {
		text = fmt.Sprintf("Stopped %d servers:", len(servers))
	}
	for _, server := range servers {
		text += fmt.Sprintf("\n  %s (process %d)", server.Label, server.PID)
	}
	return text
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
