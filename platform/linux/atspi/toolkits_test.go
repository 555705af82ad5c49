//go:build linux

package atspi_test

import (
	"context"
	"errors"
	"image"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

func TestGTK3(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fixture("gtk.py", "3")
	r.checkWidgets()
	r.checkDetails()
	r.reveal("Item 700")
	r.hit("Item 700")
}

func TestGTK4(t *testing.T) {
	t.Parallel()
	r := newRig(t, "GSK_RENDERER=cairo")
	r.fixture("gtk.py", "4")
	r.checkWidgets()
}

func TestQt5(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fixture("qt.py", "5")
	r.checkWidgets()
	r.checkDetails()
}

func TestTerminalShowsItsText(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("Shell", "lxterminal", "--no-remote", "--title=Shell", "-e", "sh -c 'seq 500; echo the end; cat'")
	desk.Eventually(t, "the terminal's text", func() bool {
		for _, e := range r.read().Elements {
			if e.Role == platform.Terminal && strings.HasSuffix(e.Value, "499\n500\nthe end") {
				return true
			}
		}
		return false
	})
}

func TestWindowsThatLookAlike(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"3", "4"} {
		t.Run("GTK "+version, func(t *testing.T) {
			r := newRig(t, "GSK_RENDERER=cairo")
			r.fixture("gtk.py", version, "twins")
			desk.Eventually(t, "both windows", func() bool { return len(r.windows()) == 2 })
			var refs []platform.Ref
			for range 2 {
				must(t, r.screen.Activate(t.Context(), r.windows()[1]))
				var button platform.Element
				desk.Eventually(t, "one button", func() bool {
					elements := r.read().Elements
					if len(elements) == 1 {
						button = elements[0]
					}
					return len(elements) == 1
				})
				r.hit(button.Name)
				refs = append(refs, button.Ref)
			}
			if _, err := r.tree.Element(t.Context(), r.window(), refs[0]); refs[0] == refs[1] || !errors.Is(err, platform.ErrGone) {
				t.Errorf("one window answers for the other's button: %v, %v", refs, err)
			}
		})
	}
}

func TestApplicationThatPublishesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, "NO_AT_BRIDGE=1")
	r.run("galculator", "galculator")
	if reading := r.read(); len(reading.Elements) > 0 || !strings.Contains(reading.Incomplete, "accessibility on") {
		t.Errorf("got %+v", reading)
	}
}

func TestEmptyApplicationRegisteredFirst(t *testing.T) {
	t.Parallel()
	r := newRig(t, "GSK_RENDERER=cairo")
	r.fixture("gtk.py", "4", "decoy")
	r.hit("Plain")
}

func TestWindowsWithoutPIDOrTree(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("galculator", "galculator")
	for _, pid := range []int{0, 1} { // A remote window, and a sandboxed one.
		desk.Eventually(t, "the calculator's keys", func() bool {
			w := r.window()
			w.PID = pid
			reading, err := r.tree.Elements(t.Context(), w)
			_, listed := named(reading, "sqrt")
			return err == nil && listed
		})
	}
	for _, ref := range []platform.Ref{"", "nonsense", r.shown("7").Ref + "0000", r.shown("7").Ref + "//", r.shown("7").Ref + "#A1"} {
		if _, err := r.tree.Element(t.Context(), r.window(), ref); !errors.Is(err, platform.ErrGone) {
			t.Errorf("Element(%q) gives %v", ref, err)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if reading, err := r.tree.Elements(ended, r.window()); err != nil || reading.Incomplete == "" {
		t.Errorf("a cancelled reading gives %+v, %v", reading, err)
	}
	r.shown("7")

	r.run("xeyes", "xeyes")
	if reading := r.read(); len(reading.Elements) > 0 || reading.Incomplete != "" {
		t.Errorf("xeyes gives %+v", reading)
	}
	if _, err := r.tree.ElementAt(t.Context(), r.window(), image.Pt(5, 5)); !errors.Is(err, platform.ErrUnsupported) {
		t.Errorf("ElementAt in xeyes gives %v", err)
	}
}
