package routine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"deskhand/internal/list"
	"deskhand/safety"
	"deskhand/safety/secret"
	"deskhand/trace"
)

// maxChecked is how many effects a step has, unless its windows have more. More would make the file long and brittle.
const maxChecked = 2

// written is a step as the file has it.
type written struct {
	Do        string               `yaml:"do"`
	Window    *yaml.Node           `yaml:"window,omitempty"`
	Target    *trace.Selector      `yaml:"target,omitempty,flow"`
	From      *trace.Selector      `yaml:"from,omitempty,flow"`
	To        *trace.Selector      `yaml:"to,omitempty,flow"`
	Focus     *trace.Selector      `yaml:"focus,omitempty,flow"`
	TimeoutMs int64                `yaml:"timeout_ms,omitempty"`
	Arguments map[string]yaml.Node `yaml:",inline"`
}

// exporter writes a trace's steps in order.
type exporter struct {
	parameters parameters
	// typed: a parameter has been entered, so that a number on screen may come from it.
	typed bool
	// window is that of the step before, or 0 if the next must name its own.
	window uint64
	// lagging is a window that has just been launched, and had yet to take its page's title.
	lagging trace.Window
}

// Export writes the steps that worked as a routine. The file says which of the others may matter.
func Export(id string, steps []trace.Step) ([]byte, error) {
	var x exporter
	var held trace.Step
	var notes []string
	nodes := &yaml.Node{Kind: yaml.SequenceNode}
	for _, s := range steps {
		switch {
		case s.Verdict == safety.VerdictHeld:
			if !s.Resumed {
				held = s
			}
		case s.Tool == trace.PythonTool && s.Worked():
			notes = append(notes, "Left out here: Python code, which a trace does not keep.")
		case s.Outcome == trace.Partial:
			notes = append(notes, fmt.Sprintf("Left out here: a %s that sent input and then ended with %s.", s.Action(), s.Code))
		case s.Missed:
			notes = append(notes, "Left out here: a click on some text, which changed nothing.")
		case !s.Worked(), s.Tool == clipboardTool && s.Arguments["text"] == nil:
		default:
			// Typing that goes on after an approval no longer looks for its field.
			if s.Resumed && held.Tool == s.Tool && held.Outcome == trace.Partial {
				s.Targets, s.Window = held.Targets, held.Window
			} else if held.Outcome == trace.Partial {
				notes = append(notes, fmt.Sprintf("Left out here: a %s that sent input and then was held.", held.Action()))
			}
			node, err := x.step(s)
			if err != nil {
				return nil, err
			}
			node.HeadComment, notes, held = strings.Join(notes, "\n"), nil, trace.Step{}
			nodes.Content = append(nodes.Content, node)
		}
	}
	if len(nodes.Content) == 0 {
		return nil, errors.New("none of those steps worked, so there is no routine in them")
	}
	file := &yaml.Node{Kind: yaml.MappingNode, FootComment: strings.Join(notes, "\n"),
		HeadComment: "A deskhand routine, from the trace " + id + ". Run it with: deskhand replay FILE [--set NAME=VALUE]"}
	if len(x.parameters) > 0 {
		file.Content = []*yaml.Node{scalar("parameters"), x.parameters.node()}
	}
	file.Content = append(file.Content, scalar("steps"), nodes)
	return encode(file)
}

func encode(file *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(file), encoder.Close()); err != nil {
		return nil, err
	}
	// The library escapes emoji, which nobody could then read. An escaped backslash is passed over.
	escape := regexp.MustCompile(`\\\\|\\U0001F[0-9A-F]{3}`)
	return escape.ReplaceAllFunc(text.Bytes(), func(match []byte) []byte {
		if code, err := strconv.ParseInt(string(match[2:]), 16, 32); err == nil {
			return []byte(string(rune(code)))
		}
		return match
	}), nil
}

func scalar(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsAny(text, "\n\t\\") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func (ps parameters) node() *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, p := range ps {
		value := scalar(p.value)
		if secret.Masked(p.value) {
			value = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", LineComment: "It held a secret, which was not kept. Give it with --set."}
		}
		node.Content = append(node.Content, scalar(p.name), value)
	}
	return node
}

func (x *exporter) step(s trace.Step) (*yaml.Node, error) {
	w := written{Do: s.Action(), Arguments: map[string]yaml.Node{}}
	if late := 2 * time.Duration(s.LateMs) * time.Millisecond; late > usualPatience {
		w.TimeoutMs = min(late.Round(time.Second), mostPatience).Milliseconds()
	}
	arguments := trace.Arguments{}
	maps.Copy(arguments, s.Arguments)
	var err error
	if w.Window, err = x.windowOf(s); err != nil {
		return nil, err
	}
	delete(arguments, "window")
	field := fieldName(s)
	for _, aim := range s.Aims() {
		if *aim.Selector == nil {
			continue
		}
		for _, name := range []string{"element", "label", "x", "y"} {
			delete(arguments, aim.Prefix+name)
		}
		// OCR reads a little differently each time, and the tool allows for that.
		if (*aim.Selector).Role == "" && aim.Prefix == "" && arguments["path"] == nil {
			arguments.SetText("label", cmp.Or(s.Arguments.Text("label"), s.Target.Name))
			*aim.Selector = nil
		}
	}
	w.Target, w.From, w.To, w.Focus = x.target(s.Target), x.target(s.From), x.target(s.To), x.target(s.Focus)
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		node, err := x.argument(s, field, name, arguments)
		if err != nil {
			return nil, err
		}
		w.Arguments[name] = *node
	}
	node := new(yaml.Node)
	if err := node.Encode(w); err != nil {
		return nil, err
	}
	expect := new(yaml.Node)
	switch replayed := (Step{Tool: s.Tool, Arguments: s.Arguments, Targets: s.Targets, Effects: x.effects(s)}); {
	case len(replayed.Effects) > 0:
		err = expect.Encode(replayed.Effects)
	case replayed.unchecked():
		expect = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, LineComment: "No effect was recorded, so a replay cannot tell whether this works."}
	default:
		return node, nil
	}
	node.Content = append(node.Content, scalar("expect"), expect)
	return node, err
}

// fieldName gives what a person would call the field that a step fills. In a dialog that it
// closes, a field with no name is what the title asks for.
func fieldName(s trace.Step) string {
	field := cmp.Or(s.Target, s.Focus, &trace.Selector{})
	if field.Role == "cell" && !strings.ContainsFunc(field.Name, unicode.IsLetter) {
		return "cell" // its name is only what it held
	}
	if slices.ContainsFunc(s.Effects, func(e trace.Effect) bool { return e.Closes }) {
		asked, _, _ := strings.Cut(s.Window.Title, `"`)
		return cmp.Or(field.Name, field.Context, asked)
	}
	return cmp.Or(field.Name, field.Context)
}

// windowOf gives a step's window, or nil if the step before leaves no doubt of it.
func (x *exporter) windowOf(s trace.Step) (*yaml.Node, error) {
	before := x.window
	// An application that is starting goes through several windows and titles, and a launch may end at
	// any of them. So the first step in it names its own, unless it still has a title that is known to lag.
	if s.Tool == launchTool {
		x.window, x.lagging = 0, trace.Window{}
		if len(s.Effects) == 0 {
			x.lagging = s.Window
		}
	} else if needsWindow(s.Tool) {
		if s.Window == x.lagging {
			before = s.Window.ID
		}
		x.window, x.lagging = s.Window.ID, trace.Window{}
	}
	if slices.ContainsFunc(s.Effects, func(e trace.Effect) bool { return e.Opens != nil || e.Closes }) || s.Tool == askTool {
		x.window = 0
	}
	given := s.Arguments.Text("window")
	named := strings.Trim(given, "0123456789") != ""
	switch {
	case s.Tool == waitTool && named:
		return scalar(x.parameters.follow(given)), nil
	case s.Tool == waitTool && s.Window.App != "" && (given != "" || s.Window.ID != before):
		return scalar(literal(s.Window.App)), nil
	case !needsWindow(s.Tool) || s.Window.ID == before && s.Window.Size == "":
		return nil, nil
	}
	node := new(yaml.Node)
	err := node.Encode(trace.Window{App: literal(s.Window.App), Title: x.parameters.loosen(s.Window.Title), Size: s.Window.Size})
	node.Style = yaml.FlowStyle
	return node, err
}

// records are the roles whose names are data, which may be what was typed. A button that is named
// like the typed text, as Save may be, is so by chance.
var records = []string{"", "item", "cell", "row", "link", "label", "heading", "tab"}

// target writes a selector that must match exactly.
func (x *exporter) target(recorded *trace.Selector) *trace.Selector {
	if recorded == nil {
		return nil
	}
	s := *recorded
	s.Name, s.Value, s.Context = x.parameters.follow(s.Name), x.parameters.follow(s.Value), x.parameters.follow(s.Context)
	byChance := slices.ContainsFunc(x.parameters, func(p parameter) bool { return p.value == recorded.Name })
	if field := s.Role == "text" || s.Role == "password"; !slices.Contains(records, s.Role) && (byChance || field) {
		s.Name = literal(recorded.Name)
	}
	return &s
}

// argument writes one of a tool's arguments. What is entered or opened becomes a parameter.
func (x *exporter) argument(s trace.Step, field, name string, arguments trace.Arguments) (*yaml.Node, error) {
	text := arguments.Text(name)
	switch {
	case text == "":
		return scalar(""), nil
	case name == "open":
		return scalar(x.parameters.add(name, text)), nil
	case name == "value", name == "text" && (s.Action() == "type" || s.Tool == clipboardTool):
		x.typed = true
		whole := slices.ContainsFunc(s.Effects, func(e trace.Effect) bool {
			return e.Shows != nil && strings.Contains(e.Shows.Value, strings.Trim(text, "\t\n"))
		})
		return scalar(x.parameters.addTyped(field, text, whole || s.Action() != "type")), nil
	case name == "text" || name == "gone" || name == "label":
		return scalar(x.parameters.follow(text)), nil
	}
	var value any // whatever the tool's schema has there
	if err := json.Unmarshal(arguments[name], &value); err != nil {
		return nil, err
	}
	node := new(yaml.Node)
	err := node.Encode(value)
	for _, part := range append([]*yaml.Node{node}, node.Content...) {
		part.Value = literal(part.Value)
	}
	if node.Kind == yaml.SequenceNode {
		node.Style = yaml.FlowStyle
	}
	return node, err
}

// effects chooses what a step's replay must see, in words that hold for other parameters too.
func (x *exporter) effects(s trace.Step) []trace.Effect {
	var windows, echoing, others []trace.Effect
	// Filling a field is read back, and what else follows from it, such as suggestions, depends on the value.
	field := cmp.Or(s.Target, s.Focus)
	onlyFilled := s.Action() == "set" || s.Action() == "type" && !submits(s.Arguments) && field != nil && field.Role != "button"
	for _, e := range s.Effects {
		switch {
		case e.Opens != nil:
			windows = append(windows, trace.Effect{Opens: new(x.parameters.loosen(*e.Opens))})
		case e.Title != nil:
			title := x.parameters.loosen(*e.Title)
			// Of the titles that an application starts with, only one that names what it opened is sure to last.
			passing := s.Tool == launchTool && title == parameters(nil).loosen(*e.Title)
			if !onlyFilled && !passing && title != "${*}" && (e.Was == "" || !x.fits(title, e.Was)) {
				windows = append(windows, trace.Effect{Title: &title})
			}
		case e.Gone != nil && !onlyFilled:
			others = append(others, trace.Effect{Gone: x.target(e.Gone)})
		case e.Shows != nil && s.Action() == "set" && field != nil && e.Shows.Role == field.Role && e.Shows.Value != "":
			// The field is read back, and may write another value in its own way: 80.5 as 80.500, or a part
			// of a choice as the whole.
		case e.Shows != nil:
			effect, echoes := x.shown(e)
			if echoes {
				echoing = append(echoing, effect)
			} else if !onlyFilled {
				others = append(others, effect)
			}
		case e.Gone == nil:
			windows = append(windows, e)
		}
	}
	return choose(windows, slices.Concat(echoing, others))
}

// choose adds the first few of the elements' effects to those of the windows.
func choose(windows, elements []trace.Effect) []trace.Effect {
	if telling := slices.DeleteFunc(slices.Clone(elements), isWeak); len(telling)+len(windows) > 0 {
		elements = telling
	}
	chosen := windows
	for _, e := range elements {
		// What else a menu offers depends on what is installed, and the next step looks for its own entry.
		incidental := e.Shows != nil && e.Shows.Role == "menuitem" || len(chosen) >= maxChecked
		repeated := slices.ContainsFunc(chosen, func(known trace.Effect) bool { return known.String() == e.String() })
		if len(chosen) == len(windows) || !incidental && !repeated {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

// isWeak reports whether an effect counts only for want of another. A counter may change on a
// timer, a button may be disabled only for a moment, and mere wildcards say little.
func isWeak(e trace.Effect) bool {
	s := e.Shows
	if s == nil || s.State != "" {
		return e.Changes != nil || s != nil && strings.HasSuffix(s.State, "abled")
	}
	rest := strings.NewReplacer("${*}", "", "${#}", "").Replace(s.Name + s.Value)
	return rest != s.Name+s.Value && !strings.ContainsFunc(rest, unicode.IsLetter)
}

// shown writes the effect of an element that came or changed, and reports whether it repeats a parameter.
func (x *exporter) shown(e trace.Effect) (effect trace.Effect, echoes bool) {
	s := x.target(e.Shows)
	text, recorded := &s.Name, e.Shows.Name
	if e.Shows.Value != "" {
		text, recorded = &s.Value, e.Shows.Value
	}
	if s.State != "" {
		return trace.Effect{Shows: s}, false
	}
	// A number by itself is a result, and the same steps must give it again. With a parameter they need not.
	if *text = x.parameters.loosen(recorded); *text == "${#}" && !x.typed {
		*text = recorded
	}
	echoes = x.parameters.follow(recorded) != literal(recorded)
	if !echoes && e.Was != "" && x.fits(*text, e.Was) {
		return trace.Effect{Changes: s}, false
	}
	return trace.Effect{Shows: s}, echoes
}

// fits reports whether a text of the file, with the recorded parameters, matches a text of the screen.
func (x *exporter) fits(pattern, text string) bool {
	pattern, err := expand(pattern, func(name string) (string, error) {
		p, _ := list.First(x.parameters, func(p parameter) bool { return p.name == name })
		return p.value, nil
	})
	return err == nil && trace.Matcher(pattern)(text)
}
