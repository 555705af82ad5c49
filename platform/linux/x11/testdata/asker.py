"""A slow field that opens a modal dialog of its own on its fifth character: asker.py.

It prints "pressed" whenever the dialog's button is pressed, and "key" for each key that it gets.
"""
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def changed(entry):
    time.sleep(0.02)
    if len(entry.props.text) == 5:
        dialog = Gtk.Dialog(title="question", transient_for=window, modal=True)
        dialog.add_button("Delete", 1).grab_focus()
        dialog.connect("key-press-event", lambda *_: print("key", flush=True))
        dialog.connect("response", lambda *_: print("pressed", flush=True))
        dialog.show_all()


window = Gtk.Window(title="asker")
field = Gtk.Entry()
field.connect("changed", changed)
window.add(field)
window.show_all()
Gtk.main()
