//go:build linux

package x11

import (
	"context"
	"encoding/json"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/ime"
)

// dropPause lets an application see that a drag is back at its start before the button goes up.
const dropPause = 50 * time.Millisecond

// loan is what deskhand has changed of the keyboard and mouse, which the server would leave so if
// the process died. It is recorded in a property of the root window. The borrower owns the
// selection of the same name, so a record with no owner is that of a dead process.
type loan struct {
	// Keycodes are the spare ones that have been given a meaning.
	Keycodes []binding
	// Keys and Buttons are held down.
	Keys    []xproto.Keycode
	Buttons []heldButton
	// Unrepeated are the keys that have been stopped from repeating.
	Unrepeated []xproto.Keycode
	// Locks has the locked modifiers and the group to go back to.
	Locks []byte
	// InputMethod is what was changed of fcitx5 or IBus.
	InputMethod ime.Loan
}

type binding struct {
	Code xproto.Keycode
	Sym  xproto.Keysym
}

type heldButton struct {
	Button    byte
	PressedAt image.Point
}

func (l loan) empty() bool {
	return len(l.Keycodes)+len(l.Keys)+len(l.Unrepeated)+len(l.Buttons)+len(l.Locks) == 0 && l.InputMethod.Empty()
}

// record changes the loan. It is called before a thing is borrowed, and after it is given back.
func (k *keyboard) record(change func(*loan)) {
	d, wasEmpty := k.d, k.loan.empty()
	if change(&k.loan); k.loan.empty() {
		if !wasEmpty {
			xproto.DeleteProperty(d.conn, d.root, d.atoms.loan)
		}
		return
	}
	// A click borrows its button for a millisecond, which is not worth a process.
	if len(k.loan.Keycodes)+len(k.loan.Keys)+len(k.loan.Locks) > 0 || !k.loan.InputMethod.Empty() {
		d.keeper.start(d)
	}
	text, _ := json.Marshal(k.loan) // it holds only numbers and names
	xproto.SetSelectionOwner(d.conn, d.own, d.atoms.loan, xproto.TimeCurrentTime)
	xproto.ChangeProperty(d.conn, xproto.PropModeReplace, d.root, d.atoms.loan, d.atoms.utf8, 8, uint32(len(text)), text)
}

// reclaim gives back what a dead process had borrowed.
func (d *Display) reclaim() error {
	recorded := func() []byte { return d.askProperty(d.root, d.atoms.loan).bytes() }
	text := recorded()
	if len(text) == 0 || !d.ext.xtest || d.selectionOwner(d.atoms.loan) != xproto.WindowNone {
		return nil
	}
	xproto.SetSelectionOwner(d.conn, d.own, d.atoms.loan, xproto.TimeCurrentTime)
	var l loan
	if json.Unmarshal(text, &l) == nil { // any client may write to the root window
		if err := d.giveBack(l); err != nil {
			return err
		}
	}
	xproto.DeleteProperty(d.conn, d.root, d.atoms.loan)
	if !l.InputMethod.Empty() {
		_ = d.keyboard.reclaimInputMethod(l.InputMethod) // what failed is now ours to try again
	}
	return d.roundTrip()
}

func (d *Display) giveBack(l loan) error {
	defer d.stampInput()
	for _, code := range slices.Backward(l.Keys) {
		d.fakeKey(code, false)
	}
	for _, code := range l.Unrepeated {
		d.setRepeat(code, xproto.AutoRepeatModeOn)
	}
	for _, held := range l.Buttons {
		if err := d.cancelDrag(held); err != nil {
			return err
		}
	}
	if len(l.Keycodes)+len(l.Locks) == 0 {
		return nil
	}
	m, err := d.readOwnKeymap()
	if err != nil {
		return err
	}
	// A keycode that has been given another meaning since is no longer ours.
	meanings := map[xproto.Keycode]xproto.Keysym{}
	for _, k := range m.keys {
		if slices.Contains(l.Keycodes, binding{k.code, k.symbol(0, 0)}) {
			meanings[k.code] = 0
		}
	}
	d.rebindEverywhere(meanings)
	if len(l.Locks) == 2 {
		d.setLocks(locks{mods: l.Locks[0], group: l.Locks[1]})
	}
	return nil
}

// cancelDrag lets a button go where it was pressed, so that nothing is dropped elsewhere. Drag and
// drop, and a window manager's moves, grab the keyboard and are called off by Escape.
func (d *Display) cancelDrag(held heldButton) error {
	pointer, err := xproto.QueryPointer(d.conn, d.root).Reply()
	if err != nil || pointer.Mask&anyButton == 0 {
		return err
	}
	if pointerPosition(pointer) != held.PressedAt {
		if m, err := d.readOwnKeymap(); err == nil && d.askKeyboardGrab()() {
			if escape, ok := m.findInAnyGroup(namedKeys[platform.KeyEscape]); ok {
				(&realKeys{Display: d}).tap(m, escape)
			}
		}
		d.fakeMotion(held.PressedAt)
		if err := wait.Sleep(context.Background(), dropPause); err != nil {
			return err
		}
	}
	d.fakeButton(held.Button, false, held.PressedAt)
	return d.notePointer(held.PressedAt)
}
