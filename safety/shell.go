package safety

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/refusal"
)

// maxNesting bounds scripts inside scripts, as in sh -c "sudo sh -c '...'".
const maxNesting = 4

var (
	// ownerCommands would let an agent answer for its owner, or take the guards out of its host.
	ownerCommands = []string{"approve", "resume", "console", "setup", "hand-back", "secret", "trace"}
	// ownerInboxCommands would let it silence or rate an alert about itself.
	ownerInboxCommands = []string{"ack", "acknowledge", "feedback", "mute", "outcomes", "snooze"}
	// wrappers run the command, or the script, that their arguments give.
	wrappers = []string{
		"bash", "cmd", "command", "dash", "do", "doas", "elif", "else", "env", "eval", "exec", "expect", "fish", "if", "nice", "nohup",
		"powershell", "pwsh", "screen", "script", "setsid", "sh", "start", "start-process", "stdbuf", "sudo", "then", "time", "timeout",
		"tmux", "unbuffer", "until", "watch", "while", "xargs", "zsh", "{", "!",
	}
	// writers change the files that they are given, and removers also whole folders.
	writers = []string{
		"add-content", "clear-content", "code", "dd", "ed", "emacs", "ex", "nano", "node", "notepad", "nvim", "out-file", "patch", "perl",
		"python", "python3", "ruby", "set-content", "sponge", "sqlite3", "tee", "touch", "truncate", "vi", "vim",
	}
	removers = []string{"chmod", "chown", "del", "erase", "move", "move-item", "mv", "rd", "remove-item", "ren", "rename-item", "rm", "rmdir", "shred", "trash", "unlink"}
	// copiers change only their last argument.
	copiers = []string{"copy", "copy-item", "cp", "install", "ln", "rsync"}
)

// checkScript refuses a script that plainly runs an owner's command or writes our files. It
// catches an agent that means well and takes a short cut; no reading of a script could stop
// one that hides what it does.
func (f ownFiles) checkScript(script string, depth int) error {
	for _, command := range splitScript(script) {
		for _, target := range command.outputs {
			if f.include(expand(target)) {
				return ownFileRefusal(target)
			}
		}
		words := command.words
		for len(words) > 0 && strings.Contains(words[0], "=") { // NAME=value
			words = words[1:]
		}
		if len(words) == 0 {
			continue
		}
		switch program := plainName(words[0]); {
		case program == "cd" || program == "pushd" || program == "set-location":
			f.cwd = f.absolute(expand(append(words, "~")[1]))
		case slices.Contains(wrappers, program):
			if err := f.checkWrapped(append(words[1:], command.input), depth); err != nil {
				return err
			}
		default:
			if err := f.checkCommand(words); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkWrapped does not know each wrapper's options, so any argument may start the command or be a script.
func (f ownFiles) checkWrapped(args []string, depth int) error {
	for i, arg := range args {
		if err := f.checkCommand(args[i:]); err != nil {
			return err
		}
		if depth < maxNesting && strings.ContainsAny(arg, " \n>") {
			if err := f.checkScript(arg, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f ownFiles) checkCommand(words []string) error {
	program, args := plainName(words[0]), words[1:]
	has := func(options ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(options, arg) })
	}
	inPlace := func(arg string) bool {
		return strings.HasPrefix(arg, "--in") || (strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "i"))
	}
	read := args
	if slices.Contains(copiers, program) && len(args) > 1 {
		read = args[:len(args)-1]
	}
	if err := f.checkReading(program, namedPaths(read)); err != nil {
		return err
	}
	var changes func(path string) bool
	switch {
	case program == "deskhand":
		// After these, a word such as "console" is a session's name, or a file's.
		if err := checkSessionCommand(args); err != nil || len(args) > 0 && (args[0] == "call" || args[0] == "session" || args[0] == "replay") {
			return err
		}
		i := slices.IndexFunc(args, func(arg string) bool {
			return slices.Contains(ownerCommands, arg) || (has("inbox") && slices.Contains(ownerInboxCommands, arg))
		})
		if i >= 0 && !has("-h", "--help", "--print") {
			return refusal.New(refusal.ToolDenied, "deskhand's %s command is for the owner alone. Ask the user to run it", args[i])
		}
		return nil
	case slices.Contains(removers, program):
		changes = func(path string) bool { return f.include(path) || f.isFolder(path) }
	case slices.Contains(copiers, program) && len(args) > 1:
		sources := args[:len(args)-1]
		args = args[len(args)-1:]
		changes = func(path string) bool {
			return f.include(path) || slices.ContainsFunc(sources, func(source string) bool { return f.include(path + "/" + filepath.Base(source)) })
		}
	case slices.Contains(writers, program), (program == "sed" || program == "yq") && slices.ContainsFunc(args, inPlace):
		changes = f.include
	default:
		return nil
	}
	for _, arg := range args {
		path := expand(strings.TrimPrefix(arg, "of="))
		matches, _ := filepath.Glob(f.absolute(path))
		if changes(path) || slices.ContainsFunc(matches, changes) {
			return ownFileRefusal(arg)
		}
	}
	return nil
}

// expand fills in variables from our own environment, which is as near to the shell's as we have.
func expand(word string) string {
	return os.Expand(strings.ReplaceAll(word, "$env:", "$"), func(name string) string {
		name, fallback, _ := strings.Cut(name, ":-")
		if value := os.Getenv(name); value != "" {
			return value
		}
		return os.ExpandEnv(fallback)
	})
}
