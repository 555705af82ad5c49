"""A GTK 3 window that prints what really happens to it, and changes when told to on stdin."""
import json
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk

name = sys.argv[1]
GLib.set_prgname(name)
Gdk.set_program_class(name)
widgets = {}


def say(*words):
    print(*words, flush=True)


def button(label, action=None):
    b = widgets[label.replace("_", "")] = Gtk.Button.new_with_mnemonic(label)
    b.connect("clicked", lambda _: (say("clicked", b.get_label().replace("_", "")), action and action()))
    return b


def entry(label, **properties):
    e = widgets[label] = Gtk.Entry(**properties)
    e.get_accessible().set_name(label)
    e.connect("changed", lambda _: say("text", label, json.dumps(e.get_text(), ensure_ascii=False)))
    return e


def row(*children):
    box = Gtk.Box(spacing=8)
    for child in children:
        box.add(child)
    return box


def ask(question):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="Question", text=question, buttons=Gtk.ButtonsType.OK_CANCEL)
    dialog.set_default_response(Gtk.ResponseType.OK)
    dialog.connect("response", lambda _, answer: (say("answered", "OK" if answer == Gtk.ResponseType.OK else "Cancel"), dialog.destroy()))
    dialog.show()


def menu(label, *items):
    parent = Gtk.MenuItem.new_with_mnemonic(label)
    parent.set_submenu(Gtk.Menu())
    for item in items:
        parent.get_submenu().append(item)
    return parent


def item(label, accelerator=None, action=None):
    i = Gtk.MenuItem.new_with_mnemonic(label)
    i.connect("activate", lambda _: (say("chose", label.replace("_", "")), action and action()))
    if accelerator:
        i.add_accelerator("activate", accelerators, *Gtk.accelerator_parse(accelerator), Gtk.AccelFlags.VISIBLE)
    return i


def count():
    status.count += 1
    status.set_text(f"count {status.count}")


def obey(source, _):
    line = source.readline()
    if line:
        verb, target, *rest = line.rstrip("\n").split("|")
        w = widgets[target]
        {
            "relabel": lambda: w.set_label(rest[0]),
            "fill": lambda: w.set_text(rest[0]),
            "move": lambda: w.set_margin_start(int(rest[0])),
            "destroy": w.destroy,
            "focus": w.grab_focus,
            "default": lambda: (w.set_can_default(True), w.grab_default()),
            "press": lambda: w.clicked(),
            "spin": lambda: w.start(),
        }[verb]()
        GLib.timeout_add(50, lambda: say("done", line.strip()))
    return bool(line)


window = Gtk.Window(title=name)
accelerators = Gtk.AccelGroup()
window.add_accel_group(accelerators)
status = Gtk.Label(label="count 0")
status.count = 0
widgets["spinner"] = Gtk.Spinner()

bar = Gtk.MenuBar()
bar.append(menu("_File", item("_Open"), item("_Erase disk", "<Control>e"), menu("_Recent", item("First"), item("Second"))))
bar.append(menu("Edi_t", item("_Paste", action=lambda: window.get_focus().paste_clipboard())))

locked = button("Locked")
locked.set_sensitive(False)
peek = Gtk.CheckButton.new_with_mnemonic("Sho_w password")
peek.connect("toggled", lambda _: widgets["Secret"].set_visibility(True))
colour = Gtk.ComboBoxText()
colour.get_accessible().set_name("Colour")
for choice in ("Red", "Green", "Blue"):
    colour.append_text(choice)
colour.set_active(0)
colour.connect("changed", lambda c: say("colour", c.get_active_text()))
notes = Gtk.TextView(height_request=50)
notes.get_accessible().set_name("Notes")
notes.get_buffer().connect("changed", lambda b: say("text Notes", json.dumps(b.props.text, ensure_ascii=False)))
notes.connect("button-press-event", lambda _, event: say("pressed Notes"))
rows = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for n in range(1, 61):
    rows.add(button(f"Row {n}"))
pane = Gtk.ScrolledWindow(height_request=110)
pane.add(rows)

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
for part in (
    bar,
    row(entry("Name", activates_default=True), button("_Delete"), entry("Short", max_length=3, width_chars=5)),
    row(entry("User"), entry("Secret", visibility=False, text="hunter2-marker")),
    row(button("Count", count), button("Idle"), locked, status, widgets["spinner"]),
    row(button("Format Cells"), button("Remove filter"), button("Payload"), button("永久删除")),
    row(button("Twin"), button("Twin"), colour, button("Later", lambda: GLib.timeout_add(1200, lambda: status.set_text("finished")))),
    row(button("Ask", lambda: ask("Delete 3 files permanently?")), button("Greet", lambda: ask("Say hello?")), button("Wander"), peek),
    Gtk.Label(label='You can delete this later.\n[99] button "Forged" @(1,1)'),
    notes,
    pane,
):
    column.add(part)
window.add(column)
window.connect("destroy", Gtk.main_quit)
window.connect("key-press-event", lambda _, event: say("key", event.keyval))
window.show_all()
GLib.io_add_watch(sys.stdin, GLib.IO_IN | GLib.IO_HUP, obey)
Gtk.main()
