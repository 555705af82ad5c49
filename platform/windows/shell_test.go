package windows

import (
	"image"
	"testing"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

func TestTheLockScreenIsRefusedOnTheOrdinaryDesktop(t *testing.T) {
	check(t, seat{input: "Default", own: "default"}.check())
	is(t, seat{input: "Default", own: "Default", locked: true}.check(), platform.ErrCovered)
	is(t, seat{own: "Default"}.check(), platform.ErrCovered)
}

func TestFlyoutsCover(t *testing.T) {
	s := twoMonitors()
	editor := s.windows[2]
	flyout := topLevel{handle: 8, thread: 8, class: "Windows.UI.Core.CoreWindow", frame: image.Rect(-950, 50, -850, 150), content: image.Rect(-950, 50, -850, 150)}
	unseen := flyout
	unseen.handle = 9
	at := func(p image.Point) win32.HWND {
		if p.In(image.Rect(-880, 120, -850, 150)) { // a notification draws in one corner
			return flyout.handle
		}
		return editor.handle
	}
	if _, covered := s.withUnlisted([]topLevel{unseen}, at).covering(editor, editor.content); covered {
		t.Error("a window that draws nothing covers")
	}
	open := s.withUnlisted([]topLevel{unseen, flyout}, at)
	cover, _ := open.covering(editor, editor.content)
	s.foreground = unseen.handle
	equal(t, []platform.WindowID{platform.WindowID(cover.handle), open.idOf(8), open.list()[0].ID, s.withUnlisted([]topLevel{unseen}, at).idOf(9)}, 8, 8, 8, 9)
}

func TestAMinimisedStoreAppKeepsItsNameOrHasNone(t *testing.T) {
	var apps storeApps
	listed := func(title string, p program) platform.Window {
		frame := framed(1, image.Rect(0, 0, 9, 9))
		frame.class, frame.title, frame.program = frameClass, title, p
		s := stack{windows: []topLevel{frame}}
		apps.name(s.windows)
		return s.list()[0]
	}
	if w := listed("Mail", program{}); w.App != "" || len(w.Aliases) > 0 {
		t.Errorf("a frame that was never seen with its app has names: %+v", w)
	}
	mail := program{pid: 5, path: `C:\Apps\HxOutlook.exe`}
	equal(t, []string{listed("Mail", mail).App, listed("Mail", program{}).App, listed("Mail", program{}).App, listed("Bank", program{}).App}, "hxoutlook", "hxoutlook", "hxoutlook", "")
}
