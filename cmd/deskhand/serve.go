package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/server"
)

// startLength is several times what a host needs to greet a server and list its tools.
const startLength = 50 * time.Millisecond

func init() {
	var flags sessionFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server on stdio",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return serve(command.Context(), flags) },
	}
	flags.addTo(command)
	root.AddCommand(command)
}

func serve(ctx context.Context, flags sessionFlags) error {
	// Unhandled, a write to a host that has gone would end the process with buttons still down.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// Starting makes just enough garbage for one collection, which would hold up the tool list by a tenth.
	usual := debug.SetGCPercent(-1)
	time.AfterFunc(startLength, func() { debug.SetGCPercent(usual) })
	s, err := openSession(ctx, flags.displayFlags)
	if err != nil {
		return err
	}
	defer s.Close()
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "deskhand: waiting for an MCP host on stdin; Ctrl+C ends it. `deskhand setup` has your host start it, and `deskhand call` runs a tool from here.")
	}
	if flags.name != "" {
		return serveAttached(ctx, s, flags)
	}
	defer s.runInBackground(ctx)()
	return server.Serve(ctx, s.toolbox, buildVersion(), os.Stdin, os.Stdout)
}

// runInBackground does the chores of a process that keeps a desktop, until the returned function is called.
func (s *session) runInBackground(ctx context.Context) (stop func()) {
	unregister := s.register()
	ctx, cancel := context.WithCancel(ctx)
	go s.supervisor.Run(ctx)
	go s.guard.KeepTidy(ctx)
	return func() {
		cancel()
		unregister()
	}
}

// serveAttached has the named session run the tools, so s never opens its desktop. The protocol stays
// here, with the list of tools and the host's approval forms, and so outlasts a session that ends.
func serveAttached(ctx context.Context, s *session, flags sessionFlags) error {
	client, err := newClient(flags)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.Attach(ctx); err != nil {
		return err
	}
	s.nameAfter(client.Folder)
	box := server.Toolbox{Tools: s.toolbox.Tools, Guard: s.guard, Settings: s.settings, Forward: client.Call, Introduce: func(host string) {
		s.introduce(host)
		client.Introduce(host)
	}}
	return server.Serve(ctx, box, buildVersion(), os.Stdin, os.Stdout)
}
