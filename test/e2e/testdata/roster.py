"""A GTK 3 list of guests. It prints what happens to it. Arguments: the Add button's label, then the guests."""
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def say(text):
    print(text, flush=True)
    status.set_text(text)


def add_row(guest):
    row = Gtk.Box(spacing=8)
    row.pack_start(Gtk.Label(label=guest, xalign=0), True, True, 0)
    for label in ("Check in", "Delete"):
        button = Gtk.Button(label=label)
        button.connect("clicked", lambda _, label=label: say(f"{label}: {guest}"))
        row.add(button)
    rows.add(row)
    rows.show_all()


def add(_):
    add_row(name.get_text())
    say(f"Added {name.get_text()}" + (" as a VIP" if vip.get_active() else ""))


def field(caption, entry):
    box.add(Gtk.Label(label=caption, mnemonic_widget=entry, xalign=0))
    box.add(entry)
    return entry


box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4, margin=8)
name = field("Guest name", Gtk.Entry())
field("Password", Gtk.Entry(visibility=False))
vip, add_button, status, rows = Gtk.CheckButton(label="VIP"), Gtk.Button(label=sys.argv[1]), Gtk.Label(label="Ready"), Gtk.ListBox()
add_button.connect("clicked", add)
for part in (vip, add_button, status):
    box.add(part)
box.pack_start(Gtk.ScrolledWindow(child=rows), True, True, 0)
for guest in sys.argv[2:]:
    add_row(guest)
window = Gtk.Window(title="Roster", child=box, default_width=420, default_height=420)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
