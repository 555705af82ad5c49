package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"deskhand/server"
)

func init() {
	var flags displayFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server on stdio",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return serve(command.Context(), flags) },
	}
	flags.addTo(command)
	root.AddCommand(command)
}

func serve(ctx context.Context, flags displayFlags) error {
	// Unhandled, a write to a host that has gone would end the process with buttons still down.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	s, err := openSession(ctx, flags)
	if err != nil {
		return err
	}
	defer s.Close()
	defer s.register()()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go s.supervisor.Run(ctx)
	go s.guard.KeepTidy(ctx)
	return server.Serve(ctx, s.toolbox, buildVersion(), os.Stdin, os.Stdout)
}
