package safety

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/internal/refusal"
	"deskhand/safety/secret"
	"deskhand/safety/vault"
)

// Secrets gives the owner's stored secrets.
func (g *Guard) Secrets() vault.Vault { return vault.In(g.home) }

// SecretUse is a stored secret, by name alone, and the field that it would be typed into.
type SecretUse struct {
	Name  string
	Scope vault.Scope
	Field SecretField
}

// SecretField is what decides whether a field may have a secret.
type SecretField struct {
	Control
	// Origin is that of the field's own frame, as the browser gives it. It is empty if there is none.
	Origin string
	// Before is the heading and the text that come before it. They are never stored.
	Before string `json:"-"`
}

// ForCode reports whether the field asks for a one-time code.
func (f SecretField) ForCode() bool {
	return (f.OneLine || f.Password) && secret.OneTimeField(f.Name, f.Hints, f.Before)
}

// Check refuses unless the field, in this app, is one that the secret is for.
func (u SecretUse) Check(app App) error {
	refuse := func(format string, args ...any) error {
		return refusal.New(refusal.PasswordField, "the secret %q is only for %s, and %s. Do not try another way; go to the right field, or use ask_owner", u.Name, u.Scope, fmt.Sprintf(format, args...))
	}
	f := u.Field
	switch {
	case u.Scope.Site != "" && (!f.InPage || f.Origin == ""):
		return refuse("this is not a field of a page whose site is known")
	case u.Scope.Site != "" && f.Origin != u.Scope.Site, u.Scope.Site == "" && f.Origin != "":
		return refuse("this field belongs to %s", quote(f.Origin))
	case u.Scope.Site == "" && !slices.Contains(app.names(), plainName(u.Scope.App)):
		return refuse("this is %s", app.describe())
	case u.Scope.Site == "" && app.isIn(browsers):
		return refuse("a browser's fields may be any site's")
	// Anything can print a prompt in a terminal, and keep what is typed at it.
	case f.Role == "terminal" || !f.holdsSecret() && !f.ForCode():
		return refuse("only for a field there that asks for a password, a card or a one-time code, which this is not")
	}
	return nil
}

// IsBrowser reports whether an app's name is that of a web browser.
func IsBrowser(name string) bool { return App{Name: name}.isIn(browsers) }

// waysOn says how a field that the agent may not fill in can be filled.
func (p policy) waysOn() string {
	if names := vault.In(p.home).Names(); p.home.StateDir != "" && len(names) > 0 {
		return fmt.Sprintf("Call computer_type with secret in place of text (stored: %s), or have the user fill it in with ask_owner", strings.Join(names, ", "))
	}
	return fmt.Sprintf("Have the user fill it in with ask_owner. They can also store it with `%s`, for computer_type's secret", p.home.Command("secret set"))
}
