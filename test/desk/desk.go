//go:build linux

package desk

import (
	"bytes"
	"context"
	"image"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"deskhand/platform/linux/virtual"
)

// Options describe a desk. The zero value is a usable one.
type Options struct {
	Size            image.Point
	NoWindowManager bool
	XvfbArgs        []string
	// Env holds variables to add or replace, as "NAME=value".
	Env []string
	// Wayland counts only where Compositor is set.
	Wayland Wayland
}

// Desk is a virtual desktop with a temporary home, in an English locale.
type Desk struct {
	// Desktop gives the display's name and the pids of its parts.
	Desktop *virtual.Desktop
	// Compositor takes its place on a Wayland desk.
	Compositor *Process
	// Env is a whole environment for clients. Run and Output use it as it then stands.
	Env  []string
	Home string
}

// Start gives a desk that ends with the test, along with everything that runs on it.
func Start(t testing.TB, o Options) *Desk {
	t.Helper()
	Track(t)
	if Compositor != "" {
		return startWayland(t, o)
	}
	home := busyDir(t)
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "LC_") || name == "LANGUAGE" || name == "GTK_THEME"
	})
	desktop, err := virtual.Start(t.Context(), virtual.Options{
		Size: o.Size, NoWindowManager: o.NoWindowManager, XvfbArgs: o.XvfbArgs,
		Env: append(env, "HOME="+home, "LANG=C.UTF-8"),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := desktop.Close(); err != nil {
			t.Error(err)
		}
	})
	// Environ keeps the last of two variables with one name.
	merged := exec.Cmd{Env: append(desktop.Env(), o.Env...)}
	return &Desk{Desktop: desktop, Env: slices.Clip(merged.Environ()), Home: home}
}

// Output runs a program to its end and gives its standard output. A failure fails the test.
func (d *Desk) Output(t testing.TB, argv ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = d.Env
	// Files, not pipes: xclip leaves a child behind that would hold a pipe open.
	stdout, stderr := outputFile(t), outputFile(t)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%q: %v\n%s%s", argv, err, written(stdout), written(stderr))
	}
	return written(stdout)
}

// outputFile gives a nameless file that lasts as long as the test.
func outputFile(t testing.TB) *os.File {
	t.Helper()
	file, err := os.CreateTemp("", "testdesk-output-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	if err := os.Remove(file.Name()); err != nil {
		t.Fatal(err)
	}
	return file
}

// written reads a file from its start, without moving the offset that the writer shares.
func written(file *os.File) string {
	var all bytes.Buffer
	_, _ = all.ReadFrom(io.NewSectionReader(file, 0, math.MaxInt64)) // a closed file reads as empty
	return all.String()
}
