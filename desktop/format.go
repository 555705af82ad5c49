package desktop

import (
	"fmt"
	"image"
	"strconv"
	"strings"
	"unicode"

	"deskhand/platform"
)

// Lengths, in characters, past which text is cut. screen_read gives the whole.
const (
	maxName     = 120
	maxProse    = 300  // static text and editors, which are there to be read
	maxTerminal = 1600 // twenty full lines
)

// maxListBytes keeps an answer, with its notes, under the 40 kB past which hosts cut it.
const maxListBytes = 30000

// quote makes screen text safe on one line. Long text keeps both ends: typing changes the last.
func quote(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit*2/3]) + "…" + string(runes[len(runes)-limit/3:])
	}
	return strconv.Quote(text)
}

// quoteBlock sets off lines of screen text, so that none can pass for one of ours.
func quoteBlock(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\u2028' || r == '\u2029' || r == '\u0085':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, text)
	return "| " + strings.ReplaceAll(text, "\n", "\n| ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func at(p image.Point) string { return fmt.Sprintf("(%d,%d)", p.X, p.Y) }

func span(r image.Rectangle) string { return at(r.Min) + "-" + at(r.Max) }

// appName is bare when it is one plain word; a window can claim any name.
func appName(w platform.Window) string {
	if w.ID == platform.WholeScreen {
		return screenName
	}
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r) }
	if w.App != "" && len(w.App) <= maxName && strings.TrimFunc(w.App, plain) == "" {
		return w.App
	}
	return quote(w.App, maxName)
}

func windowLine(w platform.Window) string {
	if w.ID == platform.WholeScreen {
		return "screen window=screen"
	}
	return fmt.Sprintf("%s %s window=%d pid=%d", appName(w), quote(w.Title, maxName), w.ID, w.PID)
}

type flag struct {
	set  bool
	word string
}

func flagWords(flags ...flag) string {
	var words strings.Builder
	for _, f := range flags {
		if f.set {
			words.WriteString(" " + f.word)
		}
	}
	return words.String()
}

func windowFlags(w platform.Window) string {
	return flagWords(flag{w.Focused, "active"}, flag{w.Modal, "modal"}, flag{w.Kind == platform.PopupWindow, "popup"},
		flag{w.State == platform.Minimized, "minimized"}, flag{w.State == platform.Maximized, "maximized"})
}

func (s *scene) header() string { return windowLine(s.window) + " size=" + s.space.String() }

// title names an element without its state.
func title(role platform.Role, name string) string {
	if role == platform.Toggle {
		role = platform.Button // "checked" tells the rest, and many plain buttons are built as toggles
	}
	if role == platform.Label || role == platform.Heading {
		return string(role) + " " + quote(name, maxProse)
	}
	return string(role) + " " + quote(name, maxName)
}

// describe is all that a line says of an element, but for its number and place.
func describe(e platform.Element) string {
	text := title(e.Role, e.Name)
	switch {
	case e.Role == platform.Password:
	case e.Role == platform.Terminal:
		screen := []rune(strings.TrimRight(e.Value, "\n "))
		text += " value=" + quote(string(screen[max(len(screen)-maxTerminal, 0):]), maxTerminal)
	case e.Value != "" && e.Value != e.Name || e.Role == platform.Text:
		text += " value=" + quote(e.Value, maxProse)
	}
	return text + stateWords(e, true)
}

func stateWords(e platform.Element, withFocus bool) string {
	has := e.State.Has
	return flagWords(
		flag{has(platform.Checked), "checked"}, flag{has(platform.Mixed), "mixed"},
		// In a menu, selected only means that the pointer is over it.
		flag{has(platform.Selected) && !isMenuPart(e), "selected"},
		flag{has(platform.Expanded), "expanded"}, flag{has(platform.Collapsed), "collapsed"},
		flag{has(platform.Disabled), "disabled"}, flag{has(platform.Modal), "modal"},
		// Every click moves the focus; it is news only where typing would go.
		flag{withFocus && has(platform.Focused) && isField(e), "focused"},
	)
}

// isField reports whether e takes typed text.
func isField(e platform.Element) bool {
	return e.State.Has(platform.Editable) && e.Role != platform.Cell || e.Role == platform.Password || e.Role == platform.Terminal
}

// mention numbers and names an element within a sentence.
func (t *turn) mention(s *scene, e platform.Element) string {
	return fmt.Sprintf("[%d] %s", t.numbers.show(s.window.ID, e), title(e.Role, e.Name))
}

func (t *turn) line(s *scene, e platform.Element) string {
	place := "offscreen"
	if !e.State.Has(platform.Offscreen) {
		place = "@" + at(s.space.toImage(centre(e.Bounds)))
	}
	return fmt.Sprintf("[%d] %s %s", t.numbers.show(s.window.ID, e), describe(e), place)
}

// page gathers the lines of an answer within the limits on elements and bytes.
type page struct {
	lines    []string
	bytes    int
	room     int
	leftOut  int
	elements []platform.Element
}

func (t *turn) newPage() *page { return &page{room: t.settings.ComputerUse.MaxElements} }

func (p *page) add(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
	p.bytes += len(p.lines[len(p.lines)-1]) + 1
}

// list adds a line for each element while there is room.
func (t *turn) list(p *page, s *scene, prefix string, elements ...platform.Element) {
	for _, e := range elements {
		if p.room == 0 || p.bytes > maxListBytes {
			p.leftOut++
			continue
		}
		p.room--
		p.elements = append(p.elements, e)
		p.add("%s%s", prefix, t.line(s, e))
	}
}

func (p *page) String() string {
	text := strings.Join(p.lines, "\n")
	if p.leftOut > 0 {
		text += fmt.Sprintf("\n(%s left out; screen_observe with query finds them)", count(p.leftOut, "more element"))
	}
	return text
}
