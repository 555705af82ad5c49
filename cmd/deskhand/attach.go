package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/safety"
	"deskhand/server/named"
	"deskhand/tools"
)

// sessionFlags choose the desktop, and whether it is this process's own or a named session's.
type sessionFlags struct {
	displayFlags
	name sessionName
}

func (f *sessionFlags) addTo(command *cobra.Command) {
	f.displayFlags.addTo(command)
	command.Flags().Var(&f.name, "session", "attach to this session, whose desktop outlives the command, and start it if need be")
}

// sessionName is a flag that refuses a bad name, and so the empty one that an unset variable gives.
type sessionName string

func (n *sessionName) Set(name string) error {
	*n = sessionName(name)
	return named.CheckName(name)
}

func (n *sessionName) String() string { return string(*n) }
func (*sessionName) Type() string     { return "NAME" }

// toolCaller calls the tools. Whatever goes wrong comes back as an error that refusal.From can read.
type toolCaller interface {
	Call(ctx context.Context, name string, arguments json.RawMessage) (tools.Result, error)
}

// openTools gives a shell command the tools: a named session's, or else its own.
func openTools(ctx context.Context, flags sessionFlags) (box toolCaller, closeTools func(), err error) {
	if flags.name != "" {
		client, err := newClient(flags)
		return client, func() {}, err
	}
	s, err := openSession(ctx, flags.displayFlags)
	if err != nil {
		return nil, nil, err
	}
	// A call that is held ends at once, and its repeat is another process. A virtual desktop does not last that long.
	if display := flags.realDisplay(); display != "" {
		s.guard.JoinSession("call "+display, safety.CallIdleTime)
	}
	return s.toolbox, s.Close, nil
}

// newClient opens neither the settings nor the state, which keeps a call from the shell quick.
func newClient(flags sessionFlags) (*named.Client, error) {
	if _, _, err := newOpener(flags.displayFlags); err != nil {
		return nil, err
	}
	home, err := config.FindHome()
	if err != nil {
		return nil, err
	}
	client := &named.Client{Folder: named.In(home, string(flags.name)), Version: buildVersion()}
	if client.Wish.Size = flags.size.Point; flags.display != autoDisplay {
		client.Wish.Display = flags.desktop().Display
	}
	client.Start = func(ctx context.Context) error { return startSession(ctx, flags) }
	client.Introduce(agent.Shell)
	return client, nil
}

// startSession starts the session through a process that ends at once, so that it is not among the
// descendants that a host kills along with its server.
func startSession(ctx context.Context, flags sessionFlags) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	output, err := exec.CommandContext(ctx, self, append(flags.runArgs(), "--detach")...).CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); ran && len(output) > 0 {
		err = errors.New(strings.TrimSpace(strings.ReplaceAll(string(output), "deskhand: ", "")))
	}
	if err != nil {
		return fmt.Errorf("cannot start session %s: %w", flags.name, err)
	}
	return nil
}

// runArgs are the arguments of the session's own process.
func (f *sessionFlags) runArgs() []string {
	args := []string{"session", "run", "--session", string(f.name), "--display", f.display}
	if size := f.size.String(); size != "" {
		args = append(args, "--size", size)
	}
	return args
}
