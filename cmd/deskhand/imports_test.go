package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport is the table in docs/architecture.md. A folder may also import itself and the
// folders below it, unless the entry is "platform", which means the interface alone.
var mayImport = map[string][]string{
	"server":    {"tools", "safety", "config"},
	"control":   {"config"},
	"tools":     {"desktop", "platform", "safety", "attention", "config"},
	"desktop":   {"platform", "safety", "vision", "config"},
	"platform":  {},
	"safety":    {"config", "store"},
	"vision":    {"config"},
	"attention": {"config", "store"},
	"hosts":     {"safety", "attention", "config"},
	"console":   {"safety", "attention", "control", "config"},
	"config":    {},
	"store":     {},
	"refusal":   {},
	"spelling":  {},
}

func TestImportRules(t *testing.T) {
	forAll := []string{"refusal", "spelling"}
	unruled := []string{"cmd", "e2e", "testdesk", "examples", "bench"}
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "deskhand/...")
		list.Env = append(os.Environ(), "GOOS="+system)
		output, err := list.Output()
		if err != nil || !strings.Contains(string(output), "deskhand/desktop ") {
			t.Fatalf("go list: %v\n%s", err, output)
		}
		for line := range strings.Lines(string(output)) {
			paths := strings.Fields(line)
			folder := strings.Split(paths[0], "/")[1]
			allowed, ruled := mayImport[folder]
			if !ruled && !slices.Contains(unruled, folder) {
				t.Errorf("%s has no rule", paths[0])
			}
			for _, path := range paths[1:] {
				name, ours := strings.CutPrefix(path, "deskhand/")
				own := name == folder || strings.HasPrefix(name, folder+"/") || name == "testdesk" && strings.HasSuffix(paths[0], "test")
				if ruled && ours && !own && !slices.Contains(allowed, name) && !slices.Contains(forAll, name) {
					t.Errorf("on %s, %s imports %s", system, paths[0], path)
				}
			}
		}
	}
}
