package consequence

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskhand/internal/config"
)

// link is what a link's address says about it.
type link struct {
	// isPage: it leads to another page, or to a part of this one, and not to a script.
	isPage bool
	// isArticle: that page is one to read, such as help or news.
	isArticle  bool
	leavesSite bool
	// acts: loading the address is itself a deed of these kinds, as with /logout.
	acts  bool
	kinds []config.Kind
	// signed: it carries an action or a token, as a link that needs no further step does.
	signed bool
}

// maxActionWords tells /delete-account from /how-to-delete-an-account.
const maxActionWords = 2

// dated matches the path of a story that is filed under its year.
var dated = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/(19|20)\d\d/`) })

func (l *Lexicon) readLink(c Control, at Place) link {
	address, err := url.Parse(strings.TrimSpace(c.Link))
	if c.Link == "" || c.isButton() || err != nil || address.Scheme == "javascript" {
		return link{}
	}
	here, _, _ := strings.Cut(at.Address, "#")
	there, _, _ := strings.Cut(c.Link, "#")
	if (there == "" || there == here) && strings.Trim(address.Fragment, "!/0") == "" || strings.HasSuffix(c.Link, "#") {
		return link{} // it goes nowhere, so a script does the work
	}
	route := strings.TrimRight(address.Path, "/")
	if there == "" || there == here || strings.Contains(address.Fragment, "/") {
		route = address.Fragment
	}
	last := strings.TrimSuffix(path.Base(route), path.Ext(route))
	if strings.Trim(last, "0123456789") == "" {
		last = path.Base(path.Dir(route)) // /delete/14
	}
	found := link{isPage: true}
	if page, err := url.Parse(at.Address); err == nil && page.Host != "" && address.Host != "" {
		found.leavesSite = siteOf(page) != siteOf(address)
	}
	var asked []string
	for key, values := range address.Query() {
		if key = strings.ToLower(key); slices.Contains([]string{"action", "do", "op", "cmd", "act", "task", "_method"}, key) {
			found.signed, asked = true, append(asked, values...)
		}
		if strings.Contains(key, "token") || strings.Contains(key, "nonce") || strings.Contains(key, "csrf") || key == "confirm" {
			found.signed = true
		}
		if key == "delete" || key == "del" || key == "remove" || key == "logout" {
			asked = append(asked, key)
		}
	}
	slices.Sort(asked)
	wordy := len(tokenize(identifierWords(last), false)) > maxActionWords+1 || dated().MatchString(route)
	found.isArticle = !found.signed && (wordy || l.read(address.Hostname()+" "+route).has(reading))
	if len(tokenize(identifierWords(last), false)) <= maxActionWords {
		asked = append(asked, last)
	}
	for _, name := range asked {
		if ts := l.read(identifierWords(name)); !ts.is(bins) || found.signed { // /trash is a folder, and ?action=trash is not
			found.kinds = append(found.kinds, ts.kindsIn(addresses)...)
		}
	}
	found.acts = found.kinds != nil && !found.isArticle
	return found
}

// onlyNavigates reports whether a link with a dangerous label does no more than show a page.
// Paying or sending takes a form, but frameworks delete and sign out through plain links.
func (k link) onlyNavigates(d deed) bool {
	switch {
	case !k.isPage || k.acts || k.signed:
		return false
	case k.isArticle:
		return true
	}
	// Such a link is on the site itself, and is a bare verb or names a thing of the user's.
	names := d.rest != nil || d.has(valuables) || d.size(0, d.start)+d.size(d.end, len(d.tokens)) == 0 || d.order == verbAnywhere
	return k.leavesSite || !names || d.kind != config.Destroy && d.kind != config.EndSession && d.kind != config.Reveal
}

// siteOf gives the last two names of the host. For a host under co.uk that is too few, which only holds more links.
func siteOf(address *url.URL) string {
	names := strings.Split(address.Hostname(), ".")
	return strings.Join(names[max(len(names)-2, 0):], ".")
}

// pathOf leaves out the query, where an address may quote another.
func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return identifierWords(strings.ReplaceAll(parsed.Path, "/", " "))
}
