package tools

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"deskhand/internal/config"
	"deskhand/safety"
)

var update = flag.Bool("update", false, "rewrite the schema snapshots and docs/tools.md")

// golden compares a file with what the tools now give.
func golden(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := config.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v). If the change is meant, run: go test ./tools -update", path, err)
	}
}

func TestSchemaSnapshots(t *testing.T) {
	all := All(Parts{})
	for _, tool := range all {
		snapshot, err := json.MarshalIndent(struct {
			Name        string `json:"name"`
			Description string `json:"description"`
			ReadOnly    bool   `json:"readOnly"`
			InputSchema Schema `json:"inputSchema"`
		}{tool.Name, tool.Description, tool.ReadOnly, tool.Schema}, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		golden(t, filepath.Join("testdata", "schemas", tool.Name+".json"), string(snapshot)+"\n")
	}
	if files, _ := filepath.Glob("testdata/schemas/*.json"); len(files) != len(all) {
		t.Errorf("%d snapshots for %d tools: a tool that was released must stay", len(files), len(all))
	}
}

// Each rule stands for a host that drops a tool, or all of them, when it is broken.
func TestEverySchemaSuitsEveryHost(t *testing.T) {
	var names []string
	for _, tool := range All(Parts{}) {
		if !regexp.MustCompile(`^[a-z_]+$`).MatchString(tool.Name) || len("mcp__deskhand__"+tool.Name) > 64 || slices.Contains(names, tool.Name) {
			t.Errorf("%q is not a usable, unique name", tool.Name)
		}
		names = append(names, tool.Name)
		if tool.Description == "" || len(tool.Description) > 2000 {
			t.Errorf("%s: a description of %d bytes", tool.Name, len(tool.Description))
		}
		wire, err := json.Marshal(tool.Schema)
		if err != nil || tool.Schema.Type != "object" {
			t.Fatalf("%s: %s, %v", tool.Name, wire, err)
		}
		checkSchema(t, tool.Name, wire)
	}
	if missing := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(safety.OwnTools, name) }); len(missing) > 0 {
		t.Errorf("safety.OwnTools lacks %v", missing)
	}
}

func checkSchema(t *testing.T, path string, wire json.RawMessage) {
	var schema struct {
		Type, Description string
		Enum, Required    []string
		Items             json.RawMessage
		Properties        map[string]json.RawMessage
	}
	// Strict decoding rules out combinators, references, type lists and the schema "true".
	decoder := json.NewDecoder(strings.NewReader(string(wire)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&schema); err != nil || schema.Type == "" {
		t.Errorf("%s: %s: %v", path, wire, err)
	}
	if (schema.Type == "array") != (schema.Items != nil) || (schema.Type == "object") != (schema.Properties != nil) || schema.Enum != nil && schema.Type != "string" {
		t.Errorf("%s: the keywords do not fit the type: %s", path, wire)
	}
	for _, name := range schema.Required {
		if schema.Properties[name] == nil {
			t.Errorf("%s requires %s, which it does not have", path, name)
		}
	}
	if schema.Items != nil {
		checkSchema(t, path+"[]", schema.Items)
	}
	for name, property := range schema.Properties {
		checkSchema(t, path+"."+name, property)
	}
}

func TestToolsPageIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Tools\n\n<!-- Generated from the tool definitions: go test ./tools -update -->\n\n" +
		"These are the descriptions that the model reads. [Answers and refusals](answers.md) explains what comes back.\n")
	for _, tool := range All(Parts{}) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", tool.Name, tool.Description)
		if len(tool.Schema.Properties) > 0 {
			page.WriteString("\n| Argument | Type | Notes |\n|---|---|---|\n")
		}
		for _, p := range tool.Schema.Properties {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", p.Name, p.Type, strings.ReplaceAll(notes(p, tool.Schema.Required), "|", `\|`))
		}
	}
	golden(t, filepath.Join("..", "docs", "tools.md"), page.String())
}

func notes(p Property, required []string) string {
	var notes []string
	if slices.Contains(required, p.Name) {
		notes = append(notes, "Required")
	}
	if p.Description != "" {
		notes = append(notes, p.Description)
	}
	if p.Enum != nil {
		notes = append(notes, "One of `"+strings.Join(p.Enum, "`, `")+"`")
	}
	if p.Max != nil {
		notes = append(notes, fmt.Sprintf("At most %d%s", *p.Max, map[string]string{"string": " characters", "array": " entries"}[p.Type]))
	}
	return strings.Join(notes, ". ")
}

func TestArgumentsAsModelsWriteThem(t *testing.T) {
	schema := All(Parts{})[0].Schema
	got, err := decode[observeArgs](schema, json.RawMessage(`{"window":4194311,"mode":null,"maxElements":2.0e1}`))
	if want := (observeArgs{Window: "4194311", MaxElements: 20}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzActionArguments(f *testing.F) {
	f.Add(`{"label":"OK","modifiers":["ctrl"],"x":1,"y":2}`)
	f.Add(`{"path":["a",null],"ms":1e300,"key":"+"}`)
	actions := []action{clickAction(), typeAction(), setAction(), selectAction(), keyAction(), scrollAction(), dragAction(), menuAction(), waitAction()}
	f.Fuzz(func(t *testing.T, arguments string) {
		for _, a := range actions {
			step, err := a.step(json.RawMessage(arguments))
			if err == nil {
				err = step.Check()
			}
			if err != nil && !strings.HasPrefix(err.Error(), "invalid_argument: ") {
				t.Errorf("%s: %v", a.Name, err)
			}
		}
	})
}
