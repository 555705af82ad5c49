//go:build linux

// Package wire is a Wayland client's connection: messages, objects and the registry. It knows no
// protocol but the core's; callers give the opcodes.
package wire

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"deskhand/platform"
)

// Object is a protocol object's id.
type Object uint32

const display Object = 1

const (
	header = 8
	// maxFiles is the most descriptors that libwayland sends at once.
	maxFiles = 28
	// writeLimit ends a write to a compositor that has stopped reading.
	writeLimit = 3 * time.Second
)

// Handler takes an object's events, one at a time, on the connection's own goroutine. It must not
// wait for another event.
type Handler func(*Event)

// Global is something that the compositor offers.
type Global struct {
	Name, Version uint32
	Interface     string
}

// Conn is a connection to a compositor. The first failure ends it, and Await reports that.
type Conn struct {
	// PID is the process that made the compositor's socket.
	PID int

	socket   *net.UnixConn
	registry Object
	done     chan struct{}
	ending   sync.Once
	err      error
	// files have come, and wait for the events that they belong to.
	files []int

	mu       sync.Mutex
	handlers map[Object]Handler
	last     Object
	free     []Object
	globals  []Global
}

// Dial connects, and reads the list of globals.
func Dial(ctx context.Context, path string) (*Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	c := &Conn{socket: socket.(*net.UnixConn), done: make(chan struct{}), handlers: map[Object]Handler{}, last: display}
	if raw, err := c.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // without it, PID stays 0
			if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				c.PID = int(peer.Pid)
			}
		})
	}
	c.handlers[display] = c.onDisplay
	go func() { c.end(c.read()) }()
	const getRegistry = 1
	c.registry = c.Create(display, getRegistry, c.onRegistry, New)
	if err := c.Sync(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connection, at which the compositor destroys all its objects.
func (c *Conn) Close() { c.end(net.ErrClosed) }

func (c *Conn) end(cause error) {
	c.ending.Do(func() {
		c.err = fmt.Errorf("%w: %w", platform.ErrDisconnected, cause)
		_ = c.socket.Close() // nothing is buffered
		close(c.done)
	})
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the connection has ended, or is nil.
func (c *Conn) Err() error {
	select {
	case <-c.done:
		return c.err
	default:
		return nil
	}
}

func (c *Conn) onDisplay(e *Event) {
	const failed = 0
	id := Object(e.Uint())
	if e.Opcode == failed {
		code := e.Uint()
		c.end(fmt.Errorf("the compositor reports error %d: %s", code, e.Text()))
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.handlers, id)
	c.free = append(c.free, id)
}

func (c *Conn) onRegistry(e *Event) {
	const added = 0
	c.mu.Lock()
	defer c.mu.Unlock()
	if name := e.Uint(); e.Opcode == added {
		c.globals = append(c.globals, Global{Name: name, Interface: e.Text(), Version: e.Uint()})
	} else {
		c.globals = slices.DeleteFunc(c.globals, func(g Global) bool { return g.Name == name })
	}
}

// Globals gives those that have an interface.
func (c *Conn) Globals(iface string) []Global {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.globals), func(g Global) bool { return g.Interface != iface })
}

// Bind takes a global at a version, or at its own if that is lower.
func (c *Conn) Bind(g Global, version uint32, h Handler) Object {
	return c.Create(c.registry, 0, h, Uint(g.Name), Text(g.Interface), Uint(min(version, g.Version)), New)
}

// BindFirst is Bind for the first global that has an interface. It gives 0 if none has.
func (c *Conn) BindFirst(iface string, version uint32, h Handler) Object {
	if found := c.Globals(iface); len(found) > 0 {
		return c.Bind(found[0], version, h)
	}
	return 0
}

// Handle takes the events of an object that the compositor has made. Nil forgets the object.
func (c *Conn) Handle(o Object, h Handler) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.handlers[o] = h; h == nil {
		delete(c.handlers, o)
	}
}

// Send makes a request.
func (c *Conn) Send(to Object, opcode uint16, args ...Arg) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.write(to, opcode, 0, args)
}

// Create makes a request that has New among its arguments, and gives the new object. h may be nil.
func (c *Conn) Create(to Object, opcode uint16, h Handler, args ...Arg) (made Object) {
	// The compositor must learn of ids in the order in which they are taken.
	c.mu.Lock()
	defer c.mu.Unlock()
	if n := len(c.free); n > 0 {
		made, c.free = c.free[n-1], c.free[:n-1]
	} else {
		c.last++
		made = c.last
	}
	c.handlers[made] = h
	c.write(to, opcode, made, args)
	return made
}

func (c *Conn) write(to Object, opcode uint16, made Object, args []Arg) {
	m := message{bytes: make([]byte, header), made: made}
	for _, arg := range args {
		arg.put(&m)
	}
	binary.NativeEndian.PutUint32(m.bytes, uint32(to))
	binary.NativeEndian.PutUint32(m.bytes[4:], uint32(len(m.bytes))<<16|uint32(opcode))
	var rights []byte
	if len(m.files) > 0 {
		rights = unix.UnixRights(m.files...)
	}
	_ = c.socket.SetWriteDeadline(time.Now().Add(writeLimit)) // the write fails too
	if _, _, err := c.socket.WriteMsgUnix(m.bytes, rights, nil); err != nil {
		c.end(err)
	}
}

// Sync returns once the compositor has handled every request so far, and its events have been handled.
func (c *Conn) Sync(ctx context.Context) error {
	answered := make(chan error, 1)
	c.Create(display, 0, func(*Event) { answered <- nil }, New)
	return c.Await(ctx, answered)
}

// Await waits for what a handler sends, for as long as the connection and ctx last.
func (c *Conn) Await(ctx context.Context, result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-c.done:
		return c.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Conn) read() error {
	var pending []byte
	chunk, control := make([]byte, 1<<14), make([]byte, unix.CmsgSpace(4*maxFiles))
	for {
		n, controlled, _, _, err := c.socket.ReadMsgUnix(chunk, control)
		if err != nil {
			return err
		}
		messages, _ := unix.ParseSocketControlMessage(control[:controlled]) // the kernel wrote them
		for _, m := range messages {
			files, _ := unix.ParseUnixRights(&m)
			c.files = append(c.files, files...)
		}
		for pending = append(pending, chunk[:n]...); len(pending) >= header; {
			word := binary.NativeEndian.Uint32(pending[4:])
			size := int(word >> 16)
			if size < header {
				return errors.New("the socket is not a Wayland compositor's")
			}
			if size > len(pending) {
				break
			}
			c.mu.Lock()
			handle := c.handlers[Object(binary.NativeEndian.Uint32(pending))]
			c.mu.Unlock()
			if handle != nil {
				handle(&Event{Opcode: uint16(word), body: pending[header:size], conn: c})
			}
			pending = pending[size:]
		}
	}
}
