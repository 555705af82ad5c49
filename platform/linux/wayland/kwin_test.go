//go:build linux && wayland

package wayland

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// KWin on Wayland has no pictures without a GPU. On X11 it serves the same interface in software.
func TestKDEScreenshots(t *testing.T) {
	t.Parallel()
	d := desk.Start(t, desk.Options{})
	server := d.Run(t, "Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp")
	var display string
	desk.Eventually(t, "the X server", func() bool {
		lines := strings.Split(server.Output(), "\n")
		if len(lines) > 1 {
			display = "DISPLAY=:" + lines[len(lines)-2]
		}
		return len(lines) > 1 && strings.Trim(lines[len(lines)-2], "0123456789") == ""
	})
	d.Run(t, "env", "-u", "WAYLAND_DISPLAY", display, "XDG_SESSION_TYPE=x11", "KWIN_COMPOSE=O2", "kwin_x11")
	d.Run(t, "env", display, "xterm", "-bg", "#ff8000", "-geometry", "20x8+300+200", "-e", "sleep", "600")
	bus := desk.Must(sessionBus(d.Env))
	defer bus.Close()

	area, orange := image.Rect(200, 100, 503, 300), color.RGBA{0xff, 0x80, 0, 0xff}
	desk.Eventually(t, "a picture with the orange window in its place", func() bool {
		picture, err := captureArea(t.Context(), bus.Object(screenshotName, "/org/kde/KWin/ScreenShot2"), area)
		return err == nil && picture.Bounds().Size() == area.Size() && picture.At(160, 170) == orange && picture.At(60, 170) != orange
	})
}
