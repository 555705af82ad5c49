package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"deskhand/attention"
)

func init() {
	var filter attention.Filter
	inbox := inboxCommand("inbox", "List what waits for your attention", cobra.NoArgs, func(c inboxCall) error {
		items, err := c.supervisor.Inbox(c.ctx, filter)
		return answer(c, items, err, printItems)
	})
	inbox.PersistentFlags().Bool("json", false, "print JSON")
	inbox.Flags().BoolVar(&filter.All, "all", false, "also list snoozed, muted and closed items")
	inbox.Flags().IntVar(&filter.Limit, "limit", 0, "list at most this many")

	inbox.AddCommand(
		acknowledgeCommand(), snoozeCommand(), feedbackCommand(), outcomesCommand(), reportCommand(), replayCommand(), eventsCommand(), deliverCommand(),
		itemCommand("mute ID...", "Silence items, and their like, for an hour", func(c inboxCall, id string) (attention.Item, error) {
			return c.supervisor.Mute(c.ctx, id, attention.Owner)
		}),
		itemCommand("reopen ID...", "End a snooze or a mute, or undo an acknowledgement", func(c inboxCall, id string) (attention.Item, error) {
			return c.supervisor.Reopen(c.ctx, id)
		}),
		inboxCommand("explain ID", "Show the evidence and rules behind an item", cobra.ExactArgs(1), func(c inboxCall) error {
			explanation, err := c.supervisor.Explain(c.ctx, c.args[0])
			return answer(c, explanation, err, printExplanation)
		}),
		inboxCommand("jump ID", "Show the way to an item's session", cobra.ExactArgs(1), func(c inboxCall) error {
			jump, err := c.supervisor.Jump(c.ctx, c.args[0], attention.Owner)
			return answer(c, jump, err, func(w io.Writer, jump attention.Jump) { fmt.Fprintln(w, jump.Hint) })
		}),
		inboxCommand("status", "Show the budget, the timers and what became of alerts", cobra.NoArgs, func(c inboxCall) error {
			status, err := c.supervisor.Status(c.ctx)
			return answer(c, status, err, c.printSupervisor)
		}),
	)
	root.AddCommand(inbox)
}

// inboxCall is one run of an inbox command.
type inboxCall struct {
	*app
	ctx  context.Context
	cmd  *cobra.Command
	args []string
}

func inboxCommand(use, short string, args cobra.PositionalArgs, run func(inboxCall) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		a, err := openApp(cmd.Context())
		if err != nil {
			return err
		}
		defer a.Close()
		a.guard.Tidy(cmd.Context())
		a.catchUpWithHooks(cmd.Context())
		return run(inboxCall{app: a, ctx: cmd.Context(), cmd: cmd, args: args})
	}}
}

// answer prints a result as JSON, or as text whose tabs make columns.
func answer[T any](c inboxCall, value T, err error, text func(io.Writer, T)) error {
	if err != nil {
		return err
	}
	if asJSON, _ := c.cmd.Flags().GetBool("json"); asJSON {
		return json.NewEncoder(c.cmd.OutOrStdout()).Encode(value)
	}
	columns := tabwriter.NewWriter(c.cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	text(columns, value)
	return columns.Flush()
}

// itemCommand changes each item that is named, and changes none if one does not exist.
func itemCommand(use, short string, change func(c inboxCall, id string) (attention.Item, error)) *cobra.Command {
	return inboxCommand(use, short, cobra.MinimumNArgs(1), func(c inboxCall) error {
		for _, id := range c.args {
			if _, err := c.supervisor.Explain(c.ctx, id); err != nil {
				return err
			}
		}
		var items []attention.Item
		for _, id := range c.args {
			item, err := change(c, id)
			if err != nil {
				return err
			}
			items = append(items, item)
		}
		return answer(c, items, nil, printItems)
	})
}

func acknowledgeCommand() *cobra.Command {
	cmd := itemCommand("acknowledge ID...", "Close items", func(c inboxCall, id string) (attention.Item, error) {
		return c.supervisor.Acknowledge(c.ctx, id, attention.Owner)
	})
	cmd.Aliases = []string{"ack"}
	return cmd
}

// snoozeCommand takes one item, so that in "snooze 7 10" the 10 cannot be taken for another.
func snoozeCommand() *cobra.Command {
	var minutes int
	cmd := inboxCommand("snooze ID [MINUTES]", "Hide an item, and be called again if it is still open", cobra.RangeArgs(1, 2), func(c inboxCall) (err error) {
		if len(c.args) == 2 {
			minutes, err = strconv.Atoi(c.args[1])
		}
		if err != nil || minutes < 1 || minutes > attention.MaxSnooze {
			return fmt.Errorf("a snooze is a whole number of minutes from 1 to %d", attention.MaxSnooze)
		}
		item, err := c.supervisor.Snooze(c.ctx, c.args[0], minutes, attention.Owner)
		return answer(c, []attention.Item{item}, err, printItems)
	})
	cmd.Flags().IntVar(&minutes, "minutes", attention.DefaultSnooze, "for how long")
	return cmd
}

func feedbackCommand() *cobra.Command {
	var note string
	cmd := inboxCommand("feedback ID useful|not-useful", "Say whether an item was worth the look", cobra.ExactArgs(2), func(c inboxCall) error {
		rating := c.args[1]
		if rating != "useful" && rating != "not-useful" {
			return fmt.Errorf("the rating is useful or not-useful, not %.40q", rating)
		}
		item, err := c.supervisor.Feedback(c.ctx, c.args[0], rating == "useful", note, attention.Owner)
		return answer(c, []attention.Item{item}, err, func(w io.Writer, _ []attention.Item) {
			fmt.Fprintf(w, "Item %s is rated %s.\n", item.ID, rating)
		})
	})
	cmd.Flags().StringVar(&note, "note", "", "a sentence or two; what looks like a key or a path is removed")
	return cmd
}

func deliverCommand() *cobra.Command {
	cmd := inboxCommand("deliver", "Send the alerts that are waiting", cobra.NoArgs, func(c inboxCall) error {
		return c.supervisor.Deliver(c.ctx)
	})
	cmd.Hidden = true
	return cmd
}

func localTime(t time.Time) string { return t.Local().Format("Jan 2 15:04") }

func printItems(w io.Writer, items []attention.Item) {
	if len(items) == 0 {
		fmt.Fprintln(w, "Nothing needs your attention.")
		return
	}
	fmt.Fprintln(w, "ID\tLEVEL\tREASON\tFROM\tWHEN\tSTATUS\tWHAT")
	for _, item := range items {
		status, what := string(item.Status), item.Summary
		switch item.Status {
		case attention.Snoozed:
			status += " until " + localTime(item.SnoozedUntil)
		case attention.Muted:
			status += " until " + localTime(item.MutedUntil)
		}
		if item.Count > 1 {
			what += fmt.Sprintf(" (+%d more)", item.Count-1)
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", item.ID, item.Level, item.Reason, item.Who(), localTime(item.UpdatedAt), status, what)
	}
}

func (c inboxCall) printSupervisor(w io.Writer, s attention.Status) {
	fmt.Fprintf(w, "Open items\t%d, highest %s\n", s.Open, s.Level)
	fmt.Fprintf(w, "Sessions\t%d\n", s.Sessions)
	fmt.Fprintf(w, "Budget\t%d of %d interrupts used in the last hour\n", s.Budget.Used, s.Budget.Limit)
	fmt.Fprintf(w, "Quiet now\t%t\n", s.Quiet)
	if s.Lease != nil {
		fmt.Fprintf(w, "Timers\trun by process %d\n", s.Lease.PID)
	} else {
		fmt.Fprintf(w, "Timers\tnot running, so no stall alerts; keep `%s` or a server running\n", c.home.Command("console"))
	}
	fmt.Fprintf(w, "Alerts go to\t%s\n", strings.Join(append([]string{"inbox"}, s.Sinks...), ", "))
	fmt.Fprintf(w, "Alerts\t%s\n", formatCounts(s.Deliveries))
}
