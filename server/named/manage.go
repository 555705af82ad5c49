package named

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/control"
	"deskhand/internal/wait"
)

// endLimit is several times what a session needs to close its browsers and clear its desktop away.
const endLimit = 30 * time.Second

// UnknownCount is the count of windows of a session that could not tell.
const UnknownCount = -1

// State says how a session is doing.
type State string

// The states.
const (
	Running    State = "running"
	Unanswered State = "unresponsive"
	Died       State = "died"
)

// Status describes a session to its owner. It names no window, since an agent can ask for it too.
type Status struct {
	Name    string    `json:"name"`
	State   State     `json:"state"`
	Display string    `json:"display"`
	PID     int       `json:"pid,omitempty"`
	Version string    `json:"version"`
	Started time.Time `json:"started"`
	Windows int       `json:"windows"`
	Clients int       `json:"clients"`
}

// List gives the sessions that are running or have died, by name.
func List(ctx context.Context, home config.Home) ([]Status, error) {
	all, err := folders(home)
	list := []Status{}
	for _, f := range all {
		answer, err := f.ask(ctx, request{})
		r := f.Last()
		status := Status{Name: f.Name, State: Running, Display: r.Display, PID: r.PID, Version: r.Version, Started: r.Started, Windows: answer.Windows, Clients: answer.Clients}
		switch {
		case r.PID == 0:
			continue
		case errors.Is(err, errNotRunning):
			status.State, status.PID = Died, 0
		case err != nil:
			status.State, status.Windows = Unanswered, UnknownCount
		}
		list = append(list, status)
	}
	return list, err
}

func (f Folder) ask(ctx context.Context, r request) (reply, error) {
	conn, _, err := f.dial(ctx)
	if err != nil {
		return reply{}, err
	}
	defer conn.Close()
	return conn.ask(r)
}

// Answers reports whether the session is ready for clients.
func (f Folder) Answers(ctx context.Context) bool {
	conn, _, err := f.dial(ctx)
	return err == nil && conn.Close() == nil
}

// WindowsOpenError says that a session was not ended, because that would close its windows.
type WindowsOpenError struct {
	Name    string
	Windows int
}

func (e *WindowsOpenError) Error() string {
	open := fmt.Sprintf("has %d windows open", e.Windows)
	switch e.Windows {
	case 1:
		open = "has a window open"
	case UnknownCount:
		open = "does not answer, and may have windows open"
	}
	return fmt.Sprintf("session %s %s, where unsaved work would be lost", e.Name, open)
}

// End ends the session, and returns once its processes have gone. Unless forced, it may give a *WindowsOpenError.
func (f Folder) End(ctx context.Context, force bool) error {
	if !f.alive() && f.Last().PID == 0 {
		return fmt.Errorf("no session %s is running. `%s` shows those that are", f.Name, f.home.Command("session list"))
	}
	return f.end(ctx, end{Force: force})
}

func (f Folder) end(ctx context.Context, wish end) error {
	target := f.Last()
	answer, err := f.ask(ctx, request{End: &wish})
	switch {
	case errors.Is(err, errNotRunning):
	case err != nil && !wish.Force:
		return &WindowsOpenError{f.Name, UnknownCount}
	case err == nil && !answer.Ending:
		return &WindowsOpenError{f.Name, answer.Windows}
	case !isFrozen(err) && f.awaitEnd(ctx, target) == nil:
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		if err := f.kill(ctx, target); err != nil {
			return err
		}
	}
	return f.bury(wish.Cause)
}

// awaitEnd returns once the session of this record has gone. An attached server may start the next at once.
func (f Folder) awaitEnd(ctx context.Context, r Record) error {
	ctx, cancel := context.WithTimeout(ctx, endLimit)
	defer cancel()
	for f.alive() && f.Last().Started.Equal(r.Started) {
		if err := wait.Sleep(ctx, poll); err != nil {
			return err
		}
	}
	return nil
}

// kill is for a session that is frozen. Its desktop's keeper then clears the rest away.
func (f Folder) kill(ctx context.Context, r Record) error {
	err := errors.New("its process is not known")
	if r.PID > 0 {
		var process *os.Process
		if process, err = os.FindProcess(r.PID); err == nil {
			err = process.Kill()
		}
	}
	if err == nil {
		err = f.awaitEnd(ctx, r)
	}
	if err != nil {
		return fmt.Errorf("cannot end session %s: %w", f.Name, err)
	}
	return nil
}

// bury records the end of a session that could not do so itself.
func (f Folder) bury(cause string) error {
	// This keeps a new session from writing its record in between.
	lock := f.lifeLock()
	defer lock.Close()
	free, err := lock.TryRLock()
	r := f.Last()
	if !free || r.PID == 0 {
		return err
	}
	control.RemoveSocket(r.Socket)
	r.PID, r.Socket, r.Cause = 0, "", cause
	return f.save(r)
}
