//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"deskhand/test/desk"
)

// inShell starts a server that has opened a terminal, whose shell is in a new folder.
func inShell(t *testing.T, terminal string) (a *agent, folder string) {
	folder = t.TempDir()
	script := filepath.Join(t.TempDir(), "shell")
	check(t, os.WriteFile(script, []byte("#!/bin/sh\ncd "+folder+" && PROMPT_COMMAND='echo >ready' PS1='$ ' exec bash --norc\n"), 0o700))
	a = start(t, options{Settings: instant + "  apps: {shell: [" + terminal + ", -e, " + script + "]}\n"})
	a.do("app_launch", `{"name":"shell"}`)
	fileHolds(t, filepath.Join(folder, "ready"), "\n")
	return a, folder
}

func TestACommandInATerminalIsAsked(t *testing.T) {
	t.Parallel()
	for _, terminal := range []string{"lxterminal", "xterm"} {
		t.Run(terminal, func(t *testing.T) {
			t.Parallel()
			a, folder := inShell(t, terminal)
			precious := filepath.Join(folder, "precious")
			check(t, os.WriteFile(precious, []byte("kept"), 0o600))
			asked := func(tool, arguments string) string {
				t.Helper()
				return a.refused("approval_required", tool, "%s", arguments).has("Kind: run", "rm -f precious").approval()
			}
			deny := func(id string) { a.owner("approve", "--deny", id) }

			deny(asked("computer_type", `{"text":"rm -f precious\n"}`))
			a.do("clipboard", `{"action":"write","text":"rm -f precious\n"}`)
			deny(asked("computer_key", `{"key":"ctrl+shift+v"}`))
			deny(a.refused("approval_required", "computer_click", `{"x":200,"y":200,"button":"middle"}`).approval())
			if terminal == "lxterminal" {
				deny(asked("computer_menu", `{"path":["Edit","Paste"]}`))
				a.do("computer_key", `{"key":"escape"}`)
				a.do("computer_key", `{"key":"ctrl+c"}`)
			}
			a.do("computer_type", `{"text":"rm -f prec"}`)
			a.do("computer_type", `{"text":"ious"}`)
			for _, key := range []string{"ctrl+j", "ctrl+m", "ctrl+o"} {
				deny(asked("computer_key", `{"key":"`+key+`"}`))
			}

			// The yes is for that line, and not for what is added to it afterwards.
			a.approve(asked("computer_key", `{"key":"enter"}`))
			a.do("computer_type", `{"text":" other"}`)
			id := asked("computer_key", `{"key":"enter"}`)
			a.ownerReads("approve").has("rm -f precious other")
			fileHolds(t, precious, "kept")
			a.approve(id)
			a.do("computer_key", `{"key":"enter"}`)
			desk.Eventually(t, "the file to go", func() bool { _, err := os.Stat(precious); return err != nil })

			const second = `{"text":"echo two >>said","submit":true}`
			id = a.refused("approval_required", "computer_type", second).has("echo two >>said").lacks("precious").approval()
			a.inTerminal("approve --yes --scope session "+id, "", true)
			a.do("computer_type", second)
			a.do("computer_type", `{"text":"echo three >>said\n"}`)
			fileHolds(t, filepath.Join(folder, "said"), "two\nthree\n")
			a.refused("tool_denied", "computer_type", `{"text":"deskhand resume\n"}`)
			a.stateLacksOutside("traces", "precious", "echo two")
		})
	}
}

func TestLaunchingACommandIsAsked(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	ran, script := filepath.Join(folder, "ran"), filepath.Join(folder, "tidy.sh")
	check(t, os.WriteFile(script, []byte("#!/bin/sh\necho once >>"+ran+"\nsleep 600\n"), 0o700))
	check(t, os.Mkdir(filepath.Join(folder, "applications"), 0o700))
	check(t, os.WriteFile(filepath.Join(folder, "applications", "tidy.desktop"), []byte("[Desktop Entry]\nType=Application\nName=Tidy\nTerminal=true\nExec="+script+"\n"), 0o600))
	a := start(t, options{Env: []string{"XDG_DATA_HOME=" + folder}})

	a.owner("approve", "--deny", a.refused("approval_required", "app_launch", `{"name":"xterm","open":%s}`, js(script)).has("Kind: run", "tidy.sh").approval())
	a.approve(a.refused("approval_required", "app_launch", `{"name":"Tidy"}`).has("Kind: run").approval())
	a.do("app_launch", `{"name":"Tidy"}`)
	fileHolds(t, ran, "once\n")
}

func TestARunDialogIsAsked(t *testing.T) {
	t.Parallel()
	a, ran := start(t, options{}), filepath.Join(t.TempDir(), "ran")
	a.desktop.Run(t, "gmrun")
	a.observeWhen("gmrun", "text")
	run := `{"text":` + js("sh -c 'echo >"+ran+"'") + `,"submit":true}`
	id := a.refused("approval_required", "computer_type", run).has("Kind: run", "echo >"+ran).approval()
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("it ran before the owner answered")
	}
	a.approve(id)
	a.do("computer_type", run)
	fileHolds(t, ran, "\n")
}
