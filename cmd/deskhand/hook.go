package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/attention"
	"deskhand/hosts/hook"
	"deskhand/safety"
)

const (
	// pauseBudget is for recording an event at which the agent pauses anyway. Codex allows some only 1 s.
	pauseBudget = 500 * time.Millisecond
	// catchUpBudget is as long as someone at a terminal should wait for a fresher list.
	catchUpBudget = 3 * time.Second
	// drainBudget outlasts any honest hold on a database.
	drainBudget = 30 * time.Second
	// blockStatus is the exit status that both hosts read as "block", with stderr as the reason.
	blockStatus = 2
)

func init() {
	var host string
	var drain bool
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer one Claude Code or Codex hook event; the host runs it",
		RunE: func(*cobra.Command, []string) error {
			if drain {
				queue, err := openHookQueue()
				if err != nil {
					return err
				}
				return drainAndClose(queue, drainBudget)
			}
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return errors.New("hook reads one JSON event from a host on stdin; `deskhand setup HOST` registers it")
			}
			runHook(host, openHookQueue)
			return nil
		},
	}
	command.Flags().StringVar(&host, "host", string(attention.ClaudeCode), "the host's `name`, for the inbox and the list of tools")
	command.Flags().BoolVar(&drain, "drain", false, "record the events that hooks have queued")
	_ = command.Flags().MarkHidden("drain")
	// A plain error would end with status 1, which lets the tool run.
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		runHook(host, func() (hook.Queue, error) {
			return hook.Queue{}, fmt.Errorf("the hook's command line is wrong: %w", err)
		})
		return nil
	})
	root.AddCommand(command)
}

func openHookQueue() (hook.Queue, error) {
	a, err := openApp(context.Background())
	if err != nil {
		return hook.Queue{}, err
	}
	return a.hookQueue(), nil
}

func (a *app) hookQueue() hook.Queue {
	return hook.Queue{StateDir: a.home.StateDir, Guard: a.guard, Supervisor: a.supervisor}
}

func runHook(host string, open func() (hook.Queue, error)) {
	signal.Reset() // reading stdin would not notice main's context ending
	signal.Ignore(syscall.SIGPIPE)
	var queue hook.Queue
	note, unsaid := hook.Hook{Source: attention.Source(host), Open: func() (_ *safety.Guard, _ string, err error) {
		queue, err = open()
		return queue.Guard, queue.StateDir, err
	}}.Answer(os.Stdin, os.Stdout)
	if unsaid != nil {
		fmt.Fprintln(os.Stderr, unsaid)
		os.Exit(blockStatus)
	}
	if note == nil {
		return
	}
	if err := recordNote(queue, note); err != nil {
		slog.Warn("the event did not reach the inbox", "error", err)
	}
}

// recordNote leaves the databases to another process during a tool call: one sync of a slow disk
// takes longer than the whole hook may.
func recordNote(queue hook.Queue, note *hook.Note) (err error) {
	// A panic would end with the status that blocks a call, or keeps a finished agent going.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if err := queue.Add(note); err != nil {
		return err
	}
	if !note.OnCall && drainAndClose(queue, pauseBudget) == nil {
		return nil
	}
	return startDetached("hook", "--drain")
}

func drainAndClose(queue hook.Queue, budget time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), budget)
	defer cancel()
	return errors.Join(queue.Drain(ctx), queue.Guard.Close(), queue.Supervisor.Close())
}

// catchUpWithHooks lets a command see the event of a hook that has only just ended.
func (a *app) catchUpWithHooks(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, catchUpBudget)
	defer cancel()
	_ = a.hookQueue().Drain(ctx) // what is left is the detached drainer's
}
