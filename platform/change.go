package platform

import (
	"bytes"
	"image"
)

// Change is one sign that an application is still at work.
type Change struct {
	Kind ChangeKind
	// Area is what was repainted, for PixelsChanged.
	Area image.Rectangle
}

// ChangeKind says what changed.
type ChangeKind int

// The kinds of change.
const (
	PixelsChanged ChangeKind = iota
	// WindowsChanged: a window or pop-up appeared, went, moved, or took the focus.
	WindowsChanged
	ElementsChanged
)

// Offer sends v unless c is full, since a back end never waits for a slow reader.
func Offer[T any](c chan<- T, v T) {
	select {
	case c <- v:
	default:
	}
}

// Repainted bounds the pixels of area that differ between two captures. If the captures'
// bounds differ, that is all of it.
func Repainted(before, after *image.RGBA, area image.Rectangle) (changed image.Rectangle) {
	if before.Rect != after.Rect {
		return area
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		a := before.Pix[before.PixOffset(area.Min.X, y):][:4*area.Dx()]
		b := after.Pix[after.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if bytes.Equal(a, b) {
			continue
		}
		left, right := 0, len(a)-1
		for a[left] == b[left] {
			left++
		}
		for a[right] == b[right] {
			right--
		}
		changed = changed.Union(image.Rect(area.Min.X+left/4, y, area.Min.X+right/4+1, y+1))
	}
	return changed
}
