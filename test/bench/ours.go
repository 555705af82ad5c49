//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// ours is the released binary, over stdio.
type ours struct {
	process   *exec.Cmd
	client    *client.Client
	listBytes int
}

type answer struct {
	text  string
	bytes int
	took  time.Duration
}

// newHome gives a DESKHAND_HOME with these settings.
func newHome(parent, settings string) string {
	home := must(os.MkdirTemp(parent, "deskhand"))
	check(os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600))
	return home
}

// startOurs returns once the server has listed its tools.
func startOurs(env []string, home string) *ours {
	o := &ours{process: exec.Command("bin/deskhand", "serve")}
	o.process.Env, o.process.Stderr = slices.Concat(env, []string{"DESKHAND_HOME=" + home}), os.Stderr
	o.client = client.NewClient(transport.NewIO(must(o.process.StdoutPipe()), must(o.process.StdinPipe()), io.NopCloser(strings.NewReader(""))))
	check(o.process.Start())
	ctx := context.Background()
	check(o.client.Start(ctx))
	must(o.client.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "bench", Version: "1"}}}))
	o.listBytes = len(must(json.Marshal(must(o.client.ListTools(ctx, mcp.ListToolsRequest{})))))
	return o
}

func (o *ours) close() {
	_ = o.client.Close()
	_ = o.process.Wait()
}

// call takes arguments as the members of a JSON object.
func (o *ours) call(tool, arguments string) answer {
	start := time.Now()
	result := must(o.client.CallTool(context.Background(), mcp.CallToolRequest{
		Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage("{" + arguments + "}")},
	}))
	a := answer{took: time.Since(start), bytes: len(must(json.Marshal(result))), text: mcp.GetTextFromContent(result.Content[0])}
	if result.IsError {
		panic(fmt.Sprintf("deskhand %s: %s", tool, a.text))
	}
	return a
}

// window is one that both sides look at.
type window struct{ id, pid string }

func (a answer) window() window {
	ids := regexp.MustCompile(`window=(\d+) pid=(\d+)`).FindStringSubmatch(a.text)
	return window{id: ids[1], pid: ids[2]}
}

func (w window) forUs() string   { return fmt.Sprintf(`"window":%q`, w.id) }
func (w window) forPeer() string { return fmt.Sprintf(`"pid":%s,"window_id":%s`, w.pid, w.id) }

// expect stops the run if the work was not really done.
func (a answer) expect(text string) answer {
	if !strings.Contains(a.text, text) {
		panic(fmt.Sprintf("the answer lacks %q:\n%s", text, a.text))
	}
	return a
}
