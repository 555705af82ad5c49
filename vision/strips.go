package vision

import (
	"bytes"
	"hash/maphash"
	"image"
	"image/jpeg"
	"sync"
)

// keptBytes holds the strips of a few screenfuls.
const keptBytes = 1 << 20

// recentStrips serves every image, since most of one screenshot is as in the last. A strip goes by
// its pixels, so none is ever stale.
var recentStrips = strips{seed: maphash.MakeSeed()}

type strips struct {
	seed maphash.Seed

	mu sync.Mutex
	// older is dropped each time that newer has grown to keptBytes.
	newer, older map[stripKey][]byte
	size         int
}

type stripKey struct {
	pixels  uint64
	size    image.Point
	quality int
}

// encode gives a strip that starts at 0,0 as a JPEG file, which the caller must not change.
func (s *strips) encode(strip *image.RGBA, quality int) ([]byte, error) {
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	for y := range strip.Rect.Dy() {
		_, _ = hash.Write(strip.Pix[y*strip.Stride:][:4*strip.Rect.Dx()]) // never fails
	}
	key := stripKey{hash.Sum64(), strip.Rect.Size(), quality}
	file := s.find(key)
	if file == nil {
		var buffer bytes.Buffer
		if err := jpeg.Encode(&buffer, strip, &jpeg.Options{Quality: quality}); err != nil {
			return nil, err
		}
		file = buffer.Bytes()
	}
	s.keep(key, file)
	return file, nil
}

func (s *strips) find(key stripKey) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if file, ok := s.newer[key]; ok {
		return file
	}
	return s.older[key]
}

func (s *strips) keep(key stripKey, file []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newer == nil || s.size > keptBytes {
		s.newer, s.older, s.size = map[stripKey][]byte{}, s.newer, 0
	}
	if s.newer[key] == nil {
		s.newer[key], s.size = file, s.size+cap(file)
	}
}
