//go:build linux

package x11

import (
	"bufio"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"github.com/jezek/xgb"
	"golang.org/x/sys/unix"
)

// wire is the socket as xgb sees it. It adds what xgb lacks: a cookie that does not come from
// the process's environment, buffered reads, batched writes, events of more than 32 bytes, and
// passing a file to the server.
type wire struct {
	net.Conn
	file     atomic.Pointer[os.File]
	closed   atomic.Bool
	observer atomic.Pointer[activity]

	in *bufio.Reader
	// unread is what remains of the message that xgb is reading.
	unread  int
	greeted bool

	mu       sync.Mutex
	hello    []byte
	sequence uint16
	batches  int
	pending  []byte
}

const (
	messageSize = 32
	// These two kinds of message say how much longer than messageSize they are.
	replyMessage, genericEvent = 1, 35
)

// Read keeps generic events from xgb, which would lose its place in the stream. The observer
// has seen each one before any later reply is delivered.
func (w *wire) Read(p []byte) (int, error) {
	for w.unread == 0 {
		head, err := w.in.Peek(8)
		if err != nil {
			return 0, err
		}
		long := messageSize + 4*int(xgb.Get32(head[4:]))
		switch {
		case !w.greeted:
			w.unread, w.greeted = len(head)+4*int(xgb.Get16(head[6:])), true
		case head[0] == replyMessage:
			w.unread = long
		case head[0] == genericEvent:
			event := make([]byte, long)
			if _, err := io.ReadFull(w.in, event); err != nil {
				return 0, err
			}
			if a := w.observer.Load(); a != nil {
				a.rawEvent(event)
			}
		default:
			w.unread = messageSize
		}
	}
	n, err := w.in.Read(p[:min(len(p), w.unread)])
	w.unread -= n
	return n, err
}

// Write is given one whole request at a time.
func (w *wire) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hello != nil {
		_, err := w.Conn.Write(w.hello)
		w.hello = nil
		return len(p), err
	}
	w.sequence++
	if a := w.observer.Load(); a != nil {
		a.request(w.sequence, p)
	}
	f := w.file.Swap(nil)
	// xgb sends this request by itself when many are unanswered, and waits for the reply.
	if w.batches > 0 && f == nil && p[0] != getInputFocusRequest {
		w.pending = append(w.pending, p...)
		return len(p), nil
	}
	if err := w.flush(); err != nil {
		return 0, err
	}
	if f != nil {
		if _, _, err := w.Conn.(*net.UnixConn).WriteMsgUnix(p[:1], unix.UnixRights(int(f.Fd())), nil); err != nil {
			return 0, err
		}
		n, err := w.Conn.Write(p[1:])
		return n + 1, err
	}
	return w.Conn.Write(p)
}

// batch holds requests back until end is called, and sends them in one write. A process that is
// killed or stopped can then not leave a press without its release. No reply comes before end.
func (w *wire) batch() (end func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batches++
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.batches--; w.batches == 0 {
			_ = w.flush() // the reader reports a broken connection
		}
	}
}

func (w *wire) flush() (err error) {
	if len(w.pending) > 0 {
		_, err = w.Conn.Write(w.pending)
		w.pending = w.pending[:0]
	}
	return err
}

func (w *wire) Close() error {
	w.closed.Store(true)
	return w.Conn.Close()
}

// passesFiles reports whether a file can be sent along with the next request.
func (w *wire) passesFiles() bool {
	_, ok := w.Conn.(*net.UnixConn)
	return ok
}
