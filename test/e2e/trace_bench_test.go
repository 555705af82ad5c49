//go:build linux && full

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/test/desk"
)

// benchServer starts a server, and gives the means to time one of its calls.
func benchServer(b *testing.B, desktop *desk.Desk, settings string) func(tool, arguments string) time.Duration {
	home := b.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(instant+settings), 0o600); err != nil {
		b.Fatal(err)
	}
	server := exec.Command(binary, "serve", "--home", home)
	server.Env = desktop.Env
	in, out := must(server.StdinPipe()), bufio.NewReader(must(server.StdoutPipe()))
	if err := server.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = in.Close(), server.Wait() })
	request := func(method, params string) time.Duration {
		began := time.Now()
		must(fmt.Fprintf(in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params))
		if answer := must(out.ReadString('\n')); strings.Contains(answer, `"isError":true`) {
			b.Fatal(answer)
		}
		return time.Since(began)
	}
	request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	return func(tool, arguments string) time.Duration {
		return request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	}
}

// BenchmarkTrace has a server with traces and one without take turns on a window that fills a
// 1280x800 screen, and gives the median time of each.
func BenchmarkTrace(b *testing.B) {
	const click, typing = `{"action":"click","label":"VIP"}`, `{"action":"type","label":"Guest name","text":"Ada","replace":true}`
	for _, c := range []struct{ name, tool, arguments string }{
		{"click", "computer_click", `{"label":"VIP"}`},
		{"batch", "computer_batch", `{"steps":[` + strings.Join([]string{click, typing, click, typing, click}, ",") + `]}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			desktop := desk.Start(b, desk.Options{})
			desktop.Run(b, append([]string{"/usr/bin/python3", must(filepath.Abs("testdata/roster.py")), "Add"}, strings.Fields("a b c d e f g h i j k l")...)...)
			on, off := benchServer(b, desktop, ""), benchServer(b, desktop, "traces: {enabled: false}\n")
			off("computer_wait", `{"window":"Roster","text":"VIP","ms":40000}`)
			off("window_manage", `{"action":"maximize"}`)
			var times [2][]time.Duration
			for b.Loop() {
				for i, call := range []func(string, string) time.Duration{on, off} {
					call("screen_observe", `{}`)
					times[i] = append(times[i], call(c.tool, c.arguments))
					time.Sleep(100 * time.Millisecond) // far less than a model takes to choose its next call
				}
			}
			median := func(all []time.Duration) float64 {
				return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() * 1000
			}
			b.ReportMetric(median(times[0]), "ms-traced")
			b.ReportMetric(median(times[1]), "ms-untraced")
		})
	}
}
