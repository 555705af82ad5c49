//go:build linux && full

package e2e

import (
	"path/filepath"
	"testing"
)

func TestTypingClearsAPlaceholdersPrompt(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	path := filepath.Join(t.TempDir(), "talk.odp")
	a.do("app_launch", `{"name":"LibreOffice Impress"}`)
	// The dialog comes some time after the window.
	a.do("computer_wait", `{"text":"Beehive","window":"Select a Template","ms":45000}`)
	a.do("computer_click", `{"label":"Close"}`)
	for _, s := range [][2]string{{"Click to add Title", "Garden"}, {"Click to add Text", "Spring"}, {"Garden", " plan"}} {
		a.do("computer_type", `{"label":%s,"text":%s}`, js(s[0]), js(s[1]))
	}
	a.do("computer_batch", `{"steps":[{"action":"key","key":"ctrl+s"},{"action":"set","label":"Name","value":%s},{"action":"key","key":"enter"}]}`, js(path))
	documentHolds(t, path, "<text:p>Garden plan</text:p>", "<text:p>Spring</text:p>")
}
