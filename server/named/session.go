package named

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/agent"
	"deskhand/internal/control"
	"deskhand/internal/wait"
	"deskhand/safety"
	"deskhand/tools"
)

const (
	// idleTime is how long a session with no window and no client stays, for its grants and its clipboard.
	idleTime = 30 * time.Minute
	// idleCheck is how often that is looked at.
	idleCheck = time.Minute
	// claimLimit outlasts the instant for which a client that looks for the session holds its lock.
	claimLimit = 2 * time.Second
	// countLimit keeps a frozen display from holding up the status, well within greetLimit.
	countLimit = 3 * time.Second
	// poll spaces the looks at a session that is starting or ending.
	poll = 5 * time.Millisecond
)

// Parts are what a session works with.
type Parts struct {
	Call func(ctx context.Context, tool string, arguments json.RawMessage) (tools.Result, error)
	// Meet hears of a client's host before any of its calls.
	Meet func(safety.Host)
	// Windows counts the open windows, without opening a desktop.
	Windows func(context.Context) (int, error)
	// Private reports whether a desktop is open whose windows would end with the session.
	Private func() bool
	// Close ends the desktop.
	Close func()
}

// Session is the process behind a name.
type Session struct {
	folder Folder
	record Record
	lock   *flock.Flock
	parts  Parts
	stop   context.CancelFunc

	mu sync.Mutex
	// clients counts the attached servers and the calls under way.
	clients  int
	lastUsed time.Time
	news     string
	// asked is set once the session is ending by a client's wish or its own, not by a signal.
	asked *end
}

// Claim makes this process the session of a name, until Release or the end of the process.
func (f Folder) Claim(ctx context.Context, version string, desktop Desktop) (*Session, error) {
	if err := f.create(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, claimLimit)
	defer cancel()
	lock := f.lifeLock()
	if _, err := lock.TryLockContext(ctx, poll); err != nil {
		return nil, fmt.Errorf("another process is session %s: %w", f.Name, err)
	}
	s := &Session{folder: f, lock: lock, lastUsed: time.Now()}
	s.record = Record{Desktop: desktop, PID: os.Getpid(), Version: version, Started: time.Now(), Settings: f.home.SettingsFile}
	last := f.Last()
	if last.PID != 0 {
		last.Cause = "died, as after a crash or a restart of the machine"
		control.RemoveSocket(last.Socket)
	}
	if last.Cause != "" {
		s.news = f.restarted(last.Cause)
	}
	return s, nil
}

func (f Folder) restarted(cause string) string {
	return fmt.Sprintf("Note: session %s %s, and was started again. Its element numbers and approvals are gone, as are the windows of a virtual desktop; its browser profiles were kept.", f.Name, cause)
}

// Release frees the name. A process that is about to exit need not call it.
func (s *Session) Release() { _ = s.lock.Close() }

// Serve answers clients until one ends the session, it has long been empty, or ctx ends. It closes the parts.
func (s *Session) Serve(ctx context.Context, parts Parts) error {
	listener, err := s.listen()
	if err != nil {
		parts.Close()
		return err
	}
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	s.parts = parts
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	var running sync.WaitGroup
	running.Go(func() { s.endWhenIdle(ctx) })
	for ctx.Err() == nil {
		if conn, err := listener.Accept(); err == nil {
			running.Go(func() { s.serve(ctx, newConnection(conn)) })
		} else {
			_ = wait.Sleep(ctx, poll) // running out of descriptors is no reason to close the windows
		}
	}
	running.Wait()
	parts.Close()
	control.RemoveSocket(s.record.Socket)
	ended := s.record
	ended.PID, ended.Socket, ended.Cause = 0, "", cmp.Or(s.asked, &end{Cause: "was ended by a signal, as at a shutdown"}).Cause
	// A folder that has been deleted must not come back.
	if _, err := os.Stat(s.folder.path("")); err != nil {
		return err
	}
	return s.folder.save(ended)
}

func (s *Session) listen() (listener net.Listener, err error) {
	if s.record.Socket, err = control.SocketPath(s.folder.path(""), "session"); err != nil {
		return nil, err
	}
	_ = os.Remove(s.record.Socket) // a dead session's
	if listener, err = net.Listen("unix", s.record.Socket); err != nil {
		return nil, err
	}
	if err := errors.Join(os.Chmod(s.record.Socket, 0o600), s.folder.save(s.record)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func (s *Session) serve(ctx context.Context, c *connection) {
	defer c.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A cancelled call may still say how far it got, but no client can hold up the end.
	context.AfterFunc(ctx, func() {
		_ = c.SetReadDeadline(time.Now())
		_ = c.SetWriteDeadline(time.Now().Add(cancelLimit))
	})
	if send(c, s.record) != nil {
		return
	}
	r, err := receive[request](c)
	if err != nil {
		return
	}
	go func() {
		_, _ = c.lines.ReadByte()
		cancel()
	}()
	var answer reply
	switch {
	case r.Call != nil:
		answer = s.call(ctx, r.Call)
	case r.Attach != nil:
		defer s.enter(*r.Attach)()
		<-ctx.Done()
		return
	case r.End != nil:
		answer = s.end(ctx, r.End)
	default:
		answer = s.status(ctx)
	}
	_ = send(c, answer) // the client may have gone
}

// enter counts a client until the returned function is called.
func (s *Session) enter(host safety.Host) (leave func()) {
	s.parts.Meet(host)
	count := func(change int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.clients, s.lastUsed = s.clients+change, time.Now()
	}
	count(1)
	return func() { count(-1) }
}

func (s *Session) call(ctx context.Context, c *call) reply {
	defer s.enter(c.Host)()
	if !c.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, c.Deadline)
		defer cancel()
	}
	answer := replyOf(s.parts.Call(agent.WithCaller(ctx, c.Caller), c.Tool, c.Arguments))
	s.mu.Lock()
	defer s.mu.Unlock()
	answer.News, s.news = s.news, ""
	return answer
}

// status gives Windows as UnknownCount if the display does not say.
func (s *Session) status(ctx context.Context) reply {
	ctx, cancel := context.WithTimeout(ctx, countLimit)
	defer cancel()
	windows, err := s.parts.Windows(ctx)
	if err != nil {
		windows = UnknownCount
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return reply{Windows: windows, Clients: s.clients}
}

func (s *Session) end(ctx context.Context, wish *end) (answer reply) {
	// The windows of a real desktop stay open.
	if !wish.Force && s.parts.Private() {
		if answer = s.status(ctx); answer.Windows != 0 {
			return answer
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = wish
	s.stop()
	return reply{Ending: true}
}

func (s *Session) endWhenIdle(ctx context.Context) {
	for wait.Sleep(ctx, idleCheck) == nil {
		windows := s.status(ctx).Windows
		s.mu.Lock()
		if windows != 0 || s.clients > 0 {
			s.lastUsed = time.Now()
		} else if time.Since(s.lastUsed) >= idleTime {
			s.asked = &end{}
			s.stop()
		}
		s.mu.Unlock()
	}
}
