//go:build linux && full

package e2e

import (
	"cmp"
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

// dshRelease is the folder of .cache/dsh that the tests run: newest, or with DESKHAND_DSH oldest.
var dshRelease = cmp.Or(os.Getenv("DESKHAND_DSH"), "newest")

// oldestDsh has no plugin manager and no working directory to change.
var oldestDsh = dshRelease == "oldest"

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
	bin := must(filepath.Abs(filepath.Join("../../.cache/dsh", dshRelease, "bin")))
	if _, err := os.Stat(filepath.Join(bin, "dsh")); err != nil {
		t.Fatalf("%v; run scripts/install-dsh.sh %s", err, dshRelease)
	}
	// dsh must not use this one, so it is a file, in which nothing can be kept.
	production := filepath.Join(t.TempDir(), "production")
	check(t, os.WriteFile(production, nil, 0o600))
	dshHome, work, model := t.TempDir(), t.TempDir(), startModel(t)
	// Only dsh is put on PATH, not the Python beside it.
	path := t.TempDir()
	check(t, os.Symlink(filepath.Join(bin, "dsh"), filepath.Join(path, "dsh")))
	desktop := desk.Start(t, desk.Options{Env: []string{
		"PATH=" + path + ":" + os.Getenv("PATH"), "DSH_HOME=" + dshHome, "DESKHAND_HOME=" + production,
		"DSH_TELEMETRY_DISABLED=1", "DEEPSEEK_API_KEY=scripted", "DEEPSEEK_BASE_URL=" + model.url,
		"HTTP_PROXY=" + model.url, "HTTPS_PROXY=" + model.url, "NO_PROXY=127.0.0.1,localhost",
	}})
	home := filepath.Join(dshHome, "deskhand")
	d := &dshRig{
		t: t, model: model, work: work,
		agent:   &agent{t: t, desktop: desktop, home: home, env: append(desktop.Env, "DESKHAND_HOME="+home)},
		patches: filepath.Join(dshHome, "cordis.patch.yml"),
		program: filepath.Join(t.TempDir(), "deskhand"),
	}
	// A copy, which a test may take away.
	check(t, exec.Command("cp", binary, d.program).Run())
	if advice := desktop.Output(t, d.program, "setup", "dsh"); !strings.Contains(advice, "--home "+home) {
		t.Fatalf("set-up does not say where the home is:\n%s", advice)
	}
	check(t, os.Mkdir(home, 0o700))
	d.configure(settings)
	if oldestDsh { // its Python package lacks a module that this row imports, and does not boot with it
		d.patch("- { id: session-title-llm, disabled: true }")
	}
	return d
}

// patch adds a line to dsh's patch file, as its owner would.
func (d *dshRig) patch(line string, values ...any) {
	check(d.t, os.WriteFile(d.patches, fmt.Appendf(must(os.ReadFile(d.patches)), line+"\n", values...), 0o600))
}

// followPatches has a headless dsh apply changes to its patch file while it runs, as dsh web does.
func (d *dshRig) followPatches() {
	if !oldestDsh {
		d.patch("- { id: hmr, disabled: false }")
		return
	}
	d.desktop.Output(d.t, "env", "dsh", "--profile", "headless", "--dump-config") // writes the profile
	manifest := filepath.Join(d.home, "../profiles/headless/package.json")
	check(d.t, os.WriteFile(manifest, []byte(strings.Replace(string(must(os.ReadFile(manifest))), `"startup"`, `"live"`, 1)), 0o600))
}

// doctor gives what `deskhand doctor` says. It fails for some of what the tests set up.
func (d *dshRig) doctor() reply {
	report, _ := d.command("doctor").CombinedOutput()
	return reply{t: d.t, call: "doctor", Text: strings.Join(strings.Fields(string(report)), " ")}
}

// printed gives what dsh has said in its terminal.
func (d *dshRig) printed() reply { return reply{t: d.t, call: "dsh", Text: d.process.Output()} }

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
	d.exits()
	if output := d.process.Output(); !strings.Contains(output, "all done") {
		d.t.Fatalf("dsh printed:\n%s", output)
	}
}

func (d *dshRig) exits() { desk.Eventually(d.t, "dsh exiting", d.process.Exited) }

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
