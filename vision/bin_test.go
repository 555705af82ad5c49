package vision

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"
)

// iconButton draws rows of "#" as an icon, magnified, on a button with a border.
func iconButton(rows string, scale int, face, ink color.Gray) (*image.RGBA, image.Rectangle) {
	pixels, button := image.NewRGBA(image.Rect(0, 0, 100, 100)), image.Rect(10, 10, 30+12*scale, 30+13*scale)
	fill := func(area image.Rectangle, c color.Color) {
		draw.Draw(pixels, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(pixels.Bounds(), color.White)
	fill(button, ink)
	fill(button.Inset(1), face)
	for y, row := range strings.Fields(rows) {
		for x, dot := range row {
			if dot == '#' {
				fill(image.Rect(x*scale, y*scale, (x+1)*scale, (y+1)*scale).Add(image.Pt(20, 20)), ink)
			}
		}
	}
	return pixels, button
}

func TestShowsBin(t *testing.T) {
	const handle, lid, walls, floor = "....####.... ", "############ ", ".#........#. ", ".##########. "
	for _, c := range []struct {
		name, rows string
		want       bool
	}{
		{"outlined bin", handle + lid + strings.Repeat(walls, 10) + floor, true},
		{"filled bin with a gap", handle + lid + lid + "............ " + strings.Repeat(floor, 5) + strings.Repeat("..########.. ", 4), true},
		{"clipboard", handle + lid + strings.Repeat("#..........# ", 10) + lid, false},
		{"table", lid + strings.Repeat(walls, 11) + floor, false},
		{"arch", handle + lid + strings.Repeat(walls, 11), false},
		{"pin", handle + lid + lid + strings.Repeat(".....##..... ", 10), false},
		{"nothing", "", false},
	} {
		for scale := 1; scale <= 3; scale++ {
			for _, greys := range [][2]uint8{{235, 60}, {40, 220}} {
				if got := ShowsBin(iconButton(c.rows, scale, color.Gray{greys[0]}, color.Gray{greys[1]})); got != c.want {
					t.Errorf("%s at %dx in %v: got %t", c.name, scale, greys, got)
				}
			}
		}
	}
	if ShowsBin(image.NewRGBA(image.Rect(0, 0, 9, 9)), image.Rect(50, 50, 52, 52)) {
		t.Error("an area outside the image shows a bin")
	}
}
