//go:build linux

package apps

import (
	"slices"
	"strings"

	"deskhand/platform"
)

// anyTerminal is the name that stands for the best terminal there is.
const anyTerminal = "terminal"

// readableTerminals publish their text, and plainTerminals only their pixels. Both have the best first.
var (
	readableTerminals = []string{"gnome-terminal", "ptyxis", "konsole", "xfce4-terminal", "mate-terminal", "lxterminal", "tilix", "terminator", "sakura", "roxterm"}
	plainTerminals    = []string{"xterm", "qterminal", "alacritty", "kitty", "urxvt"}
)

// runInTerminal has the commands that take the rest of their arguments as they stand, those whose
// text can be read first. Some others join them for a shell, as lxterminal does if there is only one.
var runInTerminal = [][]string{
	{"gnome-terminal", "--wait", "--"}, {"konsole", "-e"}, {"xfce4-terminal", "-x"}, {"mate-terminal", "-x"}, {"lxterminal", "--no-remote", "-e", "env"},
	{"xterm", "-e"}, {"alacritty", "-e"}, {"kitty", "--"},
}

func findTerminal(installed []platform.App, programs []string) int {
	for _, program := range programs {
		runs := func(name string) bool { return strings.EqualFold(name, program) }
		if i := slices.IndexFunc(installed, func(app platform.App) bool {
			return app.Terminal && (runs(app.Name) || slices.ContainsFunc(app.Aliases, runs))
		}); i >= 0 {
			return i
		}
	}
	return -1
}

// nameTerminal gives anyTerminal to one application, and to no other.
func nameTerminal(installed []platform.App) {
	best := findTerminal(installed, slices.Concat(readableTerminals, plainTerminals))
	if best < 0 {
		return
	}
	for i, app := range installed {
		installed[i].Aliases = slices.DeleteFunc(app.Aliases, func(alias string) bool { return strings.EqualFold(alias, anyTerminal) })
	}
	installed[best].Aliases = append(installed[best].Aliases, anyTerminal)
}

// Advice says what to install so that more applications can be read.
func (a *apps) Advice(installed []platform.App) (advice []string) {
	if findTerminal(installed, readableTerminals) < 0 {
		advice = append(advice, "no terminal here publishes its text; install one with: sudo apt-get install lxterminal")
	}
	if jar, _ := javaBridge(); jar == "" && a.env.lookPath("java") != "" {
		advice = append(advice, "Java applications will have no elements; install their bridge with: sudo apt-get install libatk-wrapper-java-jni")
	}
	return advice
}
