"""A window of small controls that print their presses: toolkit.py gtk3|gtk3-header|gtk4|qt

The controls are so small that a click which is off by a shadow or a title bar misses them.
"""
import sys

kind = sys.argv[1]
CHOICES = ["Red", "Green", "Blue"]
ITEMS = [f"Item {n}" for n in range(1, 13)]


def say(*words):
    print(*words, flush=True)


def qt():
    from PyQt6.QtCore import Qt
    from PyQt6.QtWidgets import QApplication, QComboBox, QGridLayout, QLineEdit, QMainWindow, QMenu, QPushButton, QWidget

    app = QApplication([kind])
    window = QMainWindow(windowTitle=kind)
    window.setCentralWidget(QWidget())
    grid = QGridLayout(window.centralWidget())
    for n in range(9):
        button = QPushButton(f"B{n}", clicked=lambda _, n=n: say(f"clicked B{n}"))
        button.setFixedSize(24, 16)
        grid.addWidget(button, n // 3, n % 3)
    menu, context = window.menuBar().addMenu("Things"), QMenu(window)
    for item in ITEMS:
        menu.addAction(item, lambda item=item: say("chose", item))
        context.addAction(item, lambda item=item: say("chose", item))
    inner = window.menuBar().addMenu("Deep").addMenu("Nested")
    for n in range(3):
        inner.addAction(f"Inner {n + 1}", lambda n=n: say("chose", ITEMS[n]))
    more = QPushButton("More", contextMenuPolicy=Qt.ContextMenuPolicy.CustomContextMenu)
    more.customContextMenuRequested.connect(lambda at: context.popup(more.mapToGlobal(at)))
    colour = QComboBox(accessibleName="Colour")
    colour.addItems(CHOICES)
    colour.currentTextChanged.connect(lambda text: say("colour", text))
    name = QLineEdit(accessibleName="Name", textChanged=lambda text: say("text", text))
    for row, widget in enumerate((more, colour, name), 3):
        grid.addWidget(widget, row, 0, 1, 3)
    window.resize(320, 220)
    window.show()
    app.exec()


def gtk():
    import gi

    four = kind == "gtk4"
    gi.require_version("Gtk", "4.0" if four else "3.0")
    from gi.repository import Gio, GLib, Gtk

    GLib.set_prgname(kind)
    window = Gtk.Window(title=kind, default_width=320)
    style = Gtk.CssProvider()
    style.load_from_data(b"grid > button { padding: 0; min-width: 0; min-height: 0; font-size: 9px; }")
    if four:
        Gtk.StyleContext.add_provider_for_display(window.get_display(), style, 800)
    else:
        Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, 800)
    grid = Gtk.Grid(row_spacing=6, column_spacing=20, column_homogeneous=True)
    for n in range(9):
        button = Gtk.Button(label=f"B{n}", halign=Gtk.Align.CENTER)
        button.connect("clicked", lambda b: say("clicked", b.get_label()))
        grid.attach(button, n % 3, 1 + n // 3, 1, 1)

    actions, items, bar = Gio.SimpleActionGroup(), Gio.Menu(), Gio.Menu()
    for n, item in enumerate(ITEMS):
        action = Gio.SimpleAction(name=f"item{n}")
        action.connect("activate", lambda *_, item=item: say("chose", item))
        actions.add_action(action)
        items.append(item, f"things.item{n}")
    inner = Gio.Menu()
    for n in range(3):
        inner.append(f"Inner {n + 1}", f"things.item{n}")
    outer = Gio.Menu()
    outer.append("Plain", "things.item11")
    outer.append_submenu("Nested", inner)
    bar.append_submenu("Deep", outer)
    bar.append_submenu("Things", items)
    window.insert_action_group("things", actions)
    more, name = Gtk.Button(label="More"), Gtk.Entry()
    name.connect("changed", lambda _: say("text", name.get_text()))
    if four:
        menubar, context = Gtk.PopoverMenuBar(menu_model=bar), Gtk.PopoverMenu(menu_model=items)
        context.set_parent(more)
        right = Gtk.GestureClick(button=3)
        right.connect("pressed", lambda *_: context.popup())
        more.add_controller(right)
        colour = Gtk.DropDown.new_from_strings(CHOICES)
        colour.connect("notify::selected", lambda *_: say("colour", CHOICES[colour.get_selected()]))
        for widget, label in ((colour, "Colour"), (name, "Name")):
            widget.update_property([Gtk.AccessibleProperty.LABEL], [label])
    else:
        menubar, context = Gtk.MenuBar.new_from_model(bar), Gtk.Menu.new_from_model(items)
        context.attach_to_widget(grid)
        more.connect("button-press-event", lambda _, event: event.button == 3 and context.popup_at_pointer(event))
        colour = Gtk.ComboBoxText()
        for choice in CHOICES:
            colour.append_text(choice)
        colour.set_active(0)
        colour.connect("changed", lambda _: say("colour", colour.get_active_text()))
        for widget, label in ((colour, "Colour"), (name, "Name")):
            widget.get_accessible().set_name(label)
    for row, widget in ((0, menubar), (4, more), (5, colour), (6, name)):
        grid.attach(widget, 0, row, 3, 1)
    window.props.child = grid
    if kind == "gtk3-header":
        window.set_titlebar(Gtk.HeaderBar(title=kind, show_close_button=True))
    if not four:
        window.show_all()
    window.present()
    GLib.MainLoop().run()


qt() if kind == "qt" else gtk()
