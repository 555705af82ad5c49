package vision

import (
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"golang.org/x/sync/errgroup"
)

// largestJPEG stays under 1 MiB in base64, above which hosts recompress or drop an image.
const largestJPEG = 700_000

// JPEG encodes img at the best quality that fits the size limit. Only photographs and noise
// need less than the first, at which small text is still clean.
func JPEG(img *image.RGBA) ([]byte, error) {
	if img.Rect.Empty() {
		return nil, fmt.Errorf("an image of %v has no pixels", img.Rect.Size())
	}
	for _, quality := range []int{80, 60, 40, 20, 10, 3} {
		data, err := encodeInStrips(img, quality)
		if err != nil {
			return nil, fmt.Errorf("encoding the image: %w", err)
		}
		if len(data) <= largestJPEG {
			return data, nil
		}
	}
	return nil, fmt.Errorf("an image of %v does not fit in %d bytes; lower computerUse.imagePixels", img.Rect.Size(), largestJPEG)
}

// JPEG's markers, each of which follows a byte of 0xff.
const (
	frameMarker           = 0xc0
	firstRestartMarker    = 0xd0
	endMarker             = 0xd9
	scanMarker            = 0xda
	restartIntervalMarker = 0xdd
)

// block is the side of what JPEG codes as one, with image/jpeg's subsampling, in pixels.
const block = 16

// encodeInStrips shortens the slowest step of a screenshot. A JPEG may restart its coder at fixed
// intervals, so strips that were encoded apart join up as one image. They are shared among the
// cores, and one whose pixels have been encoded lately is not encoded again.
func encodeInStrips(img *image.RGBA, quality int) ([]byte, error) {
	encoded := make([][]byte, (img.Rect.Dy()+block-1)/block)
	var group errgroup.Group
	group.SetLimit(imageWorkers())
	for i := range encoded {
		strip := *img
		strip.Pix = img.Pix[i*block*img.Stride:]
		strip.Rect = image.Rect(0, 0, img.Rect.Dx(), min(block, img.Rect.Dy()-i*block))
		group.Go(func() (err error) {
			encoded[i], err = recentStrips.encode(&strip, quality)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	// Every strip has the same headers but for the height.
	first, interval := encoded[0], (img.Rect.Dx()+block-1)/block
	frame, _ := findSegment(first, frameMarker)
	scan, body := findSegment(first, scanMarker)
	file := slices.Concat(first[:scan], []byte{0xff, restartIntervalMarker, 0, 4, byte(interval >> 8), byte(interval)}, first[scan:body])
	binary.BigEndian.PutUint16(file[frame+5:], uint16(img.Rect.Dy()))
	for i, strip := range encoded {
		file = append(file, strip[body:]...)
		file[len(file)-1] = firstRestartMarker + byte(i%8) // in place of the strip's end marker
	}
	file[len(file)-1] = endMarker
	return file, nil
}

// findSegment gives the extent of a header that image/jpeg always writes.
func findSegment(file []byte, marker byte) (start, end int) {
	for start = 2; ; start = end {
		end = start + 2 + int(binary.BigEndian.Uint16(file[start+2:]))
		if file[start+1] == marker {
			return start, end
		}
	}
}
