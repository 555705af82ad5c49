//go:build linux

package process

import (
	"bytes"
	"cmp"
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
)

// Names gives an application's name and aliases, from its process and what its window calls it.
func Names(pid int, class, instance string) (app string, aliases []string) {
	program := ""
	if pid != 0 {
		program = programName(pid)
	}
	app = strings.ToLower(cmp.Or(class, instance, program))
	for _, name := range []string{program, instance, class} {
		if name != "" && name != app && !slices.Contains(aliases, name) {
			aliases = append(aliases, name)
		}
	}
	return app, aliases
}

// IsTerminal knows terminals by name. In them Ctrl+V is a character, not a paste.
func IsTerminal(w platform.Window) bool {
	parts := []string{"term", "rxvt", "konsole", "console", "kitty", "alacritty", "tilix", "tilda", "guake", "yakuake", "ghostty", "ptyxis", "sakura", "kgx", "st-256color"}
	names := strings.ToLower(w.App + " " + strings.Join(w.Aliases, " "))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(names, part) })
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

// Asleep reports whether every thread of a process is waiting for events. wakings differs
// between two calls if any thread ran in between.
func Asleep(pid int) (sleeping bool, wakings string) {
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

// Computing reports whether the main thread of w's process, or of a descendant, runs without a pause.
func Computing(ctx context.Context, w platform.Window) bool {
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

// Waiting reports whether a process's main thread is asleep, other than in a pause of its own.
func Waiting(pid int) bool {
	state, _ := processState(pid)
	channel, _ := os.ReadFile(procFile(pid, "wchan"))
	return (state == "S" || state == "Z") && !bytes.Contains(channel, []byte("nanosleep"))
}

// Polling reports whether a process's main thread is waiting for events, rather than for another thread.
func Polling(pid int) bool {
	channel, _ := os.ReadFile(procFile(pid, "wchan"))
	return Waiting(pid) && !bytes.Contains(channel, []byte("futex"))
}

// Children gives the processes that one has started. Not every kernel lists them under the parent.
func Children(parent int) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*") // the pattern is sound
	for _, file := range files {
		pid, _ := strconv.Atoi(filepath.Base(file))
		if _, own := processState(pid); own == parent {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Named gives the processes that have a name.
func Named(name string) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/comm") // the pattern is sound
	for _, file := range files {
		if own, _ := os.ReadFile(file); string(own) == name+"\n" {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}
