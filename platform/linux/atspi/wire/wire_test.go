//go:build linux

package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"testing"

	"github.com/godbus/dbus/v5"
)

// The wire format is checked against godbus, in both directions.

func TestCallsDecode(t *testing.T) {
	for _, c := range []struct {
		call
		want string
	}{
		{call{path: "/a", method: hello}, "[]"},
		{call{path: "/ab", method: NewMethod("a.b", "C", "isi"), args: Ints(-1).Text("né").Ints(3)}, "[-1 né 3]"},
		{call{path: "/abc", method: getProperty, args: Property("a.b", "Name")}, "[a.b Name]"},
		{call{path: "/abcd", method: NewMethod("a.b", "C", "aia{ss}i"), args: Ints(8, 5, 6, 0).Align(8).Ints(1)}, "[[5 6] map[] 1]"},
	} {
		m, err := dbus.DecodeMessage(bytes.NewReader(Encoder{}.call(5, ":1.2", &c.call)))
		if err != nil {
			t.Fatalf("%s: %v", c.method.member, err)
		}
		if got := fmt.Sprint(m.Body); got != c.want || m.Serial() != 5 || m.Headers[dbus.FieldPath].Value() != dbus.ObjectPath(c.path) {
			t.Errorf("%s decodes as %v", c.method.member, m)
		}
	}
}

func reply(t testing.TB, order binary.ByteOrder, body ...any) []byte {
	m := dbus.Message{Type: dbus.TypeMethodReply, Body: body, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldReplySerial: dbus.MakeVariant(uint32(9)),
		dbus.FieldSender:      dbus.MakeVariant(":1.23"),
		dbus.FieldSignature:   dbus.MakeVariant(dbus.SignatureOf(body...)),
	}}
	var data bytes.Buffer
	if err := m.EncodeTo(&data, order); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

type reference struct {
	Owner string
	Path  dbus.ObjectPath
}

func objects(d *Decoder) (all []string) {
	d.Array(8, func() {
		owner, path := d.Object()
		all = append(all, string(owner)+path)
	})
	return all
}

func TestRepliesDecode(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		data := reply(t, order, []reference{{":1.2", "/a"}, {":1.9", "/other"}, {":1.2", "/bcd"}}, int32(-7), true, 2.5)
		var m message
		if size, err := messageSize(data); err != nil || size != len(data) || m.parse(data) != nil || m.replyTo != 9 {
			t.Fatalf("%v: size %d of %d, %v, %+v", order, size, len(data), err, m)
		}
		got := []any{objects(&m.Decoder), m.Int(), m.Bool(), m.Float(), m.short}
		if want := []any{[]string{":1.2/a", ":1.9/other", ":1.2/bcd"}, -7, true, 2.5, false}; !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %v, want %v", order, got, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(reply(f, binary.LittleEndian, []reference{{":1.2", "/a"}}))
	f.Add(reply(f, binary.BigEndian, "text", int32(-1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m message
		if len(data) < fixedHeader || m.parse(data) != nil {
			return
		}
		objects(&m.Decoder)
		if m.Float(); m.at > len(data) {
			t.Errorf("read %d of %d bytes", m.at, len(data))
		}
	})
}

func TestSocketPaths(t *testing.T) {
	got := socketPaths("tcp:host=localhost,path=/no;unix:path=/a%20b,guid=1;unix:abstract=/c")
	if want := []string{"/a b", "@/c"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
