//go:build linux

package x11

import (
	"testing"

	"deskhand/platform/atspi"
	"deskhand/platform/platformtest"
	"deskhand/testdesk"
)

func runSuite(t *testing.T, o testdesk.Options, lacks ...platformtest.Ability) {
	t.Parallel()
	r := newRig(t, o)
	tree := atspi.New(atspi.Options{Env: r.Env, BusAddress: r.d.AccessibilityBus})
	defer tree.Close()
	platformtest.Run(t, platformtest.Fixture{
		Backend:     r.d.Backend(tree, nil),
		StartEditor: func(t *testing.T, title string) platformtest.Editor { return r.startEditor(t, "3", title) },
		Lacks:       lacks,
	})
}

func TestSuite(t *testing.T) { runSuite(t, testdesk.Options{}) }

func TestSuiteOnABareServer(t *testing.T) {
	runSuite(t, testdesk.Options{NoWindowManager: true, XvfbArgs: []string{"-extension", "Composite", "-extension", "MIT-SHM"}},
		platformtest.States, platformtest.CoveredCapture)
}
