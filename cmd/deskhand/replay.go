package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/routine"
	"deskhand/safety"
	"deskhand/tools"
)

const (
	// maxRoutine holds a thousand steps with pages of text.
	maxRoutine = 16 << 20
	// ownerPoll is how soon a replay goes on once the owner has answered.
	ownerPoll = 250 * time.Millisecond
)

type replayFlags struct {
	sessionFlags
	set  []string
	from int
	wait bool
}

func init() {
	var flags replayFlags
	command := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run a routine, with no model",
		Long: `Runs the steps of a routine through the same guards as an agent's. It waits for each target and
checks each effect. At the first difference it prints the state and fails.`,
		Example: "  deskhand trace export --routine > booking.yaml\n  deskhand replay booking.yaml --set guest=Ada",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("wait") {
				flags.wait = term.IsTerminal(int(os.Stdin.Fd()))
			}
			return replayFile(command.Context(), command.OutOrStdout(), args[0], flags)
		},
	}
	flags.addTo(command)
	command.Flags().StringArrayVar(&flags.set, "set", nil, "give a parameter this value, as `NAME=VALUE`")
	command.Flags().IntVar(&flags.from, "from", 1, "start at the step with this `number`")
	command.Flags().BoolVar(&flags.wait, "wait", false, "wait for the owner's answer when a step is held (default: at a terminal)")
	root.AddCommand(command)
}

func replayFile(ctx context.Context, out io.Writer, path string, flags replayFlags) error {
	a, err := openApp(ctx)
	if err != nil {
		return err
	}
	defer a.Close()
	r, err := readRoutine(path, flags.set, tools.All(tools.Parts{Guard: a.guard, Settings: a.settings, Supervisor: a.supervisor}))
	if err != nil {
		return fmt.Errorf("%w\nNo step was run", err)
	}
	if flags.from < 1 || flags.from > len(r.Steps) {
		return fmt.Errorf("--from must be from 1 to %d, the routine's steps", len(r.Steps))
	}
	for _, s := range r.Steps[flags.from-1:] {
		if name := s.Arguments.Text("secret"); name != "" {
			if _, err := a.guard.Secrets().Find(name); err != nil {
				return fmt.Errorf("%s: line %d: %s\nNo step was run. `deskhand secret set` stores a secret", path, s.Line, refusal.From(err).Message)
			}
		}
	}
	box, closeTools, err := openTools(ctx, flags.sessionFlags)
	if err != nil {
		return err
	}
	defer closeTools()
	player := routine.Player{Tools: box, Out: out, AwaitOwner: func(ctx context.Context, held error) bool {
		return flags.wait && awaitAnswer(ctx, out, a.guard, held)
	}}
	stop, stopped := errors.AsType[*routine.Stop](player.Play(ctx, r, flags.from))
	if !stopped {
		return nil
	}
	return fmt.Errorf("%s stopped at step %d, on line %d. %s", path, stop.Number, stop.Step.Line, wayOn(stop, len(r.Steps), flags))
}

func readRoutine(path string, assignments []string, all []tools.Tool) (routine.Routine, error) {
	set := map[string]string{}
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return routine.Routine{}, fmt.Errorf("--set %.60q has no =. Write it as NAME=VALUE", assignment)
		}
		set[name] = value
	}
	file, err := os.Open(path)
	if err != nil {
		return routine.Routine{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxRoutine+1))
	if err != nil {
		return routine.Routine{}, err
	}
	if len(data) > maxRoutine {
		return routine.Routine{}, fmt.Errorf("%s is over %d MiB, so it is no routine", path, maxRoutine>>20)
	}
	r, err := routine.Parse(data, set, all)
	if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// awaitAnswer shows a held step's question, and returns once it is answered or has lapsed.
func awaitAnswer(ctx context.Context, out io.Writer, guard *safety.Guard, held error) bool {
	question := refusal.From(held).Message
	fmt.Fprintf(out, "Waiting for the owner: %s\n", question)
	for wait.Sleep(ctx, ownerPoll) == nil {
		pending, err := guard.Pending(ctx)
		i := slices.IndexFunc(pending, func(p safety.Approval) bool { return strings.Contains(question, p.ID) })
		if err != nil || i < 0 {
			return err == nil
		}
		// Once it has lapsed, the same call would only ask again.
		if time.Until(pending[i].Expires) < 4*ownerPoll {
			return false
		}
	}
	return false
}

// wayOn says how to go on from where a replay stopped.
func wayOn(stop *routine.Stop, steps int, flags replayFlags) string {
	held := refusal.Is(stop, refusal.ApprovalRequired)
	switch lost := flags.name == "" && flags.realDisplay() == ""; {
	case lost && held:
		return "Its desktop has ended with it. Replay with --wait, and answer while it waits"
	case lost:
		return "Its desktop has ended with it; --session NAME keeps one for an agent to take over"
	case held:
		return fmt.Sprintf("Once it is approved, go on with --from %d", stop.Number)
	case stop.Sent && stop.Number == steps:
		return "That step was sent, and was the last"
	case stop.Sent:
		return fmt.Sprintf("That step was sent. When the desktop is as it should be, go on with --from %d", stop.Number+1)
	}
	return fmt.Sprintf("When the desktop is as it should be, go on with --from %d", stop.Number)
}
