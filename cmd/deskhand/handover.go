package main

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/control"
)

func init() {
	var decline bool
	command := &cobra.Command{
		Use:   "hand-back [ID]",
		Short: "Tell an agent that you have done what it asked, and give it the desktop back",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := waitingServer(args)
			if err != nil {
				return err
			}
			if err := server.HandBack(cmd.Context(), decline); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Handed back to %s.\n", server.Label)
			return err
		},
	}
	command.Flags().BoolVar(&decline, "decline", false, "say that you will not do it")
	root.AddCommand(command)
}

// waitingServer gives the server that waits for the owner. With several, ids must name one.
func waitingServer(ids []string) (none control.Registration, err error) {
	home, err := config.FindHome()
	if err != nil {
		return none, err
	}
	servers, err := control.List(home)
	waiting := slices.DeleteFunc(servers, func(s control.Registration) bool { return !s.Taken && s.Request.ID == "" })
	named := slices.DeleteFunc(slices.Clone(waiting), func(s control.Registration) bool { return len(ids) > 0 && s.ID != ids[0] })
	switch {
	case err != nil:
		return none, err
	case len(waiting) == 0:
		return none, errors.New("no agent is waiting for you")
	case len(named) == 1:
		return named[0], nil
	}
	choices := "give the ID of one of these"
	for _, s := range waiting {
		choices += fmt.Sprintf("\n%s  %s  %q", s.ID, s.Label, s.Request.Message)
	}
	return none, errors.New(choices)
}

// handoverNews is what a session has last said of its handover.
type handoverNews struct {
	sync.Mutex
	request control.Request
	// unregister is set if the session registered only because its agent asked for the owner.
	unregister func()
}

// announceHandover tells the inbox and the consoles who has the desktop, and what the agent asks.
func (s *session) announceHandover() {
	news := &s.handover
	news.Lock()
	defer news.Unlock()
	now := s.desktop.Handover()
	s.live.Taken.Store(now.Taken)
	if now.Request.ID != "" && s.guard.Agent().Server == "" {
		news.unregister = s.register()
	}
	if server := s.relay.server.Load(); server != nil {
		if err := server.SetHandover(s.desktop, now); err != nil {
			slog.Warn("the console will not show who has this desktop", "error", err)
		}
	}
	if was := news.request; was.ID != now.Request.ID {
		if was.ID != "" {
			s.supervisor.Post(attention.Event{Kind: attention.QuestionAnswered, Source: attention.Deskhand, Session: s.guard.Session(), ID: was.ID})
		}
		if r := now.Request; r.ID != "" {
			s.supervisor.Post(attention.Event{
				Kind: attention.QuestionAsked, Source: attention.Deskhand, Session: s.guard.Session(), Agent: s.guard.Agent(),
				ID: r.ID, Until: r.Expires, Message: r.Message,
			})
		}
	}
	news.request = now.Request
}

// close takes back a registration that announceHandover made.
func (news *handoverNews) close() {
	news.Lock()
	unregister := news.unregister
	news.Unlock()
	if unregister != nil {
		unregister()
	}
}
