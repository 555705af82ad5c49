package config

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskhand/internal/spelling"
)

const (
	// maxFileSize holds some five thousand list entries; a long real file has a hundred.
	maxFileSize = 256 << 10
	// maxValues stops a small file from growing without bound through YAML aliases.
	maxValues = 200_000
)

// errEmpty marks a file with no settings in it, which is not the same as "{}".
var errEmpty = errors.New("it holds no settings")

// Parse reads the text of a settings file over the defaults. An error names the line.
func Parse(data []byte) (Settings, error) {
	document, err := parseDocument(data)
	if err != nil {
		return Settings{}, err
	}
	settings := Defaults()
	if err := new(decoder).decode(document.Content[0], reflect.ValueOf(&settings).Elem(), "", ""); err != nil {
		return Settings{}, err
	}
	return settings, nil
}

// parseDocument gives the one YAML document in data that is not empty.
func parseDocument(data []byte) (*yaml.Node, error) {
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB; use globs to shorten long lists", maxFileSize>>10)
	}
	var found *yaml.Node
	for stream := yaml.NewDecoder(bytes.NewReader(data)); ; {
		document := new(yaml.Node)
		switch err := stream.Decode(document); {
		case errors.Is(err, io.EOF) && found == nil:
			return nil, errEmpty
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, SyntaxError(err)
		case isNull(document.Content[0]):
		case found != nil:
			return nil, fmt.Errorf("line %d: a second YAML document starts here; remove the ---", document.Line)
		default:
			found = document
		}
	}
}

// SyntaxError adds the usual cure to the YAML library's terse messages.
func SyntaxError(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.Contains(message, "UTF-"), strings.Contains(message, "control characters"):
		return fmt.Errorf("%s; save the file as UTF-8", message)
	case !strings.HasPrefix(message, "line ") && !strings.Contains(message, "anchor"):
		// The library leaves the number out for the first line.
		message = "line 1: " + message
	}
	switch {
	case strings.Contains(message, "mapping values are not allowed"):
		message += "; check the indent, and that the colons on this line and the one before have a plain space after them"
	case strings.Contains(message, "anchor"), strings.Contains(message, "alphabetic or numeric"):
		message += `; put quotes round a value that starts with *, as in "*_delete"`
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		message += "; indent with spaces, not tabs, and put quotes round a value that starts with a symbol"
	}
	return errors.New(message)
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// decoder fills Settings itself, because the library's errors name Go types rather than keys.
type decoder struct{ values int }

// decode sets value from node. A key with nothing after it keeps its default.
func (d *decoder) decode(node *yaml.Node, value reflect.Value, key string, tag reflect.StructTag) error {
	if d.values++; d.values > maxValues {
		return lineError(node, key, "expands to too many values; use fewer aliases")
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if isNull(node) {
		return nil
	}
	var err error
	switch value.Addr().Interface().(type) {
	case yaml.Unmarshaler, encoding.TextUnmarshaler:
		if err := node.Decode(value.Addr().Interface()); err != nil {
			return sectionError(node, key, err)
		}
	default:
		err = d.decodeKind(node, value, key, tag)
	}
	if section, ok := value.Addr().Interface().(interface{ validate() error }); ok && err == nil {
		if err := section.validate(); err != nil {
			return sectionError(node, key, err)
		}
	}
	return err
}

func (d *decoder) decodeKind(node *yaml.Node, value reflect.Value, key string, tag reflect.StructTag) error {
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return d.decode(node, value.Elem(), key, tag)
	case reflect.Struct, reflect.Map:
		return d.decodeMapping(node, value, key, tag)
	case reflect.Slice:
		return d.decodeList(node, value, key, tag)
	}
	if node.Kind != yaml.ScalarNode {
		return lineError(node, key, "takes a single value here, not a list or keys")
	}
	if problem := setScalar(value, node.Value, tag); problem != "" {
		return lineError(node, key, "is %.80q; it must be %s", node.Value, problem)
	}
	return nil
}

func (d *decoder) decodeMapping(node *yaml.Node, value reflect.Value, key string, tag reflect.StructTag) error {
	if node.Kind != yaml.MappingNode {
		return lineError(node, key, `must hold keys, each as "key: value" with a space after the colon`)
	}
	if value.Kind() == reflect.Map {
		value.SetZero()
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := strings.TrimSpace(pair[0].Value)
		inner := strings.TrimPrefix(key+"."+name, ".")
		if pair[0].Kind != yaml.ScalarNode || name == "" {
			return lineError(pair[0], key, "has a key that is not a plain name")
		}
		if line, seen := lines[name]; seen {
			return lineError(pair[0], inner, "is already set on line %d; merge the two", line)
		}
		lines[name] = pair[0].Line

		if value.Kind() == reflect.Map {
			entry := reflect.New(value.Type().Elem()).Elem()
			if err := d.decode(pair[1], entry, inner, tag); err != nil {
				return err
			}
			if value.IsNil() {
				value.Set(reflect.MakeMap(value.Type()))
			}
			value.SetMapIndex(reflect.ValueOf(name).Convert(value.Type().Key()), entry)
			continue
		}
		names := keysOf(value.Type())
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("line %d: unknown key %.80q; %s", pair[0].Line, inner, suggestKey(name, names))
		}
		if err := d.decode(pair[1], value.Field(i), inner, value.Type().Field(i).Tag); err != nil {
			return err
		}
	}
	return nil
}

// keysOf gives the key of each field of a struct, in order.
func keysOf(section reflect.Type) []string {
	keys := make([]string, section.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(section.Field(i).Tag.Get("yaml"), ",")
	}
	return keys
}

// suggestKey tells a slip of indentation from a slip of spelling.
func suggestKey(name string, siblings []string) string {
	settings := reflect.TypeFor[Settings]()
	for i, section := range keysOf(settings) {
		if section == name {
			return "it belongs at the top, with no indent"
		}
		if slices.Contains(keysOf(settings.Field(i).Type), name) {
			return fmt.Sprintf("it belongs under %q, indented", section+":")
		}
	}
	return fmt.Sprintf("did you mean %q?", spelling.Nearest(name, siblings))
}

func (d *decoder) decodeList(node *yaml.Node, value reflect.Value, key string, tag reflect.StructTag) error {
	items, verbatim := node.Content, tag.Get("verbatim") != ""
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	value.SetZero()
	for _, item := range items {
		if !verbatim && item.Kind == yaml.ScalarNode && (isNull(item) || strings.TrimSpace(item.Value) == "") {
			continue
		}
		if (!verbatim || item == node) && looksLikeList(item) {
			return lineError(item, key, `is the single value %.80q; write a list as [a, b] or as one "- a" a line, or put quotes round a value that is meant`, item.Value)
		}
		entry := reflect.New(value.Type().Elem()).Elem()
		if err := d.decode(item, entry, key, tag); err != nil {
			return err
		}
		value.Set(reflect.Append(value, entry))
	}
	return nil
}

// looksLikeList catches "a, b" and "-a", each of which is valid YAML for one name that would
// match nothing, and so guard nothing, without a word of warning.
func looksLikeList(node *yaml.Node) bool {
	return node.Style == 0 && (strings.ContainsAny(node.Value, ",，、;；") || strings.HasPrefix(node.Value, "-") || strings.Contains(node.Value, " - "))
}

// setScalar stores text in value, or else says what the text must be.
func setScalar(value reflect.Value, text string, tag reflect.StructTag) (problem string) {
	if tag.Get("verbatim") == "" {
		text = strings.TrimSpace(text)
	}
	switch {
	case value.Kind() == reflect.Bool:
		word := strings.ToLower(text)
		on := slices.Contains([]string{"true", "yes", "on"}, word)
		if !on && !slices.Contains([]string{"false", "no", "off"}, word) {
			return "true or false"
		}
		value.SetBool(on)
	case value.CanInt():
		n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
		if err != nil || !inRange(float64(n), tag) {
			return "a whole number" + describeRange(tag)
		}
		value.SetInt(n)
	case value.CanFloat():
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !inRange(n, tag) {
			return "a number" + describeRange(tag)
		}
		value.SetFloat(n)
	case tag.Get("enum") != "":
		words := strings.Split(tag.Get("enum"), ",")
		i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
		if i < 0 {
			return "one of " + strings.Join(words, ", ")
		}
		value.SetString(words[i])
	case tag.Get("glob") != "" && !isToolGlob(text):
		return "one tool's name, or a glob with *, ? and [a-z]"
	default:
		value.SetString(text)
	}
	return ""
}

// isToolGlob keeps to the characters of tool names, and so catches lists run together.
func isToolGlob(text string) bool {
	_, err := path.Match(text, "")
	return err == nil && !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`\,;|(){}"'!`, r)
	})
}

func inRange(n float64, tag reflect.StructTag) bool {
	low, noLow := strconv.ParseFloat(tag.Get("min"), 64)
	high, noHigh := strconv.ParseFloat(tag.Get("max"), 64)
	return (noLow != nil || n >= low) && (noHigh != nil || n <= high)
}

func describeRange(tag reflect.StructTag) (text string) {
	if low := tag.Get("min"); low != "" {
		text += " from " + low
	}
	if high := tag.Get("max"); high != "" {
		text += " up to " + high
	}
	return text
}
