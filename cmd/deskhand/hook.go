package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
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
	// callBudget is what recording may add to a tool call, out of the 25 ms for the whole hook.
	callBudget = 12 * time.Millisecond
	// pauseBudget is for the other events, at which the agent pauses anyway. Codex allows some only 1 s.
	pauseBudget = 500 * time.Millisecond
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
				return drainHookQueue()
			}
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return errors.New("hook reads one JSON event from a host on stdin; `deskhand setup HOST` registers it")
			}
			runHook(host, openHookQueue)
			return nil
		},
	}
	command.Flags().StringVar(&host, "host", string(attention.ClaudeCode), "the host's `name`, for the inbox and the list of tools")
	command.Flags().BoolVar(&drain, "drain", false, "record what earlier hooks had no time for")
	_ = command.Flags().MarkHidden("drain")
	// A plain error would end with status 1, which lets the tool run.
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		runHook(host, func() (hook.Queue, error) { return hook.Queue{}, fmt.Errorf("the hook's command line is wrong: %w", err) })
		return nil
	})
	root.AddCommand(command)
}

func openHookQueue() (hook.Queue, error) {
	a, err := openApp(context.Background())
	if err != nil {
		return hook.Queue{}, err
	}
	return hook.Queue{StateDir: a.home.StateDir, Guard: a.guard, Supervisor: a.supervisor}, nil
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
	if err := recordInTime(queue, note); err != nil {
		slog.Warn("the event did not reach the inbox", "error", err)
	}
}

// recordInTime leaves the recording to another process if it takes too long.
func recordInTime(queue hook.Queue, note *hook.Note) error {
	if err := queue.Add(note); err != nil {
		return err
	}
	budget := pauseBudget
	if note.OnCall {
		budget = callBudget
	}
	ctx, cancel := context.WithTimeout(context.Background(), budget)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- drainAndClose(ctx, queue) }()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	drainer := exec.Command(self, "hook", "--drain")
	drainer.SysProcAttr = detachedProcess()
	return drainer.Start()
}

func drainHookQueue() error {
	queue, err := openHookQueue()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), drainBudget)
	defer cancel()
	return drainAndClose(ctx, queue)
}

func drainAndClose(ctx context.Context, queue hook.Queue) (err error) {
	// A panic would end with the status that blocks the call, or keeps a finished agent going.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return errors.Join(queue.Drain(ctx), queue.Guard.Close(), queue.Supervisor.Close())
}
