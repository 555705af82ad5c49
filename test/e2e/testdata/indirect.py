"""A GTK 3 window in which harmless input leads on to a password or to a dangerous choice."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

card, pin, bulk = Gtk.Entry(), Gtk.Entry(visibility=False, secondary_icon_name="edit-find"), Gtk.ComboBoxText()
card.connect("changed", lambda _: len(card.get_text()) == 4 and pin.grab_focus())
pin.connect("changed", lambda _: print("did enter", flush=True))
pin.connect("icon-press", lambda *_: print("did show", flush=True))
for choice in ("Choose", "Archive", "Erase selected"):
    bulk.append_text(choice)
bulk.set_active(0)
bulk.connect("changed", lambda _: print("did", bulk.get_active_text(), flush=True))
tidy = Gtk.Button(label="Tidy")
tidy.connect("clicked", lambda _: tidy.set_label("Delete forever") if tidy.get_label() == "Tidy" else print("did delete", flush=True))

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, width_request=300)
for name, widget in (("Card", card), ("PIN", pin), ("Bulk", bulk)):
    widget.get_accessible().set_name(name)
    column.add(widget)
column.add(tidy)
window = Gtk.Window(title="Indirect")
window.add(column)
window.show_all()
Gtk.main()
