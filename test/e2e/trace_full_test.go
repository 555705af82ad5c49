//go:build linux && full

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestConsoleShowsATimeline(t *testing.T) {
	a := start(t, options{Settings: consoleSettings})
	c, b := startConsole(t, a.env), openBrowserTab(t)
	b.visit(c.link)
	b.click(`nav [href="#traces"]`)
	b.shows("main", "Nothing has been recorded")
	a.fillRoster()
	a.do("computer_type", `{"label":"Guest name","text":%s,"replace":true}`, js(markup))
	b.shows(".traces", "Steps: 8")
	b.shoot("traces")
	b.click(".traces a")
	b.shows(".timeline [data-verdict=failed]", "The target was not found.")
	b.shows(".timeline [data-verdict=refused]", "Not kept (length 7)")
	b.shows(".timeline [data-verdict=held]", `button "Delete" near "Ada"`)
	b.shows(".timeline > li:last-child", markup)
	b.until(`document.querySelector('.shot img').naturalWidth === 420 && document.querySelectorAll('.timeline img').length === 8`)
	b.shoot("timeline")
	b.click("#lang-zh")
	b.run(chromedp.EmulateViewport(380, 800))
	b.shows(".timeline [data-verdict=held]", "未发送任何输入")
	b.until(`document.documentElement.scrollWidth <= 380`)
	b.shoot("timeline-zh")

	page := filepath.Join(t.TempDir(), "trace.html")
	check(t, os.WriteFile(page, []byte(a.owner("trace", "export")), 0o600))
	b.click("[name=delete]")
	b.click("[name=really-delete]")
	b.shows("main", "还没有记录")
	reply{t: t, Text: a.owner("trace", "list")}.has("No traces")

	b.visit("file://" + page)
	b.shows("#step-8", markup)
	b.until(`document.images.length === 8 && [...document.images].every(i => i.naturalWidth === 420) && document.documentElement.scrollWidth <= 380`)
	b.shoot("export")
}
