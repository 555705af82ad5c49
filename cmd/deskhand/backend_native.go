//go:build windows || darwin

package main

import (
	"fmt"
	"runtime"
)

// newOpener gives the user's own desktop, the only one there is on these systems.
func newOpener(flags displayFlags) (open opener, separate bool, err error) {
	if flags.display != autoDisplay {
		return nil, false, fmt.Errorf("--display %s needs Linux. On %s, leave the flag out", flags.display, runtime.GOOS)
	}
	return openNative, false, nil
}

func waylandDisplay() string { return "" }
