//go:build linux

package x11

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/jezek/xgb"
)

// address is a parsed DISPLAY. An empty host means this machine's Unix socket.
type address struct {
	host           string
	number, screen int
}

func parseDisplay(display string) (address, error) {
	if display == "" {
		return address{}, errors.New("DISPLAY is not set; pass DISPLAY and XAUTHORITY from the desktop session, or use --display virtual")
	}
	m := regexp.MustCompile(`^(?:(?:unix|tcp)/)?([^/]*):(\d{1,5})(?:\.(\d{1,3}))?$`).FindStringSubmatch(strings.TrimSpace(display))
	if m == nil {
		return address{}, fmt.Errorf("DISPLAY is %q, which names no X display; it should look like :0", display)
	}
	a := address{host: strings.Trim(m[1], "[]")}
	if a.host == "unix" {
		a.host = ""
	}
	a.number, _ = strconv.Atoi(m[2])
	a.screen, _ = strconv.Atoi(m[3])
	return a, nil
}

// String leaves the screen out, because a server's screens share one pointer and keyboard.
func (a address) String() string { return a.host + ":" + strconv.Itoa(a.number) }

func dial(ctx context.Context, a address, env []string, hostname string) (*wire, error) {
	var dialer net.Dialer
	var conn net.Conn
	var err error
	if a.host != "" {
		const firstPort = 6000
		conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(a.host, strconv.Itoa(firstPort+a.number)))
	} else {
		// The abstract socket still works where /tmp is private, as in a sandboxed host.
		path := "/tmp/.X11-unix/X" + strconv.Itoa(a.number)
		if conn, err = dialer.DialContext(ctx, "unix", path); err != nil {
			conn, err = dialer.DialContext(ctx, "unix", "@"+path)
		}
	}
	if err != nil {
		return nil, err
	}
	peer := []byte(hostname)
	if tcp, ok := conn.RemoteAddr().(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		peer = tcp.AddrPort().Addr().Unmap().AsSlice()
	}
	// A server may need no cookie. One that does says so, and Open names XAUTHORITY.
	authority, _ := os.ReadFile(cmp.Or(lookup(env, "XAUTHORITY"), filepath.Join(lookup(env, "HOME"), ".Xauthority")))
	const readBuffer = 32 << 10 // holds all the replies of one listing
	return &wire{Conn: conn, in: bufio.NewReaderSize(conn, readBuffer), hello: hello(findCookie(authority, peer, a.number))}, nil
}

const cookieScheme = "MIT-MAGIC-COOKIE-1"

// findCookie picks the cookie for a display out of an Xauthority file.
func findCookie(file, peer []byte, number int) []byte {
	const anyFamily = 0xffff
	for len(file) >= 2 {
		family := binary.BigEndian.Uint16(file)
		file = file[2:]
		var fields [4][]byte // address, display number, scheme, cookie
		for i := range fields {
			if len(file) < 2 {
				return nil
			}
			end := 2 + int(binary.BigEndian.Uint16(file))
			if end > len(file) {
				return nil
			}
			fields[i], file = file[2:end], file[end:]
		}
		if (family == anyFamily || bytes.Equal(fields[0], peer)) &&
			(len(fields[1]) == 0 || string(fields[1]) == strconv.Itoa(number)) &&
			string(fields[2]) == cookieScheme {
			return fields[3]
		}
	}
	return nil
}

// hello is the first message of a connection.
func hello(cookie []byte) []byte {
	scheme := cookieScheme
	if cookie == nil {
		scheme = ""
	}
	b := make([]byte, 12+xgb.Pad(len(scheme))+xgb.Pad(len(cookie)))
	b[0] = 'l' // little-endian
	xgb.Put16(b[2:], 11)
	xgb.Put16(b[6:], uint16(len(scheme)))
	xgb.Put16(b[8:], uint16(len(cookie)))
	copy(b[12:], scheme)
	copy(b[12+xgb.Pad(len(scheme)):], cookie)
	return b
}
