package config

import (
	"bytes"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The YAML library writes a whole document anew, and loses blank lines, indents, anchors and some
// comments. So a change is made in the file's own lines, and the library only says where they are.

// maxSplices is more than there are keys. Changing an anchored value makes its aliases differ in turn.
const maxSplices = 200

// splice makes text say want, by taking each value that differs from model, a document that says want.
// It fails where a change has no lines of its own, as in a file that is one flow mapping.
func splice(text []byte, model *yaml.Node, want Settings) ([]byte, bool) {
	// The library also ends a line at these, so its line numbers would not be ours.
	if bytes.ContainsAny(text, "\u0085\u2028\u2029") {
		return nil, false
	}
	for range maxSplices {
		now, err := Parse(text)
		if err != nil {
			return nil, false
		}
		path := firstDifference(reflect.ValueOf(now), reflect.ValueOf(want))
		if path == nil {
			return text, true
		}
		document, _ := parseDocument(text) // parsed above
		file := lines(strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"))
		if !isBlock(document.Content[0], yaml.MappingNode) {
			return nil, false
		}
		if file, err = file.set(document.Content[0], file.documentEnd(document.Content[0]), path, model); err != nil {
			return nil, false
		}
		text = []byte(strings.Join(file, "\n") + "\n")
	}
	return nil, false
}

// firstDifference gives the keys that lead to a value that differs, or nil.
func firstDifference(a, b reflect.Value) []string {
	for i, key := range keysOf(a.Type()) {
		switch x, y := a.Field(i), b.Field(i); {
		case reflect.DeepEqual(x.Interface(), y.Interface()):
		case x.Kind() == reflect.Struct:
			return append([]string{key}, firstDifference(x, y)...)
		default:
			return []string{key}
		}
	}
	return nil
}

func isBlock(node *yaml.Node, kind yaml.Kind) bool {
	return node.Kind == kind && node.Style&yaml.FlowStyle == 0
}

// lines is a file. Its indexes count from 0, and a node's Line from 1.
type lines []string

func (l lines) documentEnd(root *yaml.Node) int {
	for i := root.Line; i < len(l); i++ {
		if strings.HasPrefix(l[i], "---") || strings.HasPrefix(l[i], "...") {
			return i
		}
	}
	return len(l)
}

// contentEnd gives the end of what starts at start, less the comments and blank lines before limit.
func (l lines) contentEnd(start, limit int) int {
	for limit > start+1 {
		if content, _ := cutComment(l[limit-1]); strings.TrimSpace(content) != "" {
			break
		}
		limit--
	}
	return limit
}

// set gives the value at path, in a block mapping that ends before limit, the one that it has in model.
func (l lines) set(mapping *yaml.Node, limit int, path []string, model *yaml.Node) (lines, error) {
	indent := indentOf(l[mapping.Content[0].Line-1])
	i, j := keyIndex(mapping, path[0]), keyIndex(model, path[0])
	if j < 0 {
		return nil, errors.New("the model lacks " + path[0])
	}
	fresh := model.Content[j+1]
	if i < 0 {
		added, err := render(indent, pair(path[0], fresh))
		return slices.Insert(l, l.contentEnd(mapping.Line-1, limit), added...), err
	}
	key, value := mapping.Content[i], mapping.Content[i+1]
	if i+2 < len(mapping.Content) {
		limit = mapping.Content[i+2].Line - 1
	}
	start := key.Line - 1
	end := l.contentEnd(start, limit)
	switch {
	case len(path) > 1 && isBlock(value, yaml.MappingNode):
		return l.set(value, end, path[1:], fresh)
	case isBlock(value, yaml.SequenceNode) && len(fresh.Content) > 0:
		return l.setItems(value.Content, fresh.Content, end)
	}
	anchored := *fresh
	anchored.Anchor = value.Anchor
	entry, err := render(indent, pair(key.Value, &anchored))
	if err != nil {
		return nil, err
	}
	_, beside := cutComment(l[start])
	entry[0] += beside
	return slices.Concat(l[:start], entry, l[start+1:end].comments(), l[end:]), nil
}

// setItems edits a block list that ends at end. An item that stays keeps its lines, and every comment its place.
func (l lines) setItems(old, fresh []*yaml.Node, end int) (lines, error) {
	starts := make([]int, len(old), len(old)+1)
	for i, item := range old {
		starts[i] = item.Line - 1
	}
	starts = append(starts, end)
	// next is the first old item, and done the first line, that has been neither kept nor dropped.
	next, done := 0, starts[0]
	out := slices.Clone(l[:done])
	for _, item := range fresh {
		if skipped := slices.IndexFunc(old[next:], func(o *yaml.Node) bool { return sameValue(o, item) }); skipped >= 0 {
			next += skipped + 1
			from, to := starts[next-1], l.contentEnd(starts[next-1], starts[next])
			out, done = slices.Concat(out, l[done:from].comments(), l[from:to]), to
			continue
		}
		added, err := render(indentOf(l[starts[0]]), &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}})
		if err != nil {
			return nil, err
		}
		out = append(out, added...)
	}
	return slices.Concat(out, l[done:end].comments(), l[end:]), nil
}

// comments gives the lines with all but their comments taken out. Blank lines stay.
func (l lines) comments() (kept lines) {
	for _, line := range l {
		if content, comment := cutComment(line); strings.TrimSpace(content) == "" {
			kept = append(kept, line)
		} else if comment != "" {
			kept = append(kept, indentOf(line)+strings.TrimSpace(comment))
		}
	}
	return kept
}

// quotedOrComment finds quoted values, so that a # in one is not taken for a comment.
var quotedOrComment = regexp.MustCompile(`(?:^\s*|[-:]\s+|[\[{,]\s*)(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|(?:^|\s+)(#.*)`)

// cutComment parts a line before the spaces that lead to its comment.
func cutComment(line string) (content, comment string) {
	for _, match := range quotedOrComment.FindAllStringSubmatchIndex(line, -1) {
		if match[2] >= 0 {
			return line[:match[0]], line[match[0]:]
		}
	}
	return line, ""
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

// keyIndex gives the place of a key in a mapping's Content, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if strings.TrimSpace(mapping.Content[i].Value) == key {
			return i
		}
	}
	return -1
}

// sameValue compares what two nodes say, whatever their style and the order of their keys.
func sameValue(a, b *yaml.Node) bool {
	switch {
	case a.Alias != nil:
		return sameValue(a.Alias, b)
	case a.Kind != b.Kind || len(a.Content) != len(b.Content) || a.Value != b.Value:
		return false
	case a.Kind != yaml.MappingNode:
		return slices.EqualFunc(a.Content, b.Content, sameValue)
	}
	for entry := range slices.Chunk(a.Content, 2) {
		if i := keyIndex(b, entry[0].Value); i < 0 || !sameValue(entry[1], b.Content[i+1]) {
			return false
		}
	}
	return true
}

func pair(key string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, value}}
}

func render(indent string, node *yaml.Node) (lines, error) {
	text, err := encode(node)
	rendered := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i := range rendered {
		rendered[i] = indent + rendered[i]
	}
	return rendered, err
}

func encode(node *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return out.Bytes(), err
}
