package desk

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FirefoxArgs are the flags for a Firefox with a fresh profile and no first-run pages. Its own
// traffic goes to the test's loopback server at serverURL, and no further. Each of prefs is a
// name and a value, as user.js has them.
func FirefoxArgs(t testing.TB, serverURL string, prefs ...string) []string {
	t.Helper()
	port := serverURL[strings.LastIndex(serverURL, ":")+1:]
	var lines strings.Builder
	for _, pref := range append([]string{
		`"browser.aboutwelcome.enabled", false`, `"browser.shell.checkDefaultBrowser", false`,
		`"browser.startup.homepage_override.mstone", "ignore"`, `"termsofuse.bypassNotification", true`,
		`"datareporting.policy.dataSubmissionEnabled", false`,
		`"network.dns.disabled", true`, `"network.proxy.type", 1`,
		`"network.proxy.http", "127.0.0.1"`, `"network.proxy.http_port", ` + port,
		`"network.proxy.ssl", "127.0.0.1"`, `"network.proxy.ssl_port", ` + port,
	}, prefs...) {
		fmt.Fprintf(&lines, "user_pref(%s);\n", pref)
	}
	profile := busyDir(t)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(lines.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{"--no-remote", "--profile", profile}
}
