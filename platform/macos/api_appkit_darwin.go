package macos

import (
	"runtime"

	"github.com/ebitengine/purego/objc"
)

// The Objective-C frameworks' enumerations. All are 64 bits wide.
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

	nsActivityUserInitiatedAllowingIdleSystemSleep = 0x00FFFFFF &^ (1 << 20)

	scCaptureResolutionBest = 1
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

// pool opens an autorelease pool, which belongs to one thread. Go's threads have none of their
// own and never end, so what a framework autoreleases outside one is never freed. C functions
// may do that too.
func pool() (drain func()) {
	runtime.LockOSThread()
	opened := libobjc.PoolPush()
	return func() {
		libobjc.PoolPop(opened)
		runtime.UnlockOSThread()
	}
}

func pooled(do func()) {
	defer pool()()
	do()
}
