#!/bin/bash
# Runs a command with Wine ready for Go programs, on an X server of its own:
#
#   scripts/wine.sh wine bin/deskhand.exe doctor --selftest
#
# Missing Debian packages are installed, and the Wine prefix is kept in .cache/wine.
set -euo pipefail
cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/wine

# One prefix has one wineserver, which is tied to one display, so runs take turns.
if [ "${1:-}" != --on-display ]; then
	"$(dirname "$0")/install-packages.sh" windows >&2
	mkdir -p "$cache"
	exec flock --close "$cache/lock" env -u WAYLAND_DISPLAY -u DBUS_SESSION_BUS_ADDRESS \
		xvfb-run --auto-servernum --server-args='-screen 0 1280x800x24 -noreset' "$0" --on-display "$@"
fi
shift

export WINEPREFIX=$cache/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# No .NET, no browser engine, and nothing added to the user's own menus.
export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'
XDG_CACHE_HOME=$cache XDG_CONFIG_HOME=$cache openbox --sm-disable >/dev/null 2>&1 &
window_manager=$!
trap 'wineserver -k || true; kill "$window_manager"' EXIT

if [ ! -e "$cache/ready" ]; then
	echo "making a Wine prefix in $WINEPREFIX" >&2
	# With another HOME, the prefix's Documents and Desktop do not link to the user's.
	HOME=$cache wine wineboot --init >"$cache/boot.log" 2>&1
	wine winecfg -v win10
	# Go's runtime needs ProcessPrng, which Wine 8 lacks. A DLL that only forwards it will do.
	library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
	if [ ! -e "$library" ]; then
		printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$cache/prng.def"
		x86_64-w64-mingw32-as -o "$cache/empty.o" /dev/null
		x86_64-w64-mingw32-ld --shared -e 0 -o "$library" "$cache/empty.o" "$cache/prng.def"
	fi
	touch "$cache/ready"
fi

# Wine's own services start here, or they would inherit the command's pipes and hold them open.
wineserver --wait
wineserver --persistent >/dev/null 2>&1
wine wineboot >/dev/null 2>&1
"$@"
