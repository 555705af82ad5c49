//go:build !windows

package vault

import (
	"os"
	"slices"
	"strings"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

var site = Scope{Site: "https://example.com"}

func TestAValueIsStoredPrivately(t *testing.T) {
	v := In(config.HomeAt(t.TempDir()))
	const value = " pässword with spaces "
	if err := v.Set(Entry{Name: "Mail", Scope: site}, value); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]os.FileMode{string(v): 0o700, v.path("mail"): 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	v.Remember()
	if text, _ := os.ReadFile(v.path("mail")); secret.Mask(string(text)) != string(text) || secret.Mask(value) == value || !secret.File(v.path("mail")) {
		t.Errorf("the file shows the value, is open to the agent, or is not masked: %s", text)
	}
	if got, err := v.Value(t.Context(), "MAIL", site); got != value || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := v.Value(t.Context(), "mail", Scope{Site: "https://example.org"}); err == nil {
		t.Error("it was given for another site")
	}
	if err := v.Remove("mail"); err != nil || !refusal.Is(v.Remove("mail"), refusal.NotFound) {
		t.Errorf("removing: %v", err)
	}
}

func TestBadInputStoresNothing(t *testing.T) {
	v := In(config.HomeAt(t.TempDir()))
	for name, value := range map[string]string{
		"../up": "fine value", "": "fine value", ".hidden": "fine value", "a/b": "fine value",
		"empty": "", "short": "a b", "lines": "first\nsecond", "binary": "abc\xff", "long": strings.Repeat("x", MaxLength+1),
	} {
		if err := v.Set(Entry{Name: name, Scope: site}, value); err == nil || len(value) > 3 && strings.Contains(err.Error(), value) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if names := v.Names(); names != nil {
		t.Errorf("stored %q", names)
	}
}

func TestADamagedFileSparesTheOthers(t *testing.T) {
	v := In(config.HomeAt(t.TempDir()))
	if err := v.Set(Entry{Name: "good", Scope: site}, "fine value"); err != nil || os.WriteFile(v.path("bad"), []byte("{"), 0o600) != nil {
		t.Fatal(err)
	}
	if entries, err := v.List(); len(entries) != 1 || err == nil || !strings.Contains(err.Error(), `"bad"`) || v.Remove("bad") != nil {
		t.Errorf("%v, %v", entries, err)
	}
}

func TestACommandGivesTheValue(t *testing.T) {
	v := In(config.HomeAt(t.TempDir()))
	value := func(command string) (string, error) {
		if err := v.Set(Entry{Name: "pass", Scope: site, Command: command}, ""); err != nil {
			t.Fatal(err)
		}
		return v.Value(t.Context(), "pass", site)
	}
	if got, err := value(`printf 'from a %s\r\nuser: ann\n' manager`); got != "from a manager" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if !slices.Equal(v.seen("pass"), secret.Fingerprints("from a manager")) {
		t.Error("the next process would not mask it")
	}
	for _, command := range []string{"echo leaked; echo leaked >&2; exit 3", "true", "no-such-program-here"} {
		if got, err := value(command); got != "" || err == nil || strings.Contains(err.Error(), "leaked") {
			t.Errorf("%s: got %q, %v", command, got, err)
		}
	}
}
