package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The lists are in the form that squeeze gives. Each line is one language: English, Chinese, Japanese,
// Korean, German, French, Spanish, Portuguese, Italian, Russian, Dutch, Polish and Turkish.
const (
	numberLabels = `cardnumber cardnum creditcardno debitcardno ccnum
		卡号 卡號
		カード番号
		카드번호
		kartennummer kartennr
		numérodecarte numérodelacarte numérodevotrecarte
		númerodetarjeta númerodelatarjeta númerodetutarjeta
		númerodocartão númerodecartão
		numerocarta numerodicarta numerodellacarta
		номеркарты номербанковскойкарты
		kaartnummer
		numerkarty
		kartnumarası kartınumarası`

	codeLabels = `securitycode cardverification cardsecurity cardcode cardpin
		安全码 安全碼 卡验证码 卡片背面
		セキュリティコード セキュリティーコード
		보안코드
		prüfnummer prüfziffer sicherheitscode
		cryptogramme codedesécurité
		códigodeseguridad
		códigodesegurança
		codicedisicurezza
		кодбезопасности защитныйкод
		beveiligingscode
		kodbezpieczeństwa kodzabezpieczający
		güvenlikkodu`

	// otherCards have numbers that pay for nothing.
	otherCards = `library loyalty member reward idcard identity simcard student insurance boarding
		会员 會員 借书 积分 社保 校园
		会員 ポイント 図書
		회원 멤버십
		kundenkarte bibliothek bonus
		fidélité identité
		socio fidelidad
		fidelidade cidadão
		fedeltà identità
		лояльности бонусной
		klantenkaart
		lojalnościowej
		sadakat kimlik`

	passwordWords = `password passphrase passcode
		密码 密碼 口令
		パスワード パスフレーズ
		비밀번호 암호
		passwort kennwort
		motdepasse phrasesecrète
		contraseña
		senha palavrapasse
		paroladordine
		пароль
		wachtwoord
		hasło
		parola şifre`

	// passwordQualifiers may stand with one of those in the name of a field that holds a password.
	//nolint:misspell // they are not all English
	passwordQualifiers = `new old current confirm confirmation repeat retype reenter enter again your the master account admin user wifi required optional
		新 旧 舊 原 当前 确认 確認 登录 请输入
		新しい 現在の 用
		새 현재 확인
		neues altes aktuelles bestätigen wiederholen
		nouveau ancien actuel confirmer confirmez le votre
		nueva actual confirmar repetir
		nova atual
		nuova attuale conferma
		новый старый текущий повторите подтвердите
		nieuw huidig bevestig herhaal
		nowe stare obecne powtórz potwierdź
		yeni eski mevcut tekrar`

	// longestLabel, in bytes, keeps a paragraph that mentions cards from passing for a field's name.
	longestLabel = 150
)

var (
	// cardAbbreviation must stand as a word, also in an id such as payment_cvc or cardCvv.
	cardAbbreviation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^a-z]|card)(cv[cvn]|csc|card[ _-]?no)($|[^a-z]|code|input|field|number)|^\W*(credit|debit)[ _-]?card\W*$`)
	})
	cardPhrases, otherCardPhrases = phrases(numberLabels + " " + codeLabels), phrases(otherCards)
	codePhrases, passwordPhrases  = phrases(codeLabels + " cvc cvv"), phrases(passwordWords)
)

func phrases(list string) func() []string {
	return sync.OnceValue(func() []string {
		words := strings.Fields(list)
		for i, word := range words {
			words[i] = squeeze(word)
		}
		return words
	})
}

// squeeze leaves the letters of a label in lower case, without accents.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text))
}

func hasAny(squeezed string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(squeezed, phrase) })
}

// CardField reports whether a text field asks for a card's number or security code, going by its
// name and by what its maker called it: an id, classes or an input name.
func CardField(name, hints string) bool {
	if len(name) > longestLabel {
		name = ""
	}
	if hasAny(squeeze(name+hints), otherCardPhrases()) && !strings.Contains(hints, "cc-") {
		return false
	}
	return slices.ContainsFunc(append(strings.Fields(hints), name), func(text string) bool {
		return hasAny(squeeze(text), cardPhrases()) || cardAbbreviation().MatchString(text)
	})
}

var passwordLabel = sync.OnceValue(func() *regexp.Regexp {
	qualifiers := "(" + strings.Join(phrases(passwordQualifiers)(), "|") + ")*"
	return regexp.MustCompile("^" + qualifiers + "(" + strings.Join(passwordPhrases(), "|") + ")" + qualifiers + "$")
})

// PasswordField reports whether a text field's name says that it holds a password. Once its eye
// has been pressed, nothing else tells it from any other field.
func PasswordField(name string) bool {
	if len(name) > longestLabel {
		return false
	}
	squeezed := squeeze(name)
	return hasAny(squeezed, passwordPhrases()) && passwordLabel().MatchString(squeezed)
}

// announcesCode reports whether a text ends in the label of a card's security code.
func announcesCode(text string) bool {
	text = strings.TrimSuffix(strings.TrimRight(text, " \t\r\n:：=\"')"), "2") // as in CVV2
	if last, _ := utf8.DecodeLastRuneInString(text); !unicode.IsLetter(last) {
		return false
	}
	squeezed := squeeze(text)
	return slices.ContainsFunc(codePhrases(), func(label string) bool { return strings.HasSuffix(squeezed, label) })
}

// PasswordPrompt reports whether the last line on a terminal's screen asks for a password.
func PasswordPrompt(screen string) bool {
	screen = strings.TrimRightFunc(screen, unicode.IsSpace)
	line := screen[strings.LastIndexByte(screen, '\n')+1:]
	asks := strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
	// A shell's prompt before the word means that it is part of a command.
	return asks && !strings.Contains(line, "$ ") && !strings.Contains(line, "# ") && hasAny(squeeze(line), passwordPhrases())
}
