//go:build linux

package e2e

import (
	"path/filepath"
	"testing"
)

func TestSubmenusRunTheItemThatWasNamed(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"gtk4", "qt5"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			p := &probe{t: t, Process: a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/menus.py")), kind)}
			a.observeWhen(kind, `"Stuff"`)
			a.do("computer_menu", `{"path":["Stuff","Sub","Inner"]}`).lacks("still open")
			p.said("ran Inner", 1)
			if kind == "qt5" {
				a.refused("disabled", "computer_menu", `{"path":["Stuff","Fades"]}`)
				return
			}
			a.do("computer_menu", `{"path":["Stuff","Sub"]}`)
			a.do("computer_click", `{"label":"Plain"}`)
			p.said("ran Plain", 1)
			p.said("ran Inner", 1)
		})
	}
}

func TestASubmenuThatFoldsBackIsOnTop(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := &probe{t: t, Process: a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/menus.py")), "gtk4")}
	a.observeWhen("gtk4", `"Folds"`)
	a.do("window_manage", `{"action":"move","x":1150,"y":100}`)
	a.do("computer_menu", `{"path":["Folds","Left","Back"]}`)
	a.refused("covered", "computer_click", `{"label":"Under"}`).has(`"Over"`)
	a.do("computer_click", `{"label":"Over"}`)
	p.said("ran Over", 1)
}

func TestAMenuThatClosesAtItsSubmenuIsOpenedAgain(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := &probe{t: t, Process: a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/menus.py")), "gtk3")}
	a.observeWhen("gtk3", `"Stuff"`)
	a.do("computer_menu", `{"path":["Stuff","Sub","Inner"]}`)
	p.said("ran Inner", 1)
	p.said("ran Sub", 1)
}
