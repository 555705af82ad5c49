//go:build linux && full

package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"deskhand/test/desk"
)

// BenchmarkConsole measures the live view of a 1280x800 screen: the frames that the page draws, and
// the share of one core that the server takes. Each round is one second.
func BenchmarkConsole(b *testing.B) {
	for _, c := range []struct{ name, screen, view string }{
		{"moving", "animate", "live"},
		{"still", "still", "live"},
		{"unwatched", "animate", "inbox"},
	} {
		b.Run(c.name, func(b *testing.B) {
			desktop := desk.Start(b, desk.Options{Env: []string{"DESKHAND_HOME=" + b.TempDir()}})
			runConsoleApp(b, desktop, c.screen)
			server := desktop.Run(b, binary, "serve")
			must(io.WriteString(server.Stdin, ``+
				`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`+"\n"+
				`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"app_list","arguments":{}}}`+"\n"))
			tab := openBrowserTab(b)
			tab.inject(`window.drawn = 0
				const drawImage = CanvasRenderingContext2D.prototype.drawImage
				CanvasRenderingContext2D.prototype.drawImage = function (...a) { drawn++; drawImage.apply(this, a) }`)
			tab.visit(startConsole(b, desktop.Env).link)
			tab.until(`drawn > 0`)
			tab.click(`[href="#` + c.view + `"]`)
			time.Sleep(time.Second) // for the start-up's work to end

			frames, busy := inPage[float64](tab, `drawn`), processorTime(server.PID)
			for b.Loop() {
				time.Sleep(time.Second)
			}
			b.ReportMetric(100*(processorTime(server.PID)-busy).Seconds()/b.Elapsed().Seconds(), "server-%cpu")
			b.ReportMetric((inPage[float64](tab, `drawn`)-frames)/b.Elapsed().Seconds(), "frames/s")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// processorTime adds up how long a process's threads have run.
func processorTime(pid int) (total time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		nanoseconds, _, _ := strings.Cut(string(must(os.ReadFile(file))), " ")
		total += time.Duration(must(strconv.Atoi(nanoseconds)))
	}
	return total
}
