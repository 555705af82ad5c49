//go:build full && linux

package apps

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"deskhand/platform"
	"deskhand/platform/linux/atspi"
	"deskhand/platform/linux/virtual"
	"deskhand/platform/linux/x11"
	"deskhand/test/desk"
)

// TestToolkitsShowTheirElements launches from the installed entries, in an environment that
// has accessibility turned off.
func TestToolkitsShowTheirElements(t *testing.T) {
	for _, id := range []string{"chromium", "libreoffice-calc", "featherpad"} {
		t.Run(id, func(t *testing.T) {
			desktop := desk.Start(t, desk.Options{Env: []string{"NO_AT_BRIDGE=1", "QT_ACCESSIBILITY=0"}})
			// Chromium's entry is overridden only to keep it off the network.
			quiet := slices.DeleteFunc(desk.ChromiumArgs(t), func(flag string) bool { return !strings.HasPrefix(flag, "--disable-") })
			(&machine{T: t, root: desktop.Home + "/.local"}).entry("chromium", "Exec=chromium "+strings.Join(quiet, " ")+" %U")
			file, want := filepath.Join(desktop.Home, "a page.html"), "Quince jelly"
			if id == "libreoffice-calc" {
				file, want = "", "Insert" // a menu
			} else if err := os.WriteFile(file, []byte(want), 0o600); err != nil {
				t.Fatal(err)
			}
			display, err := x11.Open(t.Context(), desktop.Env)
			if err != nil {
				t.Fatal(err)
			}
			tree := atspi.New(atspi.Options{Env: desktop.Env, BusAddress: display.AccessibilityBus})
			backend := display.Backend(tree, New(desktop.Env))
			defer tree.Close()
			defer func() { _ = backend.Close() }()
			process, err := backend.Apps.Launch(t.Context(), platform.App{ID: id}, file)
			if err != nil {
				t.Fatal(err)
			}
			desk.Eventually(t, want+" among the elements", func() bool {
				windows, _ := backend.Screen.Windows(t.Context())
				return slices.ContainsFunc(windows, func(w platform.Window) bool {
					reading, _ := tree.Elements(t.Context(), w)
					return slices.ContainsFunc(reading.Elements, func(e platform.Element) bool { return e.Name == want || e.Value == want })
				})
			})

			sockets := socketFiles(process.PID)
			if len(sockets) == 0 && id != "featherpad" {
				t.Error("found none of its sockets")
			}
			_ = syscall.Kill(-process.PID, syscall.SIGSTOP) // frozen, it cannot end just because the display has
			if err := desktop.Desktop.Close(); err != nil {
				t.Error(err)
			}
			folder := environment(desktop.Env).get(virtual.FolderVariable)
			desk.Eventually(t, "its processes end", func() bool {
				commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
				return !slices.ContainsFunc(commands, func(path string) bool {
					command, _ := os.ReadFile(path)
					return bytes.Contains(command, []byte(folder))
				})
			})
			if left, err := os.ReadDir(folder); err == nil {
				t.Errorf("it left %s, with %v", folder, left)
			}
			for _, path := range append(sockets, desktop.Home+"/.config/chromium/Default", desktop.Home+"/.config/libreoffice") {
				if _, err := os.Stat(path); err == nil {
					t.Errorf("it left %s", path)
				}
			}
		})
	}
}

// socketFiles lists where the processes of a group listen.
func socketFiles(group int) []string {
	held := map[string]bool{}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		pid, _ := strconv.Atoi(strings.Split(descriptor, "/")[2])
		if pgid, _ := syscall.Getpgid(pid); pgid == group {
			target, _ := os.Readlink(descriptor)
			held[target] = true
		}
	}
	var paths []string
	table, _ := os.ReadFile("/proc/net/unix")
	for row := range strings.Lines(string(table)) {
		if cells := strings.Fields(row); len(cells) == 8 && held["socket:["+cells[6]+"]"] && filepath.IsAbs(cells[7]) {
			paths = append(paths, cells[7])
		}
	}
	return paths
}
