"""A table of 300 parts, in the toolkit that the argument names. It prints the row that is clicked."""
import sys

KIT = sys.argv[1]
HEADINGS = ["Number", "Part", "City", "Stock"]
ROWS = [[str(i), "part %s-%d" % ("abcdefg"[i % 7], 7 * i), ["Oslo", "Lima", "Kyoto"][i % 3], "%d left" % (13 * i % 97)] for i in range(1, 301)]


def clicked(row):
    print("clicked", ROWS[row][1], flush=True)


def qt():
    from PyQt5.QtWidgets import QApplication, QTableWidget, QTableWidgetItem

    app = QApplication(sys.argv)
    table = QTableWidget(len(ROWS), len(HEADINGS))
    table.setHorizontalHeaderLabels(HEADINGS)
    for y, row in enumerate(ROWS):
        for x, text in enumerate(row):
            table.setItem(y, x, QTableWidgetItem(text))
    table.cellClicked.connect(lambda row, _: clicked(row))
    table.setWindowTitle("Parts")
    # Its left edge is all row headers, and its middle is empty.
    table.resize(1100, 400)
    table.show()
    app.exec()


def gtk3(Gtk):
    store = Gtk.ListStore(*[str] * len(HEADINGS))
    for row in ROWS:
        store.append(row)
    view = Gtk.TreeView(model=store, activate_on_single_click=True)
    for i, heading in enumerate(HEADINGS):
        view.append_column(Gtk.TreeViewColumn(heading, Gtk.CellRendererText(), text=i))
    view.connect("row-activated", lambda _, path, __: clicked(path[0]))
    window = Gtk.Window(title="Parts", default_width=600, default_height=400, child=Gtk.ScrolledWindow(child=view))
    window.show_all()


def gtk4(Gtk):
    selection = Gtk.SingleSelection(model=Gtk.StringList.new([str(i) for i in range(len(ROWS))]))
    selection.connect("notify::selected", lambda *_: clicked(selection.get_selected()))
    view = Gtk.ColumnView(model=selection)
    for i, heading in enumerate(HEADINGS):
        factory = Gtk.SignalListItemFactory()
        factory.connect("setup", lambda _, item: item.set_child(Gtk.Label()))
        factory.connect("bind", lambda _, item, i=i: item.get_child().set_text(ROWS[item.get_position()][i]))
        view.append_column(Gtk.ColumnViewColumn(title=heading, factory=factory))
    Gtk.Window(title="Parts", default_width=600, default_height=400, child=Gtk.ScrolledWindow(child=view)).present()


if KIT == "qt":
    qt()
else:
    import gi

    gi.require_version("Gtk", KIT[-1] + ".0")
    from gi.repository import GLib, Gtk

    Gtk.init_check()
    {"gtk3": gtk3, "gtk4": gtk4}[KIT](Gtk)
    GLib.MainLoop().run()
