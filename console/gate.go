package console

import (
	"crypto/sha256"
	_ "embed" // for the sign-in page
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// maxBody is room for a save that denies several thousand tools by name.
const maxBody = 256 << 10

// signInPage is the body of a browser's 401. It is whole in itself, since a browser that is
// not signed in can fetch nothing else.
//
//go:embed signin.html
var signInPage string

// loopbackHosts are the names of a port of this machine. Any other Host is a page on the
// internet that has pointed its own name at 127.0.0.1.
func loopbackHosts(port int) []string {
	return []string{fmt.Sprintf("127.0.0.1:%d", port), fmt.Sprintf("localhost:%d", port)}
}

// contentPolicy lets the page load its own files and nothing else. Only the page at port
// embedIn, if there is one, may put it in a frame.
func contentPolicy(embedIn int) string {
	ancestors := "'none'"
	if embedIn != 0 {
		ancestors = "http://" + strings.Join(loopbackHosts(embedIn), " http://")
	}
	// A browser turns CRLF, which a Windows checkout may have, into LF before it hashes.
	_, style, _ := strings.Cut(strings.ReplaceAll(signInPage, "\r\n", "\n"), "<style>")
	style, _, _ = strings.Cut(style, "</style>")
	hash := sha256.Sum256([]byte(style))
	return strings.Join([]string{
		"default-src 'none'",
		"script-src 'self'",
		"style-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
		"img-src 'self'",
		"connect-src 'self'",
		"base-uri 'none'",
		"form-action 'none'",
		"require-trusted-types-for 'script'",
		"frame-ancestors " + ancestors,
	}, "; ")
}

// gate stands before every route, the page's own files included.
func (c *Console) gate(next http.Handler) http.Handler {
	hosts, policy := loopbackHosts(c.Port), contentPolicy(c.EmbedIn)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)

		query := r.URL.Query()
		navigating := r.Header.Get("Sec-Fetch-Mode") == "navigate"
		switch {
		case !slices.Contains(hosts, r.Host):
			writeError(w, failf(http.StatusForbidden, "the console answers only as %s", strings.Join(hosts, " or ")))
		case fromAnotherPage(r, navigating):
			writeError(w, failf(http.StatusForbidden, "the console takes no requests from other pages"))
		case r.Method == http.MethodGet && r.URL.Path == "/" && same(query.Get("token"), c.keys.token):
			c.keys.signIn(w)
			redirectToPage(w, r, query)
		case !c.keys.admits(r):
			c.askToSignIn(w, navigating)
		case navigating && (r.URL.Path != "/" || query.Has("token")):
			// The guard knows the console's window by its title. A tab that showed a bare route
			// would have the cookie's rights without that title.
			redirectToPage(w, r, query)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// fromAnotherPage catches what SameSite lets through: to a cookie, all ports are one site.
func fromAnotherPage(r *http.Request, navigating bool) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return !navigating && (site == "same-site" || site == "cross-site")
}

func redirectToPage(w http.ResponseWriter, r *http.Request, query url.Values) {
	query.Del("token")
	page := url.URL{Path: "/", RawQuery: query.Encode()}
	http.Redirect(w, r, page.String(), http.StatusSeeOther)
}

func (c *Console) askToSignIn(w http.ResponseWriter, navigating bool) {
	command := c.Settings.Home().Command("console")
	w.Header().Set("WWW-Authenticate", "Bearer")
	if !navigating {
		writeError(w, failf(http.StatusUnauthorized, "open the link that `%s` printed, or send its token as a Bearer token", command))
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = io.WriteString(w, strings.ReplaceAll(signInPage, "{command}", html.EscapeString(command)))
}
