// Package report words answers. It is given data and gives text: it reads no desktop, and the
// element numbers that it hands out are a draft until its caller commits them.
package report

import (
	"fmt"
	"strings"

	"deskhand/desktop/numbers"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/platform"
)

// MaxBytes keeps an answer, with its notes, under the 40 kB past which hosts cut it.
const MaxBytes = 30000

// Page gathers the lines of an answer within the limits on elements and bytes.
type Page struct {
	// Listed are the elements that it tells of.
	Listed []Listed
	// Unfolded gives every element a line of its own.
	Unfolded bool

	numbers *numbers.Draft
	lines   []string
	bytes   int
	room    int
	leftOut int
}

// Listed is an element with its number.
type Listed struct {
	platform.Element
	Number int
}

// NewPage begins a page with room for so many elements.
func NewPage(draft *numbers.Draft, room int) *Page { return &Page{numbers: draft, room: room} }

// Add writes one line.
func (p *Page) Add(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
	p.bytes += len(p.lines[len(p.lines)-1]) + 1
}

// Len counts the lines.
func (p *Page) Len() int { return len(p.lines) }

// Room is how many more elements can be listed.
func (p *Page) Room() int { return p.room }

// Full reports whether the page has reached MaxBytes.
func (p *Page) Full() bool { return p.bytes > MaxBytes }

// list adds a line for each element while there is room.
func (p *Page) list(s *scene.Scene, prefix string, elements ...platform.Element) {
	for _, e := range elements {
		if p.room == 0 || p.Full() {
			p.leftOut++
			continue
		}
		number := p.numbers.Show(s.Key(), e)
		p.room, p.Listed = p.room-1, append(p.Listed, Listed{e, number})
		p.Add("%s%s", prefix, words.Line(s, number, e))
	}
}

func (p *Page) String() string {
	text := strings.Join(p.lines, "\n")
	if p.leftOut > 0 {
		text += "\n" + words.LeftOut(p.leftOut)
	}
	return text
}
