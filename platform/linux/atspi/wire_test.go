package atspi

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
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
		{call{path: "/a", method: getRole}, "[]"},
		{call{path: "/ab", method: insertText, args: ints(-1).text("né").ints(3)}, "[-1 né 3]"},
		{call{path: "/abc", method: getProperty, args: propName}, "[" + accessible + " Name]"},
		{call{path: "/abcd", method: getMatches, args: matchRule(stateShowing|stateDefault, nil, 9)}, "[[[33554432 128] 1 map[] 1 [] 1 [] 1 false] 1 9 true]"},
	} {
		m, err := dbus.DecodeMessage(bytes.NewReader(encoder{}.call(5, ":1.2", &c.call)))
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

func TestRepliesDecode(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		data := reply(t, order, []reference{{":1.2", "/a"}, {":1.2", nullPath}, {":1.9", "/other"}, {":1.2", "/bcd"}}, []uint32{1 << 25, 1 << 7}, 2.5)
		var m message
		if size, err := messageSize(data); err != nil || size != len(data) || m.parse(data) != nil || m.replyTo != 9 {
			t.Fatalf("%v: size %d of %d, %v, %+v", order, size, len(data), err, m)
		}
		r := reader{app: &app{name: ":1.2"}}
		got := []any{r.paths(&m.decoder), m.states(), m.float(), m.short, r.incomplete != ""}
		if want := []any{[]string{"/a", "/bcd"}, stateShowing | stateDefault, 2.5, false, true}; !reflect.DeepEqual(got, want) {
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
		r := reader{app: &app{name: ":1.2"}}
		for _, path := range r.paths(&m.decoder) {
			if !dbus.ObjectPath(path).IsValid() {
				t.Errorf("%q would close the connection", path)
			}
		}
		m.abilities()
		if m.rectangle(); m.at > len(data) {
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

func TestKeyBindings(t *testing.T) {
	for _, c := range []struct {
		binding string
		open    bool
		want    string
	}{
		{"<Alt>f;<Alt>f;", false, "[alt+f]"},
		{"a;<Alt>f:a;<Primary><Shift>s", true, "[a ctrl+shift+s]"},
		{"a;<Alt>f:a;<Primary><Shift>s", false, "[ctrl+shift+s]"},
		{";;Delete", false, "[delete]"},
		{";;<Primary>plus", false, "[ctrl++]"},
		{";;<Control>equal", false, "[ctrl+=]"},
		{";;<Shift>F10", false, "[shift+f10]"},
		{"Ctrl++", false, "[ctrl++]"},
		{"Shift+Del", false, "[shift+delete]"},
		{"<VoidSymbol>", false, "[]"},
		{"", true, "[]"},
	} {
		if got := fmt.Sprint(parseKeys(c.binding, c.open)); got != c.want {
			t.Errorf("%q gives %s, want %s", c.binding, got, c.want)
		}
	}
	if name, chord, _ := cutAccelerator("Go back Alt+Left Arrow"); name != "Go back" || chord.String() != "alt+left" {
		t.Errorf("got %q and %v", name, chord)
	}
}

func TestCellAddresses(t *testing.T) {
	for name, want := range map[string]image.Point{"A1": {0, 0}, "Z9": {25, 8}, "AA10": {26, 9}, "XFD1048576": {16383, 1048575}} {
		if got, ok := parseAddress(name); !ok || got != want || address(want) != name {
			t.Errorf("%s gives %v, and %v gives %s", name, got, want, address(want))
		}
	}
	for _, name := range []string{"", "A", "7", "A0", "A01", "A+1", "ABCD1", "É1"} {
		if at, ok := parseAddress(name); ok {
			t.Errorf("%q gives %v", name, at)
		}
	}
}
