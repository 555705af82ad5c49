//go:build linux && full

package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"deskhand/test/desk"
)

// BenchmarkTakeOver measures from the owner's key in the console to the frame that shows its effect on a
// 1280x800 virtual desktop. The keys come at a quick typist's pace.
func BenchmarkTakeOver(b *testing.B) {
	home := b.TempDir()
	settings := fmt.Sprintf("computerUse: {apps: {flip: [/usr/bin/python3, %s]}}\n", js(must(filepath.Abs("testdata/flip.py"))))
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600); err != nil {
		b.Fatal(err)
	}
	desktop := desk.Start(b, desk.Options{Env: []string{"DESKHAND_HOME=" + home}})
	server := desktop.Run(b, binary, "serve", "--display", "virtual")
	must(io.WriteString(server.Stdin, ``+
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`+"\n"+
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"app_launch","arguments":{"name":"flip"}}}`+"\n"))
	desk.Eventually(b, "the launch", func() bool { return strings.Contains(server.Output(), "launched") })
	tab := openBrowserTab(b)
	tab.inject(`window.delays = []
		let pressed = 0, white = false
		addEventListener('input', () => { pressed = performance.now() }, true)
		const drawImage = CanvasRenderingContext2D.prototype.drawImage
		CanvasRenderingContext2D.prototype.drawImage = function (...a) {
			drawImage.apply(this, a)
			if (this.getImageData(640, 400, 1, 1).data[0] > 128 === white) return
			white = !white
			if (pressed) delays.push(performance.now() - pressed)
		}`)
	tab.visit(startConsole(b, desktop.Env).link)
	tab.takeOver()
	for name, key := range map[string]string{"letter": "a", "chinese": "好"} {
		b.Run(name, func(b *testing.B) {
			inPage[bool](tab, `delays.length = 0, true`)
			for n := 1; b.Loop(); n++ {
				must(chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: key}))
				tab.until(`delays.length === %d`, n)
				time.Sleep(100 * time.Millisecond)
			}
			delays := slices.Sorted(slices.Values(inPage[[]float64](tab, `delays`)))
			b.ReportMetric(delays[len(delays)/2], "median-ms")
			b.ReportMetric(delays[len(delays)*9/10], "p90-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}
