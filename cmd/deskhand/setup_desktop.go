package main

import (
	"context"
	"fmt"
	"io"
)

// desktopSetup is what a desktop needs before it lets deskhand in.
type desktopSetup struct {
	// path is the file or folder that it takes.
	path func() string
	// allows says what the owner agrees to, with %s for the program.
	allows string
	apply  func(ctx context.Context, program string) (advice string, err error)
	remove func(ctx context.Context) (removed bool, err error)
}

// desktopSetups has this system's, by the names that setup takes.
var desktopSetups = map[string]desktopSetup{}

func (d desktopSetup) run(ctx context.Context, out io.Writer, name string, printOnly, remove bool) error {
	program, err := installedPath()
	switch {
	case err != nil:
		return err
	case printOnly && remove:
		fmt.Fprintln(out, "would delete", d.path())
	case printOnly:
		fmt.Fprintf(out, "would write %s\n"+d.allows+"\n", d.path(), program)
	case remove:
		removed, err := d.remove(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, map[bool]string{true: "deleted " + d.path(), false: notSetUp}[removed])
	default:
		advice, err := d.apply(ctx, program)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "wrote %s\n"+d.allows+"\nTo undo this, run: deskhand setup %s --remove\n%s\n", d.path(), program, name, advice)
	}
	return nil
}
