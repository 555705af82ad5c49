// Demo is a small MCP host: it starts deskhand, adds 1 + 2 in a real calculator, prints
// the result that it reads back, and saves a screenshot.
package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

func main() {
	binary := flag.String("deskhand", "bin/deskhand", "the binary to start")
	screenshot := flag.String("screenshot", "demo.jpg", "where to save the screenshot")
	flag.Parse()
	if err := run(context.Background(), *binary, *screenshot); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, binary, screenshot string) error {
	// A home and a desktop of its own keep the demo apart from the user's.
	home, err := os.MkdirTemp("", "deskhand-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	host, err := client.NewStdioMCPClient(binary, []string{"DESKHAND_HOME=" + home, "HOME=" + home, "XDG_CONFIG_HOME=" + home, "LC_ALL=C.UTF-8"}, "serve", "--display", "virtual")
	if err != nil {
		return err
	}
	defer host.Close()
	if _, err := host.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "demo", Version: "1"}}}); err != nil {
		return err
	}

	if _, _, err := call(ctx, host, "app_launch", `{"name":"galculator"}`); err != nil {
		return err
	}
	changes, _, err := call(ctx, host, "computer_batch",
		`{"steps":[{"action":"click","label":"1"},{"action":"click","label":"+"},{"action":"click","label":"2"},{"action":"click","label":"="}]}`)
	if err != nil {
		return err
	}
	display := regexp.MustCompile(`(?m)^~ .* value="(.*?)"`).FindStringSubmatch(changes)
	if display == nil {
		return errors.New("the calculator's display did not change")
	}
	_, jpeg, err := call(ctx, host, "screen_zoom", `{}`)
	if err != nil {
		return err
	}
	if err := os.WriteFile(screenshot, jpeg, 0o600); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Saved %s. The calculator shows:\n", screenshot)
	fmt.Println(display[1])
	return nil
}

// call shows the exchange on stderr, as the model would see it.
func call(ctx context.Context, host *client.Client, tool, arguments string) (text string, jpeg []byte, err error) {
	result, err := host.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return "", nil, err
	}
	for _, content := range result.Content {
		if block, ok := mcp.AsTextContent(content); ok {
			text += block.Text
		} else if block, ok := mcp.AsImageContent(content); ok {
			jpeg, err = base64.StdEncoding.DecodeString(block.Data)
		}
	}
	fmt.Fprintf(os.Stderr, "> %s %s\n%s\n\n", tool, arguments, text)
	if result.IsError {
		err = fmt.Errorf("%s was refused", tool)
	}
	return text, jpeg, err
}
