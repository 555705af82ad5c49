"""A GTK 3 window that is all one text field, with no title bar: editor.py TITLE FILE

FILE always holds the field's text. Each key and button that goes down or up is printed.
"""
import os
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

title, path = sys.argv[1:]


def save(buffer):
    with open(path + ".new", "w", encoding="utf-8") as file:
        file.write(buffer.props.text)
    os.replace(path + ".new", path)


view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
view.get_buffer().connect("changed", save)
for signal in ("key-press", "key-release", "button-press", "button-release"):
    view.connect(signal + "-event", lambda *_, signal=signal: print(signal, flush=True))
window = Gtk.Window(title=title, default_width=400, default_height=300, decorated=False, child=Gtk.ScrolledWindow(child=view))
window.show_all()
view.grab_focus()
GLib.MainLoop().run()
