"""A window of controls, in the toolkit that is named, which prints each value as it changes."""
import sys

NOTES = "😀😀 one fish, two fish\n" + "".join(f"line {n}\n" for n in range(200)) + "the last fish"
TOWNS = ["Lima", "Osaka", "Paris"]


def say(*words):
    print(*words, flush=True)


def gtk(version):
    import gi
    gi.require_version("Gtk", version + ".0")
    from gi.repository import GLib, Gtk
    grid = Gtk.Grid(row_spacing=4, column_spacing=12)
    rows = iter(range(99))

    def row(name, widget, prop=None, read=lambda value: value):
        label, y = Gtk.Label(label=name, mnemonic_widget=widget), next(rows)
        grid.attach(label, 0, y, 1, 1)
        grid.attach(widget, 1, y, 1, 1)
        widget.set_hexpand(True)
        if prop:
            source = widget.get_adjustment() if prop == "value" else widget
            source.connect("notify::" + prop, lambda *_: say(name, read(source.get_property(prop))))
        return widget

    number = "{:g}".format
    row("Volume", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1), "value", number).set_value(10)
    row("Guests", Gtk.SpinButton.new_with_range(1, 12, 1), "value", number)
    row("Price", Gtk.SpinButton.new_with_range(0, 99, 0.01), "value", number)
    row("Locked", Gtk.SpinButton.new_with_range(0, 9, 1), "value", number).set_sensitive(False)
    row("Gift wrap", Gtk.CheckButton(), "active")
    row("Wi-Fi", Gtk.Switch(halign=Gtk.Align.START), "active")
    countries = ["France", "Peru", "Japan"]
    if version == "3":
        box = Gtk.ComboBoxText()
        for country in countries:
            box.append_text(country)
        row("Country", box, "active", countries.__getitem__).set_active(0)
        store = Gtk.ListStore(str, str)
        store.append(["Bolts", "17"])
        table = Gtk.TreeView(model=store)
        text = Gtk.CellRendererText(editable=True)
        text.connect("edited", lambda _, path, new: (store[path].__setitem__(1, new), say("Cell", new)))
        table.append_column(Gtk.TreeViewColumn("Part", Gtk.CellRendererText(), text=0))
        table.append_column(Gtk.TreeViewColumn("Stock", text, text=1))
        row("Parts", table)
    else:
        row("Country", Gtk.DropDown.new_from_strings(countries), "selected", countries.__getitem__)
    town = Gtk.ComboBoxText.new_with_entry()
    for name in TOWNS:
        town.append_text(name)
    row("Town", town).connect("changed", lambda _: say("Town", town.get_active_text()))
    row("Name", Gtk.Entry(text="Ada"), "text")
    row("Ink", Gtk.ColorButton(), "rgba", lambda color: color.to_string())
    row("Upload", Gtk.ProgressBar(fraction=0.4))
    notes, pane = Gtk.TextView(), Gtk.ScrolledWindow(min_content_height=80)
    buffer = notes.get_buffer()
    buffer.set_text(NOTES)

    def selected(*_):
        start, end = sorted(buffer.get_iter_at_mark(mark).get_offset() for mark in (buffer.get_insert(), buffer.get_selection_bound()))
        say("selected", repr(NOTES[start:end]), start)

    buffer.connect("mark-set", selected)
    window = Gtk.Window(title="Controls", default_width=500)
    row("Notes", pane)
    if version == "3":
        pane.add(notes)
        window.add(grid)
        window.show_all()
    else:
        pane.set_child(notes)
        window.set_child(grid)
        window.present()
    GLib.MainLoop().run()


def qt():
    from PyQt5 import QtCore, QtWidgets as Q
    app = Q.QApplication(["controls"])
    window = Q.QWidget(windowTitle="Controls", minimumWidth=500)
    form = Q.QFormLayout(window)

    def row(name, widget, signal=None, read=lambda value: value):
        widget.setAccessibleName(name)
        form.addRow(name, widget)
        if signal:
            getattr(widget, signal).connect(lambda value: say(name, read(value)))
        return widget

    number = "{:g}".format
    row("Volume", Q.QSlider(QtCore.Qt.Horizontal, maximum=100, value=10), "valueChanged")
    row("Guests", Q.QSpinBox(minimum=1, maximum=12, suffix=" people"), "valueChanged")
    row("Price", Q.QDoubleSpinBox(maximum=99), "valueChanged", number)
    row("Locked", Q.QSpinBox(enabled=False), "valueChanged")
    row("Gift wrap", Q.QCheckBox("Gift wrap"), "toggled")
    row("Wi-Fi", Q.QPushButton("Wi-Fi", checkable=True), "toggled")
    row("Country", Q.QComboBox(), "currentTextChanged").addItems(["France", "Peru", "Japan"])
    town = row("Town", Q.QComboBox(editable=True))
    town.addItems(TOWNS)
    town.lineEdit().editingFinished.connect(lambda: say("Town", town.currentText()))
    row("Name", Q.QLineEdit("Ada"), "textChanged")
    row("Arrival", Q.QDateEdit(QtCore.QDate(2026, 1, 31), displayFormat="dd.MM.yyyy"), "dateChanged", lambda date: date.toString("yyyy-MM-dd"))
    row("Alarm", Q.QTimeEdit(QtCore.QTime(7, 30), displayFormat="h:mm AP"), "timeChanged", lambda time: time.toString("HH:mm"))
    row("Upload", Q.QProgressBar(value=40))
    table = row("Parts", Q.QTableWidget(1, 2, maximumHeight=80))
    table.setItem(0, 0, Q.QTableWidgetItem("Bolts"))
    table.item(0, 0).setFlags(QtCore.Qt.ItemIsEnabled | QtCore.Qt.ItemIsSelectable)
    table.setItem(0, 1, Q.QTableWidgetItem("17"))
    table.itemChanged.connect(lambda item: say("Cell", item.text()))
    notes = row("Notes", Q.QPlainTextEdit(NOTES, maximumHeight=80))

    def selected():
        cursor = notes.textCursor()
        say("selected", repr(cursor.selectedText()), len(NOTES.encode("utf-16-le")[:2 * cursor.selectionStart()].decode("utf-16-le")))

    notes.cursorPositionChanged.connect(selected)
    notes.selectionChanged.connect(selected)
    window.show()
    app.exec()


qt() if sys.argv[1] == "qt" else gtk(sys.argv[1][-1])
