//go:build linux

package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/platform/linux/virtual"
)

// accessible gives the environment in which every toolkit publishes its elements.
func (env environment) accessible() environment {
	env = append(env.without("NO_AT_BRIDGE", "GTK_A11Y"), // GTK needs only that it is not turned off
		"QT_ACCESSIBILITY=1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1",
		"ACCESSIBILITY_ENABLED=1", // Chromium and Electron, along with a flag
		"GNOME_ACCESSIBILITY=1",   // Firefox
		"SAL_ACCESSIBILITY_ENABLED=1",
		"GTK2_MODULES="+strings.TrimPrefix(env.get("GTK2_MODULES")+":gail:atk-bridge", ":"), // GTK 2 has none built in
	)
	if env.get("SAL_USE_VCLPLUGIN") == "" {
		// Outside GNOME and KDE, LibreOffice may pick its plain X11 interface, which has no elements.
		env = append(env, "SAL_USE_VCLPLUGIN=gtk3")
	}
	return env
}

// onX11 keeps an application off a Wayland desktop's native side.
func (env environment) onX11() environment {
	if env.get("WAYLAND_DISPLAY") != "" && env.get("DISPLAY") != "" {
		// Only a window on Xwayland is within reach.
		env = append(env.without("WAYLAND_DISPLAY"), "XDG_SESSION_TYPE=x11", "GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb", "MOZ_ENABLE_WAYLAND=0")
	}
	return env
}

// family is a group of programs that take the same flags.
type family int

const (
	other family = iota
	chromium
	electron
	firefox
	libreOffice
)

func (env environment) familyOf(program string) family {
	name := strings.ToLower(filepath.Base(program))
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch {
	case name == "chrome", name == "opera", startsWith("chromium", "google-chrome", "brave", "microsoft-edge", "vivaldi",
		"org.chromium.", "com.google.chrome", "com.brave.", "com.microsoft.edge"):
		return chromium
	case startsWith("firefox", "org.mozilla.firefox"):
		return firefox
	case startsWith("libreoffice", "soffice", "org.libreoffice."):
		return libreOffice
	case startsWith("electron"), env.hasChromiumInside(program):
		return electron
	}
	return other
}

// hasChromiumInside knows an Electron application by a resource file beside the program,
// or beside the bin folder that holds its start script.
func (env environment) hasChromiumInside(program string) bool {
	path, err := filepath.EvalSymlinks(env.lookPath(program))
	if err != nil || !filepath.IsAbs(path) {
		return false
	}
	_, err = os.Stat(filepath.Join(strings.TrimSuffix(filepath.Dir(path), "/bin"), "chrome_100_percent.pak"))
	return err == nil
}

// accessibilityFlags are for programs that the environment alone does not persuade.
func (f family) accessibilityFlags() []string {
	if f == chromium || f == electron {
		return []string{"--force-renderer-accessibility"}
	}
	return nil
}

// rootFlags are for programs that refuse to start as root, as in a container, without them.
func (f family) rootFlags() []string {
	if (f == chromium || f == electron) && os.Geteuid() == 0 {
		return []string{"--no-sandbox"}
	}
	return nil
}

// privateProfile gives the flags for a profile of a virtual desktop's own.
// Browsers and LibreOffice hand a launch to the running copy that has the same profile, and
// that may be on the user's own screen.
func (a *apps) privateProfile(f family, program string) ([]string, error) {
	if a.lasting != nil && f.isBrowser() {
		return a.lasting.profile(f, program)
	}
	folder := a.env.get(virtual.FolderVariable)
	profile := filepath.Join(folder, "profiles", filepath.Base(program))
	flags := f.profileFlags(profile)
	if folder == "" || flags == nil {
		return nil, nil
	}
	return flags, f.makeProfile(profile, false)
}

func (f family) profileFlags(profile string) []string {
	return map[family][]string{
		chromium:    {"--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check", "--password-store=basic"},
		firefox:     {"--profile", profile},
		libreOffice: {"-env:UserInstallation=file://" + profile, "--nologo"},
	}[f]
}

// namesProfile reports whether a command line already chooses a profile.
func namesProfile(argv []string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return strings.HasPrefix(arg, "-") && slices.Contains([]string{"user-data-dir", "profile", "P", "env:UserInstallation"}, name)
	})
}
