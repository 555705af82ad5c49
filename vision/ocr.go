package vision

import (
	"context"
	"crypto/sha256"
	"image"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"deskhand/internal/config"
)

const (
	// remembered is how many lines the reader keeps: several full screens, in under 2 MB.
	remembered = 10000
	// linesPerProcess is about as many as are read in the time that tesseract takes to start.
	linesPerProcess = 12
	// largestBatch is a few seconds' work, which is the most that a cancelled call loses.
	largestBatch = 100
	// mostProcesses bounds memory: each takes about 100 MB.
	mostProcesses = 4
)

// TextBox is one label, or one line of a longer text.
type TextBox struct {
	Text string
	Box  image.Rectangle
}

// Reader finds text in screenshots. It is safe for concurrent use.
//
// Tesseract is built for pages: given a window, it joins a row of buttons into a sentence,
// reads borders as letters and loses light text on dark. So the reader finds the lines
// itself, and tesseract only spells each one. A line is remembered by its pixels, so it is
// read once, however it moves and whatever changes round it.
type Reader struct {
	mu    sync.Mutex
	known map[lineKey]string
	// chosen maps the configured languages to those in use.
	chosen map[string]string
}

type lineKey struct {
	languages string
	width     int
	pixels    [sha256.Size]byte
}

// NewReader gives a reader that remembers nothing yet.
func NewReader() *Reader { return &Reader{known: map[lineKey]string{}, chosen: map[string]string{}} }

// Read gives the text in img in reading order, with boxes in img's coordinates.
// If ctx ends first, the batches that were finished are still remembered for the next call.
func (r *Reader) Read(ctx context.Context, img *image.RGBA, c config.Vision) ([]TextBox, error) {
	languages, err := r.languages(ctx, c)
	if err != nil {
		return nil, err
	}
	page := newPage(img)
	lines := page.lines()
	keys := make([]lineKey, len(lines))
	crops := map[lineKey]*image.Gray{}
	for i, line := range lines {
		crop := page.crop(line)
		keys[i] = lineKey{languages, crop.Rect.Dx(), sha256.Sum256(crop.Pix)}
		crops[keys[i]] = crop
	}
	texts, err := r.spell(ctx, languages, crops)
	if err != nil {
		return nil, err
	}
	var boxes []TextBox
	for i, line := range lines {
		if text := texts[keys[i]]; text != "" {
			boxes = append(boxes, TextBox{Text: text, Box: line.Add(img.Rect.Min)})
		}
	}
	return boxes, nil
}

func (r *Reader) languages(ctx context.Context, c config.Vision) (string, error) {
	configured := strings.Join(c.Languages, "+")
	r.mu.Lock()
	languages, ok := r.chosen[configured]
	r.mu.Unlock()
	if ok {
		return languages, nil
	}
	languages, err := chooseLanguages(ctx, c)
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.chosen[configured] = languages
	return languages, nil
}

// spell gives the text of each crop, and runs tesseract only on those that are new.
func (r *Reader) spell(ctx context.Context, languages string, crops map[lineKey]*image.Gray) (map[lineKey]string, error) {
	texts := map[lineKey]string{}
	var unread []lineKey
	r.mu.Lock()
	for key := range crops {
		if text, ok := r.known[key]; ok {
			texts[key] = text
		} else if text, ok := readBars(crops[key]); ok {
			texts[key] = text
		} else {
			unread = append(unread, key)
		}
	}
	if len(r.known) > remembered {
		r.known = maps.Clone(texts) // all but what is on screen now
	}
	r.mu.Unlock()

	// Dealt out by width, so that the processes finish together.
	slices.SortFunc(unread, func(a, b lineKey) int { return b.width - a.width })
	processes := min(runtime.GOMAXPROCS(0), mostProcesses, (len(unread)+linesPerProcess-1)/linesPerProcess)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, processes))
	batches := max(processes, (len(unread)+largestBatch-1)/largestBatch)
	for first := range batches {
		group.Go(func() error {
			var batch []*image.Gray
			for i := first; i < len(unread); i += batches {
				batch = append(batch, crops[unread[i]])
			}
			spelt, err := spellLines(ctx, languages, batch)
			r.mu.Lock()
			defer r.mu.Unlock()
			for i, text := range spelt {
				key := unread[first+i*batches]
				texts[key], r.known[key] = text, text
			}
			return err
		})
	}
	return texts, group.Wait()
}
