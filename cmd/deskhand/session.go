package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/desktop"
	"deskhand/desktop/live"
	"deskhand/internal/agent"
	"deskhand/platform"
	"deskhand/server"
	"deskhand/tools"
	"deskhand/trace"
)

const (
	autoDisplay    = "auto"
	virtualDisplay = "virtual"
	// A screen must hold a dialog, and an 8K one already takes 130 MB a frame.
	smallestSide = 200
	largestSide  = 8192
)

// displayFlags choose the desktop.
type displayFlags struct {
	display string
	size    screenSize
	// profiles is where a virtual desktop's browser profiles outlast it, if they do.
	profiles string
}

func (f *displayFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.display, "display", autoDisplay, "auto (your desktop, else a virtual one), virtual, or a display such as :1 or wayland-0")
	command.Flags().Var(&f.size, "size", "the virtual desktop's size (default 1280x800)")
}

// realDisplay names the desktop that the flags choose, and is empty for a virtual one.
func (f *displayFlags) realDisplay() string {
	switch {
	case runtime.GOOS != "linux":
		return "desktop"
	case f.display == virtualDisplay:
		return ""
	case f.display == autoDisplay:
		return cmp.Or(waylandDisplay(), strings.TrimSuffix(os.Getenv("DISPLAY"), ".0"))
	}
	return strings.TrimSuffix(f.display, ".0")
}

// screenSize is a flag written as WxH.
type screenSize struct{ image.Point }

func (s *screenSize) Set(text string) error {
	_, err := fmt.Sscanf(text+"\n", "%dx%d\n", &s.X, &s.Y)
	if err != nil || min(s.X, s.Y) < smallestSide || max(s.X, s.Y) > largestSide {
		return fmt.Errorf("write it as 1280x800, each side from %d to %d", smallestSide, largestSide)
	}
	return nil
}

func (s *screenSize) String() string {
	if s.X == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (*screenSize) Type() string { return "WxH" }

// opener connects to a desktop. Each system's file has newOpener, which makes one from the flags.
type opener func(context.Context) (platform.Backend, error)

// session is the tools on one desktop.
type session struct {
	*app
	desktop  *desktop.Desktop
	live     *live.Feed
	toolbox  server.Toolbox
	handover handoverNews
}

// openSession touches no display: that waits for the first call that needs one.
func openSession(ctx context.Context, flags displayFlags) (*session, error) {
	open, separate, err := newOpener(flags)
	if err != nil {
		return nil, err
	}
	a, err := openApp(ctx)
	if err != nil {
		return nil, err
	}
	if separate {
		a.guard.UseSeparateDisplay()
	}
	folder, _ := os.Getwd() // without it, the agent has no project
	a.guard.SetAgent(agent.In(agent.Shell, folder))
	a.settings.Watch(ctx, nil)
	feed := new(live.Feed)
	var s *session
	d := desktop.New(desktop.Options{HandoverChanged: func() { s.announceHandover() }, Open: feed.Wrap(open), Settings: a.settings.Current, Guard: a.guard})
	all := tools.All(tools.Parts{Desktop: d, Guard: a.guard, Settings: a.settings, Supervisor: a.supervisor})
	s = &session{app: a, desktop: d, live: feed, toolbox: server.Toolbox{Tools: all, Guard: a.guard, Settings: a.settings}}
	s.toolbox.Introduce = s.introduce
	s.toolbox.Unlisted, s.toolbox.Traces = tools.ForReplay(d), trace.NewWriter(trace.Store{Home: a.home, Settings: a.settings.Current}, a.guard)
	return s, nil
}

// Close releases all input, and ends a virtual desktop.
func (s *session) Close() {
	s.toolbox.Traces.Close()
	_ = s.desktop.Close()
	s.handover.close()
	s.app.Close()
}
