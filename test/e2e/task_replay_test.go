//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"deskhand/trace"
)

// With -replays N, each task is recorded once and then replayed N times. A replay is the same test
// in a new process, so it has new files, a new desktop and its own checks of the outcome. There
// its calls only get the recorded answers, and at the last that acts, `deskhand replay` does the
// whole task. What the calls would have typed or opened gives the parameters.
//
// So a task needs nothing for this, if it checks its outcome after its last action. It can use vary
// for text that should differ.

var (
	replays   = flag.Int("replays", 0, "replay each task this many times")
	replayOf  = flag.String("replay-of", "", "the recording that this process replays")
	replayRun = flag.Int("replay-run", 0, "which replay this process is")
)

// vary gives the first value to a task's own run, and the others in turn to its replays.
func vary[T any](recorded T, others ...T) T {
	if *replayOf == "" {
		return recorded
	}
	return others[*replayRun%len(others)]
}

// exchange is one of a task's calls.
type exchange struct {
	Tool, Arguments, Text string
	JPEG                  []byte
	Refused               bool
}

// recording is a task as it was first done.
type recording struct {
	Routine   string
	Calls     []exchange
	Approvals int

	// next is the call that a replay has come to, and values maps each recorded text to its own.
	next   int
	values map[string]string
}

// recordTask has the task replayed once it has passed, or makes this run one of those replays.
// It gives what the table of tasks says of them.
func (a *agent) recordTask() (replayed func() string) {
	a.task = &recording{values: map[string]string{}}
	if *replayOf != "" {
		check(a.t, json.Unmarshal(must(os.ReadFile(*replayOf)), a.task))
	}
	return func() string {
		if *replays == 0 || a.t.Failed() {
			return ""
		}
		return fmt.Sprintf(", replayed %d of %d", a.replayTask(), *replays)
	}
}

func (a *agent) replaying() bool { return a.task != nil && *replayOf != "" }

func (a *agent) replayTask() (passed int) {
	a.task.Routine = a.owner("trace", "export", "--routine")
	a.t.Log(a.task.Routine)
	file := filepath.Join(a.home, "recording.json")
	check(a.t, os.WriteFile(file, must(json.Marshal(a.task)), 0o600))
	for run := range *replays {
		test := exec.Command(os.Args[0], "-test.run", "^"+strings.ReplaceAll(a.t.Name(), "/", "$/^")+"$", "-replay-of", file, "-replay-run", fmt.Sprint(run))
		test.Env = append(os.Environ(), "DESKHAND_BINARY="+binary)
		if output, err := test.CombinedOutput(); err != nil {
			a.t.Errorf("replay %d: %v\n%s", run+1, err, output)
		} else {
			passed++
		}
	}
	return passed
}

func (a *agent) noteCall(tool, arguments string, r reply) {
	if a.task != nil {
		a.cost.mu.Lock()
		defer a.cost.mu.Unlock()
		a.task.Calls = append(a.task.Calls, exchange{tool, arguments, r.Text, r.JPEG, r.Refused})
	}
}

// noteApproval counts an approval, and reports whether it is a replay's, which is given when it is asked for.
func (a *agent) noteApproval() bool {
	if a.task != nil && !a.replaying() {
		a.task.Approvals++
	}
	return a.replaying()
}

// recordedReply stands in for a call in a replay.
func (a *agent) recordedReply(r reply, tool, arguments string) reply {
	task := a.task
	if task.next == len(task.Calls) || task.Calls[task.next].Tool != tool {
		a.t.Fatalf("%s is not call %d of the recording", r.call, task.next+1)
	}
	was := task.Calls[task.next]
	task.next++
	before, now := textsIn(was.Arguments), textsIn(arguments)
	for i := range min(len(before), len(now)) {
		task.pair(before[i], now[i])
	}
	if trace.Acts(tool) && !slices.ContainsFunc(task.Calls[task.next:], func(e exchange) bool { return trace.Acts(e.Tool) }) {
		a.replayRoutine()
	}
	r.Raw, r.Text, r.JPEG, r.Refused, r.recorded = was.Text, unfolded(was.Text), was.JPEG, was.Refused, true
	return r
}

// textsIn gives the strings of a JSON text, in order.
func textsIn(arguments string) (texts []string) {
	for decoder := json.NewDecoder(strings.NewReader(arguments)); ; {
		token, err := decoder.Token()
		if err != nil {
			return texts
		}
		if text, ok := token.(string); ok {
			texts = append(texts, text)
		}
	}
}

// pair notes a text's new value, and those of its lines and cells, which may be parameters by themselves.
func (r *recording) pair(before, now string) {
	pieces := func(text string) []string {
		return append(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\t' }), strings.Trim(text, "\n\t"))
	}
	if old, fresh := pieces(before), pieces(now); len(old) == len(fresh) {
		for i := range old {
			if old[i] != fresh[i] {
				r.values[old[i]] = fresh[i]
			}
		}
	}
}

// places are where each replay puts the task's window: x, y, width and height.
var places = [][4]int{{90, 70, 1000, 660}, {10, 40, 1200, 720}, {260, 110, 900, 620}, {150, 30, 1100, 750}, {40, 130, 960, 640}}

// routineFile is as much of a routine as a replay edits.
type routineFile struct {
	Parameters map[string]string      `yaml:"parameters,omitempty"`
	Steps      []map[string]yaml.Node `yaml:"steps"`
}

// rearrange adds the steps that move and resize the first window that the routine works in after its start
// or a launch, which is not a dialog that it only closes. One that goes by x and y, as it does with no tree, is only moved.
func (f *routineFile) rearrange(byPoints bool) (done bool) {
	place := places[*replayRun%len(places)]
	move := fmt.Sprintf("{do: window_manage, action: move, x: %d, y: %d, width: %d, height: %d}", place[0], place[1], place[2], place[3])
	arrangement := "[{do: window_manage, action: restore}, " + move + "]"
	if byPoints {
		arrangement = fmt.Sprintf("[{do: window_manage, action: move, x: %d, y: %d}]", place[0], place[1])
	}
	var steps []map[string]yaml.Node
	arranged := false
	for _, step := range f.Steps {
		closes := bytes.Contains(must(yaml.Marshal(step["expect"])), []byte("closes: true"))
		if do := step["do"].Value; do == "app_launch" {
			arranged = false
		} else if !arranged && do != "wait" && !closes {
			var added []map[string]yaml.Node
			_ = yaml.Unmarshal([]byte(arrangement), &added) // it is written above
			if window, named := step["window"]; named {
				added[0]["window"] = window
			}
			steps, arranged = append(steps, added...), true
		}
		steps = append(steps, step)
	}
	f.Steps = steps
	return arranged
}

// replayRoutine runs `deskhand replay`, and approves as many actions as the owner did the first time.
func (a *agent) replayRoutine() {
	var file routineFile
	check(a.t, yaml.Unmarshal([]byte(a.task.Routine), &file))
	if !file.rearrange(strings.Contains(a.task.Routine, " size: ")) {
		a.t.Fatal("the routine has no window to move")
	}
	path := filepath.Join(a.t.TempDir(), "routine.yaml")
	check(a.t, os.WriteFile(path, must(yaml.Marshal(file)), 0o600))
	args := []string{"replay", path, "--wait"}
	for name, recorded := range file.Parameters {
		if value, differs := a.task.values[recorded]; differs {
			args = append(args, "--set", name+"="+value)
		}
	}
	replay, output := a.command(args...), &syncBuffer{}
	// The application that it launches outlives it, and would hold a pipe open.
	replay.Stdout, replay.Stderr, replay.WaitDelay = output, output, time.Second
	check(a.t, replay.Start())
	ended := make(chan struct{})
	go func() {
		_ = replay.Wait()
		close(ended)
	}()
	for approved := 0; ; {
		select {
		case <-ended:
			if !replay.ProcessState.Success() || approved != a.task.Approvals {
				a.t.Fatalf("deskhand %q, with %d of %d approvals:\n%s", args, approved, a.task.Approvals, output)
			}
			a.t.Logf("deskhand %q:\n%s", args, output)
			return
		case <-time.After(100 * time.Millisecond):
		}
		if questions := strings.Split(output.String(), "Waiting for the owner:"); len(questions) > approved+1 {
			approved++
			a.approveNow(reply{t: a.t, Text: questions[approved]}.approval())
		}
	}
}
