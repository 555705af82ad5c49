//go:build linux

package x11

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

type atoms struct {
	accessibilityBus, clock, overlay, transfer                                   xproto.Atom
	layoutNames, workspace, currentWorkspace, hidden                             xproto.Atom
	loan, lastInput, lastGrab                                                    xproto.Atom
	protocols, deleteWindow, ping, wmState, changeState                          xproto.Atom
	clientList, activeWindow, supported, name, pid, shadow                       xproto.Atom
	state, modal, maximizedAcross, maximizedDown                                 xproto.Atom
	windowType, dialog, dock, desktop, tooltip, dragIcon, notification, splash   xproto.Atom
	clipboard, targets, timestamp, multiple, incr, saveTargets, clipboardManager xproto.Atom
	deleteTarget, insertSelection, insertProperty, utf8, plainUTF8, textAtom     xproto.Atom
}

func (d *Display) internAtoms() error {
	a := &d.atoms
	cookies := map[*xproto.Atom]xproto.InternAtomCookie{}
	for name, atom := range map[string]*xproto.Atom{
		"AT_SPI_BUS": &a.accessibilityBus, "_DESKHAND_CLOCK": &a.clock, "_DESKHAND_CURSOR": &a.overlay, "_DESKHAND_TRANSFER": &a.transfer,
		"_XKB_RULES_NAMES": &a.layoutNames, "_NET_WM_DESKTOP": &a.workspace, "_NET_CURRENT_DESKTOP": &a.currentWorkspace,
		"_NET_WM_STATE_HIDDEN": &a.hidden,
		"_DESKHAND_LOAN":       &a.loan, "_DESKHAND_LAST_INPUT": &a.lastInput, "_DESKHAND_LAST_GRAB": &a.lastGrab,
		"WM_PROTOCOLS": &a.protocols, "WM_DELETE_WINDOW": &a.deleteWindow, "_NET_WM_PING": &a.ping,
		"WM_STATE": &a.wmState, "WM_CHANGE_STATE": &a.changeState,
		"_NET_CLIENT_LIST": &a.clientList, "_NET_ACTIVE_WINDOW": &a.activeWindow,
		"_NET_SUPPORTED": &a.supported, "_NET_WM_NAME": &a.name, "_NET_WM_PID": &a.pid, "_GTK_FRAME_EXTENTS": &a.shadow,
		"_NET_WM_STATE": &a.state, "_NET_WM_STATE_MODAL": &a.modal,
		"_NET_WM_STATE_MAXIMIZED_HORZ": &a.maximizedAcross, "_NET_WM_STATE_MAXIMIZED_VERT": &a.maximizedDown,
		"_NET_WM_WINDOW_TYPE": &a.windowType, "_NET_WM_WINDOW_TYPE_DIALOG": &a.dialog, "_NET_WM_WINDOW_TYPE_DOCK": &a.dock,
		"_NET_WM_WINDOW_TYPE_DESKTOP": &a.desktop, "_NET_WM_WINDOW_TYPE_TOOLTIP": &a.tooltip,
		"_NET_WM_WINDOW_TYPE_DND": &a.dragIcon, "_NET_WM_WINDOW_TYPE_NOTIFICATION": &a.notification, "_NET_WM_WINDOW_TYPE_SPLASH": &a.splash,
		"CLIPBOARD": &a.clipboard, "TARGETS": &a.targets, "TIMESTAMP": &a.timestamp, "MULTIPLE": &a.multiple, "INCR": &a.incr,
		"CLIPBOARD_MANAGER": &a.clipboardManager, "SAVE_TARGETS": &a.saveTargets,
		"DELETE": &a.deleteTarget, "INSERT_SELECTION": &a.insertSelection,
		"INSERT_PROPERTY": &a.insertProperty, "UTF8_STRING": &a.utf8, "text/plain;charset=utf-8": &a.plainUTF8, "TEXT": &a.textAtom,
	} {
		cookies[atom] = xproto.InternAtom(d.conn, false, uint16(len(name)), name)
	}
	for atom, cookie := range cookies {
		reply, err := cookie.Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	return nil
}

// property is a request for a property, to be read once. A property that is missing, or whose
// window has gone, reads as empty.
type property struct{ cookie xproto.GetPropertyCookie }

func (d *Display) askProperty(w xproto.Window, name xproto.Atom) property {
	const mostWords = 4096 // more windows than a server has clients, and more title than anyone reads
	return property{xproto.GetProperty(d.conn, false, w, name, xproto.GetPropertyTypeAny, 0, mostWords)}
}

func (p property) bytes() []byte {
	reply, err := p.cookie.Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (p property) text() string { return decodeText(p.bytes()) }

func (p property) atoms() []xproto.Atom { return values[xproto.Atom](p.bytes()) }

func (p property) has(atom xproto.Atom) bool { return slices.Contains(p.atoms(), atom) }

func (p property) first() uint32 {
	if b := p.bytes(); len(b) >= 4 {
		return xgb.Get32(b)
	}
	return 0
}

func values[T ~uint32](b []byte) []T {
	all := make([]T, len(b)/4)
	for i := range all {
		all[i] = T(xgb.Get32(b[4*i:]))
	}
	return all
}

// decodeText reads UTF-8, or else the Latin-1 of older programs.
func decodeText(b []byte) string {
	if !utf8.Valid(b) {
		b, _ = charmap.ISO8859_1.NewDecoder().Bytes(b) // every byte is valid Latin-1
	}
	return strings.TrimRight(string(b), "\x00")
}
