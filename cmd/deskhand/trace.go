package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/routine"
	"deskhand/trace"
)

func init() {
	command := commandGroup("trace", "List, export and delete the record of what agents did")
	command.AddCommand(traceListCommand(), traceExportCommand(), traceDeleteCommand())
	root.AddCommand(command)
}

func withTraces(run func(out io.Writer, store trace.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		home, err := config.FindHome()
		if err != nil {
			return err
		}
		settings, err := config.Open(home)
		if err != nil {
			return err
		}
		return run(command.OutOrStdout(), trace.Store{Home: home, Settings: settings.Current}, args)
	}
}

func traceListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the traces, the latest first",
		Args:  cobra.NoArgs,
		RunE: withTraces(func(out io.Writer, store trace.Store, _ []string) error {
			all, err := store.List()
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(out).Encode(all)
			}
			table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
			if len(all) == 0 {
				fmt.Fprintln(table, "No traces.")
			} else {
				fmt.Fprintln(table, "ID\tLAST STEP\tAGENT\tSTEPS\tSTOPPED\tSIZE\tAPPS")
			}
			for _, t := range all {
				fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d kB\t%s\n", t.ID, t.Last.Local().Format(time.DateTime),
					cmp.Or(t.Agent.String(), "-"), t.Count, t.Stopped, (t.Bytes+999)/1000, agent.Clean(strings.Join(t.Apps, ", ")))
			}
			if !store.Settings().Traces.Enabled {
				fmt.Fprintln(table, "Traces are switched off, by traces.enabled.")
			}
			return table.Flush()
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return command
}

func traceExportCommand() *cobra.Command {
	var asRoutine bool
	var steps string
	command := &cobra.Command{
		Use:     "export [ID]",
		Short:   "Write a trace as one HTML file, or as a routine",
		Long:    "Writes a trace to stdout: the latest that has actions, unless an id is given.",
		Example: "  deskhand trace export > trace.html\n  deskhand trace export --routine --steps 4-12 > booking.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: withTraces(func(out io.Writer, store trace.Store, args []string) error {
			read := store.Latest
			if len(args) > 0 {
				read = func() (trace.Trace, error) { return store.Read(args[0]) }
			}
			t, err := read()
			if err != nil {
				return err
			}
			first, last, err := stepRange(steps, len(t.Steps))
			if err != nil {
				return err
			}
			t.Steps = t.Steps[first-1 : last]
			if asRoutine {
				text, err := routine.Export(t.ID, t.Steps)
				if err == nil {
					_, err = out.Write(text)
				}
				return err
			}
			if term.IsTerminal(int(os.Stdout.Fd())) {
				return errors.New("the page would fill this terminal with its pictures. Send it to a file, with > trace.html")
			}
			return store.WriteHTML(out, t, first)
		}),
	}
	command.Flags().BoolVar(&asRoutine, "routine", false, "write the steps that worked as YAML, for deskhand replay")
	command.Flags().StringVar(&steps, "steps", "", "only the steps in this `range`, such as 4-12 or 4-")
	return command
}

// stepRange reads FIRST-LAST, of which either may be left out.
func stepRange(text string, count int) (first, last int, err error) {
	if text == "" {
		return 1, count, nil
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, badFirst := strconv.Atoi(cmp.Or(from, "1"))
	last, badLast := strconv.Atoi(cmp.Or(to, strconv.Itoa(count)))
	if badFirst != nil || badLast != nil || first < 1 || last < first || last > count {
		return 0, 0, fmt.Errorf("--steps must be a range within this trace's 1-%d, not %.40q", count, text)
	}
	return first, last, nil
}

func traceDeleteCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "delete ID... | --all",
		Short: "Delete traces",
		RunE: withTraces(func(out io.Writer, store trace.Store, ids []string) error {
			if all == (len(ids) > 0) {
				return errors.New("give the ids that `deskhand trace list` shows, or else --all")
			}
			if all {
				count, err := store.DeleteAll()
				if err == nil {
					fmt.Fprintf(out, "Traces deleted: %d.\n", count)
				}
				return err
			}
			for _, id := range ids {
				if err := store.Delete(id); err != nil {
					return err
				}
				fmt.Fprintf(out, "Deleted %s.\n", id)
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "delete every trace")
	return command
}
