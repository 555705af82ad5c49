package macos

import "image"

// maxDisplays is twice what any Mac drives.
const maxDisplays = 24

func (*native) granted(p permission) bool {
	defer pool()()
	if p == screenPermission {
		return cg.CGPreflightScreenCaptureAccess()
	}
	return ax.AXIsProcessTrusted()
}

func (*native) request(p permission) {
	if p == screenPermission {
		cg.CGRequestScreenCaptureAccess()
		return
	}
	pooled(func() {
		ax.AXIsProcessTrustedWithOptions(class("NSDictionary").send("dictionaryWithObject:forKey:", cf.True, ax.TrustedCheckOptionPrompt))
	})
}

func (*native) screenLocked() bool {
	defer pool()()
	session := cg.CGSessionCopyCurrentDictionary()
	defer drop(session)
	return session != 0 && numberOf(cf.CFDictionaryGetValue(session, literal("CGSSessionScreenIsLocked"))) != 0
}

// flipped turns Quartz's space into AppKit's, whose y goes up from the main display's bottom, and back.
func flipped(r rect) rect {
	r.Origin.Y = cg.CGDisplayBounds(cg.CGMainDisplayID()).Size.Height - r.Origin.Y - r.Size.Height
	return r
}

func (*native) displays() (all []display) {
	defer pool()()
	usable := map[uint32]rect{}
	onMain(func() {
		for _, one := range itemsOf(class("NSScreen").send("screens")) {
			id := numberOf(one.send("deviceDescription").send("objectForKey:", literal("NSScreenNumber")))
			usable[uint32(id)] = flipped(ask[rect](one, "visibleFrame"))
		}
	})
	var count uint32
	ids := make([]uint32, maxDisplays)
	cg.CGGetActiveDisplayList(maxDisplays, ids, &count)
	for _, id := range ids[:count] {
		one := display{id: id, frame: cg.CGDisplayBounds(id), usable: usable[id], scale: 1}
		if one.usable == (rect{}) {
			one.usable = one.frame
		}
		if mode := cg.CGDisplayCopyDisplayMode(id); mode != 0 {
			one.scale = float64(cg.CGDisplayModeGetPixelWidth(mode)) / float64(max(cg.CGDisplayModeGetWidth(mode), 1))
			drop(mode)
		}
		all = append(all, one)
	}
	return all
}

func (*native) surfaces() (all []surface) {
	defer pool()()
	list := cg.CGWindowListCopyWindowInfo(kCGWindowListOptionOnScreenOnly|kCGWindowListExcludeDesktopElements, kCGNullWindowID)
	defer drop(list)
	for _, info := range itemsOf(list) {
		get := func(key constant) ref { return cf.CFDictionaryGetValue(info, ref(key)) }
		one := surface{
			number: uint32(numberOf(get(cg.WindowNumber))), pid: int(numberOf(get(cg.WindowOwnerPID))),
			owner: stringOf(get(cg.WindowOwnerName)), title: stringOf(get(cg.WindowName)),
			layer: int(numberOf(get(cg.WindowLayer))), alpha: numberOf(get(cg.WindowAlpha)),
			private: numberOf(get(cg.WindowSharingState)) == kCGWindowSharingNone,
		}
		if bounds := get(cg.WindowBounds); bounds != 0 && cg.CGRectMakeWithDictionaryRepresentation(bounds, &one.frame) {
			all = append(all, one)
		}
	}
	return all
}

// surfaceAt asks AppKit, which knows where windows are transparent or let clicks through.
func (*native) surfaceAt(p point) (number uint32) {
	const inside = 0.25 // of a point: once flipped, a window's top edge itself would be outside it
	at := flipped(rect{Origin: point{p.X + inside, p.Y + inside}}).Origin
	onMain(func() {
		number = uint32(ask[int](class("NSWindow"), "windowNumberAtPoint:belowWindowWithWindowNumber:", at, 0))
	})
	return number
}

func (n *native) showOverlay(picture *image.RGBA, frame rect) {
	onMain(func() {
		if picture == nil {
			n.overlay.send("orderOut:", ref(0))
			return
		}
		if n.overlay == 0 {
			n.overlay = newOverlay(flipped(frame))
		}
		pixels := newImage(picture)
		if pixels == 0 {
			return
		}
		defer drop(pixels)
		n.overlay.send("contentView").send("setImage:", class("NSImage").send("alloc").send("initWithCGImage:size:", pixels, frame.Size).send("autorelease"))
		n.overlay.send("setFrameOrigin:", flipped(frame).Origin)
		n.overlay.send("orderFrontRegardless")
		n.overlay.send("displayIfNeeded")
	})
}

func newOverlay(frame rect) ref {
	w := class("NSWindow").send("alloc").send("initWithContentRect:styleMask:backing:defer:", frame, nsWindowStyleMaskBorderless, nsBackingStoreBuffered, false)
	w.send("setOpaque:", false)
	w.send("setBackgroundColor:", class("NSColor").send("clearColor"))
	w.send("setHasShadow:", false)
	w.send("setIgnoresMouseEvents:", true)
	w.send("setLevel:", nsScreenSaverWindowLevel)
	w.send("setSharingType:", nsWindowSharingNone)
	w.send("setAnimationBehavior:", nsWindowAnimationBehaviorNone)
	w.send("setCollectionBehavior:", nsWindowCollectionBehaviorCanJoinAllSpaces|nsWindowCollectionBehaviorStationary|
		nsWindowCollectionBehaviorIgnoresCycle|nsWindowCollectionBehaviorFullScreenAuxiliary)
	w.send("setContentView:", class("NSImageView").send("alloc").send("initWithFrame:", rect{Size: frame.Size}).send("autorelease"))
	return w
}
