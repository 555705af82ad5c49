package trace

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/internal/frame"
	"deskhand/internal/list"
	"deskhand/internal/wait"
	"deskhand/safety"
)

const (
	// A trace gives way to a new one at this share of the room, so that the oldest part of a
	// long session can be deleted while it runs, or at maxSteps, which a page can still show.
	shareOfRoom = 4
	maxSteps    = 1000
	// maxWaiting bounds the memory of pictures that are not yet encoded. Past it a step gets none.
	maxWaiting = 16
	// developPause keeps the work on a picture out of the way of a step that follows at once. By then
	// that has sent its input, and only waits for the application.
	developPause = 50 * time.Millisecond
	// pictureQuality keeps a label readable at about 40 kB a window.
	pictureQuality = 60
	// maxPictureBytes is far more than that, and guards a reader against a damaged line.
	maxPictureBytes = 8 << 20
	// lastPicturesLimit is how long a process that is ending waits for OCR to clear its last pictures.
	lastPicturesLimit = 3 * time.Second
)

// Develop gives a step's picture with its secrets blanked, or nil. It is called after the call has
// answered, and keeps no hold on the image.
type Develop func(context.Context) *image.RGBA

// Writer adds a session's steps to its trace. It is safe for concurrent use.
type Writer struct {
	store Store
	guard *safety.Guard

	developing context.Context
	abandon    context.CancelFunc
	// open ends with Close, after which no picture pauses.
	open  context.Context
	hurry context.CancelFunc
	// waiting counts the pictures on their way, and encoder lets them take one core only.
	waiting, encoder *semaphore.Weighted
	background       sync.WaitGroup
	warn             sync.Once

	mu sync.Mutex
	// id is the trace that is being written, which holds about this many steps and bytes.
	id           string
	steps, bytes int64
	// unchecked counts the bytes since the limits were last applied, which was at checked.
	unchecked int64
	checked   time.Time
}

// NewWriter makes the writer of a guard's session. It writes nothing until there is a step.
func NewWriter(store Store, guard *safety.Guard) *Writer {
	w := &Writer{store: store, guard: guard, waiting: semaphore.NewWeighted(maxWaiting), encoder: semaphore.NewWeighted(1)}
	w.developing, w.abandon = context.WithCancel(context.Background())
	w.open, w.hurry = context.WithCancel(context.Background())
	return w
}

// Close waits for the last pictures.
func (w *Writer) Close() {
	w.hurry()
	defer time.AfterFunc(lastPicturesLimit, w.abandon).Stop()
	w.background.Wait()
}

// failed warns once: a trace that cannot be written stops no action, as the audit log has it too.
func (w *Writer) failed(err error) {
	if err != nil {
		w.warn.Do(func() { slog.Warn("cannot write the trace", "error", err) })
	}
}

// add writes a step at once, so that it is there when its call answers, and gives its trace's id.
func (w *Writer) add(s *Step) (id string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s.ID = strconv.FormatInt(s.Time.UnixNano(), 36) + strconv.FormatInt(w.steps, 36)
	if w.id == "" {
		w.rejoin()
	}
	if err = fs.ErrNotExist; w.id != "" && !w.full() {
		err = w.appendLines(w.id, 0, line{Step: s})
	}
	if errors.Is(err, fs.ErrNotExist) { // there is none yet, or the owner has deleted it
		w.id, w.steps, w.bytes = w.nextID(s.Time), 0, 0
		if err = os.MkdirAll(w.store.Home.TracesDir(), 0o700); err == nil {
			err = w.appendLines(w.id, os.O_CREATE, line{Agent: new(w.guard.Agent())}, line{Step: s})
		}
	}
	w.steps++
	return w.id, err
}

// nextID differs from the last one, even if that trace filled up within a second.
func (w *Writer) nextID(now time.Time) string {
	for ; ; now = now.Add(time.Second) {
		if id := now.UTC().Format("20060102-150405-") + w.sessionHash(); id > w.id {
			return id
		}
	}
}

func (w *Writer) room() int64 { return int64(w.store.Settings().Traces.MaxMB) << 20 }

func (w *Writer) full() bool { return w.steps >= maxSteps || w.bytes > w.room()/shareOfRoom }

func (w *Writer) sessionHash() string {
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(w.guard.Session())))
}

// rejoin goes on with the trace of a session that other processes share, as lone calls do.
func (w *Writer) rejoin() {
	all, _ := w.store.scan() // a fault shows when the step is written
	last, ok := list.First(all, func(t stored) bool { return strings.HasSuffix(t.id, w.sessionHash()) })
	if ok && time.Since(last.modified) < safety.CallIdleTime {
		text, _ := os.ReadFile(w.store.path(last.id, linesSuffix))
		w.id, w.steps, w.bytes = last.id, int64(bytes.Count(text, []byte("\n{\"step\""))), last.bytes
	}
}

func (w *Writer) appendLines(id string, flag int, lines ...line) error {
	// The first line end closes a line that a crash or a full disk has cut short.
	text := bytes.NewBufferString("\n")
	for _, l := range lines {
		if err := json.NewEncoder(text).Encode(l); err != nil {
			return err
		}
	}
	_, err := w.appendTo(w.store.path(id, linesSuffix), flag, text.Bytes())
	return err
}

// appendTo adds to a file in one write, and says where that landed.
func (w *Writer) appendTo(path string, flag int, data []byte) (offset int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|flag, 0o600)
	if err != nil {
		return 0, err
	}
	_, err = file.Write(data)
	end, seekErr := file.Seek(0, io.SeekCurrent)
	length := int64(len(data))
	w.bytes, w.unchecked = w.bytes+length, w.unchecked+length
	w.keepWithinLimits()
	return end - length, cmp.Or(err, seekErr, file.Close())
}

// keepWithinLimits prunes after each hundredth of the room and each hour, off the call's path.
func (w *Writer) keepWithinLimits() {
	if w.unchecked > w.room()/100 || time.Since(w.checked) > time.Hour {
		w.unchecked, w.checked = 0, time.Now()
		w.background.Go(func() {
			_, err := w.store.prune()
			w.failed(err)
		})
	}
}

// expectPicture keeps a place for a step's picture. Unless it gives nil, its result must be called once.
func (w *Writer) expectPicture(id, step string) func(Develop) {
	if !w.store.Settings().Traces.Pictures || !w.waiting.TryAcquire(1) {
		return nil
	}
	taken := make(chan Develop, 1)
	w.background.Go(func() {
		defer w.waiting.Release(1)
		var develop Develop
		select {
		case develop = <-taken:
		case <-w.developing.Done():
		}
		_ = wait.Sleep(w.open, developPause)
		if develop == nil || w.encoder.Acquire(w.developing, 1) != nil {
			return
		}
		defer w.encoder.Release(1)
		if pixels := develop(w.developing); pixels != nil {
			w.failed(w.addPicture(id, step, pixels))
			frame.Recycle(pixels)
		}
	})
	return func(develop Develop) { taken <- develop }
}

func (w *Writer) addPicture(id, step string, pixels *image.RGBA) error {
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, pixels, &jpeg.Options{Quality: pictureQuality}); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	offset, err := w.appendTo(w.store.path(id, picturesSuffix), os.O_CREATE, encoded.Bytes())
	if err == nil {
		err = w.appendLines(id, 0, line{Picture: &extent{Step: step, Offset: offset, Length: int64(encoded.Len())}})
	}
	if errors.Is(err, fs.ErrNotExist) { // the trace was deleted meanwhile
		return w.store.remove(id)
	}
	return err
}
