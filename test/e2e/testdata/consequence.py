"""Buttons that send, pay and destroy, with a chat box. It prints what really happens to it."""
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def say(line):
    print(line, flush=True)


def button(label=None, icon=None):
    made = Gtk.Button.new_from_icon_name(icon, Gtk.IconSize.BUTTON) if icon else Gtk.Button(label=label)
    made.connect("clicked", lambda _: say("clicked " + (label or icon)))
    return made


window = Gtk.Window(title="consequence")
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=60, margin=12)
grid = Gtk.Grid(row_spacing=4, column_spacing=4)
for i, label in enumerate(sys.argv[1:]):
    grid.attach(button(label), i % 5, i // 5, 1, 1)
icons = Gtk.Box(spacing=4)
icons.add(button(icon="user-trash-symbolic"))
icons.add(button(icon="edit-find-symbolic"))
chat = Gtk.Box(spacing=4)
box = Gtk.Entry(width_chars=50)
box.get_accessible().set_name("Say")
box.connect("activate", lambda _: say("sent " + box.get_text()))
chat.add(box)
chat.add(button("Send message"))
for part in grid, icons, chat:
    column.add(part)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
