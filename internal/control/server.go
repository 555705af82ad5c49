package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/agent"
	"deskhand/internal/config"
)

// idLength is 50 random bits: no two servers meet, and the socket's path stays short.
const idLength = 10

// maxRequest is far more than a topic's name.
const maxRequest = 256

// eventBacklog is how many events wait for a slow console. It reads the whole state on any
// of them, so those beyond add nothing.
const eventBacklog = 16

// Screen shows a server's screen to one watcher, until ctx ends or send fails. It runs only
// while someone watches, and send blocks for as long as the watcher is behind.
type Screen func(ctx context.Context, send func(View) error) error

// Server is a registered server's end of the socket.
type Server struct {
	registry registry
	entry    Registration
	lock     *flock.Flock
	listener net.Listener
	screen   Screen
	cancel   context.CancelFunc
	running  sync.WaitGroup

	// saving keeps Rename from bringing back a registration that Close has removed.
	saving sync.Mutex
	closed bool
	driver Driver

	mu        sync.Mutex
	listeners map[chan Event]struct{}
}

// NewID makes a server's id, so that its first records can name it before it has registered.
func NewID() string { return strings.ToLower(rand.Text()[:idLength]) }

// Register announces this process to consoles, until Close. Its id is who.Server, or else a new one.
func Register(home config.Home, who agent.Identity, screen Screen) (*Server, error) {
	who.Server = cmp.Or(who.Server, NewID())
	id := who.Server
	r := registryOf(home)
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{
		registry:  r,
		entry:     Registration{Info: Info{ID: id, PID: os.Getpid(), Started: time.Now(), Agent: who}},
		lock:      flock.New(r.file(id, ".lock")),
		screen:    screen,
		cancel:    cancel,
		listeners: map[chan Event]struct{}{},
	}
	if err := s.announce(); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot register with the console: %w", err)
	}
	s.running.Go(func() { s.accept(ctx) })
	// Someone who never opens the console would otherwise collect killed servers' files for ever.
	s.running.Go(func() { _, _ = List(home) })
	return s, nil
}

// announce writes the registration last, so that nobody sees it without its lock and socket.
func (s *Server) announce() (err error) {
	if err := os.MkdirAll(string(s.registry), 0o700); err != nil {
		return err
	}
	if err := os.Chmod(string(s.registry), 0o700); err != nil {
		return err
	}
	if err := s.lock.Lock(); err != nil {
		return err
	}
	if s.entry.Socket, err = SocketPath(string(s.registry), s.entry.ID); err != nil {
		return err
	}
	if s.listener, err = net.Listen("unix", s.entry.Socket); err != nil {
		return err
	}
	return s.save()
}

// Rename tells consoles that the server now works for another host or project.
func (s *Server) Rename(who agent.Identity) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if who.Server = s.entry.ID; who == s.entry.Agent || s.closed {
		return nil
	}
	s.entry.Agent = who
	return s.save()
}

func (s *Server) save() error {
	s.entry.Label = s.entry.Agent.String()
	data, err := json.Marshal(s.entry)
	if err != nil {
		return err
	}
	return config.WriteFile(s.registry.file(s.entry.ID, ".json"), data, 0o600)
}

// Close hangs up on every watcher and removes the registration.
func (s *Server) Close() {
	s.cancel()
	if s.listener != nil {
		_ = s.listener.Close()
	}
	s.running.Wait()
	s.saving.Lock()
	defer s.saving.Unlock()
	s.closed = true
	_ = s.lock.Close()
	s.registry.remove(s.entry.ID, s.entry.Socket)
}

// Publish tells the listening consoles of an event. It never blocks.
func (s *Server) Publish(event Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for listener := range s.listeners {
		select {
		case listener <- event:
		default:
		}
	}
}

func (s *Server) accept(ctx context.Context) {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.running.Go(func() { s.serve(ctx, conn) })
	}
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	var wanted topic
	request := json.NewDecoder(io.LimitReader(conn, maxRequest))
	if request.Decode(&wanted) != nil {
		return
	}
	if wanted == takeOverTopic || wanted == handBackTopic || wanted == declineTopic {
		s.serveOwner(ctx, wanted, after(request, conn), json.NewEncoder(conn))
		return
	}
	// A still screen writes nothing, so only a read can tell that the watcher has gone.
	s.running.Go(func() {
		_, _ = io.Copy(io.Discard, conn)
		hangUp()
	})
	out := json.NewEncoder(conn)
	switch wanted {
	case screenTopic:
		_ = s.screen(ctx, func(v View) error { return out.Encode(v) })
	case eventsTopic:
		s.sendEvents(ctx, out)
	}
}

func (s *Server) sendEvents(ctx context.Context, out *json.Encoder) {
	events := make(chan Event, eventBacklog)
	s.mu.Lock()
	s.listeners[events] = struct{}{}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.listeners, events)
	}()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if out.Encode(event) != nil {
				return
			}
		}
	}
}
