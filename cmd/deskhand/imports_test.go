package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport is the table in docs/architecture.md. A folder may also import the folders below
// it and internal. "platform" means the interface alone.
var mayImport = map[string][]string{
	"server":    {"tools", "safety", "trace"},
	"tools":     {"desktop", "platform", "safety", "attention"},
	"desktop":   {"platform", "safety", "vision", "trace"},
	"routine":   {"tools", "desktop", "platform", "safety", "trace"},
	"trace":     {"safety"},
	"platform":  {},
	"safety":    {},
	"vision":    {},
	"attention": {},
	"hosts":     {"safety", "attention"},
	"console":   {"safety", "attention", "trace"},
	"internal":  {},
}

func TestImportRules(t *testing.T) {
	unruled := []string{"cmd", "test", "examples"}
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
				own := name == folder || strings.HasPrefix(name, folder+"/") || name == "test/desk" && strings.HasSuffix(paths[0], "test")
				top, _, _ := strings.Cut(name, "/")
				listed := slices.Contains(allowed, top) && (top != "platform" || name == top)
				if ruled && ours && !own && !listed && top != "internal" {
					t.Errorf("on %s, %s imports %s", system, paths[0], path)
				}
			}
		}
	}
}
