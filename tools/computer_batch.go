package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"deskhand/desktop"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

// batchArgs gives the schema; the steps' own is built from the actions.
type batchArgs struct {
	// Fifty steps take about as long as a host waits for one call.
	Steps []batchStep `json:"steps" required:"true" min:"1" max:"50"`
	inWindow
}

// batchStep is an action's name and, beside it, that action's arguments.
type batchStep struct {
	action    string
	arguments map[string]json.RawMessage
}

func (s *batchStep) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &s.arguments); err != nil {
		return err
	}
	name := s.arguments["action"]
	delete(s.arguments, "action")
	return json.Unmarshal(name, &s.action)
}

func batchTool(d *desktop.Desktop, guard *safety.Guard, actions []action) Tool {
	t := Tool{
		Name: "computer_batch",
		Description: "Run up to 50 actions, stopping at the first failure. " +
			"A step is a tool's name without computer_, and its arguments: " +
			`{"action":"click","label":"OK"}. Labels are found as steps run, so in new dialogs too.`,
		Schema: schemaOf(reflect.TypeFor[batchArgs]()),
	}
	t.Schema.Properties[0].Items = stepSchema(actions)
	t.Run = func(ctx context.Context, arguments json.RawMessage) (Result, error) {
		args, err := decode[batchArgs](t.Schema, arguments)
		if err != nil {
			return Result{}, err
		}
		// Only the first step: after it, the current window may rightly be a dialog.
		if first := args.Steps[0].arguments; args.Window != "" && first["window"] == nil {
			first["window"], _ = json.Marshal(args.Window)
		}
		steps := make([]step.Step, len(args.Steps))
		for i, s := range args.Steps {
			if steps[i], err = s.step(guard, actions); err != nil {
				refused := refusal.From(err)
				return Result{}, refusal.New(refused.Code, "step %d (%s): %s\nNo step was run.", i+1, s.action, refused.Message)
			}
		}
		return result(d.Act(ctx, steps...))
	}
	return t
}

func (s batchStep) step(guard *safety.Guard, actions []action) (step.Step, error) {
	i := slices.IndexFunc(actions, func(a action) bool { return a.Name == actionPrefix+s.action })
	if i < 0 {
		return nil, fmt.Errorf("no action %q", s.action) // the schema's enum rules this out
	}
	if err := guard.CheckTool(actions[i].Name); err != nil {
		return nil, err
	}
	arguments, err := json.Marshal(s.arguments)
	if err != nil {
		return nil, err
	}
	return actions[i].step(arguments)
}

// stepSchema has every action's arguments side by side, since hosts reject oneOf. Each
// step is then checked against its own action.
func stepSchema(actions []action) *Schema {
	schema := &Schema{Type: "object", Required: []string{"action"}, Properties: Properties{{Name: "action", Schema: Schema{Type: "string"}}}}
	for _, a := range actions {
		schema.Properties[0].Enum = append(schema.Properties[0].Enum, strings.TrimPrefix(a.Name, actionPrefix))
		for _, p := range a.Schema.Properties {
			if !slices.ContainsFunc(schema.Properties, func(known Property) bool { return known.Name == p.Name }) {
				schema.Properties = append(schema.Properties, Property{Name: p.Name, Schema: Schema{Type: p.Type, Items: p.Items}})
			}
		}
	}
	return schema
}
