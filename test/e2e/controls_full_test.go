//go:build linux && full

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// serveControls gives the address of controls.html, its changes and selections, and its input events.
func serveControls(t *testing.T) (url string, changes, inputs *syncBuffer) {
	changes, inputs = &syncBuffer{}, &syncBuffer{}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("POST /{kind}/{what...}", func(_ http.ResponseWriter, r *http.Request) {
		log := map[string]*syncBuffer{"change": changes, "selected": changes, "input": inputs}[r.PathValue("kind")]
		if log != nil {
			_, _ = log.Write([]byte(r.PathValue("what") + "\n"))
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL + "/controls.html", changes, inputs
}

// openControls opens controls.html, whose changes and selections are its lines, and gives its input events too.
func openControls(t *testing.T, browser string) (controls, *syncBuffer) {
	return openPageOfControls(t, browser, "controls.html")
}

func openPageOfControls(t *testing.T, browser, page string) (controls, *syncBuffer) {
	url, changes, inputs := serveControls(t)
	var a *agent
	if browser == "firefox" {
		a = withFirefox(t, &site{url: strings.TrimSuffix(url, "/controls.html")})
	} else {
		a = withBrowser(t)
	}
	a.browse(strings.TrimSuffix(url, "controls.html")+page, "Volume")
	return controls{a, changes.String}, inputs
}

// Chromium's text for such a field stays as it was after about one digit in three.
func TestANumberThatIsTypedOverIsReadAsItIs(t *testing.T) {
	t.Parallel()
	c, inputs := openControls(t, "chromium")
	for _, digit := range strings.Split("73849165", "") {
		c.do("computer_type", `{"label":"Guests","text":"%s","replace":true}`, digit).has(`spinbutton "Guests" value="` + digit + `"`)
		controls{c.agent, inputs.String}.hears("guests/" + digit)
	}
}

func TestWhatAScriptPutsInAControlIsRead(t *testing.T) {
	t.Parallel()
	for _, browser := range []string{"chromium", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			t.Parallel()
			c, _ := openPageOfControls(t, browser, "scripted.html")
			c.do("screen_observe", `{}`).has(`"Total" value="199999.99"`)
			c.do("screen_read", `{}`).has("2027-01-31")
			c.do("computer_click", `{"label":"Suggest"}`).has(`"Volume" value="5"`, `"Bass" value="6"`, `"Country" value="Japan"`).lacks(`"Seat" value`)
			c.set("Volume", "80")
			c.hears("volume/80")
			c.do("computer_click", `{"label":"Defaults"}`).has(`"Volume" value="50"`, `"Country" value="France"`)

			c.set("Amount", "7").has(`"7.00"`)
			c.hears("amount/7.00")
			c.set("Volume", "80").lacks("already")
			c.hears("volume/80")
			c.set("Amount", "7").has(`"7.00"`)
			c.cannot("invalid_argument", "Amount", "12.75").has(`makes "12.00" of that`)
			c.hears("amount/12.00\namount/7.00")
		})
	}
}

func TestAPagesControlsAreSet(t *testing.T) {
	t.Parallel()
	for _, browser := range []string{"chromium", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			t.Parallel()
			c, inputs := openControls(t, browser)
			c.do("screen_observe", `{"maxElements":500}`).has(`date "Return" value="2027-01-31"`, `date "Alarm" value="07:30"`, `date "Arrival" value=""`,
				`"Ink" value="#336699"`, `checkbox "Dark mode"`, `progress "Upload" value="40"`, `combobox "Fruit" value="Apple"`, `spinbutton "Floor" value="1"`)

			c.do("computer_type", `{"label":"Volume","text":"65"}`).has(`slider "Volume" value="65"`)
			c.hears("volume/65")
			c.do("computer_type", `{"label":"Arrival","text":"2027-03-09"}`).has(`date "Arrival" value="2027-03-09"`)
			c.hears("arrival/2027-03-09")
			c.quietly(func() {
				c.set("Arrival", "2027-03-09").has("already")
				c.cannot("invalid_argument", "Zoom", "1.3").has("from 0.5 up to 3 in steps of 0.25")
				c.cannot("invalid_argument", "Guests", "13").has("from 1 up to 12")
				c.cannot("invalid_argument", "Arrival", "2027-02-30")
				c.refused("invalid_argument", "computer_type", `{"label":"Arrival","text":"03/10/2027"}`).has("like 2027-03-29")
				c.cannot("invalid_argument", "Country", "Mars").has(`"France", "Peru", "Japan"`)
				c.cannot("invalid_argument", "Small", "false")
				c.cannot("invalid_argument", "Name", "two\nlines")
				for label, value := range map[string]string{"Issued": "2021-01-01", "Serial": "X2", "Locked": "3", "Country": "Atlantis"} {
					c.cannot("disabled", label, value)
				}
				c.cannot("password_field", "PIN", "1234")
				c.cannot("password_field", "Card number", "4111")
				c.cannot("approval_required", "Bulk", "Delete all messages")
			}, func() { c.set("Zoom", "2.25") }, "zoom/2.25")

			for _, s := range [][3]string{
				{"Guests", "7", "guests"}, {"Price", "3.5", "price"}, {"Return", "2027-02-28", "return"}, {"Alarm", "17:45", "alarm"},
				{"Lap", "00:02:03", "lap"}, {"Meeting", "2027-03-09T12:05", "meeting"}, {"Billing", "2027-11", "billing"}, {"Sprint", "2027-W09", "sprint"},
				{"Ink", "#ff8800", "ink"}, {"Gift wrap", "true", "gift"}, {"Dark mode", "true", "dark"}, {"Express", "true", "express"},
				{"Country", "Japan", "country"}, {"Name", "Grace", "name"},
			} {
				c.set(s[0], s[1]).has(js(s[1]))
				c.hears(s[2] + "/" + s[1])
				if !strings.Contains(inputs.String(), s[2]+"/"+s[1]+"\n") {
					t.Errorf("no input event for %s", s[0])
				}
			}
			for _, s := range [][3]string{{"Size", "Large", "large/true"}, {"Heat", "65", "heat/65"}, {"Floor", "4", "floor/4"}, {"Wi-Fi", "true", "wifi/true"}, {"Fruit", "Mango", "fruit/Mango"}} {
				c.set(s[0], s[1])
				c.hears(s[2])
			}
			// These limits show only when they are tried.
			c.cannot("invalid_argument", "Heat", "67").has("steps of 5")
			c.hears("heat/65")
			c.cannot("invalid_argument", "Price", "3.555")
			c.hears("price/3.5")

			selects := func(arguments, truth string) {
				t.Helper()
				c.do("computer_batch", `{"steps":[{%s},{"action":"key","key":"f2"}]}`, arguments)
				c.hears(truth)
			}
			selects(`"action":"select","text":"overdue"`, "overdue")
			selects(`"action":"select","text":"the bill today"`, "the bill today")
			selects(`"action":"double_click","label":"today"`, "today")
			selects(`"action":"select","text":"very last"`, "very last")
			selects(`"action":"select","label":"Notes","text":"one"`, "one@5")
			selects(`"action":"select","text":"fish","occurrence":2,"caret":"after"`, "@23")
			c.do("computer_batch", `{"steps":[{"action":"select","label":"Letter","text":"old"},{"action":"type","text":"new"}]}`).has(" new", "friend,") // Firefox makes the space between them one that does not break
			c.refused("not_found", "computer_select", `{"text":"ghp_a1B2"}`)
			c.do("computer_select", `{"text":"ends here"}`).has("[secret hidden]").lacks("q7R8")
		})
	}
}

func TestSwingControlsAreSet(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	script := filepath.Join(t.TempDir(), "java")
	check(t, os.WriteFile(script, []byte("#!/bin/sh\nexec java \"$@\" >"+log+"\n"), 0o700))
	a := start(t, options{Settings: instant + "  apps:\n    controls: [" + js(script) + ", " + js(must(filepath.Abs("testdata/Controls.java"))) + "]\n"})
	a.try("app_launch", `{"name":"controls"}`) // compiling may outlast the wait for a window
	a.observeWhen("Controls", `slider "Volume" value="10"`)
	c := controls{a, func() string { return string(must(os.ReadFile(log))) }}
	c.setsAndSelects()
	c.set("17", "23 boxes")
	c.hears("Cell 23 boxes")
}

func TestCalcCellsAreSet(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	path := filepath.Join(t.TempDir(), "cells.ods")
	a.do("app_launch", `{"name":"LibreOffice Calc"}`)
	for _, s := range [][3]string{
		{"A1", "Apples", `to "Apples"`}, {"A2", "App", `to "App"`}, {"B1", "21", `to "21"`}, {"B2", "=B1*2", `shows the value as "42"`},
		{"B1", "21", "already"}, {"A1", "", `to ""`},
	} {
		controls{agent: a}.set(s[0], s[1]).has(s[2])
	}
	// Calc's objects keep their text when a cell is emptied: that of the active cell, and those of the rest of a range.
	a.do("computer_type", `{"label":"A4","text":"Gone\tLost\n"}`)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"A4"},{"action":"key","key":"shift+right"}]}`)
	a.do("computer_key", `{"key":"delete"}`).has(`cell "A4"`, `cell "B4"`).lacks("Gone", "Lost")
	a.do("screen_read", `{}`).has("App\t42").lacks("Apples", "Gone", "Lost")
	a.do("computer_key", `{"key":"ctrl+z"}`).has(`cell "A4" value="Gone"`, `cell "B4" value="Lost"`)
	a.do("computer_batch", `{"steps":[{"action":"key","key":"ctrl+s"},{"action":"set","label":"Name","value":%s},{"action":"key","key":"enter"}]}`, js(path))
	documentHolds(t, path, "<text:p>App</text:p>", `table:formula="of:=[.B1]*2" office:value-type="float" office:value="42"`,
		`<table:table-cell/><table:table-cell office:value-type="float" office:value="21"`, "<text:p>Lost</text:p>")
}

func TestWritersWordsAreSelected(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	path := filepath.Join(t.TempDir(), "letter.txt")
	filler := strings.Repeat("Nothing to see here.\n", 120)
	check(t, os.WriteFile(path, []byte("\ufeff😀 Your invoice is overdue, and we would be very glad if you could pay it this week.\nYours truly\n"+filler+"A far word.\n"), 0o600))
	a.do("app_launch", `{"name":"LibreOffice Writer","open":%s}`, js(path))
	a.do("computer_wait", `{"text":"overdue","ms":45000}`)
	selection := func(want string) {
		t.Helper()
		a.do("computer_key", `{"key":"ctrl+c"}`)
		desk.Eventually(t, "the selection "+want, func() bool { return a.desktop.Output(t, "sh", "-c", "xclip -o -selection clipboard || true") == want })
	}
	a.do("computer_double_click", `{"label":"overdue"}`).has(`"overdue" in`)
	selection("overdue")
	for _, text := range []string{"invoice", "week.\nYours", "far word"} {
		a.do("computer_select", `{"text":%s}`, js(text)).has("selected " + js(text))
		selection(text)
	}

	// Enter has Writer correct the word before it, and the answer says so.
	a.do("computer_key", `{"key":"ctrl+end"}`)
	a.do("computer_type", `{"text":"\nAll is well.\n"}`).lacks("corrected")
	a.do("computer_type", `{"text":"We saw teh\nend"}`).has(`corrected a paragraph to "We saw the"`) //nolint:misspell // it is there to be corrected
	a.do("computer_select", `{"text":"saw the\nend"}`)
	selection("saw the\nend")
}
