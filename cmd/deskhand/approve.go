package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/internal/config"
	"deskhand/safety"
)

type approveFlags struct {
	deny, yes, asJSON bool
	scope             string
}

func init() {
	var flags approveFlags
	command := &cobra.Command{
		Use:   "approve [ID]",
		Short: "List the actions that wait for you, or answer one",
		Long: "Without an ID, list the actions that wait for your answer. With one, show that action and ask.\n" +
			"An approval covers one action on one target, once. With --scope session, it also covers that kind of action\n" +
			"on that site or in that app, until the agent's session ends. Giving one needs a terminal; denying does not.",
		Args: cobra.MaximumNArgs(1),
		RunE: flags.run,
	}
	command.Flags().BoolVar(&flags.deny, "deny", false, "refuse the action")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "approve without being asked again")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "list as one JSON array")
	command.Flags().StringVar(&flags.scope, "scope", "", "once (the default), or session")
	command.MarkFlagsMutuallyExclusive("deny", "scope")
	command.MarkFlagsMutuallyExclusive("deny", "yes", "json")
	root.AddCommand(command)
}

func (f *approveFlags) run(cmd *cobra.Command, args []string) error {
	if (len(args) == 0 && (f.deny || f.yes || f.scope != "")) || (len(args) == 1 && f.asJSON) {
		return errors.New("--deny, --yes and --scope go with an ID, and --json without one")
	}
	if err := safety.Scope(f.scope).Check(); err != nil {
		return err
	}
	app, err := openApp(cmd.Context())
	if err != nil {
		return err
	}
	defer app.Close()
	pending, err := app.guard.Pending(cmd.Context())
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return json.NewEncoder(cmd.OutOrStdout()).Encode(pending)
	case len(args) == 0:
		listApprovals(cmd, app.home, pending)
		return nil
	}
	i := slices.IndexFunc(pending, func(p safety.Approval) bool { return p.ID == args[0] })
	if i < 0 {
		return app.guard.NotPending(args[0])
	}
	p := pending[i]
	allow, scope, err := f.answer(cmd, p)
	if err != nil {
		return err
	}
	if err := app.guard.Answer(cmd.Context(), p.ID, allow, scope, "terminal"); err != nil {
		return err
	}
	switch out := cmd.OutOrStdout(); {
	case !allow:
		fmt.Fprintln(out, "Denied.")
	case scope == safety.ForSession:
		fmt.Fprintf(out, "Approved: %s, until the session ends. Tell the agent to try again.\nTo take it back: %s\n", p.Offer, app.home.Command("revoke "+p.ID))
	default:
		fmt.Fprintln(out, "Approved, once. Tell the agent to try again.")
	}
	return nil
}

func listApprovals(cmd *cobra.Command, home config.Home, pending []safety.Approval) {
	out := cmd.OutOrStdout()
	if len(pending) == 0 {
		fmt.Fprintln(out, "Nothing is waiting for approval.")
		return
	}
	for _, p := range pending {
		fmt.Fprintf(out, "%s  %s (expires in %v)\n", p.ID, p.Headline, time.Until(p.Expires).Round(time.Second))
		if who := p.Agent.String(); who != "" {
			fmt.Fprintln(out, "  Agent:", who)
		}
		for _, line := range p.Lines() {
			fmt.Fprintln(out, " ", line)
		}
	}
	fmt.Fprintln(out, "To answer:", home.Command("approve ID"))
}

// answer wants a terminal because an agent's shell tool seldom has one. It shows our own
// description of the action, which the agent may have put differently.
func (f *approveFlags) answer(cmd *cobra.Command, p safety.Approval) (allow bool, scope safety.Scope, err error) {
	if !f.deny && !term.IsTerminal(int(os.Stdin.Fd())) {
		return false, "", errors.New("only the owner can approve, from a terminal; run this in one, or answer in the console")
	}
	out, scope := cmd.OutOrStdout(), safety.Scope(f.scope)
	if err := p.Allows(scope); err != nil {
		return false, "", err
	}
	fmt.Fprintln(out, p.Prompt())
	if who := p.Agent.String(); who != "" {
		fmt.Fprintln(out, "  Agent:", who)
	}
	offered := scope == "" && p.Offer != nil
	switch {
	case f.deny || f.yes:
		return f.yes, scope, nil
	case scope == safety.ForSession:
		fmt.Fprintf(out, "Approve %s until the session ends? [y/n] ", p.Offer)
	case offered:
		fmt.Fprintf(out, "y allows this once. s allows %s until the session ends.\nApprove? [y/s/n] ", p.Offer)
	default:
		fmt.Fprint(out, "Approve? [y/n] ")
	}
	switch word := readAnswer(cmd.Context()); {
	case isYes(word), word == "n", word == "no":
		return isYes(word), scope, nil
	case offered && (word == "s" || word == "session"):
		return true, safety.ForSession, nil
	}
	return false, "", errors.New("no answer was given, so the action still waits")
}
