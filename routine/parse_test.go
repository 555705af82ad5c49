package routine

import (
	"strings"
	"testing"

	"deskhand/tools"
)

func allTools(*testing.T) []tools.Tool { return tools.All(tools.Parts{}) }

const sound = `parameters:
  guest: Ada
steps:
  - do: app_launch
    name: Roster
  - do: type
    target: {role: text, name: Guest}
    text: ${guest}
    expect:
      - shows: {role: label, name: "Added ${guest}"}
  - do: key
    key: enter
`

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{sound, "", "line 1: it is empty"},
		{sound, "hello", "line 1: a routine must be"},
		{"steps:", "step:", `line 3: a routine has no key "step"; the nearest is "steps"`},
		{"guest: Ada", "guest:", "line 2: the parameter guest has no value"},
		{"guest: Ada", "guest: [a]", "line 2: the parameter guest must be one text"},
		{"    name: Roster\n", "", "line 4: give name"},
		{"  - do: app_launch\n    name: Roster\n", "", "line 4: no step so far says which window"},
		{"do: type", "do: typo", `line 6: there is no step "typo"; the nearest is "type"`},
		{"do: type", "do: python", `line 6: there is no step "python"`},
		{"do: type", "do: batch", `line 6: there is no step "batch"`},
		{"do: type", "action: type", "line 6: a step needs do"},
		{"target: {role: text, name: Guest}", "element: 4", `line 7: type has no key "element"`},
		{"role: text,", "role: txet,", `line 7: there is no role "txet"`},
		{"name: Guest}", "name: Guest, nth: 3, of: 2}", "line 7: nth must be a whole number from 1 to 2"},
		{"name: Guest}", "name: Guest}\n    label: Guest", "line 6: the step names one target in two ways"},
		{"text: ${guest}", "text: ${gust}", `line 8: there is no parameter "gust"`},
		{"text: ${guest}", "text: ${guest", "line 8: ${guest is not closed"},
		{"text: ${guest}", "text: ${*}", "line 8: text cannot hold"},
		{"text: ${guest}", "text: a\n    text: b", "line 9: text is given twice"},
		{"text: ${guest}", "text: a\n    submit: maybe", "line 9: submit must be true or false"},
		{`"Added ${guest}"`, "Added ${guest}", "put quotes round a text with a parameter"},
		{"- shows:", "- show:", `line 10: an effect has no key "show"`},
		{"- shows:", "shows:", "line 10: expect must be a list"},
		{"key: enter", "key: entre", "line 11: "},
		{"key: enter", "key: enter\n    repeat: 900", "line 13: repeat must be at most 200"},
		{"key: enter", "key: enter\n---\nsteps: []", "line 13: a second YAML document"},
		{"  - do: key", "\t- do: key", "line 11: "},
	} {
		_, err := Parse([]byte(strings.Replace(sound, c[0], c[1], 1)), nil, allTools(t))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: %v, want %s", c[1], err, c[2])
		}
	}
	if _, err := Parse([]byte(sound), map[string]string{"gust": "Bo"}, allTools(t)); err == nil || !strings.Contains(err.Error(), "It has: guest") {
		t.Errorf("setting a parameter that is not there: %v", err)
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	r, err := Parse([]byte("\ufeff"+strings.ReplaceAll(sound, "\n", "\r\n")), map[string]string{"guest": "${guest}"}, allTools(t))
	if err != nil || r.Steps[1].Line != 6 || r.Steps[1].Effects[0].Shows.Name != "Added ${guest}" {
		t.Errorf("read as %+v, %v", r, err)
	}
}
