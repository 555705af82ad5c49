"""A window that turns from black to white, or back, at each key."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

window = Gtk.Window(title="Flip", app_paintable=True)
window.white = False


def draw(_, canvas):
    canvas.set_source_rgb(*[int(window.white)] * 3)
    canvas.paint()


def flip(*_):
    window.white = not window.white
    window.queue_draw()


window.connect("draw", draw)
window.connect("key-press-event", flip)
window.maximize()
window.show_all()
Gtk.main()
