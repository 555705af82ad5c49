//go:build linux

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// controls is a window of controls, whose application reports each change as a line.
type controls struct {
	*agent
	// lines gives all that it has reported.
	lines func() string
}

// hears waits until a line is the application's last.
func (c controls) hears(line string) {
	c.t.Helper()
	desk.Eventually(c.t, "the application saying "+line, func() bool { return strings.HasSuffix("\n"+strings.TrimSpace(c.lines()), "\n"+line) })
}

func (c controls) set(label, value string) reply {
	c.t.Helper()
	return c.do("computer_set", `{"label":%s,"value":%s}`, js(label), js(value))
}

func (c controls) cannot(code, label, value string) reply {
	c.t.Helper()
	return c.refused(code, "computer_set", `{"label":%s,"value":%s}`, js(label), js(value))
}

// quietly wants no change from some calls. after makes one that is heard as line, which marks their end.
func (c controls) quietly(calls, after func(), line string) {
	c.t.Helper()
	before := len(c.lines())
	calls()
	after()
	c.hears(line)
	if got := strings.TrimSpace(c.lines()[before:]); got != line {
		c.t.Fatalf("the application heard:\n%s", got)
	}
}

func (a *agent) runControls(argv ...string) controls {
	app := a.desktop.Run(a.t, argv...)
	warning := regexp.MustCompile(`(?m)^(QTextCursor|QAccessible|qt\.|\(|libEGL|MESA).*\n|^\n`)
	a.observeWhen("Controls", `slider "Volume" value="10"`)
	return controls{a, func() string { return warning.ReplaceAllString(app.Output(), "") }}
}

// setsAndSelects tries what every native toolkit has.
func (c controls) setsAndSelects() {
	c.set("Volume", "65").has(`slider "Volume" to "65"`)
	c.hears("Volume 65")
	c.quietly(func() {
		c.set("Volume", "65").has("already")
		c.set("Country", "france").has("already")
		c.set("Gift wrap", "false").has("already")
		c.cannot("invalid_argument", "Volume", "101").has("from 0 up to 100")
		c.cannot("invalid_argument", "Guests", "many")
		c.cannot("invalid_argument", "Gift wrap", "maybe").has("true or false")
		c.cannot("disabled", "Locked", "3")
		c.refused("invalid_argument", "computer_type", `{"label":"Guests","text":"99"}`).has("from 1 up to 12")
		c.refused("invalid_argument", "computer_type", `{"label":"Volume","text":"loud"}`)
	}, func() { c.do("computer_type", `{"label":"Volume","text":"66"}`) }, "Volume 66")
	for _, s := range [][3]string{
		{"Guests", "7", "7"}, {"Price", "3.5", "3.5"}, {"Gift wrap", "true", "True"}, {"Wi-Fi", "on", "True"},
		{"Town", "Osaka", "Osaka"}, {"Town", "Par", "Par"}, {"Name", "Grace", "Grace"},
	} {
		c.set(s[0], s[1])
		c.hears(s[0] + " " + s[2])
	}
	c.refused("ambiguous", "computer_select", `{"text":"fish"}`).has("3 times", `2. "fish" between "`, ` one fish, two " and ""`)
	c.do("computer_select", `{"text":"last fish"}`).has(`selected "last fish" between "the " and ""`)
	desk.Eventually(c.t, "the far words selected", func() bool { return strings.Contains(c.lines(), "selected 'last fish'") })
	c.do("computer_select", `{"text":"fish","occurrence":2}`)
	c.hears("selected 'fish' 17")
	c.do("computer_select", `{"text":"one","caret":"after"}`).has("put the caret between", ` one" and " fish`)
	c.hears("selected '' 6")
	c.set("Country", "Japan")
	c.hears("Country Japan")
}

func TestNativeControlsAreSet(t *testing.T) {
	t.Parallel()
	for _, toolkit := range []string{"gtk3", "gtk4", "qt"} {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			c := start(t, options{}).runControls("/usr/bin/python3", must(filepath.Abs("testdata/controls.py")), toolkit)
			c.setsAndSelects()
			// The word lies where the drop-down's list has just been.
			c.do("computer_double_click", `{"label":"two"}`).has(`"two" in`)
			c.hears("selected 'two' 13")
			c.cannot("invalid_argument", "Guests", "2.5").has("steps of 1")
			if toolkit != "qt" {
				c.set("Ink", "#ff8800").has(`value="#ff8800"`)
				c.hears("Ink rgb(255,136,0)")
			} else {
				c.set("Arrival", "2027-03-09").has(`"09.03.2027"`)
				c.hears("Arrival 2027-03-09")
				c.set("Alarm", "17:45")
				c.hears("Alarm 17:45")
			}
			if toolkit != "gtk4" {
				c.set("17", "23 boxes")
				c.cannot("disabled", "Bolts", "Nuts")
				c.hears("Cell 23 boxes")
			}
		})
	}
}

func TestDragsWheelsAndHeldKeys(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.desktop.Run(t, "/usr/bin/python3", must(filepath.Abs("testdata/canvas.py")))
	a.observeWhen("Canvas", `button "Idle"`)
	saw := func(pattern string) (match []string) {
		t.Helper()
		desk.Eventually(t, pattern, func() bool {
			match = regexp.MustCompile(pattern).FindStringSubmatch(app.Output())
			return match != nil
		})
		return match
	}
	a.do("computer_drag", `{"from_x":20,"from_y":20,"via":[300,20,300,200],"to_x":20,"to_y":200,"button":"middle","modifiers":["shift"],"duration_ms":0}`).has("shift+middle-dragged")
	saw(`(?s)down 2 shift 20 20\n.*at 300 20\n.*at 300 200\n.*up 2 shift 20 200\n`)
	a.refused("invalid_argument", "computer_drag", `{"from_x":20,"from_y":20,"via":[300],"to_x":20,"to_y":200}`)
	a.refused("invalid_argument", "computer_drag", `{"from_x":20,"from_y":20,"via":[9000,1],"to_x":20,"to_y":200}`).has("outside")
	a.do("computer_batch", `{"steps":[{"action":"scroll","x":50,"y":50,"amount":1,"modifiers":["ctrl"]},{"action":"scroll","x":50,"y":50,"amount":1,"direction":"up"}]}`)
	saw(`(?s)wheel down ctrl\n.*wheel up bare\n`)

	// The server's own clock stamps the keys, and it starts to repeat one after 660 ms.
	for key, name := range map[string]string{"right": "Right", "space": "space"} {
		a.do("computer_key", `{"key":%q,"hold_ms":900}`, key).has("held " + key + " for 900 ms")
		times := saw(fmt.Sprintf(`(?s)pressed %[1]s (\d+)\n.*released %[1]s (\d+)\n`, name))
		if held := must(strconv.Atoi(times[2])) - must(strconv.Atoi(times[1])); held < 890 {
			t.Errorf("%s was down for %d ms", key, held)
		}
		if repeated := strings.Count(app.Output(), "pressed "+name) > 1; repeated != (key == "right") {
			t.Errorf("%s repeated: %v", key, repeated)
		}
	}
	a.refused("invalid_argument", "computer_key", `{"key":"ctrl+w","hold_ms":900}`).has("Use repeat")

	stopped := make(chan reply)
	go func() {
		r, _ := a.send(t.Context(), "computer_key", `{"key":"left","hold_ms":30000}`) // a failure leaves it empty
		stopped <- r
	}()
	saw("pressed Left")
	a.owner("stop")
	(<-stopped).has("stopped: ")
	saw("released Left")
}
