package safety

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskhand/internal/refusal"
)

// ConsoleTitle is in the title of every page of the console, whose windows are closed to the agent.
const ConsoleTitle = "deskhand console"

// dshTitle matches a window that shows dsh's web page, where its approvals are given. The
// page's title ends in the product's name, and the browser adds its own after a dash.
var dshTitle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[-–—·|] |\) )deepseek harness($| [-–—] | and \d+ more| 和另外)`)
})

// plainName is the form in which names are compared: "C:\Tools\Foo.exe" is "foo".
func plainName(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	for _, suffix := range []string{".exe", ".app", ".desktop"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

func (app App) names() []string {
	var names []string
	for _, name := range append([]string{app.Name}, app.Aliases...) {
		if name = plainName(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// isIn reports whether any name of the app is in a list from the settings, where * is a wildcard.
func (app App) isIn(list []string) bool {
	return slices.ContainsFunc(app.names(), func(name string) bool {
		return slices.ContainsFunc(list, func(entry string) bool {
			entry = plainName(entry)
			return entry == name || globMatches(entry, name)
		})
	})
}

func (p policy) listsApps() bool {
	return len(p.ComputerUse.AllowedApps)+len(p.ComputerUse.DeniedApps) > 0
}

// mayLook leaves the title out of its refusals, since that is part of what may not be seen.
func (p policy) mayLook(app App) error {
	closed := func(why string) error {
		return refusal.New(refusal.AppNotAllowed, "%s. Work in another window, or ask the user to do this step", why)
	}
	allowed, title := p.ComputerUse.AllowedApps, strings.ToLower(app.Title)
	switch {
	case strings.Contains(title, ConsoleTitle):
		return closed("this window shows the owner's console, which is closed to you")
	case p.host.owns(app) || dshTitle().MatchString(title):
		return closed("this window belongs to the program that you run in, which is closed to you")
	case p.listsApps() && len(app.names()) == 0:
		return closed("this app cannot be identified, and the owner has limited which apps you may use")
	case app.isIn(p.ComputerUse.DeniedApps):
		return closed(app.describe() + " is in computerUse.deniedApps")
	case len(allowed) > 0 && !app.isIn(allowed):
		return closed(app.describe() + " is not in computerUse.allowedApps " + quote(strings.Join(allowed, ", ")))
	case !p.ComputerUse.AllowPasswordManagers && app.isPasswordManager():
		return closed("this is a password manager, which is closed to you unless the owner sets computerUse.allowPasswordManagers")
	case app.showsSecretFile() && !app.isPasswordManager(): // whose title names its database
		return closed("this window shows a key or credential file, which is closed to you")
	}
	return nil
}

// mayTouch is mayLook, and also keeps the agent from editing the settings in an editor.
func (p policy) mayTouch(a Action) error {
	a.App.Address = cmp.Or(a.Context.Address.Text, a.App.Address)
	if err := p.mayLook(a.App); err != nil {
		return err
	}
	if (a.Verb.operates() && p.namesSettings(a.App.Title)) || (a.Verb == Launch && p.namesSettings(a.Detail)) {
		return refusal.New(refusal.AppNotAllowed, "this is deskhand's own settings file, which only the owner may change. Tell the user what you need")
	}
	return nil
}

// namesSettings reports whether text has the name and the folder of the settings file, which
// editors put in their titles together or apart, or the folder of the word files.
func (p policy) namesSettings(text string) bool {
	dir, name := filepath.Split(p.home.SettingsFile)
	if name == "" {
		return false
	}
	dir = filepath.Clean(dir)
	if home, err := os.UserHomeDir(); err == nil && dir != home {
		dir = strings.TrimPrefix(dir, home)
	}
	return strings.Contains(text, name) && strings.Contains(text, dir) || strings.Contains(text, filepath.Join(dir, filepath.Base(p.home.WordsDir())))
}
