//go:build linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// Qt's views have no scroll bar to work, and a tree makes its cells anew for each reading.
func TestQtTreesAndIconLists(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("../../platform/linux/atspi/testdata/qt.py")), "5", "views")
	hears := func(line string) {
		t.Helper()
		desk.Eventually(t, line, func() bool { return strings.Contains(app.Output(), line+"\n") })
	}
	seen := a.observeWhen("Fixture", `item "Icon 007"`).has(`item "Icon 000"`, `item "Icon 001"`, `item "Icon 002"`).lacks("expanded")
	a.do("computer_click", `{"element":%d}`, seen.element(`cell "Leaf 2"`)).has(`cell "Leaf 2" selected`).lacks("+ [", "- [")
	hears("clicked Leaf 2")
	for _, far := range []string{"Leaf 317", "Leaf 40", "Icon 317"} {
		a.do("computer_click", `{"label":%s}`, js(far))
		hears("clicked " + far)
	}
	// By now there are rows under the header.
	a.do("computer_click", `{"element":%d}`, seen.element(`header "Branch"`))
	hears("clicked Branch")
}
