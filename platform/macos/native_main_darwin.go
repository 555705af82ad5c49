package macos

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"deskhand/platform"
)

// AppKit, the keyboard layout and the pasteboard's promises work only on the process's first
// thread, and only while that runs its run loop.
var mainThread = struct {
	lent   atomic.Bool
	wanted chan struct{}
	// jobs has room for more goroutines than ever wait at once.
	jobs chan func()
}{wanted: make(chan struct{}, 1), jobs: make(chan func(), 64)}

// Main calls run on another goroutine, and lends the calling thread to the back end until run
// returns. The caller must be the main goroutine, locked to its thread by an init function.
// Unless run calls Open, Main only waits.
func Main(run func()) {
	mainThread.lent.Store(true)
	defer mainThread.lent.Store(false)
	done := make(chan struct{})
	go func() {
		defer close(done)
		run()
	}()
	select {
	case <-done:
	case <-mainThread.wanted:
		serveAppKit(done)
	}
}

// serveAppKit stands in for -[NSApplication run], which would take the command line's
// arguments for documents to open, and does not return.
func serveAppKit(done <-chan struct{}) {
	var app ref
	pooled(func() {
		app = class("NSApplication").send("sharedApplication")
		app.send("setActivationPolicy:", nsApplicationActivationPolicyAccessory) // no Dock icon
		// An application that is never in front is put into App Nap, where a pause of some
		// milliseconds can take seconds. The activity lasts as long as its token, so that is kept.
		class("NSProcessInfo").send("processInfo").send("beginActivityWithOptions:reason:",
			nsActivityUserInitiatedAllowingIdleSystemSleep, literal("Operating the desktop for an agent")).send("retain")
	})
	finished := false
	go func() {
		<-done
		onMain(func() {
			finished = true
			cf.CFRunLoopStop(cf.CFRunLoopGetMain())
		})
	}()
	const forever = 1e9 // seconds
	for !finished {
		pooled(func() {
			// Events are how AppKit learns of a change of displays.
			if e := app.send("nextEventMatchingMask:untilDate:inMode:dequeue:", nsEventMaskAny, ref(0), cf.RunLoopDefaultMode, true); e != 0 {
				app.send("sendEvent:", e)
			} else if !finished {
				cf.CFRunLoopRunInMode(cf.RunLoopDefaultMode, forever, true)
			}
		})
	}
}

// runJob is a dispatch_function_t.
var runJob = sync.OnceValue(func() uintptr { return purego.NewCallback(func(uintptr) { (<-mainThread.jobs)() }) })

// onMain runs do on the main thread, in a pool, and waits for it. do must not call onMain.
func onMain(do func()) {
	done := make(chan struct{})
	mainThread.jobs <- func() {
		defer close(done)
		pooled(do)
	}
	libSystem.DispatchAsyncF(libSystem.MainQueue, 0, runJob())
	<-done
}

// native implements system with the real thing.
type native struct {
	// overlay is the cursor's NSWindow, once shown. It belongs to the main thread.
	overlay ref
}

// theNative is shared by every Open, so that there is never a second overlay.
var theNative native

// Open gives the desktop of the logged-in user. It must be called from within Main.
func Open(ctx context.Context) (platform.Backend, error) {
	if !mainThread.lent.Load() {
		return platform.Backend{}, errors.New("macos.Open was called outside macos.Main")
	}
	if err := errors.Join(ctx.Err(), load()); err != nil {
		return platform.Backend{}, err
	}
	// Without a session, AppKit would abort the process.
	session := cg.CGSessionCopyCurrentDictionary()
	if session == 0 {
		return platform.Backend{}, errNoSession
	}
	drop(session)
	select {
	case mainThread.wanted <- struct{}{}:
	default:
	}
	return open(&theNative)
}
