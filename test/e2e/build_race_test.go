//go:build linux && race

package e2e

// Under the race detector the binary gets it too, and a report in its log fails the test.
var (
	buildFlags = []string{"-race"}
	buildEnv   = []string{"CGO_ENABLED=1"}
)
