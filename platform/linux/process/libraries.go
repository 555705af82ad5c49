package process

import (
	"bytes"
	"os"
	"slices"
	"strconv"
)

// HasLoaded reports whether a process has mapped a library whose file name starts with one of names.
func HasLoaded(pid int, names ...string) bool {
	mapped, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/maps") // one that has gone has none
	return slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(mapped, []byte("/"+name)) })
}
