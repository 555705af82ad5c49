//go:build linux

package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/test/desk"
)

// binary is the deskhand under test: DESKHAND_BINARY, or else one built from this tree.
var binary = os.Getenv("DESKHAND_BINARY")

func TestMain(m *testing.M) { os.Exit(runTests(m)) }

func runTests(m *testing.M) int {
	if binary == "" {
		folder, err := os.MkdirTemp("", "deskhand-e2e")
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer os.RemoveAll(folder)
		binary = filepath.Join(folder, "deskhand")
		build := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, buildFlags, []string{"deskhand/cmd/deskhand"})...)
		build.Env = append(os.Environ(), buildEnv...)
		if output, err := build.CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "building deskhand: %v\n%s", err, output)
			return 1
		}
	}
	// As after an installation, so that the commands which deskhand prints start with its bare name.
	if err := os.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer printCosts()
	return m.Run()
}

// instant is the start of most tests' settings. More computerUse keys can follow it.
const instant = "computerUse:\n  motion: instant\n"

// options say how to start a server.
type options struct {
	// Settings is the text of config.yaml; empty means instant.
	Settings string
	// Desk is the desktop to drive. Nil gets a new one, unless Bare.
	Desk *desk.Desk
	// Bare starts the server with only HOME and PATH, so it makes its own desktop.
	Bare bool
	// Home is a DESKHAND_HOME to share with another server.
	Home string
	// ClientName is what the host calls itself; empty means e2e.
	ClientName string
	// Under is a command that runs the server, such as setpriv with its options.
	Under []string
	// Launcher starts the server in place of the binary, as npx or ssh does.
	Launcher []string
	Env      []string
	Args     []string
	Client   []client.ClientOption
}

// agent is an MCP host with a deskhand of its own.
type agent struct {
	t       *testing.T
	desktop *desk.Desk
	home    string
	env     []string
	client  *client.Client
	server  *exec.Cmd
	stdin   io.WriteCloser
	stdout  io.Closer
	stderr  *syncBuffer
	exited  chan struct{}
	logged  atomic.Value
	cost    cost
	task    *recording
}

type syncBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}

func must[T any](value T, err error) T { return desk.Must(value, err) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs `deskhand serve` and shakes hands with it.
func start(t *testing.T, o options) *agent {
	t.Helper()
	desk.Track(t)
	a := &agent{t: t, desktop: o.Desk, home: o.Home, stderr: &syncBuffer{}, exited: make(chan struct{})}
	a.env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	if !o.Bare {
		if a.desktop == nil {
			a.desktop = desk.Start(t, desk.Options{})
		}
		a.env = a.desktop.Env
	}
	if a.home == "" {
		a.home = t.TempDir()
		if o.Settings == "" {
			o.Settings = instant
		}
		a.configure(o.Settings)
	}
	a.env = slices.Concat(a.env, []string{"DESKHAND_HOME=" + a.home}, o.Env)

	if o.Launcher == nil {
		o.Launcher = []string{binary, "serve"}
	}
	argv := slices.Concat(o.Under, o.Launcher, o.Args)
	a.server = exec.Command(argv[0], argv[1:]...)
	a.server.Env = a.env
	stdin := must(a.server.StdinPipe())
	// Not StdoutPipe, which Wait would close under the reader.
	stdout, serverOut, err := os.Pipe()
	check(t, err)
	a.stdin, a.stdout, a.server.Stdout, a.server.Stderr, a.server.WaitDelay = stdin, stdout, serverOut, a.stderr, time.Second
	check(t, a.server.Start())
	check(t, serverOut.Close())
	go func() {
		_ = a.server.Wait()
		close(a.exited)
	}()
	t.Cleanup(func() {
		a.hangUp()
		_ = stdout.Close()
		if log := a.stderr.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") || t.Failed() && log != "" {
			t.Errorf("the server's log:\n%s", log)
		}
	})

	a.client = client.NewClient(transport.NewIO(stdout, stdin, io.NopCloser(strings.NewReader(""))), o.Client...)
	check(t, a.client.Start(t.Context()))
	_, err = a.client.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: cmp.Or(o.ClientName, "e2e"), Version: "1"}}})
	check(t, err)
	return a
}

// hangUp closes the server's stdin, as a host does, and waits for it to end.
func (a *agent) hangUp() {
	_ = a.stdin.Close()
	select {
	case <-a.exited:
	case <-time.After(30 * time.Second):
		_ = a.server.Process.Kill()
		a.t.Error("the server outlived its stdin")
	}
}

// configure writes the settings file.
func (a *agent) configure(settings string) {
	a.t.Helper()
	check(a.t, os.WriteFile(filepath.Join(a.home, "config.yaml"), []byte(settings), 0o600))
}

// command prepares another deskhand command with the server's home and desktop.
func (a *agent) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Env = a.env
	return command
}

// owner runs one of the owner's commands, and gives its output.
func (a *agent) owner(args ...string) string {
	a.t.Helper()
	output, err := a.command(args...).CombinedOutput()
	if err != nil {
		a.t.Fatalf("deskhand %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// reply is a tool's result.
type reply struct {
	t    *testing.T
	call string
	// Raw is the text as it came, and Text is the same with its folded lines spelled out.
	Raw, Text string
	JPEG      []byte
	Refused   bool
	// recorded: it answered the same call in an earlier run, whose texts differed.
	recorded bool
}

// send makes a call whose arguments are JSON with fmt's verbs in it. Use %s with js for text.
func (a *agent) send(ctx context.Context, tool, arguments string, values ...any) (reply, error) {
	arguments = fmt.Sprintf(arguments, values...)
	r := reply{t: a.t, call: fmt.Sprintf("%s %.300s", tool, arguments)}
	if a.replaying() {
		return a.recordedReply(r, tool, arguments), nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	began := time.Now()
	result, err := a.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return r, fmt.Errorf("%s: %w", r.call, err)
	}
	if result.StructuredContent != nil {
		return r, fmt.Errorf("%s has structuredContent, for which some hosts drop the rest", r.call)
	}
	r.Refused = result.IsError
	for _, content := range result.Content {
		if text, ok := mcp.AsTextContent(content); ok {
			r.Text += text.Text
		} else if picture, ok := mcp.AsImageContent(content); ok {
			r.JPEG = must(base64.StdEncoding.DecodeString(picture.Data))
		}
	}
	a.cost.add(r, time.Since(began))
	a.noteCall(tool, arguments, r)
	// Polling would fill the log with one exchange.
	if exchange := fmt.Sprintf("%s\n%.3000s", r.call, r.Text); a.logged.Swap(exchange) != exchange {
		a.t.Log(exchange)
	}
	r.Raw, r.Text = r.Text, unfolded(r.Text)
	return r, nil
}

// try makes a call that may be refused.
func (a *agent) try(tool, arguments string, values ...any) reply {
	a.t.Helper()
	r, err := a.send(a.t.Context(), tool, arguments, values...)
	check(a.t, err)
	return r
}

// do makes a call that must succeed.
func (a *agent) do(tool, arguments string, values ...any) reply {
	a.t.Helper()
	r := a.try(tool, arguments, values...)
	if r.Refused {
		a.t.Fatalf("%s was refused: %s", r.call, r.Text)
	}
	return r
}

// refused makes a call that must be refused with code.
func (a *agent) refused(code, tool, arguments string, values ...any) reply {
	a.t.Helper()
	r := a.try(tool, arguments, values...)
	if !r.Refused || !strings.HasPrefix(r.Text, code+": ") {
		a.t.Fatalf("%s: want %s, got: %s", r.call, code, r.Text)
	}
	return r
}

// observeWhen observes a window, once it is there and shows some text.
func (a *agent) observeWhen(window, text string) (r reply) {
	a.t.Helper()
	desk.Eventually(a.t, window+" showing "+text, func() bool {
		r = a.try("screen_observe", `{"window":%s}`, js(window))
		return !r.Refused && strings.Contains(r.Text, text)
	})
	return r
}

// js writes text as a JSON string.
func js(text string) string { return string(must(json.Marshal(text))) }

func (r reply) has(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.Text, part) && !r.recorded {
			r.t.Fatalf("%s: the answer lacks %q:\n%s", r.call, part, r.Text)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.Text, part) && !r.recorded {
			r.t.Fatalf("%s: the answer has %q:\n%s", r.call, part, r.Text)
		}
	}
	return r
}

// numbers gives the whole numbers that a pattern's groups match.
func (r reply) numbers(pattern string) []int {
	r.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.Text)
	if match == nil {
		r.t.Fatalf("%s: nothing matches %s:\n%s", r.call, pattern, r.Text)
	}
	var numbers []int
	for _, group := range match[1:] {
		numbers = append(numbers, must(strconv.Atoi(group)))
	}
	return numbers
}

// element gives the number of the line that starts so, such as `button "OK"`.
func (r reply) element(start string) int {
	r.t.Helper()
	return r.numbers(`\[(\d+)\] ` + regexp.QuoteMeta(start))[0]
}

// place gives the coordinates on the line that starts so.
func (r reply) place(start string) image.Point {
	r.t.Helper()
	xy := r.numbers(`\] ` + regexp.QuoteMeta(start) + `.*@\((\d+),(\d+)\)`)
	return image.Pt(xy[0], xy[1])
}

func (r reply) window() int {
	r.t.Helper()
	return r.numbers(`window=(\d+)`)[0]
}

func (r reply) size() image.Point {
	r.t.Helper()
	size := r.numbers(`size=(\d+)x(\d+)`)
	return image.Pt(size[0], size[1])
}

// approval gives the id in an approval_required refusal.
func (r reply) approval() string {
	r.t.Helper()
	match := regexp.MustCompile(`deskhand approve (\w+)`).FindStringSubmatch(r.Text)
	if match == nil {
		r.t.Fatalf("%s: no approval id in:\n%s", r.call, r.Text)
	}
	return match[1]
}

// image decodes the answer's image. With DESKHAND_SHOTS set it is also saved there, to be looked at.
func (r reply) image() image.Image {
	r.t.Helper()
	picture, err := jpeg.Decode(bytes.NewReader(r.JPEG))
	if err != nil {
		r.t.Fatalf("%s: no image (%v):\n%s", r.call, err, r.Text)
	}
	if folder := os.Getenv("DESKHAND_SHOTS"); folder != "" {
		name := fmt.Sprintf("%s-%d.jpg", strings.ReplaceAll(r.t.Name(), "/", "-"), time.Now().UnixMilli())
		check(r.t, os.WriteFile(filepath.Join(folder, name), r.JPEG, 0o600))
	}
	return picture
}

// approve answers a held action as the owner does, in a terminal.
func (a *agent) approve(id string) {
	a.t.Helper()
	if !a.noteApproval() {
		a.approveNow(id)
	}
}

func (a *agent) approveNow(id string) {
	a.t.Helper()
	command := exec.Command("script", "-qec", binary+" approve --yes "+id, "/dev/null")
	command.Env = a.env
	if output, err := command.CombinedOutput(); err != nil {
		a.t.Fatalf("approving: %v\n%s", err, output)
	}
}

// fileHolds waits until a file has exactly this content.
func fileHolds(t *testing.T, path, want string) {
	t.Helper()
	var content []byte
	defer func() {
		if t.Failed() {
			t.Logf("%s holds %.200q", path, content)
		}
	}()
	desk.Eventually(t, fmt.Sprintf("%s holding %.200q", path, want), func() bool {
		content, _ = os.ReadFile(path)
		return string(content) == want
	})
}
