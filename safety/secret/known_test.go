package secret

import (
	"encoding/base64"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func TestARememberedValueIsMaskedHoweverItIsSpelt(t *testing.T) {
	const value = `Zébra+cross 9&"x"/%41`
	Remember(Fingerprints(value)...)
	for _, spelling := range []string{
		value, strings.ToUpper(value), "Zébra+cr\noss 9&\u200b\"x\"/%41", url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)),
		`Zébra%2bcross+9%26"x"%2F%2541`, html.EscapeString(value), strings.Trim(strconv.Quote(value), `"`), base64.RawStdEncoding.EncodeToString([]byte(value)),
	} {
		if got := Mask("50% of a" + spelling + "b"); got != "50% of a[secret hidden]b" {
			t.Errorf("%q became %q", spelling, got)
		}
	}
	if got := MaskLines([]string{"is Zéb", "", value[4:] + "."}); got[0] != "is [secret hidden]" || got[2] != "[secret hidden]." {
		t.Errorf("split over elements, it became %q", got)
	}
	// Masking a part would confirm a guess at it.
	if part := value[:len(value)-1]; Mask(part) != part {
		t.Errorf("%q was masked", part)
	}
}

func TestAValueIsMaskedWhicheverProgramEscapedIt(t *testing.T) {
	Remember(Fingerprints(`it's "ä"/<b>&\密🔑`)...)
	for program, spelling := range map[string]string{
		"Python's JSON":  `it's \"\u00e4\"/<b>&\\\u5bc6\ud83d\udd11`,
		"PHP's JSON":     `it's \"\u00e4\"\/<b>&\\\u5bc6\ud83d\udd11`,
		"Go's JSON":      `it's \"ä\"/\u003cb\u003e\u0026\\密🔑`,
		"Python's repr":  `it\'s "ä"/<b>&\\密🔑`,
		"Python's ascii": `it\'s "\xe4"/<b>&\\\u5bc6\U0001f511`,
		"Python's bytes": `it\'s "\xc3\xa4"/<b>&\\\xe5\xaf\x86\xf0\x9f\x94\x91`,
		"Python's HTML":  `it&#x27;s &quot;ä&quot;/&lt;b&gt;&amp;\密🔑`,
		"PHP's HTML":     `it&#039;s &quot;&auml;&quot;/&lt;b&gt;&amp;\&#23494;&#x1F511;`,
	} {
		if got := Mask(`C:\ & ` + spelling + ` &; \u12 \`); got != `C:\ & [secret hidden] &; \u12 \` {
			t.Errorf("in %s, it became %q", program, got)
		}
	}
}

func TestAShortValueIsMaskedOnlyAsAWord(t *testing.T) {
	Remember(Fingerprints("86421")...)
	for text, want := range map[string]string{
		"PIN 86421.": "PIN [secret hidden].", "密码是86421吗": "密码是[secret hidden]吗", "order 1864210": "order 1864210", "8\n6\n4\n2\n1": "8\n6\n4\n2\n1",
		"pin%3D86421%26a": "pin%3D[secret hidden]%26a", `"PIN\n86421"`: `"PIN\n[secret hidden]"`, "a%20186421": "a%20186421",
	} {
		if got := Mask(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestOneTimeField(t *testing.T) {
	for name, want := range map[string]bool{
		"Verification code": true, "Enter the 6-digit code": true, "短信验证码": true, "2FA": true, "Digit 3": true,
		"Code": false, "Discount code": false, "Postal code": false, "Hotpot": false, "Search": false,
	} {
		if OneTimeField(name, "", "Your basket") != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
	if !OneTimeField("", "app_totp", "") || !OneTimeField("Enter code", "", "2-Step Verification") || OneTimeField("Search", "", "2-Step Verification") {
		t.Error("the markup or the heading was misread")
	}
}
