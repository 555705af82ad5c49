//go:build linux

// Package install puts in place what a Wayland desktop needs before it lets deskhand in: GNOME's
// extension, and KDE's desktop file.
package install

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// UUID is the extension's name.
const UUID = "deskhand@deskhand"

const callersFile = "callers.json"

//go:embed extension/*.js extension/metadata.json
var extension embed.FS

// Env is the environment of the user whose desktop it is.
type Env []string

// Get gives a variable's value.
func (env Env) Get(name string) (value string) {
	for _, entry := range env {
		if v, ok := strings.CutPrefix(entry, name+"="); ok {
			value = v
		}
	}
	return value
}

func (env Env) data(path ...string) string {
	home := env.Get("XDG_DATA_HOME")
	if !filepath.IsAbs(home) {
		home = filepath.Join(env.Get("HOME"), ".local/share")
	}
	return filepath.Join(home, filepath.Join(path...))
}

func write(path string, content []byte) error {
	if !filepath.IsAbs(path) {
		return errors.New("HOME is not set, so there is no knowing whose desktop this is")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// ExtensionFolder is where GNOME Shell looks for the extension.
func (env Env) ExtensionFolder() string { return env.data("gnome-shell/extensions", UUID) }

// DesktopFile is what tells KWin which program may send input and take pictures.
func (env Env) DesktopFile() string { return env.data("applications/deskhand.desktop") }

// ExtensionCurrent reports whether the installed extension is the one in this program.
func (env Env) ExtensionCurrent() bool {
	for path, want := range env.extensionFiles() {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			return false
		}
	}
	return true
}

func (env Env) extensionFiles() map[string][]byte {
	files := map[string][]byte{}
	entries, _ := extension.ReadDir("extension") // what is embedded can be read
	for _, entry := range entries {
		files[filepath.Join(env.ExtensionFolder(), entry.Name())], _ = extension.ReadFile("extension/" + entry.Name())
	}
	return files
}

// GNOME installs and enables the extension, and lets program use it beside those that already may.
func (env Env) GNOME(ctx context.Context, program string) error {
	// First, so that a machine without GNOME is left as it was.
	if err := env.list(ctx, "disabled-extensions", false); err != nil {
		return err
	}
	path := filepath.Join(env.ExtensionFolder(), callersFile)
	var callers []string
	if old, err := os.ReadFile(path); err == nil && json.Unmarshal(old, &callers) != nil {
		callers = nil
	}
	// A path that is vacant could be taken by another program.
	callers = slices.DeleteFunc(callers, func(caller string) bool { _, err := os.Stat(caller); return err != nil || caller == program })
	files := env.extensionFiles()
	files[path], _ = json.Marshal(append(callers, program)) // strings always encode
	for path, content := range files {
		if err := write(path, content); err != nil {
			return err
		}
	}
	return env.list(ctx, "enabled-extensions", true)
}

// RemoveGNOME turns the extension off, which takes effect at once, and deletes it.
func (env Env) RemoveGNOME(ctx context.Context) (removed bool, err error) {
	if _, err := os.Stat(env.ExtensionFolder()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, errors.Join(env.list(ctx, "enabled-extensions", false), os.RemoveAll(env.ExtensionFolder()))
}

// ExtensionsOff reports whether the user has turned all of GNOME's extensions off.
func (env Env) ExtensionsOff(ctx context.Context) bool {
	value, _ := env.gsettings(ctx, "get", "disable-user-extensions") // unknown counts as on
	return value == "true"
}

// quoted matches a string as gsettings prints it.
var quoted = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)

// list puts the extension in one of the shell's lists, or takes it out, and leaves the rest as it is.
func (env Env) list(ctx context.Context, key string, wanted bool) error {
	const entry = "'" + UUID + "'"
	value, err := env.gsettings(ctx, "get", key)
	entries := quoted.FindAllString(value, -1)
	if err != nil || slices.Contains(entries, entry) == wanted {
		return err
	}
	if entries = slices.DeleteFunc(entries, func(e string) bool { return e == entry }); wanted {
		entries = append(entries, entry)
	}
	if _, err := env.gsettings(ctx, "set", key, "["+strings.Join(entries, ", ")+"]"); err != nil {
		return err
	}
	// Without a session bus, gsettings stores nothing and still succeeds.
	if value, err = env.gsettings(ctx, "get", key); err == nil && strings.Contains(value, entry) != wanted {
		return errors.New("GNOME did not store the change to its list of extensions. Run this in a terminal on that desktop, without sudo")
	}
	return err
}

func (env Env) gsettings(ctx context.Context, verb string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "gsettings", append([]string{verb, "org.gnome.shell"}, args...)...)
	var complaint strings.Builder
	command.Env, command.Stderr = env, &complaint
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("GNOME Shell's settings are out of reach (%s). Run this on a GNOME desktop", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSpace(string(output)), nil
}

// KDE writes the desktop file. KWin goes by the path that program really has.
func (env Env) KDE(program string) error {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return err
	}
	// Exec is unescaped twice: as a value, and then as a command line.
	escaped := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, "\n", `\n`).Replace(program)
	return write(env.DesktopFile(), []byte(`[Desktop Entry]
Type=Application
Name=deskhand
Comment=Lets deskhand operate this desktop. Remove it with: deskhand setup kde --remove
NoDisplay=true
Exec="`+escaped+`"
X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input,org_kde_kwin_keystate
X-KDE-DBUS-Restricted-Interfaces=org.kde.KWin.ScreenShot2
`))
}

// RemoveKDE deletes the desktop file.
func (env Env) RemoveKDE() (removed bool, err error) {
	if err = os.Remove(env.DesktopFile()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}
