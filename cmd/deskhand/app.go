package main

import (
	"context"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/safety"
)

// app holds the parts that every command shares.
type app struct {
	home       config.Home
	settings   *config.Source
	guard      *safety.Guard
	supervisor *attention.Supervisor
	relay      *relay
}

// openApp reads the settings. The state is opened only when something needs it.
func openApp(_ context.Context) (*app, error) {
	home, err := config.FindHome()
	if err != nil {
		return nil, err
	}
	settings, err := config.Open(home)
	if err != nil {
		return nil, err
	}
	supervisor := newSupervisor(home, settings.Current)
	relay := &relay{next: guardObserver(supervisor)}
	guard := safety.New(home, settings.Current, safety.Options{Observer: relay})
	return &app{home: home, settings: settings, guard: guard, supervisor: supervisor, relay: relay}, nil
}

// Close writes what is still queued.
func (a *app) Close() {
	_ = a.guard.Close()
	_ = a.supervisor.Close()
}
