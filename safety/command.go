package safety

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

// terminals are the names, as plainName gives them, of terminals and of shells that open one.
var terminals = []string{
	"alacritty", "bash", "blackbox", "cascadia_hosting_window_class", "cmd", "com.apple.terminal", "com.googlecode.iterm2", "com.mitchellh.ghostty",
	"command prompt", "conemu", "conemu64", "conhost", "consolewindowclass", "cool-retro-term", "dev.warp.warp-stable",
	"fish", "foot", "footclient", "ghostty", "git-bash", "gnome-console", "gnome-terminal-server", "guake", "hyper",
	"iterm", "iterm2", "kgx", "kitty", "konsole", "mintty", "mlterm", "openconsole", "org.gnome.console", "org.gnome.ptyxis",
	"org.kde.konsole", "org.wezfurlong.wezterm", "powershell", "powershell_ise", "ptyxis", "putty", "pwsh", "rio",
	"roxterm", "rxvt", "rxvt-unicode", "sakura", "sh", "st", "st-256color", "stterm", "tabby", "terminator", "terminology",
	"termite", "tilda", "tilix", "urxvt", "uxterm", "warp", "wezterm", "wezterm-gui", "windows powershell", "wsl", "wt",
	"x-terminal-emulator", "xterm", "yakuake", "zsh", "zutty", "命令提示符", "终端",
}

var (
	// runners are the apps that are a Run dialog, and runTitles the titles of one that belongs to a desktop's shell.
	runners   = []string{"bbrun", "dmenu", "fbrun", "gmrun", "grun", "krunner", "lxqt-runner", "org.kde.krunner", "rofi", "searchapp", "searchhost", "searchui", "wofi", "xfce4-appfinder", "xfrun4"}
	shells    = []string{"explorer", "taskmgr", "gnome-shell", "gnome-panel", "mate-panel", "cinnamon", "lxpanel", "budgie-run-dialog", "marco"}
	runTitles = strings.Split("run|run application|run program|run command|run a command|create new task|运行|執行|运行应用程序|ファイル名を指定して実行|실행|ausführen|anwendung ausführen|"+
		"exécuter|lancer une application|ejecutar|ejecutar una aplicación|executar|executar aplicativo|esegui|esegui applicazione|выполнить|uitvoeren|uruchamianie|uruchom|çalıştır", "|")

	// rightClickPastes are the terminals in which the right button pastes, with no menu.
	rightClickPastes = []string{"cascadia_hosting_window_class", "cmd", "conemu*", "conhost", "consolewindowclass", "git-bash", "mintty", "openconsole", "powershell", "putty", "pwsh", "windowsterminal", "wsl", "wt"}

	// interpreters run the file that they are given.
	interpreters = []string{"cscript", "dash", "deno", "java", "lua", "mshta", "node", "osascript", "perl", "php", "py", "python", "python2*", "python3*", "pythonw", "ruby", "tclsh*", "wish*", "wscript"}
	// programFiles run when they are opened. A scriptFile does where the system has no editor for it.
	programFiles = strings.Fields(".appimage .bat .cmd .com .command .desktop .exe .hta .jar .lnk .msi .run .scpt .scr .terminal .tool .vbe .vbs .wsf")
	scriptFiles  = strings.Fields(".bash .fish .js .pl .ps1 .py .pyw .rb .sh .tcl .zsh")

	// pasteWords and leaveWords are in a label in any of the 13 languages.
	pasteWords = strings.Fields("paste 粘贴 貼上 貼り付け 붙여 einfügen coller pegar colar incolla вставить plakken wklej yapıştır")
	leaveWords = strings.Fields("cancel close browse help 取消 关闭 關閉 キャンセル 閉じる 취소 닫기 abbrechen schließen annuler fermer cerrar fechar annulla chiudi отмен закрыть annuleren sluiten anuluj zamknij ptal kapat")
)

// isEmulator goes by name alone, since App.Terminal is also set for a program that runs in one.
func (app App) isEmulator() bool {
	return slices.ContainsFunc(app.names(), func(name string) bool {
		return strings.HasSuffix(name, "terminal") || slices.Contains(terminals, name)
	})
}

// IsTerminal reports whether the app is a terminal, or runs in one.
func (app App) IsTerminal() bool { return app.Terminal || app.isEmulator() }

// IsScript reports whether the app's program is a script, or a shell or interpreter that is given one.
func (app App) IsScript() bool {
	return !app.Terminal && (app.isIn(interpreters) || app.isIn([]string{"sh", "bash", "zsh", "fish"}) ||
		slices.ContainsFunc(app.names(), func(name string) bool { return hasExtension(name, scriptFiles) }))
}

// isTerminal also knows xterm.js, the terminal pane of most editors and web pages, by its classes.
func (c Control) isTerminal() bool {
	return c.Role == "terminal" || slices.ContainsFunc(strings.Fields(c.Hints), func(hint string) bool { return hint == "xterm" || strings.HasPrefix(hint, "xterm-") })
}

func (a Action) reachesTerminal() bool {
	return a.App.IsTerminal() || slices.ContainsFunc(a.Controls, Control.isTerminal)
}

// IsRunDialog reports whether the window runs what is typed into its field.
func (app App) IsRunDialog() bool {
	return app.isIn(runners) || app.isIn(shells) && slices.Contains(runTitles, strings.ToLower(strings.TrimRight(app.Title, ".… ")))
}

// TakesCommands reports whether the input goes to a terminal or a Run dialog, so that it needs its Command.
func (a Action) TakesCommands() bool {
	return a.Verb.operates() && (a.reachesTerminal() || a.App.IsRunDialog())
}

// Runs reports whether the action could run a command.
func (a Action) Runs() bool {
	switch {
	case a.Verb == Launch:
		return a.launchRuns()
	case a.Verb == Drag && a.Into != nil && a.Into.IsTerminal():
		return true
	case !a.TakesCommands():
		return a.opensProgram()
	case a.Verb == Type:
		// Text that is not known may hold a line's end.
		return a.Text == "" && a.TextLength > 0 || strings.ContainsFunc(a.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' })
	case a.App.IsRunDialog():
		key, ctrl, _, _, _ := splitChord(a.Chord)
		return key == "enter" || ctrl && (key == "j" || key == "m") || slices.ContainsFunc(a.Controls, func(c Control) bool {
			return c.Acts && c.Role != "text" && c.Role != "combobox" && !c.says(leaveWords)
		}) || a.Unverified && a.Verb == Click
	}
	return a.Pastes() || a.Verb == Key && endsLine(a.Chord) && !a.onlyOnWidgets()
}

// Pastes reports whether input to a terminal inserts the clipboard or the selection, which may end in a new line.
func (a Action) Pastes() bool {
	if slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && !c.isTerminal() && c.says(pasteWords) }) {
		return true
	}
	key, ctrl, _, shift, super := splitChord(a.Chord)
	return key == "v" && (ctrl || super) || key == "insert" && shift ||
		(a.Verb == Click || a.Verb == Drag) && (strings.Contains(a.Detail, "middle") || strings.Contains(a.Detail, "right") && a.App.isIn(rightClickPastes))
}

// endsLine reports whether a chord can make a shell run its line. Besides the forms of Enter, Ctrl+X
// then Ctrl+E runs it through an editor, and Ctrl+E after Escape or with Alt runs its substitutions.
func endsLine(chord string) bool {
	key, ctrl, _, _, _ := splitChord(chord)
	return key == "enter" || ctrl && slices.Contains([]string{"j", "m", "o", "e"}, key)
}

// onlyOnWidgets reports whether the keyboard is on a terminal's menus or dialogs, not on its screen.
func (a Action) onlyOnWidgets() bool {
	widgets := []string{"button", "toggle", "checkbox", "radio", "combobox", "slider", "spinbutton", "menubar", "menu", "menuitem"}
	return len(a.Controls) > 0 && !a.Unverified && !slices.ContainsFunc(a.Controls, func(c Control) bool { return !slices.Contains(widgets, c.Role) })
}

func (c Control) says(words []string) bool {
	name := strings.ToLower(strings.NewReplacer("_", "", "&", "").Replace(c.Name))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

func (a Action) launchRuns() bool {
	file := a.Detail != "" && (!strings.Contains(a.Detail, "://") || strings.HasPrefix(a.Detail, "file:"))
	switch {
	case a.Command != "", a.App.Terminal && !a.App.isEmulator():
		return true
	case a.App.isEmulator(), a.App.isIn(interpreters):
		return a.Detail != ""
	}
	// An editor that is named opens a script as text. With none, the system decides.
	opener := a.App.Name == "" || a.App.isIn(fileManagers)
	return file && opener && (hasExtension(a.Detail, programFiles) || hasExtension(a.Detail, scriptFiles))
}

// opensProgram reports whether the action opens a program's file in a file manager.
func (a Action) opensProgram() bool {
	opens := a.Verb == Click && strings.Contains(a.Detail, "double") || a.Verb == Key && a.Chord == "enter"
	return opens && a.App.isIn(fileManagers) && slices.ContainsFunc(a.Controls, func(c Control) bool {
		return c.isEntry() && (hasExtension(c.Name, programFiles) || hasExtension(c.Name, []string{".sh"}))
	})
}

func (a Action) commandFindings() []finding {
	if !a.Runs() {
		return nil
	}
	found := []finding{{config.Run, "it runs a command, outside the host's shell permissions"}}
	if secret.FileInCommand(a.Command) {
		found = append(found, finding{config.Reveal, "the command names a key or credential file"})
	}
	return found
}

// refuseCommand holds a terminal to the rules of the host's shell, so that a grant to run commands
// is no way to answer for the owner.
func (p policy) refuseCommand(a Action) error {
	if !a.Runs() {
		return nil
	}
	if secret.Has(a.Command, secret.PrivateKey) {
		return refusal.New(refusal.PasswordField, "a command cannot hold a private key, since the owner could not be shown it. Ask the user to do this step")
	}
	// The line may have been read from the screen, with the prompt in front.
	scripts := []string{a.Command, a.Text}
	for _, line := range []string{a.Command, a.Context.Row.Text + " " + a.Text} {
		for _, promptEnd := range []string{"$ ", "# ", "% ", ">", "❯ "} {
			if _, rest, found := strings.Cut(line, promptEnd); found {
				scripts = append(scripts, rest)
			}
		}
	}
	files := ownFiles{settings: p.home.SettingsFile, protected: p.protected, closed: closedPaths(p.home)}
	for _, script := range scripts {
		if err := files.checkScript(script, 0); err != nil {
			return err
		}
	}
	return nil
}
