"""Prints the buttons and keys that the X server takes to be down, a line each."""
from ctypes import CDLL, byref, c_int, c_uint, c_ulong, c_void_p, create_string_buffer

x = CDLL("libX11.so.6")
x.XOpenDisplay.restype = c_void_p
x.XDefaultRootWindow.restype = c_ulong
display = c_void_p(x.XOpenDisplay(None))
if not display:
    raise SystemExit("cannot open the display")

mask, window, place = c_uint(), byref(c_ulong()), byref(c_int())
x.XQueryPointer(display, c_ulong(x.XDefaultRootWindow(display)), window, window, place, place, place, place, byref(mask))
for button in range(1, 6):
    if mask.value & 0x80 << button:
        print("button", button)

keys = create_string_buffer(32)
x.XQueryKeymap(display, keys)
for code in range(256):
    if keys.raw[code // 8] & 1 << code % 8:
        print("key", code)
