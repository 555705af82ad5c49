"""A menu with a submenu of about its own size, whose items print that they ran: menus.py gtk3|gtk4|qt5

In Qt, the item Fades is disabled as soon as it lights up. In GTK 3, a press on Sub closes the whole
menu, as it does on GNOME when it comes just as the submenu opens. In GTK 4, at the screen's right
edge, Folds > Left > Back opens over the item Under.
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


def gtk3():
    import gi

    gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
    from gi.repository import Gdk, Gtk

    bar, stuff, sub, inner = Gtk.MenuBar(valign=Gtk.Align.START), *(Gtk.MenuItem(label=n) for n in ("Stuff", "Sub", "Inner"))
    for opener, item in ((stuff, sub), (sub, inner)):
        opener.set_submenu(Gtk.Menu())
        opener.get_submenu().append(item)
    bar.append(stuff)
    inner.connect("activate", lambda _: ran("Inner"))

    # Once its submenu is open and holds the grab, Sub's own signal would not see the press.
    def handle(event):
        if event.type == Gdk.EventType.BUTTON_PRESS and Gtk.get_event_widget(event) is sub:
            ran("Sub")
            bar.cancel()
        else:
            Gtk.main_do_event(event)

    Gdk.event_handler_set(handle)
    window = Gtk.Window(title=kind, default_width=400, default_height=300, child=bar)
    window.show_all()
    Gtk.main()


def gtk4():
    import gi

    gi.require_version("Gtk", "4.0")
    from gi.repository import Gio, GLib, Gtk

    GLib.set_prgname(kind)
    window = Gtk.Window(title=kind, default_width=400, default_height=300)
    actions, bar, menu, sub = Gio.SimpleActionGroup(), Gio.Menu(), Gio.Menu(), Gio.Menu()
    folds, left, back = Gio.Menu(), Gio.Menu(), Gio.Menu()
    folds.append_submenu("Left", left)
    left.append_submenu("Back", back)
    for name, place in (("Plain", menu), ("Inner", sub), ("Under", folds), ("Over", back)):
        action = Gio.SimpleAction(name=name)
        action.connect("activate", lambda a, _: ran(a.get_name()))
        actions.add_action(action)
        place.append(name, f"stuff.{name}")
    menu.append_submenu("Sub", sub)
    bar.append_submenu("Stuff", menu)
    bar.append_submenu("Folds", folds)
    window.insert_action_group("stuff", actions)
    window.set_child(Gtk.PopoverMenuBar(menu_model=bar, valign=Gtk.Align.START))
    window.present()
    GLib.MainLoop().run()


{"gtk3": gtk3, "gtk4": gtk4, "qt5": qt}[kind]()
