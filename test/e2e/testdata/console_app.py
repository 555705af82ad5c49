"""A window for the console's tests. It prints what is done to it.

With "animate" it fills the screen with text that moves sixty times a second.
"""
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

window = Gtk.Window(title='<img src=x onerror="alert(1)"> Notes')
window.maximize()
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
window.add(box)
sheet = Gtk.Label()


def clicked(button):
    print(button.get_label(), flush=True)
    green = Gtk.CssProvider()
    green.load_from_data(b"label { background: #00c800; }")
    sheet.get_style_context().add_provider(green, Gtk.STYLE_PROVIDER_PRIORITY_USER)


for label in ("Paint", "Delete all", "Pay now"):
    button = Gtk.Button(label=label)
    button.connect("clicked", clicked)
    box.add(button)
box.pack_start(sheet, True, True, 0)


def move():
    now = GLib.get_monotonic_time()
    sheet.set_text("\n".join(f"{now * row:>16} the quick brown fox " * 3 for row in range(1, 30)))
    return True


if "animate" in sys.argv:
    GLib.timeout_add(16, move)
window.show_all()
Gtk.main()
