package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// shortestPiece of base64 is longer than nearly any word.
	shortestPiece = 20
	// longestGap, in bytes, lies between two pieces of one key: a line number and an indent, or
	// what OCR broke off a line.
	longestGap = 48
	// markerReach, in bytes, takes in the headers between a key's first line and its body.
	markerReach = 200
)

var (
	// A screen may wrap a marker, and OCR loses its dashes.
	marker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(BEGIN|END)[A-Z\d\s]*?(PRIVATE\s*KEY|PUBLIC\s*KEY|CERTIFICATE|SIGNATURE|MESSAGE|PARAMETERS|CRL|PKCS7)|(Private|Public)-Lines:`)
	})
	// keyStart is how the base64 of each common format begins: OpenSSH, PKCS #1, PKCS #8 and SEC 1.
	keyStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(b3BlbnNzaC1rZXktdjE|MII...IBAAK|MII...IBADANBgkqhkiG9w0BAQEFAAS|MC4CAQAwBQYDK2V|MIGHAgEAMB|MHcCAQEE|MIGkAgEBBD|LS0tLS1CRUdJTiB(SU0EgUFJJVkFURS|QUklWQVRF|FQyBQUklWQVRF|PUEVOU1NIIFBSSVZBVEU))`)
	})
	// lastLine is the short end of a key, and a PGP key's checksum.
	lastLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:((?:\s|\\[rn])+[\w+/=]+){1,3}(?:\s|\\[rn])*[-—]+ ?END|(\s+[\w+/]+=+))`)
	})
)

// block is pieces of base64 that follow one another closely.
type block struct {
	start, end int
	// fullLines counts the pieces as wide as PEM and OpenSSH write their lines. Mail and the
	// base64 program write 76 columns.
	fullLines int
}

// findKeys finds the bodies of private keys. Their markers stay, to say what was there.
func findKeys(text string) (spans []Span) {
	for _, b := range findBlocks(text) {
		if !b.isPrivateKey(text) {
			continue
		}
		if tail := lastLine().FindStringSubmatchIndex(text[b.end:min(len(text), b.end+markerReach)]); tail != nil {
			b.end += max(tail[3], tail[5])
		}
		spans = append(spans, Span{b.start, b.end, PrivateKey})
	}
	return spans
}

func (b block) isPrivateKey(text string) bool {
	var nearest []string
	if before := marker().FindAllString(text[max(0, b.start-markerReach):b.start], -1); before != nil && !strings.HasPrefix(before[len(before)-1], "END") {
		nearest = append(nearest, before[len(before)-1])
	}
	if after := marker().FindString(text[b.end:min(len(text), b.end+longestGap*2)]); strings.HasPrefix(after, "END") {
		nearest = append(nearest, after)
	}
	private := slices.ContainsFunc(nearest, func(m string) bool { return strings.Contains(strings.ToUpper(m), "PRIVATE") })
	// With both markers scrolled out of view, a key cannot be told from a certificate.
	return private || keyStart().MatchString(text[b.start:b.end]) || len(nearest) == 0 && b.fullLines >= 3
}

func findBlocks(text string) (blocks []block) {
	for at := 0; at < len(text); at++ {
		if text[at] == '\\' { // the n of \n, in JSON, is no part of the next line
			at++
			continue
		}
		start := at
		for at < len(text) && isBase64(text[at]) {
			at++
		}
		if piece := text[start:at]; len(piece) >= shortestPiece && looksRandom(piece) {
			if last := len(blocks) - 1; last < 0 || start-blocks[last].end > longestGap || marker().MatchString(text[blocks[last].end:start]) {
				blocks = append(blocks, block{start: start})
			}
			b := &blocks[len(blocks)-1]
			b.end = at
			// A checksum in a lock file has a prefix such as "sha384-".
			if (len(piece) == 64 || len(piece) == 70) && (start == 0 || text[start-1] != '-') {
				b.fullLines++
			}
		}
		if at > start {
			at--
		}
	}
	return blocks
}

func isBase64(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '+' || c == '/' || c == '='
}

// looksRandom tells base64 from a path, a long name and hexadecimal, by its share of capitals.
func looksRandom(piece string) bool {
	capitals := 0
	for _, c := range []byte(piece) {
		if c >= 'A' && c <= 'Z' {
			capitals++
		}
	}
	return capitals*6 >= len(piece) && strings.Trim(piece, "0123456789ABCDEF") != ""
}

// tokenShapes are the access tokens that say what they are, each by a fixed text and what follows it.
var tokenShapes = sync.OnceValue(func() map[string]*regexp.Regexp {
	shapes := map[string]*regexp.Regexp{}
	for rest, prefixes := range map[string][]string{
		`^()[A-Za-z\d]{36,}`:                      {"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_"},
		`^()[\w-]{20,}`:                           {"github_pat_", "glpat-", "xoxb-", "xoxp-", "sk-ant-", "sk-proj-", "sk_live_", "rk_live_", "pypi-AgE", "AGE-SECRET-KEY-1"},
		`^()[\w-]{28,}`:                           {"AIzaSy", "GOCSPX-", "ya29.", "xapp-1-", "sk-svcacct-", "sk-or-v1-", "dop_v1_", "shpat_", "glrt-", "hvs.CAES"},
		`^()[A-Za-z\d]{32,}`:                      {"hf_", "whsec_", "gsk_"},
		`^()[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{20,}`:  {"eyJ"}, // a signed JSON Web Token
		`^[^\s/:@]*:([^\s/@$<{*%\[][^\s/@]*)@\w`:  {"://"}, // a password in an address, unless it is a placeholder
		`^([A-Za-z\d+/]{40,}=*)`:                  {"AccountKey=", "SharedAccessKey="},
		`^ +([\w.~+/-]{20,}=*)`:                   {"Authorization: Bearer", "Authorization: Basic", "authorization: Bearer"},
		`^["']?\s*[=:]\s*["']?([A-Za-z\d+/]{40})`: {"aws_secret_access_key", "AWS_SECRET_ACCESS_KEY", "SecretAccessKey"},
	} {
		for _, prefix := range prefixes {
			shapes[prefix] = regexp.MustCompile(rest)
		}
	}
	return shapes
})

func findTokens(text string) (spans []Span) {
	for prefix, shape := range tokenShapes() {
		for at := 0; ; {
			i := strings.Index(text[at:], prefix)
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(prefix)
			if found := shape.FindStringSubmatchIndex(text[at:]); found != nil {
				end := at + found[1]
				if found[3] > found[2] { // the prefix only announces the token, and is no part of it
					start, end = at+found[2], at+found[3]
				}
				spans = append(spans, Span{start, end, Token})
			}
		}
	}
	return spans
}
