package main

import (
	"fmt"

	"golang.org/x/sys/windows"
)

// systemVersion gives the build, which alone tells Windows 11 from 10.
func systemVersion() string {
	v := windows.RtlGetVersion()
	name := fmt.Sprintf("Windows %d.%d build %d", v.MajorVersion, v.MinorVersion, v.BuildNumber)
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		name += " under Wine"
	}
	return name
}
