package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
)

// decode checks arguments against the schema, since dsh passes on whatever the model wrote.
func decode[Args any](schema Schema, arguments json.RawMessage) (Args, error) {
	var args Args
	if isAbsent(arguments) {
		arguments = json.RawMessage("{}")
	}
	clean, err := schema.check("", arguments)
	if err == nil {
		err = json.Unmarshal(clean, &args)
	}
	if err != nil {
		return args, refusal.New(refusal.InvalidArgument, "%v", err)
	}
	// Some arguments have a rule that no schema can state.
	if ruled, ok := any(args).(interface{ check() error }); ok {
		return args, ruled.check()
	}
	return args, nil
}

// isAbsent counts null as absent: models in strict mode write it for every unused argument.
func isAbsent(value json.RawMessage) bool {
	return len(value) == 0 || bytes.Equal(value, []byte("null"))
}

// check gives the value in the form that the argument struct reads, or says what is wrong.
func (s Schema) check(path string, value json.RawMessage) (json.RawMessage, error) {
	switch s.Type {
	case "object":
		return s.checkObject(path, value)
	case "array":
		return s.checkArray(path, value)
	case "string":
		return s.checkString(path, value)
	case "boolean":
		if json.Unmarshal(value, new(bool)) != nil {
			return nil, wrongType(path, "true or false", value)
		}
		return value, nil
	default:
		return s.checkNumber(path, value)
	}
}

func (s Schema) checkObject(path string, value json.RawMessage) (json.RawMessage, error) {
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil {
		return nil, wrongType(path, "an object", value)
	}
	maps.DeleteFunc(members, func(_ string, member json.RawMessage) bool { return isAbsent(member) })
	if path != "" {
		path += "."
	}
	names := make([]string, len(s.Properties))
	for i, p := range s.Properties {
		names[i] = p.Name
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, unknownArgument(path, name, names)
		}
		clean, err := s.Properties[i].check(path+name, members[name])
		if err != nil {
			return nil, err
		}
		members[name] = clean
	}
	for _, name := range s.Required {
		if members[name] == nil {
			return nil, fmt.Errorf("%s%s is required", path, name)
		}
	}
	return json.Marshal(members)
}

func unknownArgument(path, name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("unknown argument %.60q; this takes none", path+name)
	}
	return fmt.Errorf("unknown argument %.60q; the nearest is %q, of: %s",
		path+name, spelling.Nearest(name, names), strings.Join(names, ", "))
}

func (s Schema) checkArray(path string, value json.RawMessage) (json.RawMessage, error) {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return nil, wrongType(path, "an array", value)
	}
	err := s.checkRange("the length of "+path, float64(len(items)))
	for i := 0; err == nil && i < len(items); i++ {
		items[i], err = s.Items.check(fmt.Sprintf("%s[%d]", path, i), items[i])
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(items)
}

func (s Schema) checkString(path string, value json.RawMessage) (json.RawMessage, error) {
	var text string
	if json.Unmarshal(value, &text) != nil {
		// A window id, a digit to type or a check box's value has only one meaning, quoted or not.
		if json.Unmarshal(value, new(float64)) != nil && (json.Unmarshal(value, new(bool)) != nil || !strings.HasSuffix(path, "value")) {
			return nil, wrongType(path, "a string", value)
		}
		text = string(value)
	}
	if s.Enum != nil && !slices.Contains(s.Enum, text) {
		return nil, wrongType(path, "one of "+strings.Join(s.Enum, ", "), value)
	}
	if err := s.checkRange("the length of "+path, float64(utf8.RuneCountInString(text))); err != nil {
		return nil, err
	}
	return json.Marshal(text)
}

func (s Schema) checkNumber(path string, value json.RawMessage) (json.RawMessage, error) {
	var n float64
	if isAbsent(value) || json.Unmarshal(value, &n) != nil {
		return nil, wrongType(path, "a number", value)
	}
	// Past 2^53 a float no longer holds every whole number.
	if s.Type == "integer" && (n != math.Trunc(n) || math.Abs(n) > 1<<53) {
		return nil, wrongType(path, "a whole number", value)
	}
	return strconv.AppendFloat(nil, n, 'f', -1, 64), s.checkRange(path, n)
}

func (s Schema) checkRange(what string, n float64) error {
	if s.Min != nil && n < float64(*s.Min) {
		return fmt.Errorf("%s must be at least %d, not %v", what, *s.Min, n)
	}
	if s.Max != nil && n > float64(*s.Max) {
		return fmt.Errorf("%s must be at most %d, not %v", what, *s.Max, n)
	}
	return nil
}

func wrongType(path, want string, value json.RawMessage) error {
	if path == "" {
		path = "the arguments"
	}
	return fmt.Errorf("%s must be %s, not %.60s", path, want, value)
}
