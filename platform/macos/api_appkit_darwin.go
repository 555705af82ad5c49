package macos

import (
	"runtime"

	"github.com/ebitengine/purego/objc"
)

// AppKit's enumerations. All are NSInteger or NSUInteger.
const (
	nsApplicationActivationPolicyRegular   = 0
	nsApplicationActivationPolicyAccessory = 1

	nsEventMaskAny = ^uint64(0)

	nsWindowStyleMaskBorderless = 0
	nsBackingStoreBuffered      = 2
	nsWindowSharingNone         = 0
	nsScreenSaverWindowLevel    = 1000

	nsWindowAnimationBehaviorNone = 2

	nsWindowCollectionBehaviorCanJoinAllSpaces    = 1 << 0
	nsWindowCollectionBehaviorStationary          = 1 << 4
	nsWindowCollectionBehaviorIgnoresCycle        = 1 << 6
	nsWindowCollectionBehaviorFullScreenAuxiliary = 1 << 8

	nsPasteboardContentsCurrentHostOnly = 1 << 0
)

// class gives nil for a class that this version of macOS lacks.
func class(name string) ref { return ref(objc.GetClass(name)) }

// send sends a message that gives an object, or nothing. As in Objective-C, nil answers nil.
func (r ref) send(selector string, args ...any) ref {
	return ref(objc.ID(r).Send(objc.RegisterName(selector), args...))
}

// ask sends a message that gives a T. On amd64, objc.Send picks objc_msgSend_stret for a rect.
func ask[T bool | int32 | uint32 | int | rect](r ref, selector string, args ...any) T {
	return objc.Send[T](objc.ID(r), objc.RegisterName(selector), args...)
}

// pooled runs do within an autorelease pool, which belongs to one thread.
func pooled(do func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer libobjc.PoolPop(libobjc.PoolPush())
	do()
}
