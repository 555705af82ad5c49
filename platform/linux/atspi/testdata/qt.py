"""The form that the tests operate, in Qt 5 or 6: qt.py VERSION [views]. It prints what happens to it."""
import importlib
import sys

W = importlib.import_module(f"PyQt{sys.argv[1]}.QtWidgets")


def say(*words):
    print(*words, flush=True)


def box(layout, *children):
    widget = W.QWidget()
    widget.setLayout(layout)
    layout.setContentsMargins(0, 0, 0, 0)
    for child in children:
        layout.addWidget(child)
    return widget


def column(*children):
    return box(W.QVBoxLayout(), *children)


def button(name, **properties):
    return W.QPushButton(name, clicked=lambda: say("clicked", name), **properties)


def labelled(name, widget):
    label = W.QLabel(name)
    label.setBuddy(widget)
    return column(label, widget)


app = W.QApplication(["fixture"])
window = W.QMainWindow(windowTitle="Fixture")
window.menuBar().addMenu("&File").addAction("Save", lambda: say("clicked Save")).setShortcut("Ctrl+S")
name = W.QLineEdit(textChanged=lambda text: say("name=" + text + ";"))
secret = W.QLineEdit("hunter2", echoMode=W.QLineEdit.EchoMode.Password)
colour = W.QComboBox()
colour.addItems(["Red", "Green", "Blue"])
colour.currentTextChanged.connect(lambda text: say("clicked", text))
tabs = W.QTabWidget()
tabs.addTab(button("Front"), "One")
tabs.addTab(button("Behind"), "Two")
rows = W.QScrollArea(maximumHeight=110)
rows.setWidget(column(*[button(f"Row {i}") for i in range(60)]))
table = W.QTableWidget(1000, 2, maximumHeight=130)
table.setHorizontalHeaderLabels(["Thing", "Bulk"])
for i in range(1000):
    table.setItem(i, 0, W.QTableWidgetItem(f"Item {i}"))
    table.setItem(i, 1, W.QTableWidgetItem(f"Size {i}"))
table.cellClicked.connect(lambda row, _: say("clicked Item", row))
more = W.QPushButton("More")
more.setMenu(W.QMenu(more))
more.menu().addAction("Popped", lambda: say("clicked Popped"))
left = column(
    button("Plain", toolTip="<b>Does</b> nothing"), more, button("Locked", enabled=False), W.QCheckBox("Remember", checked=True),
    labelled("Name", name), labelled("Secret", secret), W.QLineEdit(toolTip="<p style='color: red'>Search <b>here</b></p>"),
    labelled("Colour", colour), button("Accept", default=True),
)
right = column(tabs, rows, table, labelled("Notes", W.QPlainTextEdit("first line\nsecond line", maximumHeight=60)))
if "views" in sys.argv:
    tree = W.QTreeWidget()
    tree.setHeaderLabels(["Branch"])
    icons = W.QListWidget(viewMode=W.QListView.ViewMode.IconMode, resizeMode=W.QListView.ResizeMode.Adjust)
    for i in range(400):
        W.QTreeWidgetItem(tree, [f"Leaf {i}"])
        icons.addItem(f"Icon {i:03}")
    tree.itemClicked.connect(lambda item: say("clicked", item.text(0)))
    icons.itemClicked.connect(lambda item: say("clicked", item.text()))
    tree.header().setSectionsClickable(True)
    tree.header().sectionClicked.connect(lambda _: say("clicked Branch"))
    left, right = tree, icons
window.setCentralWidget(box(W.QHBoxLayout(), left, right))
window.show()
app.exec()
