package secret

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoder reads the first character of a text, and says how many bytes spell it.
type decoder func(string) (r rune, size int)

// escapings are the ways in which programs spell a value, each with the signs that a text in it has. Every
// program escapes other characters, so the text is unescaped rather than the value escaped.
var escapings = []struct {
	signs  string
	decode decoder
}{{"%+", decodeAddress}, {`\`, decodeString}, {"&", decodeHTML}}

// decodeAddress reads an address, where a plus sign may be a space.
func decodeAddress(text string) (r rune, size int) {
	if r, size = decodeBytes(text, "%"); size == 0 {
		r, size = utf8.DecodeRuneInString(text)
	}
	if r == '+' {
		r = ' '
	}
	return r, size
}

// decodeBytes reads a character whose bytes are each a prefix and two hex digits. The size is 0 if there is none.
func decodeBytes(text, prefix string) (r rune, size int) {
	var bytes []byte
	width := len(prefix) + len("41")
	for ; len(text) >= width && strings.HasPrefix(text, prefix) && !utf8.FullRune(bytes); text = text[width:] {
		b, err := strconv.ParseUint(text[len(prefix):width], 16, 8)
		if err != nil {
			break
		}
		bytes = append(bytes, byte(b))
	}
	if r, size = utf8.DecodeRune(bytes); size == 1 {
		r = rune(bytes[0]) // a byte that is not UTF-8 stands for the character of its number
	}
	return r, size * width
}

// decodeString reads a string as JSON or a programming language quotes it.
func decodeString(text string) (r rune, size int) {
	if len(text) < len(`\/`) || text[0] != '\\' {
		return utf8.DecodeRuneInString(text)
	}
	if r, size = decodeBytes(text, `\x`); size > 0 {
		return r, size
	}
	if first, ok := codeUnit(text); ok {
		if second, _ := codeUnit(text[unitLength:]); utf16.DecodeRune(first, second) != utf8.RuneError {
			return utf16.DecodeRune(first, second), 2 * unitLength
		}
		return first, unitLength
	}
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		return r, len(text) - len(rest)
	}
	r, size = utf8.DecodeRuneInString(text[1:])
	return r, size + 1
}

const unitLength = len(`\u0041`)

// codeUnit reads a \u escape, which may be half of a character.
func codeUnit(text string) (rune, bool) {
	if len(text) < unitLength || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[len(`\u`):unitLength], 16, 16)
	return rune(unit), err == nil
}

// maxEntity is longer than any numbered entity, or the name of a character on a keyboard.
const maxEntity = 16

// decodeHTML reads the source of a page.
func decodeHTML(text string) (r rune, size int) {
	if strings.HasPrefix(text, "&") {
		end := strings.IndexByte(text[:min(len(text), maxEntity)], ';') + 1
		if plain := []rune(html.UnescapeString(text[:end])); len(plain) == 1 {
			return plain[0], end
		}
	}
	return utf8.DecodeRuneInString(text)
}
