package main

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"deskhand/config"
	"deskhand/hosts/dsh"
	"deskhand/safety"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "bridge",
		Short: "Serve the dsh plugin on JSON lines; the plugin starts it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// When dsh dies, the bridge must live long enough to say so.
			signal.Ignore(syscall.SIGPIPE)
			settings, err := openSettings()
			if err != nil {
				return err
			}
			home := settings.Home()
			supervisor := newSupervisor(home, settings.Current)
			defer supervisor.Close()
			guard := safety.New(home, settings.Current, safety.Options{Observer: guardObserver(supervisor), Protected: dsh.Protected(home)})
			defer guard.Close()

			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			go supervisor.Run(ctx)
			bridge := dsh.Bridge{Settings: settings, Guard: guard, Supervisor: supervisor}
			return bridge.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	})
}

func openSettings() (*config.Source, error) {
	home, err := config.FindHome()
	if err != nil {
		return nil, err
	}
	return config.Open(home)
}
