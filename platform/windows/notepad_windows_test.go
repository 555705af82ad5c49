//go:build full

package windows

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/test/desk"
)

// folder stands in for t.TempDir, whose clean-up Wine 8 cannot do.
func folder(t *testing.T) string {
	desk.Track(t)
	path := must(os.MkdirTemp("", "deskhand"))
	t.Cleanup(func() { _ = exec.Command("cmd", "/c", "rmdir", "/s", "/q", path).Run() })
	return path
}

func TestSelftest(t *testing.T) {
	command := exec.Command(os.Getenv("DESKHAND_BINARY"), "doctor", "--selftest")
	command.Env = append(os.Environ(), "DESKHAND_HOME="+folder(t))
	table, err := command.CombinedOutput()
	t.Logf("\n%s", table)
	check(t, err)
	if bytes.Contains(table, []byte("\nnone ")) {
		t.Error("an ability is declared missing")
	}
}

// TestNotepad drives the real deskhand.exe over MCP.
func TestNotepad(t *testing.T) {
	desk.Track(t)
	home := folder(t)
	host := must(client.NewStdioMCPClient(os.Getenv("DESKHAND_BINARY"), []string{"DESKHAND_HOME=" + home}, "serve"))
	defer host.Close()
	must(host.Initialize(t.Context(), mcp.InitializeRequest{}))
	var picture []byte
	try := func(tool, arguments string, values ...any) (text string) {
		arguments = fmt.Sprintf(arguments, values...)
		result := must(host.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}}))
		for _, content := range result.Content {
			if block, ok := mcp.AsTextContent(content); ok {
				text += block.Text
			} else if block, ok := mcp.AsImageContent(content); ok {
				picture = must(base64.StdEncoding.DecodeString(block.Data))
			}
		}
		t.Logf("%s %s\n%s", tool, arguments, text)
		if result.IsError {
			return "refused " + text
		}
		return text
	}
	do := func(tool, arguments string, values ...any) {
		t.Helper()
		if text := try(tool, arguments, values...); strings.HasPrefix(text, "refused ") {
			t.Fatal(text)
		}
	}
	refused := func(code, tool, arguments string, values ...any) {
		t.Helper()
		if text := try(tool, arguments, values...); !strings.HasPrefix(text, "refused "+code) {
			t.Errorf("want %s, got: %s", code, text)
		}
	}

	file := filepath.Join(home, "..", filepath.Base(home)+" note.txt")
	check(t, os.WriteFile(file, []byte("\uFEFFend"), 0o600))
	defer os.Remove(file)
	do("app_launch", `{"name":"Notepad","open":%q}`, file)
	var field []string
	desk.Eventually(t, "Notepad's field", func() bool {
		field = regexp.MustCompile(`\[(\d+)\] text .*value="end"`).FindStringSubmatch(try("screen_observe", `{"window":"notepad"}`))
		return field != nil
	})
	// The caret starts before "end", and a click below the text puts it after.
	do("computer_type", `{"text":"你好 😀 "}`)
	do("computer_click", `{"element":%s}`, field[1])
	do("computer_type", `{"text":"!"}`)
	do("computer_key", `{"key":"ctrl+s"}`)
	desk.Eventually(t, "the saved text", func() bool {
		saved, _ := os.ReadFile(file)
		return strings.TrimPrefix(string(saved), "\uFEFF") == "你好 😀 end!"
	})
	do("screen_zoom", `{"element":%s}`, field[1])
	zoomed := must(jpeg.Decode(bytes.NewReader(picture)))
	if r, _, _, _ := zoomed.At(zoomed.Bounds().Dx()/2, zoomed.Bounds().Dy()/2).RGBA(); r < 0xF000 {
		t.Errorf("the middle of the zoomed field is not white: red is %x", r)
	}
	do("window_manage", `{"action":"close"}`)

	_, secret := startFixture(t, "form", "Sign in")
	secret()
	desk.Eventually(t, "the form", func() bool { return strings.Contains(try("screen_observe", `{"window":"Sign in"}`), `password "PIN:"`) })
	refused("password_field", "computer_type", `{"text":"x"}`)
	refused("password_field", "computer_key", `{"key":"x"}`)
	do("computer_type", `{"label":"User:","text":"Ada"}`)
	if got := secret(); got != "hunter2" {
		t.Errorf("the password became %q", got)
	}

	// The settings and the shared state work here too.
	check(t, os.WriteFile(filepath.Join(home, "config.yaml"), []byte("toolGuard:\r\n  denyTools: [screen_zoom]\r\n"), 0o600))
	desk.Eventually(t, "the new rule", func() bool { return strings.Contains(try("guard_status", `{}`), "screen_zoom") })
	stop := exec.Command(os.Getenv("DESKHAND_BINARY"), "stop")
	stop.Env = append(os.Environ(), "DESKHAND_HOME="+home)
	check(t, stop.Run())
	refused("stopped", "computer_click", `{"label":"Remember"}`)
}
