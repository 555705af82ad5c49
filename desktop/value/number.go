// Package value reads the values that the model gives, and holds them against what a control
// takes. Its errors complete a sentence that starts with the control's name.
package value

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"regexp"
	"strconv"
	"strings"

	"deskhand/platform"
)

// Bool reads the state of a check box or switch.
func Bool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "on", "yes", "checked", "1":
		return true, nil
	case "false", "off", "no", "unchecked", "0":
		return false, nil
	}
	return false, errors.New("takes true or false")
}

// Color reads #rrggbb or #rgb.
func Color(text string) (color.RGBA, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if d := digits; len(d) == 3 {
		digits = string([]byte{d[0], d[0], d[1], d[1], d[2], d[2]})
	}
	n, err := strconv.ParseUint(digits, 16, 24)
	if err != nil || len(digits) != 6 {
		return color.RGBA{}, errors.New("takes a colour as #rrggbb")
	}
	return color.RGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: math.MaxUint8}, nil
}

// Hex writes a colour as #rrggbb.
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Number reads a plain number, and reports whether text is one.
func Number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) && !strings.ContainsAny(text, "xX_")
}

var measure = regexp.MustCompile(`^([^\d-]*)(-?\d+(?:[.,]\d+)?)(\D*)$`)

// Measure reads a number as a spin button shows it, such as "2,50 cm", and gives what stands round it too.
func Measure(text string) (n float64, unit string, ok bool) {
	m := measure.FindStringSubmatch(strings.ReplaceAll(text, "−", "-"))
	if m == nil {
		return 0, "", false
	}
	n, ok = Number(strings.Replace(m[2], ",", ".", 1))
	return n, strings.TrimSpace(m[1] + m[3]), ok
}

// Format writes a number without the noise of binary fractions.
func Format(n float64) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 14, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// Same reports whether two numbers differ by no more than arithmetic on them may.
func Same(a, b float64) bool { return math.Abs(a-b) <= 1e-11*max(math.Abs(a), math.Abs(b), 1) }

// Takes says what numbers a control takes.
func Takes(r platform.Range) string {
	text := "takes a number"
	if !math.IsInf(r.Min, 0) {
		text += " from " + Format(r.Min)
	}
	if !math.IsInf(r.Max, 0) {
		text += " up to " + Format(r.Max)
	}
	if r.Step > 0 {
		text += " in steps of " + Format(r.Step)
	}
	return text
}

// InRange reads a number that a control must take.
func InRange(text string, r platform.Range) (float64, error) {
	n, ok := Number(text)
	offStep := r.Step > 0 && !math.IsInf(r.Min, 0) && !Same(n, r.Min+r.Step*math.Round((n-r.Min)/r.Step))
	if !ok || n < r.Min || n > r.Max || offStep {
		return 0, errors.New(Takes(r))
	}
	return n, nil
}
