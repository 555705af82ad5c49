package vision

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"runtime"
	"sync"

	"github.com/disintegration/imaging"

	"deskhand/internal/frame"
)

// Scale gives a new image of this size, starting at 0,0. src must be opaque.
func Scale(src *image.RGBA, size image.Point) *image.RGBA {
	from := src.Rect.Size()
	if !src.Rect.Empty() && min(size.X, size.Y) > 0 && (size.X > from.X || size.Y > from.Y) {
		large := imaging.Resize(src, size.X, size.Y, imaging.CatmullRom)
		return &image.RGBA{Pix: large.Pix, Stride: large.Stride, Rect: large.Rect}
	}
	dst := frame.New(image.Rectangle{Max: size})
	if size == from {
		draw.Draw(dst, dst.Rect, src, src.Rect.Min, draw.Src)
	} else if !src.Rect.Empty() && !dst.Rect.Empty() {
		shrink(dst, src)
	}
	return dst
}

// Shrinking is on the path of every screenshot, so it is done by hand. Each pixel is the mean of
// the area that it covers, which keeps one-pixel strokes. Four channels are summed at once, in
// the 16-bit lanes of a uint64; weights add up to 256, so a lane never overflows.
const (
	lanes    = 0x00ff00ff00ff00ff
	halfUnit = 0x0080008000800080
	// tile is how many pixels of a row are made at once: a word or two of text.
	tile = 64
)

// span says which source pixels make one destination pixel, along one axis.
type span struct {
	first   int
	weights []uint64
}

func (s span) end() int { return s.first + len(s.weights) }

func spans(from, to int) []span {
	all := make([]span, to)
	weights := make([]uint64, 0, from+to)
	for i := range all {
		// Measured in 1/to of a source pixel, destination pixel i covers [start, start+from).
		start, begin, given := i*from, len(weights), 0
		for pixel := start / to; pixel*to < start+from; pixel++ {
			covered := min((pixel+1)*to-start, from)
			total := (covered*256 + from/2) / from
			weights, given = append(weights, uint64(total-given)), total
		}
		all[i] = span{first: start / to, weights: weights[begin:]}
	}
	return all
}

// imageWorkers is how many goroutines share an image. More cost more to wake than they save.
func imageWorkers() int { return min(runtime.GOMAXPROCS(0), 4) }

func shrink(dst, src *image.RGBA) {
	width, height := dst.Rect.Dx(), dst.Rect.Dy()
	columns, rows := spans(src.Rect.Dx(), width), spans(src.Rect.Dy(), height)
	workers := imageWorkers()
	var done sync.WaitGroup
	for worker := range workers {
		done.Go(func() {
			sums, top := make([]uint64, src.Rect.Dx()), worker*height/workers
			for y := top; y < (worker+1)*height/workers; y++ {
				for x := 0; x < width; x += tile {
					part := columns[x:min(x+tile, width)]
					left, right := part[0].first, part[len(part)-1].end()
					to := dst.Pix[y*dst.Stride+4*x:][:4*len(part)]
					// Most of a screen is the same as just above it, and so is its image.
					if y > top && rowsEqual(src, image.Rect(left, rows[y-1].first, right, rows[y].end())) {
						copy(to, dst.Pix[(y-1)*dst.Stride+4*x:])
						continue
					}
					clear(sums[left:right])
					for i, weight := range rows[y].weights {
						addRow(sums[left:right], src.Pix[(rows[y].first+i)*src.Stride+4*left:], weight)
					}
					mergeColumns(to, sums, part)
				}
			}
		})
	}
	done.Wait()
}

// rowsEqual reports whether all rows of an area, measured from the image's corner, are the same.
func rowsEqual(img *image.RGBA, area image.Rectangle) bool {
	row := func(y int) []byte { return img.Pix[y*img.Stride+4*area.Min.X:][:4*area.Dx()] }
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		if !bytes.Equal(row(y-1), row(y)) {
			return false
		}
	}
	return true
}

func addRow(sums []uint64, row []byte, weight uint64) {
	for x := range sums {
		pixel := uint64(binary.LittleEndian.Uint32(row[4*x : 4*x+4]))
		sums[x] += (pixel | pixel<<24) & lanes * weight // the lanes hold R, B, G, A
	}
}

func mergeColumns(row []byte, sums []uint64, columns []span) {
	for x, column := range columns {
		total := uint64(halfUnit)
		for i, sum := range sums[column.first:column.end()] {
			total += (sum + halfUnit) >> 8 & lanes * column.weights[i]
		}
		total = total >> 8 & lanes
		binary.LittleEndian.PutUint32(row[4*x:4*x+4], uint32(total|total>>24))
	}
}
