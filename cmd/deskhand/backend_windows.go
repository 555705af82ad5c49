package main

import "deskhand/platform/windows"

var openNative = windows.Open
