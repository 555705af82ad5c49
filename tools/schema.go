package tools

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
)

// Schema is the part of JSON Schema that every host accepts: one type a property, and no
// combinators or references.
type Schema struct {
	Type        string     `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *Schema    `json:"items,omitempty"`
	Properties  Properties `json:"properties,omitzero"`
	Required    []string   `json:"required,omitempty"`

	// Min and Max bound a number, a text's characters or a list's length. They are checked
	// but not listed, since every byte of the tool list is paid for on every turn.
	Min *int `json:"-"`
	Max *int `json:"-"`
}

// Property is one named argument.
type Property struct {
	Name string
	Schema
}

// Properties keep the order of the struct's fields, the most useful first.
type Properties []Property

// MarshalJSON writes the properties as one object.
func (ps Properties) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(ps))
	for i, p := range ps {
		schema, err := json.Marshal(p.Schema)
		if err != nil {
			return nil, err
		}
		members[i] = append([]byte(strconv.Quote(p.Name)+":"), schema...)
	}
	return []byte("{" + string(bytes.Join(members, []byte(","))) + "}"), nil
}

// schemaOf describes an argument type. Struct fields carry the tags json, help, enum
// (comma-separated), min, max and required:"true". An embedded struct's fields are inlined,
// and a pointer tells an absent argument from a zero one.
func schemaOf(t reflect.Type) Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Bool:
		return Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64, reflect.Uint64:
		return Schema{Type: "integer"}
	case reflect.Float64:
		return Schema{Type: "number"}
	case reflect.String:
		return Schema{Type: "string"}
	case reflect.Slice:
		return Schema{Type: "array", Items: new(schemaOf(t.Elem()))}
	case reflect.Struct:
		return objectSchema(t)
	default:
		panic("tools: no schema for " + t.String())
	}
}

func objectSchema(t reflect.Type) Schema {
	// OpenAI wants "properties" even when there are none.
	object := Schema{Type: "object", Properties: Properties{}}
	for _, field := range reflect.VisibleFields(t) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		schema := schemaOf(field.Type)
		schema.Description = field.Tag.Get("help")
		schema.Min, schema.Max = bound(field.Tag.Get("min")), bound(field.Tag.Get("max"))
		if enum := field.Tag.Get("enum"); enum != "" {
			schema.Enum = strings.Split(enum, ",")
		}
		if field.Tag.Get("required") == "true" {
			object.Required = append(object.Required, name)
		}
		object.Properties = append(object.Properties, Property{Name: name, Schema: schema})
	}
	return object
}

func bound(tag string) *int {
	n, err := strconv.Atoi(tag)
	if err != nil {
		return nil
	}
	return &n
}
