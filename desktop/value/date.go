package value

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/platform"
)

var (
	isoDate = regexp.MustCompile(`^(?:(\d{4,6})-(?:W(\d\d)|(\d\d)(?:-(\d\d))?))?[T ]?(?:(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,3}))?)?)?$`)
	// isoUnits are those of its groups.
	isoUnits = []platform.Unit{platform.Year, platform.Week, platform.Month, platform.Day, platform.Hour, platform.Minute, platform.Second, platform.Millisecond}
	// example has a day and an hour that cannot be taken for anything else.
	example = numbers{platform.Year: 2027, platform.Week: 13, platform.Month: 3, platform.Day: 29, platform.Hour: 17, platform.Minute: 45}
)

// numbers are those of a date or time, with the hour out of 24.
type numbers map[platform.Unit]int

func readISO(text string) (numbers, bool) {
	groups, read := isoDate.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))), numbers{}
	for i := 1; i < len(groups); i++ {
		digits := groups[i]
		if isoUnits[i-1] == platform.Millisecond && digits != "" {
			digits = (digits + "00")[:3]
		}
		if n, err := strconv.Atoi(digits); err == nil {
			read[isoUnits[i-1]] = n
		}
	}
	return read, len(read) > 0
}

func (n numbers) or(unit platform.Unit, otherwise int) int {
	if number, ok := n[unit]; ok {
		return number
	}
	return otherwise
}

// time gives the moment, and reports whether the calendar and the clock have it.
func (n numbers) time() (time.Time, bool) {
	year, month, day := n.or(platform.Year, 2000), time.Month(n.or(platform.Month, 1)), n.or(platform.Day, 1)
	t := time.Date(year, month, day, n[platform.Hour], n[platform.Minute], n[platform.Second], 0, time.UTC)
	_, lastWeek := time.Date(year, time.December, 28, 0, 0, 0, 0, time.UTC).ISOWeek()
	week := n.or(platform.Week, 1)
	return t, year > 0 && t.Month() == month && t.Day() == day && t.Hour() == n[platform.Hour] && t.Minute() == n[platform.Minute] && week >= 1 && week <= lastWeek
}

// into gives parts with these numbers.
func (n numbers) into(parts []platform.Part) []platform.Part {
	parts = slices.Clone(parts)
	twelve := slices.ContainsFunc(parts, func(p platform.Part) bool { return p.Unit == platform.HalfDay })
	for i, p := range parts {
		switch hour := n[platform.Hour]; {
		case p.Unit == platform.HalfDay:
			parts[i].Number = hour/12 + 1
		case p.Unit == platform.Hour && twelve && p.Max == 11: // as in Japan
			parts[i].Number = hour % 12
		case p.Unit == platform.Hour && twelve:
			parts[i].Number = (hour+11)%12 + 1
		default:
			parts[i].Number = n[p.Unit]
		}
	}
	return parts
}

var errNoSuchDate = errors.New("takes only a date or time that exists")

// Date gives a control's parts as they must be for it to hold text. An empty text leaves them blank.
func Date(text string, parts []platform.Part) ([]platform.Part, error) {
	given, ok := readISO(text)
	wanted := given.into(parts)
	if strings.TrimSpace(text) == "" {
		for i := range wanted {
			wanted[i].Number = platform.Blank
		}
		return wanted, nil
	}
	for _, unit := range isoUnits {
		_, isGiven := given[unit]
		isShown := slices.ContainsFunc(parts, func(p platform.Part) bool { return p.Unit == unit })
		optional := (unit == platform.Second || unit == platform.Millisecond) && given[unit] == 0
		ok = ok && (isGiven == isShown || optional)
	}
	if !ok {
		return nil, fmt.Errorf("takes a value written like %s", platform.FormatDate(example.into(parts)))
	}
	if _, exists := given.time(); !exists {
		return nil, errNoSuchDate
	}
	for _, p := range wanted {
		if p.Max > 0 && (p.Number < p.Min || p.Number > p.Max) {
			return nil, fmt.Errorf("takes a %s from %d up to %d", p.Unit, p.Min, p.Max)
		}
	}
	return wanted, nil
}

// layouts gives the ways of writing a date or time that give exactly shown.
func layouts(shown string) []string {
	var dates []string
	for _, order := range []string{"2006 01 02", "2006 1 2", "02 01 2006", "2 1 2006", "01 02 2006", "1 2 2006", "02 01 06", "2 1 06", "01 02 06", "1 2 06", "2 Jan 2006", "02 Jan 2006", "2 January 2006"} {
		for _, mark := range []string{"-", "/", ".", " "} {
			// Nobody puts the month first between dots.
			if mark != "." || !monthFirst(order) {
				dates = append(dates, strings.ReplaceAll(order, " ", mark))
			}
		}
	}
	times := []string{"15:04", "15:04:05", "3:04 PM", "03:04 PM", "3:04:05 PM", "03:04:05 PM", "3:04 pm"}
	all := slices.Concat(dates, times)
	for _, date := range dates {
		for _, clock := range times {
			all = append(all, date+" "+clock)
		}
	}
	return slices.DeleteFunc(all, func(layout string) bool {
		t, err := time.Parse(layout, shown)
		return err != nil || t.Format(layout) != shown
	})
}

// AsShown writes an ISO date or time as a field that now shows another one writes it. It gives
// every spelling that the field may come to show, or none if either is no date or time.
func AsShown(text, shown string) (spellings []string, err error) {
	given, ok := readISO(text)
	fits := layouts(shown)
	if !ok || len(fits) == 0 {
		return nil, nil
	}
	t, exists := given.time()
	if !exists {
		return nil, errNoSuchDate
	}
	_, hasDay := given[platform.Day]
	_, hasHour := given[platform.Hour]
	for _, layout := range fits {
		back, _ := time.Parse(layout, t.Format(layout))
		showsDay := strings.Contains(layout, "06")
		if hasDay != showsDay || hasHour != strings.Contains(layout, ":") || showsDay && !back.Equal(t) || back.Second() != t.Second() {
			return nil, fmt.Errorf("takes a value with the same parts as %q, which it shows", shown)
		}
		if monthFirst(layout) != monthFirst(fits[0]) && t.Day() != int(t.Month()) {
			return nil, fmt.Errorf("shows %q, which does not tell the day from the month. Give the date as it would show it", shown)
		}
		spellings = append(spellings, t.Format(layout))
	}
	return spellings, nil
}

func monthFirst(layout string) bool {
	return !strings.HasPrefix(layout, "15") && strings.HasPrefix(strings.TrimPrefix(layout, "0"), "1")
}

// IsDate reports whether text is a date or time as some field would show it.
func IsDate(text string) bool { return len(layouts(text)) > 0 }
