//go:build linux && (full || tasks)

package e2e

import (
	"archive/zip"
	"fmt"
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
	apples, far := vary(12, 7, 1000), vary("Far", "Further down")
	a.do("computer_type", `{"label":"A1","text":"%d\tÄpfel 苹果\n30\tPears\n=SUM(A1:A2)\n"}`, apples).has(`cell "A3" value="42"`, `cell "B1" value="Äpfel 苹果"`).lacks("- [")
	a.do("screen_read", `{}`).has("| 30\tPears")
	a.do("computer_batch", `{"steps":[{"action":"type","label":"C200","text":%q,"submit":true},
		{"action":"key","key":"ctrl+s"},{"action":"type","label":"Name","text":%s,"replace":true,"submit":true}]}`, far, js(path)).has(`cell "C200" value="Far"`)
	documentHolds(t, path, fmt.Sprintf(`table:formula="of:=SUM([.A1:.A2])" office:value-type="float" office:value="%d"`, apples+30), "Äpfel 苹果", far)
}

func TestTaskQtFindAndReplace(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "pets.txt")
	check(t, os.WriteFile(path, []byte("one cat, two cat\nred cat\n"), 0o600))
	pet := vary("狗 dög", "fish", "guinea pig")
	a.do("app_launch", `{"name":"FeatherPad","open":%s}`, js(path))
	a.do("computer_batch", `{"steps":[{"action":"wait","text":"red cat"},{"action":"menu","path":["Search","Replace"]},{"action":"type","label":"Find:","text":"cat"},
		{"action":"type","label":"Replace with","text":%q},{"action":"click","label":"Replace all"},{"action":"key","key":"ctrl+s"}]}`, pet).has("red 狗 dög")
	fileHolds(t, path, fmt.Sprintf("one %s, two %[1]s\nred %[1]s\n", pet))
}
