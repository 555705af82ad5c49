"""The form that the tests operate, in GTK 3 or 4: gtk.py VERSION [twins|deep|wide|decoy]. It prints what happens to it."""
import sys

import gi

gi.require_version("Gtk", sys.argv[1] + ".0")
from gi.repository import Gio, GLib, Gtk

GTK4 = sys.argv[1] == "4"


def say(*words):
    print(*words, flush=True)


def column(*children):
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for child in children:
        (box.append if GTK4 else box.add)(child)
    return box


def holding(parent, child):
    (parent.set_child if GTK4 else parent.add)(child)
    return parent


def scrolled(child):
    return holding(Gtk.ScrolledWindow(min_content_height=110, min_content_width=220), child)


def button(name, **properties):
    widget = Gtk.Button(label=name, **properties)
    widget.connect("clicked", lambda _: say("clicked", name))
    return widget


def labelled(name, widget):
    return column(Gtk.Label(label=name, mnemonic_widget=widget), widget)


def drop_down(choices):
    if GTK4:
        widget = Gtk.DropDown.new_from_strings(choices)
        widget.connect("notify::selected", lambda *_: say("clicked", choices[widget.get_selected()]))
        return widget
    widget = Gtk.ComboBoxText()
    for choice in choices:
        widget.append_text(choice)
    widget.set_active(0)
    widget.connect("changed", lambda _: say("clicked", widget.get_active_text()))
    return widget


def menu(app, name, accelerator=None):
    action = Gio.SimpleAction(name=name)
    action.connect("activate", lambda *_: say("clicked", name))
    app.add_action(action)
    if accelerator:
        app.set_accels_for_action("app." + name, [accelerator])
    model = Gio.Menu()
    model.append(name, "app." + name)
    return model


def form(app):
    window = Gtk.ApplicationWindow(application=app, title="Fixture", show_menubar=True)
    name = Gtk.Entry()
    name.connect("changed", lambda _: say("name=" + name.get_text() + ";"))
    secret = Gtk.PasswordEntry() if GTK4 else Gtk.Entry(visibility=False)
    secret.set_text("hunter2")
    colour = drop_down(["Red", "Green", "Blue"])
    notes = Gtk.TextView()
    notes.get_buffer().set_text("first line\nsecond line")
    tabs = Gtk.Notebook()
    tabs.append_page(button("Front"), Gtk.Label(label="One"))
    tabs.append_page(button("Behind"), Gtk.Label(label="_Two", use_underline=True))
    store = Gtk.ListStore(str, str)
    for i in range(1000):
        store.append([f"Item {i}", f"Size {i}"])
    table = Gtk.TreeView(model=store)
    for i, title in enumerate(["Thing", "Bulk"]):
        table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=i))
    table.connect("cursor-changed", lambda _: say("clicked Item", table.get_cursor()[0]))
    more = Gtk.MenuButton(label="More", menu_model=menu(app, "Popped"))
    locked = column(button("Locked"))
    locked.set_sensitive(False)
    accept = button("Accept")
    left = column(
        button("Plain", tooltip_text="Does nothing"), more, locked, Gtk.CheckButton(label="Remember", active=True),
        labelled("Name", name), labelled("Secret", secret), Gtk.Entry(placeholder_text="Search here"),
        labelled("Colour", colour), accept, Gtk.Entry(visibility=False, text="hunter2"),
    )
    right = column(
        tabs, scrolled(column(*[button(f"Row {i}") for i in range(60)])), scrolled(table), labelled("Notes", notes),
    )
    both = column(left, right)
    both.set_orientation(Gtk.Orientation.HORIZONTAL)
    holding(window, both)
    if GTK4:
        window.set_default_widget(accept)
    else:
        accept.set_can_default(True)
        accept.grab_default()
        window.show_all()
    window.present()


def oversized(app):
    """A window past the caps: too deep, or too wide."""
    if "deep" in sys.argv:
        content = button("Lost")
        for _ in range(250):
            content = column(content)
    else:
        content = column(*[column(*[Gtk.Separator() for _ in range(210)]) for _ in range(100)])
    holding(Gtk.Window(application=app, title="Fixture"), column(button("Plain"), scrolled(content))).show_all()


def start(app):
    if "deep" in sys.argv or "wide" in sys.argv:
        oversized(app)
        return
    if "twins" in sys.argv:
        for name in "Left", "Right":
            window = Gtk.Window(application=app, title="Fixture", default_width=200, default_height=100)
            holding(window, button(name, visible=True)).present()
        return
    bar = Gio.Menu()
    bar.append_submenu("_File", menu(app, "Save", "<Control>s"))
    app.set_menubar(bar)
    form(app)


def register_decoy():
    """Registers an application without windows, as a second toolkit in the process would."""
    flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
    session = Gio.bus_get_sync(Gio.BusType.SESSION)
    address = session.call_sync("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None, None, 0, -1)[0]
    bus = Gio.DBusConnection.new_for_address_sync(address, flags)
    root = "/org/a11y/atspi/accessible/root"
    plug = GLib.Variant("((so))", ((bus.get_unique_name(), root),))
    bus.call_sync("org.a11y.atspi.Registry", root, "org.a11y.atspi.Socket", "Embed", plug, None, 0, -1)
    return bus


decoy = "decoy" in sys.argv and register_decoy()
GLib.set_prgname("fixture")
application = Gtk.Application()
application.connect("activate", start)
application.run()
