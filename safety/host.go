package safety

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// host is what tells the windows of the program that runs the agent.
type host struct {
	// pids are the agent's host, and the terminal or editor that it runs in.
	pids []int
	// window is the terminal's own word for its window, which still holds under tmux.
	window uint64
	// clients are the hosts of those who have attached to this process.
	clients []host
}

func (h host) owns(app App) bool {
	return slices.Contains(h.pids, app.PID) || (h.window != 0 && h.window == app.Window) ||
		slices.ContainsFunc(h.clients, func(client host) bool { return client.owns(app) })
}

// process is one row of the system's process table.
type process struct {
	name   string
	parent int
}

// sessionRoots start everything on a desktop, and own windows that are not the host's: the
// desktop itself, panels, file managers. Linux cuts a name at 15 bytes.
var sessionRoots = []string{
	"awesome", "budgie-", "caja", "cinnamon", "cosmic-comp", "cosmic-panel", "cosmic-session", "dock", "dolphin", "enlightenment",
	"explorer", "finder", "fluxbox", "gdm", "gnome-panel", "gnome-session", "gnome-shell", "hyprland", "i3", "icewm", "init",
	"kdeinit", "krunner", "ksmserver", "kwin", "labwc", "launchd", "lightdm", "loginwindow", "lxpanel", "lxqt-", "lxsession",
	"mate-panel", "mate-session", "mutter", "nautilus", "nemo", "openbox", "pcmanfm", "plasma", "sddm", "services", "sihost",
	"svchost", "sway", "systemd", "thunar", "userinit", "wininit", "winlogon", "xfce4-panel", "xfce4-session", "xfdesktop", "xfwm4", "xinit",
}

// maxAncestors ends the walk should a reused process id make a loop.
const maxAncestors = 64

func findHost() host {
	window, _ := strconv.ParseUint(os.Getenv("WINDOWID"), 0, 64)
	pids := ancestors(os.Getppid(), processTable())
	return host{pids: append(pids, findConsoles().terminals(pids)...), window: window}
}

// ancestors walks up from pid, and stops below the desktop session.
func ancestors(pid int, lookUp func(pid int) (process, bool)) (pids []int) {
	for pid > 1 && len(pids) < maxAncestors {
		p, ok := lookUp(pid)
		if !ok || slices.ContainsFunc(sessionRoots, func(root string) bool { return strings.HasPrefix(plainName(p.name), root) }) {
			break
		}
		pids = append(pids, pid)
		pid = p.parent
	}
	return pids
}
