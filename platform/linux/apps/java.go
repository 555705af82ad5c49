//go:build linux

package apps

import (
	"path/filepath"
	"strings"
)

// javaOptionsVariable is read by every Java runtime, so it reaches one that a script or a native
// launcher starts.
const javaOptionsVariable = "JAVA_TOOL_OPTIONS"

// withJavaBridge has Swing and AWT load the ATK wrapper, without which they publish no elements.
// A runtime that is told to load it and cannot shows no window at all, so both its halves must be
// installed. They are named in full for a runtime that an application has brought with it.
func (env environment) withJavaBridge() environment {
	const property = "-Djavax.accessibility.assistive_technologies="
	own := env.get(javaOptionsVariable)
	jar, library := javaBridge()
	if jar == "" || strings.Contains(own, property) {
		return env
	}
	// The runtime adds each of these two paths to its own.
	options := []string{property + "org.GNOME.Accessibility.AtkWrapper", "-Xbootclasspath/a:" + jar, "-Dsun.boot.library.path=" + filepath.Dir(library), own}
	return append(env, javaOptionsVariable+"="+strings.TrimSpace(strings.Join(options, " ")))
}

// javaBridge gives both halves of the wrapper, or neither.
func javaBridge() (jar, library string) {
	jar = firstFile("/usr/share/java/java-atk-wrapper.jar", "/usr/lib*/java-atk-wrapper/java-atk-wrapper.jar")
	library = firstFile("/usr/lib/*/jni/libatk-wrapper.so", "/usr/lib*/java-atk-wrapper/libatk-wrapper.so")
	if jar == "" || library == "" {
		return "", ""
	}
	return jar, library
}

func firstFile(patterns ...string) string {
	for _, pattern := range patterns {
		if found, _ := filepath.Glob(pattern); len(found) > 0 { // the patterns are sound
			return found[0]
		}
	}
	return ""
}
