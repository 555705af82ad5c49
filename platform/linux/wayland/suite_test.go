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

// startEditor runs testdata/editor.py, with more variables in its environment.
func (r *rig) startEditor(t *testing.T, title string, env ...string) platformtest.Editor {
	t.Helper()
	file := filepath.Join(r.Home, title)
	p := r.Run(t, append(append([]string{"env"}, env...), "/usr/bin/python3", "testdata/editor.py", title, file)...)
	return platformtest.Editor{PID: p.PID, Text: func() string {
		text, _ := os.ReadFile(file) // it is made at the first change
		return string(text)
	}}
}

func TestSuite(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Wayland{})
	platformtest.Run(t, platformtest.Fixture{
		Backend:     r.Backend,
		StartEditor: func(t *testing.T, title string) platformtest.Editor { return r.startEditor(t, title) },
		Lacks: append([]platformtest.Ability{platformtest.BackgroundKeys}, map[string][]platformtest.Ability{
			"sway": {platformtest.States, platformtest.CoveredCapture},
			"kde":  {platformtest.Capture},
		}[desk.Compositor]...),
	})
}
