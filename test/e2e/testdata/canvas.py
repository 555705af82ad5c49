"""A GTK 3 canvas that prints the buttons, moves, wheel and keys that reach it."""
import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk


def say(*words):
    print(*words, flush=True)
    return True


def held(event):
    return "+".join(name for name, mask in (("ctrl", Gdk.ModifierType.CONTROL_MASK), ("shift", Gdk.ModifierType.SHIFT_MASK)) if event.state & mask) or "bare"


area = Gtk.DrawingArea(can_focus=True, width_request=400, height_request=300)
area.get_accessible().set_name("Sheet")
area.add_events(Gdk.EventMask.ALL_EVENTS_MASK & ~Gdk.EventMask.SMOOTH_SCROLL_MASK & ~Gdk.EventMask.POINTER_MOTION_HINT_MASK)
area.connect("button-press-event", lambda _, e: say("down", e.button, held(e), int(e.x), int(e.y)))
area.connect("button-release-event", lambda _, e: say("up", e.button, held(e), int(e.x), int(e.y)))
area.connect("motion-notify-event", lambda _, e: say("at", int(e.x), int(e.y)))
area.connect("scroll-event", lambda _, e: say("wheel", e.direction.value_nick, held(e)))
area.connect("key-press-event", lambda _, e: say("pressed", Gdk.keyval_name(e.keyval), e.time))
area.connect("key-release-event", lambda _, e: say("released", Gdk.keyval_name(e.keyval), e.time))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.add(area)
column.add(Gtk.Button(label="Idle"))
window = Gtk.Window(title="Canvas")
window.add(column)
window.show_all()
Gtk.main()
