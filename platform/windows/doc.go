// Package windows is the back end for Windows 10 and 11, on amd64 and arm64.
//
// The raw bindings are in win32. Files here without a _windows suffix decide things from
// plain values or small interfaces, and are tested on any system against fakes. The others
// join them to the bindings, and are tested under Wine.
package windows
