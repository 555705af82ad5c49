//go:build linux

package wire

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

type message struct {
	bytes []byte
	files []int
	made  Object
}

// Arg is an argument of a request. An Object is one too.
type Arg interface{ put(*message) }

type (
	// Uint is an unsigned argument.
	Uint uint32
	// Int is a signed one.
	Int int32
	// Fixed is a whole number, where the protocol takes fractions.
	Fixed int32
	// Text is a string.
	Text string
	// File is a descriptor, of which the compositor gets a copy.
	File  uintptr
	newID struct{}
)

// New stands for the object that Create makes.
var New Arg = newID{}

func (u Uint) put(m *message)   { m.bytes = binary.NativeEndian.AppendUint32(m.bytes, uint32(u)) }
func (i Int) put(m *message)    { Uint(i).put(m) }
func (f Fixed) put(m *message)  { Uint(f << 8).put(m) }
func (o Object) put(m *message) { Uint(o).put(m) }
func (newID) put(m *message)    { m.made.put(m) }
func (f File) put(m *message)   { m.files = append(m.files, int(f)) }

func (t Text) put(m *message) {
	Uint(len(t) + 1).put(m)
	m.bytes = append(append(m.bytes, t...), make([]byte, 4-len(t)%4)...)
}

// Event is one event. Its methods take its arguments in order, and give zero values past its end.
type Event struct {
	Opcode uint16
	body   []byte
	conn   *Conn
}

// Uint takes a number or an object's id.
func (e *Event) Uint() uint32 {
	if len(e.body) < 4 {
		return 0
	}
	value := binary.NativeEndian.Uint32(e.body)
	e.body = e.body[4:]
	return value
}

// Text takes a string.
func (e *Event) Text() string {
	size := min(int(e.Uint()), len(e.body))
	text := string(e.body[:size])
	e.body = e.body[min((size+3)&^3, len(e.body)):]
	return strings.TrimSuffix(text, "\x00")
}

// File takes a descriptor, which the caller closes. A handler must take each that its events carry.
func (e *Event) File() *os.File {
	if len(e.conn.files) == 0 {
		return nil
	}
	fd := e.conn.files[0]
	e.conn.files = e.conn.files[1:]
	return Pollable(fd)
}

// Pollable wraps a descriptor so that, if it is a pipe's, deadlines work on it.
func Pollable(fd int) *os.File {
	_ = unix.SetNonblock(fd, true) // a bad descriptor fails at its first use
	return os.NewFile(uintptr(fd), "wayland")
}

// Memory gives a nameless file to share with the compositor.
func Memory(size int) (*os.File, error) {
	fd, err := unix.MemfdCreate("deskhand", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	if err := file.Truncate(int64(size)); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
