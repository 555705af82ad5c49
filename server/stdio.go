package server

import (
	"bytes"
	"io"
	"sync"
)

// maxMessage bounds one JSON-RPC message, in bytes. The longest argument, a million
// characters for the clipboard, fits even when every one is escaped.
const maxMessage = 16 << 20

// boundedLines drops what a line has past maxMessage. What is left does not parse, so the
// host gets an error and the next message is read as usual.
type boundedLines struct {
	source io.Reader
	// length is that of the current line so far.
	length int
}

func (b *boundedLines) Read(p []byte) (int, error) {
	for {
		n, err := b.source.Read(p)
		kept := 0
		for line := range bytes.Lines(p[:n]) {
			text, ended := bytes.CutSuffix(line, []byte("\n"))
			room := min(len(text), maxMessage-b.length)
			kept += copy(p[kept:], text[:room])
			b.length += room
			if ended {
				p[kept] = '\n'
				kept++
				b.length = 0
			}
		}
		if kept > 0 || n == 0 || err != nil {
			return kept, err
		}
	}
}

// hostWriter writes one message at a time, and ends the server when the host no longer reads.
type hostWriter struct {
	mu     sync.Mutex
	out    io.Writer
	hangUp func()
}

func (w *hostWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, err := w.out.Write(p)
	if err != nil {
		w.hangUp()
	}
	return n, err
}
