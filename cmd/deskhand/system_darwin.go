package main

import "golang.org/x/sys/unix"

func systemVersion() string {
	version, _ := unix.Sysctl("kern.osproductversion") // the name alone is still of use
	return "macOS " + version
}
