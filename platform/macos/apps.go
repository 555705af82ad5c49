//go:build unix

package macos

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"deskhand/platform"
)

const (
	// folderDepth reaches /Applications/Utilities, and a suite's folder within a maker's.
	folderDepth = 2
	// outputTail is enough of a program's output to hold the reason that it failed.
	outputTail = 600
)

// apps implements platform.Apps.
type apps struct {
	*desktop
	// places are folders and bundles. Of two with the same id, the earlier counts.
	places []string
	// opener hands an application to Launch Services. Started so, it is nobody's child, and
	// has its own permissions instead of ours.
	opener string
}

func newApps(d *desktop) *apps {
	places := []string{"/Applications", "/System/Applications", "/System/Library/CoreServices/Applications", "/System/Library/CoreServices/Finder.app"}
	if home, err := os.UserHomeDir(); err == nil {
		places = append(places, filepath.Join(home, "Applications"))
	}
	return &apps{desktop: d, places: places, opener: "/usr/bin/open"}
}

type installed struct {
	platform.App
	path string
}

func (a *apps) scan(ctx context.Context) ([]installed, error) {
	var all []installed
	for _, place := range a.places {
		for _, path := range bundlesIn(place, folderDepth) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			b := a.sys.bundleAt(path)
			if b.program == "" {
				continue
			}
			file := strings.TrimSuffix(filepath.Base(path), ".app")
			app := platform.App{ID: cmp.Or(b.id, file), Name: cmp.Or(b.name, file), Terminal: slices.Contains(terminals, b.id)}
			app.Aliases = slices.DeleteFunc(slices.Compact([]string{file, b.program}), func(alias string) bool { return alias == app.Name })
			if !slices.ContainsFunc(all, func(other installed) bool { return other.ID == app.ID }) {
				all = append(all, installed{app, path})
			}
		}
	}
	return all, nil
}

// bundlesIn follows links, since Safari is one.
func bundlesIn(path string, depth int) (paths []string) {
	if strings.HasSuffix(path, ".app") {
		return []string{path}
	}
	if depth < 0 {
		return nil
	}
	entries, _ := os.ReadDir(path) // a file, or a folder that is missing or closed, holds none
	for _, entry := range entries {
		paths = append(paths, bundlesIn(filepath.Join(path, entry.Name()), depth-1)...)
	}
	return paths
}

func (a *apps) Installed(ctx context.Context) (list []platform.App, err error) {
	all, err := a.scan(ctx)
	for _, app := range all {
		list = append(list, app.App)
	}
	slices.SortFunc(list, func(a, b platform.App) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return list, err
}

func (a *apps) Launch(ctx context.Context, app platform.App, open string) (platform.Process, error) {
	var target []string
	if strings.HasPrefix(open, "-") {
		return platform.Process{}, fmt.Errorf("%q is neither an absolute path nor a URL", open)
	} else if open != "" {
		target = []string{open}
	}
	if len(app.Command) > 0 {
		return start(ctx, slices.Concat(app.Command, target))
	}
	all, err := a.scan(ctx)
	if err != nil {
		return platform.Process{}, err
	}
	i := slices.IndexFunc(all, func(one installed) bool { return one.ID == app.ID })
	if i < 0 {
		return platform.Process{}, fmt.Errorf("%w: %q is not installed; list the installed applications again", platform.ErrGone, app.ID)
	}
	args := append([]string{"-a", all[i].path}, target...)
	// A copy that shows a window already would only come to the front.
	if open == "" && slices.ContainsFunc(a.sys.surfaces(), func(s surface) bool { return s.layer == 0 && a.sys.process(s.pid).id == app.ID }) {
		args = append(args, "-n")
	}
	if output, err := exec.CommandContext(ctx, a.opener, args...).CombinedOutput(); err != nil {
		return platform.Process{}, fmt.Errorf("macOS could not open %s: %w: %s", app.Name, err, strings.TrimSpace(string(output)))
	}
	return platform.Process{}, nil
}

// start runs a program from the settings, in a session of its own.
func start(ctx context.Context, argv []string) (platform.Process, error) {
	if err := ctx.Err(); err != nil {
		return platform.Process{}, err
	}
	// A nameless file, since writing to a pipe would end the program once deskhand has gone.
	output, err := os.CreateTemp("", "deskhand-app-")
	if err != nil {
		return platform.Process{}, err
	}
	os.Remove(output.Name())
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdout, command.Stderr, command.SysProcAttr = output, output, &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		output.Close()
		return platform.Process{}, err
	}
	exited := make(chan error, 1)
	go func() {
		defer output.Close()
		err := command.Wait()
		if err != nil {
			end, _ := output.Seek(0, io.SeekEnd)
			tail, _ := io.ReadAll(io.NewSectionReader(output, max(0, end-outputTail), outputTail))
			err = fmt.Errorf("%w: %s", err, strings.ToValidUTF8(strings.TrimSpace(string(tail)), ""))
		}
		exited <- err
	}()
	return platform.Process{PID: command.Process.Pid, Exited: exited}, nil
}
