//go:build linux

package virtual

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	// readyPoll is small beside the 20 to 100 ms that a part takes to start.
	readyPoll = 5 * time.Millisecond
	// A part that keeps dying is restarted ever more slowly, so that it costs no CPU.
	firstRestart   = 50 * time.Millisecond
	slowestRestart = 5 * time.Second
	// killAfter is how long a part that is asked to end, or is frozen, has before it is killed.
	killAfter = 2 * time.Second
	// logTail is enough of a part's output to hold the reason that it died.
	logTail = 600
)

// start runs p under supervision, and waits until it is ready.
func (d *Desktop) start(ctx context.Context, p program) error {
	died := make(chan error, 1)
	d.supervised.Go(func() { d.supervise(p, died) })
	tick := time.NewTicker(readyPoll)
	defer tick.Stop()
	for !p.ready(ctx) {
		select {
		case <-tick.C:
		case err := <-died:
			if p.part != XServer && !d.Alive() { // it only went down with the cause
				return fmt.Errorf("the %s ended at once: %s", XServer, d.lastWords(XServer))
			}
			return fmt.Errorf("the %s ended at once (%w): %s", p.part, err, d.lastWords(p.part))
		case <-ctx.Done():
			return fmt.Errorf("the %s did not get ready: %w", p.part, ctx.Err())
		}
	}
	return nil
}

// supervise keeps p running for the desktop's life, and reports its first death.
func (d *Desktop) supervise(p program, died chan<- error) {
	// The kernel sends Pdeathsig when the thread that forked ends, so hold on to it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for pause := firstRestart; d.Alive(); pause = min(2*pause, slowestRestart) {
		began := time.Now()
		select {
		case died <- d.run(p):
		default:
		}
		if p.part == XServer {
			d.end() // every window went with it: there is nothing to bring back
		}
		if time.Since(began) > slowestRestart {
			pause = firstRestart
		}
		select {
		case <-time.After(pause):
		case <-d.life.Done():
		}
	}
}

// run runs p once, and says how it ended.
func (d *Desktop) run(p program) error {
	log, err := os.Create(d.logFile(p.part))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(d.life, p.argv[0], p.argv[1:]...)
	cmd.Env = append(d.Env(), p.env...)
	cmd.Stdout, cmd.Stderr = log, log
	// A session of its own keeps the terminal's Ctrl+C from it. Pdeathsig is for the day
	// that the keeper is killed together with us.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = killAfter
	if err := cmd.Start(); err != nil {
		return err
	}
	d.setPID(p.part, cmd.Process.Pid)
	defer d.setPID(p.part, 0)
	if err := cmd.Wait(); err != nil {
		return err
	}
	return fmt.Errorf("%s", cmd.ProcessState)
}

func (d *Desktop) setPID(part Part, pid int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pids[part] = pid
}

func (d *Desktop) logFile(part Part) string { return d.path(string(part) + ".log") }

func (d *Desktop) lastWords(part Part) string {
	output, _ := os.ReadFile(d.logFile(part)) // without a log, the exit status must do
	return strings.Join(strings.Fields(string(output[max(0, len(output)-logTail):])), " ")
}
