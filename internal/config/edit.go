package config

import (
	"bytes"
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
// of the file and its comments. The revision comes from Revised; the new one is returned.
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
		return "", fmt.Errorf("%w; first mend %w", ErrInvalid, state.problem)
	}
	text := state.text
	if text == nil {
		text, _ = readFile(s.home.SettingsFile) // nothing, or only comments
	}
	text, err := rewrite(text, change)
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

// rewrite gives the text of a valid or empty settings file after change, as UTF-8.
func rewrite(text []byte, change func(*Settings)) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, err
	}
	// The library misplaces comments that end in CRLF.
	crlf := bytes.Contains(text, []byte("\r\n"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))

	var out bytes.Buffer
	document, err := parseDocument(text)
	if errors.Is(err, errEmpty) {
		// With no node to hang them on, the library would drop the comments.
		for line := range bytes.Lines(text) {
			if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("#")) {
				fmt.Fprintf(&out, "%s\n", line)
			}
		}
		text = []byte("{}")
		document, err = parseDocument(text)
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
	inlineAliases(document)
	if err := patch(document.Content[0], reflect.ValueOf(before), reflect.ValueOf(after)); err != nil {
		return nil, err
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
		return nil, err
	}
	text = out.Bytes()
	if crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	_, err = Parse(text)
	return text, err
}

// inlineAliases gives each alias its own copy, so that changing one key cannot change another.
func inlineAliases(node *yaml.Node) {
	if node.Kind == yaml.AliasNode {
		replace(node, *node.Alias)
	}
	node.Anchor = ""
	node.Content = slices.Clone(node.Content)
	for i, child := range node.Content {
		node.Content[i] = new(*child)
		inlineAliases(node.Content[i])
	}
}

// patch makes node say after, touching only what differs from before.
func patch(node *yaml.Node, before, after reflect.Value) error {
	if after.Kind() != reflect.Struct {
		var fresh yaml.Node
		if err := fresh.Encode(after.Interface()); err != nil {
			return err
		}
		quoteListLike(&fresh)
		replace(node, fresh)
		return nil
	}
	if len(node.Content) == 0 {
		replace(node, yaml.Node{Kind: yaml.MappingNode})
	}
	for i, key := range keysOf(after.Type()) {
		if reflect.DeepEqual(before.Field(i).Interface(), after.Field(i).Interface()) {
			continue
		}
		name, value := entry(node, key)
		if err := patch(value, before.Field(i), after.Field(i)); err != nil {
			return err
		}
		// The comment beside a key hangs on the key if the value starts on the next line, else on the value.
		comment := name.LineComment + value.LineComment
		if len(value.Content) > 0 && value.Style != yaml.FlowStyle {
			name.LineComment, value.LineComment = comment, ""
		} else {
			name.LineComment, value.LineComment = "", comment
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

// entry finds a key in a mapping, adding it if need be.
func entry(mapping *yaml.Node, key string) (name, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.TrimSpace(pair[0].Value) == key {
			return pair[0], pair[1]
		}
	}
	name, value = &yaml.Node{Kind: yaml.ScalarNode, Value: key}, new(yaml.Node)
	mapping.Content = append(mapping.Content, name, value)
	return name, value
}

// replace puts fresh in node's place. Comments stay, also those of list entries that remain.
func replace(node *yaml.Node, fresh yaml.Node) {
	if node.Kind == yaml.SequenceNode && fresh.Kind == yaml.SequenceNode {
		fresh.Style = node.Style
		for i, item := range fresh.Content {
			same := func(old *yaml.Node) bool { return old.Kind == yaml.ScalarNode && old.Value == item.Value }
			if j := slices.IndexFunc(node.Content, same); j >= 0 {
				fresh.Content[i] = node.Content[j]
			}
		}
	}
	fresh.HeadComment, fresh.LineComment, fresh.FootComment = node.HeadComment, node.LineComment, node.FootComment
	*node = fresh
}
