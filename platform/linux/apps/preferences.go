//go:build linux

package apps

import (
	"os"
	"path/filepath"
)

// A browser on a virtual desktop does not offer to save passwords. The offer covers the page, has a Password
// field of its own that stays over later pages, and would leave a stored secret in a profile that is not encrypted.
const (
	chromiumPreferences = `{"credentials_enable_service": false}`
	// With the flag that restores its last session alone, Chromium drops the cookies that have no
	// expiry date when its last window is closed.
	lastingChromiumPreferences = `{"credentials_enable_service": false, "session": {"restore_on_startup": 1}}`

	// With its usage reports on, a new Firefox profile opens a second tab, at Mozilla's privacy notice.
	firefoxPreferences = `user_pref("signon.rememberSignons", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
`
	// Firefox keeps those cookies only along with its tabs. It saves both each second, in case it is
	// killed, and asks nothing after a crash.
	lastingFirefoxPreferences = firefoxPreferences + `user_pref("browser.startup.page", 3);
user_pref("browser.sessionstore.interval", 1000);
user_pref("browser.sessionstore.interval.idle", 1000);
user_pref("browser.sessionstore.max_resumed_crashes", -1);
user_pref("toolkit.startup.max_resumed_crashes", -1);
`
)

// makeProfile makes a profile's folder, and gives a browser its first preferences. Later ones are the owner's to change.
func (f family) makeProfile(profile string, lasts bool) error {
	var file, preferences string
	switch {
	case f == chromium && lasts:
		file, preferences = "Default/Preferences", lastingChromiumPreferences
	case f == chromium:
		file, preferences = "Default/Preferences", chromiumPreferences
	case f == firefox && lasts:
		file, preferences = "user.js", lastingFirefoxPreferences
	case f == firefox:
		file, preferences = "user.js", firefoxPreferences
	default:
		return os.MkdirAll(profile, 0o700)
	}
	file = filepath.Join(profile, file)
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(preferences), 0o600)
}
