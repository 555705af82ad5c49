//go:build linux && tasks

package e2e

import (
	"fmt"
	"testing"
)

// These pages build their controls from plain elements and ARIA roles, as web frameworks do.

func TestTaskWebRoom(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t).onTask()
	seats, layout := vary("18", "6", "40"), vary("Horseshoe", "Theatre")
	a.do("app_launch", `{"name":"browser","open":%s}`, js(s.url+"/tasks/room.html")).has(`slider "Seats" value="4"`, `text "Day" value="" read-only`)
	a.do("computer_batch", `{"steps":[{"action":"set","label":"Seats","value":%q},{"action":"set","label":"Projector","value":"true"},
		{"action":"set","label":"Catering","value":"false"},{"action":"set","label":"Layout","value":%q},
		{"action":"click","label":"Day"}]}`, seats, layout).has(`"February 2031"`, `button "Next month"`)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Next month"},{"action":"click","label":"14"},{"action":"click","label":"Save"}]}`).has(`value="2031-03-14"`)
	s.gets(t, fmt.Sprintf(`/saved {"catering":["false"],"day":["2031-03-14"],"layout":[%q],"projector":["true"],"seats":[%q]}`, layout, seats))
}

func TestTaskWebBoard(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t).onTask()
	board := a.do("app_launch", `{"name":"browser","open":%s}`, js(s.url+"/tasks/board.html"))
	a.do("computer_batch", `{"steps":[{"action":"drag","from_element":%d,"to_element":%d},{"action":"drag","from_element":%d,"to_element":%d},
		{"action":"click","label":"Save"}]}`,
		board.element(`label "Mend the gate"`), board.element(`group "Done"`), board.element(`label "Paint the fence"`), board.element(`group "Doing"`))
	s.gets(t, `/saved {"Doing":["Lay the path, Paint the fence"],"Done":["Mend the gate"],"To do":["Clear the gutters"]}`)
}

func TestTaskWebGrid(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t).onTask()
	// The shelves are named as a spreadsheet's cells are, and must not be taken for empty ones.
	a.do("app_launch", `{"name":"browser","open":%s}`, js(s.url+"/tasks/stock.html")).has(`cell "S7"`).lacks("empty cells")
	cell := a.do("computer_type", `{"label":"Filter","text":"M402"}`).has(`cell "S11"`).element(`cell "24"`)
	count := vary("60", "7")
	a.do("computer_batch", `{"steps":[{"action":"set","element":%d,"value":%q},{"action":"click","label":"Save"}]}`, cell, count)
	s.gets(t, fmt.Sprintf(`/saved {"Washer M402":[%q]}`, count))
}

func TestTaskWebRichText(t *testing.T) {
	t.Parallel()
	s, a := newSite(t), withBrowser(t).onTask()
	day := vary("Thursday", "Friday")
	a.do("app_launch", `{"name":"browser","open":%s}`, js(s.url+"/tasks/notice.html")).has(`text "Notice" value="The pool closes on Monday`)
	a.do("computer_batch", `{"steps":[{"action":"select","text":"Monday","occurrence":2},{"action":"type","text":%q},
		{"action":"select","text":" Bring your own towel."},{"action":"key","key":"backspace"},
		{"action":"select","text":"for urgent repairs"},{"action":"click","label":"Bold"},{"action":"click","label":"Save"}]}`, day)
	s.gets(t, `/saved {"html":[`+js("<p>The pool closes on Monday <b>for <i>urgent</i> repairs</b>.</p><p>It opens again on "+day+" at nine.</p>")+`]}`)
}
