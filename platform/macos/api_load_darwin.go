package macos

import (
	"cmp"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Each library is a struct whose fields are its symbols. A field's name is the C name, unless a
// `c` tag gives that. The C types, on both architectures:
//
//	CFIndex, NSInteger                           int
//	CFTypeID, CFHashCode, size_t, UniCharCount   uint
//	CGFloat, CFTimeInterval                      float64
//	Boolean, bool, BOOL                          bool
//	pid_t, OSStatus, AXError                     int32
type (
	// ref is any CFTypeRef, or an Objective-C object.
	ref uintptr
	// constant is a symbol that holds a ref, such as `const CFStringRef`.
	constant ref
	// address is a symbol whose own address is wanted.
	address uintptr
)

const frameworks = "/System/Library/Frameworks/"

// load opens the frameworks, which nothing links when there is no cgo.
var load = sync.OnceValue(func() error {
	return cmp.Or(
		bind(&libSystem, "/usr/lib/libSystem.B.dylib"),
		bind(&libobjc, "/usr/lib/libobjc.A.dylib"),
		bind(&cf, frameworks+"CoreFoundation.framework/CoreFoundation"),
		bind(&cg, frameworks+"CoreGraphics.framework/CoreGraphics"),
		bind(&ax, frameworks+"ApplicationServices.framework/ApplicationServices"),
		bind(&carbon, frameworks+"Carbon.framework/Carbon"),
		bind(&struct{}{}, frameworks+"AppKit.framework/AppKit"),
	)
})

// bind fills in a library's struct. A field tagged `optional` stays zero if its symbol is missing.
func bind[T any](symbols *T, path string) error {
	library, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return fmt.Errorf("loading %s: %w", path, err)
	}
	for field, target := range reflect.ValueOf(symbols).Elem().Fields() {
		name := cmp.Or(field.Tag.Get("c"), field.Name)
		symbol, err := purego.Dlsym(library, name)
		if err != nil && field.Tag.Get("optional") != "" {
			continue
		}
		if err != nil {
			return fmt.Errorf("this version of macOS lacks %s: %w", name, err)
		}
		switch to := target.Addr().Interface().(type) {
		case *address:
			*to = address(symbol)
		case *constant:
			*to = **(**constant)(unsafe.Pointer(&symbol))
		default:
			purego.RegisterFunc(to, symbol)
		}
	}
	return nil
}

// dispatch/queue.h
var libSystem struct {
	MainQueue      address                                    `c:"_dispatch_main_q"`
	DispatchAsyncF func(queue address, context, work uintptr) `c:"dispatch_async_f"`
}

// What @autoreleasepool compiles to, from Clang's ARC specification.
var libobjc struct {
	PoolPush func() uintptr     `c:"objc_autoreleasePoolPush"`
	PoolPop  func(pool uintptr) `c:"objc_autoreleasePoolPop"`
}
