//go:build linux && soak

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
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

// inputs are the calls that send input to an application, in hundredths of the mix.
var inputs = []chore{
	{20, "computer_click", `{"window":"W","label":"Count"}`, `"count `},
	{12, "computer_type", `{"window":"W","label":"User","text":"é N","replace":true}`, "typed"},
	{6, "computer_set", `{"window":"W","label":"Notes","value":"note N"}`, "note "},
	{4, "computer_move", `{"window":"W","label":"Payload"}`, "Payload"},
	{2, "computer_double_click", `{"window":"W","label":"Idle"}`, "Idle"},
	{2, "computer_menu", `{"window":"W","path":["Colour","Green"]}`, "Green"},
	{2, "computer_menu", `{"window":"W","path":["File","Open"]}`, "Open"},
	{2, "computer_batch", `{"window":"W","steps":[{"action":"click","label":"Greet"},{"action":"click","label":"Cancel"}]}`, "2. clicked"},
	{2, "computer_batch", `{"window":"W","steps":[{"action":"type","label":"Name","text":"N","replace":true},{"action":"key","key":"backspace"}]}`, "2. pressed"},
}

// others are the rest of the mix: readings, images and refusals.
var others = []chore{
	{2, "computer_click", `{"window":"W","label":"Delete"}`, "approval_required: "},
	{2, "computer_type", `{"window":"W","label":"Secret","text":"N"}`, "password_field: "},
	{8, "screen_observe", `{"window":"W"}`, `button "Count"`},
	{2, "screen_observe", `{"window":"W","mode":"native","marks":true}`, `button "Count"`},
	{2, "screen_observe", `{"window":"screen"}`, "Open windows"},
	{4, "screen_zoom", `{"window":"W","x1":0,"y1":0,"x2":200,"y2":100}`, ""},
	{2, "screen_read", `{"window":"W"}`, ""},
	{2, "computer_wait", `{"window":"W","text":"Payload"}`, "Payload"},
	{6, "app_list", `{}`, "window="},
	{3, "clipboard", `{"action":"write","text":"N"}`, ""},
	{3, "clipboard", `{"action":"read"}`, ""},
	{3, "screen_observe", `{"window":"nowhere N"}`, "not_found: "},
	{3, "computer_click", `{"lable":"N"}`, "invalid_argument: "},
	{2, "guard_status", `{}`, ""},
	{2, "guard_check", `{"tool":"bash"}`, ""},
	{2, "deepcanary_inbox", `{}`, ""},
}

// traceMB is so little room that traces are begun and deleted all through the run.
const traceMB = 8

// soaked is a server attached to a named session on a virtual desktop, with the windows that its callers work in.
type soaked struct {
	*agent
	session, xServer int
	probes           []*probe
	// clicks counts the clicks on Count that were answered as made, and sent does so for all of inputs.
	clicks, sent, calls atomic.Int64
}

func newSoaked(t *testing.T) *soaked {
	// A caller may wait long for its turn, and must not find its snapshot expired.
	settings := fmt.Sprintf("%s  ttlMs: 600000\ntraces: {enabled: true, pictures: true, maxMB: %d}\n", instant, traceMB)
	s := &soaked{agent: startAttached(t, options{Bare: true, Settings: settings})}
	s.xServer, s.session = s.joinOwnDesktop(), s.onlySession().PID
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
	if slices.Contains(inputs, c) && !result.IsError {
		s.sent.Add(1)
		if c == inputs[0] {
			s.clicks.Add(1)
		}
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
		for _, c := range slices.Concat(inputs, others) {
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

// held is what one process holds between rounds.
type held struct {
	// memory is its anonymous resident memory, in MiB.
	memory float64
	// segments counts its shared-memory mappings.
	descriptors, segments int
}

func (h held) String() string {
	return fmt.Sprintf("%.1f MiB, %d descriptors, %d shared-memory mappings", h.memory, h.descriptors, h.segments)
}

// usage is what each of holders holds.
type usage [len(holders)]held

var holders = [...]string{"session", "server", "X server"}

func (s *soaked) usage() (u usage) {
	for i, pid := range []int{s.session, s.server.Process.Pid, s.xServer} {
		read := func(file string) string { return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file)))) }
		u[i] = held{
			memory:      must(strconv.ParseFloat(regexp.MustCompile(`RssAnon:\s+(\d+)`).FindStringSubmatch(read("status"))[1], 64)) / 1024,
			descriptors: len(must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid)))),
			segments:    len(regexp.MustCompile(`/SYSV|/memfd:|/dev/shm/`).FindAllString(read("maps"), -1)),
		}
	}
	return u
}

// lowest takes each figure at its lowest. Garbage comes and goes, but a leak raises the floor.
func lowest(samples []usage) usage {
	low := samples[0]
	for _, u := range samples {
		for i, h := range u {
			low[i] = held{min(low[i].memory, h.memory), min(low[i].descriptors, h.descriptors), min(low[i].segments, h.segments)}
		}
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
	for i, name := range holders {
		t.Logf("the %s: early %v; late %v", name, early[i], late[i])
		if late[i].memory > early[i].memory+memorySlack || late[i].descriptors > early[i].descriptors+countSlack || late[i].segments > early[i].segments {
			t.Errorf("the %s does not stay flat", name)
		}
	}
	if early[0].segments == 0 {
		t.Error("the mappings through which the session captures were not counted")
	}
}

// tracesKeepToTheirRoom looks at the files, since listing the traces would delete those that are too many.
func (s *soaked) tracesKeepToTheirRoom() {
	s.t.Helper()
	var size int64
	check(s.t, filepath.Walk(filepath.Join(s.home, "state", "traces"), func(_ string, file fs.FileInfo, err error) error {
		if err == nil && !file.IsDir() {
			size += file.Size()
		}
		return err
	}))
	s.t.Logf("%d of %d calls sent input; the traces take %.1f MiB", s.sent.Load(), s.calls.Load(), float64(size)/(1<<20))
	// The trace that is being written can take a quarter of the room more.
	if size > traceMB<<20*5/4 || len(picturesIn(s.t, s.owner("trace", "export"))) == 0 {
		s.t.Errorf("want traces with pictures, in %d MB", traceMB)
	}
}

// goroutines counts those of a session and of its server, less the runtime's own.
type goroutines struct{ session, server int }

func goroutinesIn(dump string) (count int) {
	for _, stack := range strings.Split(dump, "\ngoroutine ")[1:] {
		if !strings.HasPrefix(stack, "0 ") && !strings.Contains(stack, "created by runtime.") {
			count++
		}
	}
	return count
}

// finish checks the clicks against the applications' own count, and ends the server and the
// session with SIGQUIT, which makes the runtime dump their goroutines.
func (s *soaked) finish() goroutines {
	s.t.Helper()
	desk.Eventually(s.t, fmt.Sprintf("exactly %d clicks", s.clicks.Load()), func() bool {
		return int64(s.probes[0].times("clicked Count")+s.probes[1].times("clicked Count")) == s.clicks.Load()
	})
	for _, p := range s.probes {
		p.unharmed()
	}
	s.nothingStaysDown()
	s.tracesKeepToTheirRoom()
	if 2*s.sent.Load() < s.calls.Load() {
		s.t.Error("fewer than half of the calls sent input")
	}
	check(s.t, syscall.Kill(s.session, syscall.SIGQUIT))
	check(s.t, s.server.Process.Signal(syscall.SIGQUIT))
	<-s.exited
	s.leavesNoProcess()
	log := must(os.ReadFile(filepath.Join(s.home, "state", "desktops", "work", "log")))
	return goroutines{goroutinesIn(string(log)), goroutinesIn(s.stderr.String())}
}

// goroutinesStayFlat compares sessions with one that has done a single round, since a dump is
// the end of a process.
func goroutinesStayFlat(t *testing.T, servers ...*soaked) {
	var late []goroutines
	for _, s := range servers {
		late = append(late, s.finish())
	}
	fresh := newSoaked(t)
	fresh.round(0, 1)
	early := fresh.finish()
	t.Logf("goroutines: %+v after %d calls, %+v after %d", early, fresh.calls.Load(), late, servers[0].calls.Load())
	grown := func(g goroutines) bool {
		return g.session > early.session+countSlack || g.server > early.server+countSlack
	}
	if early.session == 0 || early.server == 0 || slices.ContainsFunc(late, grown) {
		t.Error("goroutines do not stay flat")
	}
}

var soakRounds = flag.Int("rounds", 25, "rounds of 402 calls in the soak of four callers; at least 5")

func TestThousandsOfCallsFromFourCallers(t *testing.T) {
	const callers = 4
	rounds := max(*soakRounds, 5)
	s, began := newSoaked(t), time.Now()
	var samples []usage
	for round := range rounds {
		s.round(round, callers)
		samples = append(samples, s.usage())
		t.Logf("%5d calls, %3.0f s: %v", s.calls.Load(), time.Since(began).Seconds(), samples[round])
	}
	// The first fifth fills the caches.
	fifth := rounds / 5
	staysFlat(t, lowest(samples[fifth:2*fifth]), lowest(samples[rounds-fifth:]))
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
