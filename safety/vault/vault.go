// Package vault keeps the owner's stored secrets, a private file each in the state folder.
package vault

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

const (
	// extension is among the names that the guards know for a credential file's.
	extension = ".deskhand-secret"
	// maxName is long enough for a host's name with an account's.
	maxName = 64
	// MaxLength is more characters than sites allow a password, and as many as are read past the end of a cut text.
	MaxLength = 256
)

// Vault is the folder of secrets.
type Vault string

// In gives a home's vault. It need not exist.
func In(home config.Home) Vault { return Vault(filepath.Join(home.StateDir, "secrets")) }

// Scope is the one place where a secret may be typed: a site's origin, or an app.
type Scope struct {
	Site string `json:"site,omitempty"`
	App  string `json:"app,omitempty"`
}

func (s Scope) String() string {
	if s.Site != "" {
		return s.Site
	}
	return fmt.Sprintf("the app %q", s.App)
}

// Entry is all of a secret but its value.
type Entry struct {
	Name string `json:"name"`
	Scope
	// Command, if set, prints the value each time that it is needed.
	Command string `json:"-"`
}

// file holds a value as two halves that give it when XORed. That is no encryption: it keeps the value
// out of what a search through the owner's whole home would print.
type file struct {
	Entry
	// Run is the Command, which a listing leaves out since it might spell the value.
	Run    string `json:"command,omitempty"`
	Pad    []byte `json:"pad,omitempty"`
	Padded []byte `json:"padded,omitempty"`
}

func (f file) value() string {
	value := make([]byte, len(f.Padded))
	return string(value[:subtle.XORBytes(value, f.Padded, f.Pad)])
}

func (v Vault) path(name string) string { return filepath.Join(string(v), name+extension) }

// CheckName refuses what is not a name. Capitals are left out, since some systems' files do not tell them apart.
func CheckName(name string) error {
	if name == "" || len(name) > maxName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._@-") != "" || strings.ContainsAny(name[:1], ".-") {
		return fmt.Errorf("%.80q is not a name for a secret; use up to %d small letters, digits and . _ @ -, starting with a letter or digit", name, maxName)
	}
	return nil
}

// checkValue never quotes the value.
func checkValue(value string) error {
	switch {
	case !utf8.ValidString(value):
		return errors.New("the value is not UTF-8 text")
	case strings.ContainsFunc(value, unicode.IsControl):
		return errors.New("the value has a line break, a tab or another control character, which cannot be typed into a field")
	case utf8.RuneCountInString(value) > MaxLength:
		return fmt.Errorf("the value is over %d characters long", MaxLength)
	case secret.Fingerprints(value) == nil:
		return fmt.Errorf("the value is empty or has fewer than %d characters, too few to be masked", secret.MinLength)
	}
	return nil
}

// Set stores a secret, in place of any of that name. value is not used if the entry has a command.
func (v Vault) Set(e Entry, value string) error {
	e.Name = strings.ToLower(e.Name)
	if err := CheckName(e.Name); err != nil {
		return err
	}
	f := file{Entry: e, Run: e.Command}
	if e.Command == "" {
		if err := checkValue(value); err != nil {
			return err
		}
		f.Pad, f.Padded = make([]byte, len(value)), make([]byte, len(value))
		_, _ = rand.Read(f.Pad) // never fails
		subtle.XORBytes(f.Padded, []byte(value), f.Pad)
	}
	if err := cmp.Or(os.MkdirAll(string(v), 0o700), os.Chmod(string(v), 0o700)); err != nil {
		return err
	}
	return writeJSON(v.path(e.Name), f)
}

func writeJSON[T any](path string, content T) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return config.WriteFile(path, text, 0o600)
}

// Remove deletes a secret, also one whose file is damaged.
func (v Vault) Remove(name string) error {
	if _, err := v.read(name); refusal.Is(err, refusal.NotFound) {
		return err
	}
	name = strings.ToLower(name)
	_ = os.Remove(v.seenPath(name)) // most have none
	return os.Remove(v.path(name))
}

func (v Vault) read(name string) (f file, err error) {
	name = strings.ToLower(name)
	var text []byte
	if err = fs.ErrNotExist; CheckName(name) == nil {
		text, err = os.ReadFile(v.path(name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return f, refusal.New(refusal.NotFound, "no secret is named %.80q. The stored ones are: %s", name, cmp.Or(strings.Join(v.Names(), ", "), "none"))
	}
	// The parser's error could quote the file.
	if err == nil && (json.Unmarshal(text, &f) != nil || (f.Site == "") == (f.App == "")) {
		err = errors.New("its file is damaged")
	}
	if err != nil {
		return f, fmt.Errorf("the secret %q cannot be read: %w. The owner must set it again", name, err)
	}
	f.Name, f.Command = name, f.Run
	return f, nil
}

// Find gives a secret's entry.
func (v Vault) Find(name string) (Entry, error) {
	f, err := v.read(name)
	return f.Entry, err
}

// Names gives the secrets' names, in order.
func (v Vault) Names() (names []string) {
	files, _ := os.ReadDir(string(v)) // there is no folder until the first is set
	for _, f := range files {
		if name, ok := strings.CutSuffix(f.Name(), extension); ok && CheckName(name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// List gives the entries that can be read, and says why any other cannot.
func (v Vault) List() (entries []Entry, err error) {
	for _, name := range v.Names() {
		if e, problem := v.Find(name); problem != nil {
			err = errors.Join(err, problem)
		} else {
			entries = append(entries, e)
		}
	}
	return entries, err
}

// Remember has this process mask every stored value, and those that commands have lately given to any process.
func (v Vault) Remember() {
	for _, name := range v.Names() {
		f, _ := v.read(name) // a damaged one is never typed either
		secret.Remember(append(v.seen(name), secret.Fingerprints(f.value())...)...)
	}
}
