package safety

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// hostInput holds the arguments by which the tools of Claude Code, Codex and dsh name files and commands.
type hostInput struct {
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Workdir      string `json:"workdir"`
	// Command is a shell's script, apply_patch's patch, or str_replace_editor's operation.
	Command commandText `json:"command"`
	Cmd     commandText `json:"cmd"`
	Input   string      `json:"input"`
	Patch   string      `json:"patch"`
	// Text and Chars are what is sent to an open terminal.
	Text  string `json:"text"`
	Chars string `json:"chars"`
}

// commandText is a command line, given as one string or as a list of arguments.
type commandText string

func (c *commandText) UnmarshalJSON(data []byte) error {
	var argv []string
	if json.Unmarshal(data, &argv) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, arg := range argv {
		*c += commandText("'" + strings.ReplaceAll(arg, "'", `'"'"'`) + "' ")
	}
	return nil
}

var (
	fileTools  = []string{"write", "edit", "multiedit", "notebookedit", "str_replace_editor", "str_replace_based_edit_tool", "apply_patch"}
	shellTools = []string{"bash", "pwsh", "powershell", "monitor", "shell", "local_shell", "shell_command", "exec_command", "write_stdin", "terminal_open", "terminal_send"}
)

// CheckHostCall is CheckTool, and also refuses a call that would change deskhand's own files
// or run the owner's commands. It touches no state.
func (g *Guard) CheckHostCall(name string, input json.RawMessage, cwd string) error {
	if err := g.CheckTool(name); err != nil {
		return err
	}
	tool := strings.ToLower(name)
	shell := slices.Contains(shellTools, tool)
	if len(input) == 0 || (!shell && !slices.Contains(fileTools, tool)) {
		return nil
	}
	var in hostInput
	// A free-form tool, as apply_patch can be, has a bare string for its input.
	if json.Unmarshal(input, &in.Input) != nil {
		if err := json.Unmarshal(input, &in); err != nil {
			return refusal.New(refusal.ToolDenied, "the arguments of %s cannot be read (%v), so the call cannot be checked. Repeat it with arguments that fit the tool's schema", name, err)
		}
	}
	files := ownFiles{settings: g.home.SettingsFile, protected: g.protected, cwd: cwd}
	if in.Workdir != "" {
		files.cwd = files.absolute(in.Workdir)
	}
	text := strings.Join([]string{string(in.Command), string(in.Cmd), in.Input, in.Patch, in.Text, in.Chars}, "\n")
	written := patchedFiles(text)
	if shell {
		if err := files.checkScript(text, 0); err != nil {
			return err
		}
	} else if in.Command != "view" {
		written = append(written, in.FilePath, in.NotebookPath, in.Path)
	}
	if i := slices.IndexFunc(written, files.include); i >= 0 {
		return ownFileRefusal(written[i])
	}
	return nil
}

func ownFileRefusal(path string) error {
	return refusal.New(refusal.ToolDenied, "%s is one of deskhand's own files, which only the owner may change. Do not try another way; tell the user what you need", quote(path))
}

// patchedFiles gives the files that a patch in apply_patch's format changes.
func patchedFiles(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// ownFiles recognises deskhand's files by any path that a tool running in cwd could give.
type ownFiles struct {
	settings, cwd string
	protected     []string
}

// absolute does not clean the path, which would change the meaning of ".." after a link.
func (f ownFiles) absolute(path string) string {
	if path = config.ExpandTilde(path); filepath.IsAbs(path) {
		return path
	}
	cwd, _ := filepath.Abs(f.cwd)
	return cwd + string(filepath.Separator) + path
}

func (f ownFiles) include(path string) bool {
	if path == "" {
		return false
	}
	path = f.absolute(path)
	// The system follows a link before "..", and some hosts clean the path first.
	for _, target := range []string{config.RealPath(path), config.RealPath(filepath.Clean(path))} {
		if slices.ContainsFunc(f.protected, func(root string) bool { return within(target, config.RealPath(root)) }) {
			return true
		}
	}
	// A hard link, or the file that a word file is a link to.
	words := config.Home{SettingsFile: f.settings}.WordsDir()
	own := []string{f.settings}
	entries, _ := os.ReadDir(words)
	for _, entry := range entries {
		own = append(own, filepath.Join(words, entry.Name()))
	}
	file, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(own, func(name string) bool {
		info, _ := os.Stat(name)
		return os.SameFile(file, info)
	})
}

// isFolder reports whether path is the folder that holds the settings file.
func (f ownFiles) isFolder(path string) bool {
	return path != "" && f.include(path+string(filepath.Separator)+filepath.Base(f.settings))
}

// within reports whether path is root or lies under it.
func within(path, root string) bool {
	if runtime.GOOS != "linux" {
		path, root = strings.ToLower(path), strings.ToLower(root)
	}
	return path == root || strings.HasPrefix(path, root+string(filepath.Separator))
}
