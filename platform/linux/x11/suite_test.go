//go:build linux

package x11

import (
	"testing"

	"deskhand/platform/linux/atspi"
	"deskhand/platform/platformtest"
	"deskhand/test/desk"
)

func (r *rig) runSuite(t *testing.T, lacks ...platformtest.Ability) {
	tree := atspi.New(atspi.Options{Env: r.Env, BusAddress: r.d.AccessibilityBus})
	defer tree.Close()
	platformtest.Run(t, platformtest.Fixture{
		Backend:     r.d.Backend(tree, nil),
		StartEditor: func(t *testing.T, title string) platformtest.Editor { return r.startEditor(t, "3", title) },
		Lacks:       lacks,
	})
}

func TestSuite(t *testing.T) {
	t.Parallel()
	newRig(t, desk.Options{}).runSuite(t)
}

func TestSuiteOnABareServer(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true, XvfbArgs: []string{"-extension", "Composite", "-extension", "MIT-SHM"}})
	r.runSuite(t, platformtest.States, platformtest.CoveredCapture)
}
