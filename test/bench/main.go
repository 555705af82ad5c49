//go:build linux

// Bench times deskhand beside cua-driver, turn about on one virtual desktop, and prints the
// table of docs/performance.md. Run it with `make bench`, on a machine that is otherwise idle.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"deskhand/platform/linux/virtual"
)

var rounds = flag.Int("rounds", 9, "timings of each kind, of which the median is printed")

// A failure here only ends the run, so it is a panic.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type bench struct {
	folder      string
	env         []string
	ours, human *ours
	peer        *peer
}

func main() {
	flag.Parse()
	installPeer()
	b := &bench{folder: must(os.MkdirTemp("", "deskhand-bench"))}
	defer os.RemoveAll(b.folder)
	desktop := must(virtual.Start(context.Background(), virtual.Options{
		Size: image.Pt(1920, 1080), Env: []string{"HOME=" + b.folder, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"},
	}))
	defer desktop.Close()
	b.env = desktop.Env()

	browser := []string{"chromium", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(b.folder, "chromium")}
	if os.Geteuid() == 0 {
		browser = append(browser, "--no-sandbox")
	}
	b.ours = startOurs(b.env, newHome(b.folder, "computerUse:\n  motion: instant\n  apps:\n    factory: [gtk3-widget-factory]\n    browser: "+string(must(json.Marshal(browser)))))
	defer b.ours.close()
	b.human = startOurs(b.env, newHome(b.folder, "{}"))
	defer b.human.close()
	b.peer = startPeer(b.env)
	defer b.peer.close()

	fmt.Println("| Work | cua-driver | deskhand | Ratio | deskhand's first | Its slowest |\n|---|---|---|---|---|---|")
	b.startUp()
	b.with("galculator", "", `"sqrt"`, func(w window) { b.observe("galculator", w); b.click(w); b.sum(w) })
	b.with("mousepad", "", "Search", func(w window) { b.observe("Mousepad", w); b.typing(w) })
	b.with("factory", "", "Page 2", func(w window) { b.observe("gtk3-widget-factory", w); b.screenshot() })
	b.with("LibreOffice Calc", "", "Sheet1", func(w window) { b.observe("Calc", w) })
	for _, controls := range []int{2000, 20000} {
		b.with("browser", b.page(controls), "Link 3", func(w window) {
			b.observe(fmt.Sprintf("a Chromium page of %d controls", controls), w)
			b.query(controls, w)
		})
	}
	b.footprint()
}

// with runs measurements on one application, alone on the desktop.
func (b *bench) with(app, open, ready string, measure func(window)) {
	w := b.ours.call("app_launch", fmt.Sprintf(`"name":%q,"open":%q`, app, open)).window()
	b.ours.call("computer_wait", fmt.Sprintf(`"text":%q,"ms":50000`, strings.Trim(ready, `"`)))
	pid := must(strconv.Atoi(w.pid))
	// Applications go on loading for a while after they look ready.
	for range 60 {
		before := cpuTime(pid)
		if time.Sleep(time.Second); cpuTime(pid)-before < time.Second/4 {
			break
		}
	}
	measure(w)
	check(syscall.Kill(pid, syscall.SIGKILL))
	b.ours.call("computer_wait", w.forUs()+`,"gone":"`+strings.Trim(ready, `"`)+`"`)
}

// race alternates the sides after one warm-up of each, and prints their medians, with our first and slowest times.
func race(work string, rounds int, theirs, ours func() time.Duration) {
	var their, our []time.Duration
	for range rounds + 1 {
		their, our = append(their, theirs()), append(our, ours())
	}
	first, slowest := our[0], slices.Max(our)
	median := func(times []time.Duration) float64 {
		slices.Sort(times[1:])
		return times[1+rounds/2].Seconds() * 1000
	}
	fmt.Printf("| %s | %.0f ms | %.0f ms | %.1fx | %d ms | %d ms |\n",
		work, median(their), median(our), median(their)/median(our), first.Milliseconds(), slowest.Milliseconds())
}

func (b *bench) startUp() {
	home := newHome(b.folder, "{}")
	race("Start to tool list", *rounds, func() time.Duration {
		start := time.Now()
		defer startPeer(b.env).close()
		return time.Since(start)
	}, func() time.Duration {
		start := time.Now()
		defer startOurs(b.env, home).close()
		return time.Since(start)
	})
	fmt.Printf("| Tool list | %.1f kB | %.1f kB | %.1fx |\n", kB(b.peer.listBytes), kB(b.ours.listBytes), kB(b.peer.listBytes)/kB(b.ours.listBytes))
}

func kB(bytes int) float64 { return float64(bytes) / 1000 }

func (b *bench) observe(name string, w window) {
	var theirs peerAnswer
	race("Observe "+name, *rounds,
		func() time.Duration { theirs = b.peer.tree(w); return theirs.took() },
		func() time.Duration { return b.ours.call("screen_observe", w.forUs()).took })
	our := b.ours.call("screen_observe", w.forUs()+`,"maxElements":500`) // unfolded, to compare the names
	var missing []string
	for _, e := range theirs.Data.Elements {
		// U+FFFC stands for a child, and deskhand cuts long names.
		name := fmt.Sprintf("%.30q", strings.Trim(e.Label, " \ufffc"))
		if entry := e.Role + " " + name; !strings.Contains(our.text, strings.Trim(name, `"`)) && !slices.Contains(missing, entry) {
			missing = append(missing, entry)
		}
	}
	fmt.Fprintf(os.Stderr, "  (%d lines against %d elements; %d names only cua-driver has: %.900s)\n",
		strings.Count(our.text, "\n["), len(theirs.Data.Elements), len(missing), strings.Join(missing, ", "))
}

// query has no peer, which gives up on these pages.
func (b *bench) query(controls int, w window) {
	link := fmt.Sprintf(`"Link %d"`, controls/2-1)
	browser, server := must(strconv.Atoi(w.pid)), b.ours.process.Process.Pid
	theirs, ours := cpuTime(browser), cpuTime(server)
	var times []time.Duration
	for range 3 {
		times = append(times, b.ours.call("screen_observe", w.forUs()+`,"query":`+link).expect("link "+link).took)
	}
	whole := (times[0] + times[1] + times[2]).Seconds()
	fmt.Fprintf(os.Stderr, "  (the browser's main process ran for %.0f%% of that time, and deskhand for %.0f%%)\n",
		100*(cpuTime(browser)-theirs).Seconds()/whole, 100*(cpuTime(server)-ours).Seconds()/whole)
	first := times[0]
	slices.Sort(times)
	fmt.Printf("| Find its last link with `query` | | %d ms | | %d ms | %d ms |\n", times[1].Milliseconds(), first.Milliseconds(), times[2].Milliseconds())
}

func (b *bench) screenshot() {
	race("1080p screen to a model-ready image", *rounds,
		func() time.Duration { return b.peer.call("get_desktop_state", "").took() },
		func() time.Duration { return b.ours.call("screen_observe", `"window":"screen"`).took })
}

// click has the peer press 7 and us press AC, so that each click has a result to find.
func (b *bench) click(w window) {
	for _, side := range []struct {
		motion string
		server *ours
	}{{"instant", b.ours}, {"human", b.human}} {
		race("Click, then know the result (`"+side.motion+"`)", *rounds, func() time.Duration {
			clicked, after := b.peer.click(w, b.peer.tree(w), "7"), b.peer.tree(w)
			if !after.shows("7") {
				panic("cua-driver's click did not land")
			}
			return clicked.took() + after.took()
		}, func() time.Duration {
			side.server.call("screen_observe", w.forUs())
			side.server.call("computer_move", `"label":"0"`) // so that the pointer has a way to go
			return side.server.call("computer_click", `"label":"AC"`).expect(`value="0"`).took
		})
	}
}

func (b *bench) sum(w window) {
	var theirBytes, ourBytes int
	race("Calculator 1 + 2 = by clicks (7 calls against 2)", *rounds, func() (took time.Duration) {
		calls := []peerAnswer{b.peer.call("list_windows", ""), b.peer.tree(w)}
		for _, key := range []string{"1", "+", "2", "="} {
			calls = append(calls, b.peer.click(w, calls[1], key))
		}
		theirBytes = 0
		for _, call := range append(calls, b.peer.tree(w)) {
			took, theirBytes = took+call.took(), theirBytes+call.Bytes
		}
		return took
	}, func() time.Duration {
		b.ours.call("screen_observe", w.forUs()).expect(`value="3"`) // the peer's sum
		b.ours.call("computer_click", `"label":"AC"`)
		seen := b.ours.call("screen_observe", `"window":"galculator"`)
		done := b.ours.call("computer_batch", `"steps":[{"action":"click","label":"1"},{"action":"click","label":"+"},{"action":"click","label":"2"},{"action":"click","label":"="}]`).expect(`value="3"`)
		b.ours.call("computer_click", `"label":"AC"`)
		ourBytes = seen.bytes + done.bytes
		return seen.took + done.took
	})
	fmt.Printf("| The same, in bytes of results | %.1f kB | %.1f kB | %.1fx |\n", kB(theirBytes), kB(ourBytes), kB(theirBytes)/kB(ourBytes))
}

func (b *bench) typing(w window) {
	text := strings.Repeat("The quick brown fox ", 50)
	empty := func() {
		b.ours.call("screen_observe", w.forUs())
		b.ours.call("computer_type", `"text":"","replace":true`)
	}
	// Three rounds, since each of the peer's takes ten seconds.
	race("Type 1,000 characters (cua-driver as keys; deskhand verified)", 3, func() time.Duration {
		empty()
		return b.peer.call("type_text", fmt.Sprintf(`%s,"text":%q,"delivery_mode":"foreground"`, w.forPeer(), text)).took()
	}, func() time.Duration {
		empty()
		return b.ours.call("computer_type", fmt.Sprintf(`"text":%q`, text)).expect("brown fox").took
	})
}

// page writes a page of links and fields in equal numbers.
func (b *bench) page(controls int) string {
	var html strings.Builder
	html.WriteString("<!doctype html><title>Controls</title>")
	for i := range controls / 2 {
		fmt.Fprintf(&html, `<p><a href="#%d">Link %[1]d</a> <input aria-label="Field %[1]d">`, i)
	}
	path := filepath.Join(b.folder, fmt.Sprint(controls, ".html"))
	check(os.WriteFile(path, []byte(html.String()), 0o600))
	return path
}

func (b *bench) footprint() {
	their, our := b.peer.process.Process.Pid, b.ours.process.Process.Pid
	fmt.Printf("| Memory after all this (RSS) | %.0f MiB | %.0f MiB | %.1fx |\n", resident(their), resident(our), resident(their)/resident(our))
	time.Sleep(5 * time.Second) // the agent cursor fades
	theirs, ours := cpuTime(their), cpuTime(our)
	time.Sleep(10 * time.Second)
	fmt.Printf("| CPU in 10 idle seconds | %d ms | %d ms | |\n", (cpuTime(their) - theirs).Milliseconds(), (cpuTime(our) - ours).Milliseconds())
}

// resident is in MiB.
func resident(pid int) float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

// cpuTime is how long a process has run, by the clock that clock_getcpuclockid(3) would name.
func cpuTime(pid int) time.Duration {
	const scheduled = 2
	var spent unix.Timespec
	check(unix.ClockGettime(int32(^pid<<3|scheduled), &spent))
	return time.Duration(spent.Nano())
}
