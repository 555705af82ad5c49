"""A window that turns from black to white, or back, at each key."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

window = Gtk.Window(title="Flip")
style = Gtk.CssProvider()
window.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
colours = [b"white", b"black"]


def flip(*_):
    colours.reverse()
    style.load_from_data(b"window { background: %s; }" % colours[0])


flip()
window.connect("key-press-event", flip)
window.maximize()
window.show_all()
Gtk.main()
