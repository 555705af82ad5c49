//go:build linux

package e2e

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	_ "modernc.org/sqlite"

	"deskhand/test/desk"
)

// testdata/first-release holds a home that f63c598 wrote, and what that release printed of it.
func TestTheFirstReleasesHomeOpensWhole(t *testing.T) {
	t.Parallel()
	desk.Track(t)
	stored := func(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", "first-release", name))) }
	home := t.TempDir()
	state := filepath.Join(home, "state")
	check(t, os.Mkdir(state, 0o700))
	check(t, os.WriteFile(filepath.Join(home, "config.yaml"), stored("config.yaml"), 0o600))
	check(t, os.WriteFile(filepath.Join(state, "stopped"), nil, 0o600))
	for _, name := range []string{"safety", "attention"} {
		db := must(sql.Open("sqlite", filepath.Join(state, name+".db")))
		must(db.Exec(string(stored(name + ".sql"))))
		check(t, db.Close())
	}

	a := &agent{t: t, env: []string{"HOME=" + t.TempDir(), "DESKHAND_HOME=" + home}}
	for file, command := range map[string][]string{
		"log.json": {"log", "--json"}, "inbox.json": {"inbox", "--all", "--json"}, "outcomes.json": {"inbox", "outcomes", "--json"},
	} {
		var then, now []map[string]any
		check(t, json.Unmarshal(stored(file), &then))
		check(t, json.Unmarshal([]byte(a.owner(command...)), &now))
		for _, record := range then {
			if record["status"] == "open" { // It may have run out since.
				delete(record, "status")
				delete(record, "updatedAt")
			}
			if !slices.ContainsFunc(now, func(other map[string]any) bool { return holdsAll(other, record) }) {
				t.Errorf("deskhand %v lacks %v:\n%v", command, record, now)
			}
		}
	}
	a.ownerSays(a.command("inbox", "explain", "2", "--json"), true).has("worth it 很有用")
	a.ownerSays(a.command("approve"), true).has(`36dff72d`, `Allow click on toggle "sqrt"`)

	a = start(t, options{Bare: true, Home: home})
	a.do("guard_status", `{}`).has("thunderbird", "web_search", "mcp__github__*")
	a.refused("stopped", "app_launch", `{"name":"notes"}`)
	a.approve("36dff72d")
	fileHolds(t, filepath.Join(home, "config.yaml"), string(stored("config.yaml")))
}

func holdsAll(record, fields map[string]any) bool {
	for key, value := range fields {
		if !reflect.DeepEqual(record[key], value) {
			return false
		}
	}
	return true
}
