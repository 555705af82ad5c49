//go:build linux && soak

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"deskhand/test/desk"
)

// chore is one kind of call. In its arguments, W stands for the window and N for a number
// that no other call has.
type chore struct {
	share           int
	tool, arguments string
	// want is a part of the answer.
	want string
}

// chores is the mix, in hundredths. Input is a small part of it, since each action waits for
// its application while the other callers queue.
var chores = []chore{
	{4, "computer_click", `{"window":"W","label":"Count"}`, `"count `},
	{2, "computer_type", `{"window":"W","label":"User","text":"é N","replace":true}`, "typed"},
	{1, "computer_menu", `{"window":"W","path":["Colour","Green"]}`, "Green"},
	{1, "computer_batch", `{"window":"W","steps":[{"action":"click","label":"Greet"},{"action":"click","label":"Cancel"}]}`, "2. clicked"},
	{1, "computer_click", `{"window":"W","label":"Delete"}`, "approval_required: "},
	{1, "computer_type", `{"window":"W","label":"Secret","text":"N"}`, "password_field: "},
	{14, "screen_observe", `{"window":"W"}`, `button "Count"`},
	{4, "screen_observe", `{"window":"W","mode":"native","marks":true}`, `button "Count"`},
	{2, "screen_observe", `{"window":"screen"}`, "Open windows"},
	{8, "screen_zoom", `{"window":"W","x1":0,"y1":0,"x2":200,"y2":100}`, ""},
	{2, "screen_read", `{"window":"W"}`, ""},
	{2, "computer_wait", `{"window":"W","text":"Payload"}`, "Payload"},
	{18, "app_list", `{}`, "window="},
	{6, "clipboard", `{"action":"write","text":"N"}`, ""},
	{6, "clipboard", `{"action":"read"}`, ""},
	{6, "screen_observe", `{"window":"nowhere N"}`, "not_found: "},
	{6, "computer_click", `{"lable":"N"}`, "invalid_argument: "},
	{6, "guard_status", `{}`, ""},
	{5, "guard_check", `{"tool":"bash"}`, ""},
	{5, "deepcanary_inbox", `{}`, ""},
}

// soaked is a server on its own virtual desktop, with the windows that its callers work in.
type soaked struct {
	*agent
	xServer int
	probes  []*probe
	// clicks counts the clicks on Count that were answered as made.
	clicks, calls atomic.Int64
}

func newSoaked(t *testing.T) *soaked {
	// A caller may wait long for its turn, and must not find its snapshot expired.
	s := &soaked{agent: start(t, options{Bare: true, Settings: instant + "  ttlMs: 600000\n"})}
	s.xServer = s.joinOwnDesktop()
	for i, name := range []string{"left", "right"} {
		s.probes = append(s.probes, s.probe(name))
		s.do("window_manage", `{"window":%s,"action":"move","x":%d,"y":30}`, js(name), 640*i)
	}
	return s
}

// call makes one call, without the log of it that the harness keeps.
func (s *soaked) call(c chore, window string) {
	arguments := strings.NewReplacer(`"W"`, js(window), `N"`, fmt.Sprint(s.calls.Add(1), `"`)).Replace(c.arguments)
	result, err := s.client.CallTool(s.t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		s.t.Errorf("%s %s: %v", c.tool, arguments, err)
		return
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError != strings.HasSuffix(c.want, ": ") || !strings.Contains(text, c.want) {
		s.t.Errorf("%s %s: want %q, got: %.600s", c.tool, arguments, c.want, text)
	}
	if c == chores[0] && !result.IsError {
		s.clicks.Add(1)
	}
}

// round has each caller work through the mix once, in an order of its own. Before that an
// application comes and goes, as must all that was kept for it.
func (s *soaked) round(number, callers int) {
	s.call(chore{tool: "app_launch", arguments: `{"name":"galculator"}`, want: `button "7"`}, "")
	s.call(chore{tool: "window_manage", arguments: `{"window":"W","action":"close"}`, want: "closed"}, "galculator")
	var group sync.WaitGroup
	for caller := range callers {
		var mix []chore
		for _, c := range chores {
			mix = append(mix, slices.Repeat([]chore{c}, c.share)...)
		}
		rand.New(rand.NewPCG(uint64(number), uint64(caller))).Shuffle(len(mix), func(i, j int) { mix[i], mix[j] = mix[j], mix[i] })
		group.Go(func() {
			for _, c := range mix {
				s.call(c, fmt.Sprint(s.probes[caller%len(s.probes)].seen.window()))
			}
		})
	}
	group.Wait()
}

// usage is what a server holds between rounds.
type usage struct {
	// memory and xMemory are the anonymous resident memory of the server and of its X server, in MiB.
	memory, xMemory float64
	// segments counts the shared-memory mappings of both.
	descriptors, segments int
}

func (u usage) String() string {
	return fmt.Sprintf("%.1f MiB, X server %.1f MiB, %d descriptors, %d shared-memory mappings", u.memory, u.xMemory, u.descriptors, u.segments)
}

func (s *soaked) usage() (u usage) {
	read := func(pid int, file string) string {
		return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))))
	}
	for pid, memory := range map[int]*float64{s.server.Process.Pid: &u.memory, s.xServer: &u.xMemory} {
		*memory = must(strconv.ParseFloat(regexp.MustCompile(`RssAnon:\s+(\d+)`).FindStringSubmatch(read(pid, "status"))[1], 64)) / 1024
		u.segments += len(regexp.MustCompile(`/SYSV|/memfd:|/dev/shm/`).FindAllString(read(pid, "maps"), -1))
	}
	u.descriptors = len(must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.server.Process.Pid))))
	return u
}

// lowest takes each figure at its lowest. Garbage comes and goes, but a leak raises the floor.
func lowest(samples []usage) usage {
	low := samples[0]
	for _, u := range samples {
		low = usage{min(low.memory, u.memory), min(low.xMemory, u.xMemory), min(low.descriptors, u.descriptors), min(low.segments, u.segments)}
	}
	return low
}

// What may come and go with no leak: a heap between two collections, with SQLite's page
// caches filling; and a pooled database connection, or a timer's goroutine.
const (
	memorySlack = 8
	countSlack  = 2
)

func staysFlat(t *testing.T, early, late usage) {
	t.Helper()
	t.Logf("early: %v", early)
	t.Logf("late:  %v", late)
	if late.memory > early.memory+memorySlack || late.xMemory > early.xMemory+memorySlack ||
		late.descriptors > early.descriptors+countSlack || late.segments > early.segments || early.segments == 0 {
		t.Error("the server does not stay flat")
	}
}

// finish checks the clicks against the applications' own count, and ends the server with
// SIGQUIT. It gives the number of goroutines in the runtime's dump, less the runtime's own.
func (s *soaked) finish() (goroutines int) {
	s.t.Helper()
	desk.Eventually(s.t, fmt.Sprintf("exactly %d clicks", s.clicks.Load()), func() bool {
		return int64(s.probes[0].times("clicked Count")+s.probes[1].times("clicked Count")) == s.clicks.Load()
	})
	for _, p := range s.probes {
		p.unharmed()
	}
	s.nothingStaysDown()
	check(s.t, s.server.Process.Signal(syscall.SIGQUIT))
	<-s.exited
	for _, stack := range strings.Split(s.stderr.String(), "\ngoroutine ")[1:] {
		if !strings.HasPrefix(stack, "0 ") && !strings.Contains(stack, "created by runtime.") {
			goroutines++
		}
	}
	s.leavesNoProcess()
	return goroutines
}

// goroutinesStayFlat compares servers with one that has done a single round, since a dump is
// the end of a server.
func goroutinesStayFlat(t *testing.T, servers ...*soaked) {
	var late []int
	for _, s := range servers {
		late = append(late, s.finish())
	}
	fresh := newSoaked(t)
	fresh.round(0, 1)
	early := fresh.finish()
	t.Logf("goroutines: %d after %d calls, %v after %d", early, fresh.calls.Load(), late, servers[0].calls.Load())
	if early == 0 || slices.Max(late) > early+countSlack {
		t.Error("goroutines do not stay flat")
	}
}

func TestTenThousandCallsFromFourCallers(t *testing.T) {
	const rounds, callers, compared = 25, 4, 5
	s, began := newSoaked(t), time.Now()
	var samples []usage
	for round := range rounds {
		s.round(round, callers)
		samples = append(samples, s.usage())
		t.Logf("%5d calls, %3.0f s: %v", s.calls.Load(), time.Since(began).Seconds(), samples[round])
	}
	// The first rounds fill the caches.
	staysFlat(t, lowest(samples[compared:2*compared]), lowest(samples[rounds-compared:]))
	goroutinesStayFlat(t, s)
}

func TestEightVirtualDesktopsAtOnce(t *testing.T) {
	const desktops, rounds = 8, 4
	var servers []*soaked
	for range desktops {
		servers = append(servers, newSoaked(t))
	}
	samples := make([][]usage, desktops)
	var group sync.WaitGroup
	for i, s := range servers {
		group.Go(func() {
			for round := range rounds {
				s.round(round, 1)
				samples[i] = append(samples[i], s.usage())
			}
		})
	}
	group.Wait()
	for _, own := range samples {
		staysFlat(t, own[1], lowest(own[2:]))
	}
	goroutinesStayFlat(t, servers...)
}
