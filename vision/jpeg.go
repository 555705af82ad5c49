package vision

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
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
		data, err := encodeInStrips(img, quality, imageWorkers())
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

// encodeInStrips puts several cores on the slowest step of a screenshot. A JPEG may restart
// its coder at fixed intervals, so strips that were encoded apart join up as one image.
func encodeInStrips(img *image.RGBA, quality, strips int) ([]byte, error) {
	const block = 16 // pixels a side, with image/jpeg's subsampling
	ceil := func(a, b int) int { return (a + b - 1) / b }
	rows := ceil(img.Rect.Dy(), block*strips)
	interval := rows * ceil(img.Rect.Dx(), block)
	encoded := make([]bytes.Buffer, ceil(img.Rect.Dy(), rows*block))
	if len(encoded) == 1 || interval > 0xffff {
		err := jpeg.Encode(&encoded[0], img, &jpeg.Options{Quality: quality})
		return encoded[0].Bytes(), err
	}
	var group errgroup.Group
	for i := range encoded {
		top := img.Rect.Min.Y + i*rows*block
		strip := img.SubImage(image.Rect(img.Rect.Min.X, top, img.Rect.Max.X, top+rows*block))
		group.Go(func() error { return jpeg.Encode(&encoded[i], strip, &jpeg.Options{Quality: quality}) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	// Every strip has the same headers but for the height.
	first := encoded[0].Bytes()
	frame, _ := findSegment(first, frameMarker)
	binary.BigEndian.PutUint16(first[frame+5:], uint16(img.Rect.Dy()))
	scan, body := findSegment(first, scanMarker)
	file := slices.Concat(first[:scan], []byte{0xff, restartIntervalMarker, 0, 4, byte(interval >> 8), byte(interval)}, first[scan:body])
	for i := range encoded {
		file = append(file, encoded[i].Bytes()[body:]...)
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
