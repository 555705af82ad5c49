package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"deskhand/internal/config"
	"deskhand/safety"
)

func init() {
	var asJSON bool
	var limit int
	command := &cobra.Command{
		Use:   "log",
		Short: "Show the latest actions and their verdicts",
		Args:  cobra.NoArgs,
		RunE: withState(func(cmd *cobra.Command, _ config.Home, guard *safety.Guard) error {
			if limit < 1 {
				return fmt.Errorf("--limit must be at least 1; the log keeps %d records", safety.MaxLog)
			}
			entries, err := guard.Log(cmd.Context(), limit)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(entries)
			}
			return printLog(cmd.OutOrStdout(), entries)
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	command.Flags().IntVarP(&limit, "limit", "n", 100, "how many records to show")
	root.AddCommand(command)
}

func printLog(out io.Writer, entries []safety.Entry) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(entries) == 0 {
		fmt.Fprintln(table, "No actions yet.")
	}
	for _, e := range entries {
		// An app chooses its own name, which must not be able to steer the terminal.
		app := cmp.Or(strings.Trim(strconv.Quote(e.App), `"`), "-")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s%s\n", e.Time.Local().Format(time.DateTime), cmp.Or(e.Agent.String(), "-"), e.Verdict, app, e.Action, logNotes(e))
	}
	return table.Flush()
}

func logNotes(e safety.Entry) string {
	var notes []string
	switch {
	case e.Code != "":
		notes = append(notes, string(e.Code))
	case !e.Done && e.Verdict != safety.VerdictOwner:
		notes = append(notes, "no outcome recorded")
	}
	if e.Unverified {
		notes = append(notes, "unverified")
	}
	if e.Approval != "" {
		notes = append(notes, "approval "+e.Approval)
	}
	if e.Grant != "" {
		notes = append(notes, "grant "+e.Grant)
	}
	if e.By != "" {
		notes = append(notes, "by "+e.By)
	}
	if len(notes) == 0 {
		return ""
	}
	return "  [" + strings.Join(notes, ", ") + "]"
}
