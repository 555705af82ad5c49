//go:build linux

package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
)

const (
	// Patience is how long a peer may say nothing before it counts as frozen. With the rest
	// of a call it stays under the 2.5 s that a frozen application may cost.
	Patience = 2 * time.Second
	// recheck is the part of the usual wait that a frozen peer gets to show that it has thawed.
	recheck = 20
	// maxUnanswered keeps the calls on their way well inside a socket's buffer, so writing never blocks.
	maxUnanswered = 256
	// napPerCall is less than any application takes over a call, so a nap loses no time.
	// Below napAbove calls, the timer is too coarse.
	napPerCall = 12 * time.Microsecond
	napAbove   = 6
	// readBuffer holds any usual reply; a larger one is allocated and let go.
	readBuffer = 32 << 10

	// BusName is the name of the bus itself.
	BusName = "org.freedesktop.DBus"
	// BusPath is the path of the bus itself.
	BusPath = "/org/freedesktop/DBus"
)

var (
	hello = NewMethod(BusName, "Hello", "")

	// ErrLost says that the connection has closed, and must be made again.
	ErrLost = errors.New("the connection was lost")
)

// call is one method call. reply runs only if it succeeds, and failed only if it does not.
type call struct {
	path   string
	method *Method
	args   Encoder
	reply  func(*Decoder)
	failed func()
}

// Conn is a connection to a bus, or straight to an application. It serves one goroutine at
// a time and has none of its own, so it costs nothing while idle.
type Conn struct {
	socket socket
	in     *bufio.Reader
	out    []byte
	one    Encoder
	last   message
	serial uint32
	// opening: the answer to the handshake is yet to be read.
	opening bool
	// silentSince is set while the peer owes answers to an earlier batch.
	silentSince time.Time
	broken      bool
}

// Dial connects to the first Unix socket of a D-Bus address that accepts. It sends the
// handshake without waiting for the answer, so a frozen peer holds up only an exchange.
func Dial(address string, isBus bool) (*Conn, error) {
	err := fmt.Errorf("%q names no Unix socket", address)
	for _, path := range socketPaths(address) {
		var socket socket
		if socket, err = connect(path, isBus); err != nil {
			continue
		}
		c := &Conn{socket: socket, in: bufio.NewReaderSize(socket, readBuffer), opening: true}
		c.out = fmt.Appendf(nil, "\x00AUTH EXTERNAL %x\r\nBEGIN\r\n", strconv.Itoa(os.Getuid()))
		if isBus {
			c.queue(BusName, &call{path: BusPath, method: hello})
		}
		return c, nil
	}
	return nil, err
}

func socketPaths(address string) []string {
	var paths []string
	for entry := range strings.SplitSeq(address, ";") {
		options, isUnix := strings.CutPrefix(entry, "unix:")
		for option := range strings.SplitSeq(options, ",") {
			key, escaped, _ := strings.Cut(option, "=")
			value, err := dbus.UnescapeBusAddressValue(escaped)
			switch {
			case !isUnix || err != nil:
			case key == "path":
				paths = append(paths, value)
			case key == "abstract":
				paths = append(paths, "@"+value)
			}
		}
	}
	return paths
}

// Broken reports whether the connection has closed.
func (c *Conn) Broken() bool { return c.broken }

// Listen gives a connection to a bus over to signals. It calls heard for each, on a goroutine of its
// own, until ctx ends.
func (c *Conn) Listen(ctx context.Context, heard func()) {
	_ = c.socket.SetReadDeadline(time.Time{})
	context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	go func() {
		for m, err := c.read(); err == nil; m, err = c.read() {
			if m.kind == typeSignal {
				heard()
			}
		}
	}()
}

// Close closes the connection.
func (c *Conn) Close() {
	c.broken = true
	_ = c.socket.Close()
}

// send makes calls in one write.
func (c *Conn) send(destination string, calls []call) error {
	for i := range calls {
		c.queue(destination, &calls[i])
	}
	_ = c.socket.SetWriteDeadline(time.Now().Add(Patience))
	_, err := c.socket.Write(c.out)
	if c.out = c.out[:0]; err != nil {
		return c.lose(err)
	}
	return nil
}

func (c *Conn) queue(destination string, one *call) {
	c.serial++
	c.one = c.one[:0].call(c.serial, destination, one)
	c.out = append(c.out, c.one...)
}

// exchange sends calls and hands out their replies. It sends more whenever half have been answered,
// so that the peer never runs dry. It gives ErrFrozen when the peer says nothing for as long as wait.
func (c *Conn) exchange(ctx context.Context, destination string, calls []call, wait time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = c.socket.SetReadDeadline(time.Now()) })()
	// Nothing more is sent to a frozen peer: it would pile up, and run when the peer thaws.
	if !c.silentSince.IsZero() {
		if _, err := c.next(ctx, max(wait/recheck, wait-time.Since(c.silentSince))); err != nil {
			return err
		}
		c.silentSince = time.Time{}
	}
	first, unsent := c.serial+1, calls
	for left := len(calls); left > 0; {
		unanswered := left - len(unsent)
		if len(unsent) > 0 && unanswered <= maxUnanswered/2 {
			more := min(len(unsent), maxUnanswered-unanswered)
			if err := c.send(destination, unsent[:more]); err != nil {
				return err
			}
			unsent, unanswered = unsent[more:], unanswered+more
		}
		// Waking for each reply would cost both sides more than the reply does.
		if unanswered > napAbove && c.in.Buffered() == 0 {
			nap(time.Duration(unanswered) * napPerCall)
		}
		heard := time.Now()
		m, err := c.next(ctx, wait)
		if err != nil {
			c.silentSince = heard
			return err
		}
		i := m.replyTo - first
		if i >= uint32(len(calls)) || m.kind != typeReturn && m.kind != typeError {
			continue
		}
		left--
		if one := &calls[i]; m.kind == typeReturn && one.reply != nil {
			one.reply(&m.Decoder)
		} else if m.kind == typeError && one.failed != nil {
			one.failed()
		}
	}
	return nil
}

// next waits for a message. A time-out leaves the stream in step, ready for another try.
func (c *Conn) next(ctx context.Context, wait time.Duration) (*message, error) {
	for {
		deadline := time.Now().Add(wait)
		_ = c.socket.SetReadDeadline(deadline)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m, err := c.read()
		switch {
		case err == nil:
			return m, nil
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return nil, c.lose(err)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case c.broken || !time.Now().Before(deadline.Add(-time.Millisecond)):
			return nil, platform.ErrFrozen
		}
		// The end of an earlier exchange's context cut this wait short.
	}
}

func (c *Conn) read() (*message, error) {
	if c.opening {
		line, err := c.in.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(string(line), "OK ") {
			return nil, fmt.Errorf("the handshake was answered with %q", line)
		}
		c.opening = false
	}
	header, err := c.in.Peek(fixedHeader)
	if err != nil {
		return nil, err
	}
	size, err := messageSize(header)
	if err != nil {
		return nil, err
	}
	var data []byte
	if size <= readBuffer {
		if data, err = c.in.Peek(size); err != nil {
			return nil, err
		}
		_, _ = c.in.Discard(size)
	} else {
		data = make([]byte, size)
		if _, err := io.ReadFull(c.in, data); err != nil {
			c.Close()
			return nil, err
		}
	}
	return &c.last, c.last.parse(data)
}

func (c *Conn) lose(cause error) error {
	c.Close()
	return fmt.Errorf("%w: %w", ErrLost, cause)
}
