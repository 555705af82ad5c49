//go:build linux

package desk

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskhand/platform/linux/wayland/install"
)

// Compositor is the Wayland desktop that DESKHAND_DESK has Start give: gnome, sway or kde. It is
// empty for X11. scripts/test-wayland.sh sets it, inside a root that has them.
var Compositor = os.Getenv("DESKHAND_DESK")

// Wayland holds the options that only a Wayland desk has.
type Wayland struct {
	// NotSetUp leaves out what `deskhand setup` would install.
	NotSetUp bool
	// Tiled leaves sway to place windows, where they would otherwise float.
	Tiled bool
	// XWayland lets X11 applications run.
	XWayland bool
	// Monitors is how many there are, side by side and each of Options.Size. 0 means one.
	Monitors int
	// Scale is that of the last monitor, which then has so many more pixels. 0 means 1.
	Scale float64
	// Layouts are XKB's names, the active one first.
	Layouts []string
}

// monitor gives the scale of a monitor, and its size in real pixels.
func (o Wayland) monitor(i int, size image.Point) (scale float64, mode string) {
	if scale = 1; i == o.Monitors-1 {
		scale = o.Scale
	}
	return scale, fmt.Sprintf("%.0fx%.0f", float64(size.X)*scale, float64(size.Y)*scale)
}

const waylandSocket = "wayland-7"

func startWayland(t testing.TB, o Options) *Desk {
	t.Helper()
	home, runtime := busyDir(t), busyDir(t)
	bus := "unix:path=" + filepath.Join(runtime, "bus")
	d := &Desk{Home: home, Env: append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8", "XDG_RUNTIME_DIR=" + runtime, "XDG_SESSION_TYPE=wayland",
		// GNOME wants a system bus, and any will do.
		"DBUS_SESSION_BUS_ADDRESS=" + bus, "DBUS_SYSTEM_BUS_ADDRESS=" + bus,
		"GSK_RENDERER=cairo", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "GTK_USE_PORTAL=0", "GIO_USE_VFS=local",
		// Desks share the shaders, which take long to compile without a GPU.
		"MESA_SHADER_CACHE_DIR=" + filepath.Join(os.TempDir(), "shaders"),
	}, o.Env...)}
	// Only these services start by themselves. GNOME would wait for a dozen more.
	services := filepath.Join(home, "services")
	for _, name := range []string{"org.a11y.Bus", "ca.desrt.dconf"} {
		d.write(t, "services/"+name+".service", string(Must(os.ReadFile("/usr/share/dbus-1/services/"+name+".service"))))
	}
	config := d.write(t, "bus.conf", `<busconfig><type>session</type><listen>`+bus+`</listen><auth>EXTERNAL</auth><servicedir>`+services+`</servicedir>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
<limit name="max_message_size">1000000000</limit><limit name="max_replies_per_connection">50000</limit></busconfig>`)
	daemon := d.Run(t, "dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	Eventually(t, "the session bus", func() bool { return strings.Contains(daemon.Output(), "guid=") })

	size := cmp.Or(o.Size, image.Pt(1280, 800))
	start := map[string]func(testing.TB, Wayland, image.Point){"gnome": d.startGNOME, "sway": d.startSway, "kde": d.startKWin}[Compositor]
	if start == nil {
		t.Fatalf("DESKHAND_DESK is %q, not gnome, sway or kde", Compositor)
	}
	o.Wayland.Monitors = max(o.Wayland.Monitors, 1)
	o.Wayland.Scale = max(o.Wayland.Scale, 1)
	start(t, o.Wayland, size)
	return d
}

// write makes a file in the desk's home, and gives its path.
func (d *Desk) write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(d.Home, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// driver is the program that will drive the desk: the binary under test, or else the test itself.
func driver() string { return cmp.Or(os.Getenv("DESKHAND_BINARY"), Must(os.Executable())) }

// runCompositor starts one, and waits until ready says that it has come up.
func (d *Desk) runCompositor(t testing.TB, ready func() bool, argv ...string) {
	t.Helper()
	d.Compositor = d.Run(t, argv...)
	for deadline := time.Now().Add(patience); !ready(); time.Sleep(poll) {
		if d.Compositor.Exited() || time.Now().After(deadline) {
			t.Fatalf("%q did not start", argv)
		}
	}
}

// reporter writes a script that a compositor runs once it is up. ready then adds the names of its displays to Env.
func (d *Desk) reporter(t testing.TB) (script string, ready func() bool) {
	script = d.write(t, "report", "#!/bin/sh\nenv | grep -E '^(WAYLAND_DISPLAY|DISPLAY|XAUTHORITY|SWAYSOCK)=' >~/new && mv ~/new ~/displays\n")
	return script, func() bool {
		found, err := os.ReadFile(filepath.Join(d.Home, "displays"))
		d.Env = append(d.Env, strings.Fields(string(found))...)
		return err == nil
	}
}

func (d *Desk) startGNOME(t testing.TB, o Wayland, size image.Point) {
	t.Helper()
	d.Env = append(d.Env, "XDG_CURRENT_DESKTOP=GNOME")
	if !o.NotSetUp {
		if err := install.Env(d.Env).GNOME(t.Context(), driver()); err != nil {
			t.Fatal(err)
		}
	}
	d.Output(t, "gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "999")
	d.Output(t, "gsettings", "set", "org.gnome.desktop.background", "picture-uri", "")
	d.Output(t, "gsettings", "set", "org.gnome.mutter", "experimental-features", "['scale-monitor-framebuffer']")
	if len(o.Layouts) > 0 {
		d.Output(t, "gsettings", "set", "org.gnome.desktop.input-sources", "sources", "[('xkb', '"+strings.Join(o.Layouts, "'), ('xkb', '")+"')]")
	}
	// Unsafe mode lets a test run its own JavaScript in the shell, as a witness and as a person.
	argv := []string{"gnome-shell", "--headless", "--unsafe-mode", "--wayland-display", waylandSocket}
	var monitors []string
	for i := range o.Monitors {
		scale, mode := o.monitor(i, size)
		argv = append(argv, "--virtual-monitor", mode)
		monitors = append(monitors, fmt.Sprintf("(%d, 0, %.2f, 0, %t, [('Meta-%d', '%s@60.000', {})])", i*size.X, scale, i == 0, i, mode))
	}
	if !o.XWayland {
		argv = append(argv, "--no-x11")
	}
	d.runCompositor(t, func() bool { return strings.Contains(d.Compositor.Output(), "GNOME Shell started") }, argv...)
	d.Env = append(d.Env, "WAYLAND_DISPLAY="+waylandSocket)
	if o.XWayland {
		d.Env = append(d.Env, strings.Fields(d.Shell(t, "['DISPLAY', 'XAUTHORITY'].map(name => `${name}=${GLib.getenv(name)}`).join(' ')"))...)
	}
	if o.Scale != 1 {
		const service = "org.gnome.Mutter.DisplayConfig"
		call := []string{"gdbus", "call", "--session", "-d", service, "-o", "/org/gnome/Mutter/DisplayConfig", "-m"}
		serial, _, _ := strings.Cut(strings.TrimPrefix(d.Output(t, append(call, service+".GetCurrentState")...), "(uint32 "), ",")
		d.Output(t, append(call, service+".ApplyMonitorsConfig", serial, "1", "["+strings.Join(monitors, ", ")+"]", "{}")...)
	}
	// A real desktop has a mouse and a keyboard. Tests use these to play a person.
	d.Shell(t, "globalThis.Clutter = imports.gi.Clutter; [globalThis.mouse, globalThis.keyboard] = [Clutter.InputDeviceType.POINTER_DEVICE, Clutter.InputDeviceType.KEYBOARD_DEVICE]"+
		".map(kind => global.stage.context.get_backend().get_default_seat().create_virtual_device(kind)); 0")
	// It opens in the overview, and greets with notices that would lie over the windows.
	d.Shell(t, "Main.messageTray.bannerBlocked = true; Main.messageTray.getSources().forEach(source => source.destroy()); Main.overview.hide()")
	Eventually(t, "the bare desktop", func() bool {
		return d.Shell(t, "Main.modalCount + ' ' + Main.overview.visible + ' ' + (Main.panel.statusArea.deskhand !== undefined)") == fmt.Sprint("0 false ", !o.NotSetUp)
	})
}

// Shell runs JavaScript in GNOME Shell, and gives its value.
func (d *Desk) Shell(t testing.TB, script string) string {
	t.Helper()
	answer := d.Output(t, "gdbus", "call", "--session", "-d", "org.gnome.Shell", "-o", "/org/gnome/Shell", "-m", "org.gnome.Shell.Eval", fmt.Sprintf("%q", script))
	value, ok := strings.CutPrefix(answer, "(true, ")
	if !ok {
		t.Fatalf("%s: %s", script, answer)
	}
	return strings.Trim(value, "'\")\n")
}

func (d *Desk) startSway(t testing.TB, o Wayland, size image.Point) {
	t.Helper()
	script, ready := d.reporter(t)
	config := "swaybg_command -\nexec " + script + "\n"
	for i := range o.Monitors {
		scale, mode := o.monitor(i, size)
		config += fmt.Sprintf("output HEADLESS-%d position %d 0 resolution %s scale %g\n", i+1, i*size.X, mode, scale)
	}
	if !o.XWayland {
		config += "xwayland disable\n"
	}
	if !o.Tiled {
		config += "for_window [all] floating enable\n"
	}
	if len(o.Layouts) > 0 {
		config += "input * xkb_layout " + strings.Join(o.Layouts, ",") + "\n"
	}
	d.runCompositor(t, ready, "env", "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", fmt.Sprint("WLR_HEADLESS_OUTPUTS=", o.Monitors),
		"sway", "-c", d.write(t, "sway.conf", config))
}

func (d *Desk) startKWin(t testing.TB, o Wayland, size image.Point) {
	t.Helper()
	if !o.NotSetUp {
		if err := install.Env(d.Env).KDE(driver()); err != nil {
			t.Fatal(err)
		}
	}
	// Without a menu, KWin reads no desktop files.
	d.write(t, ".config/menus/applications.menu", "<Menu><Name>Applications</Name><DefaultAppDirs/><Include><All/></Include></Menu>")
	d.write(t, ".config/kxkbrc", "[Layout]\nUse=true\nLayoutList="+strings.Join(o.Layouts, ",")+"\n")
	script, ready := d.reporter(t)
	argv := []string{
		"kwin_wayland", "--virtual", "--no-lockscreen", "--socket", waylandSocket,
		"--width", fmt.Sprint(size.X), "--height", fmt.Sprint(size.Y), "--output-count", fmt.Sprint(o.Monitors),
		"--scale", fmt.Sprint(o.Scale), // here it is that of every monitor
	}
	if o.XWayland {
		argv = append(argv, "--xwayland")
	}
	d.runCompositor(t, ready, append(argv, script)...)
}
