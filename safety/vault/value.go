package vault

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskhand/internal/list"
	"deskhand/safety/secret"
)

const (
	// commandLimit lets the owner unlock their password manager, and leaves the call time to type.
	commandLimit = 40 * time.Second
	// drainLimit is how long output is awaited once the command has ended, since an agent that it started holds the pipe open.
	drainLimit = 200 * time.Millisecond
	// maxSeen is the fingerprints of a password's every spelling, or of the last dozen one-time codes.
	maxSeen = 24
)

// Value gives the value of a secret that is still stored for scope. From then on it is masked.
func (v Vault) Value(ctx context.Context, name string, scope Scope) (string, error) {
	f, err := v.read(name)
	if err != nil {
		return "", err
	}
	if f.Scope != scope {
		return "", fmt.Errorf("the secret %q has just been set for another place. Call again", f.Name)
	}
	value := f.value()
	if f.Command != "" {
		if value, err = run(ctx, f.Command); err == nil {
			err = checkValue(value)
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err != nil {
			return "", fmt.Errorf("the owner's command for the secret %q gave no value: %v. Tell the user, or use ask_owner", f.Name, err) //nolint:errorlint // it is not the call that timed out
		}
	}
	prints := secret.Fingerprints(value)
	if secret.Remember(prints...); f.Command == "" {
		return value, nil
	}
	// The next process must mask it too, and may not run the command just for that.
	older := list.Filter(v.seen(f.Name), func(p secret.Fingerprint) bool { return !slices.Contains(prints, p) })
	prints = append(prints, older...)
	return value, writeJSON(v.seenPath(f.Name), prints[:min(len(prints), maxSeen)])
}

// run gives the first line that a command prints, as pass and its kin put the password there. What
// it writes to stderr is dropped, since that might hold the value.
func run(ctx context.Context, line string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	command := shell(ctx, line)
	// The project's folder is the agent's to write to, and could hold a program of the same name.
	command.Dir, _ = os.UserHomeDir()
	command.WaitDelay = drainLimit
	output, err := command.Output()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("it did not end within %v", commandLimit)
	case command.ProcessState == nil || !command.ProcessState.Success():
		return "", err
	}
	first, _, _ := strings.Cut(string(output), "\n")
	return Tidy(first), nil
}

// Tidy takes off what a file or a program puts round a value: a byte order mark and a line end.
func Tidy(text string) string {
	return strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\r\n")
}

func (v Vault) seenPath(name string) string { return filepath.Join(string(v), name+".seen") }

func (v Vault) seen(name string) (prints []secret.Fingerprint) {
	if text, err := os.ReadFile(v.seenPath(name)); err == nil {
		_ = json.Unmarshal(text, &prints) // the next use writes it afresh
	}
	return prints
}
