package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"deskhand/attention"
	"deskhand/internal/config"
)

func eventsCommand() *cobra.Command {
	return inboxCommand("events", "Print the recorded events, one a line, for replay", cobra.NoArgs, func(c inboxCall) error {
		events, err := c.supervisor.Events(c.ctx)
		lines := json.NewEncoder(c.cmd.OutOrStdout())
		for i := 0; err == nil && i < len(events); i++ {
			err = lines.Encode(events[i])
		}
		return err
	})
}

func replayCommand() *cobra.Command {
	var baseline, candidate string
	cmd := inboxCommand("replay FILE", "Run recorded events under two settings and compare; - is stdin", cobra.ExactArgs(1), func(c inboxCall) error {
		events, err := readEventFile(c.args[0], c.cmd.InOrStdin())
		if err != nil {
			return err
		}
		var runs []attention.Replayed
		for _, file := range []string{baseline, candidate} {
			settings, err := attentionSettingsIn(file, c.settings)
			if err != nil {
				return err
			}
			run, err := attention.Replay(c.ctx, events, settings)
			if err != nil {
				return err
			}
			runs = append(runs, run)
		}
		return answer(c, attention.Compare(runs[0], runs[1]), nil, printComparison)
	})
	cmd.Flags().StringVar(&candidate, "candidate", "", "the settings `file` to try (default: the settings in force)")
	cmd.Flags().StringVar(&baseline, "baseline", "", "the settings `file` to compare with (default: the settings in force)")
	return cmd
}

func readEventFile(name string, input io.Reader) ([]attention.Event, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	events, err := attention.ReadEvents(input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return events, nil
}

func attentionSettingsIn(file string, inForce *config.Source) (config.Attention, error) {
	if file == "" {
		return inForce.Current().Attention, nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return config.Attention{}, err
	}
	settings, err := config.Parse(text)
	if err != nil {
		return config.Attention{}, fmt.Errorf("%s: %w", file, err)
	}
	return settings.Attention, nil
}

func printComparison(w io.Writer, c attention.Comparison) {
	fmt.Fprintln(w, "\tBASELINE\tCANDIDATE")
	fmt.Fprintf(w, "items\t%d\t%d\n", len(c.Baseline.Items), len(c.Candidate.Items))
	for _, row := range []struct {
		name   string
		action attention.Action
	}{{"escalations", attention.Escalate}, {"interrupts", attention.Interrupt}, {"digests", attention.Digest}} {
		fmt.Fprintf(w, "%s\t%d\t%d\n", row.name, c.Baseline.Count(row.action), c.Candidate.Count(row.action))
	}
	fmt.Fprintln(w, "\nWHEN\tREASON\tBASELINE\tCANDIDATE")
	for _, row := range c.Rows {
		mark := ""
		if row.Changed {
			mark = "\tchanged"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s%s\n", localTime(row.At), row.Reason, row.Baseline, row.Candidate, mark)
	}
}
