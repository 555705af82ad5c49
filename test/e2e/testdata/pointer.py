"""A bare GTK 3 window that prints each button and turn of the wheel, with its place and modifiers."""
import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk

KINDS = {Gdk.EventType.BUTTON_PRESS: "press", Gdk.EventType.BUTTON_RELEASE: "release", Gdk.EventType.DOUBLE_BUTTON_PRESS: "double"}
SHIFT_AND_CTRL = 5


def on_button(_, event):
    print(KINDS.get(event.type), event.button, int(event.x), int(event.y), int(event.state) & SHIFT_AND_CTRL, flush=True)
    return True


def on_wheel(_, event):
    if event.delta_x or event.delta_y:
        print("wheel", "down" if event.delta_y > 0 else "up" if event.delta_y else "right" if event.delta_x > 0 else "left", flush=True)


area = Gtk.DrawingArea(events=Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK | Gdk.EventMask.SMOOTH_SCROLL_MASK)
area.connect("button-press-event", on_button)
area.connect("button-release-event", on_button)
area.connect("scroll-event", on_wheel)
Gtk.Window(title="pointer", default_width=400, default_height=300, decorated=False, child=area).show_all()
GLib.MainLoop().run()
