package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// oneTimeLabels are in the form and the languages of the lists in field.go.
const oneTimeLabels = `onetimecode onetimepass verificationcode authenticationcode authenticatorcode confirmationcode logincode signincode smscode digitcode twofactor twostep stepverification authenticatorapp recoverycode backupcode
	验证码 驗證碼 动态码 动态口令 一次性密码
	認証コード 確認コード ワンタイム
	인증번호 인증코드
	bestätigungscode einmalcode einmalpasswort verifizierungscode authentifizierungscode
	codedevérification codeàusageunique codedauthentification
	códigodeverificación códigodeautenticación
	códigodeverificação códigodeautenticação
	codicediverifica codicediautenticazione
	кодподтверждения одноразовыйкод одноразовыйпароль
	verificatiecode eenmaligecode
	kodweryfikacyjny kodjednorazowy
	doğrulamakodu tekkullanımlık`

var (
	oneTimePhrases = phrases(oneTimeLabels)
	// oneTimeAbbreviation must stand as a word, also in an id such as app_totp. The last form is one box of a row.
	oneTimeAbbreviation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^a-z])(t?otp|otc|2fa|mfa)($|[^a-z]|code|pin|token|input)|^digit \d`)
	})
	// bareCode is the name of a field that does not say which code it wants, as squeeze gives it.
	bareCode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(enter)?(the|your)?(code|codigo|codice|kod|код)$`)
	})
)

// OneTimeField reports whether a text field asks for a one-time code, going by what CardField does.
// Browsers do not pass on its autocomplete token, so for a field that is only named Code, the text before it decides.
func OneTimeField(name, hints, before string) bool {
	if bareCode().MatchString(squeeze(name)) && hasAny(squeeze(before), oneTimePhrases()) {
		return true
	}
	if len(name) > longestLabel {
		name = ""
	}
	return slices.ContainsFunc(append(strings.Fields(hints), name), func(text string) bool {
		return hasAny(squeeze(text), oneTimePhrases()) || oneTimeAbbreviation().MatchString(text)
	})
}
