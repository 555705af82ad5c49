package windows

import (
	"context"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// Windows repeats only a real keyboard's keys, so a held one is sent again at its default delay and rate.
const (
	repeatDelay    = 500 * time.Millisecond
	repeatInterval = 33 * time.Millisecond
)

// heldChord is a chord that KeyDown has left down.
type heldChord struct {
	keys []uint16
	// stop ends the repeats, and returns once the last has been sent.
	stop func()
}

func (in *input) KeyDown(ctx context.Context, w platform.Window, c platform.Chord) error {
	if err := in.letChordGo(); err != nil {
		return err
	}
	if err := in.checkKeyboard(ctx, w); err != nil {
		return err
	}
	k := currentKeyboard()
	keys, repeats, err := k.hold(c)
	if err != nil {
		return err
	}
	repeating, cancel := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan struct{})
	in.holding.Lock()
	defer in.holding.Unlock()
	in.chord.Store(&heldChord{keys, func() { cancel(); <-ended }})
	err = send(slices.Concat(letGo(k.held), down(keys...)))
	repeats = repeats && err == nil
	go func() {
		defer close(ended)
		for pause := repeatDelay; repeats; pause = repeatInterval {
			select {
			case <-repeating.Done():
			case <-time.After(pause):
			}
			repeats = in.checkKeyboard(repeating, w) == nil && send([]win32.KeyEvent{{Key: keys[len(keys)-1]}}) == nil
		}
	}()
	return err
}

// letChordGo keeps what could not be let go, as on the secure desktop, for next time.
func (in *input) letChordGo() error {
	in.holding.Lock()
	defer in.holding.Unlock()
	held := in.chord.Load()
	if held == nil {
		return nil
	}
	held.stop()
	err := send(up(held.keys...))
	if err == nil {
		in.chord.Store(nil)
	}
	return err
}
