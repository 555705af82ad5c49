package secret

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The patterns are for path.Match, in lower case, and are matched against the end of a path.
var (
	secretFiles = strings.Fields(`
		id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key .ssh/* *.ppk
		*.pem *.p12 *.pfx *.p8 *.jks *.keystore *priv*.key server.key client.key tls.key ssl.key ca.key master.key secret*.key *.*.key
		.gnupg/* private-keys-v1.d/* secring.gpg .password-store/* *.kdbx *.kdb *.keyx *.psafe3 *.opvault *.1pux
		.env .env.* *.env .envrc .netrc _netrc .pgpass pgpass.conf .my.cnf .mylogin.cnf .htpasswd etc/shadow etc/gshadow proc/*/environ
		.git-credentials git/credentials gh/hosts.yml .npmrc .pypirc .cargo/credentials* .gem/credentials .vault-token .s3cfg .boto rclone.conf
		.aws/credentials .aws/sso/cache/* .azure/*token* gcloud/*credentials* gcloud/access_tokens.db application_default_credentials.json
		credentials.json .credentials.json client_secret*.json service-account*.json .codex/auth.json credentials.tfrc.json
		*.deskhand-trace *.deskhand-pictures
		.kube/config kubeconfig *.kubeconfig .docker/config.json containers/auth.json .dockercfg
		logins.json logins-backup.json key3.db key4.db signons.sqlite cookies.sqlite login?data login?data?for?account default/cookies network/cookies default/web?data
		*.keyring *.keychain *.keychain-db *.kwl wallet.dat *.deskhand-secret`)

	// publicFiles match the list above, but hold nothing secret.
	publicFiles = strings.Fields(`
		*.pub *.example *.sample *.template *.dist *.md .ssh/config .ssh/known_hosts* .ssh/authorized_keys* .gnupg/*.conf .gnupg/pubring.*
		cert.pem *-cert.pem *.crt.pem certificate.pem chain.pem fullchain.pem ca.pem cacert.pem ca-*bundle.pem public*.pem pubkey.pem *.pub.pem process.env`)

	secretFolders = strings.Fields(`.ssh .gnupg .aws .azure .kube .docker .password-store share/keyrings library/keychains`)
)

// plainPath gives a path or a file URL in lower case with forward slashes. Another URL gives "".
func plainPath(name string) string {
	name = strings.ToLower(strings.Trim(strings.TrimSpace(name), `"'`))
	name = strings.ReplaceAll(strings.TrimPrefix(name, "view-source:"), `\`, "/")
	if rest, isFile := strings.CutPrefix(name, "file:"); isFile {
		name, _, _ = strings.Cut(strings.ReplaceAll(rest, "#", "?"), "?")
		if unescaped, err := url.PathUnescape(name); err == nil {
			name = strings.ToLower(unescaped)
		}
	} else if strings.HasPrefix(name, "http:") || strings.HasPrefix(name, "https:") {
		return ""
	}
	return path.Clean(name)
}

func endsInAny(name string, patterns []string) bool {
	parts := strings.Split(name, "/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		depth := strings.Count(pattern, "/") + 1
		matched, _ := path.Match(pattern, strings.Join(parts[max(0, len(parts)-depth):], "/"))
		return matched
	})
}

// File reports whether a name, a path or a file URL is that of a key or credential file.
func File(name string) bool {
	if name == "" {
		return false
	}
	name = plainPath(name)
	// A sentence may end in such a name, as "How to use .env" does.
	if base := path.Base(name); !strings.Contains(name, "/") && (strings.Count(base, " ") > 1 || strings.Contains(base, " .") || strings.HasPrefix(base, "id_") && strings.Contains(base, " ")) {
		return false
	}
	return endsInAny(name, secretFiles) && !endsInAny(name, publicFiles)
}

// Folder reports whether a name or a path is that of a folder where such files are kept.
func Folder(name string) bool { return endsInAny(plainPath(name), secretFolders) }

var (
	titleSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` [-–—|:·] |: `) })
	// titledFile is a file as editors write it: marks for unsaved changes, its name, and perhaps its folder.
	titledFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[*●•\s]*(?:(?:sudo )?(?:n?vim?|nano|less|more|cat|bat|view|emacs|micro|tail|head) )?(.+?)[*●•+=\s]*(?: \[[^\]]*\])*(?: \(([^)]*)\))?(?: \[[^\]]*\])*[*\s]*$`)
	})
)

// FileInTitle reports whether a window's title says that it shows a key or credential file.
func FileInTitle(title string) bool {
	parts := titleSeparator().Split(title, -1)
	for i, part := range parts {
		found := titledFile().FindStringSubmatch(part)
		if found == nil {
			continue
		}
		// The folder stands in brackets, or in the next part. A terminal puts its own name there, which
		// must not count in a folder where any name would.
		name, next := found[1], parts[min(i+1, len(parts)-1)]
		if File(name) || File(found[2]+"/"+name) && found[2] != "" || Folder(next) && !File(next+"/any") && File(next+"/"+name) {
			return true
		}
	}
	return false
}

// FileInCommand reports whether a command line names a key or credential file, other than as the
// identity that ssh is to sign in with.
func FileInCommand(command string) bool {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\r\n;|&<>()`'\"=@", r) })
	signsIn := slices.ContainsFunc(words, func(word string) bool { return word == "ssh" || word == "scp" || word == "sftp" })
	for i, word := range words {
		if File(word) && (!signsIn || i == 0 || words[i-1] != "-i") {
			return true
		}
	}
	return false
}
