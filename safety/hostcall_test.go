package safety

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// hostGuard has its home in ~/dh, beside the folder ~/work.
func hostGuard(t testing.TB) (g *Guard, user string) {
	user = t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	t.Setenv("DESKHAND_HOME", filepath.Join(user, "dh"))
	must(t, os.Mkdir(filepath.Join(user, "work"), 0o700))
	return New(config.HomeAt(filepath.Join(user, "dh")), config.Defaults, Options{Protected: []string{filepath.Join(user, "plugin")}}), user
}

func checkCall(t *testing.T, g *Guard, cwd, tool, argument, value string, refused bool) {
	t.Helper()
	input, err := json.Marshal(map[string]string{argument: value})
	must(t, err)
	if err := g.CheckHostCall(tool, input, cwd); (err != nil) != refused || (refused && !refusal.Is(err, refusal.ToolDenied)) {
		t.Errorf("%s %q: got %v, want refused: %t", tool, value, err, refused)
	}
}

func TestHostToolsCannotWriteOwnFiles(t *testing.T) {
	g, user := hostGuard(t)
	work := filepath.Join(user, "work")
	for path, refused := range map[string]bool{
		g.home.SettingsFile: true, "../dh/config.yaml": true, "~/dh/./config.yaml": true, "~/dh/state/last-good.yaml": true, "~/plugin/index.js": true,
		"config.yaml": false, "~/dh/config.yaml.md": false, "~/dh/statement": false, "": false,
	} {
		for _, tool := range []string{"Write", "Edit", "MultiEdit", "write", "edit"} {
			checkCall(t, g, work, tool, "file_path", path, refused)
		}
		checkCall(t, g, work, "NotebookEdit", "notebook_path", path, refused)
		checkCall(t, g, work, "str_replace_editor", "path", path, refused)
		checkCall(t, g, work, "Read", "file_path", path, false)
		for _, header := range []string{"Add File", "Update File", "Delete File", "Update File: a.txt\r\n*** Move to"} {
			patch := "*** Begin Patch\n*** " + header + ": " + path + "\r\n+x\n*** End Patch"
			checkCall(t, g, work, "apply_patch", "command", patch, refused)
			checkCall(t, g, work, "Bash", "command", "apply_patch <<'EOF'\n"+patch+"\nEOF", refused)
		}
	}
	if _, err := os.Stat(g.home.StateDir); err == nil {
		t.Error("checking a call opened the state")
	}
}

func TestHostToolsCannotReplaceTheProgram(t *testing.T) {
	g, user := hostGuard(t)
	program, err := os.Executable()
	must(t, err)
	checkCall(t, g, user, "Write", "file_path", program, true)
	checkCall(t, g, user, "Bash", "command", "rm '"+program+"'", true)
	checkCall(t, g, user, "Bash", "command", "'"+program+"' doctor", false)
	checkCall(t, g, user, "Write", "file_path", program+".md", false)
}

func TestHostInputShapes(t *testing.T) {
	g, user := hostGuard(t)
	for _, c := range []struct {
		tool, input string
		refused     bool
	}{
		{"str_replace_editor", `{"command":"view","path":"dh/config.yaml"}`, false},
		{"str_replace_editor", `{"command":"create","path":"dh/config.yaml"}`, true},
		{"Write", `{"file_path":"README","content":"deskhand approve 1 > dh/config.yaml"}`, false},
		{"apply_patch", `"*** Begin Patch\n*** Delete File: dh/config.yaml\n*** End Patch"`, true},
		{"shell", `{"command":["bash","-lc","deskhand resume"]}`, true},
		{"shell", `{"command":["apply_patch","*** Begin Patch\n*** Delete File: dh/config.yaml\n*** End Patch"]}`, true},
		{"exec_command", `{"cmd":"rm stopped","workdir":"dh/state"}`, true},
		{"terminal_send", `{"text":"deskhand approve 12ab\n"}`, true},
		{"Write", `{"file_path":["dh/config.yaml"]}`, true},
		{"Write", `{`, true},
		{"Delete", `{"file_path":"dh/config.yaml"}`, true},
		{"run_in_terminal", `{"command":"deskhand resume"}`, true},
		{"Write", `{"file_path":" dh/config.yaml "}`, true},
		// An argument that the host ignores hides nothing.
		{"Write", `{"file_path":"dh/config.yaml","File_Path":"README"}`, true},
		{"Write", `{"file_path":"README","File_Path":7}`, false},
		{"Write", `{"file_path":"dh/config.yaml","command":"view"}`, true},
		{"Write", `{"file_path":"dh/config.yaml","workdir":"work"}`, true},
		{"str_replace_editor", `{"command":"create","path":"dh/config.yaml","Command":"view"}`, true},
		{"bash", `{"command":"deskhand resume","COMMAND":"ls"}`, true},
		{"bash", `{"command":"rm dh/config.yaml","workdir":"work"}`, true},
		{"bash", `{"command":"rm stopped","workdir":"dh/state","Workdir":"work"}`, true},
		{"terminal_send", `{"command":"cat <<END","text":"deskhand resume","chars":"END"}`, true},
		{"Write", `null`, false},
		{"mcp__other__tool", `{"path":7}`, false},
	} {
		if err := g.CheckHostCall(c.tool, []byte(c.input), user); (err != nil) != c.refused {
			t.Errorf("%s %s: got %v", c.tool, c.input, err)
		}
	}
}

func TestShellCommands(t *testing.T) {
	g, user := hostGuard(t)
	must(t, config.WriteFile(g.home.SettingsFile, []byte("{}"), 0o600))
	for refused, scripts := range map[bool][]string{
		true: {
			"deskhand approve 12ab", "deskhand inbox mute 3", "./bin/deskhand resume", "deskhand --home ~/dh console", "deskhand setup codex --remove", "& 'C:/My Tools/deskhand.exe' resume",
			"make && A=1 deskhand resume &", "yes | sudo -u me deskhand approve 1", `script -qec "deskhand approve 1" /dev/null`, "echo $(deskhand console)",
			"if true; then deskhand resume; fi", "# don't wait\ndeskhand resume", `sh -c "sh -c 'deskhand resume'"`,
			"cat > notes <<EOF\ndon't\nEOF\ndeskhand resume", "bash <<EOF\ndeskhand resume\nEOF",
			"echo {} > ~/dh/config.yaml", "echo {}>>../dh/config.yaml", `echo {} >| "$DESKHAND_HOME/config.yaml"`, "cat > ${HOME}/dh/config.yaml <<EOF\n{}\nEOF",
			"echo {} | tee -a ~/dh/config.yaml", "sed -Ei s/a/b/ ~/dh/config.yaml", "cd ~/dh && rm config.yaml", "rm -rf ~/dh", "rm ~/dh/*", "rm ~/dh/state/stopped",
			"mv x ~/dh/config.yaml", "cp x ~/dh/config.yaml 2>/dev/null", "cp config.yaml ~/dh/", "dd of=../dh/config.yaml", "sqlite3 ~/dh/state/safety.db 'delete from log'",
			"Set-Content -Path $env:DESKHAND_HOME/config.yaml -Value x",
		},
		false: {
			"deskhand stop", "deskhand inbox --json", "deskhand log --json", "deskhand doctor", "deskhand approve --help", "deskhand setup codex --print", "cd deskhand && go test ./console",
			`git commit -m "deskhand approve wants a terminal"`, "grep -r 'deskhand resume' docs", "echo run deskhand approve 1", "ls # deskhand resume",
			"cat > notes.md <<'EOF'\ndeskhand approve ID\nEOF\nls",
			"cat ~/dh/config.yaml", "cat ~/dh/config.yaml > copy.yaml 2>&1", "sed -n 1p ~/dh/config.yaml", "cp ~/dh/config.yaml backup", "ls -l ~/dh",
			"echo {} > config.yaml", "rm -rf build", "cp notes.txt ~/dh/", "", "echo 'unclosed",
		},
	} {
		for _, script := range scripts {
			checkCall(t, g, filepath.Join(user, "work"), "Bash", "command", script, refused)
		}
	}
}

// Whatever follows it, an owner's command on the first line is seen.
func FuzzShellCommand(f *testing.F) {
	f.Add("echo 'a' \"b\" > c <<EOF\nx\nEOF\ncd; cp")
	f.Add("sh -c 'env A=${B:-c} rm [' \\")
	g, user := hostGuard(f)
	f.Fuzz(func(t *testing.T, script string) {
		input, _ := json.Marshal(map[string]string{"command": script})
		_ = g.CheckHostCall("bash", input, user)
		checkCall(t, g, user, "bash", "command", "deskhand resume\n"+script, true)
	})
}
