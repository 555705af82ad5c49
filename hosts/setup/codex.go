package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// codexEntry is the part of [mcp_servers.deskhand] that set-up writes.
type codexEntry struct {
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
	EnvVars []string `toml:"env_vars"`
}

// codexVariables lead to the desktop, its buses and deskhand's home. Codex withholds them unless asked.
var codexVariables = []string{
	"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS",
	"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_DIRS", "DESKHAND_HOME",
}

var codexTable = []string{"mcp_servers", serverName}

// codexServer edits config.toml line by line, since no TOML library writes comments back.
func codexServer(o Options) editor {
	return func(text string, remove bool) (string, error) {
		old, err := readCodexEntry(text)
		if err != nil {
			return "", err
		}
		statements := tomlStatements(text)
		if remove {
			edited := cutStatements(text, statements, func(s statement) bool { return s.under(codexTable) })
			if left, err := readCodexEntry(edited); err != nil || left.Command != "" {
				return "", errInlineServers
			}
			return edited, nil
		}

		entry := codexEntry{o.Command, o.ServeArgs(), slices.Clone(old.EnvVars)}
		for _, name := range codexVariables {
			if !slices.Contains(entry.EnvVars, name) {
				entry.EnvVars = append(entry.EnvVars, name)
			}
		}
		if entry.Command == old.Command && slices.Equal(entry.Args, old.Args) && slices.Equal(entry.EnvVars, old.EnvVars) {
			return text, nil
		}
		lines, err := toml.Marshal(entry)
		if err != nil {
			return "", err
		}
		edited := placeCodexEntry(text, statements, string(lines))
		if _, err := readCodexEntry(edited); err != nil {
			return "", errInlineServers
		}
		return edited, nil
	}
}

var errInlineServers = errors.New("its servers are not written as [mcp_servers.NAME] tables, the only form that set-up can edit")

func placeCodexEntry(text string, statements []statement, lines string) string {
	for _, s := range statements {
		if s.header && slices.Equal(s.path, codexTable) {
			// What is cut lies after the header, so the header's place holds.
			rest := cutStatements(text, statements, func(s statement) bool {
				return len(s.path) == 3 && s.under(codexTable) && slices.Contains([]string{"command", "args", "env_vars"}, s.path[2])
			})
			return endLine(rest[:min(s.end, len(rest))]) + lines + rest[min(s.end, len(rest)):]
		}
	}
	if text != "" {
		text = endLine(text) + "\n"
	}
	return text + "[" + strings.Join(codexTable, ".") + "]\n" + lines
}

func readCodexEntry(text string) (codexEntry, error) {
	var file struct {
		Servers struct {
			Ours codexEntry `toml:"deskhand"`
		} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &file)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return file.Servers.Ours, err
}

// statement is a table's header or a key with its value, and the whole lines that it takes.
type statement struct {
	path       []string
	header     bool
	start, end int
}

func (s statement) under(table []string) bool {
	return len(s.path) >= len(table) && slices.Equal(s.path[:len(table)], table)
}

// tomlStatements lists the statements of a document that is known to be valid.
func tomlStatements(text string) []statement {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var statements []statement
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		s, place := statement{header: expression.Kind != unstable.KeyValue}, expression.Raw
		if !s.header {
			s.path = slices.Clone(table)
		}
		for keys := expression.Key(); keys.Next(); {
			s.path = append(s.path, string(keys.Node().Data))
			if s.header {
				table, place = s.path, keys.Node().Raw
			}
		}
		s.start = strings.LastIndexByte(text[:place.Offset], '\n') + 1
		end := int(place.Offset + place.Length)
		s.end = min(end+strings.IndexByte(text[end:]+"\n", '\n')+1, len(text))
		statements = append(statements, s)
	}
	return statements
}

func cutStatements(text string, statements []statement, unwanted func(statement) bool) string {
	for _, s := range slices.Backward(statements) {
		if unwanted(s) {
			if s.header && strings.HasSuffix(text[:s.start], "\n\n") {
				s.start-- // the blank line that set it off
			}
			text = text[:s.start] + text[s.end:]
		}
	}
	return text
}
