//go:build linux

package virtual

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Display numbers start well above those of real desktops, ssh (10 up) and xvfb-run (99).
const (
	firstDisplay = 200
	lastDisplay  = 999
)

const authorityFile = "Xauthority"

// claimDisplay takes a free display number by making its lock file, as X servers do.
// Xvfb could choose one itself, but it starts from :0, and in a container that shares
// /tmp/.X11-unix it would replace the socket of the real desktop.
func (d *Desktop) claimDisplay() (int, error) {
	for number := firstDisplay; number <= lastDisplay; number++ {
		socket := fmt.Sprintf("/tmp/.X11-unix/X%d", number)
		if socketTaken(socket) {
			continue
		}
		lock, err := os.OpenFile(fmt.Sprintf("/tmp/.X%d-lock", number), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return 0, err
		}
		_, err = fmt.Fprintf(lock, "%10d\n", os.Getpid())
		return number, errors.Join(d.keeper.removeLater(socket, lock.Name()), err, lock.Close())
	}
	return 0, fmt.Errorf("displays :%d to :%d are all taken; remove the stale /tmp/.X*-lock files", firstDisplay, lastDisplay)
}

// socketTaken also looks for the abstract name, which a server with another /tmp may hold. Trying
// to bind it would take it, for that moment, from a server that is starting.
func socketTaken(path string) bool {
	if _, err := os.Lstat(path); err == nil {
		return true
	}
	sockets, _ := os.ReadFile("/proc/net/unix") // without it, the server itself finds out
	return bytes.Contains(sockets, []byte(" @"+path+"\n"))
}

// newAuthority gives an Xauthority file with a fresh cookie for the display.
func newAuthority(display string) string {
	const anyHost = 0xffff
	cookie := make([]byte, 16)
	rand.Read(cookie)
	entry := binary.BigEndian.AppendUint16(nil, anyHost)
	for _, field := range []string{"", display[1:], "MIT-MAGIC-COOKIE-1", string(cookie)} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	return string(entry)
}

// foreignPrefixes start the names of variables that lead to the user's own desktop, or
// that tune a toolkit for it.
var foreignPrefixes = []string{
	"WAYLAND_", "DBUS_SESSION_", "DBUS_STARTER_", "AT_SPI_", "NO_AT_BRIDGE", "GTK_A11Y",
	"SESSION_MANAGER", "ICEAUTHORITY", "WINDOWID", "DESKTOP_", "XDG_ACTIVATION_TOKEN",
	"XDG_CURRENT_DESKTOP", "XDG_SESSION_", "XDG_SEAT", "XDG_VTNR", "GNOME_", "KDE_", "SWAYSOCK", "I3SOCK", "HYPRLAND_",
	"GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS", "IBUS_", "PULSE_SERVER",
	"GDK_SCALE", "GDK_DPI_SCALE", "QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS",
	"MOZ_ENABLE_WAYLAND", "ELECTRON_OZONE_PLATFORM_HINT", "SDL_VIDEODRIVER", "CLUTTER_BACKEND",
}

func (d *Desktop) clientEnv(inherited []string) []string {
	own := []string{
		marker(d.dir),
		"DISPLAY=" + d.name,
		"XAUTHORITY=" + d.path(authorityFile),
		"DBUS_SESSION_BUS_ADDRESS=" + d.busAddress(),
		"XDG_RUNTIME_DIR=" + d.dir,
		"XDG_SESSION_TYPE=x11",
		"GDK_BACKEND=x11",
		"QT_QPA_PLATFORM=xcb",
		// With no GPU, an animation keeps GTK 4's OpenGL renderer too busy to publish elements.
		"GSK_RENDERER=cairo",
		// Left to choose, GTK loads the module of IBus or fcitx wherever one is installed. Neither
		// runs here, and their modules end the application if the session bus ever restarts.
		"GTK_IM_MODULE=gtk-im-context-simple",
		"GTK_USE_PORTAL=0",    // a portal's dialog would belong to another process
		"GVFS_DISABLE_FUSE=1", // a mount would keep the folder from being removed
	}
	foreign := slices.Clone(foreignPrefixes)
	for _, variable := range own {
		foreign = append(foreign, variable[:strings.IndexByte(variable, '=')+1])
	}
	kept := slices.DeleteFunc(slices.Clone(inherited), func(variable string) bool {
		return slices.ContainsFunc(foreign, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return append(kept, own...)
}
