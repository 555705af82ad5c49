//go:build linux && full

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"deskhand/test/desk"
)

const (
	shellsBlocked = "pythonOnly: {enabled: true, provideTool: true}\n"
	// Its output is not in its text, so only a run can show it.
	sumCommand, sumOutput = "echo ran-$((40 + 2))", "ran-42"
)

func TestDshDrivesTheCalculatorUnderPythonOnly(t *testing.T) {
	d := setUpDsh(t, instant+shellsBlocked+"toolGuard: {denyTools: [ralph, 'job_*', clipboard]}\n")
	d.headless().has("Python-only mode is on").lacks("lifted")
	d.systemPrompt().has("Python-only mode is on. These tools are blocked")
	for tool, want := range map[string]bool{"bash": false, "ralph": false, "job_list": false, ours + "clipboard": false, "read": true, ours + "python": true} {
		if d.sees(tool) != want {
			t.Errorf("the model sees %s: %t", tool, !want)
		}
	}

	size := d.call(ours+"app_launch", `{"name":"galculator"}`).size()
	d.call(ours+"computer_batch", `{"steps":[{"action":"click","label":"6"},{"action":"click","label":"+"},{"action":"click","label":"7"},{"action":"click","label":"="}]}`).has(`value="13"`)
	if got := d.call(ours+"screen_observe", `{"mode":"native"}`).image().Bounds().Size(); got != size {
		t.Errorf("the model got an image of %v for a window of %v", got, size)
	}
	if windows := d.desktop.Output(t, "xwininfo", "-root", "-tree"); strings.Contains(windows, "galculator") {
		t.Error("a headless dsh used the desktop that it inherited")
	}

	d.bash(sumCommand).has("tool_denied: bash", "python").lacks(sumOutput)
	d.call("job_list", `{}`).has("tool_denied: job_list")
	d.call(ours+"python", `{"code":"print(6 * 7000)"}`).has("42000")
	for _, path := range []string{filepath.Join(d.home, "config.yaml"), d.patches} {
		d.call("write", `{"file_path":%s,"content":"{}"}`, js(path)).has("tool_denied")
	}

	d.call("subagent", `{"description":"help","prompt":"the subtask","run_in_background":false}`).has("the subtask", "Python-only mode is on")
	if d.sees("bash") {
		t.Error("the subagent sees bash")
	}
	d.bash(sumCommand).has("tool_denied: bash").lacks(sumOutput)
	d.finish("the subtask is done")
	d.listen().has("the subtask is done")

	d.configure(instant)
	d.idleUntil("the lifted notice", func(news reply) bool { return strings.Contains(news.Text, "lifted: the owner switched it off") })
	d.idleUntil("bash coming back", func(reply) bool { return d.sees("bash") })
	d.systemPrompt().lacks("Python-only")
	d.bash(sumCommand).has(sumOutput).lacks("lifted")
	d.end()
}

func TestDshKeepsDenyingWithoutItsBridgeAndTellsOfBeingDisabled(t *testing.T) {
	d := setUpDsh(t, shellsBlocked)
	d.headless()
	note := filepath.Join(d.work, "note.txt")
	write := func() reply { return d.call("write", `{"file_path":%s,"content":"hello"}`, js(note)) }

	bridge := d.child("bridge")
	if bridge == 0 {
		t.Fatal("no bridge is running")
	}
	check(t, os.Rename(d.program, d.program+".away"))
	check(t, syscall.Kill(bridge, syscall.SIGKILL))
	d.bash(sumCommand).has("tool_denied: bash").lacks(sumOutput)
	write().has("unavailable: deskhand's bridge is down")
	d.call("glob", `{"pattern":"*.none"}`).lacks("Error")
	if d.sees("bash") {
		t.Error("bash came back into the list")
	}

	check(t, os.Rename(d.program+".away", d.program))
	desk.Eventually(t, "a new bridge", func() bool { return d.child("bridge") != 0 })
	desk.Eventually(t, "a write being judged", func() bool { return !strings.Contains(write().Text, "unavailable") })
	fileHolds(t, note, "hello")
	d.bash(sumCommand).has("tool_denied: bash")

	check(t, os.WriteFile(d.patches, append(must(os.ReadFile(d.patches)), "- { id: deskhand, disabled: true }\n"...), 0o600))
	d.idleUntil("the lifted notice", func(news reply) bool { return strings.Contains(news.Text, "lifted: the deskhand plugin was disabled") })
	d.bash(sumCommand).has(sumOutput)
	d.end()
}

func TestDshFillsTheInbox(t *testing.T) {
	pressed := filepath.Join(t.TempDir(), "pressed")
	d := setUpDsh(t, instant+dangerousApp(pressed))
	d.headless().lacks("Python-only")
	for range 3 {
		d.bash("ls PRIVATE-WORDS").has("No such file")
	}
	d.inboxBecomes("C2 TOOL_FAILURE_LOOP")

	// A headless dsh has no one to ask, so the approval waits for a terminal.
	d.call(ours+"app_launch", `{"name":"ask"}`).has(`button "Delete"`)
	held := d.call(ours+"computer_click", `{"label":"Delete"}`).has("approval_required", "--home "+d.home)
	d.inboxBecomes("C3 HUMAN_APPROVAL_REQUIRED", "C2 TOOL_FAILURE_LOOP")
	d.approve(held.approval())
	d.call(ours+"computer_click", `{"label":"Delete"}`).has("clicked")
	fileHolds(t, pressed, "pressed")
	d.end()
	d.inboxBecomes("C2 TOOL_FAILURE_LOOP", "C1 TASK_COMPLETED")

	check(t, filepath.WalkDir(d.home, func(path string, _ fs.DirEntry, err error) error {
		state, _ := os.ReadFile(path)
		for _, said := range []string{"PRIVATE-WORDS", "No such file", "follow the script", "all done", d.work} {
			if bytes.Contains(state, []byte(said)) {
				t.Errorf("%s holds %q", path, said)
			}
		}
		return err
	}))
}

func TestDshReportsCompaction(t *testing.T) {
	d := setUpDsh(t, "{}")
	d.headless()
	for i := range 8 {
		d.bash(fmt.Sprintf("seq %d 1500", i))
	}
	d.tokens.Store(35000) // of 40,000; dsh compacts at 80%
	d.bash("true")
	d.inboxBecomes("C1 COMPACTION_OCCURRED")
}

func TestDshGuardsCallsMadeFromCode(t *testing.T) {
	d := setUpDsh(t, shellsBlocked)
	d.desktop.Env = append(d.desktop.Env, "DSH_TOOLS_MODE=code")
	d.headless()
	code := fmt.Sprintf(`return await tools.bash({command: %s, description: "run it"})`, js(sumCommand))
	d.call("run_code", `{"code":%s,"description":"run it"}`, js(code)).has("tool_denied: bash").lacks(sumOutput)
}

func TestDshThatFreezesOrDiesIsAnOutage(t *testing.T) {
	d := setUpDsh(t, "attention: {healthPollSeconds: 5}\n")
	d.headless()
	check(t, syscall.Kill(d.process.PID, syscall.SIGSTOP))
	t.Cleanup(func() { _ = syscall.Kill(d.process.PID, syscall.SIGCONT) })
	d.inboxBecomes("C3 HOST_UNREACHABLE")
	check(t, syscall.Kill(d.process.PID, syscall.SIGCONT))
	d.inboxBecomes()

	children := d.children()
	check(t, syscall.Kill(d.process.PID, syscall.SIGKILL))
	d.inboxBecomes("C3 HOST_UNREACHABLE")
	for _, pid := range children {
		desk.Eventually(t, commandLine(pid)+"ending", func() bool { return commandLine(pid) == "" })
	}
}

func TestDshDoesNotBootWithRulesThatWereNeverGood(t *testing.T) {
	d := setUpDsh(t, "pythonOnly:\n  enabeld: true\n")
	d.boot("--profile", "headless", "follow the script")
	desk.Eventually(t, "dsh giving up", d.process.Exited)
	reply{t: t, call: "dsh", Text: d.process.Output()}.has("line 2", "enabeld")
	if len(d.requests) > 0 {
		t.Error("the model was called all the same")
	}
}
