package routine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"deskhand/internal/config"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
	"deskhand/platform"
	"deskhand/tools"
	"deskhand/trace"
)

const (
	// usualPatience is what a slow page takes to load, and mostPatience fits in one call.
	usualPatience = 10 * time.Second
	mostPatience  = 45 * time.Second
)

// reader checks a routine's file as it reads it.
type reader struct {
	tools []tools.Tool
	// values are the parameters'.
	values map[string]string
}

func errAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}

// Parse reads a routine, with set in place of its parameters' defaults. It checks each step as
// its tool would, and an error names the line.
func Parse(data []byte, set map[string]string, all []tools.Tool) (Routine, error) {
	root, err := document(data)
	if err != nil {
		return Routine{}, err
	}
	r := reader{values: map[string]string{}, tools: list.Filter(all, func(t tools.Tool) bool {
		return trace.Acts(t.Name) && t.Check != nil && t.Name != trace.PythonTool
	})}
	file, err := mapping(root, "a routine", "parameters", "steps")
	if err == nil {
		err = r.parameters(file["parameters"], set)
	}
	if err != nil {
		return Routine{}, err
	}
	steps := cmp.Or(file["steps"], root)
	if steps.Kind != yaml.SequenceNode || len(steps.Content) == 0 {
		return Routine{}, errAt(steps, "a routine needs steps, a list such as:\nsteps:\n  - do: app_launch\n    name: Calculator")
	}
	var routine Routine
	placed := false
	for _, node := range steps.Content {
		s, err := r.step(resolved(node))
		if err != nil {
			return Routine{}, err
		}
		if placed = placed || s.Tool == launchTool || needsWindow(s.Tool) && s.namesWindow(); !placed && needsWindow(s.Tool) {
			return Routine{}, errAt(node, "no step so far says which window this is for. Add one, as in window: {app: mousepad}")
		}
		routine.Steps = append(routine.Steps, s)
	}
	return routine, nil
}

// document gives the one YAML document in data that is not empty.
func document(data []byte) (found *yaml.Node, err error) {
	for stream := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var next yaml.Node
		switch err := stream.Decode(&next); {
		case errors.Is(err, io.EOF) && found == nil:
			return nil, errors.New("line 1: it is empty. `deskhand trace export --routine` writes a routine")
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil && strings.Contains(err.Error(), "expected ',' or"):
			return nil, fmt.Errorf(`%w; between { } or [ ], put quotes round a text with a parameter, as in {name: "${guest}"}`, config.SyntaxError(err))
		case err != nil:
			return nil, config.SyntaxError(err)
		case isNull(next.Content[0]):
		case found != nil:
			return nil, errAt(&next, "a second YAML document starts here; remove the ---")
		default:
			found = next.Content[0]
		}
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// mapping gives a mapping's values by key. With no keys given, any will do.
func mapping(node *yaml.Node, what string, keys ...string) (map[string]*yaml.Node, error) {
	if node.Kind != yaml.MappingNode {
		return nil, errAt(node, "%s must be keys with values, such as %s: …", what, append(keys, "name")[0])
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		if keys != nil && !slices.Contains(keys, key) {
			return nil, errAt(pair[0], "%s has no key %.60q; the nearest is %q, of: %s", what, key, spelling.Nearest(key, keys), strings.Join(keys, ", "))
		}
		if values[key] != nil {
			return nil, errAt(pair[0], "%.60s is given twice. Remove one, or start a new step with -", key)
		}
		values[key] = resolved(pair[1])
	}
	return values, nil
}

// inOrder gives a mapping's keys as the file has them, so that the first fault is the one reported.
func inOrder(values map[string]*yaml.Node) []string {
	return slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(values[a].Line-values[b].Line, values[a].Column-values[b].Column)
	})
}

func (r reader) parameters(node *yaml.Node, set map[string]string) (err error) {
	var declared map[string]*yaml.Node
	if node != nil && !isNull(node) {
		if declared, err = mapping(node, "parameters"); err != nil {
			return err
		}
	}
	names := inOrder(declared)
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if declared[name] == nil {
			return fmt.Errorf("--set %.60s: the routine has no such parameter. It has: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	for _, name := range names {
		value, given := set[name]
		switch node := declared[name]; {
		case !regexp.MustCompile(`^[\pL\pN_-]+$`).MatchString(name):
			return errAt(node, "a parameter's name is letters, digits, - and _, not %.60q", name)
		case node.Kind != yaml.ScalarNode:
			return errAt(node, "the parameter %s must be one text. Put quotes round it", name)
		case !given && node.Value == "" && isNull(node):
			return errAt(node, "the parameter %s has no value. Give it with --set %[1]s=VALUE", name)
		case !given:
			value = node.Value
		}
		if strings.ContainsAny(value, trace.AnyText+trace.AnyNumber) {
			return errAt(declared[name], "the parameter %s holds a control character", name)
		}
		r.values[name] = value
	}
	return nil
}

// pattern gives a scalar as it is written, with its parameters filled in: 007 and no stay text.
func (r reader) pattern(node *yaml.Node, key string) (string, error) {
	if node.Value == "" && isNull(node) {
		return "", errAt(node, `%s has no value. Give it one, or "" for an empty text`, key)
	}
	if node.Kind != yaml.ScalarNode {
		return "", errAt(node, "%s must be one text. Put quotes round it", key)
	}
	text, err := expand(node.Value, func(name string) (string, error) {
		if value, known := r.values[name]; known {
			return value, nil
		}
		return "", fmt.Errorf("there is no parameter %.60q. Add it under parameters, or write $${ for those characters themselves", name)
	})
	if err != nil {
		return "", errAt(node, "%v", err)
	}
	return text, nil
}

// stepKeys are those that every step has, besides its tool's arguments.
var stepKeys = []string{"do", "expect", "timeout_ms"}

func (r reader) step(node *yaml.Node) (s Step, err error) {
	tool, err := r.tool(node)
	if err != nil {
		return s, err
	}
	s = Step{Line: node.Line, Tool: tool.Name, Arguments: trace.Arguments{}, Patience: usualPatience}
	keys, schemas := slices.Clone(stepKeys), map[string]tools.Schema{}
	for _, p := range tool.Schema.Properties {
		// A number means nothing in another process, so a selector takes its place.
		if prefix, numbered := strings.CutSuffix(p.Name, "element"); numbered {
			keys = append(keys, cmp.Or(strings.TrimSuffix(prefix, "_"), "target"))
		} else {
			keys, schemas[p.Name] = append(keys, p.Name), p.Schema
		}
	}
	if needsWindow(s.Tool) {
		keys = append(keys, "focus")
	}
	values, err := mapping(node, s.String(), keys...)
	if err != nil {
		return s, err
	}
	selectors := map[string]**trace.Selector{"target": &s.Target, "from": &s.From, "to": &s.To, "focus": &s.Focus}
	for _, key := range inOrder(values) {
		switch value := values[key]; {
		case key == "do":
		case key == "expect":
			s.Effects, err = r.effects(value)
			s.Quiet = len(s.Effects) == 0 && !isNull(value)
		case key == "timeout_ms":
			var ms int
			ms, err = r.number(value, key, int(mostPatience.Milliseconds()))
			s.Patience = time.Duration(ms) * time.Millisecond
		case key == "window" && value.Kind == yaml.MappingNode && needsWindow(s.Tool):
			s.Window, err = r.window(value)
		case selectors[key] != nil:
			*selectors[key], err = r.selector(value, key)
		default:
			s.Arguments[key], err = r.argument(value, key, schemas[key])
		}
		if err != nil {
			return s, err
		}
	}
	return s, checkStep(node, values, s, tool)
}

func (r reader) tool(step *yaml.Node) (tools.Tool, error) {
	var names []string
	for _, t := range r.tools {
		names = append(names, strings.TrimPrefix(t.Name, trace.ToolPrefix))
	}
	if step.Kind != yaml.MappingNode {
		return tools.Tool{}, errAt(step, "a step must be keys with values, such as do: click")
	}
	values, err := mapping(step, "a step")
	if err != nil {
		return tools.Tool{}, err
	}
	do := values["do"]
	if do == nil {
		return tools.Tool{}, errAt(step, "a step needs do, which is one of: %s", strings.Join(names, ", "))
	}
	i := slices.Index(names, strings.TrimPrefix(do.Value, trace.ToolPrefix))
	if i < 0 {
		return tools.Tool{}, errAt(do, "there is no step %.60q; the nearest is %q, of: %s", do.Value, spelling.Nearest(do.Value, names), strings.Join(names, ", "))
	}
	return r.tools[i], nil
}

// checkStep has the tool check a step's arguments, with any number for each selector.
func checkStep(node *yaml.Node, values map[string]*yaml.Node, s Step, tool tools.Tool) error {
	numbers := map[string]int{}
	for _, aim := range s.Aims() {
		if *aim.Selector == nil {
			continue
		}
		if numbers[aim.Prefix] = 1; s.Arguments[aim.Prefix+"label"] != nil || s.Arguments[aim.Prefix+"x"] != nil {
			return errAt(node, "the step names one target in two ways. Keep the selector, the label, or x and y")
		}
	}
	arguments, err := json.Marshal(s.withNumbers(numbers))
	if err == nil {
		err = tool.Check(arguments)
	}
	if err == nil {
		return nil
	}
	message := strings.NewReplacer("from_element", "from", "to_element", "to", "Give element", "Give target").Replace(refusal.From(err).Message)
	// The message starts with the argument that it is about, if it is about one.
	first, _, _ := strings.Cut(strings.TrimPrefix(message, "the length of "), " ")
	return errAt(cmp.Or(values[first], node), "%s", message)
}

func (s Step) withNumbers(numbers map[string]int) trace.Arguments {
	arguments := maps.Clone(s.Arguments)
	for prefix, number := range numbers {
		arguments[prefix+"element"] = strconv.AppendInt(nil, int64(number), 10)
	}
	return arguments
}

// argument gives a value as JSON of the type that the tool takes. The tool says if it is not.
func (r reader) argument(node *yaml.Node, key string, schema tools.Schema) (json.RawMessage, error) {
	if schema.Type == "array" {
		if node.Kind != yaml.SequenceNode {
			return nil, errAt(node, "%s must be a list, as in [a, b]", key)
		}
		items := make([]json.RawMessage, len(node.Content))
		for i, item := range node.Content {
			var err error
			if items[i], err = r.argument(resolved(item), "each of "+key, *schema.Items); err != nil {
				return nil, err
			}
		}
		return json.Marshal(items)
	}
	text, err := r.pattern(node, key)
	switch {
	case err != nil:
		return nil, err
	case strings.ContainsAny(text, trace.AnyText+trace.AnyNumber):
		return nil, errAt(node, "%s cannot hold ${*} or ${#}, which are for windows, targets and effects", key)
	case schema.Type != "string" && text != "null" && json.Valid([]byte(strings.ToLower(text))):
		return json.RawMessage(strings.ToLower(text)), nil
	}
	return json.Marshal(text)
}

func (r reader) number(node *yaml.Node, key string, most int) (int, error) {
	text, err := r.pattern(node, key)
	n, notNumber := strconv.Atoi(text)
	if err == nil && (notNumber != nil || n < 1 || n > most) {
		err = errAt(node, "%s must be a whole number from 1 to %d, not %.40q", key, most, text)
	}
	return n, err
}

// patterns fills each of into that a mapping has a key for.
func (r reader) patterns(values map[string]*yaml.Node, into map[string]*string) (err error) {
	for _, key := range inOrder(values) {
		if text := into[key]; text != nil {
			if *text, err = r.pattern(values[key], key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r reader) window(node *yaml.Node) (w trace.Window, err error) {
	values, err := mapping(node, "window", "app", "title", "size")
	if err == nil {
		err = r.patterns(values, map[string]*string{"app": &w.App, "title": &w.Title, "size": &w.Size})
	}
	switch {
	case err != nil:
	case w.App+w.Title == "":
		err = errAt(node, "window needs app or title")
	case w.Size != "" && !regexp.MustCompile(`^\d+x\d+$`).MatchString(w.Size):
		err = errAt(values["size"], "size must be like 800x600, not %.40q", w.Size)
	}
	return w, err
}

func (r reader) selector(node *yaml.Node, key string) (*trace.Selector, error) {
	var s trace.Selector
	values, err := mapping(node, key, "name", "role", "value", "state", "context", "nth", "of")
	if err == nil {
		err = r.patterns(values, map[string]*string{"role": &s.Role, "name": &s.Name, "value": &s.Value, "state": &s.State, "context": &s.Context})
	}
	// A parameter that is set to nothing leaves its field empty.
	if values["value"] != nil && s.Value == "" && s.State == "" {
		s.State = "empty"
	}
	const mostTwins = 5000 // as many elements as can be listed
	var roles []string
	for _, role := range platform.Roles {
		roles = append(roles, string(role))
	}
	switch {
	case err != nil:
	case s.Role+s.Name+s.Value == "":
		err = errAt(node, "%s needs a role, a name or a value", key)
	case s.Role != "" && !slices.Contains(roles, s.Role):
		err = errAt(values["role"], "there is no role %.40q; the nearest is %q", s.Role, spelling.Nearest(s.Role, roles))
	case s.State != "" && !slices.Contains(trace.States, s.State):
		err = errAt(values["state"], "state must be one of %s, not %.40q", strings.Join(trace.States, ", "), s.State)
	case (values["nth"] == nil) != (values["of"] == nil):
		err = errAt(node, "nth and of go together, as in nth: 2, of: 3")
	case values["nth"] != nil:
		if s.Of, err = r.number(values["of"], "of", mostTwins); err == nil {
			s.Nth, err = r.number(values["nth"], "nth", s.Of)
		}
	}
	return &s, err
}

func (r reader) effects(node *yaml.Node) (effects []trace.Effect, err error) {
	if node.Kind != yaml.SequenceNode && !isNull(node) {
		return nil, errAt(node, "expect must be a list, with - before each effect")
	}
	for _, item := range node.Content {
		values, err := mapping(resolved(item), "an effect", "shows", "changes", "gone", "opens", "title", "closes", "repaints")
		if err != nil {
			return nil, err
		}
		if len(values) != 1 {
			return nil, errAt(item, "an effect is one key and its value. Put - before each")
		}
		key := inOrder(values)[0]
		effect, err := r.effect(key, values[key])
		if err != nil {
			return nil, err
		}
		effects = append(effects, effect)
	}
	return effects, nil
}

func (r reader) effect(key string, value *yaml.Node) (e trace.Effect, err error) {
	var text string
	switch key {
	case "shows":
		e.Shows, err = r.selector(value, key)
	case "changes":
		e.Changes, err = r.selector(value, key)
	case "gone":
		e.Gone, err = r.selector(value, key)
	case "opens":
		text, err = r.pattern(value, key)
		e.Opens = &text
	case "title":
		text, err = r.pattern(value, key)
		e.Title = &text
	default:
		if e.Closes, e.Repaints = key == "closes", key == "repaints"; !strings.EqualFold(value.Value, "true") {
			err = errAt(value, "%s can only be true. Remove it if the step has no such effect", key)
		}
	}
	return e, err
}
