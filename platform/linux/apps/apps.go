//go:build linux

package apps

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/platform"
)

// New gives the applications that env can see, to be started in env.
func New(env []string) platform.Apps { return &apps{env: slices.Clone(env)} }

// NewOnWayland is New for a back end that reaches native Wayland windows, so applications open those.
func NewOnWayland(env []string) platform.Apps {
	return &apps{env: append(slices.Clone(env), "XDG_SESSION_TYPE=wayland"), wayland: true}
}

type apps struct {
	wayland bool
	env     environment
	// lasting is nil unless browser profiles outlive the desktop.
	lasting *lasting
}

func (a *apps) Installed(ctx context.Context) ([]platform.App, error) {
	var installed []platform.App
	for id, path := range a.entryFiles() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// One broken entry must not hide the rest.
		if e, err := readEntry(path, a.env.locales()); err == nil && a.usable(e) {
			installed = append(installed, e.app(id))
		}
	}
	slices.SortFunc(installed, func(x, y platform.App) int {
		return cmp.Or(cmp.Compare(strings.ToLower(x.Name), strings.ToLower(y.Name)), cmp.Compare(x.ID, y.ID))
	})
	nameTerminal(installed)
	return installed, nil
}

// entryFiles maps each id to its file. The first folder that has an id wins, which is how a
// user overrides or hides a system's entry.
func (a *apps) entryFiles() map[string]string {
	home := cmp.Or(a.env.get("XDG_DATA_HOME"), filepath.Join(a.env.get("HOME"), ".local/share"))
	system := cmp.Or(a.env.get("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")
	files := map[string]string{}
	for _, dir := range append([]string{home}, filepath.SplitList(system)...) {
		if !filepath.IsAbs(dir) {
			continue
		}
		root := filepath.Join(dir, "applications")
		// The callback never fails: a folder that is missing or unreadable just has no entries.
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, _ error) error {
			id, isEntry := strings.CutSuffix(strings.ReplaceAll(path, "/", "-"), ".desktop")
			if isEntry && files[id] == "" {
				files[id] = filepath.Join(root, path)
			}
			return nil
		})
	}
	return files
}

func (a *apps) usable(e entry) bool {
	return e.shown && a.env.lookPath(e.command[0].text) != "" && (e.tryExec == "" || a.env.lookPath(e.tryExec) != "")
}

// environment is a list of NAME=value in which the last of a name counts.
type environment []string

func (env environment) get(name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

func (env environment) without(names ...string) environment {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

// lookPath finds a program on this environment's PATH, or gives "".
func (env environment) lookPath(program string) string {
	candidates := []string{program}
	if !strings.Contains(program, "/") {
		candidates = nil
		for _, dir := range filepath.SplitList(cmp.Or(env.get("PATH"), "/usr/local/bin:/usr/bin:/bin")) {
			if filepath.IsAbs(dir) {
				candidates = append(candidates, filepath.Join(dir, program))
			}
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// locales lists the suffixes of translated keys, the best first: for sr_RS.UTF-8@latin they
// are sr_RS@latin, sr_RS, sr@latin and sr.
func (env environment) locales() []string {
	var locales []string
	system := cmp.Or(env.get("LC_ALL"), env.get("LC_MESSAGES"), env.get("LANG"))
	for locale := range strings.SplitSeq(env.get("LANGUAGE")+":"+system, ":") {
		locale, modifier, _ := strings.Cut(locale, "@")
		locale, _, _ = strings.Cut(locale, ".")
		language, _, _ := strings.Cut(locale, "_")
		for _, name := range []string{locale, language} {
			if modifier != "" {
				locales = append(locales, name+"@"+modifier)
			}
			locales = append(locales, name)
		}
	}
	return locales
}
