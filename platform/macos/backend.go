//go:build unix

package macos

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/platform"
	"deskhand/platform/idle"
	"deskhand/platform/sprite"
)

// messagingTimeout bounds one accessibility message. macOS's own six seconds would let a
// frozen application use up a whole call; a busy one answers well within this.
const messagingTimeout = time.Second

// desktop is what the parts of the back end share.
type desktop struct {
	sys  system
	refs *registry
	// self is this process, whose only window is the cursor.
	self      int
	requested [2]sync.Once
	activity  idle.Tracker
	capturing *semaphore.Weighted

	mu sync.Mutex
	// stalled is when each process last ran into the time-out.
	stalled map[int]time.Time
	// woken are the processes that have been asked to build their trees.
	woken map[int]bool
	// enhanced are those in which we turned enhancedInterface on.
	enhanced []int
	zoomed   map[platform.WindowID]zoom
}

var errNoSession = fmt.Errorf("%w: macOS shows no display to this process. Run it in a logged-in graphical session, not over ssh, and with the display awake", platform.ErrDisconnected)

func open(sys system) (platform.Backend, error) {
	if len(sys.displays()) == 0 {
		return platform.Backend{}, errNoSession
	}
	sys.setMessagingTimeout(messagingTimeout)
	d := &desktop{
		sys: sys, refs: newRegistry(sys), self: os.Getpid(), capturing: semaphore.NewWeighted(1),
		stalled: map[int]time.Time{}, woken: map[int]bool{}, zoomed: map[platform.WindowID]zoom{},
	}
	limits := []string{"Windows on other Spaces are not listed. In key chords, super is the Command key."}
	for _, p := range []permission{accessibilityPermission, screenPermission} {
		if !sys.granted(p) {
			// It may be granted later, so it is each refusal that says where.
			limits = append(limits, "When deskhand started, it lacked the "+p.String()+" permission.")
		}
	}
	d.activity.System = sys.idleTime
	in, cursor := &input{desktop: d}, sprite.NewCursor(func() (sprite.Overlay, error) { return overlay{d}, nil })
	return platform.Backend{
		Name: "macOS", Limits: limits, Shortcuts: shortcuts,
		Screen: screen{d}, Tree: tree{d}, Input: in, Clipboard: clipboard{d}, Apps: newApps(d), Cursor: cursor,
		Close: func() error {
			err := in.Release()
			cursor.Close()
			d.undoEnhanced()
			d.refs.close()
			return err
		},
	}, nil
}

// permission is something that the user grants in System Settings.
type permission int

const (
	accessibilityPermission permission = iota
	screenPermission
)

func (p permission) String() string {
	return [...]string{accessibilityPermission: "Accessibility", screenPermission: "Screen Recording"}[p]
}

// advice names the host, because macOS gives a program the permissions of the app that started it.
// Claude Desktop disowns its servers.
func (p permission) advice() string {
	self, _ := os.Executable()
	return fmt.Sprintf("the %[1]s permission is missing. The owner grants it in System Settings > Privacy & Security > %[1]s, "+
		"to the app that starts deskhand (the terminal or the agent's app), or under Claude Desktop to %[2]s itself, and then restarts that app", p, self)
}

// need refuses where macOS would silently drop input, or give a picture of the wallpaper.
func (d *desktop) need(p permission) error {
	if d.sys.screenLocked() {
		return fmt.Errorf("%w: the screen is locked. Ask the owner to unlock it", platform.ErrCovered)
	}
	if d.sys.granted(p) {
		return nil
	}
	d.requested[p].Do(func() { d.sys.request(p) })
	return fmt.Errorf("%w: %s", platform.ErrUnsupported, p.advice())
}
