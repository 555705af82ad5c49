//go:build linux

package wire

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"time"
)

const properties = "org.freedesktop.DBus.Properties"

var (
	getProperty = NewMethod(properties, "Get", "ss")
	setProperty = NewMethod(properties, "Set", "ssv")
)

// Pipeline gathers calls and sends them in batches. A reply may ask for more, so a whole
// tree is read with one round trip a level. After a failure, it does nothing.
type Pipeline struct {
	Ctx  context.Context
	Conn *Conn
	// Destination is the peer's name on a bus, and empty on its own socket.
	Destination string
	// Wait is how long the peer may say nothing.
	Wait time.Duration
	// Err is the first failure.
	Err error

	calls   []call
	waiting []func()
	closing []func()
}

// Ask queues a call. reply, which may be nil, runs only if it succeeds.
func (p *Pipeline) Ask(path string, m *Method, args Encoder, reply func(*Decoder)) {
	p.calls = append(p.calls, call{path: path, method: m, args: args, reply: reply})
}

// AskOr is Ask, with a function to run if the call is answered with an error.
func (p *Pipeline) AskOr(path string, m *Method, args Encoder, reply func(*Decoder), failed func()) {
	p.calls = append(p.calls, call{path, m, args, reply, failed})
}

// Then runs f once every call asked so far has been answered.
func (p *Pipeline) Then(f func()) { p.waiting = append(p.waiting, f) }

// Finally runs f once there is nothing left to ask. f asks nothing itself.
func (p *Pipeline) Finally(f func()) { p.closing = append(p.closing, f) }

// Flush returns when nothing is left to ask, and reports whether all was answered.
func (p *Pipeline) Flush() bool {
	var calls []call
	for p.Err == nil && len(p.calls)+len(p.waiting) > 0 {
		waiting := p.waiting
		calls, p.calls, p.waiting = p.calls, calls[:0], nil
		if len(calls) > 0 {
			if p.Err = p.Conn.exchange(p.Ctx, p.Destination, calls, p.Wait); p.Err != nil {
				return false
			}
		}
		for _, f := range waiting {
			f()
		}
	}
	for _, f := range p.closing {
		f()
	}
	p.closing = nil
	return p.Err == nil
}

// Get reads a property; reply finds the decoder inside the variant.
func (p *Pipeline) Get(path string, prop Encoder, reply func(*Decoder)) {
	p.Ask(path, getProperty, prop, func(d *Decoder) {
		d.signature()
		reply(d)
	})
}

// SetFloat writes a property that is a double.
func (p *Pipeline) SetFloat(path string, prop Encoder, value float64) {
	args := slices.Clone(prop).signature("d").Align(8)
	p.Ask(path, setProperty, binary.LittleEndian.AppendUint64(args, math.Float64bits(value)), nil)
}

// Property names a property, for Get and SetFloat.
func Property(iface, name string) Encoder { return Encoder{}.Text(iface).Text(name) }
