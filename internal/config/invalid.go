package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ValueError says which setting cannot be used, so that an editor can point at it.
type ValueError struct {
	// Key is dotted, as in attention.quietHours.start. A section's validate gives it from that section down.
	Key string
	// Value is the text at fault, which in a list is one entry. It is empty for a value that may hold a key.
	Value   string
	line    int
	message string
}

func (e *ValueError) Error() string {
	if e.line == 0 {
		return e.message
	}
	return fmt.Sprintf("line %d: %s", e.line, e.message)
}

func badValue(key, value, format string, args ...any) error {
	return &ValueError{Key: key, Value: value, message: fmt.Sprintf(format, args...)}
}

func lineError(node *yaml.Node, key, format string, args ...any) error {
	return &ValueError{Key: key, Value: node.Value, line: node.Line, message: cmp.Or(key, "the file") + " " + fmt.Sprintf(format, args...)}
}

// sectionError puts what a section's own check found on the line of the value at fault.
func sectionError(section *yaml.Node, key string, err error) error {
	found := &ValueError{Key: key, line: section.Line, message: key + ": " + err.Error()}
	if inner, ok := errors.AsType[*ValueError](err); ok {
		found.Key, found.Value = strings.TrimSuffix(key+"."+inner.Key, "."), inner.Value
		found.line = locate(section, inner.Key, inner.Value).Line
	}
	return found
}

// locate follows a dotted key as far as the file has it, and then finds the value if it is in a list.
func locate(node *yaml.Node, key, value string) *yaml.Node {
	node = cmp.Or(node.Alias, node)
	if node.Kind == yaml.SequenceNode {
		if i := slices.IndexFunc(node.Content, func(item *yaml.Node) bool { return strings.TrimSpace(item.Value) == value }); i >= 0 {
			return node.Content[i]
		}
		return node
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if rest, found := strings.CutPrefix(key+".", strings.TrimSpace(pair[0].Value)+"."); found {
			return locate(pair[1], strings.TrimSuffix(rest, "."), value)
		}
	}
	return node
}

// Check finds what a settings file that said this would be refused for.
func (a Attention) Check() error {
	text, err := yaml.Marshal(map[string]Attention{"attention": a})
	if err == nil {
		_, err = Parse(text)
	}
	return withoutLine(err)
}

// withoutLine is for an error in text that is in no file.
func withoutLine(err error) error {
	if invalid, ok := errors.AsType[*ValueError](err); ok {
		invalid.line = 0
	}
	return err
}
