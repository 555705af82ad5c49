//go:build linux && wayland

package wayland

import (
	"os"
	"path/filepath"
	"testing"

	"deskhand/platform"
	"deskhand/platform/platformtest"
	"deskhand/test/desk"
)

// rig is a back end on a desk of its own.
type rig struct {
	*desk.Desk
	platform.Backend
}

func newRig(t *testing.T, o desk.Wayland) *rig {
	t.Helper()
	r := &rig{Desk: desk.Start(t, desk.Options{Wayland: o})}
	r.Backend = desk.Must(Open(t.Context(), r.Env))
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runEditor runs testdata/editor.py, and gives a way to read what it holds.
func (r *rig) runEditor(t *testing.T, title string) (*desk.Process, func() string) {
	t.Helper()
	file := filepath.Join(r.Home, title)
	return r.Run(t, "/usr/bin/python3", "testdata/editor.py", title, file), func() string {
		text, _ := os.ReadFile(file) // it is made at the first change
		return string(text)
	}
}

func TestSuite(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Wayland{})
	platformtest.Run(t, platformtest.Fixture{
		Backend: r.Backend,
		StartEditor: func(t *testing.T, title string) platformtest.Editor {
			p, text := r.runEditor(t, title)
			return platformtest.Editor{PID: p.PID, Text: text}
		},
		Lacks: append([]platformtest.Ability{platformtest.BackgroundKeys}, map[string][]platformtest.Ability{
			"sway": {platformtest.States, platformtest.CoveredCapture},
			"kde":  {platformtest.Capture},
		}[desk.Compositor]...),
	})
}
