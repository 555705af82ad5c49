package attention

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// environment reads NAME=value pairs, of which the last wins.
func environment(pairs ...string) func(string) string {
	return func(name string) (value string) {
		for _, pair := range pairs {
			if rest, found := strings.CutPrefix(pair, name+"="); found {
				value = rest
			}
		}
		return value
	}
}

func TestARealDaemonShowsAnAlertUntilItsCauseEnds(t *testing.T) {
	display, ctx := desk.Start(t, desk.Options{}), t.Context()
	if (desktop{getenv: environment(display.Env...)}).Reachable() {
		t.Error("a virtual desktop's bus was taken for the owner's")
	}
	// Without its marker, the test's desktop stands for the owner's.
	sink := desktop{getenv: environment(append(display.Env, "DESKHAND_DESKTOP=")...)}
	dunst := display.Run(t, "stdbuf", "-oL", "dunst", "-print")
	desk.Eventually(t, "dunst on the bus", func() bool {
		return strings.Contains(display.Output(t, "dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
			"org.freedesktop.DBus.NameHasOwner", "string:"+notifications), "true")
	})
	if err := sink.check(ctx); err != nil {
		t.Fatal(err)
	}
	displayed := func(n string) func() bool {
		return func() bool { return strings.TrimSpace(display.Output(t, "dunstctl", "count", "displayed")) == n }
	}

	s := realSupervisor(t, t.TempDir(), sink)
	s.Post(Event{Kind: ApprovalAsked, Source: ClaudeCode, ID: "p"})
	desk.Eventually(t, "the alert", displayed("1"))
	for _, want := range []string{"claude-code needs you", "waiting for your approval", "deskhand inbox explain 1", "CRITICAL"} {
		desk.Eventually(t, want, func() bool { return strings.Contains(dunst.Output(), want) })
	}
	s.Post(Event{Kind: ApprovalEnded, Source: ClaudeCode, ID: "p"})
	desk.Eventually(t, "its withdrawal", displayed("0"))

	get(sink.Send(ctx, Alert{Level: C2, Title: "t", Text: "<b>a & b</b>"}))
	desk.Eventually(t, "markup as text", func() bool { return strings.Contains(dunst.Output(), "&lt;b&gt;a &amp; b") })
}

func TestNoBusIsEverStarted(t *testing.T) {
	dir := t.TempDir()
	for _, env := range []string{"DISPLAY=", "XDG_RUNTIME_DIR=" + dir, "DBUS_SESSION_BUS_ADDRESS=autolaunch:", "DBUS_SESSION_BUS_ADDRESS=unixexec:path=/bin/true"} {
		if sink := (desktop{getenv: environment(env)}); sink.Reachable() || sink.check(t.Context()) == nil {
			t.Errorf("with %s the address is %q", env, sink.address())
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "bus"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	sink := desktop{getenv: environment("XDG_RUNTIME_DIR=" + dir)}
	if _, err := sink.Send(t.Context(), Alert{}); !sink.Reachable() || !errors.Is(err, ErrNotSent) {
		t.Errorf("a dead bus gave %v", err)
	}
}
