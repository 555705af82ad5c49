"""A menu with a submenu of about its own size, whose items print that they ran: menus.py gtk4|qt5

In Qt, the item Fades is disabled as soon as it lights up.
"""
import sys

kind = sys.argv[1]


def ran(name):
    print("ran", name, flush=True)


def qt():
    from PyQt5.QtWidgets import QApplication, QMainWindow

    app = QApplication([kind])
    window = QMainWindow(windowTitle=kind)
    menu = window.menuBar().addMenu("Stuff")
    menu.addAction("Plain", lambda: ran("Plain"))
    fades = menu.addAction("Fades", lambda: ran("Fades"))
    fades.hovered.connect(lambda: fades.setEnabled(False))
    menu.addMenu("Sub").addAction("Inner", lambda: ran("Inner"))
    window.resize(400, 300)
    window.show()
    app.exec()


def gtk():
    import gi

    gi.require_version("Gtk", "4.0")
    from gi.repository import Gio, GLib, Gtk

    GLib.set_prgname(kind)
    window = Gtk.Window(title=kind, default_width=400, default_height=300)
    actions, bar, menu, sub = Gio.SimpleActionGroup(), Gio.Menu(), Gio.Menu(), Gio.Menu()
    for name, place in (("Plain", menu), ("Inner", sub)):
        action = Gio.SimpleAction(name=name)
        action.connect("activate", lambda a, _: ran(a.get_name()))
        actions.add_action(action)
        place.append(name, f"stuff.{name}")
    menu.append_submenu("Sub", sub)
    bar.append_submenu("Stuff", menu)
    window.insert_action_group("stuff", actions)
    window.set_child(Gtk.PopoverMenuBar(menu_model=bar, valign=Gtk.Align.START))
    window.present()
    GLib.MainLoop().run()


qt() if kind == "qt5" else gtk()
