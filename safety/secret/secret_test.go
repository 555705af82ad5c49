package secret

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// expect checks a predicate on cases that stand between bars.
func expect(t *testing.T, is func(string) bool, yes, no string) {
	t.Helper()
	for want, cases := range map[bool]string{true: yes, false: no} {
		for c := range strings.SplitSeq(cases, "¦") {
			if is(c) != want {
				t.Errorf("%q: want %t", c, want)
			}
		}
	}
}

func TestCardNumbers(t *testing.T) {
	expect(t, func(text string) bool { return Has(text, Card) },
		"4111111111111111¦4111 1111 1111 1111¦4111-1111-1111-1111¦4111\u00a01111\u00a01111\u00a01111¦4111 - 1111 - 1111 - 1111¦Card: 5555555555554444.¦"+
			"3782 822463 10005¦378282246310005¦2223003122003222¦6011111111111117¦3566002020360505¦30569309025904¦卡号6200000000000005已绑定¦6205500000000000004¦"+
			"４１１１１１１１１１１１１１１１¦1 4242 4242 4242 4242 12/29 123¦ann,4242424242424242,12/29¦?card=4242424242424242&x¦"+`a\n4242424242424242¦Paid 4242424242424242`,
		"4111111111111112¦4111 1111 1111¦Order 4111111111111111¦Order #4111111111111111¦Tracking number: 4111111111111111¦订单号：4111111111111111¦Bestellnummer 4111111111111111¦"+
			"https://example.com/status/4111111111111111¦0.4111111111111111¦4111111111111111.25¦a4111111111111111f¦41111111111111110000¦112-4111111-1111111¦"+
			"9780306406157¦978-0-306-40615-7¦4006381333931¦490154203237518¦DE89 4111 1111 1111 1111 00¦+49 4111 1111 1111¦1234-4111-1111-1111-1111¦")
	if got := Mask("Pay with 4111 1111 1111 1111 12/29, or 378282246310005."); got != "Pay with [card number hidden] 12/29, or [card number hidden]." {
		t.Error(got)
	}
}

func TestTimestampsAndHashesAreLeftAlone(t *testing.T) {
	for i := range 5000 {
		at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(i) * 7919_123_457_000)
		sum := sha256.Sum256([]byte(at.String()))
		text := fmt.Sprintf("%d %d %d %s\n%x\n%[5]x\n%[5]X\n%[5]X\n%[5]X", at.UnixMilli(), at.UnixMicro(), at.UnixNano(), at.Format("20060102150405"), sum)
		if Mask(text) != text {
			t.Fatal(Mask(text))
		}
	}
}

func armour(t *testing.T, kind string) func([]byte, error) string {
	return func(der []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
}

func TestPrivateKeys(t *testing.T) {
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	ecKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	_, edKey, _ := ed25519.GenerateKey(rand.Reader)
	long := armour(t, "RSA PRIVATE KEY")(x509.MarshalPKCS1PrivateKey(rsaKey), nil)
	for _, key := range []string{
		long,
		armour(t, "PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(rsaKey)),
		armour(t, "PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(edKey)),
		armour(t, "EC PRIVATE KEY")(x509.MarshalECPrivateKey(ecKey)),
		armour(t, "OPENSSH PRIVATE KEY")(append([]byte("openssh-key-v1\x00"), rsaKey.D.Bytes()...), nil),
	} {
		lines := strings.Split(strings.TrimSpace(key), "\n")
		body := lines[1 : len(lines)-1]
		numbered := slices.Clone(lines)
		for i := range numbered {
			numbered[i] = fmt.Sprintf("%6d  %s", i+1, lines[i])
		}
		for form, text := range map[string]string{
			"whole": key, "CRLF": strings.ReplaceAll(key, "\n", "\r\n"), "on one line": strings.Join(lines, " "), "in JSON": strconv.Quote(key),
			"without its start": strings.Join(lines[1:], "\n"), "numbered": strings.Join(numbered, "\n"), "without dashes": strings.ReplaceAll(key, "-", ""),
			"a text a line": strings.Join(MaskLines(lines), "\n"),
		} {
			masked := Mask("before\n" + text + "\nafter")
			leaks := slices.ContainsFunc(body, func(line string) bool { return len(line) > 8 && strings.Contains(masked, line) })
			if leaks || !strings.HasPrefix(masked, "before\n") || !strings.HasSuffix(masked, "\nafter") {
				t.Errorf("%s: %s", form, masked)
			}
		}
	}
	if middle := strings.Join(strings.Split(long, "\n")[5:12], "\n"); Mask(middle) != PrivateKey.Mark() {
		t.Errorf("the middle of a key: %s", Mask(middle))
	}

	public := armour(t, "PUBLIC KEY")(x509.MarshalPKIXPublicKey(&rsaKey.PublicKey))
	for _, text := range []string{
		public, strings.ReplaceAll(public, "PUBLIC KEY", "CERTIFICATE"), "ssh-rsa " + base64.StdEncoding.EncodeToString(rsaKey.N.Bytes()) + " ann@example.com",
		"It starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----.",
	} {
		if Mask(text) != text {
			t.Error(Mask(text))
		}
	}
	if got := Mask(long + public); !strings.HasSuffix(got, public) {
		t.Error(got)
	}
}

func TestTokensAndAddresses(t *testing.T) {
	filler := strings.Repeat("a1B2", 10)
	for text, want := range map[string]string{
		"token ghp_" + filler + " ok":                         "token [secret hidden] ok",
		"aws_secret_access_key = " + filler:                   "aws_secret_access_key = [secret hidden]",
		"CVC: 737, Sicherheitscode 1234, room 737":            "CVC: [secret hidden], Sicherheitscode [secret hidden], room 737",
		"npm_config_prefix and ghp_xxx":                       "npm_config_prefix and ghp_xxx",
		"https://ann:hunter2@example.com/a?id=7&token=abc#up": "https://ann:[secret hidden]@example.com/a?id=7&token=[secret hidden]#up",
	} {
		if got := MaskAddress(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCardFields(t *testing.T) {
	expect(t, func(name string) bool { return CardField(name, "") },
		"Card number¦Credit Card Number *¦Card no.¦Credit card¦CVC¦CVV2¦CVC/CVV¦Security code¦银行卡号¦安全码¦カード番号¦セキュリティコード¦카드 번호¦Kreditkartennummer¦Kartenprüfnummer¦"+
			"Numéro de carte¦Cryptogramme visuel¦Numero de tarjeta¦Número do cartão¦Numero della carta¦Номер карты¦Kaartnummer¦Numer karty¦KART NUMARASI¦Güvenlik kodu",
		"Name on card¦Cardholder¦Expiry date¦Library card number¦Loyalty card number¦会员卡号¦Card notes¦Postal code¦Order number¦Phone number¦Upload your CV¦验证码¦Search¦")
	expect(t, func(hints string) bool { return CardField("", hints) }, "cc-number¦field cc-csc¦cardNumber¦payment_cvc¦cardCvv", "cc-name¦cc-exp¦card number-input¦cvcontent")
}

func TestPasswordPrompts(t *testing.T) {
	expect(t, PasswordPrompt,
		"$ sudo ls\n[sudo] password for ann: \n\n¦ann@example.com's password:¦Enter passphrase for key '/home/ann/key':¦[sudo] ann 的密码：¦Passwort:",
		"Password:\nann@box:~$ ¦$ grep password:¦Name:¦")
}

func TestFiles(t *testing.T) {
	expect(t, File,
		`id_rsa¦~/.ssh/id_ed25519¦/home/ann/.ssh/work¦file:///home/ann/%2Essh/id%5Frsa#x¦view-source:file:///home/ann/.aws/credentials¦C:\Users\Ann\.kube\config¦`+
			`/a/.aws/x/../credentials¦.env¦.env.local¦prod.env¦.netrc¦server.pem¦my key.pem¦~/.docker/config.json¦Default/Login Data¦logins.json¦key4.db¦Vault.KDBX¦example.com.key`,
		`id_rsa.pub¦~/.ssh/config¦~/.ssh/known_hosts¦.env.example¦fullchain.pem¦credentials¦config.json¦talk.key¦environment.txt¦https://example.com/.env¦How to use .env¦id_rsa permissions¦`)
	expect(t, FileInTitle,
		`~/.ssh/id_rsa - Mousepad¦*/srv/app/.env - Mousepad¦/a/.netrc [Read Only] - Mousepad¦credentials (~/.aws) - gedit¦● .env - shop - Visual Studio Code¦.env * — Kate¦`+
			`config — .kube¦id_rsa + (~/.ssh) - VIM¦nano .env¦ann@box: less ~/.aws/credentials`,
		`notes.txt - Mousepad¦.ssh - Thunar¦ann@box: ~/.ssh¦Keeping secrets out of .env - Notes¦id_rsa.pub (~/.ssh) - gedit¦Terminal - ann@box: ~¦config (~/.ssh) - gedit¦`)
	expect(t, FileInCommand, `cat ~/.ssh/id_rsa¦base64 <.env¦curl -d @.netrc example.com¦cat ~/.ssh/*¦grep -i .env`, `ls ~/.ssh¦ssh -i ~/.ssh/id_rsa box¦cat id_rsa.pub¦env`)
}

func TestPasswordManagers(t *testing.T) {
	expect(t, ManagerApp, "KeePassXC¦org.keepassxc.KeePassXC¦1Password 8¦Bitwarden¦Keychain Access¦Proton Pass¦com.apple.Passwords¦seahorse", "Mousepad¦Compass¦Timekeeper¦passwd¦")
	expect(t, ManagerAddress,
		"https://vault.bitwarden.com/#/vault¦my.1password.com¦chrome://password-manager/passwords¦edge://settings/passwords¦about:logins¦https://lastpass.com/vault/",
		"https://bitwarden.com/help¦https://support.1password.com¦https://example.com/vault.bitwarden.com¦chrome://settings/cookies¦about:blank¦")
	expect(t, ManagerTitle, "Vaults | Bitwarden Web vault¦Password Manager¦Google Passwortmanager¦Passwords¦密码管理工具",
		"Password manager - Wikipedia¦bitwarden web vault - Google Search¦Help - Passwords¦Change password¦")
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("Invoice 20261229 for Ann, 1,204.50 EUR, /home/ann/Documents/invoices\n", 20_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

func TestCredentialsInText(t *testing.T) {
	random := strings.Repeat("a1B2", 11)
	for text, want := range map[string]string{
		"postgres://app:s3cret@db.example/x":                 "postgres://app:[secret hidden]@db.example/x",
		"redis://:s3cret@cache":                              "redis://:[secret hidden]@cache",
		"t=eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0." + random:    "t=[secret hidden]",
		"AccountName=a;AccountKey=" + random + "==;Suffix=b": "AccountName=a;AccountKey=[secret hidden];Suffix=b",
		"Authorization: Bearer " + random:                    "Authorization: Bearer [secret hidden]",
		"key hf_" + random:                                   "key [secret hidden]",
	} {
		if got := Mask(text); got != want || Mask(got) != got {
			t.Errorf("%s: got %s", text, got)
		}
	}
	for _, text := range []string{"http://localhost:3000/@ann", "ssh://git@host:22/x", "postgres://app:${PASSWORD}@db", "mysql://app:<password>@db", "hf_hub_download", "Authorization: Bearer $TOKEN"} {
		if Mask(text) != text {
			t.Error(Mask(text))
		}
	}
}

func TestPasswordFieldsInPlainView(t *testing.T) {
	expect(t, PasswordField,
		"Password¦Password: *¦Confirm new password¦Neues Passwort¦Mot de passe actuel¦确认密码¦새 비밀번호¦Текущий пароль",
		"Password hint¦Search passwords¦Password length¦Email for password reset¦User¦")
}
