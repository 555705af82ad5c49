package main

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"deskhand/platform"
	"deskhand/platform/macos"
)

// AppKit works only on the process's first thread, so every command runs on another and leaves
// that one to the back end. Only a lock taken in init keeps main on it.
func init() {
	runtime.LockOSThread()
	root.PersistentPreRun = func(command *cobra.Command, _ []string) {
		if run := command.RunE; run != nil {
			command.RunE = func(command *cobra.Command, args []string) (err error) {
				macos.Main(func() { err = run(command, args) })
				return err
			}
		}
	}
}

func openNative(ctx context.Context) (platform.Backend, error) { return macos.Open(ctx) }
