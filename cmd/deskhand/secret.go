package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety"
	"deskhand/safety/vault"
)

func init() {
	command := commandGroup("secret", "Store passwords that the agent can type but never see")
	command.AddCommand(secretSetCommand(), secretListCommand(), &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a secret",
		Args:  cobra.ExactArgs(1),
		RunE: withVault(func(cmd *cobra.Command, secrets vault.Vault, args []string) error {
			if err := secrets.Remove(args[0]); err != nil {
				return errors.New(refusal.From(err).Message)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Removed %s.\n", args[0])
			return err
		}),
	})
	root.AddCommand(command)
}

func withVault(run func(*cobra.Command, vault.Vault, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		home, err := config.FindHome()
		if err != nil {
			return err
		}
		return run(cmd, vault.In(home), args)
	}
}

func secretSetCommand() *cobra.Command {
	var entry vault.Entry
	command := &cobra.Command{
		Use:   "set NAME (--site ORIGIN | --app APP) [--command COMMAND]",
		Short: "Store a secret for one site or app, from a hidden prompt or stdin",
		Example: `  deskhand secret set github --site https://github.com
  deskhand secret set github-code --site https://github.com --command 'pass otp github'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one name. The value is never an argument: it comes from a prompt, stdin or --command")
			}
			return nil
		},
		RunE: withVault(func(cmd *cobra.Command, secrets vault.Vault, args []string) (err error) {
			entry.Name, entry.Command = strings.ToLower(args[0]), strings.TrimSpace(entry.Command)
			entry.Scope, err = scopeOf(strings.TrimSpace(entry.Site), strings.TrimSpace(entry.App))
			if err := cmp.Or(vault.CheckName(entry.Name), err); err != nil {
				return err
			}
			var value string
			if entry.Command == "" {
				if value, err = readSecret(cmd.Context(), entry); err != nil {
					return err
				}
			}
			earlier, missing := secrets.Find(entry.Name)
			if err := secrets.Set(entry, value); err != nil {
				return fmt.Errorf("not stored: %w", err)
			}
			if missing == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Replaced the earlier %s, which was for %s.\n", earlier.Name, earlier.Scope)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Stored %s, for %s only. The agent types it with computer_type {\"secret\": %[1]q}.\n", entry.Name, entry.Scope)
			return err
		}),
	}
	command.Flags().StringVar(&entry.Site, "site", "", "the `origin` of the sign-in page, such as https://example.com")
	command.Flags().StringVar(&entry.App, "app", "", "the `name` of the app, as app_list gives it")
	command.Flags().StringVar(&entry.Command, "command", "", "a shell `command` that prints the value, run at each use")
	return command
}

// scopeOf takes a bare host for https, or for http if it is this machine, as a browser does. It takes a page's whole address for its origin.
func scopeOf(site, app string) (vault.Scope, error) {
	switch {
	case (site == "") == (app == ""):
		return vault.Scope{}, errors.New("say where it may be typed, with either --site or --app")
	case safety.IsBrowser(app):
		return vault.Scope{}, fmt.Errorf("%s is a browser, where any site could ask for it; use --site", app)
	case app != "":
		return vault.Scope{App: app}, nil
	case strings.Contains(site, "://"):
	case isLoopback(site):
		site = "http://" + site
	default:
		site = "https://" + site
	}
	origin, ok := config.OriginOf(site)
	authority := strings.Split(site, "/")[2]
	if !ok || strings.ContainsAny(authority, "@*") || new(config.Site).UnmarshalText([]byte(origin.String())) != nil {
		return vault.Scope{}, errors.New("--site takes one origin, such as https://example.com or http://localhost:3000, with no wildcard or user name")
	}
	return vault.Scope{Site: origin.String()}, nil
}

func isLoopback(site string) bool {
	address, err := url.Parse("//" + site)
	return err == nil && (strings.EqualFold(address.Hostname(), "localhost") || net.ParseIP(address.Hostname()).IsLoopback())
}

// maxSecretInput is far more bytes than any value has, so that a wrong file is refused and not read whole.
const maxSecretInput = 1 << 16

func readSecret(ctx context.Context, entry vault.Entry) (string, error) {
	stdin, read := int(os.Stdin.Fd()), func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, maxSecretInput)) }
	if state, err := term.GetState(stdin); err == nil {
		fmt.Fprintf(os.Stderr, "Value of %s, for %s (not shown): ", entry.Name, entry.Scope)
		defer fmt.Fprintln(os.Stderr)
		defer term.Restore(stdin, state) //nolint:errcheck // this is for Ctrl+C, when the read has yet to end
		read = func() ([]byte, error) { return term.ReadPassword(stdin) }
	}
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return vault.Tidy(string(text)), err
	case <-ctx.Done():
		return "", errors.New("nothing was stored")
	}
}

func secretListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the secrets, without their values",
		Args:  cobra.NoArgs,
		RunE: withVault(func(cmd *cobra.Command, secrets vault.Vault, _ []string) error {
			entries, problem := secrets.List()
			if asJSON {
				return errors.Join(json.NewEncoder(cmd.OutOrStdout()).Encode(append([]vault.Entry{}, entries...)), problem)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if len(entries) > 0 {
				fmt.Fprintln(table, "NAME\tFOR\tVALUE")
			} else if problem == nil {
				fmt.Fprintln(table, "No secret is stored.")
			}
			for _, e := range entries {
				source := "stored"
				if e.Command != "" {
					source = "from a command"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", e.Name, e.Scope, source)
			}
			return errors.Join(table.Flush(), problem)
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return command
}
