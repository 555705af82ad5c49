package desktop

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
	"deskhand/platform"
	"deskhand/safety"
)

// Apps lists the open windows and, if asked, what can be launched.
func (d *Desktop) Apps(ctx context.Context, installed bool) (Answer, error) {
	return d.withTurn(ctx, func(t *turn) (Answer, error) {
		p := t.newPage()
		p.add("%s", t.listOf(placeLine))
		for _, limit := range t.system.Limits {
			p.add("(%s)", limit)
		}
		if !installed {
			return Answer{Text: p.String()}, nil
		}
		apps, err := t.launchable(ctx)
		apps = filter(apps, func(app platform.App) bool { return t.guard.MayLook(guardedApp(app)) == nil })
		p.add("Installed, by name and id:")
		for i, app := range apps {
			if p.bytes > maxListBytes {
				p.add("(%d more; app_launch finds them by name)", len(apps)-i)
				break
			}
			p.add("%s %s", quote(app.Name, maxName), quote(app.ID, maxName))
		}
		return Answer{Text: p.String()}, err
	})
}

// launchable gives the owner's own entries, then the installed applications.
func (t *turn) launchable(ctx context.Context) ([]platform.App, error) {
	var apps []platform.App
	own := t.settings.ComputerUse.Apps
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if command := own[name]; len(command) > 0 {
			apps = append(apps, platform.App{ID: name, Name: name, Aliases: []string{filepath.Base(command[0])}, Command: command})
		}
	}
	installed, err := t.system.Apps.Installed(ctx)
	return append(apps, installed...), err
}

func namesOf(app platform.App) []string { return append([]string{app.ID, app.Name}, app.Aliases...) }

func guardedApp(app platform.App) safety.App {
	return safety.App{Name: app.Name, Aliases: namesOf(app), Terminal: app.Terminal}
}

// findApp picks the application that a name or id means. It is never taken as a command line.
func findApp(apps []platform.App, name string) (platform.App, error) {
	wanted := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".desktop")
	equals := func(s string) bool { return strings.TrimSuffix(strings.ToLower(s), ".desktop") == wanted }
	contains := func(s string) bool { return strings.Contains(strings.ToLower(s), wanted) }
	hasWord := func(s string) bool { return slices.Contains(strings.Fields(strings.ToLower(s)), wanted) }
	if app, ok := first(apps, func(app platform.App) bool { return equals(app.ID) || equals(app.Name) }); ok {
		return app, nil
	}
	for _, match := range []func(string) bool{equals, hasWord, contains} {
		found := filter(apps, func(app platform.App) bool { return slices.ContainsFunc(namesOf(app), match) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			var choices []string
			for _, app := range found[:min(len(found), maxCandidates)] {
				choices = append(choices, fmt.Sprintf("%s (%s)", quote(app.Name, maxName), quote(app.ID, maxName)))
			}
			return platform.App{}, refusal.New(refusal.Ambiguous, "%s matches several applications. Name one: %s", quote(name, maxName), strings.Join(choices, ", "))
		}
	}
	var names []string
	for _, app := range apps {
		names = append(names, namesOf(app)...)
	}
	return platform.App{}, refusal.New(refusal.NotFound,
		"no installed application is called %s; the nearest is %s. app_list with installed shows them all, and the owner can add others under computerUse.apps",
		quote(name, maxName), quote(spelling.Nearest(wanted, names), maxName))
}
