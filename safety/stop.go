package safety

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// The stop switch is a file, so that looking at it costs one system call, and setting it
// needs no lock that a stuck process might hold. Former homes have one too, which is all that
// an earlier version sets or heeds.
func stopFile(home config.Home) string { return filepath.Join(home.StateDir, "stopped") }

// Stopped gives the stopped refusal while the owner has halted all actions, and another
// refusal if that cannot be told. It is cheap enough to poll during an action.
func (g *Guard) Stopped(context.Context) error {
	_, err := os.Lstat(stopFile(g.home))
	for _, former := range g.former {
		if _, failure := os.Lstat(stopFile(former)); failure == nil {
			err = nil
		}
	}
	switch {
	case err == nil:
		return refusal.New(refusal.Stopped, "the owner has stopped all desktop actions. Do not retry or work round it; tell the user, who can run `%s`", g.home.Command("resume"))
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return g.stateError(err)
}

// SetStopSwitch is Stop without the record of it, and so opens no database.
func SetStopSwitch(home config.Home) error {
	err := os.MkdirAll(home.StateDir, 0o700)
	if err == nil {
		err = os.WriteFile(stopFile(home), nil, 0o600)
	}
	for _, former := range home.Former() {
		// No server runs in a home that has no state.
		if failure := os.WriteFile(stopFile(former), nil, 0o600); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	if err != nil {
		return fmt.Errorf("NOT stopped: %w; end the agent's process instead", err)
	}
	return nil
}

// Stop halts the actions of every server that shares this home, until Resume.
func (g *Guard) Stop(ctx context.Context) error {
	if err := SetStopSwitch(g.home); err != nil {
		return err
	}
	g.note(ctx, "stop", agent.Identity{})
	return nil
}

// Resume lets actions go ahead again.
func (g *Guard) Resume(ctx context.Context) error {
	wasStopped := false
	for _, home := range append(g.home.Former(), g.home) {
		err := os.Remove(stopFile(home))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("still stopped: %w", err)
		}
		wasStopped = wasStopped || err == nil
	}
	if wasStopped {
		g.note(ctx, "resume", agent.Identity{})
	}
	return nil
}
