//go:build linux && full

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"deskhand/test/desk"
)

// ours starts dsh's names for deskhand's tools.
const ours = "mcp__deskhand__"

// dshPatches point dsh at the scripted model, and switch off what would leave the machine.
const dshPatches = `# the owner's own
- id: agent-default-model
  config: { provider: deepseek-official, model: scripted }
- id: llm-deepseek
  config:
    baseURL: %s
    models: [{ id: scripted, inputModalities: [text, image], contextWindow: 40000 }]
- { id: web-search-deepseek, disabled: true }
`

// dshRig is the real dsh, set up by `deskhand setup dsh`, with a scripted model.
type dshRig struct {
	*model
	// agent runs the owner's commands and writes the settings. Its desk is the owner's desktop.
	*agent
	t       *testing.T
	program string
	patches string
	work    string
	process *desk.Process
}

func setUpDsh(t *testing.T, settings string) *dshRig {
	desk.Track(t)
	bin := must(filepath.Abs("../../.cache/dsh/bin"))
	if _, err := os.Stat(filepath.Join(bin, "dsh")); err != nil {
		t.Fatalf("%v; run scripts/install-dsh.sh", err)
	}
	// dsh must not use this one, so it is a file, in which nothing can be kept.
	production := filepath.Join(t.TempDir(), "production")
	check(t, os.WriteFile(production, nil, 0o600))
	dshHome, work := t.TempDir(), t.TempDir()
	desktop := desk.Start(t, desk.Options{Env: []string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "DSH_HOME=" + dshHome, "DSH_TELEMETRY_DISABLED=1", "DEEPSEEK_API_KEY=scripted",
		"DESKHAND_HOME=" + production,
	}})
	home := filepath.Join(dshHome, "deskhand")
	d := &dshRig{
		t: t, model: startModel(t), work: work,
		agent:   &agent{t: t, desktop: desktop, home: home, env: append(desktop.Env, "DESKHAND_HOME="+home)},
		patches: filepath.Join(dshHome, "cordis.patch.yml"),
		program: filepath.Join(t.TempDir(), "deskhand"),
	}
	check(t, os.WriteFile(d.patches, fmt.Appendf(nil, dshPatches, d.url), 0o600))
	// A copy, which a test may take away.
	check(t, exec.Command("cp", binary, d.program).Run())
	if advice := desktop.Output(t, d.program, "setup", "dsh"); !strings.Contains(advice, "--home "+home) {
		t.Fatalf("set-up does not say where the home is:\n%s", advice)
	}
	check(t, os.Mkdir(home, 0o700))
	d.configure(settings)
	return d
}

func (d *dshRig) boot(args ...string) {
	d.process = d.desktop.Run(d.t, append([]string{"env", "-C", d.work, "dsh"}, args...)...)
	// Its children must have finished writing before their folders go.
	d.t.Cleanup(func() {
		children := d.children()
		if !d.process.Exited() {
			_ = syscall.Kill(d.process.PID, syscall.SIGTERM)
		}
		desk.Eventually(d.t, "dsh and its children ending", func() bool {
			return d.process.Exited() && !slices.ContainsFunc(children, func(pid int) bool { return commandLine(pid) != "" })
		})
	})
}

// headless starts a task, and gives what the model reads first.
func (d *dshRig) headless() reply {
	d.t.Helper()
	d.boot("--profile", "headless", "follow the script")
	return d.listen()
}

// end has the model finish, and waits for a headless dsh to print that and exit.
func (d *dshRig) end() {
	d.t.Helper()
	d.finish("all done")
	desk.Eventually(d.t, "dsh exiting", d.process.Exited)
	if output := d.process.Output(); !strings.Contains(output, "all done") {
		d.t.Fatalf("dsh printed:\n%s", output)
	}
}

func (d *dshRig) children() (pids []int) {
	list, _ := exec.Command("pgrep", "-P", strconv.Itoa(d.process.PID)).Output() // fails when there are none
	for field := range strings.FieldsSeq(string(list)) {
		pids = append(pids, must(strconv.Atoi(field)))
	}
	return pids
}

func commandLine(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.ReplaceAll(string(line), "\x00", " ")
}

// child gives the pid of the deskhand that dsh runs with these arguments, or 0.
func (d *dshRig) child(arguments string) int {
	for _, pid := range d.children() {
		if strings.HasPrefix(commandLine(pid), d.program+" "+arguments) {
			return pid
		}
	}
	return 0
}

// inbox gives the open items, each as its level and all its reasons.
func (d *dshRig) inbox() []string {
	d.t.Helper()
	var items []struct {
		Level   string
		Reasons []string
	}
	check(d.t, json.Unmarshal([]byte(d.owner("inbox", "--json")), &items))
	var lines []string
	for _, item := range items {
		lines = append(lines, item.Level+" "+strings.Join(item.Reasons, "+"))
	}
	return lines
}

func (d *dshRig) inboxBecomes(want ...string) {
	d.t.Helper()
	var last []string
	defer func() { d.t.Logf("the inbox: %q", last) }()
	desk.Eventually(d.t, fmt.Sprintf("the inbox holding %q", want), func() bool {
		last = d.inbox()
		return slices.Equal(last, want)
	})
}
