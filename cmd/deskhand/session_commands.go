package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/internal/config"
	"deskhand/server/named"
)

func init() {
	var asJSON, force bool
	list := &cobra.Command{
		Use:   "list",
		Short: "List the sessions that are running, or have died",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return listSessions(cmd, asJSON) },
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	end := &cobra.Command{
		Use:   "end NAME",
		Short: "End a session and its virtual desktop; its browser profiles stay",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one session; `deskhand session list` shows them")
			}
			return endSession(cmd, args[0], force)
		},
	}
	end.Flags().BoolVar(&force, "force", false, "close open windows without asking")
	command := commandGroup("session", "List or end the desktops that --session keeps")
	command.AddCommand(list, end, sessionRunCommand())
	root.AddCommand(command)
}

func listSessions(cmd *cobra.Command, asJSON bool) error {
	home, err := config.FindHome()
	if err != nil {
		return err
	}
	sessions, err := named.List(cmd.Context(), home)
	switch {
	case err != nil:
		return err
	case asJSON:
		return json.NewEncoder(cmd.OutOrStdout()).Encode(sessions)
	case len(sessions) == 0:
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "No session is running. Give --session NAME to call or serve to start one.")
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSTATE\tDISPLAY\tWINDOWS\tCLIENTS\tSTARTED\tVERSION")
	for _, s := range sessions {
		windows := strconv.Itoa(s.Windows)
		if s.Windows == named.UnknownCount {
			windows = "?"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\t%s\n", s.Name, s.State, s.Display, windows, s.Clients, s.Started.Local().Format("2006-01-02 15:04"), s.Version)
	}
	return table.Flush()
}

func endSession(cmd *cobra.Command, name string, force bool) error {
	home, err := config.FindHome()
	if err := cmp.Or(err, named.CheckName(name)); err != nil {
		return err
	}
	folder := named.In(home, name)
	err = folder.End(cmd.Context(), force)
	if open, ok := errors.AsType[*named.WindowsOpenError](err); ok {
		if err = confirmEnd(cmd, open); err == nil {
			err = folder.End(cmd.Context(), true)
		}
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Ended session %s.\n", name)
	return err
}

// confirmEnd wants a terminal, as an approval does: closing the windows is a "Don't Save" in each.
func confirmEnd(cmd *cobra.Command, open *named.WindowsOpenError) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return fmt.Errorf("%w, so it was not ended. Close them first; or, as the owner, run this in a terminal or add --force", open)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "The %s. End it? [y/n] ", open)
	if isYes(readAnswer(cmd.Context())) {
		return nil
	}
	return fmt.Errorf("session %s was not ended", open.Name)
}
