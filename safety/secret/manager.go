package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// managerBrands are found anywhere in an app's name, since packages add to it: org.keepassxc.KeePassXC.
	managerBrands = strings.Fields(`keepass onepassword bitwarden lastpass dashlane enpass nordpass roboform protonpass
		keepersecurity keeperpassword passwordsafe pwsafe passwordmanager buttercup keeweb macpass strongbox qtpass kwalletmanager seahorse keychainaccess authpass`)
	managerNames = strings.Fields(`passwords comapplepasswords passwordsandkeys secrets orggnomeworldsecrets gnomesecrets keeper revelation padloc
		authy authydesktop authenticator otpclient credentialmanager`)

	managerHosts = strings.Fields(`vault.bitwarden.com vault.bitwarden.eu passwords.google.com passwords.google app.dashlane.com pass.proton.me
		app.nordpass.com online.roboform.com app.keeweb.info vault.zoho.com vault.zoho.eu`)
	// managerPage matches the vaults that share a host with other pages, and the browsers' own.
	managerPage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(about:logins|[a-z]+://(password-manager|(settings|wallet)/(autofill/)?passwords)|` +
			`https://(www\.)?(lastpass\.(com|eu)/(vault|\?ac=)|keepersecurity\.[a-z.]+/vault)|` +
			// The extensions of Bitwarden, 1Password, LastPass, Dashlane and Proton Pass.
			`chrome-extension://(nngceckbapebfimnlniiiahkandclblb|aeblfdkhhhdcdjpifhhbdiojplfjncoa|hdokiejnpimakedhajhdlcegeplioahd|fdjamakpfbbddfjaooikfcpapjohcfmg|ghmbeldphafepmbegfdlkpapadhbakde))`)
	})
	// onePasswordHost is an account's own: any name under the domain but those of the public pages.
	onePasswordHost = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w-]+)\.(ent\.)?1password\.(com|ca|eu)$`) })

	// managerTitles end a page's title. Chromium's own is in the 13 languages.
	managerTitles = phrases(`bitwardenwebvault vaultwardenweb vaultwardenwebvault mylastpassvault protonpasswebapp keeperwebvault keeweb
		passwordmanager 密码管理工具 密碼管理工具 パスワードマネージャー 비밀번호관리자 passwortmanager gestionnairedemotsdepasse gestordecontraseñas
		administradordecontraseñas gerenciadordesenhas gestordepalavraspasse gestoredellepassword менеджерпаролей wachtwoordmanager menedżerhaseł şifreyöneticisi`)
	// firefoxTitles are only the word for passwords, so they count only as a whole title.
	firefoxTitles = phrases(`passwords 密码 密碼 パスワード 비밀번호 passwörter motsdepasse contraseñas senhas пароли wachtwoorden hasła parolalar`)
)

// ManagerApp reports whether one of an app's names is a password manager's.
func ManagerApp(name string) bool {
	squeezed := squeeze(name)
	if strings.Contains(strings.ToLower(name), "1password") {
		return true
	}
	return slices.Contains(managerNames, squeezed) || hasAny(squeezed, managerBrands)
}

// ManagerAddress reports whether a URL is that of a password manager's vault.
func ManagerAddress(address string) bool {
	address = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(address)), "view-source:")
	if managerPage().MatchString(address) {
		return true
	}
	if !strings.Contains(address, "://") { // as typed into an address bar
		address = "https://" + address
	}
	link, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(link.Hostname(), ".")
	if account := onePasswordHost().FindStringSubmatch(host); account != nil {
		return !slices.Contains([]string{"www", "support", "blog", "developer", "status", "releases", "downloads"}, account[1])
	}
	return slices.Contains(managerHosts, host)
}

// ManagerTitle reports whether a page's title is that of a password manager's vault. The product's
// name comes last there, which tells it from a search for that name or an article about it.
func ManagerTitle(title string) bool {
	parts := titleSeparator().Split(title, -1)
	last := squeeze(parts[len(parts)-1])
	// Google's is "Google Password Manager" in each language.
	plain := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(last, "google"), "google"), "de")
	return slices.Contains(managerTitles(), last) || slices.Contains(managerTitles(), plain) || slices.Contains(firefoxTitles(), squeeze(title))
}
