//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheAgentsOwnTerminalHasATree(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	a.do("app_launch", `{"name":"terminal"}`).has("] terminal ").lacks("OCR")
}

func TestXtermIsReadExactly(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	const plain = "total=42 Il1|O0 rn m\n\n    if (x) { y_[0] = 'é'; }   # `~^\n"
	file := filepath.Join(t.TempDir(), "output")
	check(t, os.WriteFile(file, []byte(plain+"\033[1mbold\033[0m \033[31mred\033[0m \033[7minverse\033[0m \033[4munder\033[0m "+testCard+"\nend"), 0o600))
	for title, flag := range map[string]string{"bare": "+sb", "with a bar": "-sb"} {
		a.desktop.Run(t, "xterm", flag, "-T", title, "-e", "sh", "-c", `cat "$0"; exec cat`, file)
		a.observeWhen(title, `"end"`).has("total=42 Il1|O0 rn m").lacks("OCR", testCard)
		a.do("screen_read", `{}`).has("\n| total=42 Il1|O0 rn m\n", "\n|     if (x) { y_[0] = 'é'; }   # `~^\n", "bold red inverse under").lacks(testCard)
	}
}
