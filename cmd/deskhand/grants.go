package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"deskhand/internal/config"
	"deskhand/safety"
)

func init() {
	var asJSON, all bool
	grants := &cobra.Command{
		Use:   "grants",
		Short: "List what you have allowed until a session ends",
		Args:  cobra.NoArgs,
		RunE: withGuard(func(cmd *cobra.Command, home config.Home, guard *safety.Guard) error {
			grants, err := guard.Grants(cmd.Context())
			out := cmd.OutOrStdout()
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(out).Encode(grants)
			case len(grants) == 0:
				_, err = fmt.Fprintln(out, "No grant is in force.")
				return err
			}
			for _, grant := range grants {
				fmt.Fprintf(out, "%s  %s (given to %s at %s, by %s)\n", grant.ID, grant.Permit, cmp.Or(grant.Agent.String(), "an agent"), grant.Given.Format(time.DateTime), grant.By)
			}
			_, err = fmt.Fprintln(out, "To end one:", home.Command("revoke ID"))
			return err
		}),
	}
	grants.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")

	revoke := &cobra.Command{
		Use:   "revoke [ID...]",
		Short: "End grants, so that their actions are asked about again",
		RunE: withGuard(func(cmd *cobra.Command, home config.Home, guard *safety.Guard) error {
			ids := slices.Clone(cmd.Flags().Args())
			if all == (len(ids) > 0) {
				return fmt.Errorf("give the IDs that `%s` lists, or else --all", home.Command("grants"))
			}
			if all {
				grants, err := guard.Grants(cmd.Context())
				if err != nil {
					return err
				}
				for _, grant := range grants {
					ids = append(ids, grant.ID)
				}
			}
			// One wrong ID must not leave the grants after it in force.
			var failures []error
			for _, id := range ids {
				if err := guard.Revoke(cmd.Context(), id, "terminal"); err != nil {
					failures = append(failures, err)
				} else {
					fmt.Fprintln(cmd.OutOrStdout(), "Revoked", id+".")
				}
			}
			if len(ids) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "No grant is in force.")
			}
			return errors.Join(failures...)
		}),
	}
	revoke.Flags().BoolVar(&all, "all", false, "end every grant")
	root.AddCommand(grants, revoke)
}

// withGuard is withState for a command that may withdraw a dead session's questions, which the inbox must hear of.
func withGuard(run func(*cobra.Command, config.Home, *safety.Guard) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		a, err := openApp(cmd.Context())
		if err != nil {
			return err
		}
		defer a.Close()
		return run(cmd, a.home, a.guard)
	}
}
