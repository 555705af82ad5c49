package windows

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// seat is who may use the screen just now.
type seat struct {
	// input is the desktop that has the keyboard, or empty for the secure one, which cannot be asked. own is this process's.
	input, own string
	// locked is the session's own word. The lock screen is on the ordinary desktop until it asks for the password.
	locked bool
}

// check refuses while input and captures would silently go nowhere, or to the lock screen.
func (s seat) check() error {
	switch {
	case s.locked:
		return fmt.Errorf("the desktop is %w by the lock screen; ask the user to unlock it", platform.ErrCovered)
	case s.input == "" || !strings.EqualFold(s.input, s.own):
		return fmt.Errorf("the desktop is %w by the lock screen or an administrator prompt, which only the user can answer; ask them to", platform.ErrCovered)
	}
	return nil
}

// withUnlisted adds the windows that EnumWindows leaves out: Start, Search, flyouts and notifications, which lie
// above all others. Windows keeps some there that draw nothing, so one counts only if it has the keyboard or would take a click.
func (s stack) withUnlisted(unlisted []topLevel, at func(image.Point) win32.HWND) stack {
	var above []topLevel
	for _, t := range unlisted {
		shows, area := t.handle == s.foreground, t.frame.Intersect(s.screen)
		const side = 3
		for i := 0; i < side*side && !shows && !area.Empty(); i++ {
			shows = at(area.Min.Add(image.Pt(area.Dx()*(2*(i%side)+1), area.Dy()*(2*(i/side)+1)).Div(2*side))) == t.handle
		}
		if shows {
			t.exStyle |= win32.WS_EX_TOPMOST
			above = append(above, t)
		}
	}
	s.windows = slices.Concat(above, s.windows)
	return s
}

// frameClass is the frame that one system process draws round every Store app.
const frameClass = "ApplicationFrameWindow"

// storeApps remembers whose each frame is. A minimised app leaves its frame, and nothing then links the two.
type storeApps struct {
	mu     sync.Mutex
	frames map[win32.HWND]topLevel
}

// name fills in the program of each empty frame that was seen with its app. The others stay
// unidentified, which the guards close if the owner has listed apps.
func (a *storeApps) name(windows []topLevel) {
	a.mu.Lock()
	defer a.mu.Unlock()
	frames := map[win32.HWND]topLevel{}
	for i, t := range windows {
		if t.class != frameClass {
			continue
		}
		// A frame with another title may have been given to another app.
		if last := a.frames[t.handle]; t.program.pid == 0 && last.title == t.title {
			windows[i].program = last.program
		}
		frames[t.handle] = windows[i]
	}
	a.frames = frames
}
