package safety

import (
	"math"
	"os"
	"testing"
)

func TestEachClientsHostIsClosedWhileItRuns(t *testing.T) {
	g, _ := hostGuard(t)
	const gone = math.MaxInt32
	closed := func(app App) bool {
		app.Name = "xterm"
		return g.MayLook(app) != nil
	}
	g.AddHost(Host{PIDs: []int{gone}, Window: 70, Display: ":0"}, ":0")
	if !closed(App{PID: gone}) || !closed(App{Window: 70}) {
		t.Error("a client's terminal is open")
	}
	for range 100 {
		g.AddHost(Host{PIDs: []int{os.Getpid()}, Window: 80, Display: ":1"}, ":0")
	}
	g.AddHost(Host{}, ":0")
	if !closed(App{PID: os.Getpid()}) {
		t.Error("an earlier client's host is open")
	}
	if closed(App{Window: 80}) || closed(App{Window: 70}) || closed(App{PID: gone}) {
		t.Error("the window of another display, or of a host that has gone, is closed")
	}
	if hosts := g.clients.current(); len(hosts) != 2 {
		t.Errorf("kept %v", hosts)
	}
}
