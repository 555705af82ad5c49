#!/bin/bash
# Tests the Windows back end as far as Linux can: the bindings against the published
# headers, then the back end and the real deskhand.exe under Wine.
# Arguments go to the test binary, such as -test.run Notepad -test.v
set -euo pipefail
cd "$(dirname "$0")/.."
built=.cache/wine/bin

# Wine 8 itself can die of SIGSEGV as it ends a program that has finished. That is no verdict on the
# tests, so it is passed over if the binary had printed its own, which it does after the last test.
under_wine() {
	local log=$built/output status=0 segfault=139
	scripts/wine.sh wine "$@" </dev/null 2>&1 | tee "$log" || status=$?
	[ "$status" = 0 ] || { [ "$status" = "$segfault" ] && grep -qx PASS "$log"; }
}

scripts/install-packages.sh windows
# A test that is built with -trimpath does not know where the standard library is.
GOROOT=$(go env GOROOT) go test -count=1 -tags headers ./platform/windows/win32

export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
go test -c -o "$built/win32.test.exe" ./platform/windows/win32
under_wine "$built/win32.test.exe" "$@"
go build -o "$built/deskhand.exe" ./cmd/deskhand
go test -c -tags full -o "$built/windows.test.exe" ./platform/windows
DESKHAND_BINARY=Z:$PWD/$built/deskhand.exe under_wine "$built/windows.test.exe" -test.timeout 10m "$@"
