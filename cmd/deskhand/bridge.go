package main

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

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
			a, err := openApp(cmd.Context())
			if err != nil {
				return err
			}
			defer a.Close()
			// This guard also keeps the agent from editing the plugin.
			a.guard = safety.New(a.home, a.settings.Current, safety.Options{Observer: guardObserver(a.supervisor), Protected: dsh.Protected(a.home)})

			ctx, stop := context.WithCancel(cmd.Context())
			defer stop()
			go a.supervisor.Run(ctx)
			bridge := dsh.Bridge{Settings: a.settings, Guard: a.guard, Supervisor: a.supervisor}
			return bridge.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	})
}
