// Deskhand gives an AI agent a desktop, and gives the agent's owner control over it.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// root is the command that each file of this package adds its own to.
var root = &cobra.Command{
	Use:           "deskhand",
	Short:         "A desktop for an AI agent, under its owner's control",
	Version:       versionAndCommit(),
	SilenceUsage:  true,
	SilenceErrors: true,
}

// commandGroup gives a command that only holds others. If it could not run, a mistyped one of those would print help and succeed.
func commandGroup(use, short string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
}

func main() {
	// Stdout belongs to the protocol or to the command's answer.
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; `%s --help` lists the flags", err, cmd.CommandPath())
	})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "deskhand:", err)
		os.Exit(1)
	}
}
