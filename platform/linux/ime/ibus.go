//go:build linux

package ime

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/linux/process"
)

const (
	ibusName    = "org.freedesktop.IBus"
	ibusContext = ibusName + ".InputContext"
	// layoutPrefix starts the name of each engine that is only a layout.
	layoutPrefix = "xkb:"
	// modesLimit is how long an engine gets to list its modes. One that has none says nothing.
	modesLimit = time.Second
)

// ibus switches the global engine. The engine that comes back is a new one, so its modes, such as
// Hangul or Latin, are set again as its menu would set them.
type ibus struct {
	conn      *dbus.Conn
	daemonPID string
}

func ibusAddress(getenv func(string) string) string {
	return cmp.Or(getenv("IBUS_ADDRESS"), ibusSetting(getenv, "IBUS_ADDRESS"))
}

// ibusSetting reads the file that the daemon writes for its display, named MACHINE-HOST-DISPLAY.
func ibusSetting(getenv func(string) string, name string) string {
	host, display, _ := strings.Cut(getenv("DISPLAY"), ":")
	display, _, _ = strings.Cut(display, ".")
	folder := filepath.Join(cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(getenv("HOME"), ".config")), "ibus/bus")
	var newest time.Time
	var content []byte
	files, _ := os.ReadDir(folder) // without the folder, IBus has never run
	for _, file := range files {
		info, err := file.Info()
		if err == nil && strings.HasSuffix(file.Name(), "-"+cmp.Or(host, "unix")+"-"+display) && info.ModTime().After(newest) {
			newest = info.ModTime()
			content, _ = os.ReadFile(filepath.Join(folder, file.Name()))
		}
	}
	for line := range strings.Lines(string(content)) {
		if value, ok := strings.CutPrefix(line, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (b ibus) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return b.conn.Object(ibusName, "/org/freedesktop/IBus").CallWithContext(ctx, ibusName+"."+method, 0, args...)
}

// field gives a member of one of IBus's objects, each of which is a structure in a variant that
// starts with its type and its attachments. It is the zero value if there is none such.
func field[T any](object dbus.Variant, i int) (value T) {
	if members, _ := object.Value().([]any); i+2 < len(members) {
		value, _ = members[i+2].(T)
	}
	return value
}

func (b ibus) suspend(ctx context.Context, layout string, _ Loan, record func(Loan)) error {
	var description dbus.Variant
	if err := b.call(ctx, "GetGlobalEngine").Store(&description); err != nil {
		return ctx.Err() // it answers with an error while there is no engine
	}
	engine := field[string](description, 0)
	if engine == "" || strings.HasPrefix(engine, layoutPrefix) {
		return nil
	}
	// A panel sets the keyboard's layout to the engine's, so it must be the one in use.
	var engines []dbus.Variant
	if err := b.call(ctx, "ListEngines").Store(&engines); err != nil {
		return err
	}
	plain := "xkb:us::eng"
	if i := slices.IndexFunc(engines, func(e dbus.Variant) bool { return strings.HasPrefix(field[string](e, 0), layoutPrefix+layout+":") }); i >= 0 {
		plain = field[string](engines[i], 0)
	}
	return b.withContext(ctx, func(_ dbus.BusObject, modes map[string]mode) error {
		record(Loan{Engine: engine, Modes: modes})
		return b.call(ctx, "SetGlobalEngine", plain).Err
	})
}

func (b ibus) restore(ctx context.Context, l Loan) (Loan, error) {
	if l.Engine == "" {
		return Loan{}, nil
	}
	if err := b.call(ctx, "SetGlobalEngine", l.Engine).Err; err != nil || len(l.Modes) == 0 {
		return Loan{}, err
	}
	return Loan{}, b.withContext(ctx, func(own dbus.BusObject, now map[string]mode) error {
		for _, key := range slices.Sorted(maps.Keys(l.Modes)) {
			was := l.Modes[key]
			if is, ok := now[key]; ok && is != was && was.Kind != menuMode && (was.Kind != radioMode || was.State != 0) {
				if err := own.CallWithContext(ctx, ibusContext+".PropertyActivate", 0, key, was.State).Err; err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// mode is an entry of an engine's menu. Some show their setting only in their symbol.
type mode struct {
	Kind, State uint32
	Symbol      string
}

const radioMode, menuMode = 2, 3

// withContext runs f while an input context of our own has the engine, which tells its modes only to
// the context that has the focus. An application takes the focus back with its next key.
func (b ibus) withContext(ctx context.Context, f func(own dbus.BusObject, modes map[string]mode) error) error {
	const hasFocus, showsProperties = 1 << 3, 1 << 4
	var path dbus.ObjectPath
	if err := b.call(ctx, "CreateInputContext", "deskhand").Store(&path); err != nil {
		return err
	}
	own := b.conn.Object(ibusName, path)
	defer own.CallWithContext(ctx, ibusName+".Service.Destroy", 0)
	signals := make(chan *dbus.Signal, 64) // more than an engine sends as it takes the focus
	b.conn.Signal(signals)
	defer b.conn.RemoveSignal(signals)
	if err := cmp.Or(
		own.CallWithContext(ctx, ibusContext+".SetCapabilities", 0, uint32(hasFocus|showsProperties)).Err,
		own.CallWithContext(ctx, ibusContext+".FocusIn", 0).Err,
	); err != nil {
		return err
	}
	modes := map[string]mode{}
	for limit := time.After(modesLimit); len(modes) == 0; {
		select {
		case s, open := <-signals:
			var list dbus.Variant
			if !open {
				return dbus.ErrClosed
			} else if s.Path == path && s.Name == ibusContext+".RegisterProperties" && dbus.Store(s.Body, &list) == nil {
				addModes(modes, list)
			}
		case <-limit:
			return f(own, nil)
		}
	}
	return f(own, modes)
}

func addModes(modes map[string]mode, list dbus.Variant) {
	const key, kind, state, inner, symbol = 0, 1, 7, 8, 9
	for _, p := range field[[]dbus.Variant](list, 0) {
		modes[field[string](p, key)] = mode{field[uint32](p, kind), field[uint32](p, state), field[string](field[dbus.Variant](p, symbol), 0)}
		addModes(modes, field[dbus.Variant](p, inner))
	}
}

// processes gives the daemon and its children, which are the engines and the server for plain X applications.
func (b ibus) processes(context.Context) []int {
	daemon, err := strconv.Atoi(b.daemonPID)
	if err != nil {
		return nil
	}
	return append(process.Children(daemon), daemon)
}
