//go:build linux

package e2e

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"deskhand/test/desk"
)

// xev is the X server's own account of the events that reach a window.
type xev struct {
	*desk.Process
	t *testing.T
}

type xEvent struct {
	kind          string
	at            image.Point
	state, button int
}

func (e xEvent) String() string {
	return fmt.Sprintf("%s %d at %d,%d state %#x", e.kind, e.button, e.at.X, e.at.Y, e.state)
}

func (a *agent) xev(geometry string) xev {
	a.t.Helper()
	x := xev{t: a.t, Process: a.desktop.Run(a.t, "stdbuf", "-oL", "xev", "-geometry", geometry)}
	desk.Eventually(a.t, "xev's window", func() bool {
		return !a.try("screen_observe", `{"window":"Event Tester","mode":"native"}`).Refused
	})
	return x
}

var xevPattern = regexp.MustCompile(`(\w+) event, serial \d+, synthetic NO.*\n.*, \((-?\d+),(-?\d+)\), root:.*\n\s+state (0x\w+), (?:button (\d+))?`)

// events gives the real events whose kind starts so.
func (x xev) events(kind string) (events []xEvent) {
	for _, m := range xevPattern.FindAllStringSubmatch(x.Output(), -1) {
		if strings.HasPrefix(m[1], kind) {
			button, _ := strconv.Atoi(m[5])
			events = append(events, xEvent{m[1], image.Pt(must(strconv.Atoi(m[2])), must(strconv.Atoi(m[3]))), int(must(strconv.ParseInt(m[4], 0, 32))), button})
		}
	}
	return events
}

func (x xev) await(kind string, n int) []xEvent {
	x.t.Helper()
	desk.Eventually(x.t, fmt.Sprintf("%d %s events", n, kind), func() bool { return len(x.events(kind)) >= n })
	return x.events(kind)
}

func TestRealButtonEvents(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	x := a.xev("500x400+100+100")
	seen := 0
	for _, c := range []struct {
		tool, arguments string
		presses         []string
	}{
		{"computer_click", `{"x":200,"y":150}`, []string{"1 at 200,150 state 0x0"}},
		{"computer_double_click", `{"x":210,"y":160}`, []string{"1 at 210,160 state 0x0", "1 at 210,160 state 0x0"}},
		{"computer_right_click", `{"x":499,"y":399}`, []string{"3 at 499,399 state 0x0"}},
		{"computer_click", `{"x":0,"y":0,"button":"middle","modifiers":["Ctrl","shift"]}`, []string{"2 at 0,0 state 0x5"}},
		{"computer_scroll", `{"x":300,"y":200,"amount":2}`, []string{"5 at 300,200 state 0x0", "5 at 300,200 state 0x0"}},
		{"computer_scroll", `{"direction":"up","amount":1}`, []string{"4 at 250,200 state 0x0"}},
		{"computer_scroll", `{"direction":"right","amount":1}`, []string{"7 at 250,200 state 0x0"}},
	} {
		a.do(c.tool, "%s", c.arguments).has("no visible change")
		x.await("ButtonRelease", seen+len(c.presses))
		var got []string
		for _, e := range x.events("ButtonPress")[seen:] {
			got = append(got, strings.TrimPrefix(e.String(), "ButtonPress "))
		}
		if !slices.Equal(got, c.presses) {
			t.Fatalf("%s %s: xev saw %q, want %q", c.tool, c.arguments, got, c.presses)
		}
		seen += len(got)
	}
	a.refused("invalid_argument", "computer_click", `{"x":500,"y":10}`).has("500x400")
}

func TestRealDrag(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	x := a.xev("500x400+100+100")
	a.do("computer_drag", `{"from_x":100,"from_y":100,"to_x":400,"to_y":300}`)
	got := fmt.Sprint(x.await("Button", 2))
	if want := "[ButtonPress 1 at 100,100 state 0x0 ButtonRelease 1 at 400,300 state 0x100]"; got != want {
		t.Errorf("xev saw %s, want %s", got, want)
	}
	if held := slices.DeleteFunc(x.events("Motion"), func(e xEvent) bool { return e.state != 0x100 }); len(held) < 2 {
		t.Errorf("only %d moves with the button down", len(held))
	}
}

func TestHumanMotionEndsOnTargetAndInstantJumps(t *testing.T) {
	t.Parallel()
	for motion, travels := range map[string]bool{"human": true, "instant": false} {
		a := start(t, options{Settings: "computerUse: {motion: " + motion + "}"})
		x := a.xev("700x500+50+50")
		a.do("computer_click", `{"x":100,"y":250}`)
		x.await("ButtonRelease", 1)
		before := len(x.events("Motion"))
		a.do("computer_click", `{"x":650,"y":250}`)
		if end := x.await("ButtonRelease", 2)[1].at; end != image.Pt(650, 250) {
			t.Errorf("%s: clicked at %v", motion, end)
		}
		if path := x.events("Motion")[before:]; len(path) > 1 != travels {
			t.Errorf("%s: the pointer went %v", motion, path)
		}
	}
}

func TestAnInterruptedDragLetsGo(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*agent, context.CancelFunc){
		"cancelled":    func(_ *agent, cancel context.CancelFunc) { cancel() },
		"stdin closed": func(a *agent, _ context.CancelFunc) { a.hangUp() },
		"stopped":      func(a *agent, _ context.CancelFunc) { a.owner("stop") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			x := a.xev("500x400+100+100")
			ctx, cancel := context.WithCancel(t.Context())
			var call sync.WaitGroup
			call.Go(func() {
				_, _ = a.send(ctx, "computer_drag", `{"from_x":100,"from_y":100,"to_x":400,"to_y":300,"duration_ms":20000}`)
			})
			x.await("ButtonPress", 1)
			began := a.desktop.Output(t, "xdotool", "getmouselocation")
			desk.Eventually(t, "the drag to get going", func() bool { return a.desktop.Output(t, "xdotool", "getmouselocation") != began })
			interrupt(a, cancel)
			// Part of the way is a place that no guard has judged.
			if release := x.await("ButtonRelease", 1)[0]; release.at != image.Pt(100, 100) {
				t.Errorf("the drag did not let go where it began: %v", release)
			}
			cancel()
			call.Wait()
		})
	}
}

func TestCallersTakeTurns(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	x := a.xev("500x400+100+100")
	b := start(t, options{Desk: a.desktop})
	b.do("screen_observe", `{"window":"Event Tester","mode":"native"}`)

	var calls sync.WaitGroup
	for i, caller := range []*agent{a, a, b, b} {
		calls.Go(func() {
			r, err := caller.send(t.Context(), "computer_drag", `{"from_x":100,"from_y":%d,"to_x":400,"to_y":%[1]d,"duration_ms":200}`, 100+50*i)
			if err != nil || r.Refused {
				t.Errorf("drag %d: %v %s", i, err, r.Text)
			}
		})
	}
	calls.Wait()
	for pair := range slices.Chunk(x.await("Button", 8), 2) {
		if pair[0].kind != "ButtonPress" || pair[1].kind != "ButtonRelease" || pair[1].at != image.Pt(400, pair[0].at.Y) {
			t.Errorf("drags were mixed up: %v", x.events("Button"))
		}
	}
}

func TestACoveredWindowIsRaisedBeforeAClick(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	x := a.xev("1270x770+0+0")
	a.do("computer_click", `{"element":%d}`, p.seen.element(`button "Count"`))
	p.said("clicked Count", 1)
	if stray := x.events("Button"); len(stray) > 0 {
		t.Errorf("the window on top got %v", stray)
	}
}

func TestWithoutAWindowManager(t *testing.T) {
	t.Parallel()
	a := start(t, options{Desk: desk.Start(t, desk.Options{NoWindowManager: true})})
	p := a.probe("probe")
	a.do("computer_type", `{"label":"Name","text":"bare"}`)
	a.do("computer_click", `{"label":"Count"}`)
	p.said(`text Name "bare"`, 1)
	p.said("clicked Count", 1)
}
