//go:build linux

package wayland

import (
	"context"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"golang.org/x/sys/unix"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/wayland/wire"
)

// newDevicePause lets applications take up a kind of device that the seat lacked, as a headless one does.
const newDevicePause = 400 * time.Millisecond

// modifierMasks are the modifiers of our own keymap, by their keys.
var modifierMasks = map[int32]uint32{leftShift: 1, leftCtrl: 1 << 2, leftAlt: 1 << 3, leftSuper: 1 << 6, rightAlt: 1 << 7}

// virtualSeat is a pointer and a keyboard of our own. The keyboard brings its own keymap and locks,
// so the user's layout does not matter, and any character can be given a key.
type virtualSeat struct {
	conn              *wire.Conn
	pointer, keyboard wire.Object
	screen            atomic.Pointer[image.Rectangle]

	// The input's lock guards these.
	keys      layout
	modifiers uint32
}

func openVirtualSeat(ctx context.Context, conn *wire.Conn) (*virtualSeat, error) {
	const create, capabilitiesEvent, pointerAndKeyboard = 0, 0, 3
	var capabilities atomic.Uint32
	seat := conn.BindFirst("wl_seat", 1, func(e *wire.Event) {
		if e.Opcode == capabilitiesEvent {
			capabilities.Store(e.Uint())
		}
	})
	pointers, keyboards := conn.BindFirst("zwlr_virtual_pointer_manager_v1", 1, nil), conn.BindFirst("zwp_virtual_keyboard_manager_v1", 1, nil)
	if seat == 0 || pointers == 0 || keyboards == 0 {
		return nil, fmt.Errorf("%w: sway offers this program no virtual pointer and keyboard; run deskhand outside a sandbox", platform.ErrUnsupported)
	}
	if err := conn.Sync(ctx); err != nil {
		return nil, err
	}
	lacked := capabilities.Load()&pointerAndKeyboard != pointerAndKeyboard
	v := &virtualSeat{conn: conn}
	v.pointer, v.keyboard = conn.Create(pointers, create, nil, seat, wire.New), conn.Create(keyboards, create, nil, seat, wire.New)
	err := v.upload(ctx, nil)
	if err == nil && lacked {
		err = wait.Sleep(ctx, newDevicePause)
	}
	return v, err
}

func (v *virtualSeat) setScreen(r image.Rectangle) { v.screen.Store(&r) }

// spareLevels is how many characters fit on the third and fourth levels of the main keys.
const spareLevels = 2 * 47

// ownKeymap writes a US keymap with more characters under AltGr. They share the main keys, since
// Chromium drops a key that no real keyboard has.
func ownKeymap(more []rune) string {
	const evdevOffset, space = 8, 57
	var codes, symbols strings.Builder
	add := func(code int32, definition string) {
		fmt.Fprintf(&codes, "<K%d> = %d;\n", code, code+evdevOffset)
		fmt.Fprintf(&symbols, "key <K%d> { %s };\n", code, definition)
	}
	add(space, "[ space ]")
	for _, k := range namedKeys {
		if k.key == platform.KeyTab {
			k.name += ", ISO_Left_Tab"
		}
		add(k.code, "[ "+k.name+" ]")
	}
	for _, first := range slices.Sorted(maps.Keys(usKeys)) {
		for i, plain := range usKeys[first][0] {
			lent := more[:min(len(more), 2)]
			more = more[len(lent):]
			var names []string
			for _, r := range append([]rune{plain, rune(usKeys[first][1][i])}, lent...) {
				names = append(names, fmt.Sprintf("U%04X", r))
			}
			add(first+int32(i), `type = "FOUR_LEVEL", symbols[Group1] = [ `+strings.Join(names, ", ")+" ]")
		}
	}
	for code, modifier := range map[int32]string{leftShift: "Shift", leftCtrl: "Control", leftAlt: "Mod1", leftSuper: "Mod4", rightAlt: "Mod5"} {
		fmt.Fprintf(&symbols, "modifier_map %s { <K%d> };\n", modifier, code)
	}
	return "xkb_keymap {\nxkb_keycodes \"deskhand\" {\nminimum = 8;\nmaximum = 255;\n" + codes.String() + "};\n" +
		"xkb_types \"deskhand\" { include \"complete\" };\nxkb_compatibility \"deskhand\" { include \"complete\" };\n" +
		"xkb_symbols \"deskhand\" {\n" + symbols.String() + "};\n};\n"
}

func (v *virtualSeat) upload(ctx context.Context, more []rune) error {
	const setKeymap, textFormat = 0, 1
	text := ownKeymap(more)
	file, err := wire.Memory(len(text) + 1)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		return err
	}
	v.conn.Send(v.keyboard, setKeymap, wire.Uint(textFormat), wire.File(file.Fd()), wire.Uint(len(text)+1))
	v.keys = layout{keymap: parseKeymap(text)}
	return v.conn.Sync(ctx)
}

func (v *virtualSeat) layout(ctx context.Context, _ scene, text string) (layout, error) {
	var more []rune
	lacking := false
	for _, r := range text {
		// Chromium cuts a key's character to 16 bits, so an emoji gets no key.
		if r > unicode.MaxASCII && r <= math.MaxUint16 && len(more) < spareLevels && !slices.Contains(more, r) {
			_, found := v.keys.character(r)
			more, lacking = append(more, r), lacking || !found
		}
	}
	if !lacking {
		return v.keys, nil
	}
	err := v.upload(ctx, more)
	return v.keys, err
}

func (v *virtualSeat) send(ctx context.Context, events []event) error {
	const (
		motionAbsolute, button, frame, axisSource, axisDiscrete = 1, 2, 4, 5, 7
		key, modifiers                                          = 1, 2
		// notch is the distance that libinput gives for one.
		notch = 15
	)
	var clock unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &clock) // every Linux has it
	now, screen := wire.Uint(clock.Nano()/int64(time.Millisecond)), *v.screen.Load()
	for _, e := range events {
		switch e.Verb {
		case keyEvent:
			v.conn.Send(v.keyboard, key, now, wire.Uint(e.A), wire.Uint(e.B))
			if mask := modifierMasks[e.A]; mask != 0 {
				v.modifiers = v.modifiers&^mask | mask*uint32(e.B)
				v.conn.Send(v.keyboard, modifiers, wire.Uint(v.modifiers), wire.Uint(0), wire.Uint(0), wire.Uint(0))
			}
			continue
		case moveEvent:
			// A place goes as a fraction of the screen, here in eighths of a pixel. There are two moves
			// within the pixel, since one into a new surface is only an entry, which menus ignore.
			for _, within := range []int{2, 1} {
				p := image.Pt(int(e.A), int(e.B)).Sub(screen.Min).Mul(8).Add(image.Pt(within, within))
				v.conn.Send(v.pointer, motionAbsolute, now, wire.Uint(max(p.X, 0)), wire.Uint(max(p.Y, 0)), wire.Uint(8*screen.Dx()), wire.Uint(8*screen.Dy()))
				v.conn.Send(v.pointer, frame)
			}
			continue
		case buttonEvent:
			v.conn.Send(v.pointer, button, now, wire.Uint(e.A), wire.Uint(e.B))
		case wheelEvent:
			v.conn.Send(v.pointer, axisDiscrete, now, e.axis(), wire.Fixed(notch*(e.A+e.B)), wire.Int(e.A+e.B))
			v.conn.Send(v.pointer, axisSource, wire.Uint(0))
		}
		v.conn.Send(v.pointer, frame)
	}
	return v.conn.Sync(ctx)
}

// axis is Wayland's number for the way that a wheel turns: 0 for up and down, 1 for across.
func (e event) axis() wire.Uint { return wire.Uint(e.A * e.A) }
