//go:build linux

package x11

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// askPID asks the server which process made w. The answer is 0 for a client on a network socket.
func (d *Display) askPID(w xproto.Window) (answer func() int) {
	if !d.ext.resource {
		return func() int { return 0 }
	}
	const queryClientIDs, localPID = 4, 2
	cookie := d.request("X-Resource", queryClientIDs, true, words(1, uint32(w), localPID))
	return func() int {
		const pidOffset = 44 // past the header, the client, the mask and the length
		reply, err := cookie.Reply()
		if err != nil || len(reply) < pidOffset+4 {
			return 0
		}
		return int(xgb.Get32(reply[pidOffset:]))
	}
}

// trustedPID decides what process a window belongs to. The server knows who is on the socket,
// but for a forwarded application that is ssh; the window's own claim may be from anywhere.
func (d *Display) trustedPID(onSocket, claimed int, machine string) int {
	short := func(host string) string { name, _, _ := strings.Cut(host, "."); return name }
	here := machine == "" || strings.EqualFold(short(machine), short(d.hostname))
	if d.localPIDs && (here || claimed == onSocket) {
		return onSocket
	}
	return 0
}

// sameClient reports whether one connection made both windows.
func (d *Display) sameClient(a, b xproto.Window) bool {
	return uint32(a^b)&^d.setup.ResourceIdMask == 0
}

func procFile(pid int, name string) string { return filepath.Join("/proc", strconv.Itoa(pid), name) }

// programName gives the file name of the program that a process runs, or "".
func programName(pid int) string {
	if path, err := os.Readlink(procFile(pid, "exe")); err == nil {
		return filepath.Base(strings.TrimSuffix(path, " (deleted)"))
	}
	// Another user's process, and a set-gid one such as xterm, shows only this.
	name, _ := os.ReadFile(procFile(pid, "comm"))
	return strings.TrimSpace(string(name))
}

// asleep reports whether every thread of a process is waiting for events. wakings differs
// between two calls if any thread ran in between.
func asleep(pid int) (sleeping bool, wakings string) {
	// A pause in the middle of its work is not a wait for events.
	if channel, _ := os.ReadFile(procFile(pid, "wchan")); strings.Contains(string(channel), "nanosleep") {
		return false, ""
	}
	threads, _ := filepath.Glob(procFile(pid, "task/*/status"))
	for _, thread := range threads {
		status, err := os.ReadFile(thread)
		if err == nil && !strings.Contains(string(status), "State:\tS") {
			return false, ""
		}
		_, switches, _ := strings.Cut(string(status), "voluntary_ctxt_switches:")
		wakings += switches
	}
	return true, wakings
}

const (
	// computingLooks, a computingPause apart, span more than a frame, so a process that only draws is seen to rest.
	computingLooks = 8
	computingPause = 4 * time.Millisecond
)

// computing reports whether the main thread of w's process, or of a descendant, runs without a pause.
func computing(ctx context.Context, w platform.Window) bool {
	files, _ := filepath.Glob("/proc/[0-9]*") // the pattern is sound
	parents := map[int]int{}
	var running []int
	for _, file := range files {
		pid, _ := strconv.Atoi(filepath.Base(file))
		state, parent := processState(pid)
		if parents[pid] = parent; state == "R" {
			running = append(running, pid)
		}
	}
	running = slices.DeleteFunc(running, func(pid int) bool {
		for range len(parents) {
			if pid == w.PID || pid == 0 {
				break
			}
			pid = parents[pid]
		}
		return pid != w.PID || pid == 0
	})
	for look := 1; look < computingLooks && len(running) > 0 && wait.Sleep(ctx, computingPause) == nil; look++ {
		running = slices.DeleteFunc(running, func(pid int) bool { state, _ := processState(pid); return state != "R" })
	}
	return len(running) > 0
}

func processState(pid int) (state string, parent int) {
	stat, _ := os.ReadFile(procFile(pid, "stat")) // a process that has ended has no state
	// The name before these fields may hold anything, brackets too.
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return state, parent
}
