package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// network is the numbers that one card network issues: a range of first digits, and their lengths.
type network struct {
	low, high string
	lengths   []int
}

// One number in ten passes the Luhn check, so the network's prefix and length must fit too. That
// rules out timestamps, ISBNs and IMEIs. Visa's 13 digits, long out of use, would match bar codes.
var networks = []network{
	{"4", "4", []int{16, 19}},                            // Visa
	{"51", "55", []int{16}}, {"2221", "2720", []int{16}}, // Mastercard
	{"34", "34", []int{15}}, {"37", "37", []int{15}}, // American Express
	{"300", "305", []int{14, 16}}, {"36", "36", []int{14, 16}}, {"38", "39", []int{14, 16}}, // Diners Club
	{"3528", "3589", []int{16}},                      // JCB
	{"62", "62", []int{16, 19}},                      // UnionPay
	{"50", "50", []int{16}}, {"56", "69", []int{16}}, // Maestro, Discover, RuPay, Elo
	{"2200", "2205", []int{16}}, {"9792", "9792", []int{16}}, // Mir, Troy
}

// groupings are the ways in which the digits are written, longest first.
var groupings = [][]int{{4, 4, 4, 4, 3}, {4, 4, 4, 4}, {4, 4, 4, 3}, {4, 4, 4, 2}, {4, 6, 5}, {4, 6, 4}, {6, 13}, {8, 8}, {19}, {16}, {15}, {14}}

const (
	dashes = "-‐‑–－"
	// labelReach is how many bytes before a number can say that it is not a card's.
	labelReach = 48
)

var (
	// otherNumber ends a text that announces a long number of another sort, or a path that it is part of.
	otherNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)([/#]|(\b(order|invoice|tracking|shipment|parcel|ticket|transaction|reference|ref|serial|imei|isbn|id|bestell|auftrags|rechnungs|sendungs|` +
			`commande|facture|pedido|factura|fatura|ordine|zamówienia|sipariş)|заказа?|订单|訂單|单号|單號|流水|注文|주문)` +
			`[ _-]?(number|nummer|numarası|no|nr|n°|id|编号|号|號|番号|번호)?[\s.:：#=№"']*)$`)
	})
	ibanStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]{2}\d\d( [A-Z\d]{4})* $`) })
)

func findCards(text string) (spans []Span) {
	for at := 0; at < len(text); {
		digits, end := readDigits(text, at)
		if digits == "" {
			at++
			continue
		}
		if cardEnd, ok := cardAt(text, at, len(digits)); ok {
			spans, end = append(spans, Span{at, cardEnd, Card}), cardEnd
		} else if (len(digits) == 3 || len(digits) == 4) && announcesCode(text[max(0, at-labelReach):at]) && standsAlone(text[:at], text[end:]) {
			spans = append(spans, Span{at, end, Token})
		}
		at = end
	}
	return spans
}

// readDigits gives the digits that start at a place, also full-width ones, and where they end.
func readDigits(text string, at int) (string, int) {
	var digits []byte
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r >= '０' && r <= '９' {
			r += '0' - '０'
		}
		if r < '0' || r > '9' {
			break
		}
		digits, at = append(digits, byte(r)), at+size
	}
	return string(digits), at
}

func cardAt(text string, start, firstGroup int) (end int, ok bool) {
	for _, grouping := range groupings {
		if grouping[0] != firstGroup {
			continue
		}
		number, end := readGroups(text, start, grouping)
		if !issued(number) || !luhn(number) || !standsAlone(text[:start], text[end:]) {
			continue
		}
		before := text[max(0, start-labelReach):start]
		if len(grouping) == 1 {
			return end, !otherNumber().MatchString(before)
		}
		return end, !ibanStart().MatchString(before)
	}
	return 0, false
}

// readGroups gives the number at a place if it is written in exactly these groups.
func readGroups(text string, at int, grouping []int) (number string, end int) {
	// A gap is a space or a dash, or a dash with a space on each side.
	const longestGap = 3
	for i, length := range grouping {
		for gap := 0; i > 0 && gap < longestGap; gap++ {
			r, size := utf8.DecodeRuneInString(text[at:])
			if !unicode.Is(unicode.Zs, r) && !strings.ContainsRune(dashes, r) {
				break
			}
			at += size
		}
		var digits string
		if digits, at = readDigits(text, at); len(digits) != length {
			return "", at
		}
		number += digits
	}
	return number, at
}

// standsAlone tells a number from part of a hash, a fraction or a longer code with dashes.
func standsAlone(before, after string) bool {
	joins := func(next, beyond rune) bool {
		return next < utf8.RuneSelf && unicode.IsLetter(next) || (next == '.' || strings.ContainsRune(dashes, next)) && unicode.IsDigit(beyond)
	}
	last, size := utf8.DecodeLastRuneInString(before)
	lastButOne, _ := utf8.DecodeLastRuneInString(before[:len(before)-size])
	first, size := utf8.DecodeRuneInString(after)
	second, _ := utf8.DecodeRuneInString(after[size:])
	escaped := lastButOne == '\\' // as in \n
	return (escaped || !joins(last, lastButOne)) && !joins(first, second)
}

func issued(number string) bool {
	return slices.ContainsFunc(networks, func(n network) bool {
		return slices.Contains(n.lengths, len(number)) && number[:len(n.low)] >= n.low && number[:len(n.high)] <= n.high
	})
}

func luhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
