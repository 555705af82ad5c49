package config

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Site is what a rule is for. A host, such as example.com, covers its subdomains, on any port
// unless it names one. An origin, such as https://example.com, covers only itself.
type Site string

// Origin is the scheme, host and port of a web address, each in one spelling.
type Origin struct{ Scheme, Host, Port string }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// hostNames maps case and width as a browser does. It lets through the underscores that real hosts have.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// OriginOf gives the origin of an http or https address.
func OriginOf(address string) (Origin, bool) {
	// Only the part before the path is parsed, since browsers allow more in the rest than url.Parse does.
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	link, err := url.Parse(scheme + "://" + rest)
	if err != nil || defaultPorts[link.Scheme] == "" {
		return Origin{}, false
	}
	origin := Origin{Scheme: link.Scheme, Port: cmp.Or(link.Port(), defaultPorts[link.Scheme])}
	port, err := strconv.ParseUint(origin.Port, 10, 16)
	if err != nil {
		return Origin{}, false
	}
	origin.Port = strconv.FormatUint(port, 10)
	if ip, err := netip.ParseAddr(link.Hostname()); err == nil {
		origin.Host = ip.String()
		return origin, true
	}
	origin.Host, err = hostNames.ToASCII(strings.TrimSuffix(link.Hostname(), "."))
	return origin, err == nil && origin.Host != ""
}

func (o Origin) String() string {
	return o.Scheme + "://" + strings.TrimSuffix(net.JoinHostPort(o.Host, o.Port), ":"+defaultPorts[o.Scheme])
}

// parse leaves out of the origin the scheme and the port, where the site stands for any.
func (s Site) parse() (Origin, bool) {
	if strings.Contains(string(s), "://") {
		return OriginOf(string(s))
	}
	origin, ok := OriginOf("http://" + string(s))
	origin.Scheme = ""
	if _, _, err := net.SplitHostPort(string(s)); err != nil {
		origin.Port = ""
	}
	return origin, ok
}

// Covers gives 0 if the site does not cover an origin. Otherwise, the more closely it names it, the higher.
func (s Site) Covers(o Origin) int {
	site, ok := s.parse()
	closeness := 1 + 3*len(site.Host)
	switch {
	case !ok, site.Port != "" && site.Port != o.Port:
		return 0
	case site == o:
		return closeness + 2
	case site.Scheme != "", site.Host != o.Host && !strings.HasSuffix(o.Host, "."+site.Host):
		return 0
	case site.Port != "":
		return closeness + 1
	}
	return closeness
}

// UnmarshalText refuses what would seem to name a site and match none, or more than it seems to.
func (s *Site) UnmarshalText(text []byte) error {
	*s = Site(strings.TrimSuffix(strings.TrimSpace(string(text)), "/"))
	if *s == "" {
		return nil
	}
	origin, ok := s.parse()
	authority := strings.TrimPrefix(string(*s), origin.Scheme+"://")
	switch {
	case strings.HasPrefix(authority, "*.") || strings.HasPrefix(authority, "."):
		return badValue("", string(text), "%.80q needs no wildcard; write %s, which covers its subdomains too", text, strings.TrimLeft(authority, "*."))
	case !ok || strings.Contains(origin.Host, "..") || strings.Trim(origin.Host, "abcdefghijklmnopqrstuvwxyz0123456789.-_:") != "":
		return badValue("", string(text), "%.80q is not one site; write a host such as example.com, or an origin such as https://example.com:8443", text)
	case strings.ContainsAny(strings.Replace(string(*s), "://", "", 1), `/\?#@`):
		return badValue("", string(text), "%.80q is more than a site, and a rule cannot be for part of one; write %s", text, origin.Host)
	}
	return nil
}
