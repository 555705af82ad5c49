package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// node is a place in a JSON document with comments. Edits through it leave every other byte alone.
type node struct {
	*hujson.Value
	indent string // of the line on which it starts
	step   string // the document's unit of indentation
}

// editJSON makes an editor from a change to the top object of a document.
func editJSON(change func(top node, remove bool) error) editor {
	return func(text string, remove bool) (string, error) {
		// A file that is empty, or only comments, holds no value yet.
		if _, err := hujson.Parse([]byte(text + "\n{}")); err == nil {
			if remove {
				return text, nil
			}
			text = endLine(text) + "{}\n"
		}
		// The parser wants a line end after a last comment.
		top, err := hujson.Parse([]byte(text + "\n"))
		if err != nil {
			return "", fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
		}
		object, ok := top.Value.(*hujson.Object)
		if !ok {
			return "", errors.New("it must hold one JSON object")
		}
		step := "  "
		if len(object.Members) > 0 {
			step = cmp.Or(lastIndent(object.Members[0].Name.BeforeExtra), step)
		}
		if err := change(node{Value: &top, step: step}, remove); err != nil {
			return "", err
		}
		return strings.TrimSuffix(top.String(), "\n"), nil
	}
}

// endLine makes sure that what follows text starts on a line of its own.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func lastIndent(extra hujson.Extra) string {
	i := bytes.LastIndexByte(extra, '\n')
	if i < 0 || len(bytes.TrimSpace(extra[i:])) > 0 {
		return ""
	}
	return string(extra[i+1:])
}

func (n node) child(v *hujson.Value) node { return node{v, n.indent + n.step, n.step} }

// item is a member or an element: where the space before it is, and where its value is.
type item struct{ head, value *hujson.Value }

// name is that of a member, and empty for an element.
func (i item) name() string {
	if literal, ok := i.head.Value.(hujson.Literal); ok && i.head != i.value {
		return literal.String()
	}
	return ""
}

// items gives what an object or array holds, and the space before its closing bracket.
func (n node) items() (items []item, tail *hujson.Extra) {
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			items = append(items, item{&v.Members[i].Name, &v.Members[i].Value})
		}
		return items, &v.AfterExtra
	case *hujson.Array:
		for i := range v.Elements {
			items = append(items, item{&v.Elements[i], &v.Elements[i]})
		}
		return items, &v.AfterExtra
	}
	return nil, nil
}

// find gives an object's member. Of two with one name the last counts, as it does for the hosts.
func (n node) find(name string) (member node, index int) {
	if object, ok := n.Value.Value.(*hujson.Object); ok {
		for i := range slices.Backward(object.Members) {
			if object.Members[i].Name.Value.(hujson.Literal).String() == name {
				return n.child(&object.Members[i].Value), i
			}
		}
	}
	return node{}, -1
}

// text gives an object's member if that is a string.
func (n node) text(name string) string {
	if member, i := n.find(name); i >= 0 && member.Value.Value.Kind() == '"' {
		return member.Value.Value.(hujson.Literal).String()
	}
	return ""
}

// open gives a member that is an object ("{}") or an array ("[]"), making it if need be.
func (n node) open(name, empty string) (node, error) {
	member, i := n.find(name)
	if i < 0 || member.Value.Value.Kind() == 'n' {
		set(n, name, json.RawMessage(empty))
		member, _ = n.find(name)
	}
	if member.Value.Value.Kind() != hujson.Kind(empty[0]) {
		return node{}, fmt.Errorf("%q must have the form %c…%c", name, empty[0], empty[1])
	}
	return member, nil
}

// render lays a value out for its place in n.
func render[T any](n node, value T) hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(n.indent+n.step, n.step)
	_ = encoder.Encode(value) // our own plain values, which always encode
	parsed, _ := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	return parsed
}

// set gives an object's member a value, unless it has that value already in some other layout.
func set[T any](n node, name string, value T) {
	fresh := render(n, value)
	if member, i := n.find(name); i >= 0 {
		if minimal(*member.Value) != minimal(fresh) {
			member.Value.Value = fresh.Value
		}
		return
	}
	key := hujson.Value{Value: hujson.String(name)}
	n.makeRoom(item{&key, &fresh})
	fresh.BeforeExtra = hujson.Extra(" ")
	object := n.Value.Value.(*hujson.Object)
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: fresh})
}

// push adds a value to an array.
func push[T any](n node, value T) {
	fresh := render(n, value)
	n.makeRoom(item{&fresh, &fresh})
	array := n.Value.Value.(*hujson.Array)
	array.Elements = append(array.Elements, fresh)
}

func minimal(v hujson.Value) string {
	v = v.Clone()
	v.Minimize()
	return v.String()
}

// makeRoom readies a new last item. A comment after the old last one stays on its line.
func (n node) makeRoom(last item) {
	items, tail := n.items()
	comments := strings.TrimRight(string(*tail), " \t\r\n")
	last.head.BeforeExtra = hujson.Extra(comments + "\n" + n.indent + n.step)
	// Otherwise the closing bracket keeps its place, so that taking the item out restores the text.
	if len(items) == 0 || comments != "" {
		*tail = hujson.Extra("\n" + n.indent)
	}
	// Space after the last value is how hujson records a trailing comma.
	if len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
		last.value.AfterExtra = hujson.Extra{}
	}
}

// cut takes out an item, and keeps the comments before it.
func (n node) cut(i int) {
	items, tail := n.items()
	next := tail
	switch {
	case i+1 < len(items):
		next = &items[i+1].head.BeforeExtra
	case i > 0 && items[i].value.AfterExtra == nil:
		before := items[i-1].value
		items[i].head.BeforeExtra = slices.Concat(before.AfterExtra, items[i].head.BeforeExtra)
		before.AfterExtra = nil
	case i > 0 && items[i-1].value.AfterExtra == nil:
		items[i-1].value.AfterExtra = hujson.Extra{}
	}
	if comments := bytes.TrimRight(items[i].head.BeforeExtra, " \t\r\n"); len(comments) > 0 {
		if !bytes.HasPrefix(*next, []byte("\n")) {
			*next = slices.Concat([]byte("\n"), *next)
		}
		*next = slices.Concat(comments, *next)
	}
	if len(items) == 1 && len(bytes.TrimSpace(*tail)) == 0 {
		*tail = nil
	}
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
}

// cutIfEmpty takes out a member that holds nothing, not even a comment.
func (n node) cutIfEmpty(name string) {
	if member, i := n.find(name); i >= 0 {
		if items, tail := member.items(); tail != nil && len(items) == 0 && len(*tail) == 0 {
			n.cut(i)
		}
	}
}
