package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	// ErrConflict means that the file is no longer the one that the editor was shown.
	ErrConflict = errors.New("the settings were changed elsewhere; look at them again, then repeat the change")
	// ErrInvalid marks an edit that was refused because of what it, or the file, says.
	ErrInvalid = errors.New("the settings were not saved")
)

// Edit applies change to the settings and saves the keys that it altered, keeping the rest
// of the file as it is. The revision comes from Revised; the new one is returned.
func (s *Source) Edit(revision string, change func(*Settings)) (string, error) {
	if err := os.MkdirAll(s.home.StateDir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(s.home.StateDir, "settings.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	state := s.reload()
	if state.revision != revision {
		return "", ErrConflict
	}
	if state.broken {
		return "", fmt.Errorf("%w; first mend %s", ErrInvalid, state.problem.Error())
	}
	text, err := s.textToEdit(state)
	if err == nil {
		text, err = rewrite(text, change)
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	// A text editor does not take the lock, so look once more, as late as can be.
	if now, _ := readFile(s.home.SettingsFile); revisionOf(now) != revision {
		return "", ErrConflict
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(s.home.SettingsFile); err == nil {
		mode = info.Mode().Perm()
	}
	if err := WriteFile(s.home.SettingsFile, text, mode); err != nil {
		return "", err
	}
	s.reload()
	return revisionOf(text), nil
}

// textToEdit gives the file's text. A file that is missing, or all comments, does not end the last
// good settings, and a save must not end them either. So they are put in, after all that the file has.
func (s *Source) textToEdit(state *loaded) ([]byte, error) {
	text, _ := readFile(s.home.SettingsFile) // a missing file has none
	switch _, err := parseDocument(text); {
	case !errors.Is(err, errEmpty), state.text == nil:
		return text, nil
	case len(bytes.TrimSpace(text)) == 0:
		return state.text, nil
	}
	return rewrite(text, func(settings *Settings) { *settings = state.settings })
}

// rewrite gives the text of a valid or empty settings file after change, as UTF-8.
func rewrite(text []byte, change func(*Settings)) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, err
	}
	crlf := bytes.Contains(text, []byte("\r\n"))
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))

	model, err := changedDocument(text, change)
	if err != nil {
		return nil, err
	}
	bare, err := encode(model)
	if err != nil {
		return nil, err
	}
	want, err := Parse(bare)
	if err != nil {
		return nil, withoutLine(err)
	}
	edited, ok := splice(text, model, want)
	if !ok {
		// The values are written anew, under all the comments.
		edited = bare
		if comments := strings.Trim(strings.Join(lines(strings.Split(string(text), "\n")).comments(), "\n"), "\n"); comments != "" {
			edited = append([]byte(comments+"\n"), bare...)
		}
	}
	if crlf {
		edited = bytes.ReplaceAll(edited, []byte("\n"), []byte("\r\n"))
	}
	_, err = Parse(edited) // it may have grown too large
	return edited, err
}

// changedDocument gives the values of a file after change, with no comments or aliases.
func changedDocument(text []byte, change func(*Settings)) (*yaml.Node, error) {
	document, err := parseDocument(text)
	if errors.Is(err, errEmpty) {
		return changedDocument([]byte("{}"), change)
	}
	if err != nil {
		return nil, err
	}
	before, err := Parse(text)
	if err != nil {
		return nil, err
	}
	after, _ := Parse(text) // a copy that shares no list with before
	change(&after)
	root := plainCopy(document.Content[0])
	return root, patch(root, reflect.ValueOf(before), reflect.ValueOf(after))
}

// plainCopy leaves out comments, and gives each alias its own copy, so that changing one key cannot change another.
func plainCopy(node *yaml.Node) *yaml.Node {
	node = cmp.Or(node.Alias, node)
	plain := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		plain.Content = append(plain.Content, plainCopy(child))
	}
	return plain
}

// patch makes node say after, touching only what differs from before.
func patch(node *yaml.Node, before, after reflect.Value) error {
	if after.Kind() != reflect.Struct {
		var fresh yaml.Node
		if err := fresh.Encode(after.Interface()); err != nil {
			return err
		}
		quoteListLike(&fresh)
		if node.Kind == yaml.SequenceNode && fresh.Kind == yaml.SequenceNode {
			keepStyles(&fresh, node)
		}
		*node = fresh
		return nil
	}
	if len(node.Content) == 0 {
		*node = yaml.Node{Kind: yaml.MappingNode}
	}
	for i, key := range keysOf(after.Type()) {
		if reflect.DeepEqual(before.Field(i).Interface(), after.Field(i).Interface()) {
			continue
		}
		if keyIndex(node, key) < 0 {
			node.Content = append(node.Content, pair(key, new(yaml.Node)).Content...)
		}
		if err := patch(node.Content[keyIndex(node, key)+1], before.Field(i), after.Field(i)); err != nil {
			return err
		}
	}
	return nil
}

// quoteListLike says, of each name that Parse would take for a slip, that it is meant.
func quoteListLike(node *yaml.Node) {
	if node.Tag == "!!str" && looksLikeList(node) {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteListLike(child)
	}
}

// keepStyles writes a list, and the items that remain in it, as the owner wrote them.
func keepStyles(fresh, old *yaml.Node) {
	fresh.Style = old.Style
	for i, item := range fresh.Content {
		if j := slices.IndexFunc(old.Content, func(o *yaml.Node) bool { return sameValue(o, item) }); j >= 0 {
			fresh.Content[i] = old.Content[j]
		}
	}
}
