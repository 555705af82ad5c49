//go:build linux

package apps

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"deskhand/platform"
)

// largestEntry is twenty times the size of the most translated entries.
const largestEntry = 1 << 20

// entry is what matters of a desktop entry.
type entry struct {
	path string
	// names holds the untranslated name, then those in the user's languages.
	names            []string
	class, icon      string
	command          []word
	tryExec, workDir string
	mimeTypes        []string
	shown            bool
	inTerminal       bool
	isTerminal       bool
}

func readEntry(path string, locales []string) (entry, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestEntry {
		return entry{}, fmt.Errorf("%s is not a desktop entry", path)
	}
	// The format has no inline comments, continued lines or quoted values.
	file, err := ini.LoadSources(ini.LoadOptions{
		KeyValueDelimiters: "=", IgnoreInlineComment: true, IgnoreContinuation: true,
		PreserveSurroundedQuote: true, SkipUnrecognizableLines: true,
	}, path)
	if err != nil {
		return entry{}, fmt.Errorf("%s: %w", path, err)
	}
	keys := file.Section("Desktop Entry").KeysHash()
	unescape := strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`)
	get := func(key string) string { return unescape.Replace(keys[key]) }

	e := entry{
		path: path, names: []string{get("Name")}, class: get("StartupWMClass"), icon: get("Icon"),
		tryExec: get("TryExec"), workDir: get("Path"), mimeTypes: strings.Split(get("MimeType"), ";"),
		shown:      get("Type") == "Application" && get("Hidden") != "true" && get("NoDisplay") != "true",
		inTerminal: get("Terminal") == "true",
		isTerminal: slices.Contains(strings.Split(get("Categories"), ";"), "TerminalEmulator"),
	}
	for _, locale := range locales {
		e.names = append(e.names, get("Name["+locale+"]"))
	}
	if e.command, err = splitExec(get("Exec")); err == nil && e.names[0] == "" {
		err = errors.New("it has no Name")
	}
	if err != nil {
		return entry{}, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

func (e entry) app(id string) platform.App {
	app := platform.App{ID: id, Name: e.names[0], Terminal: e.inTerminal || e.isTerminal}
	argv := texts(e.command)
	for _, alias := range slices.Concat(e.names, []string{filepath.Base(argv[programAt(argv)]), e.class}) {
		same := func(name string) bool { return strings.EqualFold(name, alias) }
		if alias != "" && !same(app.Name) && !slices.ContainsFunc(app.Aliases, same) {
			app.Aliases = append(app.Aliases, alias)
		}
	}
	return app
}
