// Package install spells the command that installs missing packages on this Linux system.
package install

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// MissingError says that packages are missing. They go by their names in Debian.
type MissingError struct{ Packages []string }

// Missing gives the error for these packages.
func Missing(packages ...string) *MissingError { return &MissingError{packages} }

func (e *MissingError) Error() string { return "install with: " + Command(e.Packages) }

type manager struct {
	program, verb string
	// names turns Debian's into its own.
	names *strings.Replacer
}

// The first is also what is named where there is none of them.
var managers = []manager{
	{"apt-get", "install", strings.NewReplacer()},
	{"dnf", "install", strings.NewReplacer("xvfb", "xorg-x11-server-Xvfb", "dbus", "dbus-daemon",
		"tesseract-ocr-chi-", "tesseract-langpack-chi_", "tesseract-ocr-", "tesseract-langpack-", "tesseract-ocr", "tesseract")},
	{"pacman", "-S --needed", strings.NewReplacer("xvfb", "xorg-server-xvfb",
		"tesseract-ocr-chi-", "tesseract-data-chi_", "tesseract-ocr-", "tesseract-data-", "tesseract-ocr", "tesseract")},
}

// Command gives the one command that installs packages, each named once.
func Command(packages []string) string {
	m := managers[max(0, slices.IndexFunc(managers, func(m manager) bool {
		_, err := exec.LookPath(m.program)
		return err == nil
	}))]
	words := []string{m.program, m.verb}
	for _, name := range packages {
		if name = m.names.Replace(name); !slices.Contains(words, name) {
			words = append(words, name)
		}
	}
	if os.Geteuid() != 0 {
		words = slices.Insert(words, 0, "sudo")
	}
	return strings.Join(words, " ")
}
