package execute

import (
	"image"
	"testing"
	"time"
)

func TestHumanPath(t *testing.T) {
	from, to := image.Pt(0, 0), image.Pt(1000, 0)
	middles := map[int]bool{}
	for range 50 {
		path := humanPath(from, to, 20)
		n, middle := len(path), path[len(path)/2]
		if path[n-1] != to || time.Duration(n)*glideStep > maxGlide {
			t.Fatalf("%d steps, ending at %v", n, path[n-1])
		}
		if aside := max(middle.Y, -middle.Y); aside < 20 || aside > 110 {
			t.Fatalf("the arc strays %d px", aside)
		}
		start, mid, end := path[1].X-path[0].X, middle.X-path[n/2-1].X, path[n-1].X-path[n-2].X
		if mid < 5*start || mid < 5*end {
			t.Fatalf("steps of %d, %d and %d px: it should speed up and slow down", start, mid, end)
		}
		middles[middle.Y] = true
	}
	if len(middles) < 10 {
		t.Errorf("only %d different arcs", len(middles))
	}
	if near, far, small := glideTime(50, 40), glideTime(500, 40), glideTime(500, 10); near >= far || far >= small || glideTime(1e6, 1) > maxGlide {
		t.Errorf("near %v, far %v, far and small %v", near, far, small)
	}
}

func TestReadBack(t *testing.T) {
	for _, c := range []struct {
		before, typed, after string
		exact                bool
	}{
		{"", "café", "café", true},
		{"ab", "X", "aXb", true},
		{"a selected b", "X", "a X b", true},
		{"", "line", "line\n", true},
		{"", "café ok", "café o", false},
		{"", "你好", "你你好", false},
		{"ab", "b", "ab", false},
		{"ab", "X", "aXXb", false},
		{"", "", "left", false},
	} {
		if got := insertedOnce(c.before, c.typed, c.after); got != c.exact {
			t.Errorf("%q + %q = %q: exact is %v", c.before, c.typed, c.after, got)
		}
	}
}
