"""A window whose left half can be dragged to its right half. It prints how each drag goes."""
import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

source, target = Gtk.Button(label="file"), Gtk.Button(label="bin")
source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
source.drag_source_add_text_targets()
target.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
target.drag_dest_add_text_targets()
source.connect("drag-end", lambda *_: print("ended", flush=True))
source.connect("clicked", lambda *_: print("clicked", flush=True))
target.connect("drag-motion", lambda *_: print("over", flush=True))
target.connect("drag-drop", lambda *_: print("dropped", flush=True))

box = Gtk.Box(homogeneous=True)
box.add(source)
box.add(target)
window = Gtk.Window(title="dragger", default_width=400, default_height=200)
window.add(box)
window.show_all()
Gtk.main()
