package resolve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
	"deskhand/platform"
	"deskhand/safety"
)

// Launchable gives the owner's own entries, then the installed applications.
func Launchable(ctx context.Context, v *session.View) ([]platform.App, error) {
	var apps []platform.App
	own := v.Settings.ComputerUse.Apps
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if command := own[name]; len(command) > 0 {
			apps = append(apps, platform.App{ID: name, Name: name, Aliases: []string{filepath.Base(command[0])}, Command: command})
		}
	}
	installed, err := v.Installed(ctx)
	return append(apps, installed...), err
}

// NamesOf gives every name of an application.
func NamesOf(app platform.App) []string { return append([]string{app.ID, app.Name}, app.Aliases...) }

// GuardedApp describes an application that has no window yet to the guard.
func GuardedApp(app platform.App) safety.App {
	return safety.App{Name: app.Name, Aliases: NamesOf(app), Terminal: app.Terminal}
}

// App finds the application that a name or id means. It is never taken as a command line.
func App(ctx context.Context, v *session.View, name string) (platform.App, error) {
	apps, err := Launchable(ctx, v)
	if err != nil {
		return platform.App{}, err
	}
	return findApp(apps, name)
}

// findApp picks the application that a name or id means. It is never taken as a command line.
func findApp(apps []platform.App, name string) (platform.App, error) {
	wanted := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".desktop")
	equals := func(s string) bool { return strings.TrimSuffix(strings.ToLower(s), ".desktop") == wanted }
	contains := func(s string) bool { return strings.Contains(strings.ToLower(s), wanted) }
	hasWord := func(s string) bool { return slices.Contains(strings.Fields(strings.ToLower(s)), wanted) }
	if app, ok := list.First(apps, func(app platform.App) bool { return equals(app.ID) || equals(app.Name) }); ok {
		return app, nil
	}
	for _, match := range []func(string) bool{equals, hasWord, contains} {
		found := list.Filter(apps, func(app platform.App) bool { return slices.ContainsFunc(NamesOf(app), match) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			var choices []string
			for _, app := range found[:min(len(found), maxCandidates)] {
				choices = append(choices, fmt.Sprintf("%s (%s)", words.Quote(app.Name, words.MaxName), words.Quote(app.ID, words.MaxName)))
			}
			return platform.App{}, refusal.New(refusal.Ambiguous, "%s matches several applications. Name one: %s", words.Quote(name, words.MaxName), strings.Join(choices, ", "))
		}
	}
	var names []string
	for _, app := range apps {
		names = append(names, NamesOf(app)...)
	}
	return platform.App{}, refusal.New(refusal.NotFound,
		"no installed application is called %s; the nearest is %s. app_list with installed shows them all, and the owner can add others under computerUse.apps",
		words.Quote(name, words.MaxName), words.Quote(spelling.Nearest(wanted, names), words.MaxName))
}

// Launch plans starting an application.
func Launch(v *session.View, app platform.App, open string) plan.Plan {
	evidence := safety.Action{Verb: safety.Launch, App: GuardedApp(app), Detail: open}
	// The owner wrote their own entries, but anything that can write a file can install another.
	if evidence.Runs() || app.Command == nil && evidence.App.IsScript() {
		evidence.Command = strings.TrimSpace(cmp.Or(strings.Join(app.Command, " "), app.ID) + " " + open)
	}
	return plan.Plan{Session: v.Guard.Session(), Input: plan.Input{Launch: &plan.Launch{App: app, Open: open}}, Evidence: evidence}
}

// Open gives a URL as it is, and a file by its absolute path.
func Open(ctx context.Context, open string) (string, error) {
	// One letter before the colon is a Windows drive.
	if link, err := url.Parse(open); open == "" || err == nil && len(link.Scheme) > 1 {
		return open, nil
	}
	path, err := agent.CallerOf(ctx).Abs(config.ExpandTilde(open))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", refusal.New(refusal.NotFound, "open must be a file that exists, or a URL with its scheme: %v", err)
	}
	return path, nil
}
