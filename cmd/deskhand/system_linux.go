package main

import (
	"os"
	"strings"
)

// systemVersion names the distribution, and the kind of desktop that the user has.
func systemVersion() string {
	name := "Linux"
	release, _ := os.ReadFile("/etc/os-release") // the name alone is still of use
	for line := range strings.Lines(string(release)) {
		if pretty, ok := strings.CutPrefix(line, "PRETTY_NAME="); ok {
			name = strings.Trim(pretty, "\"'\n")
		}
	}
	for _, variable := range []string{"XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"} {
		if value := os.Getenv(variable); value != "" {
			name += ", " + value
		}
	}
	return name
}
