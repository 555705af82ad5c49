package win32

import (
	"image"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// CopyScreen gives what the monitors show in r.
func CopyScreen(r image.Rectangle) (*image.RGBA, error) {
	return drawn(r, func(canvas, screen uintptr) error {
		return gdi32.call("BitBlt", canvas, 0, 0, signed(r.Dx()), signed(r.Dy()), screen, signed(r.Min.X), signed(r.Min.Y), SRCCOPY|CAPTUREBLT).check()
	})
}

// Print asks h for its pixels, placed as on the screen. It can succeed and draw nothing.
func (h HWND) Print() (*image.RGBA, error) {
	return drawn(h.Rect(), func(canvas, _ uintptr) error {
		return user32.call("PrintWindow", uintptr(h), canvas, PW_RENDERFULLCONTENT).check()
	})
}

// topDown describes 32-bit pixels in the row order of an image.RGBA.
func topDown(size image.Point) *BITMAPINFOHEADER {
	return &BITMAPINFOHEADER{BiSize: uint32(unsafe.Sizeof(BITMAPINFOHEADER{})), BiWidth: int32(size.X), BiHeight: -int32(size.Y), BiPlanes: 1, BiBitCount: 32}
}

// drawn gives what draw puts on a black canvas the size of r.
func drawn(r image.Rectangle, draw func(canvas, screen uintptr) error) (*image.RGBA, error) {
	runtime.LockOSThread() // a device context is released by the thread that got it
	defer runtime.UnlockOSThread()
	screen, err := user32.call("GetDC", 0).handle()
	if err != nil {
		return nil, err
	}
	defer user32.call("ReleaseDC", 0, screen)
	var bits *byte
	bitmap, err := gdi32.call("CreateDIBSection", screen, uintptr(unsafe.Pointer(topDown(r.Size()))), DIB_RGB_COLORS, uintptr(unsafe.Pointer(&bits)), 0, 0).handle()
	if err != nil {
		return nil, err
	}
	defer gdi32.call("DeleteObject", bitmap)
	canvas, err := gdi32.call("CreateCompatibleDC", screen).handle()
	if err != nil {
		return nil, err
	}
	defer gdi32.call("DeleteDC", canvas)
	gdi32.call("SelectObject", canvas, bitmap)
	if err := draw(canvas, screen); err != nil {
		return nil, err
	}
	gdi32.call("GdiFlush")
	img := image.NewRGBA(r)
	swapRedAndBlue(img.Pix, unsafe.Slice(bits, len(img.Pix)))
	return img, nil
}

// swapRedAndBlue converts between Go's order and GDI's, which leaves alpha undefined.
func swapRedAndBlue(dst, src []byte) {
	for i := 0; i+3 < len(src); i += 4 {
		dst[i], dst[i+1], dst[i+2], dst[i+3] = src[i+2], src[i+1], src[i], 0xFF
	}
}

// Paint draws img over h's client area, and marks it as painted. It belongs on h's thread.
func (h HWND) Paint(img *image.RGBA) {
	bits, size := make([]byte, len(img.Pix)), img.Rect.Size()
	swapRedAndBlue(bits, img.Pix)
	canvas := user32.call("GetDC", uintptr(h)).value
	defer user32.call("ReleaseDC", uintptr(h), canvas)
	gdi32.call("SetDIBitsToDevice", canvas, 0, 0, signed(size.X), signed(size.Y), 0, 0, 0, signed(size.Y),
		uintptr(unsafe.Pointer(&bits[0])), uintptr(unsafe.Pointer(topDown(size))), DIB_RGB_COLORS)
	user32.call("ValidateRect", uintptr(h), 0)
}

// KeyOutBlack makes the black pixels of a layered window transparent.
func (h HWND) KeyOutBlack() error {
	return user32.call("SetLayeredWindowAttributes", uintptr(h), 0, 0, LWA_COLORKEY).check()
}

// ExcludeFromCapture keeps h out of screenshots. Before Windows 10 2004 it would be captured
// as a black box instead, so there this fails.
func (h HWND) ExcludeFromCapture() bool {
	const windows2004 = 19041
	return windows.RtlGetVersion().BuildNumber >= windows2004 &&
		user32.call("SetWindowDisplayAffinity", uintptr(h), WDA_EXCLUDEFROMCAPTURE).ok()
}

// Hide hides h at once. It belongs on h's thread.
func (h HWND) Hide() { user32.call("ShowWindow", uintptr(h), SW_HIDE) }
