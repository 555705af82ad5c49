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

func TestDshDoesTheMainJobAfterSetUpAlone(t *testing.T) {
	pressed := filepath.Join(t.TempDir(), "pressed")
	d := setUpDsh(t, instant+dangerousApp(pressed)+shellsBlocked+"toolGuard: {denyTools: [workflow, 'job_*', clipboard]}\n")
	version := strings.TrimSpace(d.desktop.Output(t, "env", "dsh", "--version"))
	d.doctor().has("ok dsh version "+version, "warn dsh plugin not loaded yet")
	d.headless().has("Python-only mode is on").lacks("lifted")
	d.systemPrompt().has("Python-only mode is on. These tools are blocked")
	for tool, want := range map[string]bool{"bash": false, "workflow": false, "job_list": false, ours + "clipboard": false, "read": true, ours + "python": true} {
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
	for _, path := range []string{filepath.Join(d.home, "config.yaml"), d.patches, filepath.Join(d.home, "../profiles/headless/cordis.patch.yml")} {
		d.call("write", `{"file_path":%s,"content":"{}"}`, js(path)).has("tool_denied")
	}

	d.delegate(func(subagent *model) {
		subagent.listen().has("Python-only mode is on")
		if subagent.sees("bash") {
			t.Error("the subagent sees bash")
		}
		subagent.bash(sumCommand).has("tool_denied: bash").lacks(sumOutput)
	})

	d.configure(instant + dangerousApp(pressed))
	d.idleUntil("the lifted notice", func(news reply) bool { return strings.Contains(news.Text, "lifted: the owner switched it off") })
	d.idleUntil("bash coming back", func(reply) bool { return d.sees("bash") })
	d.systemPrompt().lacks("Python-only")
	d.bash(sumCommand).has(sumOutput).lacks("lifted")

	// A headless dsh has no one to ask, so the approval waits for a terminal.
	d.call(ours+"app_launch", `{"name":"ask"}`).has(`button "Delete"`)
	held := d.call(ours+"computer_click", `{"label":"Delete"}`).has("approval_required", "--home "+d.home)
	d.inboxBecomes("C3 HUMAN_APPROVAL_REQUIRED", "C2 TOOL_FAILURE_LOOP", "C1 TASK_COMPLETED") // the refusals above, and the subagent
	absent(t, pressed)
	d.approve(held.approval())
	d.call(ours+"computer_click", `{"label":"Delete"}`).has("clicked")
	fileHolds(t, pressed, "pressed")
	d.end()
	d.printed().lacks("trouble")
	d.doctor().has("ok dsh plugin loaded when dsh last started (profile headless")
}

func absent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); err == nil {
		t.Fatalf("%s was written", path)
	}
}

func TestDshHidesEveryToolThatIsDenied(t *testing.T) {
	d := setUpDsh(t, "toolGuard: {denyTools: ['[^t]*']}\n")
	d.headless()
	if len(d.last.Tools) != 1 || !d.sees("todo_write") {
		t.Errorf("the model sees %v", d.last.Tools)
	}
}

func TestDshTellsOfTheLiftingOnlyThoseWhoHeardTheRule(t *testing.T) {
	d := setUpDsh(t, shellsBlocked)
	d.headless().has("Python-only mode is on")
	d.end()
	told := must(filepath.Glob(filepath.Join(d.home, "../sessions/*/session-*")))
	d.configure("{}")
	d.headless().lacks("Python-only")
	d.end()
	if !oldestDsh { // whose headless profile cannot resume a session
		d.boot("--profile", "headless", "--session-id", filepath.Base(told[0]), "go on")
		d.listen().has("go on", "lifted: the owner switched it off")
	}
}

func TestDshKeepsDenyingWithoutItsBridgeAndTellsOfBeingDisabled(t *testing.T) {
	d := setUpDsh(t, shellsBlocked)
	d.followPatches()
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

	d.patch("- { id: deskhand, disabled: true }")
	d.idleUntil("the lifted notice", func(news reply) bool { return strings.Contains(news.Text, "lifted: the deskhand plugin was disabled") })
	d.bash(sumCommand).has(sumOutput)
	d.end()
	d.doctor().has("warn dsh plugin disabled in " + d.patches)
}

func TestDshFillsTheInbox(t *testing.T) {
	d := setUpDsh(t, "{}")
	d.headless().lacks("Python-only")
	for range 3 {
		d.bash("ls PRIVATE-WORDS").has("No such file")
	}
	d.inboxBecomes("C2 TOOL_FAILURE_LOOP")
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
	d.patch("- { id: llm-deepseek, config: { maxTokens: 1000, models: [{ id: deepseek-flash, contextWindow: 100000 }] } }")
	d.headless()
	for i := range 13 {
		d.bash(fmt.Sprintf("seq %d 1500", i)) // short enough that dsh cannot make room by cutting results
	}
	d.tokens.Store(85_000) // dsh compacts at 80%
	d.bash("true")
	d.inboxBecomes("C1 COMPACTION_OCCURRED")
}

func TestDshGuardsCallsMadeFromCode(t *testing.T) {
	d := setUpDsh(t, shellsBlocked)
	// dsh's sandbox hides /tmp, and with it the dsh of a checkout there.
	d.desktop.Env = append(d.desktop.Env, "DSH_TOOLS_MODE=ptc", "DSH_PERMISSION_MODE=danger-full-access")
	d.headless()
	code := fmt.Sprintf(`return await tools.bash({command: %s, description: "run it"})`, js(sumCommand))
	d.call("run_code", `{"code":%s,"description":"run it"}`, js(code)).has("bash is not a function").lacks(sumOutput)
	code = fmt.Sprintf(`return await tools.write({file_path: %s, content: "[]"})`, js(d.patches))
	d.call("run_code", `{"code":%s,"description":"run it"}`, js(code)).has("tool_denied", "own files")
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
