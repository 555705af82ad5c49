//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf16"

	"deskhand/platform"
)

const (
	// stallMemory is how long a frozen application is left alone, so that it does not cost
	// every listing of windows a time-out.
	stallMemory = 3 * time.Second
	// maxDepth ends a climb or a walk in a tree that has a loop. Real pages stay under half of it.
	maxDepth = 200
)

var (
	errFrozen      = fmt.Errorf("%w: the application does not answer accessibility requests", platform.ErrFrozen)
	errElementGone = fmt.Errorf("%w: the element no longer exists", platform.ErrGone)
)

// visit is one call's conversation with one application. It owns every element that it comes
// by until end, so nothing else needs to release any.
type visit struct {
	*desktop
	ctx   context.Context
	pid   int
	app   element
	owned []element
}

func (d *desktop) visit(ctx context.Context, pid int) *visit {
	app := d.sys.application(pid)
	return &visit{desktop: d, ctx: ctx, pid: pid, app: app, owned: []element{app}}
}

func (v *visit) end() {
	for _, e := range v.owned {
		v.sys.release(e)
	}
}

// send sends one message, unless the call is over or the application is known to be frozen.
func (v *visit) send(message func() axError) error {
	if err := v.ctx.Err(); err != nil {
		return err
	}
	if v.isStalled() {
		return errFrozen
	}
	begun := time.Now()
	switch code := message(); code {
	case kAXErrorSuccess:
		return nil
	case kAXErrorInvalidUIElement:
		return errElementGone
	case kAXErrorAPIDisabled:
		return fmt.Errorf("%w: %s", platform.ErrUnsupported, accessibilityPermission.advice())
	case kAXErrorCannotComplete:
		// A process that is still starting gives this at once, and is worth asking again.
		if time.Since(begun) > messagingTimeout/2 {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.stalled[v.pid] = time.Now()
		}
		return errFrozen
	default:
		return fmt.Errorf("%w: the application refused (AXError %d)", platform.ErrUnsupported, code)
	}
}

func (v *visit) isStalled() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Since(v.stalled[v.pid]) < stallMemory {
		return true
	}
	delete(v.stalled, v.pid)
	return false
}

// fatal reports whether an error concerns the whole visit, not just one element.
func fatal(err error) bool {
	return err != nil && !errors.Is(err, platform.ErrGone) && !errors.Is(err, platform.ErrUnsupported)
}

// record holds attributes by name. One that the element lacks has the zero value.
type record map[string]value

func (v *visit) read(e element, names ...string) (record, error) {
	r := make(record, len(names))
	return r, v.send(func() axError {
		values, code := v.sys.attributes(e, names)
		for i, one := range values {
			r[names[i]] = one
			v.owned = append(v.owned, one.elements...)
		}
		return code
	})
}

func (r record) text(name string) string { return string(utf16.Decode(r[name].text)) }
func (r record) is(name string) bool     { return r[name].number != 0 }
func (r record) has(name string) bool    { return r[name].kind != noValue }

func (r record) element(name string) element {
	if all := r[name].elements; len(all) > 0 {
		return all[0]
	}
	return 0
}

func (r record) frame() rect {
	if r["AXPosition"].kind != pointValue || r["AXSize"].kind != sizeValue {
		return rect{}
	}
	return rect{r["AXPosition"].point, r["AXSize"].size}
}

func textOf(s string) value { return value{kind: textValue, text: utf16.Encode([]rune(s))} }

func flag(on bool) value {
	if on {
		return value{kind: boolValue, number: 1}
	}
	return value{kind: boolValue}
}

func (v *visit) same(a, b element) bool { return a != 0 && b != 0 && v.sys.equal(a, b) }

func (v *visit) settable(e element, name string) (ok bool, err error) {
	err = v.send(func() (code axError) {
		ok, code = v.sys.settable(e, name)
		return code
	})
	return ok, err
}

// set asks first, because setting a read-only attribute often succeeds and does nothing.
func (v *visit) set(e element, name string, to value) error {
	ok, err := v.settable(e, name)
	if err != nil {
		return err
	}
	if !ok {
		return fmt.Errorf("%w: the application does not let %s be set", platform.ErrUnsupported, name)
	}
	return v.send(func() axError { return v.sys.set(e, name, to) })
}

// offered gives the first of the actions that e has, or "".
func (v *visit) offered(e element, actions ...string) (string, error) {
	var has []string
	err := v.send(func() (code axError) {
		has, code = v.sys.actions(e)
		return code
	})
	for _, action := range actions {
		if slices.Contains(has, action) {
			return action, nil
		}
	}
	return "", err
}

// perform runs the first of the actions that e has.
func (v *visit) perform(e element, actions ...string) error {
	action, err := v.offered(e, actions...)
	if err != nil {
		return err
	}
	if action == "" {
		return fmt.Errorf("%w: the element has no %s action", platform.ErrUnsupported, actions[0])
	}
	return v.send(func() axError {
		// An action that opens a menu or a modal dialog is not answered until that closes.
		if code := v.sys.perform(e, action); code != kAXErrorCannotComplete {
			return code
		}
		return kAXErrorSuccess
	})
}

func (v *visit) elementAt(p point) (e element, err error) {
	err = v.send(func() (code axError) {
		if e, code = v.sys.elementAt(v.app, p); e != 0 {
			v.owned = append(v.owned, e)
		} else if code == kAXErrorSuccess {
			return kAXErrorAttributeUnsupported
		}
		return code
	})
	return e, err
}

// enclosing gives the innermost element at p that has one of the roles, or 0.
func (v *visit) enclosing(p point, roles ...string) (element, error) {
	e, err := v.elementAt(p)
	for depth := 0; err == nil && e != 0 && depth < maxDepth; depth++ {
		var r record
		if r, err = v.read(e, "AXRole", "AXParent"); slices.Contains(roles, r.text("AXRole")) {
			return e, nil
		}
		e = r.element("AXParent")
	}
	if fatal(err) {
		return 0, err
	}
	return 0, nil
}
