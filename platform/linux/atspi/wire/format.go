//go:build linux

// Package wire is a D-Bus client that sends calls in batches, with the part of the wire format
// that AT-SPI needs. Reading a window takes thousands of tiny calls, and a general library spends
// more on each (a goroutine hand-over, reflection, a write of its own) than the application
// spends on the answer.
package wire

import (
	"math"

	"github.com/godbus/dbus/v5"

	"encoding/binary"
	"errors"
)

// Message types and header fields, from the D-Bus specification.
const (
	typeCall   = 1
	typeReturn = 2
	typeError  = 3
	typeSignal = 4

	fieldPath        = 1
	fieldInterface   = 2
	fieldMember      = 3
	fieldReplySerial = 5
	fieldDestination = 6
	fieldSignature   = 8

	fixedHeader = 16
	// maxMessage is several times the list of every object on a page of 100,000 elements.
	maxMessage = 32 << 20
)

var errMalformed = errors.New("malformed D-Bus message")

// Method is a D-Bus method with the signature of its arguments.
type Method struct{ iface, member, signature string }

// NewMethod names a method of an interface.
func NewMethod(iface, member, signature string) *Method { return &Method{iface, member, signature} }

// ValidPath reports whether path may be sent. A peer closes the connection on a malformed one.
func ValidPath(path string) bool { return dbus.ObjectPath(path).IsValid() }

// Encoder appends values, aligned from the start of its buffer.
type Encoder []byte

// Align pads to a multiple of n bytes.
func (e Encoder) Align(n int) Encoder {
	for len(e)%n != 0 {
		e = append(e, 0)
	}
	return e
}

// Ints appends integers of 32 bits.
func (e Encoder) Ints(values ...int) Encoder {
	for _, v := range values {
		e = binary.LittleEndian.AppendUint32(e.Align(4), uint32(v))
	}
	return e
}

// Text appends a string.
func (e Encoder) Text(s string) Encoder { return append(append(e.Ints(len(s)), s...), 0) }

func (e Encoder) signature(s string) Encoder {
	return append(append(append(e, byte(len(s))), s...), 0)
}

func (e Encoder) field(code byte, signature string) Encoder {
	return append(e.Align(8), code).signature(signature)
}

// Ints encodes arguments that are all 32 bits wide.
func Ints(values ...int) Encoder { return make(Encoder, 0, 4*len(values)).Ints(values...) }

// call appends a whole method call to an empty encoder.
func (e Encoder) call(serial uint32, destination string, c *call) Encoder {
	e = append(e, 'l', typeCall, 0, 1).Ints(len(c.args), int(serial), 0)
	e = e.field(fieldPath, "o").Text(c.path)
	e = e.field(fieldInterface, "s").Text(c.method.iface)
	e = e.field(fieldMember, "s").Text(c.method.member)
	if destination != "" {
		e = e.field(fieldDestination, "s").Text(destination)
	}
	if c.method.signature != "" {
		e = e.field(fieldSignature, "g").signature(c.method.signature)
	}
	binary.LittleEndian.PutUint32(e[12:], uint32(len(e)-fixedHeader))
	return append(e.Align(8), c.args...)
}

// Decoder reads one message. Past the end it gives zero values and sets short, so an
// application that answers with the wrong types cannot make it panic.
type Decoder struct {
	data  []byte
	at    int
	order binary.ByteOrder
	short bool
}

func (d *Decoder) take(alignment, n int) []byte {
	start := (d.at + alignment - 1) &^ (alignment - 1)
	if n < 0 || start > len(d.data) || n > len(d.data)-start {
		d.at, d.short = len(d.data), true
		return nil
	}
	d.at = start + n
	return d.data[start:d.at]
}

func (d *Decoder) uint8() byte {
	if b := d.take(1, 1); b != nil {
		return b[0]
	}
	return 0
}

// Uint32 reads an unsigned integer.
func (d *Decoder) Uint32() uint32 {
	if b := d.take(4, 4); b != nil {
		return d.order.Uint32(b)
	}
	return 0
}

func (d *Decoder) uint64() uint64 {
	if b := d.take(8, 8); b != nil {
		return d.order.Uint64(b)
	}
	return 0
}

// Int reads a signed integer of 32 bits.
func (d *Decoder) Int() int { return int(int32(d.Uint32())) }

// Float reads a double.
func (d *Decoder) Float() float64 { return math.Float64frombits(d.uint64()) }

// Bool reads a boolean.
func (d *Decoder) Bool() bool { return d.Uint32() != 0 }

// terminated reads n bytes and the NUL after them. They last until the next message.
func (d *Decoder) terminated(n int) []byte {
	b := d.take(1, n)
	d.take(1, 1)
	return b
}

// Bytes reads a string without copying it, so it lasts only until the next message.
func (d *Decoder) Bytes() []byte { return d.terminated(d.Int()) }

// Text reads a string.
func (d *Decoder) Text() string { return string(d.Bytes()) }

func (d *Decoder) signature() []byte { return d.terminated(int(d.uint8())) }
func (d *Decoder) structure()        { d.take(8, 0) }

// Array calls item for each member, which it aligns.
func (d *Decoder) Array(alignment int, item func()) {
	size := d.Int()
	d.take(alignment, 0)
	for end := d.at + size; d.at < end && !d.short; {
		d.take(alignment, 0)
		item()
	}
}

// Object reads a reference: the owner's bus name and a path.
func (d *Decoder) Object() (owner []byte, path string) {
	d.structure()
	return d.Bytes(), d.Text()
}

// message is a received message, with its decoder at the start of the body.
type message struct {
	kind    byte
	replyTo uint32
	Decoder
}

func byteOrder(header []byte) binary.ByteOrder {
	if header[0] == 'B' {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// messageSize gives a message's whole length from its fixed header.
func messageSize(header []byte) (int, error) {
	order := byteOrder(header)
	fields := (uint64(order.Uint32(header[12:])) + 7) &^ 7
	size := fixedHeader + fields + uint64(order.Uint32(header[4:]))
	if size > maxMessage || header[0] != 'l' && header[0] != 'B' {
		return 0, errMalformed
	}
	return int(size), nil
}

// parse reads the header of a message whose length messageSize gave.
func (m *message) parse(data []byte) error {
	*m = message{kind: data[1], Decoder: Decoder{data: data, at: 12, order: byteOrder(data)}}
	m.Array(8, func() {
		code := m.uint8()
		switch string(m.signature()) {
		case "u":
			if v := m.Uint32(); code == fieldReplySerial {
				m.replyTo = v
			}
		case "s", "o":
			m.Bytes()
		case "g":
			m.signature()
		default:
			m.short = true
		}
	})
	m.structure()
	if m.short {
		return errMalformed
	}
	return nil
}
