package value

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"deskhand/platform"
)

func parts(units ...platform.Unit) (all []platform.Part) {
	for _, unit := range units {
		all = append(all, platform.Part{Unit: unit})
	}
	return all
}

func TestDates(t *testing.T) {
	date, week := parts(platform.Month, platform.Day, platform.Year), parts(platform.Week, platform.Year)
	clock := parts(platform.Hour, platform.Minute, platform.HalfDay)
	for _, c := range []struct {
		parts      []platform.Part
		text, want string
	}{
		{date, "2028-02-29", "2028-02-29"}, {date, "", ""}, {date, "2027-02-29", "exists"}, {date, "0000-01-01", "exists"},
		{date, "2027-03", "like 2027-03-29"}, {date, "2027-03-09T10:00", "like 2027-03-29"}, {date, "9/3/2027", "like 2027-03-29"},
		{week, "2026-w53", "2026-W53"}, {week, "2027-W53", "exists"},
		{clock, "0:05", "00:05"}, {clock, "12:00:00", "12:00"}, {clock, "24:00", "exists"}, {clock, "10:60", "exists"}, {clock, "10:00:30", "like 17:45"},
	} {
		wanted, err := Date(c.text, c.parts)
		if got := platform.FormatDate(wanted); err == nil && got != c.want || err != nil && (c.want == "" || !strings.HasSuffix(err.Error(), c.want)) {
			t.Errorf("%q gives %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestDatesAsAFieldShowsThem(t *testing.T) {
	for _, c := range [][3]string{
		{"2027-03-09", "01.02.2026", "09.03.2027"}, {"2027-03-09", "1/31/26", "3/9/27"}, {"2027-03-09", "31/01/2026", "09/03/2027"},
		{"2027-03-09", "1 Jan 2000", "9 Mar 2027"}, {"17:45", "7:30 AM", "5:45 PM"}, {"2027-03-09T08:00", "2000-01-01 00:00", "2027-03-09 08:00"},
		{"2027-03-09", "01/02/2026", "day from the month"}, {"1927-03-09", "1/31/26", "same parts"}, {"17:45", "31.01.2026", "same parts"},
	} {
		spellings, err := AsShown(c[0], c[1])
		if got := cmp.Or(append(spellings, fmt.Sprint(err))...); got != c[2] && (err == nil || !strings.Contains(got, c[2])) {
			t.Errorf("%q in a field that shows %q gives %q", c[0], c[1], got)
		}
	}
}

func TestNumbers(t *testing.T) {
	tenths, open := platform.Range{Min: 0.1, Max: 1, Step: 0.1}, platform.Range{Min: math.Inf(-1), Max: math.Inf(1)}
	for text, fits := range map[string]bool{"0.3": true, " 0.7 ": true, "1": true, "0.35": false, "0": false, "1.1": false, "NaN": false, "": false} {
		if _, err := InRange(text, tenths); (err == nil) != fits {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := InRange("Inf", open); err == nil {
		t.Error("infinity passed for a number")
	}
}

func TestOccurrences(t *testing.T) {
	const text = "😀 It’s\u00a0due.\nDue  now, \x00\x00 (x)"
	for words, want := range map[string][]string{
		"It's due": {"It’s\u00a0due"}, "due": {"due"}, "DUE": {"due", "Due"}, "due. Due now": {"due.\nDue  now"},
		"Due ": {"Due "}, "(x)": {"(x)"}, "\x00": nil, "none": nil,
	} {
		var got []string
		for _, s := range Occurrences(text, words) {
			got = append(got, text[s.Start:s.End])
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Errorf("%q finds %q, want %q", words, got, want)
		}
	}
}

func TestAFormatIsToldFromAnotherAmount(t *testing.T) {
	for verdict, pairs := range map[string][][2]string{
		"same": {
			{"7", "7.00"}, {"1500", "1,500.00"}, {"1500.5", "1.500,50 €"}, {"1500", "1\u202f500"}, {"-5", "−$5.00"}, {"-5", "$-5"}, {"1,5", "1.50"},
			{".5", "0.50"}, {"-.5", "-0.50"}, {"5", "Rs.5"}, {"150000", "1,50,000"}, {"2 cm", "2.00 cm"}, {"5551234567", "(555) 123-4567"}, {"ab12cd", "AB12 CD"},
		},
		"other":   {{".5", "5.00"}, {"12.75", "12.00"}, {"1,500", "1.00"}, {"-0.5", "0.50"}, {"1275", "12.75"}, {"$99.99", "$99"}, {"500", "100 kg"}},
		"unknown": {{"2 in", "5.08 cm"}, {"1.5k", "1500"}, {"5551234567", "+1 555 123 4567"}, {"tomorrow", "2027-01-01"}, {"", "0"}, {"…", "."}},
	} {
		for _, pair := range pairs {
			if same, other := Compare(pair[0], pair[1]); same != (verdict == "same") || other != (verdict == "other") {
				t.Errorf("%q shown as %q: want %s, got same=%v other=%v", pair[0], pair[1], verdict, same, other)
			}
		}
	}
}
