"""A window that is one text field: editor.py GTK_VERSION TITLE FILE [SECONDS_PER_KEY].

FILE always holds the field's text. SECONDS_PER_KEY makes it slow to read its events.
"""
import os
import sys
import time

import gi

version, title, path = sys.argv[1:4]
delay = float(sys.argv[4]) if len(sys.argv) > 4 else 0
gi.require_version("Gtk", version + ".0")
from gi.repository import GLib, Gtk


def save(buffer):
    with open(path + ".new", "w", encoding="utf-8") as file:
        file.write(buffer.props.text)
    os.replace(path + ".new", path)
    time.sleep(delay)


window = Gtk.Window(title=title, default_width=400, default_height=300)
view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
view.get_buffer().connect("changed", save)
window.props.child = Gtk.ScrolledWindow(child=view)
if version == "3":
    window.show_all()
window.present()
view.grab_focus()
GLib.MainLoop().run()
