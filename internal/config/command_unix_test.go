//go:build unix

package config

import (
	"os/exec"
	"testing"
)

func TestAShellReadsThePrintedHomeBack(t *testing.T) {
	for _, folder := range []string{"/a/b", "/my agent", "/it's", `/a "b" \c`, "/$HOME/`id`", "/a;b|c&d", "/*", "/a!b's", "/主页 一", "/a\tb", "/#(x)"} {
		script := `deskhand() { printf '%s|' "$@"; }; ` + Home{Chosen: folder}.Command("stop")
		if got, err := exec.Command("sh", "-c", script).Output(); err != nil || string(got) != "stop|--home|"+folder+"|" {
			t.Errorf("%s gave %q, %v", script, got, err)
		}
	}
}
