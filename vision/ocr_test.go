//go:build linux

package vision

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

// Tk has no accessibility tree. The program prints where each of its labels is.
const tkWindow = `
wm title . labels
pack [frame .light] [frame .dark -bg #202020] -fill x
set n 0
foreach text {OK Cancel {Delete all} 7 =} { pack [button .light.[incr n] -text $text] -side left }
foreach text {Untitled {Page 1} 保存文件} { pack [label .dark.[incr n] -text $text -bg #202020 -fg #e0e0e0 -padx 10] -side left }
pack [checkbutton .dark.[incr n] -text {Wrap lines} -bg #2050c0 -fg white] -side left
tkwait visibility .dark.$n
update
foreach w [concat [winfo children .light] [winfo children .dark]] {
	puts [format {%d %d %d %d "%s"} [winfo rootx $w] [winfo rooty $w] [winfo width $w] [winfo height $w] [$w cget -text]]
}
puts end
`

func TestReadsAWindowWithNoTree(t *testing.T) {
	desktop := desk.Start(t, desk.Options{Size: image.Pt(640, 200), NoWindowManager: true})
	script := filepath.Join(desktop.Home, "window.tcl")
	if err := os.WriteFile(script, []byte(tkWindow), 0o600); err != nil {
		t.Fatal(err)
	}
	app := desktop.Run(t, "wish", script, "-geometry", "+10+10")
	desk.Eventually(t, "the window", func() bool { return strings.HasSuffix(app.Output(), "end\n") })
	shot, err := png.Decode(strings.NewReader(desktop.Output(t, "import", "-silent", "-window", "root", "png:-")))
	if err != nil {
		t.Fatal(err)
	}
	origin := image.Pt(-30, -5) // as when a pop-up sticks out of a window
	img := image.NewRGBA(shot.Bounds().Add(origin))
	draw.Draw(img, img.Rect, shot, image.Point{}, draw.Src)

	boxes, err := NewReader().Read(t.Context(), img, config.Vision{})
	truth := strings.Split(strings.TrimSuffix(app.Output(), "\nend\n"), "\n")
	if err != nil || len(boxes) != len(truth) {
		t.Fatalf("got %v, %v; want %q", boxes, err, truth)
	}
	for i, line := range truth {
		var x, y, w, h int
		var text string
		if _, err := fmt.Sscanf(line, "%d %d %d %d %q", &x, &y, &w, &h, &text); err != nil {
			t.Fatal(err)
		}
		if boxes[i].Text != text || !boxes[i].Box.In(image.Rect(x, y, x+w, y+h).Add(origin)) {
			t.Errorf("got %v, want %s", boxes[i], line)
		}
	}
}

// useTesseract puts a script in tesseract's place. $REAL is the real one.
func useTesseract(t *testing.T, script string) {
	path, err := exec.LookPath("tesseract")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tesseract"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("REAL", path)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func TestUnchangedPixelsAreReadOnce(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	useTesseract(t, `[ "$OMP_THREAD_LIMIT" = 1 ] && "$REAL" "$@" | tee -a `+log)
	reader := NewReader()
	for _, step := range []struct {
		y       int
		status  string
		readNow []string
	}{
		{20, "Waiting", []string{"Download", "Waiting"}},
		{20, "Waiting", nil},
		{20, "Finished", []string{"Finished"}},
		{45, "Waiting", nil}, // scrolled
	} {
		_ = os.Remove(log)
		img := blank(image.Rect(0, 0, 300, 60))
		write(img, 10, step.y, "Download")
		write(img, 150, step.y, step.status)
		boxes, err := reader.Read(t.Context(), img, config.Vision{Languages: []string{"eng"}})
		if err != nil || len(boxes) != 2 || boxes[0].Text != "Download" || boxes[1].Text != step.status || boxes[1].Box.Min.Y < step.y-13 {
			t.Fatalf("%+v: got %v, %v", step, boxes, err)
		}
		output, _ := os.ReadFile(log)
		for _, word := range []string{"Download", "Waiting", "Finished"} {
			if strings.Contains(string(output), word) != slices.Contains(step.readNow, word) {
				t.Errorf("%+v: tesseract read %s", step, output)
			}
		}
	}
}

func TestOCRFailuresNameTheCause(t *testing.T) {
	img := blank(image.Rect(0, 0, 100, 30))
	write(img, 10, 20, "Hello")
	reader := NewReader()
	read := func(ctx context.Context, languages ...string) ([]TextBox, error) {
		return reader.Read(ctx, img, config.Vision{Languages: languages})
	}
	t.Run("no language", func(t *testing.T) {
		if _, err := read(t.Context(), "eng", "not_one"); !errors.Is(err, ErrNoOCR) || !strings.HasSuffix(err.Error(), "tesseract-ocr-not-one") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("no program", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		if _, err := read(t.Context()); !errors.Is(err, ErrNoOCR) || !strings.Contains(err.Error(), "apt-get install tesseract-ocr") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("crash", func(t *testing.T) {
		useTesseract(t, `[ "$1" = stdin ] || exec "$REAL" "$@"; echo out of memory >&2; exit 1`)
		if _, err := read(t.Context()); err == nil || !strings.Contains(err.Error(), "out of memory") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := read(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	if boxes, err := read(t.Context()); err != nil || len(boxes) != 1 || boxes[0].Text != "Hello" {
		t.Errorf("once the causes had gone, got %v, %v", boxes, err)
	}
}

func FuzzLinesStayInsideAnyImage(f *testing.F) {
	f.Add(uint8(0), []byte{})
	f.Add(uint8(1), []byte{0, 255, 0})
	f.Add(uint8(60), noise(image.Rect(0, 0, 30, 30)).Pix)
	f.Add(uint8(9), slices.Concat(make([]byte, 11), []byte{255, 255, 255, 255}, make([]byte, 30)))
	f.Fuzz(func(t *testing.T, width uint8, pixels []byte) {
		gray := &image.Gray{Pix: pixels, Stride: int(width), Rect: image.Rect(0, 0, int(width), len(pixels)/max(1, int(width)))}
		img := image.NewRGBA(gray.Rect)
		draw.Draw(img, img.Rect, gray, image.Point{}, draw.Src)
		p := newPage(img)
		for _, line := range p.lines() {
			if line.Empty() || !line.In(img.Rect) {
				t.Fatalf("%v is not in %v", line, img.Rect)
			}
			if _, settled := readBars(p.crop(line)); !settled && enlarge(p.crop(line)).Rect.Empty() {
				t.Fatalf("%v gave no image", line)
			}
		}
	})
}
