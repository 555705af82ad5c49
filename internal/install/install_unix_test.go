//go:build unix

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/internal/install"
)

func TestCommandSuitsThePackageManager(t *testing.T) {
	for program, want := range map[string]string{
		"apt-get": "apt-get install xvfb openbox tesseract-ocr tesseract-ocr-chi-sim",
		"dnf":     "dnf install xorg-x11-server-Xvfb openbox tesseract tesseract-langpack-chi_sim",
		"pacman":  "pacman -S --needed xorg-server-xvfb openbox tesseract tesseract-data-chi_sim",
	} {
		folder := t.TempDir()
		if err := os.Symlink("/bin/sh", filepath.Join(folder, program)); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", folder)
		got := install.Command([]string{"xvfb", "openbox", "xvfb", "tesseract-ocr", "tesseract-ocr-chi-sim"})
		if bare, sudo := strings.CutPrefix(got, "sudo "); bare != want || sudo == (os.Geteuid() == 0) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
