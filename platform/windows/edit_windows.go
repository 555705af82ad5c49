package windows

import (
	"image"
	"unicode/utf16"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// editText is the text of a plain edit control, which counts in UTF-16 units. Rich ones count otherwise.
type editText struct{ window win32.HWND }

func (c *control) selectable() selectable {
	if h := c.described.window; c.described.Role == platform.Text && baseClass(h.Class()) == "edit" {
		return editText{h}
	}
	return nil
}

func (e editText) content() (string, *platform.Span, error) {
	text, err := e.window.Text(maxPassage)
	if err != nil {
		return "", nil, unanswered(e.window, err)
	}
	start, end, err := e.window.Selection()
	units := utf16.Encode([]rune(text))
	if err != nil || start > end || end > len(units) {
		return text, nil, unanswered(e.window, err)
	}
	bytes := func(count int) int { return len(string(utf16.Decode(units[:count]))) }
	return text, &platform.Span{Start: bytes(start), End: bytes(end)}, nil
}

func (e editText) selectSpan(text string, s platform.Span) error {
	_, err := e.window.Send(win32.EM_SETSEL, uintptr(utf16Length(text[:s.Start])), uintptr(utf16Length(text[:s.End])))
	if err == nil {
		_, err = e.window.Send(win32.EM_SCROLLCARET, 0, 0)
	}
	return unanswered(e.window, err)
}

// spanBounds has nothing to go on: an edit control does not say how high its lines are.
func (editText) spanBounds(string, platform.Span) (image.Rectangle, error) {
	return image.Rectangle{}, errNoAbility
}
