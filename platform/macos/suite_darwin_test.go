//go:build full

package macos

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"deskhand/platform/platformtest"
)

// TestSuiteOnMac takes over the mouse, the keyboard and the clipboard for a minute. It needs
// both permissions, and swiftc from Xcode's command line tools.
func TestSuiteOnMac(t *testing.T) {
	program := filepath.Join(t.TempDir(), "editor")
	if output, err := exec.Command("swiftc", "-o", program, "testdata/editor.swift").CombinedOutput(); err != nil {
		t.Fatalf("swiftc: %v\n%s", err, output)
	}
	b, err := Open(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	for _, p := range []permission{accessibilityPermission, screenPermission} {
		if !theNative.granted(p) {
			t.Fatal(p.advice())
		}
	}
	platformtest.Run(t, platformtest.Fixture{
		Backend: b, Lacks: []platformtest.Ability{platformtest.Sync},
		StartEditor: func(t *testing.T, title string) platformtest.Editor {
			file := filepath.Join(t.TempDir(), "text")
			command := exec.Command(program)
			command.Env, command.Stderr = append(os.Environ(), "EDITOR_TITLE="+title, "EDITOR_FILE="+file), os.Stderr
			must(t, command.Start())
			t.Cleanup(func() {
				_ = command.Process.Kill() // it may have been closed
				_ = command.Wait()
			})
			return platformtest.Editor{PID: command.Process.Pid, Text: func() string {
				text, _ := os.ReadFile(file) // there is none until the first change
				return string(text)
			}}
		},
	})
}
