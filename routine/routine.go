// Package routine turns what worked in a trace into a file that a person can edit, reads such a
// file, and replays it with no model. A step is a call of one of the tools, with its element
// numbers replaced by selectors.
package routine

import (
	"strings"
	"time"

	"deskhand/trace"
)

// The tools whose steps are not aimed at a window that is open already.
const (
	launchTool    = "app_launch"
	clipboardTool = "clipboard"
	askTool       = "ask_owner"
	waitTool      = trace.ToolPrefix + "wait"
)

func needsWindow(tool string) bool {
	return tool != launchTool && tool != clipboardTool && tool != askTool && tool != waitTool
}

// Routine is a file's steps, with their parameters filled in.
type Routine struct{ Steps []Step }

// Step is one action of a routine.
type Step struct {
	// Line is where it starts in its file.
	Line      int
	Tool      string
	Arguments trace.Arguments
	// Window is empty for that of the step before.
	Window trace.Window
	trace.Targets
	Effects []trace.Effect
	// Quiet: it has `expect: []`, so it may rightly change nothing.
	Quiet bool
	// Patience is how long it waits for its targets, and then for its effects.
	Patience time.Duration
}

func (s Step) namesWindow() bool { return s.Window.App+s.Window.Title+s.Arguments.Text("window") != "" }

// String says what the step does, without what it types.
func (s Step) String() string {
	parts := []string{strings.TrimPrefix(s.Tool, trace.ToolPrefix)}
	for _, aim := range s.Aims() {
		if *aim.Selector != nil {
			parts = append(parts, strings.Replace(aim.Prefix, "_", " ", 1)+(*aim.Selector).String())
		}
	}
	for _, name := range []string{"action", "name", "label", "key"} {
		if text := s.Arguments.Text(name); text != "" {
			parts = append(parts, trace.Quote(text))
		}
	}
	for _, name := range s.path() {
		parts = append(parts, trace.Quote(name))
	}
	return strings.Join(parts, " ")
}
