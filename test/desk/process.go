//go:build linux

package desk

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// Process is a program that runs on a desk.
type Process struct {
	PID   int
	Stdin io.WriteCloser

	output *os.File
	exited chan struct{}
}

// Run starts a program, which is killed when the test ends. A failed test logs its output.
func (d *Desk) Run(t testing.TB, argv ...string) *Process {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = d.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output := outputFile(t)
	cmd.Stdout, cmd.Stderr = output, output
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v (`make test` installs what the tests need)", err)
	}
	p := &Process{PID: cmd.Process.Pid, Stdin: stdin, output: output, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // most are killed
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		if text := p.Output(); t.Failed() && text != "" {
			const tail = 4000 // xev alone would fill pages
			t.Logf("output of %s:\n%s", argv[0], text[max(0, len(text)-tail):])
		}
	})
	return p
}

// Output gives all that the program has written so far, on both streams.
func (p *Process) Output() string { return written(p.output) }

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Kill ends the program and its children, and waits for it.
func (p *Process) Kill() {
	if !p.Exited() {
		_ = syscall.Kill(-p.PID, syscall.SIGKILL) // it may just have ended
	}
	<-p.exited
}
