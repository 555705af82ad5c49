package safety

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// hostInput holds the arguments by which the hosts' tools name files and commands.
type hostInput struct {
	paths []string
	// texts are a shell's script, a patch, or what is sent to an open terminal.
	texts []string
	// command is among the texts, and is also str_replace_editor's operation.
	command string
	workdir string
}

// readHostInput reads arguments by their exact names, as the hosts do. Decoding into a struct
// would let a later "File_Path" stand for "file_path".
func readHostInput(input json.RawMessage) (in hostInput, err error) {
	// A free-form tool, as apply_patch can be, has a bare string for its input.
	var bare string
	if json.Unmarshal(input, &bare) == nil {
		return hostInput{texts: []string{bare}}, nil
	}
	var arguments map[string]json.RawMessage
	if err := json.Unmarshal(input, &arguments); err != nil {
		return in, errors.New("they are not a JSON object")
	}
	read := func(name string) (text string) {
		value, given := arguments[name]
		switch {
		case !given, json.Unmarshal(value, &text) == nil:
		case (name == "command" || name == "cmd") && json.Unmarshal(value, (*commandText)(&text)) == nil:
		default:
			err = fmt.Errorf("%s is not a string", name)
		}
		return text
	}
	in.command, in.workdir = read("command"), read("workdir")
	in.paths = []string{read("file_path"), read("notebook_path"), read("path")}
	in.texts = []string{in.command, read("cmd"), read("input"), read("patch"), read("text"), read("chars")}
	return in, err
}

// commandText is a command line that was given as a list of arguments.
type commandText string

func (c *commandText) UnmarshalJSON(data []byte) error {
	var argv []string
	if err := json.Unmarshal(data, &argv); err != nil {
		return err
	}
	for _, arg := range argv {
		*c += commandText("'" + strings.ReplaceAll(arg, "'", `'"'"'`) + "' ")
	}
	return nil
}

var (
	fileTools  = []string{"write", "edit", "multiedit", "notebookedit", "delete", "str_replace_editor", "str_replace_based_edit_tool", "apply_patch"}
	shellTools = []string{"bash", "pwsh", "powershell", "monitor", "shell", "local_shell", "shell_command", "exec_command", "write_stdin", "terminal_open", "terminal_send", "run_in_terminal"}
)

// CheckHostCall is CheckTool, and also refuses a call that would change deskhand's own files
// or run the owner's commands. It touches no state.
func (g *Guard) CheckHostCall(name string, input json.RawMessage, cwd string) error {
	if err := g.CheckTool(name); err != nil {
		return err
	}
	tool := strings.ToLower(name)
	shell := slices.Contains(shellTools, tool)
	if err := checkMention(g.home, input); err != nil && !slices.Contains(fileTools, tool) { // a document may name one
		return err
	}
	reads := slices.Contains(readTools, tool)
	if len(input) == 0 || (!shell && !reads && !slices.Contains(fileTools, tool)) {
		return nil
	}
	in, err := readHostInput(input)
	if err != nil {
		return refusal.New(refusal.ToolDenied, "the arguments of %s cannot be read (%v), so the call cannot be checked. Repeat it with arguments that fit the tool's schema", name, err)
	}
	files := ownFiles{settings: g.home.SettingsFile, protected: g.protected, closed: closedPaths(g.home), cwd: cwd}
	if reads || strings.HasPrefix(tool, "str_replace") && in.command == "view" {
		if err := files.checkReading(tool, in.paths); err != nil || reads {
			return err
		}
		in.paths = nil
	}
	if shell {
		in.paths = nil
	}
	// A host runs its tools unguarded once the hook's program is gone.
	if program, err := os.Executable(); err == nil {
		files.protected = append(slices.Clip(files.protected), program)
	}
	// A host ignores an argument that its tool does not have, so none may excuse another:
	// the call is judged both without its workdir and with it.
	if err := files.checkCall(in, shell); err != nil || in.workdir == "" {
		return err
	}
	files.cwd = files.absolute(in.workdir)
	return files.checkCall(in, shell)
}

func (f ownFiles) checkCall(in hostInput, shell bool) error {
	var written []string
	for _, path := range in.paths {
		written = append(written, path, strings.TrimSpace(path)) // a host may trim it
	}
	for _, text := range in.texts {
		written = append(written, patchedFiles(text)...)
		if !shell || text == "" {
			continue
		}
		if err := f.checkScript(text, 0); err != nil {
			return err
		}
	}
	if i := slices.IndexFunc(written, f.include); i >= 0 {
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
	// closed are those that may not be read either.
	closed []string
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
