package macos

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/disintegration/imaging"
	"github.com/gofrs/flock"
)

// captureKitLease is in /tmp, since hosts do not all pass TMPDIR on. It is held until the process ends.
var captureKitLease = flock.New(fmt.Sprintf("/tmp/deskhand-capture-%d.lock", os.Getuid()))

func (*native) mayCapture() bool {
	if !hasScreenshotManager() {
		return true
	}
	held, _ := captureKitLease.TryLock()
	return held
}

func (*native) captureByTool(ctx context.Context, s shot) (*image.RGBA, error) {
	folder, err := os.MkdirTemp("", "deskhand-capture")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	what := fmt.Sprintf("-l%d", s.surface)
	if s.surface == 0 {
		what = fmt.Sprintf("-R%.0f,%.0f,%.0f,%.0f", s.frame.Origin.X, s.frame.Origin.Y, s.frame.Size.Width, s.frame.Size.Height)
	}
	file := filepath.Join(folder, "shot.png")
	// Without the shutter's sound, the shadow or attached windows.
	if output, err := exec.CommandContext(ctx, "/usr/sbin/screencapture", "-x", "-o", "-a", what, file).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("screencapture: %w: %s", err, output)
	}
	taken, err := imaging.Open(file)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rectangle{Max: s.size})
	draw.Draw(picture, picture.Rect, imaging.Resize(taken, s.size.X, s.size.Y, imaging.Linear), image.Point{}, draw.Src)
	return picture, nil
}
