//go:build linux

package ime

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	fcitxName = "org.fcitx.Fcitx5"
	// keyboardPrefix starts the name of each method that is only a layout.
	keyboardPrefix = "keyboard-"
)

// fcitx switches one input context at a time. A group of methods could be switched for all at
// once, but fcitx5 announces that with a notification, and saves it.
type fcitx struct{ conn *dbus.Conn }

type groupEntry struct{ Method, Layout string }

func isKeyboard(e groupEntry) bool { return strings.HasPrefix(e.Method, keyboardPrefix) }

func (f fcitx) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return f.conn.Object(fcitxName, "/controller").CallWithContext(ctx, "org.fcitx.Fcitx.Controller1."+method, dbus.FlagNoAutoStart, args...)
}

var contextLine = regexp.MustCompile(`(?m)^\s*IC \[(\w+)\].* focus:(\d)`)

// contexts gives the ids of all input contexts, and of the focused one if there is one.
func (f fcitx) contexts(ctx context.Context) (all []string, focused string, err error) {
	var listing string
	err = f.call(ctx, "DebugInfo").Store(&listing)
	for _, match := range contextLine.FindAllStringSubmatch(listing, -1) {
		if all = append(all, match[1]); match[2] == "1" {
			focused = match[1]
		}
	}
	return all, focused, err
}

func (f fcitx) suspend(ctx context.Context, _ string, l Loan, record func(Loan)) error {
	var method, group, layout string
	var entries []groupEntry
	if err := f.call(ctx, "CurrentInputMethod").Store(&method); err != nil || method == "" || strings.HasPrefix(method, keyboardPrefix) {
		return err
	}
	_, focused, err := f.contexts(ctx)
	if err != nil || focused == "" {
		return err
	}
	if err := f.call(ctx, "CurrentInputMethodGroup").Store(&group); err != nil {
		return err
	}
	if err := f.call(ctx, "InputMethodGroupInfo", group).Store(&layout, &entries); err != nil {
		return err
	}
	owed := map[string]string{focused: method}
	maps.Copy(owed, l.Contexts)
	l.Contexts = owed
	plain := slices.IndexFunc(entries, isKeyboard)
	if plain >= 0 {
		record(l)
	} else {
		// Only a method of the group can be chosen, and some people keep none but Rime or Pinyin.
		l.Group, plain = group, len(entries)
		record(l)
		entries = append(entries, groupEntry{Method: keyboardPrefix + cmp.Or(layout, "us")})
		if err := f.call(ctx, "SetInputMethodGroupInfo", group, layout, entries).Err; err != nil {
			return err
		}
	}
	if err := f.call(ctx, "SetCurrentIM", entries[plain].Method).Err; err != nil {
		return err
	}
	if err = f.call(ctx, "CurrentInputMethod").Store(&method); err == nil && !strings.HasPrefix(method, keyboardPrefix) {
		err = errors.New("it stayed on " + method)
	}
	return err
}

func (f fcitx) restore(ctx context.Context, l Loan) (Loan, error) {
	all, focused, err := f.contexts(ctx)
	if err != nil {
		return l, err
	}
	if method := l.Contexts[focused]; method != "" {
		if err := f.call(ctx, "SetCurrentIM", method).Err; err != nil {
			return l, err
		}
	}
	if l.Group != "" {
		var layout string
		var entries []groupEntry
		if err := f.call(ctx, "InputMethodGroupInfo", l.Group).Store(&layout, &entries); err != nil {
			return l, err
		}
		if last := len(entries) - 1; last > 0 && isKeyboard(entries[last]) {
			if err := f.call(ctx, "SetInputMethodGroupInfo", l.Group, layout, entries[:last]).Err; err != nil {
				return l, err
			}
		}
	}
	rest := Loan{Contexts: maps.Clone(l.Contexts)}
	maps.DeleteFunc(rest.Contexts, func(id, _ string) bool { return id == focused || !slices.Contains(all, id) })
	return rest, nil
}

func (f fcitx) processes(ctx context.Context) []int {
	var pid uint32
	if f.conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, fcitxName).Store(&pid) != nil {
		return nil
	}
	return []int{int(pid)}
}
