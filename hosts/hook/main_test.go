package hook

import (
	"flag"
	"testing"
)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 for a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}
