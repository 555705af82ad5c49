package named

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/agent"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/safety"
	"deskhand/tools"
)

const (
	// cancelLimit is how long a cancelled call has to let go of its keys and say how far it got.
	cancelLimit = 3 * time.Second
	// answerLimit is for a call with no deadline of its own. The session ends every call well before it.
	answerLimit = 10 * time.Minute
)

// freshStarts are the tools that rest on nothing that was seen before.
var freshStarts = []string{"app_launch", "app_list", "screen_observe"}

// Client calls a session's tools. It starts the session whenever it is not running, so it outlasts
// one that ends or dies. It is safe for concurrent use.
type Client struct {
	Folder  Folder
	Version string
	// Wish is what the session's desktop must be.
	Wish Desktop
	// Start starts the session's process, and returns once it answers.
	Start func(context.Context) error

	mu   sync.Mutex
	host string
	// met is when the session that this client last reached was started.
	met time.Time
	// unseen: that session has taken the place of one whose element numbers the caller may still hold.
	unseen   bool
	attached bool
	presence *connection
}

// Introduce names the host that the calls come from.
func (c *Client) Introduce(host string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.host = host
}

// Attach starts the session if need be, and keeps it from ending for idleness until Close.
func (c *Client) Attach(ctx context.Context) error {
	c.mu.Lock()
	c.attached = true
	c.mu.Unlock()
	conn, err := c.connect(ctx)
	if err != nil {
		return err
	}
	return conn.Close()
}

// Close leaves the session running.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.detach()
}

func (c *Client) detach() {
	if c.presence != nil {
		_ = c.presence.Close()
		c.presence = nil
	}
}

// Call runs one tool in the session. Whatever goes wrong comes back as an error that refusal.From can read.
func (c *Client) Call(ctx context.Context, tool string, arguments json.RawMessage) (tools.Result, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return tools.Result{}, err
	}
	defer conn.Close()
	dir, _ := os.Getwd() // with none, a relative path is not found
	c.mu.Lock()
	message := call{Tool: tool, Arguments: arguments, Caller: agent.Caller{Host: c.host, Dir: dir}, Host: safety.FindHost()}
	unseen := c.unseen
	c.unseen = false
	c.mu.Unlock()
	// Another client may have filled the new session, where the old numbers mean other things.
	if unseen && !slices.Contains(freshStarts, tool) {
		return tools.Result{}, refusal.New(refusal.NoSnapshot, "session %s has ended or died since your last call, and was started again, so nothing was done. Start with app_launch or screen_observe", c.Folder.Name)
	}

	limit := time.Now().Add(answerLimit)
	if deadline, set := ctx.Deadline(); set {
		message.Deadline, limit = deadline, deadline.Add(cancelLimit)
	}
	_ = conn.SetDeadline(limit) // if it has closed, the write says so
	err = send(conn, request{Call: &message})
	defer context.AfterFunc(ctx, func() {
		// The session keeps the deadline itself, and has other words for it.
		if errors.Is(ctx.Err(), context.Canceled) {
			_ = conn.SetDeadline(time.Now().Add(cancelLimit))
			_, _ = conn.Write([]byte("\n"))
		}
	})()
	var answer reply
	if err == nil {
		answer, err = receive[reply](conn)
	}
	switch {
	case isFrozen(err):
		return tools.Result{}, c.Folder.errFrozen()
	case err != nil:
		return tools.Result{}, refusal.New(refusal.Unavailable, "session %s died or was ended during this call, which may have been done in part. The next call starts it again; observe before you repeat anything", c.Folder.Name)
	}
	return answer.outcome()
}

func (f Folder) errFrozen() error {
	return refusal.New(refusal.Unavailable, "session %s is running but does not answer. Ask the user to run `%s`", f.Name, f.home.Command("session end "+f.Name+" --force"))
}

// connect gives a connection to a session that suits this client.
func (c *Client) connect(ctx context.Context) (*connection, error) {
	conn, record, err := c.Folder.dial(ctx)
	switch {
	case isFrozen(err):
		return nil, c.Folder.errFrozen()
	case err == nil && record.Version != c.Version:
		_ = conn.Close()
		fallthrough
	case err != nil:
		if conn, record, err = c.bringUp(ctx); err != nil {
			return nil, err
		}
	}
	if err := c.check(record); err != nil {
		_ = conn.Close()
		return nil, err
	}
	c.meet(ctx, record)
	return conn, nil
}

// bringUp starts or replaces the session, unless another client does so first.
func (c *Client) bringUp(ctx context.Context) (*connection, Record, error) {
	f := c.Folder
	if err := f.create(); err != nil {
		return nil, Record{}, err
	}
	turn := flock.New(f.path("start.lock"))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, poll); err != nil {
		return nil, Record{}, fmt.Errorf("waiting for another client to start session %s: %w", f.Name, err)
	}
	c.mu.Lock()
	// A client from before an upgrade would otherwise take turns with the new ones at closing the windows.
	mayReplace := c.met.IsZero()
	c.mu.Unlock()
	for started, limit := false, time.Now().Add(endLimit); ; {
		conn, record, err := f.dial(ctx)
		switch {
		case err == nil && (record.Version == c.Version || started || !mayReplace):
			return conn, record, nil
		case err == nil:
			_ = conn.Close()
			// A client that the session does not suit must not close its windows either.
			if record.Version = c.Version; c.check(record) != nil {
				return nil, record, c.check(record)
			}
			err = f.end(ctx, end{Force: true, Cause: fmt.Sprintf("was of deskhand %s, not %s", f.Last().Version, c.Version)})
			mayReplace = false
		case errors.Is(err, errNotRunning) && !started:
			err, started = c.Start(ctx), true
		case errors.Is(err, errNotRunning):
			err = fmt.Errorf("session %s ended as soon as it had started; see %s", f.Name, f.Log())
		case isFrozen(err), time.Now().After(limit):
			err = f.errFrozen()
		default: // it is ending, or its starter was killed while it came up
			err = wait.Sleep(ctx, poll)
		}
		if err != nil {
			return nil, record, err
		}
	}
}

// check refuses a session that is not what the client asked for.
func (c *Client) check(r Record) error {
	f := c.Folder
	remedy := fmt.Sprintf("Use another name, or end it first with `%s`", f.home.Command("session end "+f.Name))
	switch {
	case r.Version != c.Version:
		return refusal.New(refusal.Unavailable, "session %s now runs deskhand %s, and this process is %s. Ask the user to restart the host", f.Name, r.Version, c.Version)
	case r.Settings != f.home.SettingsFile && !sameFolder(r.Settings, f.home.SettingsFile):
		return refusal.New(refusal.Unavailable, "session %s keeps to the settings in %s, not %s. %s", f.Name, r.Settings, f.home.SettingsFile, remedy)
	case c.Wish.Display != "" && c.Wish.Display != r.Display:
		return refusal.New(refusal.InvalidArgument, "session %s is running with --display %s, not %s. %s", f.Name, r.Display, c.Wish.Display, remedy)
	case c.Wish.Size != image.Point{} && r.Display == Virtual && c.Wish.Size != r.Size:
		return refusal.New(refusal.InvalidArgument, "session %s is running with --size %dx%d. %s", f.Name, r.Size.X, r.Size.Y, remedy)
	}
	return nil
}

// sameFolder reports whether two files are in one folder, which may have been reached through a link.
func sameFolder(a, b string) bool {
	first, _ := os.Stat(filepath.Dir(a))
	second, _ := os.Stat(filepath.Dir(b))
	return os.SameFile(first, second)
}

// meet notes which session was reached, and attaches to one that is new.
func (c *Client) meet(ctx context.Context, r Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.met.Equal(r.Started) {
		return
	}
	c.unseen, c.met = !c.met.IsZero(), r.Started
	c.detach()
	if !c.attached {
		return
	}
	// If this fails the session has gone again, and the next call meets another.
	if c.presence, _, _ = c.Folder.dial(ctx); c.presence != nil {
		_ = send(c.presence, request{Attach: new(safety.FindHost())})
	}
}
