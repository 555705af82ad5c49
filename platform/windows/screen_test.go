package windows

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

func framed(h win32.HWND, r image.Rectangle) topLevel {
	return topLevel{handle: h, thread: uint32(h), style: win32.WS_CAPTION, content: r, frame: r, program: program{path: `C:\Windows\Notepad.EXE`}}
}

// twoMonitors has an editor on a monitor left of the primary, with a menu that sticks out.
func twoMonitors() stack {
	menu := topLevel{handle: 2, owner: 1, class: menuClass, frame: image.Rect(-850, 150, -750, 250)}
	tip := topLevel{handle: 3, owner: 1, class: "tooltips_class32", frame: image.Rect(-880, 110, -860, 120)}
	return stack{screen: image.Rect(-1000, 0, 1000, 800), foreground: 1, windows: []topLevel{tip, menu, framed(1, image.Rect(-900, 100, -800, 200))}}
}

func TestListing(t *testing.T) {
	s := twoMonitors()
	small, dialog := framed(4, image.Rect(0, 0, 9, 9)), framed(5, image.Rect(0, 0, 9, 9))
	small.style |= win32.WS_MINIMIZE | win32.WS_DISABLED
	dialog.owner = 4
	s.windows = append([]topLevel{small, dialog}, s.windows...)
	all := s.list()
	equal(t, []platform.WindowID{all[0].ID, all[1].ID, all[2].ID, s.idOf(2), s.idOf(99)}, 5, 1, 4, 1, platform.WholeScreen)
	equal(t, all[1].Popups, platform.Popup{ID: 2, Bounds: image.Rect(50, 50, 150, 150)})
	if w := all[1]; len(all) != 3 || w.App != "notepad" || !w.Focused || w.Bounds != image.Rect(100, 100, 200, 200) || !all[0].Modal || s.whole().Bounds.Dx() != 2000 {
		t.Errorf("got %+v", all)
	}
}

func TestCapture(t *testing.T) {
	desk.Track(t)
	onScreen, printed, black := color.RGBA{R: 9, A: 255}, color.RGBA{G: 9, A: 255}, color.RGBA{A: 255}
	filled := func(r image.Rectangle, c color.RGBA) (*image.RGBA, error) {
		img := image.NewRGBA(r)
		draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
		return img, nil
	}
	s := twoMonitors()
	w := s.list()[0]
	prints := printed
	capturing := capturer{
		screen: func(r image.Rectangle) (*image.RGBA, error) { return filled(r, onScreen) },
		print:  func(win32.HWND) (*image.RGBA, error) { return filled(s.screen, prints) },
	}
	open := must(capturing.capture(s, w))
	equal(t, []color.RGBA{open.RGBAAt(5, 5), open.RGBAAt(140, 140), open.RGBAAt(140, 5)}, onScreen, onScreen, platform.Filler)

	s.windows = slices.Insert(s.windows, 2, framed(6, image.Rect(-910, 90, -890, 110)))
	covered := must(capturing.capture(s, w))
	equal(t, []color.RGBA{covered.RGBAAt(5, 5)}, printed)
	equal(t, []image.Rectangle{platform.Repainted(open, covered, covered.Rect), platform.Repainted(open, open, open.Rect)}, w.Content(), image.Rectangle{})
	prints = black
	_, err := capturing.capture(s, w)
	is(t, err, platform.ErrCovered)
}

func TestCatalogue(t *testing.T) {
	link := func(name, program string) entry {
		return entry{App: platform.App{ID: name, Name: name}, program: program, arguments: "/x", folder: `C:\`}
	}
	all := catalogue(
		[]entry{link("Prompt", `C:\cmd.exe`), link("Manual", `C:\a.pdf`), link("Remove", `C:\unins000.exe`)},
		map[string]string{"Microsoft.WindowsCalculator_8wekyb3d8bbwe!App": "Calculator", `{GUID}\cmd.exe`: "Again"},
		[]entry{link("Calculator", `C:\calc.exe`)},
		func(path string) bool { return path == `C:\cmd.exe` })
	if len(all) != 2 || all[0].program != "" || all[0].Terminal || !all[1].Terminal {
		t.Fatalf("got %+v", all)
	}
	equal(t, all[0].Aliases, "WindowsCalculator", "calc", "calc.exe")
}
