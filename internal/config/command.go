package config

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// Command spells a deskhand command so that it runs as it stands, and reaches this home, from any terminal.
func (h Home) Command(args string) string {
	command := program() + " " + args
	if h.Chosen != "" {
		command += " --home " + shellWord(h.Chosen, runtime.GOOS)
	}
	return command
}

// program is the bare name where the PATH has deskhand, and else this program's own path.
func program() string {
	const name = "deskhand"
	self, err := os.Executable()
	if _, missing := exec.LookPath(name); missing == nil || err != nil || !strings.HasPrefix(filepath.Base(self), name) {
		return name
	}
	word := shellWord(self, runtime.GOOS)
	if runtime.GOOS == "windows" && word != self {
		return "& " + word // PowerShell would take a quoted path for a string
	}
	return word
}

// shellWord writes a path as one argument: for a POSIX shell, or on Windows for PowerShell and,
// as far as the two agree, cmd.
func shellWord(path, system string) string {
	plain, special := `^[\pL\pN_./:+=@-]+$`, "\"$`\\!"
	if system == "windows" {
		plain, special = `^[\pL\pN_./:+\\-]+$`, "$`“”"
	}
	switch {
	case regexp.MustCompile(plain).MatchString(path):
		return path
	case !strings.ContainsAny(path, special):
		return `"` + path + `"`
	case system == "windows":
		return "'" + regexp.MustCompile(`['‘’]`).ReplaceAllString(path, "$0$0") + "'"
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
