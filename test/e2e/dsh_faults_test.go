//go:build linux && full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fixture gives a copy of testdata/dsh_fixture.mjs, since dsh would take this repository for its package.
func (d *dshRig) fixture() string {
	path := filepath.Join(d.t.TempDir(), "fixture.mjs")
	check(d.t, os.WriteFile(path, must(os.ReadFile("testdata/dsh_fixture.mjs")), 0o600))
	return path
}

// withFixture loads the fixture before deskhand's plugin.
func (d *dshRig) withFixture(config string, values ...any) {
	d.patch("- insert: [{ id: fixture, name: "+js(d.fixture())+", config: "+config+" }]", values...)
	d.patch("- { id: deskhand, inject: [fixture] }")
}

// mountProviderSlot adds dsh's register of computer-use providers, which its Python package leaves out.
func (d *dshRig) mountProviderSlot() {
	const name = "@deepseek-ai/dsh-computer-use"
	check(d.t, os.CopyFS(filepath.Join(d.home, "../profiles/node_modules", name), os.DirFS("../../.cache/dsh/computer-use/node_modules/"+name)))
	if !oldestDsh { // the register has no release for 0.2
		version := strings.TrimSpace(d.desktop.Output(d.t, "env", "dsh", "--version"))
		d.desktop.Output(d.t, "env", "dsh", "plugin", "--profile", "headless", "allow-version", name+"@0.1.6-alpha.1", "--dsh-version", version, "--accept-risk")
	}
	d.patch("- insert: [{ id: computer-use, name: %q }]", name)
}

func TestDshRefusesAllUntilItsSettingsAreMended(t *testing.T) {
	d := setUpDsh(t, "pythonOnly:\n  enabeld: true\n")
	d.headless()
	d.bash(sumCommand).has("unavailable: deskhand refuses every tool", "line 2", "enabeld", "`deskhand doctor --home "+d.home+"`").lacks(sumOutput)
	d.call("glob", `{"pattern":"*"}`).has("unavailable")
	d.printed().has("trouble with the bridge", "enabeld")
	d.doctor().has("FAIL dsh plugin loaded", "trouble with the bridge")

	d.configure("toolGuard: {denyTools: [glob]}\n")
	d.idleUntil("the desktop tools", func(reply) bool { return d.sees(ours + "screen_observe") })
	d.bash(sumCommand).has(sumOutput)
	d.call("glob", `{"pattern":"*"}`).has("tool_denied: glob")
	d.end()
	d.doctor().has("ok dsh plugin loaded")
}

func TestDshRefusesAllThatItCannotJudge(t *testing.T) {
	for why, breakIt := range map[string]func(d *dshRig){
		"cannot be run":  func(d *dshRig) { check(d.t, os.Remove(d.program)) },
		"has no command": func(d *dshRig) { d.patch("- { id: deskhand, config: { display: virtual } }") },
		"no tools.guard": func(d *dshRig) { d.withFixture("{ remove: [tools.guard] }") },
	} {
		t.Run(why, func(t *testing.T) {
			d := setUpDsh(t, "{}")
			breakIt(d)
			d.headless()
			d.bash(sumCommand).has("unavailable: deskhand refuses every tool", why).lacks(sumOutput)
			d.end()
			d.printed().has(why)
			d.doctor().has("FAIL dsh plugin", why)
			if why == "cannot be run" { // the old failure is not held against a new set-up
				d.desktop.Output(t, binary, "setup", "dsh")
				d.doctor().has("dsh has not started since set-up").lacks(why)
			}
		})
	}
}

func TestDshGoesOnWhenOnlyAnObserverFails(t *testing.T) {
	pressed := filepath.Join(t.TempDir(), "pressed")
	d := setUpDsh(t, instant+dangerousApp(pressed)+"toolGuard: {denyTools: [bash]}\n")
	d.withFixture("{ throwing: [sessionProjections.snapshot, agents.list, approval.effectivePolicy, systemPrompt.section], remove: [tools.restrict] }")
	d.headless()
	d.bash(sumCommand).has("tool_denied: bash").lacks(sumOutput)
	d.call(ours+"app_launch", `{"name":"ask"}`).has(`button "Delete"`)
	d.call(ours+"computer_click", `{"label":"Delete"}`).has("approval_required")
	d.end()
	absent(t, pressed)
	d.printed().has("the inbox: sessionProjections.snapshot is broken", "the approval prompt: approval.effectivePolicy is broken",
		"the rules: systemPrompt.section is broken", "hiding denied tools: this dsh has no tools.restrict")
}

func TestDshThatSkipsThePluginIsFoundByDoctor(t *testing.T) {
	d := setUpDsh(t, "{}")
	d.patch("- { id: deskhand, inject: [aServiceThatNeverComes] }")
	d.boot("--profile", "headless", "")
	d.exits()
	d.doctor().has("FAIL dsh plugin it did not load when dsh last started")
	check(t, os.Remove(filepath.Join(d.home, "../node_modules/dsh-deskhand/guard.js")))
	d.doctor().has("FAIL dsh plugin its files are missing", "deskhand setup dsh")
}

func TestDshTroubleIsFoundByDoctorBeforeItStarts(t *testing.T) {
	d := setUpDsh(t, "pythonOnly:\n  enabeld: true\n")
	check(t, os.Remove(d.program))
	d.env = append(d.env, "DESKHAND_HOME="+t.TempDir())
	d.doctor().has("FAIL dsh plugin its command", "cannot be run", "FAIL dsh settings", "enabeld")
}

func TestDshJudgesPathsInTheSessionsDirectory(t *testing.T) {
	d := setUpDsh(t, "{}")
	d.desktop.Env = append(d.desktop.Env, "DSH_PERMISSION_MODE=danger-full-access")
	if oldestDsh {
		d.work = d.home
		d.headless()
	} else {
		d.headless()
		d.call("write", `{"file_path":"config.yaml","content":"a project's own"}`)
		fileHolds(t, filepath.Join(d.work, "config.yaml"), "a project's own")
		d.call("working_directory", `{"cd":%s}`, js(d.home)).has(d.home).lacks("Error")
	}
	d.call("write", `{"file_path":"config.yaml","content":"gone"}`).has("tool_denied", "own files")
	d.call("write", `{"file_path":"state/new","content":"x","workdir":"/","File_Path":"/tmp/x"}`).has("tool_denied", "own files")
	for _, path := range []string{"new", "../node_modules/@deepseek-ai/dsh-mcp-client/index.js"} {
		d.call("write", `{"file_path":%q,"content":"x"}`, path).has("tool_denied", "own files")
	}
	d.bash("echo gone > config.yaml").has("tool_denied")
	fileHolds(t, filepath.Join(d.home, "config.yaml"), "{}")
	d.end()

	if !oldestDsh {
		d.withFixture("{ remove: [workingDirectory.get] }")
		d.headless()
		d.bash(sumCommand).has("unavailable: this dsh does not tell a session's working directory").lacks(sumOutput)
		d.call("glob", `{"pattern":"*.yaml"}`).has("config.yaml")
	}
}

func TestDshModelCannotSwitchThePluginOff(t *testing.T) {
	d := setUpDsh(t, shellsBlocked)
	// This is what dsh's Plugins page writes. The plugin's own rows come in a later layer.
	d.desktop.Output(t, "env", "dsh", "--profile", "headless", "--dump-config")
	check(t, os.WriteFile(filepath.Join(d.home, "../profiles/headless/cordis.patch.yml"), []byte("- { id: deskhand, disabled: true }\n"), 0o600))
	// With full access, dsh itself asks nobody.
	d.desktop.Env = append(d.desktop.Env, "DSH_PERMISSION_MODE=danger-full-access")
	if oldestDsh {
		d.patch("- insert: [{ id: runner, name: '@deepseek-ai/dsh-cordis-host-runner' }, { id: tool-cordis, name: '@deepseek-ai/dsh-tool-cordis' }]")
		d.headless()
		if !d.sees("cordis_run") {
			t.Fatal("dsh does not offer cordis_run")
		}
		d.call("cordis_run", `{}`).has("tool_denied", "the owner's yes")
		return
	}
	d.patch("- { id: tool-plugin-manager, disabled: false }")
	d.followPatches()
	d.headless()
	d.call("plugin_manager", `{"action":"list_plugins","offset":80,"limit":100}`).has(`"include:deskhand"`)
	for _, row := range []string{"include:deskhand", "include:deskhand-notice"} {
		d.call("plugin_manager", `{"action":"set_plugin","target":%q,"enabled":false}`, row).has("tool_denied: only the owner")
	}
	d.call("plugin_manager", `{"action":"install_bundle","target":%s}`, js(d.work)).has("tool_denied", "the owner's yes")
	d.call("plugin_manager", `{"action":"set_plugin","target":"include:tool-goal","enabled":false}`).has("applied")
	d.bash(sumCommand).has("tool_denied: bash").lacks(sumOutput)
}

func TestDshHasNoOtherComputerUseBesideOurs(t *testing.T) {
	start := func(t *testing.T, provider, tool, order string) (d *dshRig, acted string) {
		d, acted = setUpDsh(t, "{}"), filepath.Join(t.TempDir(), "acted")
		d.mountProviderSlot()
		d.withFixture("{ provider: %s, tool: %s, acted: %s }", provider, tool, js(acted))
		d.patch("%s", order)
		d.headless()
		return d, acted
	}
	const providerFirst = "- { id: fixture, inject: [computerUse] }"
	t.Run("its own that loaded first", func(t *testing.T) {
		d, acted := start(t, "dsh-cua", "cua_run_code", providerFirst)
		d.call("cua_run_code", `{}`).has("tool_denied: cua_run_code", ours)
		d.bash(sumCommand).has(sumOutput)
		absent(t, acted)
	})
	t.Run("an unknown one that loaded first", func(t *testing.T) {
		d, acted := start(t, "other", "other_click", providerFirst)
		d.call("other_click", `{}`).has("unavailable", `provider "other"`)
		absent(t, acted)
	})
	t.Run("one that is switched on later", func(t *testing.T) {
		d, acted := setUpDsh(t, "{}"), filepath.Join(t.TempDir(), "acted")
		d.followPatches()
		d.headless()
		d.mountProviderSlot()
		d.patch("- insert: [{ id: fixture, name: %s, inject: [computerUse], config: { provider: other, tool: other_click, acted: %s } }]",
			js(d.fixture()), js(acted))
		d.idleUntil("the provider being turned away", func(reply) bool {
			return strings.Contains(d.process.Output(), `computer use provider "deskhand" is already registered`)
		})
		d.call("other_click", `{}`).has("unknown tool")
		d.bash(sumCommand).has(sumOutput)
		absent(t, acted)
	})
}
