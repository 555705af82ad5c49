package atspi

import (
	"encoding/binary"
	"errors"
	"image"
)

// The part of the D-Bus wire format that AT-SPI needs. Reading a window takes thousands of
// tiny calls, and a general library spends more on each (a goroutine hand-over, reflection,
// a write of its own) than the application spends on the answer.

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

// method is a D-Bus method with the signature of its arguments.
type method struct{ iface, member, signature string }

// encoder appends values, aligned from the start of its buffer.
type encoder []byte

func (e encoder) align(n int) encoder {
	for len(e)%n != 0 {
		e = append(e, 0)
	}
	return e
}

func (e encoder) ints(values ...int) encoder {
	for _, v := range values {
		e = binary.LittleEndian.AppendUint32(e.align(4), uint32(v))
	}
	return e
}

func (e encoder) text(s string) encoder { return append(append(e.ints(len(s)), s...), 0) }

func (e encoder) signature(s string) encoder {
	return append(append(append(e, byte(len(s))), s...), 0)
}

func (e encoder) field(code byte, signature string) encoder {
	return append(e.align(8), code).signature(signature)
}

// ints encodes arguments that are all 32 bits wide.
func ints(values ...int) encoder { return make(encoder, 0, 4*len(values)).ints(values...) }

// call appends a whole method call to an empty encoder.
func (e encoder) call(serial uint32, destination string, c *call) encoder {
	e = append(e, 'l', typeCall, 0, 1).ints(len(c.args), int(serial), 0)
	e = e.field(fieldPath, "o").text(c.path)
	e = e.field(fieldInterface, "s").text(c.method.iface)
	e = e.field(fieldMember, "s").text(c.method.member)
	if destination != "" {
		e = e.field(fieldDestination, "s").text(destination)
	}
	if c.method.signature != "" {
		e = e.field(fieldSignature, "g").signature(c.method.signature)
	}
	binary.LittleEndian.PutUint32(e[12:], uint32(len(e)-fixedHeader))
	return append(e.align(8), c.args...)
}

// decoder reads one message. Past the end it gives zero values and sets short, so an
// application that answers with the wrong types cannot make it panic.
type decoder struct {
	data  []byte
	at    int
	order binary.ByteOrder
	short bool
}

func (d *decoder) take(alignment, n int) []byte {
	start := (d.at + alignment - 1) &^ (alignment - 1)
	if n < 0 || start > len(d.data) || n > len(d.data)-start {
		d.at, d.short = len(d.data), true
		return nil
	}
	d.at = start + n
	return d.data[start:d.at]
}

func (d *decoder) uint8() byte {
	if b := d.take(1, 1); b != nil {
		return b[0]
	}
	return 0
}

func (d *decoder) uint32() uint32 {
	if b := d.take(4, 4); b != nil {
		return d.order.Uint32(b)
	}
	return 0
}

func (d *decoder) uint64() uint64 {
	if b := d.take(8, 8); b != nil {
		return d.order.Uint64(b)
	}
	return 0
}

func (d *decoder) int() int   { return int(int32(d.uint32())) }
func (d *decoder) bool() bool { return d.uint32() != 0 }

// terminated reads n bytes and the NUL after them. They last until the next message.
func (d *decoder) terminated(n int) []byte {
	b := d.take(1, n)
	d.take(1, 1)
	return b
}

func (d *decoder) bytes() []byte     { return d.terminated(d.int()) }
func (d *decoder) text() string      { return string(d.bytes()) }
func (d *decoder) signature() []byte { return d.terminated(int(d.uint8())) }
func (d *decoder) structure()        { d.take(8, 0) }

// array calls item for each member, which it aligns.
func (d *decoder) array(alignment int, item func()) {
	size := d.int()
	d.take(alignment, 0)
	for end := d.at + size; d.at < end && !d.short; {
		d.take(alignment, 0)
		item()
	}
}

// object reads a reference: the owner's bus name and a path.
func (d *decoder) object() (owner []byte, path string) {
	d.structure()
	return d.bytes(), d.text()
}

// rectangle reads x, y, width and height. A negative size means that there is none.
func (d *decoder) rectangle() image.Rectangle {
	at := image.Pt(d.int(), d.int())
	size := image.Pt(d.int(), d.int())
	if size.X < 0 || size.Y < 0 {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: at, Max: at.Add(size)}
}

// message is a received message, with its decoder at the start of the body.
type message struct {
	kind    byte
	replyTo uint32
	decoder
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
	*m = message{kind: data[1], decoder: decoder{data: data, at: 12, order: byteOrder(data)}}
	m.array(8, func() {
		code := m.uint8()
		switch string(m.signature()) {
		case "u":
			if v := m.uint32(); code == fieldReplySerial {
				m.replyTo = v
			}
		case "s", "o":
			m.bytes()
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
