//go:build unix

package macos

import (
	"testing"

	"deskhand/platform/platformtest"
)

func TestSuiteOnFake(t *testing.T) {
	for name, prepare := range map[string]func(*mac){
		"one plain display": func(*mac) {},
		"a Retina display right of another, and a French keyboard": func(m *mac) {
			m.screens[0].scale, m.keys = 2, frenchKeys()
			m.screens = append(m.screens, display{id: 2, frame: box(-800, -20, 800, 600), usable: box(-800, 4, 800, 576), scale: 1})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMac(t, 1)
			prepare(m)
			platformtest.Run(t, platformtest.Fixture{
				Backend: m.open(), Lacks: []platformtest.Ability{platformtest.Sync},
				StartEditor: func(t *testing.T, title string) platformtest.Editor {
					w := under(m, func() *fakeWindow { return m.editor(title) })
					t.Cleanup(func() { m.do(func() { m.remove(w) }) })
					return platformtest.Editor{PID: w.pid, Text: func() string { return under(m, func() string { return string(w.editor.text) }) }}
				},
			})
		})
	}
}
