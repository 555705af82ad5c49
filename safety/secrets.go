package safety

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

var (
	browsers = []string{
		"*chromium*", "chrome", "google chrome*", "google-chrome*", "com.google.chrome*", "*firefox*", "msedge", "microsoft edge*", "microsoft-edge*",
		"brave*", "vivaldi*", "opera", "safari", "epiphany", "org.gnome.epiphany", "falkon", "librewolf",
	}
	fileManagers = []string{
		"caja", "dde-file-manager", "dolphin", "doublecmd", "explorer", "finder", "krusader", "nautilus", "nemo", "org.gnome.nautilus", "org.kde.dolphin", "pcmanfm", "pcmanfm-qt",
		"peony", "spacefm", "thunar", "totalcmd*", "xfdesktop", "xfe",
	}

	// browserName is what a browser adds to its page's title.
	browserName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`( [-–—] (Personal|Work|Profile \d+))? [-–—] (Chromium|Google Chrome|Mozilla Firefox|Firefox|Microsoft.{1,2}Edge|Brave|Vivaldi|Opera|Falkon|LibreWolf).{0,40}$`)
	})
)

func (app App) pageTitle() string { return browserName().ReplaceAllString(app.Title, "") }

func (app App) isPasswordManager() bool {
	return slices.ContainsFunc(app.names(), secret.ManagerApp) || secret.ManagerAddress(app.Address) ||
		app.isIn(browsers) && secret.ManagerTitle(app.pageTitle())
}

// revealFindings takes any unnamed control in a password manager for an eye, since its previews are no password fields.
func (a Action) revealFindings() []finding {
	unnamed := func(c Control) bool { return c.Acts && c.Name == "" && c.Role != "item" && c.Role != "cell" }
	if slices.ContainsFunc(a.Controls, unnamed) && a.App.isPasswordManager() {
		return []finding{{config.Reveal, "it may show the password next to it"}}
	}
	return nil
}

func (app App) showsSecretFile() bool {
	if _, onTheWeb := config.OriginOf(app.Address); onTheWeb {
		return false
	}
	if app.isIn(browsers) {
		// A browser gives a file's name as the whole title, unlike a search for that name.
		title := app.pageTitle()
		return secret.File(app.Address) || app.Address == "" && !strings.Contains(title, " ") && secret.File(title)
	}
	return secret.File(app.Address) || secret.FileInTitle(app.Title)
}

// holdsSecret reports whether the control is a field for a password, or for a card's number or code.
func (c Control) holdsSecret() bool {
	return c.Password || (c.Role == "text" || c.Role == "spinbutton") && secret.CardField(c.Name, c.Hints)
}

// isEntry reports whether the control can be a file in a list of files.
func (c Control) isEntry() bool {
	return !c.InPage && slices.Contains([]string{"item", "cell", "row", "image", "label", "ocr"}, c.Role)
}

// entered gives the texts that a field or a terminal's line may hold once the action is done, since
// a number or a path can be typed a piece at a time.
func (a Action) entered() []string {
	text := a.Text
	if key, ctrl, alt, _, super := splitChord(a.Chord); len(key) == 1 && !ctrl && !alt && !super {
		text = key
	}
	if text == "" {
		return nil
	}
	texts := []string{text, a.Command}
	for _, c := range a.Controls {
		if c.Value != "" && !secret.Has(c.Value, secret.Card) {
			texts = append(texts, c.Value+text)
		}
	}
	return texts
}

func (p policy) refuseCard(a Action) error {
	if slices.ContainsFunc(a.entered(), func(text string) bool { return secret.Has(text, secret.Card) }) {
		return refusal.New(refusal.PasswordField, "the text holds a payment card's number, which you may not enter. %s", p.waysOn())
	}
	return nil
}

// refuseOpening keeps key files and password managers from being opened: by a launch, in an
// address bar, or in a file chooser, from where a file could be uploaded without ever being shown.
func (p policy) refuseOpening(a Action) error {
	var names []string
	if a.Verb == Launch {
		names = append(names, a.Detail)
		if path := strings.TrimPrefix(a.Detail, "file://"); filepath.IsAbs(path) {
			names = append(names, config.RealPath(path))
		}
	} else if a.Verb.operates() && !a.reachesTerminal() {
		names = a.namedFiles()
	}
	for _, name := range names {
		switch {
		case secret.File(name), secret.Folder(name):
			return refusal.New(refusal.AppNotAllowed, "that is a key or credential file, or a folder of them, which is closed to you. Do not try another way; ask the user to do this step")
		case !p.ComputerUse.AllowPasswordManagers && (a.Verb == Launch || a.App.isIn(browsers)) && secret.ManagerAddress(name):
			return refusal.New(refusal.AppNotAllowed, "that is a password manager's page, which is closed to you unless the owner sets computerUse.allowPasswordManagers. Ask the user to do this step")
		}
	}
	return nil
}

// namedFiles gives what the action would pick as a file or an address. The same words in a
// document, or in a web page's field, open nothing.
func (a Action) namedFiles() (names []string) {
	confirms := a.Verb == Key && a.Chord == "enter" || slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && c.Role == "button" && !c.says(leaveWords) })
	location := a.Unverified && (strings.HasPrefix(a.Text, "file:") || strings.HasPrefix(a.Text, "/") || strings.HasPrefix(a.Text, "~"))
	for _, c := range a.Controls {
		switch {
		case c.OneLine && !c.InPage:
			if location = true; confirms {
				names = append(names, c.Value)
			}
		case c.isEntry() && (a.Verb != Key || confirms || a.Chord == "space" || a.Chord == "ctrl+c") && a.Verb != Type:
			names = append(names, c.Name)
		case c.Acts:
			names = append(names, c.Link)
		}
	}
	// A chooser's button opens what is selected, or what its field names.
	if confirms && slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && c.Dialog != "" && !c.InPage }) {
		names = append(names, strings.Split(a.Context.Row.Text, " | ")...)
		for _, field := range a.Context.Form.Fields {
			names = append(names, field.Value)
		}
	}
	if location {
		names = append(names, a.entered()...)
	}
	return names
}
