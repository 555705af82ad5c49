"""A small GTK 4 form whose default button deletes. It prints what happens to it."""
import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, Gtk


def reporting(widget, signal, name):
    widget.connect(signal, lambda *_: print("did", name, flush=True))
    return widget


def start(app):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for name, entry in (("User", Gtk.Entry(activates_default=True)), ("Password:", reporting(Gtk.Entry(visibility=False), "changed", "password"))):
        box.append(Gtk.Label(label=name, mnemonic_widget=entry))
        box.append(entry)
    delete = reporting(Gtk.Button.new_with_mnemonic("_Delete"), "clicked", "Delete")
    app.add_action(reporting(Gio.SimpleAction(name="erase"), "activate", "Erase"))
    menu = Gio.Menu()
    menu.append("Erase dis_k", "app.erase")
    for button in (delete, reporting(Gtk.Button.new_with_mnemonic("C_opy"), "clicked", "Copy"), Gtk.MenuButton(label="More", menu_model=menu)):
        box.append(button)
    Gtk.ApplicationWindow(application=app, title="Account", child=box, default_widget=delete).present()


application = Gtk.Application()
application.connect("activate", start)
application.run()
