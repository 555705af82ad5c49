package macos

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego/objc"
)

// hasScreenshotManager is true from macOS 14 on.
var hasScreenshotManager = sync.OnceValue(func() bool {
	return bind(&struct{}{}, frameworks+"ScreenCaptureKit.framework/ScreenCaptureKit") == nil && class("SCScreenshotManager") != 0
})

func (*native) capture(ctx context.Context, shots []shot) ([]*image.RGBA, error) {
	defer pool()()
	take := legacyImage
	if hasScreenshotManager() {
		content, err := complete(ctx, func(handler objc.Block) {
			class("SCShareableContent").send("getShareableContentExcludingDesktopWindows:onScreenWindowsOnly:completionHandler:", true, true, handler)
		})
		if err != nil {
			return nil, err
		}
		defer drop(content)
		take = func(s shot) (ref, error) { return screenshot(ctx, content, s) }
	}
	pictures := make([]*image.RGBA, len(shots))
	for i, s := range shots {
		taken, err := take(s)
		if err != nil && (i == 0 || ctx.Err() != nil) {
			return nil, err
		}
		if taken != 0 {
			pictures[i] = pixelsOf(taken, s.size)
			drop(taken)
		}
	}
	return pictures, nil
}

func legacyImage(s shot) (ref, error) {
	if cg.CGWindowListCreateImage == nil {
		return 0, errors.New("this version of macOS has neither SCScreenshotManager nor CGWindowListCreateImage")
	}
	if s.surface == 0 {
		return cg.CGWindowListCreateImage(s.frame, kCGWindowListOptionOnScreenOnly, kCGNullWindowID, kCGWindowImageBestResolution), nil
	}
	null := rect{Origin: point{math.Inf(1), math.Inf(1)}} // CGRectNull: the window's own bounds
	return cg.CGWindowListCreateImage(null, kCGWindowListOptionIncludingWindow, s.surface, kCGWindowImageBoundsIgnoreFraming|kCGWindowImageBestResolution), nil
}

// screenshot gives a CGImage, or 0 if content lacks what is asked for.
func screenshot(ctx context.Context, content ref, s shot) (ref, error) {
	filter := newFilter(content, s)
	if filter == 0 {
		return 0, nil
	}
	defer drop(filter)
	return complete(ctx, func(handler objc.Block) {
		configuration := class("SCStreamConfiguration").send("new").send("autorelease")
		configuration.send("setWidth:", s.size.X)
		configuration.send("setHeight:", s.size.Y)
		configuration.send("setScalesToFit:", true)
		configuration.send("setShowsCursor:", false)
		configuration.send("setIgnoreShadowsSingleWindow:", true)
		// Otherwise a window is cut at its display's edge, and the rest is scaled out of place.
		configuration.send("setIgnoreGlobalClipSingleWindow:", true)
		configuration.send("setCaptureResolution:", scCaptureResolutionBest)
		if ask[bool](configuration, "respondsToSelector:", objc.RegisterName("setIncludeChildWindows:")) { // since 14.2
			configuration.send("setIncludeChildWindows:", s.surface == 0)
		}
		class("SCScreenshotManager").send("captureImageWithFilter:configuration:completionHandler:", filter, configuration, handler)
	})
}

func newFilter(content ref, s shot) ref {
	var ours []ref
	for _, w := range itemsOf(content.send("windows")) {
		if s.surface != 0 && ask[uint32](w, "windowID") == s.surface {
			return class("SCContentFilter").send("alloc").send("initWithDesktopIndependentWindow:", w)
		}
		if s.surface == 0 && int(ask[int32](w.send("owningApplication"), "processID")) == os.Getpid() {
			ours = append(ours, w)
		}
	}
	for _, d := range itemsOf(content.send("displays")) {
		if s.surface == 0 && ask[uint32](d, "displayID") == s.display {
			return class("SCContentFilter").send("alloc").send("initWithDisplay:excludingWindows:", d, newArray(ours).send("autorelease"))
		}
	}
	return 0
}

// complete calls a method whose handler is void (^)(id result, NSError *error), and gives the
// result retained. The handler runs on one of the system's threads, perhaps after ctx has ended.
func complete(ctx context.Context, call func(handler objc.Block)) (ref, error) {
	type outcome struct {
		result ref
		err    error
	}
	outcomes := make(chan outcome, 1)
	handler := objc.NewBlock(func(_ objc.Block, result, failure objc.ID) {
		if result != 0 {
			outcomes <- outcome{result: cf.CFRetain(ref(result))}
			return
		}
		pooled(func() {
			outcomes <- outcome{err: fmt.Errorf("ScreenCaptureKit: %s", stringOf(ref(failure).send("localizedDescription")))}
		})
	})
	defer handler.Release() // the callee has its own copy
	call(handler)
	select {
	case o := <-outcomes:
		return o.result, o.err
	case <-ctx.Done():
		go func() { drop((<-outcomes).result) }()
		return 0, context.Cause(ctx)
	}
}

// withBitmap lends a cleared CGBitmapContext whose memory is laid out as image.RGBA's.
func withBitmap(of image.Point, use func(bitmap ref, pix []byte)) {
	colours := cg.CGColorSpaceCreateWithName(cg.ColorSpaceSRGB)
	defer drop(colours)
	bitmap := cg.CGBitmapContextCreate(0, uint(of.X), uint(of.Y), 8, uint(4*of.X), colours, kCGImageAlphaPremultipliedLast|kCGBitmapByteOrder32Big)
	if bitmap != 0 {
		defer drop(bitmap)
		use(bitmap, unsafe.Slice(cg.CGBitmapContextGetData(bitmap), 4*of.X*of.Y))
	}
}

// pixelsOf draws a CGImage, which takes care of its format, colour space and scale.
func pixelsOf(source ref, at image.Point) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: at})
	withBitmap(at, func(bitmap ref, pix []byte) {
		cg.CGContextDrawImage(bitmap, rect{Size: size{float64(at.X), float64(at.Y)}}, source)
		copy(picture.Pix, pix)
	})
	return picture
}

func newImage(picture *image.RGBA) (made ref) {
	withBitmap(picture.Rect.Size(), func(bitmap ref, pix []byte) {
		copy(pix, picture.Pix)
		made = cg.CGBitmapContextCreateImage(bitmap)
	})
	return made
}
