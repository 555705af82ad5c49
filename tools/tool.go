// Package tools defines what the model can call: each tool's name, description, arguments
// and handler sit together in one file.
package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"deskhand/internal/config"
)

// Tool is one MCP tool.
type Tool struct {
	Name        string
	Description string
	Schema      Schema
	// ReadOnly tools change nothing on the desktop or in the state.
	ReadOnly bool
	// Offered says whether the settings include this tool. Nil means always.
	Offered func(config.Settings) bool
	// Check says what is wrong with the arguments, and does nothing. It may be nil.
	Check func(arguments json.RawMessage) error
	// Run checks the arguments and does the work. An error is shown as a refusal.
	Run func(ctx context.Context, arguments json.RawMessage) (Result, error)
}

// Result is what the model reads. It has no structured part, because some hosts then drop the rest.
type Result struct {
	Text string
	JPEG []byte
}

// define completes t from its handler, whose argument struct gives both the schema and the checks.
func define[Args any](t Tool, run func(context.Context, Args) (Result, error)) Tool {
	t.Schema = schemaOf(reflect.TypeFor[Args]())
	t.Check = func(arguments json.RawMessage) error {
		_, err := decode[Args](t.Schema, arguments)
		return err
	}
	t.Run = func(ctx context.Context, arguments json.RawMessage) (Result, error) {
		args, err := decode[Args](t.Schema, arguments)
		if err != nil {
			return Result{}, err
		}
		return run(ctx, args)
	}
	return t
}
