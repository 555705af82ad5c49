// Package macos is the back end for macOS 12 and later, without cgo.
//
// It has three layers. The api_*_darwin.go files declare C functions and constants under their
// C names, and do nothing else. The native_*_darwin.go files turn those, and Objective-C
// messages, into the interface in system.go. All other files are logic over that interface,
// which is tested on any Unix against a fake.
//
// No framework is loaded before Open, which must be called from within Main.
package macos
