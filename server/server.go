package server

import (
	"context"
	_ "embed" // the instructions
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"deskhand/internal/refusal"
	"deskhand/tools"
)

//go:embed instructions.md
var instructions string

// workers is how many calls can be in flight. They take turns at the desktop, but waits and
// questions to the owner must not leave a host's other agents without a worker.
const workers = 32

// Serve speaks MCP until in closes, out breaks or ctx ends. Calls under way are cancelled first.
func Serve(ctx context.Context, box Toolbox, version string, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	out = &hostWriter{out: out, hangUp: cancel}
	forms := &forms{out: out, open: map[string]chan *mcp.ElicitationResult{}}

	// mcp-go's own filter would answer a denied tool with "not found", and the model would look for it elsewhere.
	hooks := &mcpserver.Hooks{}
	hooks.AddAfterInitialize(func(_ context.Context, _ any, hello *mcp.InitializeRequest, _ *mcp.InitializeResult) {
		box.introduce(hello.Params.ClientInfo.Name)
	})
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, list *mcp.ListToolsResult) {
		box.introduce(clientName(ctx))
		listed := box.listed()
		list.Tools = slices.DeleteFunc(list.Tools, func(t mcp.Tool) bool { return !slices.Contains(listed, t.Name) })
	})
	s := mcpserver.NewMCPServer("deskhand", version,
		mcpserver.WithToolCapabilities(true), mcpserver.WithInstructions(instructions), mcpserver.WithHooks(hooks))
	for _, t := range box.Tools {
		tool, err := describe(t)
		if err != nil {
			return err
		}
		s.AddTool(tool, handler{box: box, forms: forms, serving: ctx}.call)
	}
	announceChanges(ctx, box, hooks, out)

	stdio := mcpserver.NewStdioServer(s)
	mcpserver.WithWorkerPoolSize(workers)(stdio)
	stdio.SetErrorLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn))
	err := stdio.Listen(ctx, forms.divert(ctx, &boundedLines{source: in}), out)
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil // the host went, or the owner ended us: neither is a failure
	}
	return err
}

func describe(t tools.Tool) (mcp.Tool, error) {
	schema, err := json.Marshal(t.Schema)
	tool := mcp.NewToolWithRawSchema(t.Name, t.Description, schema)
	if t.ReadOnly {
		tool.Annotations.ReadOnlyHint = new(true)
	}
	return tool, err
}

func toolResult(result tools.Result, err error) *mcp.CallToolResult {
	if err != nil {
		return mcp.NewToolResultError(refusal.From(err).Error())
	}
	if result.JPEG != nil {
		return mcp.NewToolResultImage(result.Text, base64.StdEncoding.EncodeToString(result.JPEG), "image/jpeg")
	}
	return mcp.NewToolResultText(result.Text)
}
