package main

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"deskhand/internal/control"
	"deskhand/safety"
)

// register lets consoles watch this server, until the returned function is called. A server
// that cannot be watched still serves: its guards and approvals do not pass this way.
func (s *session) register() (unregister func()) {
	who := s.guard.Agent()
	who.Server = control.NewID()
	s.guard.SetAgent(who)
	// The registration is synced to disk, which the host's first request need not wait for.
	var registering sync.WaitGroup
	registering.Go(func() {
		server, err := control.Register(s.home, who, func(ctx context.Context, send func(control.View) error) error {
			return s.live.Show(ctx, viewer(send))
		})
		if err != nil {
			slog.Warn("the console will not show this server's desktop", "error", err)
		}
		s.relay.server.Store(server)
		s.renameServer()
		s.announceHandover()
	})
	return func() {
		registering.Wait()
		if server := s.relay.server.Load(); server != nil {
			server.Close()
		}
	}
}

// introduce notes which host the session works for now.
func (s *session) introduce(host string) {
	if who := s.guard.Agent(); who.Host != host {
		who.Host = host
		s.guard.SetAgent(who)
		go s.renameServer()
	}
}

// renameServer brings the registration up to date, if there is one yet.
func (s *session) renameServer() {
	if server := s.relay.server.Load(); server != nil {
		if err := server.Rename(s.guard.Agent()); err != nil {
			slog.Warn("the console will not show this server's host", "error", err)
		}
	}
}

// viewer sends the desktop down a control socket.
type viewer func(control.View) error

func (send viewer) Desktop(name string, problem error) error {
	d := control.Desktop{Name: name}
	if problem != nil {
		d.Problem = problem.Error()
	}
	return send(control.View{Desktop: &d})
}

func (send viewer) Frame(jpeg []byte) error { return send(control.View{Frame: jpeg}) }

func (send viewer) Pointer(x, y float64, pressed bool) error {
	return send(control.View{Pointer: &control.Pointer{X: x, Y: y, Pressed: pressed}})
}

// relay passes the guard's news on, and to the consoles too once a server has registered.
type relay struct {
	next   safety.Observer
	server atomic.Pointer[control.Server]
}

func (r *relay) publish(event control.Event) {
	if server := r.server.Load(); server != nil {
		server.Publish(event)
	}
}

func (r *relay) ApprovalAsked(p safety.Approval) {
	r.next.ApprovalAsked(p)
	r.publish(control.ApprovalAsked)
}

func (r *relay) ApprovalEnded(p safety.Approval) {
	r.next.ApprovalEnded(p)
	r.publish(control.ApprovalEnded)
}

func (r *relay) Acted(entry safety.Entry) {
	r.next.Acted(entry)
	r.publish(control.Acted)
}
