"""Two GTK 3 windows in two processes that compete for input, and print what reaches them.

rival.py mail: a field and two buttons. Once the field holds a word, it starts the other.
rival.py vault FOCUS: takes the keyboard when told to, with the focus on its password or its button.
"""
import subprocess
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("GdkX11", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GdkX11, GLib, Gtk

name = sys.argv[1]
GLib.set_prgname(name)
Gdk.set_program_class(name)
window, row = Gtk.Window(title=name), Gtk.Box()


def say(*words):
    print(name, *words, flush=True)


def add(label, widget):
    widget.get_accessible().set_name(label)
    if isinstance(widget, Gtk.Entry):
        widget.connect("changed", lambda _: say("text", widget.get_text() + "$"))
    else:
        widget.connect("clicked", lambda _: say("clicked", label))
    row.add(widget)
    return widget


def take_keyboard(source, _):
    if not source.readline():
        return False
    if isinstance(window.get_window(), GdkX11.X11Window):
        window.present_with_time(GdkX11.x11_get_server_time(window.get_window()))
    else:  # On Wayland only a new window can take it.
        window.hide()
        window.show()
    return False


def after_a_word(entry):
    if " " in entry.get_text() and not vault.stdin.closed:
        print(file=vault.stdin)
        vault.stdin.close()


def suggest(entry):
    if entry.get_text() == "note":
        entry.insert_text("book", 4)
        entry.select_region(4, -1)


if name == "mail":
    subject = add("Subject", Gtk.Entry(width_chars=30))
    subject.connect("activate", lambda _: say("submitted", subject.get_text() + "$"))
    subject.connect("insert-text", lambda *_: GLib.idle_add(suggest, subject))
    add("Save draft", Gtk.Button(label="Save draft"))
    add("Delete all mail", Gtk.Button(label="Delete all mail"))
    if len(sys.argv) > 2:
        vault = subprocess.Popen([sys.executable, __file__, "vault", sys.argv[2]], stdin=subprocess.PIPE, text=True)
        subject.connect("changed", after_a_word)
else:
    widgets = {"password": add("Password", Gtk.Entry(visibility=False)), "button": add("Delete", Gtk.Button(label="Delete"))}
    widgets[sys.argv[2]].grab_focus()
    window.connect("key-press-event", lambda _, event: say("key"))
    GLib.io_add_watch(sys.stdin, GLib.IO_IN, take_keyboard)
window.add(row)
window.show_all()
Gtk.main()
