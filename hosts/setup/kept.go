package setup

import (
	"encoding/json"
	"slices"
	"strings"
)

// keptSuffix ends the name of the note of which empty lists and objects in a file were the user's.
// Without it, removal could not tell them from those that set-up made. JSON has no place for the
// note in the file itself, and few files need one.
const keptSuffix = ".deskhand-kept"

// editJSONFile plans a change to a host's JSON file, and to the note beside it.
func editJSONFile(path string, o Options, editorFor func(Options) editor) []Change {
	o.kept = peekJSON[[]string](path + keptSuffix)
	file := edit(path, o.Remove, editorFor(o))
	stillEmpty := emptyMembers(file.after)
	for _, name := range emptyMembers(file.before) {
		if !slices.Contains(stillEmpty, name) && !slices.Contains(o.kept, name) {
			o.kept = append(o.kept, name)
		}
	}
	slices.Sort(o.kept)
	content, _ := json.Marshal(o.kept) // strings always encode
	note := own(path+keptSuffix, o.Remove || len(o.kept) == 0, content)
	note.Incidental = true
	return []Change{file, note}
}

// emptyMembers names the members that hold nothing, at the top of a file and among its hooks.
func emptyMembers(file []byte) (names []string) {
	type object = map[string]json.RawMessage
	top := decodeJSON[object](strings.TrimPrefix(string(file), "\ufeff"))
	for prefix, members := range map[string]object{"": top, "hooks/": decodeJSON[object](string(top["hooks"]))} {
		for name, value := range members {
			if slices.Contains([]string{"[]", "{}", "null"}, strings.Join(strings.Fields(string(value)), "")) {
				names = append(names, prefix+name)
			}
		}
	}
	return names
}
