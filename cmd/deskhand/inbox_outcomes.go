package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskhand/attention"
)

func outcomesCommand() *cobra.Command {
	cmd := filteredCommand("outcomes", "List receipts for what became of items", func(c inboxCall, filter attention.OutcomeFilter) error {
		outcomes, err := c.supervisor.Outcomes(c.ctx, filter)
		return answer(c, outcomes, err, c.printOutcomes)
	})
	cmd.AddCommand(recordOutcomeCommand(),
		filteredCommand("delete", "Delete the receipts of a --trial, or from --before a date", func(c inboxCall, filter attention.OutcomeFilter) error {
			type result struct {
				Deleted int `json:"deleted"`
			}
			deleted, err := c.supervisor.DeleteOutcomes(c.ctx, filter)
			return answer(c, result{deleted}, err, func(w io.Writer, r result) { fmt.Fprintf(w, "Deleted %d.\n", r.Deleted) })
		}))
	return cmd
}

func reportCommand() *cobra.Command {
	return filteredCommand("report", "Sum up the receipts", func(c inboxCall, filter attention.OutcomeFilter) error {
		report, err := c.supervisor.Report(c.ctx, filter)
		return answer(c, report, err, printReport)
	})
}

func filteredCommand(use, short string, run func(inboxCall, attention.OutcomeFilter) error) *cobra.Command {
	var filter attention.OutcomeFilter
	var since, before string
	cmd := inboxCommand(use, short, cobra.NoArgs, func(c inboxCall) error {
		var sinceErr, beforeErr error
		filter.Since, sinceErr = parseDateFlag("since", since)
		filter.Before, beforeErr = parseDateFlag("before", before)
		if err := cmp.Or(sinceErr, beforeErr); err != nil {
			return err
		}
		return run(c, filter)
	})
	flags := cmd.Flags()
	flags.StringVar(&filter.Source, "source", "", "only real, controlled or replay")
	flags.StringVar(&filter.TrialID, "trial", "", "only this trial")
	flags.StringVar(&since, "since", "", "only from this date or time on")
	flags.StringVar(&before, "before", "", "only from before this date or time")
	flags.IntVar(&filter.Limit, "limit", 0, "only the newest so many")
	return cmd
}

func parseDateFlag(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("--%s must be like 2026-01-05 or 2026-01-05T09:00:00Z, not %.40q", flag, text)
}

func recordOutcomeCommand() *cobra.Command {
	var o attention.Outcome
	cmd := inboxCommand("record ID", "Make or update an item's receipt in a trial", cobra.ExactArgs(1), func(c inboxCall) error {
		o.ItemID = c.args[0]
		recorded, err := c.supervisor.RecordOutcome(c.ctx, o)
		return answer(c, []attention.Outcome{recorded}, err, c.printOutcomes)
	})
	flags := cmd.Flags()
	flags.StringVar(&o.TrialID, "trial", "", "the trial's name (required)")
	cobra.CheckErr(cmd.MarkFlagRequired("trial"))
	flags.StringVar(&o.Source, "source", "real", "real, controlled or replay")
	flags.StringVar(&o.TaskOrigin, "origin", "", "where the task came from: natural, controlled or replay")
	flags.StringVar(&o.Feedback, "feedback", "", "useful or not-useful")
	flags.StringVar(&o.LaterOutcome, "later", "", "continued, completed, failed, aborted, recovered or user-stopped")
	flags.StringVar(&o.LatencyBucket, "latency", "", "under-1m, 1-5m, 5-15m or over-15m")
	flags.StringSliceVar(&o.ReviewFlags, "flag", nil, "what was wrong, such as false-stall or wrong-level")
	flags.BoolVar(&o.Opened, "opened", false, "you looked, though not through deskhand")
	return cmd
}

func (c inboxCall) printOutcomes(w io.Writer, outcomes []attention.Outcome) {
	if len(outcomes) == 0 {
		fmt.Fprintf(w, "No receipts. `%s` makes one.\n", c.home.Command("inbox outcomes record ID --trial NAME"))
		return
	}
	fmt.Fprintln(w, "TRIAL\tSOURCE\tITEM\tLEVEL\tREASON\tFEEDBACK\tLATER\tLATENCY\tRECORDED\tFLAGS")
	for _, o := range outcomes {
		fmt.Fprintln(w, strings.Join([]string{
			o.TrialID, o.Source, o.ItemID, string(o.Level), string(o.Reason), o.Feedback, o.LaterOutcome, o.LatencyBucket,
			localTime(o.RecordedAt), strings.Join(o.ReviewFlags, ","),
		}, "\t"))
	}
}

func printReport(w io.Writer, r attention.Report) {
	fmt.Fprintf(w, "receipts\t%d: %d opened, %d acknowledged, %d snoozed, %d muted, %d recovered before being opened\n",
		r.Total, r.Opened, r.Acknowledged, r.Snoozed, r.Muted, r.RecoveredBeforeOpen)
	if r.UsefulRate != nil {
		fmt.Fprintf(w, "useful\t%.0f%% of those rated\n", *r.UsefulRate*100)
	}
	for _, field := range slices.Sorted(maps.Keys(r.By)) {
		fmt.Fprintf(w, "%s\t%s\n", field, formatCounts(r.By[field]))
	}
}

func formatCounts[K ~string](counts map[K]int) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
