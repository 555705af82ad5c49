//go:build linux

package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"deskhand/internal/agent"
	"deskhand/platform"
	"deskhand/platform/linux/virtual"
)

const (
	// outputTail is enough of an application's output to hold the reason that it failed.
	outputTail = 600
	// Output is dropped when it passes outputLimit, so that a chatty application cannot fill the disk.
	outputLimit = 1 << 20
	outputCheck = time.Minute
)

func (a *apps) Launch(ctx context.Context, app platform.App, open string) (platform.Process, error) {
	if a.lasting != nil && open != "" {
		return a.openLoggedIn(ctx, app, open)
	}
	return a.launch(ctx, app, open)
}

func (a *apps) launch(ctx context.Context, app platform.App, open string) (platform.Process, error) {
	if err := ctx.Err(); err != nil {
		return platform.Process{}, err
	}
	if len(app.Command) > 0 {
		t, err := parseTarget(open, nil)
		if err != nil {
			return platform.Process{}, err
		}
		at := programAt(app.Command)
		f := a.env.familyOf(app.Command[at])
		var profile []string
		if a.lasting != nil && f.isBrowser() && !namesProfile(app.Command) {
			if profile, err = a.lasting.profile(f, app.Command[at]); err != nil {
				return platform.Process{}, err
			}
		}
		argv := slices.Insert(slices.Clone(app.Command), at+1, append(f.accessibilityFlags(), profile...)...)
		if open != "" {
			argv = append(argv, t.text)
		}
		return a.start(argv, agent.CallerOf(ctx).Dir)
	}

	path := a.entryFiles()[app.ID]
	e, err := readEntry(path, nil)
	if err != nil || !a.usable(e) {
		return platform.Process{}, fmt.Errorf("%w: %q is not installed; list the installed applications again", platform.ErrGone, app.ID)
	}
	argv, err := a.commandLine(e, open)
	if err != nil {
		return platform.Process{}, err
	}
	for _, dir := range []string{e.workDir, a.env.get("HOME")} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return a.start(argv, dir)
		}
	}
	return a.start(argv, "")
}

func (a *apps) commandLine(e entry, open string) ([]string, error) {
	t, err := parseTarget(open, e.mimeTypes)
	if err != nil {
		return nil, err
	}
	argv, err := e.argv(t)
	if err != nil {
		return nil, err
	}
	at := programAt(argv)
	f := a.env.familyOf(argv[at])
	flags := append(f.accessibilityFlags(), f.rootFlags()...)
	if !namesProfile(argv) {
		private, err := a.privateProfile(f, argv[at])
		if err != nil {
			return nil, err
		}
		flags = append(flags, private...)
	}
	argv = slices.Insert(argv, at+1, flags...)
	if !e.inTerminal {
		return argv, nil
	}
	for _, terminal := range runInTerminal {
		if a.env.lookPath(terminal[0]) != "" {
			return slices.Concat(terminal, argv), nil
		}
	}
	return nil, fmt.Errorf("%w: %s runs in a terminal, and there is none; install one with: sudo apt-get install lxterminal", platform.ErrUnsupported, e.names[0])
}

func (a *apps) start(argv []string, dir string) (platform.Process, error) {
	path := a.env.lookPath(argv[0])
	if path == "" {
		return platform.Process{}, fmt.Errorf("%w: there is no program %q; install it, or mend its command under computerUse.apps", platform.ErrGone, argv[0])
	}
	env := a.env.accessible()
	if !a.wayland {
		env = env.onX11()
	}
	// LibreOffice runs Java inside its own process, where a second bridge would displace GTK's.
	if a.env.familyOf(argv[programAt(argv)]) != libreOffice {
		env = env.withJavaBridge()
	}
	// On a virtual desktop, temporary files go with it. So does a process whose output is there.
	folder := env.get(virtual.FolderVariable)
	if folder != "" {
		env = append(env, "TMPDIR="+folder)
	}
	output, err := outputFile(folder)
	if err != nil {
		return platform.Process{}, err
	}
	cmd := &exec.Cmd{
		Path: path, Args: argv, Dir: dir, Env: env, Stdout: output, Stderr: output,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // away from the host's terminal and its signals
	}
	if err := cmd.Start(); err != nil {
		return platform.Process{}, errors.Join(err, output.Close())
	}
	if f := a.env.familyOf(argv[programAt(argv)]); a.lasting != nil && f.isBrowser() {
		a.lasting.started(cmd.Process, f)
	}
	exited := make(chan error, 1)
	go func() {
		defer output.Close()
		exited <- wait(cmd, output)
	}()
	return platform.Process{PID: cmd.Process.Pid, Exited: exited}, nil
}

// outputFile gives a nameless file. With a pipe, an application would die of its next
// warning once we had gone.
func outputFile(dir string) (*os.File, error) {
	named, err := os.CreateTemp(dir, "deskhand-output-")
	if err != nil {
		return nil, fmt.Errorf("no place for the application's output: %w", err)
	}
	defer os.Remove(named.Name())
	defer named.Close()
	return os.OpenFile(named.Name(), os.O_RDWR|os.O_APPEND, 0)
}

func wait(cmd *exec.Cmd, output *os.File) error {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	check := time.NewTicker(outputCheck)
	defer check.Stop()
	for {
		select {
		case <-check.C:
			if size(output) > outputLimit {
				_ = output.Truncate(0) // the next check tries again
			}
		case err := <-ended:
			if err == nil {
				return nil
			}
			tail := make([]byte, outputTail)
			n, _ := output.ReadAt(tail, max(0, size(output)-outputTail)) // short output ends in io.EOF
			return fmt.Errorf("%w: %s", err, cmp.Or(strings.TrimSpace(strings.ToValidUTF8(string(tail[:n]), "")), "it gave no reason"))
		}
	}
}

func size(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}
