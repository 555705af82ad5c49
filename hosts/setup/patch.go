package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskhand/hosts/dsh"
	"deskhand/safety"
)

// The ids of the plugin's two rows.
const (
	mainRow   = "deskhand"
	noticeRow = "deskhand-notice"
)

// row is a plugin that a patch inserts.
type row struct {
	ID       string    `yaml:"id"`
	Name     string    `yaml:"name"`
	Disabled bool      `yaml:"disabled,omitempty"`
	Config   rowConfig `yaml:"config,omitempty"`
}

type rowConfig struct {
	Command    string `yaml:"command,omitempty"`
	Display    string `yaml:"display,omitempty"`
	WebDisplay string `yaml:"webDisplay,omitempty"`
	Session    string `yaml:"session,omitempty"`
	Text       string `yaml:"text,omitempty"`
	ServerName string `yaml:"serverName,omitempty"` // in a row of dsh's own MCP client
}

// patch is an item of dsh's patch file: it inserts rows, or changes the row with its id.
type patch struct {
	ID       string    `yaml:"id,omitempty"`
	Disabled *bool     `yaml:"disabled,omitempty"`
	Config   rowConfig `yaml:"config,omitempty"`
	Insert   []row     `yaml:"insert"`
	node     *yaml.Node
}

// mounts counts the rows that bring in the plugin, or the server without it.
func (p patch) mounts() (count int) {
	for _, r := range p.Insert {
		if r.ID == mainRow || r.ID == noticeRow || r.isPlugin() || r.Config.ServerName == serverName {
			count++
		}
	}
	return count
}

func (r row) isPlugin() bool { return strings.HasPrefix(r.Name+"/", dsh.Package+"/") }

// ours reports whether the patch inserts the plugin and nothing else.
func (p patch) ours() bool {
	return len(p.Insert) > 0 && !slices.ContainsFunc(p.Insert, func(r row) bool { return !r.isPlugin() })
}

// dshPatch edits dsh's patch file line by line, which keeps its layout and its !!js values.
func dshPatch(o Options) editor {
	return func(text string, remove bool) (string, error) {
		list, err := parsePatches(text)
		if err != nil {
			return "", err
		}
		var mounted []row
		var present row
		for _, p := range list {
			if p.ours() {
				mounted, present = append(mounted, p.Insert...), p.Insert[0]
			} else if p.mounts() > 0 && (!remove || slices.ContainsFunc(p.Insert, row.isPlugin)) {
				return "", errMountedTwice(p.node.Line)
			}
		}
		// Whoever runs a profile with no web page may not be at the screen that DISPLAY names.
		rows := []row{
			{ID: mainRow, Name: dsh.Package, Disabled: present.Disabled, Config: rowConfig{
				Command:    o.Command,
				Display:    cmp.Or(o.Display, present.Config.Display, "virtual"),
				WebDisplay: cmp.Or(o.Display, present.Config.WebDisplay, "auto"),
				Session:    cmp.Or(o.Session, present.Config.Session),
			}},
			{ID: noticeRow, Name: dsh.Package + "/notice", Config: rowConfig{Text: safety.PluginDisabledNotice}},
		}
		switch {
		case remove && mounted == nil, !remove && slices.Equal(mounted, rows):
			return text, nil
		case remove:
			rows = nil
		}
		return placeRows(text, rows)
	}
}

// placeRows puts rows where the plugin's were, or else at the end. With no rows, it also takes out
// the patches that change the plugin's.
func placeRows(text string, rows []row) (string, error) {
	text, err := blockStyle(text)
	if err != nil {
		return "", err
	}
	list, err := parsePatches(text)
	if err != nil {
		return "", err
	}
	lines := slices.Collect(strings.Lines(endLine(text)))
	place, next, indent, kept := len(lines), len(lines), "", 0
	for _, p := range slices.Backward(list) {
		start, end := p.node.Line-1, next
		for start > 0 && !strings.HasPrefix(strings.TrimSpace(lines[start]), "-") {
			start--
		}
		for end > start+1 && isFiller(lines[end-1]) {
			end--
		}
		next = start
		indent, _, _ = strings.Cut(lines[start], "-")
		switch {
		case p.ours(), rows == nil && (p.ID == mainRow || p.ID == noticeRow):
			lines, place = slices.Delete(lines, start, end), start
		default:
			kept++
		}
	}
	added := []string{"[]\n"} // dsh does not boot with a file that is only comments
	if rows != nil {
		block, err := encodeYAML([]patch{{Insert: rows}})
		if err != nil {
			return "", err
		}
		added = nil
		for line := range strings.Lines(block) {
			added = append(added, indent+line)
		}
		kept++
	} else if kept > 0 {
		added = nil
	}
	text = strings.Join(slices.Insert(lines, place, added...), "")
	if check, err := parsePatches(text); err != nil || len(check) != kept {
		return "", errors.New("set-up can only edit one plain YAML list")
	}
	return text, nil
}

func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// blockStyle rewrites a list in brackets, such as the [] that dsh starts with, as lines with dashes.
func blockStyle(text string) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return text, err
	}
	list := document.Content[0]
	if list.Style != yaml.FlowStyle {
		return text, nil
	}
	lines := strings.SplitAfter(text, "\n")
	if before, after, ok := strings.Cut(lines[list.Line-1], "[]"); ok && len(list.Content) == 0 {
		lines[list.Line-1] = strings.TrimLeft(before+after, " \n")
		return strings.Join(lines, ""), nil
	}
	list.Style = 0
	text, err := encodeYAML(&document)
	if len(list.Content) == 0 {
		text = strings.Replace(text, "[]", "", 1)
	}
	return text, err
}

func encodeYAML[T any](value T) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return text.String(), err
}

func parsePatches(text string) ([]patch, error) {
	var nodes []yaml.Node
	err := yaml.Unmarshal([]byte(text), &nodes)
	if _, wrongShape := errors.AsType[*yaml.TypeError](err); wrongShape {
		return nil, errors.New("it must hold a YAML list of patches")
	}
	if err != nil {
		return nil, fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	list := make([]patch, len(nodes))
	for i := range nodes {
		// Other plugins' rows may hold anything. What fits is read, and the rest is not ours to judge.
		_ = nodes[i].Decode(&list[i])
		list[i].node = &nodes[i]
	}
	return list, nil
}
