//go:build linux

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// probe is a running testdata/probe.py, which prints what really happens to it.
type probe struct {
	*desk.Process
	t *testing.T
	// seen is the first observation of its window.
	seen reply
}

func runProbe(t *testing.T, desktop *desk.Desk, name string) *probe {
	t.Helper()
	return &probe{t: t, Process: desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/probe.py")), name)}
}

// probe starts a probe and observes it.
func (a *agent) probe(name string) *probe {
	a.t.Helper()
	p := runProbe(a.t, a.desktop, name)
	p.seen = a.observeWhen(name, `button "Row 1"`)
	return p
}

// tell makes the probe change by itself, as in "relabel|Idle|Busy".
func (p *probe) tell(order string) {
	p.t.Helper()
	before := p.times("done " + order)
	must(fmt.Fprintln(p.Stdin, order))
	p.said("done "+order, before+1)
}

func (p *probe) times(line string) int {
	return strings.Count("\n"+strings.ReplaceAll(p.Output(), "\n", "\n\n"), "\n"+line+"\n")
}

// said waits until the probe has printed a line exactly so many times.
func (p *probe) said(line string, times int) {
	p.t.Helper()
	desk.Eventually(p.t, fmt.Sprintf("the probe saying %.200q %d times", line, times), func() bool { return p.times(line) >= times })
	if got := p.times(line); got != times {
		p.t.Fatalf("the probe said %q %d times, want %d:\n%s", line, got, times, p.Output())
	}
}

// never fails if the probe has printed this, once it has dealt with all input so far.
func (p *probe) never(text string) {
	p.t.Helper()
	p.tell("move|Row 60|0")
	if strings.Contains(p.Output(), text) {
		p.t.Fatalf("the probe said %q:\n%s", text, p.Output())
	}
}
