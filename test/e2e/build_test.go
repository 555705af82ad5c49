//go:build linux && !race

package e2e

// The binary is built as it is released.
var (
	buildFlags []string
	buildEnv   = []string{"CGO_ENABLED=0"}
)
