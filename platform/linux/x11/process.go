//go:build linux

package x11

import (
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// askPID asks the server which process made w. The answer is 0 for a client on a network socket.
func (d *Display) askPID(w xproto.Window) (answer func() int) {
	if !d.ext.resource {
		return func() int { return 0 }
	}
	const queryClientIDs, localPID = 4, 2
	cookie := d.request("X-Resource", queryClientIDs, true, words(1, uint32(w), localPID))
	return func() int {
		const pidOffset = 44 // past the header, the client, the mask and the length
		reply, err := cookie.Reply()
		if err != nil || len(reply) < pidOffset+4 {
			return 0
		}
		return int(xgb.Get32(reply[pidOffset:]))
	}
}

// trustedPID decides what process a window belongs to. The server knows who is on the socket,
// but for a forwarded application that is ssh; the window's own claim may be from anywhere.
func (d *Display) trustedPID(onSocket, claimed int, machine string) int {
	short := func(host string) string { name, _, _ := strings.Cut(host, "."); return name }
	here := machine == "" || strings.EqualFold(short(machine), short(d.hostname))
	if d.localPIDs && (here || claimed == onSocket) {
		return onSocket
	}
	return 0
}

// sameClient reports whether one connection made both windows.
func (d *Display) sameClient(a, b xproto.Window) bool {
	return uint32(a^b)&^d.setup.ResourceIdMask == 0
}
