//go:build linux

package x11

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"unicode"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/linux/process"
)

// xterm publishes no text, but it draws on a grid with one of the server's own bitmap fonts. So the
// server is asked to draw each character, and the window's cells are looked up among them.

const (
	// maxCell is the side of the largest cell, which is more than any of the server's fixed fonts has.
	maxCell = 32
	// unknownShare: where more than one inked cell in so many is no glyph, the font is another.
	unknownShare = 5
)

// glyphRanges are the characters that are looked for, the likeliest first: Latin, Greek and Cyrillic,
// then punctuation, arrows and lines. Of two that look alike, the earlier wins.
var glyphRanges = [][2]rune{{' ', '~'}, {0xa1, 0x17f}, {0x370, 0x45f}, {0x2010, 0x27ff}}

// bitmap has a word for each row of a cell, and in it a bit for each pixel of ink.
type bitmap [maxCell]uint32

type glyph struct {
	bitmap
	char rune
}

// glyphSet is what the server's fonts of one size look like.
type glyphSet struct {
	ordered []glyph
	chars   map[bitmap]rune
}

// glyphSets keeps a set for each size of cell.
type glyphSets struct {
	mu     sync.Mutex
	bySize map[image.Point]*glyphSet
}

var errNoGrid = fmt.Errorf("%w: the window is not a grid of the X server's own characters", platform.ErrUnsupported)

// readGrid implements platform.Backend.Grid.
func (d *Display) readGrid(ctx context.Context, w platform.Window, pixels *image.RGBA) (platform.Grid, error) {
	if !process.IsTerminal(w) {
		return platform.Grid{}, errNoGrid
	}
	return call(ctx, d, func() (platform.Grid, error) {
		const increment, base = 9, 15
		hints := values[uint32](d.askProperty(xproto.Window(w.ID), xproto.AtomWmNormalHints).bytes())
		if len(hints) < base+2 {
			return platform.Grid{}, errNoGrid
		}
		cell, margins := image.Pt(int(hints[increment]), int(hints[increment+1])), image.Pt(int(hints[base]), int(hints[base+1]))
		if min(cell.X, cell.Y) <= 2 || max(cell.X, cell.Y) > maxCell {
			return platform.Grid{}, errNoGrid
		}
		set, border := d.glyphsOfSize(cell), margins.Y/2
		// A scroll bar may be on either side.
		for _, left := range slices.Compact([]int{border, margins.X - border}) {
			area := image.Rectangle{Max: w.Bounds.Size().Sub(margins)}.Add(image.Pt(left, border))
			if rows, ok := set.read(pixels, area, cell); ok {
				return platform.Grid{Origin: area.Min, Cell: cell, Rows: rows}, nil
			}
		}
		return platform.Grid{}, errNoGrid
	})
}

func (d *Display) glyphsOfSize(cell image.Point) *glyphSet {
	d.glyphs.mu.Lock()
	defer d.glyphs.mu.Unlock()
	if set := d.glyphs.bySize[cell]; set != nil {
		return set
	}
	const family = "-misc-fixed-%s-r-*--%d-*-*-*-c-%d-iso10646-1"
	var drawn []glyph
	for _, font := range []string{
		fmt.Sprintf(family, "medium", cell.Y, 10*cell.X), fmt.Sprintf("%dx%d", cell.X, cell.Y), "fixed",
		fmt.Sprintf(family, "bold", cell.Y, 10*cell.X), fmt.Sprintf("%dx%dbold", cell.X, cell.Y),
	} {
		drawn = append(drawn, d.drawGlyphs(font, cell)...)
	}
	// Without a bold font, xterm draws a character twice, a pixel apart.
	for _, g := range slices.Clone(drawn) {
		for y, row := range g.bitmap {
			g.bitmap[y] = (row | row<<1) & (1<<cell.X - 1)
		}
		drawn = append(drawn, g)
	}
	slices.SortStableFunc(drawn, func(a, b glyph) int { return int(a.char - b.char) })
	set := &glyphSet{ordered: drawn, chars: map[bitmap]rune{}}
	for _, g := range slices.Backward(drawn) {
		set.chars[g.bitmap] = g.char
	}
	if d.glyphs.bySize == nil {
		d.glyphs.bySize = map[image.Point]*glyphSet{}
	}
	d.glyphs.bySize[cell] = set
	return set
}

// drawGlyphs gives nothing for a font that the server lacks, or that has another size.
func (d *Display) drawGlyphs(name string, cell image.Point) (glyphs []glyph) {
	var ids [3]uint32
	for i := range ids {
		var err error
		if ids[i], err = d.newID(); err != nil {
			return nil
		}
		defer d.freeID(ids[i])
	}
	font, pixmap, pen := xproto.Font(ids[0]), xproto.Pixmap(ids[1]), xproto.Gcontext(ids[2])
	if xproto.OpenFontChecked(d.conn, font, uint16(len(name)), name).Check() != nil {
		return nil
	}
	defer xproto.CloseFont(d.conn, font)
	info, err := xproto.QueryFont(d.conn, xproto.Fontable(font)).Reply()
	if err != nil || image.Pt(int(info.MaxBounds.CharacterWidth), int(info.FontAscent+info.FontDescent)) != cell {
		return nil
	}
	for _, span := range glyphRanges {
		for char := span[0]; char <= span[1]; char++ {
			if hasGlyph(info, char) {
				glyphs = append(glyphs, glyph{char: char})
			}
		}
	}
	const columns = 64 // with maxCell, a row of the sheet stays well within a pixmap's limit
	size := image.Pt(columns*cell.X, (len(glyphs)/columns+1)*cell.Y)
	corner := func(i int) image.Point { return image.Pt(i%columns*cell.X, i/columns*cell.Y) }
	sheet := xproto.Drawable(pixmap)
	xproto.CreatePixmap(d.conn, d.screen.RootDepth, pixmap, xproto.Drawable(d.root), uint16(size.X), uint16(size.Y))
	defer xproto.FreePixmap(d.conn, pixmap)
	xproto.CreateGC(d.conn, pen, sheet, xproto.GcForeground|xproto.GcBackground|xproto.GcFont, []uint32{0xffffff, 0, uint32(font)})
	defer xproto.FreeGC(d.conn, pen)
	for i, g := range glyphs {
		at := corner(i)
		xproto.ImageText16(d.conn, 1, sheet, pen, int16(at.X), int16(at.Y)+info.FontAscent, []xproto.Char2b{{Byte1: byte(g.char >> 8), Byte2: byte(g.char)}})
	}
	picture, err := xproto.GetImage(d.conn, xproto.ImageFormatZPixmap, sheet, 0, 0, uint16(size.X), uint16(size.Y), 0xffffff).Reply()
	if err != nil {
		return nil
	}
	bytesEach := len(picture.Data) / (size.X * size.Y)
	for i := range glyphs {
		for y := range cell.Y {
			for x := range cell.X {
				if at := corner(i).Add(image.Pt(x, y)); picture.Data[(at.Y*size.X+at.X)*bytesEach+bytesEach/2] != 0 {
					glyphs[i].bitmap[y] |= 1 << x
				}
			}
		}
	}
	return glyphs
}

func hasGlyph(font *xproto.QueryFontReply, char rune) bool {
	row, column := int(char>>8)-int(font.MinByte1), int(char&0xff)-int(font.MinCharOrByte2)
	width := int(font.MaxCharOrByte2-font.MinCharOrByte2) + 1
	if row < 0 || row > int(font.MaxByte1-font.MinByte1) || column < 0 || column >= width {
		return false
	}
	// A font whose characters are all alike lists none.
	i := row*width + column
	return i >= len(font.CharInfos) || font.CharInfos[i].CharacterWidth != 0
}

// read gives the text of an area, and reports whether it is in these fonts.
func (s *glyphSet) read(pixels *image.RGBA, area image.Rectangle, cell image.Point) (rows []string, ok bool) {
	inked, unknown := 0, 0
	for y := area.Min.Y; y+cell.Y <= area.Max.Y; y += cell.Y {
		var row []rune
		for x := area.Min.X; x+cell.X <= area.Max.X; x += cell.X {
			char := s.charAt(pixels, image.Pt(x, y), cell)
			if row = append(row, char); char != ' ' {
				inked++
			}
			if char == unicode.ReplacementChar {
				unknown++
			}
		}
		rows = append(rows, string(row))
	}
	return rows, len(s.ordered) > 0 && unknown*unknownShare <= inked
}

// charAt gives the character in a cell, whatever its two colours.
func (s *glyphSet) charAt(pixels *image.RGBA, at, cell image.Point) rune {
	var other, same bitmap
	corner := pixels.RGBAAt(at.X, at.Y)
	second := corner
	for y := range cell.Y {
		for x := range cell.X {
			switch colour := pixels.RGBAAt(at.X+x, at.Y+y); {
			case colour == corner:
				same[y] |= 1 << x
			case second != corner && colour != second:
				return unicode.ReplacementChar
			default:
				second = colour
				other[y] |= 1 << x
			}
		}
	}
	for _, ink := range []bitmap{other, same} {
		if char, ok := s.chars[ink]; ok {
			return char
		}
	}
	for _, ink := range []bitmap{other, same} {
		if char, ok := s.underLines(ink, cell); ok {
			return char
		}
	}
	return unicode.ReplacementChar
}

// underLines finds a character that is underlined, or has the outline of the cursor round it.
func (s *glyphSet) underLines(ink bitmap, cell image.Point) (rune, bool) {
	var lines bitmap
	full, sides := uint32(1<<cell.X-1), uint32(1|1<<(cell.X-1))
	for _, row := range ink[:cell.Y] {
		sides &= row
	}
	for y, row := range ink[:cell.Y] {
		if lines[y] = sides; row == full && (y == 0 || y >= cell.Y-3) {
			lines[y] = full
		}
	}
	if lines == (bitmap{}) {
		return 0, false
	}
	for _, g := range s.ordered {
		for y := range cell.Y {
			g.bitmap[y] |= lines[y]
		}
		if g.bitmap == ink {
			return g.char, true
		}
	}
	return 0, false
}
