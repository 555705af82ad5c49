package safety

import (
	"os"
	"slices"
	"strings"
	"sync"
)

// Host is what a client tells a named session of the program that runs it, whose windows the agent may not touch.
type Host struct {
	PIDs []int `json:"pids"`
	// Window is the terminal's, on Display.
	Window  uint64 `json:"window"`
	Display string `json:"display"`
}

// FindHost describes the host of this process.
var FindHost = sync.OnceValue(func() Host {
	h := findHost()
	return Host{PIDs: h.pids, Window: h.window, Display: strings.TrimSuffix(os.Getenv("DISPLAY"), ".0")}
})

// clientHosts is replaced whole at each change, so that a policy can keep the list.
type clientHosts struct {
	mu    sync.Mutex
	hosts []host
}

func (c *clientHosts) current() []host {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hosts
}

// AddHost guards a client's host for as long as that runs, since a shell's calls come and go while
// its terminal stays. display is the session's X display, if it has one.
func (g *Guard) AddHost(client Host, display string) {
	added := host{pids: client.PIDs}
	if display != "" && client.Display == strings.TrimSuffix(display, ".0") {
		added.window = client.Window
	}
	c := &g.clients
	c.mu.Lock()
	defer c.mu.Unlock()
	lookUp := processTable()
	var kept []host
	for _, h := range c.hosts {
		// The number of a process or a window that has gone may be given to another.
		living := slices.DeleteFunc(slices.Clone(h.pids), func(pid int) bool {
			_, alive := lookUp(pid)
			return !alive
		})
		gone := len(living) == 0 && len(h.pids) > 0
		h.pids = living
		if !gone && !h.equal(added) && !slices.ContainsFunc(kept, h.equal) {
			kept = append(kept, h)
		}
	}
	c.hosts = append(kept, added)
}

func (h host) equal(other host) bool {
	return h.window == other.window && slices.Equal(h.pids, other.pids)
}
