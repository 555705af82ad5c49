package setup

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// shell is what a host runs its hooks in.
type shell int

const (
	posix shell = iota
	powerShell
	// anyWindowsShell is Git Bash, PowerShell or cmd, for a host that chooses by what is installed.
	anyWindowsShell
)

// here gives the shell of a host that uses this one on Windows.
func (s shell) here() shell {
	if runtime.GOOS == "windows" {
		return s
	}
	return posix
}

// word writes a path as one argument.
func (s shell) word(path string) string {
	// Git Bash, cmd and PowerShell all take forward slashes, and the first eats backslashes.
	path = filepath.ToSlash(path)
	switch {
	case !strings.ContainsAny(path, " \t\n\"'‘’`\\$&|;,<>()[]{}*?!#^"):
		return path
	case s == powerShell:
		// It takes a typographic quotation mark for a plain one.
		return "'" + regexp.MustCompile(`['‘’]`).ReplaceAllString(path, "$0$0") + "'"
	case s == anyWindowsShell:
		return `"` + path + `"`
	default:
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
}

// program writes a path as the start of a command. To PowerShell, a line that starts with a
// quotation mark is a string, so the hook would not run and the host's tool would.
func (s shell) program(path string) string {
	word := s.word(path)
	switch {
	case s == powerShell && word[0] == '\'':
		return "& " + word
	case s == anyWindowsShell && word[0] == '"':
		// The other two have no call operator, but all three let a quotation start within a word.
		root, rest, _ := strings.Cut(word[1:], "/")
		return root + `/"` + rest
	}
	return word
}
