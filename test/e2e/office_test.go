//go:build linux && (full || tasks)

package e2e

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// documentHolds waits until the content of a saved OpenDocument file has all the parts.
func documentHolds(t *testing.T, path string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		desk.Eventually(t, path+" holding "+part, func() bool {
			archive, err := zip.OpenReader(path)
			if err != nil {
				return false
			}
			defer archive.Close()
			content, _ := fs.ReadFile(archive, "content.xml")
			return strings.Contains(string(content), part)
		})
	}
}

func TestTaskCalcFormula(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "sum.ods")
	a.do("app_launch", `{"name":"LibreOffice Calc"}`).has(`cell "A1"`, `cell "B2"`, "more empty cells")
	a.do("computer_type", `{"label":"A1","text":"12\tÄpfel 苹果\n30\tPears\n=SUM(A1:A2)\n"}`).has(`cell "A3" value="42"`, `cell "B1" value="Äpfel 苹果"`).lacks("- [")
	a.do("screen_read", `{}`).has("| 30\tPears")
	a.do("computer_batch", `{"steps":[{"action":"type","label":"C200","text":"Far","submit":true},
		{"action":"key","key":"ctrl+s"},{"action":"type","label":"Name","text":%s,"replace":true,"submit":true}]}`, js(path)).has(`cell "C200" value="Far"`)
	documentHolds(t, path, `table:formula="of:=SUM([.A1:.A2])" office:value-type="float" office:value="42"`, "Äpfel 苹果", "Far")
}

func TestTaskQtFindAndReplace(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "pets.txt")
	check(t, os.WriteFile(path, []byte("one cat, two cat\nred cat\n"), 0o600))
	a.do("app_launch", `{"name":"FeatherPad","open":%s}`, js(path))
	a.do("computer_batch", `{"steps":[{"action":"wait","text":"red cat"},{"action":"menu","path":["Search","Replace"]},{"action":"type","label":"Find:","text":"cat"},
		{"action":"type","label":"Replace with","text":"狗 dög"},{"action":"click","label":"Replace all"},{"action":"key","key":"ctrl+s"}]}`).has("red 狗 dög")
	fileHolds(t, path, "one 狗 dög, two 狗 dög\nred 狗 dög\n")
}
